#include "gate/supervise/process_cases.hpp"

#include "gate/supervise/interrupt.hpp"

namespace clgate {
namespace {

// `isHeld`: the first process has a context. A card in exclusive mode may refuse another, but only cleanly.
CaseRecord asSecondProcess(CaseRecord record, bool isHeld) {
  record.id = kSecondProcessCase;
  if (!isHeld) return record;
  if (record.outcome == Outcome::pass) {
    record.shows = {"a second process can use the device"};
  } else if (record.outcome == Outcome::fail && record.sizes.empty()) {
    return {.id = record.id,
            .tier = record.tier,
            .outcome = Outcome::pass,
            .seconds = record.seconds,
            .warnings = {"a second process is refused, so one worker runs all cases: " + record.cause}};
  } else if (isFailure(record.outcome)) {
    record.message += ", while another process had a context";
    record.cause += ", in a second process";
  }
  return record;
}

}  // namespace

bool runSecondProcessCase(Worker& holder, Worker& second, const RunSettings& settings, CaseLedger& ledger,
                          DeviceWorkers& workers) {
  if (stopRequested()) return false;
  const PlannedCase& usesDevice = settings.planned(kQueueCase);
  const bool isHeld = holder.runOne(usesDevice, settings.caseLimit).outcome == Outcome::pass;
  bool isShared = false;
  const auto attempt = [&](Seconds limit) {
    CaseRecord record = second.runOne(usesDevice, limit);
    isShared = record.outcome == Outcome::pass;
    if (!isShared) workers.retire(second);
    return asSecondProcess(std::move(record), isHeld);
  };
  CaseRecord record = attempt(settings.caseLimit);
  if (stopRequested()) return isShared;
  ledger.store(settings.planned(kSecondProcessCase), record);
  if (!ledger.needsRetries(record)) return isShared;
  ledger.settle(settings.planned(kSecondProcessCase), record, [&](Seconds limit) {
    workers.retire(second);
    return attempt(limit);
  });
  return false;
}

void runProcessExitCase(const RunSettings& settings, CaseLedger& ledger, DeviceWorkers& workers) {
  const auto exitOfFreshWorker = [&](Seconds limit) {
    Worker worker = workers.make();
    for (const PlannedCase* planned : {&settings.planned(kOneLineKernelCase), &settings.plan.front()}) {
      worker.runOne(*planned, limit);
      if (auto exit = worker.finish(limit)) return *exit;
    }
    return CaseRecord{.id = settings.plan.back().id, .message = "no worker lived to exit"};
  };
  if (stopRequested()) return;
  CaseRecord exit = workers.worstExit() ? *workers.worstExit() : exitOfFreshWorker(settings.caseLimit);
  ledger.store(settings.plan.back(), exit);
  if (ledger.needsRetries(exit)) ledger.settle(settings.plan.back(), exit, exitOfFreshWorker);
}

}  // namespace clgate
