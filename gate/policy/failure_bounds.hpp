// Which failures of a case a known issue or a waiver is about, so that it excuses no other and no larger one.
#pragma once

#include "core/records/case_record.hpp"
#include "core/system/toml_table.hpp"

namespace clgate {

// A pattern also matches its own text, whatever brackets that holds.
bool anyGlobMatches(const std::vector<std::string>& patterns, const std::string& text);

struct FailureBounds {
  std::vector<std::string> signatures;
  // Globs for the functions that crash or hang.
  std::vector<std::string> calls;
  // The share of a check's values that may be wrong.
  std::optional<double> mostWrong;
  ErrorSize mostError{ErrorSize::kEndless, ErrorSize::kEndless, ErrorSize::kEndless};

  // Refuses any key that is neither a bound's nor one of `otherKeys`.
  static FailureBounds read(const TomlTable& table, std::vector<std::string_view> otherKeys);
  // Those that the records' failures stay within, with room for the next run. They name no signature.
  static FailureBounds around(const std::vector<const CaseRecord*>& records);

  // How the record's failure with that signature goes beyond them; empty where it does not.
  std::string excess(const CaseRecord& record, const std::string& signature) const;

  bool operator==(const FailureBounds&) const = default;
};

// The compiler's first error. Empty where the case built, or is a user's, whose errors are private.
std::string buildErrorOf(const CaseRecord& record);

// To two digits, for the reader. The room that a bound is given is far more than this takes.
double roundedBound(double bound);

// Null where that check compares no values.
const FailureSize* sizeOf(const CaseRecord& record, const std::string& signature);

}  // namespace clgate
