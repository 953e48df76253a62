#include "gate/verdict/waiver_draft.hpp"

#include <cmath>

#include "core/system/text.hpp"
#include "gate/verdict/card_rules.hpp"
#include "gate/verdict/case_rules.hpp"

namespace clgate {
namespace {

using enum FindingKind;

constexpr double kRoomForFigure = 1.5;

void addEscaped(std::vector<std::string>& globs, const std::string& text) {
  if (std::ranges::count(globs, asGlob(text)) == 0) globs.push_back(asGlob(text));
}

// The records that a waiver must cover; empty where no waiver can cover them all.
std::optional<std::vector<CaseRecord>> recordsToWaive(const Finding& finding, const CaseIndex& index,
                                                      const std::vector<std::string>& ids) {
  if (finding.kind == faulty_card && ids.empty()) return {{{.id = kCardErrorsId}}};
  if (finding.kind == unhealthy || (ids.empty() && finding.capabilities.empty())) return std::nullopt;

  std::vector<CaseRecord> records;
  for (const std::string& id : ids) {
    const CaseRecord* record = index.find(id);
    const bool hasRun = record != nullptr && record->outcome != Outcome::not_run;
    if (isHealthCase(id) || (finding.kind == not_run && !hasRun)) return std::nullopt;
    records.push_back(record == nullptr ? CaseRecord{.id = id} : *record);
  }
  return records;
}

void coverCases(Waiver& waiver, const Finding& finding, const std::vector<CaseRecord>& records) {
  std::vector<const CaseRecord*> all;
  std::map<std::string, std::vector<const CaseRecord*>> byId;
  for (const CaseRecord& record : records) byId[record.id].push_back(all.emplace_back(&record));
  FailureBounds& bounds = waiver.bounds = FailureBounds::around(all);
  for (const auto& [id, own] : byId) {
    // The worst case of a finding must not make room for the others to become as bad.
    if (const auto its = FailureBounds::around(own); its != bounds && its != FailureBounds{})
      waiver.narrower[id] = its;
  }
  for (const CaseRecord& record : records) {
    addEscaped(waiver.cases, record.id);
    if (const std::string error = buildErrorOf(record); !error.empty()) addEscaped(waiver.buildErrors, error);
    for (const std::string& signature : signaturesToWaive(finding.kind, finding.cause, record))
      addEscaped(bounds.signatures, signature);
  }
  if (!finding.figure) return;
  const double most = roundedBound(*finding.figure * kRoomForFigure);
  if (finding.kind == leaking) waiver.mostLeak = most;
  if (finding.kind != leaking) waiver.mostSlowdown = std::max(most, Policy().blockingSlowdown);
  // On a busier machine the same slowdown is not judged.
  if (finding.kind == slower) bounds.signatures.push_back(name(noisy));
}

void coverCapabilities(Waiver& waiver, const Finding& finding, const Capabilities& offered) {
  for (const std::string& capability : finding.capabilities) {
    addEscaped(waiver.capabilities, capability);
    std::optional<double> least;
    if (offered.limits.contains(capability)) least = static_cast<double>(offered.limits.at(capability));
    if (offered.memory.contains(capability))
      least = static_cast<double>(offered.memory.at(capability)) * (1 - Policy().memoryTolerance);
    // Beyond 15 digits the text would round it up.
    if (least) waiver.least = std::min({std::floor(*least), waiver.least.value_or(*least), 1e14});
  }
}

// One for each model of card, or for each card where others of its model do not have the finding.
std::map<std::string, std::vector<const DeviceRecord*>> devicesByPattern(const RunRecord& run,
                                                                         const CasesByDevice& touched) {
  std::map<std::string, std::vector<const DeviceRecord*>> byPattern;
  for (const DeviceRecord& device : run.devices) {
    if (!touched.contains(device.key)) continue;
    const bool isWholeModel = std::ranges::all_of(run.devices, [&](const DeviceRecord& other) {
      return other.name != device.name || touched.contains(other.key);
    });
    const bool hasName = device.name.find_first_not_of(" \t") != std::string::npos;
    byPattern[isWholeModel && hasName ? asGlob(device.name) : device.key].push_back(&device);
  }
  return byPattern;
}

// Empty where the finding cannot be waived.
std::vector<Waiver> waiversFor(const Finding& finding, const RunRecord& run,
                               const std::map<const DeviceRecord*, CaseIndex>& casesOf) {
  if (finding.kind == unhealthy && finding.device.empty()) return {{.setUp = {asGlob(finding.cause)}}};
  const CasesByDevice touched = finding.casesByDevice();
  std::vector<Waiver> waivers;
  for (const auto& [pattern, devices] : devicesByPattern(run, touched)) {
    const std::string& version = devices.front()->driver_version;
    Waiver& waiver = waivers.emplace_back(
        Waiver{.device = pattern,
               .driver = version.find_first_not_of(" \t") == std::string::npos ? "*" : asGlob(version)});
    std::vector<CaseRecord> records;
    for (const DeviceRecord* device : devices) {
      auto own = recordsToWaive(finding, casesOf.at(device), touched.at(device->key));
      if (!own) return {};
      std::ranges::move(*own, std::back_inserter(records));
      coverCapabilities(waiver, finding, device->capabilities);
    }
    coverCases(waiver, finding, records);
  }
  return waivers;
}

}  // namespace

WaiverDraft draftWaivers(const RunRecord& run) {
  std::map<const DeviceRecord*, CaseIndex> casesOf;
  for (const DeviceRecord& device : run.devices) casesOf.try_emplace(&device, &device);
  WaiverDraft draft;
  for (const Finding& finding : run.judgement.findings) {
    if (finding.effect == Verdict::approved) continue;
    auto waivers = waiversFor(finding, run, casesOf);
    if (waivers.empty()) draft.remaining.push_back(&finding);
    for (Waiver& waiver : waivers) draft.waivers.emplace_back(&finding, std::move(waiver));
  }
  return draft;
}

}  // namespace clgate
