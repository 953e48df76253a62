#include "gate/verdict/judge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/records/lack.hpp"
#include "core/records/random_cases.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"
#include "gate/verdict/blamed_cards.hpp"
#include "gate/verdict/card_rules.hpp"
#include "gate/verdict/device_match.hpp"
#include "gate/verdict/drift.hpp"
#include "gate/verdict/expectations.hpp"
#include "gate/verdict/finding_list.hpp"
#include "gate/verdict/finding_parts.hpp"
#include "gate/verdict/measurement_rules.hpp"
#include "gate/verdict/reason.hpp"
#include "gate/verdict/timing_noise.hpp"
#include "gate/verdict/user_cases.hpp"

namespace clgate {
namespace {

using enum FindingKind;

// A driver without its compiler answers each build function in another way.
bool explains(const CaseRecord& health, const CaseRecord& other) {
  return !health.cause.empty() &&
         (other.cause == health.cause || (failsToBuild(health) && failsToBuild(other)));
}

// Why the device has no like in the baseline, although its card may be there.
std::optional<Ruling> doubtAbout(const DeviceRecord& device, const DeviceMatch& match) {
  if (std::ranges::count(match.ambiguous, &device) > 0)
    return Ruling{ambiguous, Verdict::none, "the match with the baseline's devices is ambiguous"};
  if (std::ranges::count(match.redivided, &device) > 0)
    return Ruling{incomparable, Verdict::none,
                  "the cards are divided into other parts than in the baseline: record it again"};
  return std::nullopt;
}

class JudgementBuilder {
 public:
  JudgementBuilder(const RunRecord* baseline, const RunRecord& now, const Policy& policy)
      : baseline_(baseline), now_(now), policy_(policy) {}

  Judgement judgement() && {
    judgeMachine();
    const DeviceMatch match = baseline_ == nullptr ? DeviceMatch{} : matchDevices(*baseline_, now_);
    for (const DeviceRecord& device : now_.devices) {
      judgeDevice(device, match.find(device), doubtAbout(device, match));
    }
    noteAbsentDevices(match);
    noteIdleWaivers();
    if (now_.devices.empty() && !now_.untested_devices.empty()) {
      findings_.add({not_run, Verdict::none, fmt::format("no device matches \"{}\"", now_.selection.device)});
    } else if (baseline_ != nullptr && !sharesACase_ && !findings_.has(Verdict::none) && match.gone.empty()) {
      findings_.add(
          {incomparable, Verdict::none, "the two runs have no case in common beyond those that always run"});
    }
    if (!now_.finished && !findings_.has(Verdict::none))
      findings_.add({not_run, Verdict::none, "the run is unfinished"});
    return conclude(match);
  }

 private:
  // Judging a saved run again does not take back what it was told to expect.
  void judgeMachine() {
    std::vector<Finding> found = checkMachine(now_, policy_);
    for (const Finding& earlier : now_.judgement.findings) {
      if (earlier.kind == unexpected) found.push_back(earlier);
    }
    for (const Finding& finding : found) {
      for (const auto& [key, cases] : finding.casesByDevice()) {
        const auto device = std::ranges::find(now_.devices, key, &DeviceRecord::key);
        findings_.add({finding.kind, finding.effect, finding.cause},
                      {device == now_.devices.end() ? nullptr : &*device});
      }
    }
    for (const Ruling& ruling : ruleOnSetUp(now_, policy_)) findings_.add(ruling);
  }

  void judgeDevice(const DeviceRecord& device, const DeviceRecord* before,
                   const std::optional<Ruling>& doubt) {
    if (doubt) {
      findings_.add(*doubt, {&device});
    } else if (baseline_ != nullptr && before == nullptr) {
      findings_.add({warning, Verdict::approved, "not in the baseline, so judged without one"}, {&device});
    }
    if (std::ranges::none_of(device.cases, isHealthCase, &CaseRecord::id)) {
      findings_.add({not_run, Verdict::none, "the run holds no health case"}, {&device});
    }
    const JudgingBasis basis{device, policy_, similarityOf(baseline_, before, now_, device), before};
    for (const Ruling& ruling : ruleOnCard(basis)) findings_.add(ruling, {&device});
    judgeCases(basis, doubt.has_value());
    requireATest(basis);
    if (before != nullptr) {
      judgeMissingCases(basis, *before);
      judgeCapabilities(device, *before);
      requireKeptBinaries(basis, *before);
    }
    judgeMeasurements(basis);
    for (const Ruling& ruling : ruleOnUnsweptBits(basis)) findings_.add(ruling, {&device});
  }

