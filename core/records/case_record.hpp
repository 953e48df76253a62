#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/records/sweeps.hpp"
#include "core/system/names.hpp"
#include "core/values/failure_size.hpp"

namespace clgate {

enum class Tier { smoke, gate, nightly };
enum class Outcome { pass, fail, crash, timeout, unsupported, not_run };
// The values are the command's exit status.
enum class Verdict { approved = 0, blocked = 1, none = 2 };

constexpr auto namesOf(Tier) { return std::array{"smoke", "gate", "nightly"}; }
constexpr auto namesOf(Outcome) {
  return std::array{"pass", "fail", "crash", "timeout", "unsupported", "not_run"};
}
constexpr auto namesOf(Verdict) { return std::array{"approved", "blocked", "none"}; }

// Stands for the end of a worker, where drivers run their exit handlers.
inline constexpr std::string_view kProcessExitCase = "process/exit";
// Stands for the use of a device while another process has a context on it.
inline constexpr std::string_view kSecondProcessCase = "process/second";
// It builds nothing, so no core stands idle while a second process runs it.
inline constexpr std::string_view kQueueCase = "health/queue/alone";
// The quickest proof that a device still works.
inline constexpr std::string_view kOneLineKernelCase = "health/compiler/one_line_kernel";

struct KnownIssueMark {
  std::string title;
  std::string spec;
  bool intermittent = false;
  // The driver fails in any of the issue's ways, from run to run.
  bool varies = false;

  bool empty() const { return title.empty(); }
};

struct CaseRecord {
  std::string id;
  Tier tier = Tier::gate;
  Outcome outcome = Outcome::not_run;
  std::string message;
  double seconds = 0;
  // "function:CODE", on a case that provokes an error.
  std::string rule;
  // One for each check that failed, free of values, paths and line numbers, so that they compare across runs.
  std::vector<std::string> signatures;
  // The file and line of each of those checks in clgate's source. For people: no verdict reads them.
  std::vector<std::string> locations;
  // For those of the checks that compare values.
  std::vector<FailureSize> sizes;
  // Failures that share it are one finding.
  std::string cause;
  // The compiler's log, or what a worker printed before it died.
  std::string log;
  std::string last_call;
  // Of a crash or a hang: the last call, and the commands that a driver's own threads may have been running.
  std::vector<std::string> suspect_calls;
  std::vector<std::string> warnings;
  // Optional behaviour that the driver showed here. Showing it no longer is a lost capability.
  std::vector<std::string> shows;
  // Named bytes, in hexadecimal, for the runs that take this one as their baseline.
  std::map<std::string, std::string> kept;
  // The repeats of each thing that the case measured.
  std::map<std::string, std::vector<double>> measurements;
  std::optional<Accuracy> accuracy;
  // Empty where there was one try.
  std::vector<Outcome> tries;
  // The tries that failed did so in different ways, or to different sizes.
  bool unsteady = false;
  KnownIssueMark known_issue;
  std::string waiver;
};

// All that a report can say of a case: its message, where its checks stand, and its log.
inline std::string fullText(const CaseRecord& record) {
  std::string text = record.message;
  for (const std::string& location : record.locations) text += "\nat " + location;
  return record.log.empty() ? text : text + "\n" + record.log;
}

constexpr bool isFailure(Outcome outcome) {
  return outcome == Outcome::fail || outcome == Outcome::crash || outcome == Outcome::timeout;
}
inline bool isHealthCase(std::string_view id) { return id.starts_with("health/"); }
// The supervisor makes these up from what it sees of its workers.
inline bool isProcessCase(std::string_view id) { return id.starts_with("process/"); }
inline bool runsWhateverTheFilter(std::string_view id) { return isHealthCase(id) || isProcessCase(id); }
inline std::string areaOf(std::string_view id) { return std::string(id.substr(0, id.find('/'))); }

// In these calls a program only waits, so a crash in one is the work of a command that it waits for.
inline bool onlyWaits(std::string_view function) {
  return function == "clFinish" || function == "clFlush" || function == "clWaitForEvents" ||
         function == "clGetEventInfo";
}

inline bool failsToBuild(const CaseRecord& record) {
  return std::ranges::any_of(record.signatures, [](const std::string& signature) {
    return signature.starts_with("clBuildProgram") || signature.starts_with("clCompileProgram") ||
           signature.starts_with("clLinkProgram");
  });
}

inline bool isIntermittent(const CaseRecord& record) {
  return isFailure(record.outcome) && std::ranges::count(record.tries, Outcome::pass) > 0;
}

// On any try.
inline bool hasHung(const CaseRecord& record) {
  return record.outcome == Outcome::timeout || std::ranges::count(record.tries, Outcome::timeout) > 0;
}

// Has a random case run a smaller form of itself.
struct ReductionStep {
  enum class Action { tryCandidate, runBest, describe };
  static constexpr char kStillFails = '1';
  static constexpr char kFailsNoMore = '0';

  Action action = Action::runBest;
  // One for each candidate so far. They decide which is the best, and which comes next.
  std::string answers;
  // Where `describe` writes the best as a case file; may be empty.
  std::string folder;
};

constexpr auto namesOf(ReductionStep::Action) { return std::array{"try_candidate", "run_best", "describe"}; }

// What a case asks for, where it can run beside other workers.
enum class Demand {
  none,
  freshProcess,  // it watches its process grow, which the room that other cases have freed would hide
  muchMemory,    // such cases run one at a time
};

constexpr auto namesOf(Demand) { return std::array{"none", "fresh_process", "much_memory"}; }

// A case as the suite offers it. Cases of one batch share programs, so they go to one worker.
struct PlannedCase {
  std::string id;
  Tier tier = Tier::gate;
  std::string batch;
  std::string rule;
  // It measures times, or uses all of the device, so no other worker may be using the machine.
  bool exclusive = false;
  Demand demand = Demand::none;
  // Its own time limit, in the place of the run's.
  std::optional<double> seconds;
  std::optional<ReductionStep> reduction;
};

}  // namespace clgate
