#include "gate/verdict/succession.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "core/records/lack.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"
#include "gate/verdict/case_rules.hpp"
#include "gate/verdict/device_match.hpp"
#include "gate/verdict/timing_noise.hpp"

namespace clgate {
namespace {

constexpr size_t kNamedCases = 5;

bool hasResult(const CaseRecord* record) { return record != nullptr && !isLackOfHost(record->cause); }

bool hasRecording(const CaseRecord& record) {
  return std::ranges::any_of(
      record.kept, [&](const auto& entry) { return entry.first.starts_with(user::outputKey(record.id)); });
}

// A case that passes without a recording has an expected output of its own instead.
bool isDropped(const CaseRecord& was, const CaseRecord* now) {
  if (!hasResult(now)) return hasResult(&was);
  return hasRecording(was) && !hasRecording(*now) && now->outcome != Outcome::pass;
}

// "9 cases of Card (3 in math, 6 in api), such as ...", or nothing.
std::string droppedCases(const DeviceRecord& device, const DeviceRecord& before) {
  const CaseIndex current(&device);
  std::vector<std::string> ids;
  std::map<std::string, size_t> byArea;
  for (const CaseRecord& was : before.cases) {
    const CaseRecord* now = current.find(was.id);
    if (!isDropped(was, now)) continue;
    ids.push_back(hasResult(now) ? was.id + " (its recorded output)" : was.id);
    ++byArea[areaOf(was.id)];
  }
  if (ids.empty()) return "";
  auto text = fmt::format("{} of {}: {}", counted(ids.size(), "case"), before.name,
                          fmt::join(std::span(ids).first(std::min(ids.size(), kNamedCases)), ", "));
  if (ids.size() <= kNamedCases) return text;
  text += ", and more; by area";
  for (const auto& [area, count] : byArea) text += fmt::format(", {} {}", area, count);
  return text;
}

void checkCanBeAdopted(const CaseRecord& record, const CaseRecord* was,
                       const BaselineSimilarity& similarity) {
  if (was != nullptr && isDropped(*was, &record)) {
    throw std::runtime_error(fmt::format("{} would lose its {} in the baseline, since the run has none: {}",
                                         record.id, hasRecording(*was) ? "recorded output" : "result",
                                         firstLine(record.message)));
  }
  if (!timesOf(record).empty() && !isUserCase(record.id) && !similarity.sameKindOfMachine)
    throw std::runtime_error(record.id + " was timed on another kind of machine than the baseline");
  const auto differs = [](const std::string& signature) {
    return signature.ends_with(user::kDiffersSignature);
  };
  if (std::ranges::any_of(record.signatures, differs)) {
    throw std::runtime_error(record.id +
                             " differs from its recording, so the run did not keep its output: run it with "
                             "--record and without --baseline");
  }
}

}  // namespace

std::vector<std::string> droppedBy(const RunRecord& next, const RunRecord& old) {
  const DeviceMatch match = matchDevices(old, next);
  std::vector<std::string> dropped;
  const auto dropDevice = [&](const DeviceRecord* device) {
    dropped.push_back(
        fmt::format("the device {} ({} {})", device->name, device->platform, device->driver_version));
  };
  std::ranges::for_each(match.gone, dropDevice);
  for (const DeviceRecord& untested : next.untested_devices) {
    // A tested card stands for those that are like it.
    const DeviceRecord* before = match.find(untested);
    if (before != nullptr && std::ranges::count(next.devices, untested.name, &DeviceRecord::name) == 0)
      dropDevice(before);
  }
  for (const DeviceRecord& device : next.devices) {
    const DeviceRecord* before = match.find(device);
    // Where the match is ambiguous, the cases may be on any card of that name.
    const auto alike = std::ranges::find(old.devices, device.name, &DeviceRecord::name);
    if (before == nullptr && alike != old.devices.end()) before = &*alike;
    const std::string cases = before == nullptr ? "" : droppedCases(device, *before);
    if (!cases.empty() && std::ranges::count(dropped, cases) == 0) dropped.push_back(cases);
  }
  return dropped;
}

void keepIntermittentFailures(RunRecord& next, const RunRecord& old) {
  const DeviceMatch match = matchDevices(old, next);
  for (DeviceRecord& device : next.devices) {
    if (!similarityOf(&old, match.find(device), next, device).sameDriver) continue;
    const CaseIndex earlier(match.find(device));
    for (CaseRecord& record : device.cases) {
      const CaseRecord* was = earlier.find(record.id);
      // A user may have mended the case.
      if (was != nullptr && isIntermittent(*was) && record.outcome == Outcome::pass &&
          was->kept == record.kept)
        record = *was;
    }
  }
}

size_t adoptCases(RunRecord& baseline, const RunRecord& run, const std::string& filter) {
  // From each of the baseline's devices to the run's.
  const DeviceMatch match = matchDevices(run, baseline);
  std::set<std::string> adopted;
  for (DeviceRecord& device : baseline.devices) {
    const DeviceRecord* source = match.find(device);
    if (source == nullptr) continue;
    const BaselineSimilarity similarity = similarityOf(&baseline, &device, run, *source);
    for (const CaseRecord& record : source->cases) {
      if (!globMatches(filter, record.id)) continue;
      const auto place = std::ranges::find(device.cases, record.id, &CaseRecord::id);
      checkCanBeAdopted(record, place == device.cases.end() ? nullptr : &*place, similarity);
      (place == device.cases.end() ? device.cases.emplace_back() : *place) = record;
      adopted.insert(record.id);
    }
  }
  if (adopted.empty())
    throw std::runtime_error(
        fmt::format("the filter \"{}\" matches no case of the run on a device of the baseline", filter));
  return adopted.size();
}

}  // namespace clgate