  void requireATest(const JudgingBasis& basis) {
    std::vector<const CaseRecord*> selected;
    for (const CaseRecord& record : basis.device.cases) {
      if (!runsWhateverTheFilter(record.id)) selected.push_back(&record);
    }
    if (std::ranges::count(selected, Outcome::unsupported, &CaseRecord::outcome) < std::ssize(selected))
      return;
    for (const CaseRecord* record : selected) {
      findings_.add(unlessWaived({not_run, Verdict::none, kNothingTested}, *record, basis),
                    {&basis.device, record, nullptr, true});
    }
  }

  void requireKeptBinaries(const JudgingBasis& basis, const DeviceRecord& before) {
    const auto keeps = [](const CaseRecord& record) { return record.id.starts_with("cache/keep/"); };
    if (basis.similarity.sameDriver || std::ranges::any_of(before.cases, keeps)) return;
    for (const CaseRecord& record : basis.device.cases) {
      if (std::ranges::count(record.warnings, kNothingKept) == 0) continue;
      findings_.add(unlessWaived({incomparable, Verdict::none,
                                  "the baseline has no cached binaries: record it with this tier"},
                                 record, basis),
                    {&basis.device, &record});
    }
  }

  void judgeMeasurements(const JudgingBasis& basis) {
    const CaseIndex earlier(basis.before);
    for (const CaseRecord& record : basis.device.cases) {
      const CaseRecord* was = earlier.find(record.id);
      for (const MeasuredRuling& found : ruleOnMeasurements(record, was, basis))
        findings_.add(found.ruling, {&basis.device, &record});
      if (was != nullptr && !timesOf(*was).empty())
        result_.changes.back().baseline_times[record.id] = timesOf(*was);
      if (const auto drift = ruleOnDrift(record, was, basis)) findings_.add(*drift, {&basis.device, &record});
      if (was != nullptr && was->accuracy && was->accuracy->worst_ulp)
        result_.changes.back().baseline_errors[record.id] = *was->accuracy->worst_ulp;
    }
  }

  void judgeCases(const JudgingBasis& basis, bool healthAlone) {
    const DeviceRecord& device = basis.device;
    const CaseIndex earlier(basis.before);
    const bool onlyFixedCases = std::ranges::all_of(device.cases, runsWhateverTheFilter, &CaseRecord::id);
    std::vector<const CaseRecord*> unwell;
    for (const CaseRecord& record : device.cases) {
      if (healthAlone && !isHealthCase(record.id)) continue;
      const CaseRecord* was = earlier.find(record.id);
      if (was != nullptr && (onlyFixedCases || !runsWhateverTheFilter(record.id))) sharesACase_ = true;
      for (const auto& text : record.warnings)
        findings_.add({warning, Verdict::approved, text}, {&device, &record});
      auto ruling = ruleOnCase(record, was, basis);
      if (!ruling) continue;
      // Health cases come first. A later failure with the same cause is counted as their consequence.
      if (ruling->kind == unhealthy) unwell.push_back(&record);
      const auto origin =
          std::ranges::find_if(unwell, [&](const auto* health) { return explains(*health, record); });
      if (ruling->effect == Verdict::blocked && origin != unwell.end())
        ruling = {unhealthy, Verdict::blocked, (*origin)->cause};
      findings_.add(*ruling, {&device, &record, was, true});
    }
  }

  void judgeMissingCases(const JudgingBasis& basis, const DeviceRecord& before) {
    const DeviceRecord& device = basis.device;
    const CaseIndex current(&device);
    const bool sameSuite =
        baseline_->clgate_version == now_.clgate_version && baseline_->catalog == now_.catalog;
    for (const CaseRecord& was : before.cases) {
      if (current.find(was.id) != nullptr) continue;
      if (isUserCase(was.id) && selects(now_.selection, was.id, was.tier)) {
        findings_.addAbsent({not_run, Verdict::none, kUserCaseNotGiven}, device, was);
      } else if (isSeedBeyondRun(was.id) && selects(now_.selection, was.id, was.tier)) {
        findings_.addAbsent(
            {left_out, Verdict::approved, "seeds of the baseline that this run did not come to"}, device,
            was);
      } else if (sameSuite && was.outcome == Outcome::pass && selects(now_.selection, was.id, was.tier)) {
        findings_.addAbsent(ruleOnMissingCase(was.id, basis), device, was);
      } else {
        findings_.addAbsent({left_out, Verdict::approved, "left out by tier, filter or clgate's version"},
                            device, was);
      }
    }
  }

