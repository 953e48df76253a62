#include "gate/verdict/judge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/records/lack.hpp"
#include "core/records/random_cases.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"
#include "gate/verdict/capability_changes.hpp"
#include "gate/verdict/card_rules.hpp"
#include "gate/verdict/case_rules.hpp"
#include "gate/verdict/device_match.hpp"
#include "gate/verdict/drift.hpp"
#include "gate/verdict/expectations.hpp"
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

// What blocks comes first: the machine's faults, then the widest. A warning precedes what is excused.
auto rank(const Finding& finding) {
  constexpr std::array kByEffect{2, 0, 1};
  const bool competesByWidth = finding.effect == Verdict::blocked && finding.kind >= regressed;
  // A lost capability has no cases, and outweighs a single one.
  const auto width = finding.cases.empty() ? 2 : std::ssize(finding.cases);
  return std::tuple(kByEffect.at(static_cast<size_t>(finding.effect)), finding.kind != warning,
                    competesByWidth ? regressed : finding.kind, -width, finding.kind);
}

class JudgementBuilder {
 public:
  JudgementBuilder(const RunRecord* baseline, const RunRecord& now, const Policy& policy)
      : baseline_(baseline), now_(now), policy_(policy) {}

  Judgement judgement() && {
    result_.findings = checkMachine(now_, policy_);
    keepUnmetExpectations();
    for (const Ruling& ruling : ruleOnSetUp(now_, policy_)) add(ruling);
    const DeviceMatch match = baseline_ == nullptr ? DeviceMatch{} : matchDevices(*baseline_, now_);
    for (const DeviceRecord& device : now_.devices) {
      judgeDevice(device, match.find(device), std::ranges::count(match.ambiguous, &device) > 0);
    }
    noteAbsentDevices(match);
    noteIdleWaivers();
    if (now_.devices.empty() && !now_.untested_devices.empty()) {
      add({not_run, Verdict::none, fmt::format("no device matches \"{}\"", now_.selection.device)});
    } else if (baseline_ != nullptr && !sharesACase_ && !has(Verdict::none) && match.gone.empty()) {
      add({incomparable, Verdict::none, "the two runs have no case in common beyond those that always run"});
    }
    if (!now_.finished && !has(Verdict::none)) add({not_run, Verdict::none, "the run is unfinished"});
    return conclude();
  }

 private:
  // Findings with one cause on one device are one.
  void add(const Ruling& ruling, const std::string& device = "", const std::string& id = "",
           const std::string& detail = "") {
    usedWaivers_.insert(ruling.waiver);
    const auto [entry, isNew] =
        findingAt_.try_emplace({device, ruling.kind, ruling.effect, ruling.cause}, result_.findings.size());
    if (isNew)
      result_.findings.push_back(
          {ruling.kind, ruling.effect, device, ruling.cause,
           ruling.detail + (ruling.detail.empty() || detail.empty() ? "" : "\n") + detail});
    if (!id.empty()) result_.findings[entry->second].cases.push_back(id);
  }

  bool has(Verdict effect) const {
    return std::ranges::count(result_.findings, effect, &Finding::effect) > 0;
  }

  // Judging a saved run again does not take back what it was told to expect.
  void keepUnmetExpectations() {
    for (const Finding& earlier : now_.judgement.findings) {
      const auto isRepeat = [&](const Finding& it) {
        return it.cause == earlier.cause && it.device == earlier.device;
      };
      if (earlier.kind == unexpected && std::ranges::none_of(result_.findings, isRepeat))
        result_.findings.push_back(earlier);
    }
  }

