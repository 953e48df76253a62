// What a traced worker leaves for `clgate repro`: its case's calls and checks as pieces of C, in the order in
// which they happened. Each is written before the driver sees the call, so a crash loses nothing.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/system/names.hpp"

namespace clgate::trace {

// Names the folder for the entries and their data files. Without it nothing is traced.
inline constexpr const char* kFolderVariable = "CLGATE_TRACE";
// Where set, the case is cut down: no guard bytes, one width, few values.
inline constexpr const char* kCutVariable = "CLGATE_TRACE_CUT";
inline constexpr const char* kEntriesFile = "entries.jsonl";

enum class Kind {
  // Needed only where one of its subjects is used.
  declaration,
  statement,
  call,
  // `codes` holds the call's code, and `text` what would explain it.
  returned,
  // The case lets the call return one of `codes`, besides success.
  tolerated,
  // The call must return one of `codes`.
  demanded,
  // Something about the device on which the case relied.
  premise,
  // The same, for a check that knows nothing about what the case expected.
  likeness,
  // Three kinds of check, the strongest first: with the right values; with the values that the case rejected;
  // with whatever the driver answered.
  comparison,
  rejected,
  answer,
  // Of the call, if it names one, and otherwise of the checks before it. `text` is its message.
  failure,
  withdrawn,
  // Why nothing after it can be replayed. Where it names a call, that call itself still can.
  obstacle,
  // The case may have checked something that is in no `answer`.
  unseen,
};

constexpr auto namesOf(Kind) {
  return std::array{"declaration", "statement", "call",      "returned",   "tolerated",
                    "demanded",    "premise",   "likeness",  "comparison", "rejected",
                    "answer",      "failure",   "withdrawn", "obstacle",   "unseen"};
}

struct Entry {
  Kind kind = Kind::statement;
  std::string text;
  // The variables that it declares or changes.
  std::vector<std::string> subjects;
  // Calls are numbered from 1.
  uint64_t call = 0;
  std::string function;
  std::vector<std::string> codes;
  // A file or folder, beside the entries, that it reads.
  std::string file;
  // Of a call that returns an object: "cl_mem buffer1".
  std::string result;
  // The case looks at the call's code, which goes to the variable `code` where there is a `result`.
  bool isChecked = false;
  // Numbers a piece of work that a fixture did for itself, which is replayed only if it failed. 0 for the
  // case's own calls.
  unsigned helperWork = 0;
};

std::string toLine(const Entry& entry);
Entry fromLine(const std::string& line);

// A C string literal, in ASCII.
std::string cString(std::string_view bytes);

// "{1, 2, 3}", broken into lines where it is long.
std::string cList(const std::vector<std::string>& items);

}  // namespace clgate::trace
