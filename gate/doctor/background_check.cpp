#include "gate/doctor/background_check.hpp"

#include "gate/doctor/examination.hpp"

namespace clgate::doctor {
namespace {

constexpr Seconds kLeastLimit{3};

std::vector<Diagnosis> brokenInListing(Seconds limit) {
  std::vector<Diagnosis> findings = examine(limit, Depth::listing).findings;
  std::erase_if(findings, [](const Diagnosis& found) { return !found.keepsADeviceAway(); });
  return findings;
}

bool pointsAtTheSetUp(const Finding& finding) {
  using enum FindingKind;
  // An unmet expectation that names no tested device is about a missing device.
  const bool isMissing = finding.kind == no_device || finding.kind == gone ||
                         (finding.kind == unexpected && finding.device.empty());
  const bool isUnproven = finding.kind == not_run && std::ranges::any_of(finding.cases, isHealthCase);
  return isUnproven || (finding.effect == Verdict::blocked && (isMissing || finding.kind == unhealthy));
}

}  // namespace

BackgroundCheck::BackgroundCheck(Seconds caseLimit)
    : limit_(std::clamp(caseLimit, kLeastLimit, kUsualLimit)),
      listed_(std::async(std::launch::async, brokenInListing, limit_)) {}

void BackgroundCheck::advise(RunRecord& run, const Judgement& judgement) try {
  const bool isBroken = !listed_.get().empty();
  // A finding blocks only once it has been seen twice, the second time with a limit that allows for a machine
  // with many GPUs.
  if (isBroken || std::ranges::any_of(judgement.findings, pointsAtTheSetUp)) {
    run.doctor = examine(isBroken && run.listing_problems.empty() ? kUsualLimit : limit_).findings;
    run.examined = true;
  }
} catch (const std::exception& error) {
  run.doctor_error = error.what();
}

}  // namespace clgate::doctor
