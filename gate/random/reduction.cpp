#include "gate/random/reduction.hpp"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <iostream>

#include "core/records/protocol.hpp"
#include "core/records/random_cases.hpp"
#include "core/system/hex.hpp"
#include "core/system/text.hpp"
#include "gate/report/log.hpp"
#include "gate/supervise/discovery.hpp"
#include "gate/supervise/interrupt.hpp"
#include "gate/supervise/job_count.hpp"
#include "gate/supervise/private_caches.hpp"
#include "gate/supervise/worker.hpp"
#include "gate/verdict/finding_parts.hpp"

namespace clgate {
namespace {

using Action = ReductionStep::Action;
using ReductionClock = std::chrono::steady_clock;

// A candidate that has not answered by then counts as hung, unless the whole kernel was slow to compile.
constexpr Seconds kCandidateLimit{15};
// So that one failure does not take all of a run's time.
constexpr Seconds kLongestReduction{150};

std::string signatureToKeep(const CaseRecord& whole, const ReductionSetting& setting) {
  CaseRecord single = whole;
  for (const std::string& signature : whole.signatures) {
    single.signatures = {signature};
    if (matchKnownIssue(*setting.knownIssues, *setting.device, single).mark.empty()) return signature;
  }
  return whole.signatures.front();
}

struct PendingFailure {
  const DeviceRecord* device;
  CaseRecord* record;
};

std::vector<PendingFailure> unexcusedFailures(RunRecord& run) {
  std::vector<PendingFailure> pending;
  for (const Finding& finding : run.judgement.findings) {
    if (finding.effect == Verdict::approved && finding.kind != FindingKind::failed) continue;

    for (DeviceRecord& device : run.devices) {
      const auto cases = casesOn(finding, device);
      const std::set<std::string> ids(cases.begin(), cases.end());
      for (CaseRecord& record : device.cases) {
        // A card is not made to fault or hang again and again, unless the user asks for that with `repro`.
        const bool endangersCard =
            device.type != "cpu" && (record.outcome == Outcome::timeout || mayHaveFaultedDevice(record));
        if (isReducible(record) && ids.contains(record.id) && !endangersCard)
          pending.push_back({&device, &record});
      }
    }
  }
  // Each try of a kernel that hangs takes its whole limit.
  std::stable_partition(pending.begin(), pending.end(),
                        [](const PendingFailure& it) { return it.record->outcome != Outcome::timeout; });
  return pending;
}

}  // namespace

bool isReducible(const CaseRecord& record) {
  const auto id = random::parseRandomId(record.id);
  return id && !id->isProgram && isFailure(record.outcome);
}

std::optional<Reduction> reduce(const CaseRecord& failure, const ReductionSetting& setting) {
  const auto end = ReductionClock::now() + setting.time;
  const PrivateCaches caches;
  WorkerSetup setup{.deviceKey = setting.device->key, .environment = caches.environment()};
  setup.environment[protocol::kTierVariable] = name(Tier::smoke);
  Worker worker(setup);
  std::string answers;
  const auto take = [&](Action action, Seconds limit) {
    return worker.runOne({.id = failure.id, .reduction = ReductionStep{action, answers, setting.folder}},
                         limit);
  };
  const Seconds limit = failure.outcome == Outcome::timeout
                            ? std::min(setting.caseLimit, kCandidateLimit)
                            : std::max(kCandidateLimit, Seconds(3 * failure.seconds));
  const CaseRecord whole = take(Action::runBest, limit);
  if (!isFailure(whole.outcome)) return std::nullopt;

  const std::string signature = signatureToKeep(whole, setting);
  Reduction reduction;
  for (Seconds left; (left = end - ReductionClock::now()).count() > 0 && !stopRequested();) {
    const CaseRecord tried = take(Action::tryCandidate, std::min(limit, left));
    reduction.isFinished = tried.kept.contains(random::kKeptFinished);
    if (reduction.isFinished || (tried.outcome == Outcome::timeout && left < limit)) break;
    const bool failsAlike =
        tried.outcome == whole.outcome && std::ranges::count(tried.signatures, signature) > 0;
    answers += failsAlike ? ReductionStep::kStillFails : ReductionStep::kFailsNoMore;
  }
  CaseRecord described = take(Action::describe, kLeastStartLimit);
  if (described.outcome != Outcome::pass) return std::nullopt;
  reduction.result = {Action::runBest, answers};
  reduction.features = bytesOfHex(described.kept[random::kKeptFeatures]);
  reduction.source = bytesOfHex(described.kept[random::kKeptSource]);
  return reduction;
}

bool reduceFailures(RunRecord& run, const ReductionSetting& setting, unsigned jobs) {
  const auto pending = unexcusedFailures(run);
  if (pending.empty() || setting.time.count() <= 0) return false;
  std::cerr << fmt::format("reducing {} for at most {:.0f} s\n", counted(pending.size(), "random case"),
                           setting.time.count());
  const auto end = ReductionClock::now() + setting.time;
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = 0;
         (index = next++) < pending.size() && ReductionClock::now() < end && !stopRequested();) {
      CaseRecord& record = *pending[index].record;
      const auto reduction =
          reduce(record, {pending[index].device, setting.knownIssues, setting.caseLimit,
                          std::min<Seconds>(end - ReductionClock::now(), kLongestReduction)});
      if (!reduction) continue;
      record.log += (record.log.empty() ? "" : "\n") + reduction->source;
      if (reduction->isFinished) record.cause += reduction->addedToCause();
    }
  };
  std::vector<std::future<void>> threads(
      std::min<size_t>(jobs > 0 ? jobs : jobsOnEveryCore(*pending.front().device, {}), pending.size()));
  for (auto& thread : threads) thread = std::async(std::launch::async, work);
  for (auto& thread : threads) {
    try {
      thread.get();
    } catch (const DeviceLost& loss) {
      logLine(fmt::format("a reduction has ended: {}", loss.what()));
    }
  }
  return true;
}

}  // namespace clgate