  bool isSeedBeyondRun(const std::string& id) const {
    const auto seed = random::parseRandomId(id);
    return seed && (now_.selection.fuzzed || !seed->tier() || *seed->tier() > now_.selection.tier);
  }

  void judgeCapabilities(const DeviceRecord& device, const DeviceRecord& before) {
    Capabilities offered = device.capabilities;
    if (mayLackCapabilities(device)) {
      offered.offers.insert(before.capabilities.offers.begin(), before.capabilities.offers.end());
    }
    const HostShares shares = device.type == "cpu" ? hostSharesOf(baseline_->host, now_.host) : HostShares{};
    const auto changes = compareCapabilities(before.capabilities, offered, policy_.memoryTolerance, shares);
    DriverChange& shown =
        result_.changes.emplace_back(DriverChange{device.key, before.name, before.driver_version});
    for (const auto& change : changes.gained) shown.gained.push_back(change.text());

    for (const auto& change : changes.lost) {
      shown.lost.push_back(change.text());
      const auto covers = [&](const Waiver& waiver) {
        return anyGlobMatches(waiver.capabilities, change.name) &&
               static_cast<double>(change.number) >= waiver.least.value_or(0);
      };
      findings_.addLoss(change, device, policy_.waiverFor(device, covers));
    }
  }

  void noteAbsentDevices(const DeviceMatch& match) {
    std::map<std::string, std::vector<std::string>> goneByName;
    for (const DeviceRecord* device : match.gone) {
      goneByName[fmt::format("{} ({} {})", device->name, device->platform, device->driver_version)].push_back(
          labelAmong(listedDevices(*baseline_), *device));
    }
    for (const auto& [device, labels] : goneByName) {
      findings_.add({gone, Verdict::blocked,
                     fmt::format("{} of the baseline gone: {}", counted(labels.size(), "device"), device),
                     nullptr, fmt::format("{}", fmt::join(labels, "\n"))});
    }
    for (const DeviceRecord& device : now_.untested_devices) {
      // An untested part must not hide that the baseline's tested cards were not tried.
      if (std::ranges::count(match.redivided, &device) > 0) findings_.add(*doubtAbout(device, match));
      if (match.find(device) != nullptr)
        findings_.add({warning, Verdict::approved, "left out by --device: " + device.name});
    }
  }

  void noteIdleWaivers() {
    for (const Waiver& waiver : policy_.waivers) {
      if (findings_.hasUsed(waiver)) continue;
      const auto state = policy_.hasExpired(waiver) ? "expired on " + waiver.expires : "matches nothing";
      findings_.add({warning, Verdict::approved,
                     fmt::format("the waiver at {} {}: {}", waiver.where, state, waiver.reason)});
    }
  }

  Judgement conclude(const DeviceMatch& match) {
    result_.findings = findings_.inOrder();
    result_.verdict = findings_.has(Verdict::none) ? Verdict::none : Verdict::approved;
    if (findings_.has(Verdict::blocked)) result_.verdict = Verdict::blocked;
    if (now_.interrupted) result_.verdict = Verdict::none;
    result_.reason =
        mainReason(now_, result_, baseline_ != nullptr, blamedCards(now_, result_, baseline_, match.gone));
    return std::move(result_);
  }

  const RunRecord* baseline_;
  const RunRecord& now_;
  const Policy& policy_;
  Judgement result_;
  FindingList findings_;
  bool sharesACase_ = false;
};

}  // namespace

Judgement judge(const RunRecord* baseline, const RunRecord& now, const Policy& policy) {
  return JudgementBuilder(baseline, now, policy).judgement();
}

void applyJudgement(RunRecord& run, Judgement judgement) {
  run.judgement = std::move(judgement);
  for (DeviceRecord& device : run.devices) {
    std::map<std::string_view, std::string> reasons;
    for (const Finding& finding : run.judgement.findings) {
      if (finding.kind != waived) continue;
      for (const std::string& id : casesOn(finding, device)) reasons[id] = finding.cause;
    }
    for (CaseRecord& record : device.cases) record.waiver = reasons[record.id];
  }
}

bool selects(const Selection& selection, const std::string& id, Tier tier) {
  return runsWhateverTheFilter(id) || (tier <= selection.tier && globMatches(selection.filter, id));
}

}  // namespace clgate
