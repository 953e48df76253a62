// The first thing that went wrong in a trace, and how a program can see it again.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "core/records/case_record.hpp"
#include "core/records/trace.hpp"

namespace clgate::repro {

using Entries = std::vector<trace::Entry>;

enum class Check {
  // A call returned a code that it may not.
  code,
  // See trace::Kind.
  comparison,
  rejected,
  sameAnswers,
  // The driver ended the process.
  crash,
  hang,
};

inline bool knowsRightAnswer(Check check) { return check != Check::rejected && check != Check::sameAnswers; }

struct Fault {
  Check check = Check::code;
  // The entries up to here are replayed.
  size_t end = 0;
  // The call that is at fault, or 0.
  uint64_t call = 0;
  // The last OpenCL function that was involved in it.
  std::string function;
  // The trace::Entry::helperWork in which the fault showed, or 0.
  unsigned helperWork = 0;
  bool atExit = false;
  std::string message;

  bool covers(const trace::Entry& entry) const {
    return entry.helperWork == 0 || entry.helperWork == helperWork;
  }
};

// Its text completes "the case ...".
struct Unreplayable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// `record` is how the traced case ended. Throws Unreplayable.
Fault faultIn(const Entries& entries, const CaseRecord& record);

// For the bug report: when the reproducer fails.
const char* describe(Check check);

}  // namespace clgate::repro
