#include "gate/supervise/user_cases.hpp"

#include <nlohmann/json.hpp>

#include "gate/store/recordings.hpp"
#include "records/user_cases.hpp"

namespace clgate {

// Each is set, so that none is inherited.
Environment userCaseEnvironment(const RunRecord& run, const fs::path& recordInto) {
  return {{user::kCasesVariable, run.selection.cases},
          {user::kRecordedVariable, run.baseline.empty() ? "" : recordingsOf(run.baseline).string()},
          {user::kRecordVariable, recordInto.empty() ? "" : recordingsOf(recordInto).string()}};
}

Difference recordedDifference(const std::string& check, const fs::path& actual, const fs::path& expected) {
  constexpr Seconds kLimit{600};
  SuiteProcess child({user::kCompareFlag});
  child.send({{"check", check}, {"actual", actual.string()}, {"expected", expected.string()}});
  const auto answer = child.receive(kLimit);
  if (!answer) throw std::runtime_error("cannot compare recorded outputs: " + child.ending().output);
  const Json& found = answer->at("difference");
  return {found.at("text"), found.at("size")};
}

}  // namespace clgate
