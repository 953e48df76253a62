#include "gate/supervise/case_ledger.hpp"

#include <fmt/format.h>

#include "core/system/host.hpp"
#include "gate/report/log.hpp"
#include "gate/report/privacy.hpp"
#include "gate/supervise/interrupt.hpp"

namespace clgate {
namespace {

constexpr size_t kTries = 3;
// For a failure that may come and go, and that blocks if no try passes.
constexpr size_t kTriesIfIntermittent = 16;
// About what a compiler takes.
constexpr uint64_t kLeastFreeHostBytes = 256 << 20;

}  // namespace

CaseLedger::CaseLedger(LiveRun& live, DeviceRecord& device, const RunRecord* baseline,
                       const DeviceRecord* before, const RunSettings& settings, const PrivateCaches& caches)
    : live_(live),
      device_(device),
      baseline_(baseline),
      before_(before),
      earlier_(before),
      settings_(settings),
      caches_(caches),
      knownIssues_(issuesOf(settings.knownIssues, device)),
      basis_{device, settings.policy, similarityOf(baseline, before, live.run, device), before} {
  for (const CaseRecord& record : device.cases) places_.emplace(record.id, places_.size());
}

void CaseLedger::reviewSimilarity() {
  basis_.similarity = similarityOf(baseline_, before_, live_.run, device_);
}

void CaseLedger::store(const PlannedCase& planned, CaseRecord& record) {
  // A seed that a filter names runs in any tier.
  if (isRandomCase(planned.id)) record.tier = planned.tier;
  withholdUserText(record);
  markKnownIssue(record);
  logLine(
      fmt::format("{} {} {:.3f} s {}", name(record.outcome), record.id, record.seconds, fullText(record)));
  if (const std::string trouble = hostTrouble(record); !trouble.empty()) {
    record = {.id = record.id,
              .tier = record.tier,
              .message = trouble + "; " + record.message,
              .seconds = record.seconds,
              .rule = record.rule,
              .cause = trouble,
              .kept = record.kept};
  }
  const std::scoped_lock lock(live_.mutex);
  const auto [place, isNew] = places_.emplace(planned.id, device_.cases.size());
  if (isNew) device_.cases.emplace_back();
  const CaseRecord replaced = std::exchange(device_.cases.at(place->second), record);
  live_.casesDone += replaced.outcome == Outcome::not_run ? 1 : 0;
  live_.casesFailed +=
      static_cast<int>(isFailure(record.outcome)) - static_cast<int>(isFailure(replaced.outcome));
  ++live_.revision;
}

const CaseRecord& CaseLedger::recordOf(const PlannedCase& planned) const {
  return device_.cases.at(places_.at(planned.id));
}

bool CaseLedger::blocks(const CaseRecord& record) const {
  const auto ruling = rule(record);
  return ruling && ruling->effect == Verdict::blocked;
}

bool CaseLedger::isNewFailure(const CaseRecord& record) const {
  if (!isFailure(record.outcome)) return false;
  const FindingKind kind = rule(record)->kind;
  return kind != FindingKind::known && kind != FindingKind::unchanged && kind != FindingKind::waived &&
         kind != FindingKind::improved;
}

bool CaseLedger::needsRetries(const CaseRecord& record) {
  if (!isNewFailure(record) || rule(record)->effect == Verdict::approved) return false;
  const std::scoped_lock lock(live_.mutex);
  return budget_.allows(record.cause) ||
         isExpectedToBeIntermittent(record, earlier_.find(record.id), basis_.similarity);
}

bool CaseLedger::needsMeasuringAgain(const CaseRecord& record) const {
  return std::ranges::any_of(ruleOnMeasurements(record, earlier_.find(record.id), basis_),
                             &MeasuredRuling::isWorthRepeating);
}

Forecast CaseLedger::forecast() const {
  return [this](const std::string& id) -> Outlook {
    if (isHealthCase(id)) return {};
    const CaseRecord* was = basis_.similarity.sameDriver ? earlier_.find(id) : nullptr;
    const bool crashed = was != nullptr && was->outcome == Outcome::crash;
    return {.crashes = crashed || mayCrash(knownIssues_, device_, id),
            .damages = crashed || crashesByChance(knownIssues_, device_, id),
            .hangs = mayNeverEnd(knownIssues_, device_, id)};
  };
}

bool CaseLedger::excuses(CaseRecord record) const {
  markKnownIssue(record);
  return !isNewFailure(record) && !blocks(record);
}

void CaseLedger::settle(const PlannedCase& planned, const CaseRecord& first,
                        const std::function<CaseRecord(Seconds)>& tryInFreshWorker) {
  std::vector<CaseRecord> tries{first};
  CaseRecord merged = first;
  for (const size_t most = triesFor(first); tries.size() < most;) {
    tries.push_back(tryInFreshWorker(2 * settings_.caseLimit));
    if (stopRequested()) return;
    merged = mergeTries(tries);
    store(planned, merged);
    const bool hungTwice = std::ranges::count(merged.tries, Outcome::timeout) > 1;
    if (!blocks(merged) || hungTwice || (isIntermittent(merged) && tries.size() >= kTries)) break;
  }
  if (!blocks(merged)) return;
  const std::scoped_lock lock(live_.mutex);
  budget_.noteConfirmed(merged);
  if (settings_.failFast) requestStop();
}

std::optional<Ruling> CaseLedger::rule(const CaseRecord& record) const {
  return ruleOnCase(record, earlier_.find(record.id), basis_);
}

size_t CaseLedger::triesFor(const CaseRecord& first) {
  const std::scoped_lock lock(live_.mutex);
  // On the baseline's own driver, a new failure is more likely one that the baseline was lucky with.
  const bool isUnlikely = basis_.similarity.sameDriver && !budget_.hasConfirmed() && !isHealthCase(first.id);
  return isUnlikely || isExpectedToBeIntermittent(first, earlier_.find(first.id), basis_.similarity)
             ? kTriesIfIntermittent
             : kTries;
}

void CaseLedger::markKnownIssue(CaseRecord& record) const {
  auto [mark, remark] = matchKnownIssue(knownIssues_, device_, record);
  record.known_issue = std::move(mark);
  if (!remark.empty() && std::ranges::count(record.warnings, remark) == 0) record.warnings.push_back(remark);
}

std::string CaseLedger::hostTrouble(const CaseRecord& record) const {
  // A lack of memory or disk space does not explain a wrong value.
  if (!isFailure(record.outcome) || !record.sizes.empty() || !blocks(record)) return "";
  if (freeHostBytes() < kLeastFreeHostBytes) return "the host has run out of memory";
  return isHealthCase(record.id) ? "" : caches_.trouble();
}

}  // namespace clgate
