#include "gate/supervise/worker.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <cmath>
#include <fstream>
#include "core/records/protocol.hpp"
#include "core/records/random_cases.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/files.hpp"
#include "core/system/text.hpp"
#include "gate/report/log.hpp"
#include "gate/report/wording.hpp"
#include "gate/supervise/discovery.hpp"
#include "gate/supervise/interrupt.hpp"

namespace clgate {
namespace {

using Clock = std::chrono::steady_clock;

// A fault on a driver's own thread strikes in whichever call is under way while commands run.
bool isPlaced(const Ending& ending) {
  const std::array whileCommandsRun{"clEnqueue", "clFinish",   "clFlush",       "clWait",
                                    "clRe",      "clGetEvent", "clSetUserEvent"};
  return !ending.lastCall.empty() && !ending.lastCallReturned &&
         std::ranges::none_of(whileCommandsRun,
                              [&](const char* start) { return ending.lastCall.starts_with(start); });
}

std::string signatureOf(const Ending& ending) {
  const std::string place = !ending.activity.empty() ? ending.activity
                            : isPlaced(ending)       ? ending.lastCall
                                                     : "";
  return (ending.outcome == Outcome::timeout ? "timeout" : "crash: " + ending.how) +
         (place.empty() ? "" : " in " + place);
}

std::vector<std::string> suspectsOf(const Ending& ending) {
  std::set<std::string> suspects;
  if (!isPlaced(ending)) suspects.insert(ending.unfinished.begin(), ending.unfinished.end());
  if (!ending.lastCall.empty() && (suspects.empty() || !onlyWaits(ending.lastCall)))
    suspects.insert(ending.lastCall);
  return {suspects.begin(), suspects.end()};
}

CaseRecord recordOf(const PlannedCase& planned, const Ending& ending) {
  const std::string what = "the driver " + ending.describe();
  return {.id = planned.id,
          .tier = planned.tier,
          .outcome = ending.outcome,
          .message = what,
          .rule = planned.rule,
          .signatures = {signatureOf(ending)},
          .cause = what,
          .last_call = ending.lastCall,
          .suspect_calls = suspectsOf(ending)};
}

}  // namespace

void Worker::spawnAhead(const Environment& further) {
  Environment environment = setup_.environment;
  environment.insert(further.begin(), further.end());
  starting_ = std::make_unique<SuiteProcess>(
      std::vector<std::string>{protocol::kWorkerFlag, setup_.deviceKey}, environment);
}

void Worker::start(Seconds limit, bool wantsQuickContexts) {
  hasQuickContexts_ = wantsQuickContexts && !starting_ && !setup_.quickContexts.empty();
  if (!starting_) spawnAhead(hasQuickContexts_ ? setup_.quickContexts : Environment{});
  auto process = std::move(starting_);
  const auto greeting = process->receive(std::max(limit, kLeastStartLimit));
  if (stopRequested()) return;
  if (!greeting && !process->ending().wasKilledFromOutside)
    throw DeviceLost("a driver " + process->ending().describe() + " while listing devices");
  if (greeting && greeting->contains("lost")) throw DeviceLost(greeting->at("lost").get<std::string>());
  process_ = std::move(process);
  spoiled_ = false;
  if (setup_.kept) process_->send({{"kept", *setup_.kept}});
}

void Worker::run(std::span<const PlannedCase> cases, Seconds limit,
                 const std::function<bool(CaseRecord)>& onRecord) {
  const Harm harm = harmOf(cases, setup_.forecast);
  // A race in a graph may not show again, so its first try must count.
  const bool mayFollow =
      std::exchange(harm_, harm) == harm && (harm == Harm::invalidCalls || harm == Harm::damage);
  if (!mayFollow && (spoiled_ || hasQuickContexts_)) process_.reset();
  bool ordered = false;
  for (size_t next = 0; next < cases.size(); ++next) {
    CaseRecord record = recordOfFirst(cases.subspan(next), limit, ordered);
    if (record.outcome == Outcome::not_run && stopRequested()) return;
    if (!onRecord(std::move(record))) {
      // The process has been given the remaining cases, and would go on to run them.
      if (next + 1 < cases.size()) process_.reset();
      return;
    }
  }
}

CaseRecord Worker::recordOfFirst(std::span<const PlannedCase> cases, Seconds limit, bool& ordered) {
  const PlannedCase& planned = cases.front();
  CaseRecord unrun{.id = planned.id, .tier = planned.tier, .rule = planned.rule};
  for (int tries = 1;; ++tries) {
    // A single case may be a retry, which must meet the driver as applications do.
    if (!process_) start(limit, harm_ == Harm::invalidCalls && cases.size() > 1);
    if (stopRequested()) return unrun;
    if (!ordered) {
      Json ids;
      for (const PlannedCase& each : cases) ids.push_back(each.id);
      if (std::ranges::any_of(cases, isUserCase, &PlannedCase::id)) process_->keepOutputPrivate();
      Json order{{"run", ids}};
      if (planned.reduction) order["reduction"] = *planned.reduction;
      process_->send(order);
      logLine(fmt::format("worker {} runs {} from {} on{}", process_->id(), counted(cases.size(), "case"),
                          planned.id,
                          planned.exclusive                      ? ", alone"
                          : planned.demand == Demand::muchMemory ? ", with much memory"
                                                                 : ""));
    }
    const auto begun = Clock::now();
    const Seconds ownLimit(planned.seconds.value_or(limit.count()));
    const Outlook outlook = setup_.forecast(planned.id);
    auto record = awaitRecord(planned, ownLimit, outlook);
    ordered = record.has_value();
    if (!record && process_->ending().wasKilledFromOutside) {
      unrun.message = KilledFromOutside(std::exchange(process_, nullptr)->ending()).what();
      if (tries == kTriesWhenKilled) return unrun;
      continue;
    }
    lastRanSpoiled_ = spoiled_;
    // On a CPU, a kernel that was miscompiled may have written anywhere in the process.
    const bool maySpoil = !planned.rule.empty() || (isRandomCase(planned.id) && !planned.reduction);
    spoiled_ = spoiled_ || outlook.damages || (record && record->outcome == Outcome::fail && maySpoil);
    if (!record) record = recordOfEnding(planned, ownLimit, Clock::now() - begun);
    const bool mayHarmNext = outlook.damages && cases.size() > 1 && !setup_.forecast(cases[1].id).damages;
    if (mayHarmNext || (outlook.damages && harm_ == Harm::invalidCalls) || mayHaveFaultedDevice(*record)) {
      process_.reset();
      ordered = false;
    }
    if (tries > 1)
      record->warnings.emplace_back("a worker was killed from outside, and its case was run again");
    return *record;
  }
}

std::set<std::string> Worker::libraries() const {
  std::set<std::string> files;
  std::ifstream mappings(process_ ? fmt::format("/proc/{}/maps", process_->id()) : "");
  for (std::string line; std::getline(mappings, line);) {
    if (const size_t path = line.find('/'); path != std::string::npos) files.insert(line.substr(path));
  }
  std::erase_if(
      files, [](const fs::path& file) { return !globMatches("@(lib*.so?(.+([0-9.])))", file.filename()); });
  return files;
}

CaseRecord Worker::runOne(const PlannedCase& planned, Seconds limit) {
  CaseRecord only{.id = planned.id, .tier = planned.tier};
  run({&planned, 1}, limit, [&](CaseRecord record) {
    only = std::move(record);
    return true;
  });
  return only;
}

std::optional<CaseRecord> Worker::awaitRecord(const PlannedCase& planned, Seconds limit,
                                              const Outlook& outlook) {
  setup_.onBegin(planned.id);
  std::optional<Stall> stall;
  if (outlook.hangs)
    stall = {kExpectedStall, [&](const Ending& hung) { return setup_.isExcused(recordOf(planned, hung)); }};
  while (const auto message = process_->receive(limit, stall)) {
    if (message->contains("offers")) setup_.onOffers(message->at("offers"));
    if (!message->contains("case")) continue;
    auto record = message->at("case").get<CaseRecord>();
    if (record.id != planned.id) throw std::logic_error("a worker ran " + record.id + " for " + planned.id);
    return record;
  }
  return std::nullopt;
}

CaseRecord Worker::recordOfEnding(const PlannedCase& planned, Seconds limit, Seconds taken) {
  const bool mayShowOutput = isUserCase(planned.id) || !process_->isOutputPrivate();
  const Ending ending = std::exchange(process_, nullptr)->ending();
  CaseRecord record = recordOf(planned, ending);
  if (ending.outcome == Outcome::timeout)
    record.message += fmt::format(" (no answer in {} s)", std::min(limit.count(), std::ceil(taken.count())));
  record.seconds = taken.count();
  if (mayShowOutput) record.log = ending.output;
  return record;
}

std::optional<CaseRecord> Worker::finish(Seconds limit) {
  if (spoiled_) process_.reset();
  if (!process_) return std::nullopt;
  const PlannedCase planned{.id = std::string(kProcessExitCase), .tier = Tier::smoke};
  const auto begun = Clock::now();
  process_->closeInput();
  std::optional<CaseRecord> released;
  while (const auto message = process_->receive(limit)) {
    if (message->contains("exiting")) released = message->at("exiting").get<CaseRecord>();
  }
  if (process_->ending().wasKilledFromOutside) {
    process_.reset();
    return std::nullopt;
  }
  const bool clean = released && process_->ending().exitedWithZero;
  CaseRecord record = recordOfEnding(planned, limit, Clock::now() - begun);
  if (clean) return released;
  record.message += ", at process exit";
  record.cause += ", at process exit";
  return record;
}

}  // namespace clgate
