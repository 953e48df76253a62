#include "gate/policy/failure_bounds.hpp"

#include <fmt/format.h>

#include <set>

#include "core/records/random_cases.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"

namespace clgate {
namespace {

constexpr double kRoomForShare = 1.5;
constexpr double kRoomForUnsteadyShare = 4;
constexpr double kRoomForError = 4;

bool endedItsWorker(const CaseRecord& record) {
  return record.outcome == Outcome::crash || record.outcome == Outcome::timeout;
}

std::vector<std::string> suspectsOfAll(const std::vector<const CaseRecord*>& records) {
  std::set<std::string> calls;
  for (const CaseRecord* record : records) {
    if (endedItsWorker(*record) && record->suspect_calls.empty()) return {};
    calls.insert(record->suspect_calls.begin(), record->suspect_calls.end());
  }
  return {calls.begin(), calls.end()};
}

}  // namespace

bool anyGlobMatches(const std::vector<std::string>& patterns, const std::string& text) {
  return std::ranges::count(patterns, text) > 0 ||
         std::ranges::any_of(patterns, [&](const auto& pattern) { return globMatches(pattern, text); });
}

FailureBounds FailureBounds::read(const TomlTable& table, std::vector<std::string_view> otherKeys) {
  otherKeys.insert(otherKeys.end(),
                   {"signatures", "calls", "most_wrong", "most_absolute", "most_relative", "most_ulp"});
  table.allowOnly(otherKeys);
  FailureBounds bounds{.signatures = table.texts("signatures"), .calls = table.texts("calls")};
  if (table.has("most_wrong")) bounds.mostWrong = table.number("most_wrong", 1, 0, 1);
  const auto most = [&](const char* key) {
    return table.number(key, ErrorSize::kEndless, 0, ErrorSize::kEndless);
  };
  bounds.mostError = {most("most_absolute"), most("most_relative"), most("most_ulp")};
  return bounds;
}

FailureBounds FailureBounds::around(const std::vector<const CaseRecord*>& records) {
  FailureBounds bounds{.calls = suspectsOfAll(records)};
  std::optional<ErrorSize> largest;
  for (const CaseRecord* record : records) {
    for (const FailureSize& size : record->sizes) {
      const double share = size.share() * (record->unsteady ? kRoomForUnsteadyShare : kRoomForShare);
      bounds.mostWrong = std::max(std::min(roundedBound(share), 1.0), bounds.mostWrong.value_or(0));
      largest = largerOf(largest, size.error);
    }
  }
  // A plainly wrong value may be whatever the memory held, so its error has no bound.
  if (!largest || largest->isPlainlyWrong()) return bounds;
  const auto withRoom = [](double error) {
    return error == 0 ? ErrorSize::kEndless : roundedBound(error * kRoomForError);
  };
  bounds.mostError.absolute = withRoom(largest->absolute);
  bounds.mostError.ulp = withRoom(largest->ulp);
  return bounds;
}

std::string FailureBounds::excess(const CaseRecord& record, const std::string& signature) const {
  const auto isNamed = [&](const std::string& call) { return anyGlobMatches(calls, call); };
  if (endedItsWorker(record) && !calls.empty() && std::ranges::none_of(record.suspect_calls, isNamed))
    return "it is in another call";
  const FailureSize* size = sizeOf(record, signature);
  if (size == nullptr) return "";
  if (size->share() > mostWrong.value_or(1)) return "more values are wrong";
  return largerOf(size->error, mostError) == mostError ? "" : "the error is larger";
}

std::string buildErrorOf(const CaseRecord& record) {
  const std::string_view start = kBuildFailureCause;
  if (!record.cause.starts_with(start)) return "";
  return record.cause.substr(start.size(), record.cause.find(random::kReducedTo) - start.size());
}

double roundedBound(double bound) {
  // No reader of TOML needs to know subnormal numbers.
  constexpr double kLeast = 1e-300;
  if (bound >= 1 / kLeast) return ErrorSize::kEndless;
  return std::strtod(fmt::format("{:.2g}", std::max(bound, kLeast)).c_str(), nullptr);
}

const FailureSize* sizeOf(const CaseRecord& record, const std::string& signature) {
  const auto found = std::ranges::find(record.sizes, signature, &FailureSize::signature);
  return found == record.sizes.end() ? nullptr : &*found;
}

}  // namespace clgate
