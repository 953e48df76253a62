#include "gate/repro/choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>

#include "core/system/edit_distance.hpp"
#include "core/system/text.hpp"
#include "gate/policy/policy.hpp"

namespace clgate::repro {
namespace {

constexpr size_t kNearestIds = 3;
constexpr size_t kLongestComparedId = 200;

// An id that holds the given text is nearer than any other, and of those, one that failed.
std::vector<std::string> nearestIds(const RunRecord& run, const std::string& id) {
  std::set<std::tuple<int, size_t, std::string>> ranked;
  for (const DeviceRecord& device : run.devices) {
    for (const CaseRecord& record : device.cases) {
      const int rank = record.id.find(id) == std::string::npos ? 2 : isFailure(record.outcome) ? 0 : 1;
      ranked.emplace(rank, editDistance(id.substr(0, kLongestComparedId), record.id), record.id);
    }
  }
  std::vector<std::string> ids;
  for (auto it = ranked.begin(); it != ranked.end() && ids.size() < kNearestIds; ++it) {
    if (std::ranges::count(ids, std::get<2>(*it)) == 0) ids.push_back(std::get<2>(*it));
  }
  return ids;
}

}  // namespace

Choice chooseFailure(const RunRecord& run, const std::string& id, const std::string& devicePattern) {
  if (run.devices.empty()) throw std::runtime_error("the run tested no device");
  bool deviceFound = false;
  std::optional<Outcome> seen;
  for (const DeviceRecord& device : run.devices) {
    if (!deviceMatches(devicePattern, device)) continue;
    deviceFound = true;
    const auto record = std::ranges::find(device.cases, id, &CaseRecord::id);
    if (record == device.cases.end()) continue;
    if (isFailure(record->outcome)) return {&device, &*record};
    seen = record->outcome;
  }
  if (!deviceFound)
    throw std::runtime_error(fmt::format("no device of the run matches \"{}\"", devicePattern));
  if (seen) {
    throw std::runtime_error(
        fmt::format("{} did not fail in this run (its outcome is {}), so there is nothing to reproduce", id,
                    name(*seen)));
  }
  throw std::runtime_error(fmt::format("the run has no case {}; the nearest are {}", firstLine(id, 100),
                                       fmt::join(nearestIds(run, id), ", ")));
}

}  // namespace clgate::repro
