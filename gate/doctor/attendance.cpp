#include "gate/doctor/attendance.hpp"

#include "gate/doctor/drivers.hpp"
#include "gate/report/log.hpp"

namespace clgate::doctor {
namespace {

constexpr Seconds kLeastLimit{3};

std::vector<Diagnosis> cxxRuntimeFindings(Seconds limit) {
  const Prober prober{.limit = limit};
  const Loader loader = findLoader(prober);
  std::set<std::string> libraries;
  for (const Registration& registration : readRegistry(loader).registrations) {
    if (registration.isFollowed()) libraries.insert(registration.library);
  }
  std::vector<Diagnosis> findings;
  for (const std::string& library : libraries) {
    if (auto found = checkBesideCxxRuntime(library, loader, prober)) findings.push_back(*found);
  }
  return findings;
}

bool pointsAtTheSetUp(const Finding& finding) {
  using enum FindingKind;
  // An expectation that is about no tested device is about a missing one.
  const bool isMissing = finding.kind == no_device || finding.kind == gone ||
                         (finding.kind == unexpected && finding.device.empty());
  return finding.effect == Verdict::blocked && (isMissing || finding.kind == unhealthy);
}

}  // namespace

Attendance::Attendance(Seconds caseLimit)
    : limit_(std::clamp(caseLimit, kLeastLimit, kUsualLimit)),
      cxxRuntimeFindings_(std::async(std::launch::async, cxxRuntimeFindings, limit_)) {}

void Attendance::advise(RunRecord& run, const Judgement& judgement) {
  try {
    run.doctor = cxxRuntimeFindings_.get();
    if (judgement.verdict == Verdict::blocked && std::ranges::any_of(judgement.findings, pointsAtTheSetUp)) {
      run.doctor = examine(limit_).findings;
      run.examined = true;
    }
  } catch (const std::exception& error) {
    logLine(std::string("no word from the doctor: ") + error.what());
  }
  // It cannot be what blocked the run, whose own C++ runtime is static.
  for (Diagnosis& found : run.doctor) {
    if (found.link == Link::cxx_runtime) found.severity = Severity::warning;
  }
  std::ranges::stable_sort(run.doctor, {}, &Diagnosis::severity);
}

}  // namespace clgate::doctor
