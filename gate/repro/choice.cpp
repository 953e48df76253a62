#include "gate/repro/choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <optional>

#include "gate/policy/policy.hpp"
#include "records/text.hpp"

namespace clgate::repro {
namespace {

constexpr size_t kNearestIds = 3;
constexpr size_t kLongestComparedId = 200;

size_t editsBetween(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t at = 1; at < row.size(); ++at) {
      const size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

// An id that holds the given text is nearer than any other, and of those, one that failed.
std::vector<std::string> nearestIds(const RunRecord& run, const std::string& id) {
  std::set<std::tuple<int, size_t, std::string>> ranked;
  for (const DeviceRecord& device : run.devices) {
    for (const CaseRecord& record : device.cases) {
      const int rank = record.id.find(id) == std::string::npos ? 2 : isFailure(record.outcome) ? 0 : 1;
      ranked.emplace(rank, editsBetween(id.substr(0, kLongestComparedId), record.id), record.id);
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