  void judgeDevice(const DeviceRecord& device, const DeviceRecord* before, bool isAmbiguous) {
    if (isAmbiguous) {
      add({ambiguous, Verdict::none, "the match with the baseline's devices is ambiguous"}, device.key);
    } else if (baseline_ != nullptr && before == nullptr) {
      add({warning, Verdict::approved, "not in the baseline, so judged without one"}, device.key);
    }
    if (std::ranges::none_of(device.cases, isHealthCase, &CaseRecord::id)) {
      add({not_run, Verdict::none, "the run holds no health case"}, device.key);
    }
    const JudgingBasis basis{device, policy_, similarityOf(baseline_, before, now_, device), before};
    for (const Ruling& ruling : ruleOnCard(basis)) add(ruling, device.key);
    judgeCases(basis, isAmbiguous);
    requireATest(basis);
    if (before != nullptr) {
      judgeMissingCases(basis, *before);
      judgeCapabilities(device, *before);
      requireKeptBinaries(basis, *before);
    }
    judgeMeasurements(basis);
    for (const Ruling& ruling : ruleOnUnsweptBits(basis)) add(ruling, device.key);
  }

  void requireATest(const JudgingBasis& basis) {
    std::vector<const CaseRecord*> selected;
    for (const CaseRecord& record : basis.device.cases) {
      if (!runsWhateverTheFilter(record.id)) selected.push_back(&record);
    }
    if (std::ranges::count(selected, Outcome::unsupported, &CaseRecord::outcome) < std::ssize(selected))
      return;
    for (const CaseRecord* record : selected) {
      add(unlessWaived({not_run, Verdict::none, kNothingTested}, record->id, basis), basis.device.key,
          record->id, record->message);
    }
  }

  void requireKeptBinaries(const JudgingBasis& basis, const DeviceRecord& before) {
    const auto keeps = [](const CaseRecord& record) { return record.id.starts_with("cache/keep/"); };
    if (basis.similarity.sameDriver || std::ranges::any_of(before.cases, keeps)) return;
    for (const CaseRecord& record : basis.device.cases) {
      if (std::ranges::count(record.warnings, kNothingKept) == 0) continue;
      add(unlessWaived(
              {incomparable, Verdict::none, "the baseline has no cached binaries: record it with this tier"},
              record.id, basis),
          basis.device.key, record.id);
    }
  }

