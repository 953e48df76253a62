// What a user's case keeps with its run, and finds in the baseline: the digest of its inputs, and the outputs
// that expect "baseline".
#pragma once

#include "core/casefile/kernel_case.hpp"

namespace clgate::user {

using namespace casefile;

// The folder that one of the variables of core/records/user_cases.hpp names; empty where it names none.
fs::path folderIn(const char* variable);

// How often a case runs again, to show that the output that it records repeats.
inline constexpr int kRepeatsOfRecording = 2;

// By the index of an argument.
using RecordedFiles = std::map<size_t, fs::path>;

class Recording {
 public:
  // Keeps the baseline's outputs at once, so that they pass on to the next baseline however the case ends.
  Recording(const KernelCase& subject, std::string id);

  static bool isOn();
  // Writes an output to the run's folder. It is dropped at the end of the run unless it is kept.
  fs::path store(const Bytes& output) const;
  Comparison comparisonOf(size_t argument) const;

  bool passedUnchanged() const;
  const RecordedFiles& earlier() const { return earlier_; }
  // Why an output that expects "baseline" can be neither compared nor recorded; else empty.
  const std::string& lack() const { return lack_; }

  void keep(const RecordedFiles& files) const;
  void keepPassed() const;
  void keepRefused() const;

 private:
  bool headersChanged() const;

  const KernelCase& subject_;
  std::string id_;
  std::string inputs_;
  RecordedFiles earlier_;
  std::string lack_;
};

}  // namespace clgate::user
