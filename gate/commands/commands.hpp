// The subcommands. Each returns the exit status, and throws where its input is bad.
#pragma once

#include <string>
#include <vector>

#include "core/records/run_record.hpp"
#include "gate/policy/policy.hpp"

namespace clgate {

// The options that `run` and `compare` share.
struct PolicyOptions {
  std::string file;
  std::vector<std::string> expectedDevices;
  std::string expectedDriver;
  bool strict = false;

  Policy policy() const;
  // As they would be typed again, each after a space.
  std::string words() const;
};

struct FuzzOptions {
  double seconds = 60;
  // Empty for one at random.
  std::optional<uint64_t> seed;
};

struct RunOptions {
  Selection selection;
  PolicyOptions policy;
  std::string baseline;
  std::vector<std::string> knownIssueFiles;
  // 0 for the tier's default.
  double caseTimeout = 0;
  unsigned jobs = 0;
  bool failFast = false;
  bool record = false;
  // For reducing the random cases that fail, once the verdict is written.
  double reduceSeconds = 0;
  // Set for `clgate fuzz`.
  std::optional<FuzzOptions> fuzz;
  // Empty for the system's own.
  std::string hostName;
  std::string out;
  std::vector<std::string> command;
};

struct AcceptOptions {
  std::string run;
  std::string out;
  // Takes only these cases into the baseline that is there.
  std::string filter;
  bool replace = false;
};

int devicesCommand(bool asJson);
int casesCommand(const Selection& selection);
int checkCasesCommand(const std::string& folder);
int runCommand(const RunOptions& options);
// After a command has failed, `out` must not go on giving an earlier run's verdict, unless it is one of
// `inputs`.
void withdrawVerdict(const fs::path& out, const std::vector<std::string>& inputs, const RunOptions& options,
                     const std::string& why);
int acceptCommand(const AcceptOptions& options);
int compareCommand(const std::string& oldRun, const std::string& newRun, const PolicyOptions& options,
                   const std::string& out);
int waiveCommand(const std::string& place);
int historyCommand(const std::vector<std::string>& places, bool asJson, const std::string& out);
int doctorCommand(bool asJson, double timeout);
int programDoctorCommand(const std::vector<std::string>& command, bool asJson, double timeout);
int coverageCommand(const std::string& place, bool asJson);

// Prints the summary, the next steps and the verdict's line, and gives the exit status. `folder` may be
// empty.
int announce(const RunRecord& run, const fs::path& folder);

}  // namespace clgate