  void judgeMeasurements(const JudgingBasis& basis) {
    const CaseIndex earlier(basis.before);
    for (const CaseRecord& record : basis.device.cases) {
      const CaseRecord* was = earlier.find(record.id);
      if (const auto found = ruleOnMeasurements(record, was, basis))
        add(found->ruling, basis.device.key, record.id);
      if (was != nullptr && !timesOf(*was).empty())
        result_.changes.back().baseline_times[record.id] = timesOf(*was);
      if (const auto drift = ruleOnDrift(record, was, basis)) add(*drift, basis.device.key, record.id);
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
      for (const auto& text : record.warnings) add({warning, Verdict::approved, text}, device.key, record.id);
      auto ruling = ruleOnCase(record, was, basis);
      if (!ruling) continue;
      // Health cases come first. A later failure with the same cause is counted as their consequence.
      if (ruling->kind == unhealthy) unwell.push_back(&record);
      const auto origin =
          std::ranges::find_if(unwell, [&](const auto* health) { return explains(*health, record); });
      if (ruling->effect == Verdict::blocked && origin != unwell.end())
        ruling = {unhealthy, Verdict::blocked, (*origin)->cause};
      add(*ruling, device.key, record.id, record.message);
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
        add({not_run, Verdict::none, kUserCaseNotGiven}, device.key, was.id);
      } else if (isSeedBeyondRun(was.id) && selects(now_.selection, was.id, was.tier)) {
        add({left_out, Verdict::approved, "seeds of the baseline that this run did not come to"}, device.key,
            was.id);
      } else if (sameSuite && was.outcome == Outcome::pass && selects(now_.selection, was.id, was.tier)) {
        add(ruleOnMissingCase(was.id, basis), device.key, was.id);
      } else {
        add({left_out, Verdict::approved, "left out by tier, filter or clgate's version"}, device.key,
            was.id);
      }
    }
  }

  bool isSeedBeyondRun(const std::string& id) const {
    const auto seed = random::parseRandomId(id);
    return seed && (now_.selection.fuzzed || !seed->tier() || *seed->tier() > now_.selection.tier);
  }

  void judgeCapabilities(const DeviceRecord& device, const DeviceRecord& before) {
    Capabilities offered = device.capabilities;
    // Some kinds of capability are reported by health cases. Where those did not pass, a kind that is absent
    // is unknown, not lost.
    const auto isUnwell = [](const CaseRecord& it) {
      return isHealthCase(it.id) && it.outcome != Outcome::pass;
    };
    if (std::ranges::any_of(device.cases, isUnwell)) {
      offered.offers.insert(before.capabilities.offers.begin(), before.capabilities.offers.end());
    }
    const HostShares shares = device.type == "cpu" ? hostSharesOf(baseline_->host, now_.host) : HostShares{};
    const auto changes = compareCapabilities(before.capabilities, offered, policy_.memoryTolerance, shares);
    DriverChange& shown =
        result_.changes.emplace_back(DriverChange{device.key, before.name, before.driver_version});
    for (const auto& change : changes.gained) shown.gained.push_back(change.text());

    std::map<std::string, std::vector<std::string>> lostByKind;
    for (const auto& change : changes.lost) {
      shown.lost.push_back(change.text());
      if (const Waiver* waiver = policy_.waiverFor(device, &Waiver::capabilities, change.name)) {
        add({waived, Verdict::approved, waiver->reason, waiver}, device.key, "", change.text());
      } else {
        lostByKind[change.kind].push_back(change.name + change.values);
      }
    }
    for (const auto& [kind, names] : lostByKind) {
      add({lost, Verdict::blocked, fmt::format("{}: {}", kind, fmt::join(names, ", "))}, device.key);
    }
  }

  void noteAbsentDevices(const DeviceMatch& match) {
    std::map<std::string, size_t> goneByName;
    for (const DeviceRecord* device : match.gone) {
      ++goneByName[fmt::format("{} ({} {})", device->name, device->platform, device->driver_version)];
    }
    for (const auto& [device, count] : goneByName) {
      add({gone, Verdict::blocked,
           fmt::format("{} of the baseline gone: {}", counted(count, "device"), device)});
    }
    for (const DeviceRecord& device : now_.untested_devices) {
      if (match.find(device) != nullptr)
        add({warning, Verdict::approved, "left out by --device: " + device.name});
    }
  }

  void noteIdleWaivers() {
    for (const Waiver& waiver : policy_.waivers) {
      if (usedWaivers_.contains(&waiver)) continue;
      const auto state = policy_.hasExpired(waiver) ? "expired on " + waiver.expires : "matches nothing";
      add({warning, Verdict::approved,
           fmt::format("the waiver at {} {}: {}", waiver.where, state, waiver.reason)});
    }
  }

  Judgement conclude() {
    std::ranges::stable_sort(result_.findings, {}, rank);
    result_.verdict = has(Verdict::none) ? Verdict::none : Verdict::approved;
    if (has(Verdict::blocked)) result_.verdict = Verdict::blocked;
    if (now_.interrupted) result_.verdict = Verdict::none;
    result_.reason = mainReason(now_, result_, baseline_ != nullptr);
    return std::move(result_);
  }

  const RunRecord* baseline_;
  const RunRecord& now_;
  const Policy& policy_;
  Judgement result_;
  std::map<std::tuple<std::string, FindingKind, Verdict, std::string>, size_t> findingAt_;
  std::set<const Waiver*> usedWaivers_;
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
      if (finding.kind != waived || finding.device != device.key) continue;
      for (const std::string& id : finding.cases) reasons[id] = finding.cause;
    }
    for (CaseRecord& record : device.cases) record.waiver = reasons[record.id];
  }
}

bool selects(const Selection& selection, const std::string& id, Tier tier) {
  return runsWhateverTheFilter(id) || (tier <= selection.tier && globMatches(selection.filter, id));
}

}  // namespace clgate
