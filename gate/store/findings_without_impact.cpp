#include "gate/store/findings_without_impact.hpp"

#include "gate/verdict/finding_list.hpp"
#include "gate/verdict/finding_parts.hpp"
#include "gate/verdict/impact.hpp"

namespace clgate {
namespace {

// The cause reads "limits: a 4 -> 2, b 8 -> 1", and each loss "limits/a 4 -> 2".
std::vector<std::string> capabilitiesIn(const Finding& finding, const DriverChange& change) {
  const std::string kind = finding.cause.substr(0, finding.cause.find(':')) + "/";
  std::vector<std::string> names;
  for (const std::string& loss : change.lost) {
    if (!loss.starts_with(kind)) continue;
    const std::string text = loss.substr(kind.size());
    if (finding.cause.find(text) == std::string::npos) continue;
    names.push_back(text.find(" -> ") == std::string::npos ? text : text.substr(0, text.find(' ')));
  }
  return names;
}

}  // namespace

void completeFindings(RunRecord& run) {
  for (Finding& finding : run.judgement.findings) {
    const auto example = exampleIn(run, finding);
    setImpact(finding, impactOf(finding.kind, example ? &example->record : nullptr, nullptr));
    const auto change = std::ranges::find(run.judgement.changes, finding.device, &DriverChange::device);
    if (finding.kind == FindingKind::lost && change != run.judgement.changes.end())
      finding.capabilities = capabilitiesIn(finding, *change);
  }
}

}  // namespace clgate
