#include "gate/policy/policy_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/system/text.hpp"

namespace clgate {
namespace {

std::string textLine(const char* key, const std::string& value) {
  return value == "*" ? "" : fmt::format("{} = {}\n", key, tomlQuoted(value));
}

std::string listLines(const char* key, std::vector<std::string> values) {
  for (std::string& value : values) value = tomlQuoted(value);
  if (values.size() > 1) return fmt::format("{} = [\n  {},\n]\n", key, fmt::join(values, ",\n  "));
  return values.empty() ? "" : fmt::format("{} = [{}]\n", key, values.front());
}

std::string numberLine(const char* key, std::optional<double> value, double usual = ErrorSize::kEndless) {
  return value.value_or(usual) == usual ? "" : fmt::format("{} = {:.15g}\n", key, value.value_or(usual));
}

std::string sizeLines(const FailureBounds& bounds) {
  return numberLine("most_wrong", bounds.mostWrong, 1) +
         numberLine("most_absolute", bounds.mostError.absolute) +
         numberLine("most_relative", bounds.mostError.relative) +
         numberLine("most_ulp", bounds.mostError.ulp);
}

std::string narrowerLines(const Waiver& waiver) {
  std::string text;
  for (const auto& [id, bounds] : waiver.narrower) {
    auto keys = splitAt(sizeLines(bounds), '\n');
    std::vector<std::string> calls = bounds.calls;
    for (std::string& call : calls) call = tomlQuoted(call);
    if (!calls.empty()) keys.push_back(fmt::format("calls = [{}]", fmt::join(calls, ", ")));
    if (!keys.empty()) text += fmt::format("  {{ case = {}, {} }},\n", tomlQuoted(id), fmt::join(keys, ", "));
  }
  return text.empty() ? "" : "narrower = [\n" + text + "]\n";
}

}  // namespace

std::string waiverText(const Waiver& waiver) {
  return fmt::format("[[waiver]]\nreason = {}\n", tomlQuoted(waiver.reason)) +
         (waiver.expires.empty() ? "" : "expires = " + waiver.expires + "\n") +
         textLine("device", waiver.device) + textLine("driver", waiver.driver) +
         listLines("setup", waiver.setUp) + listLines("capabilities", waiver.capabilities) +
         numberLine("least", waiver.least) + listLines("cases", waiver.cases) +
         listLines("signatures", waiver.bounds.signatures) + listLines("build_errors", waiver.buildErrors) +
         listLines("calls", waiver.bounds.calls) + sizeLines(waiver.bounds) +
         numberLine("most_slowdown", waiver.mostSlowdown) + numberLine("most_leak", waiver.mostLeak) +
         narrowerLines(waiver);
}

std::string policyText(const Policy& policy) {
  const Policy usual;
  std::string text = numberLine("memory_tolerance", policy.memoryTolerance, usual.memoryTolerance) +
                     numberLine("block_slowdown", policy.blockingSlowdown, usual.blockingSlowdown) +
                     numberLine("show_slowdown", policy.shownSlowdown, usual.shownSlowdown) +
                     numberLine("leak_bytes", policy.leakBytes, usual.leakBytes) +
                     numberLine("card_memory", policy.cardMemory, usual.cardMemory) +
                     listLines("same_bits", policy.sameBits);
  for (const Expectation& expected : policy.expectations) {
    text += fmt::format("\n[[expect]]\ncount = {}\n", expected.count) + textLine("device", expected.device) +
            textLine("driver", expected.driver) + listLines("capabilities", expected.capabilities);
  }
  for (const Waiver& waiver : policy.waivers) text += "\n" + waiverText(waiver);
  return text;
}

}  // namespace clgate
