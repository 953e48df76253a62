// What clgate and its workers agree on about a team's own cases (docs/your-kernels.md).
#pragma once

#include <string>
#include <string_view>

namespace clgate {

inline bool isUserCase(std::string_view id) { return id.starts_with("user/"); }

// Ends the id of a case that runs a command, in the place of a build path.
inline constexpr const char* kCommandPath = "command";
inline bool isCommandCase(std::string_view id) { return isUserCase(id) && id.ends_with("/command"); }

// In a failed build's message and cause. What follows them may be a user's trade secret.
inline constexpr std::string_view kBeforeBuildOptions = "; options \"";
inline constexpr const char* kBuildFailureCause = "kernels do not build: ";

namespace user {

// A worker's variables, each a folder or empty: the case files, the baseline's recorded outputs, and where
// to record.
inline constexpr const char* kCasesVariable = "CLGATE_CASES";
inline constexpr const char* kRecordedVariable = "CLGATE_RECORDED";
inline constexpr const char* kRecordVariable = "CLGATE_RECORD_TO";

// For `clgate capture`. Where it is set, a case is not judged: it keeps what its kernel's parameters are, or
// what its outputs hold in several runs.
inline constexpr const char* kObserveVariable = "CLGATE_OBSERVE";
inline constexpr const char* kObserveParameters = "parameters";
inline constexpr const char* kObserveOutputs = "outputs";
// Followed by an argument's index: the digest of each different content that it was left with, a line each.
inline constexpr const char* kObservedOutput = "output:";

// Beside run.json. Each file is named by its digest, so paths and devices that agree share one.
inline constexpr const char* kRecordedFolder = "recorded-outputs";
inline std::string recordedFile(const std::string& digest) { return digest + ".bin"; }

// The names in a case's `kept`. The first three hold the digest of its kernel, launches and inputs.
inline std::string inputsKey(const std::string& id) { return id + ":inputs"; }
inline std::string passedKey(const std::string& id) { return id + ":passed"; }
inline std::string refusedKey(const std::string& id) { return id + ":refused"; }
// The digest of the headers that macros name, or that are left to the driver. Release 0.1.0 has none.
inline std::string headersKey(const std::string& id) { return id + ":headers"; }
// Followed by an argument's name: the digest of its recorded output, and its type and tolerance as text.
inline std::string outputKey(const std::string& id) { return id + ":output:"; }
inline std::string checkKey(const std::string& id) { return id + ":check:"; }

// The seconds that a case has where nothing says otherwise.
inline constexpr double kUsualTimeLimit = 60;

// Starts the message of a case that does not fit its kernel.
inline constexpr std::string_view kMistake = "the case's mistake: ";
inline constexpr const char* kDiffersSignature = ": differs from the recording";
inline constexpr const char* kRefusedSignature = "a kernel's name or arguments are refused";
inline constexpr const char* kNothingRecorded =
    "no output is recorded to compare with: run with --record, accept that run, and give it as --baseline";
inline constexpr const char* kChangedSinceRecording =
    "the kernel or its inputs changed since the baseline recorded its output: run with --record again";

}  // namespace user
}  // namespace clgate
