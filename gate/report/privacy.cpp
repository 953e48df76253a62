#include "gate/report/privacy.hpp"

#include <fmt/format.h>

#include "core/records/user_cases.hpp"
#include "gate/report/log.hpp"
#include "gate/store/output_folder.hpp"
#include "gate/verdict/reason.hpp"

namespace clgate {
namespace {

// A failed build ends its case, so the options and the compiler's first error end the message.
void withholdFromMessage(std::string& message) {
  const size_t start = message.find(kBeforeBuildOptions);
  if (start != std::string::npos)
    message.replace(start, std::string::npos, fmt::format("; see {}", kPrivateLogFile));
}

// Whether there was any.
bool withholdFromCause(std::string& cause) {
  const size_t start = cause.find(kBuildFailureCause);
  if (start != std::string::npos) cause.replace(start, std::string::npos, kUsersBuildFailure);
  return start != std::string::npos;
}

}  // namespace

void withholdUserText(CaseRecord& record) {
  if (!isUserCase(record.id)) return;
  if (!record.log.empty() || record.message.find(kBeforeBuildOptions) != std::string::npos)
    logPrivately(fmt::format("{}: {}\n{}", record.id, record.message, std::exchange(record.log, "")));
  withholdFromMessage(record.message);
  withholdFromCause(record.cause);
}

void withholdUserText(std::string& text) {
  withholdFromMessage(text);
  withholdFromCause(text);
}

void withholdUserText(RunRecord& run) {
  for (DeviceRecord& device : run.devices) {
    for (CaseRecord& record : device.cases) withholdUserText(record);
  }
  bool causeChanged = false;
  for (Finding& finding : run.judgement.findings) {
    if (finding.cases.empty() || !isUserCase(finding.cases.front())) continue;
    withholdFromMessage(finding.detail);
    causeChanged = withholdFromCause(finding.cause) || causeChanged;
  }
  if (causeChanged) run.judgement.reason = mainReason(run, run.judgement, !run.baseline.empty());
}

}  // namespace clgate
