#include "gate/repro/command_lines.hpp"

#include <fmt/format.h>

#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"
#include "gate/verdict/finding_parts.hpp"

namespace clgate::repro {
namespace {

std::string deviceOption(const RunRecord& run, const DeviceRecord& device) {
  return run.devices.size() + run.untested_devices.size() > 1 ? " --device " + shellWord(device.key) : "";
}

}  // namespace

std::string exampleCommand(const RunRecord& run, const Finding& finding, const std::string& place) {
  if (finding.cases.empty()) return finding.capabilities.empty() ? "" : "clgate devices --json";
  const auto example = exampleIn(run, finding);
  if (!example) return "";
  const auto& [device, record] = *example;
  if (!isFailure(record.outcome) || isCommandCase(record.id)) return rerunCommand(run, device, record);
  // `repro` writes over nothing, so each case and driver has a folder of its own.
  return fmt::format("clgate repro {} {}{} --out repro-{:04x}", shellWord(place), shellWord(record.id),
                     run.devices.size() > 1 ? deviceOption(run, device) : "",
                     checksum(record.id + device.driver_version) % 0xffff);
}

std::string rerunCommand(const RunRecord& run, const DeviceRecord& device, const CaseRecord& record) {
  std::string command =
      record.tier == Tier::nightly ? "clgate run --strict --tier nightly" : "clgate run --strict";
  command += " --filter " + shellWord(asGlob(record.id)) + deviceOption(run, device);
  if (isSweepCase(record.id) && run.selection.exhaustive) command += " --exhaustive";
  // The policy says how much of a card's memory is tested.
  if (isCardCase(record.id)) command += givenOptions(run, {"--policy"});
  if (isUserCase(record.id)) command += " --cases " + shellWord(run.selection.cases);
  if (!run.baseline.empty()) command += " --baseline " + shellWord(run.baseline);
  return command;
}

std::string gateCommand(const Selection& selection, const std::string& baseline) {
  return (selection.fuzzed ? "clgate fuzz" : "clgate run") +
         option("--tier", selection.tier == Tier::gate ? "" : name(selection.tier)) +
         option("--filter", selection.filter == "*" ? "" : selection.filter) +
         option("--device", selection.device == "*" ? "" : selection.device) +
         option("--cases", selection.cases) + (selection.exhaustive ? " --exhaustive" : "") +
         option("--baseline", baseline);
}

std::string givenOptions(const RunRecord& run, std::initializer_list<const char*> flags) {
  std::string text;
  for (auto word = run.command.begin(); word != run.command.end(); ++word) {
    for (const char* flag : flags) {
      if (*word == flag && word + 1 != run.command.end()) text += option(flag, word[1]);
      if (word->starts_with(flag + std::string("="))) text += option(flag, word->substr(word->find('=') + 1));
    }
  }
  return text;
}

std::string option(const char* flag, const std::string& value) {
  return value.empty() ? "" : fmt::format(" {} {}", flag, shellWord(value));
}

std::string shellWord(const std::string& text) {
  const auto isPlain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("/._-+=:,@").find(letter) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, isPlain)) return text;
  std::string quoted = "'";
  for (const char letter : printable(text)) {
    quoted += letter == '\'' ? R"('\'')" : letter == '\n' ? R"('$'\n'')" : std::string(1, letter);
  }
  return quoted + "'";
}

}  // namespace clgate::repro
