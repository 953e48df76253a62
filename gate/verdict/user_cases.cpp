#include "gate/verdict/user_cases.hpp"

#include <fmt/format.h>

#include "core/records/user_cases.hpp"
#include "core/system/hex.hpp"
#include "gate/verdict/case_rules.hpp"
#include "gate/verdict/device_match.hpp"
#include "gate/verdict/judge.hpp"

namespace clgate {
namespace {

void markFailed(CaseRecord& record, const std::string& message, const std::string& signature) {
  record.outcome = Outcome::fail;
  record.message += (record.message.empty() ? "" : "\n") + message;
  record.signatures.push_back(signature);
  record.cause = record.signatures.front();
}

bool headersChanged(const CaseRecord& now, const CaseRecord* before) {
  const std::string earlier = keptUnder(before, user::headersKey(now.id));
  const std::string later = keptUnder(&now, user::headersKey(now.id));
  return !earlier.empty() && !later.empty() && earlier != later;
}

void reviseRefusal(CaseRecord& now, const CaseRecord* before) {
  const std::string refused = keptUnder(&now, user::refusedKey(now.id));
  if (refused.empty() || refused != keptUnder(before, user::passedKey(now.id)) || headersChanged(now, before))
    return;
  std::string what = std::exchange(now.message, "");
  if (what.starts_with(user::kMistake)) what.erase(0, user::kMistake.size());
  markFailed(now, what + "; the unchanged case passed in the baseline", user::kRefusedSignature);
}

void reviseOutputs(CaseRecord& now, const CaseRecord* before, const OutputComparer& difference) {
  const std::string prefix = user::outputKey(now.id);
  const bool sameInputs =
      keptUnder(&now, user::inputsKey(now.id)) == keptUnder(before, user::inputsKey(now.id)) &&
      !headersChanged(now, before);
  std::string whyNot;
  for (const auto& [key, output] : now.kept) {
    if (!key.starts_with(prefix)) continue;
    const std::string earlier = keptUnder(before, key);
    if (earlier.empty() || !sameInputs) {
      whyNot = earlier.empty() ? user::kNothingRecorded : user::kChangedSinceRecording;
    } else if (earlier != output) {
      const std::string argument = key.substr(prefix.size());
      const std::string check = bytesOfHex(keptUnder(&now, user::checkKey(now.id) + argument));
      Difference found = difference(check, output, earlier);
      if (found.text.empty()) continue;
      const std::string subject = now.id.substr(0, now.id.rfind('/')) + ": " + argument;
      found.size.signature = subject + user::kDiffersSignature;
      markFailed(now, fmt::format("{}: {}", subject, found.text), found.size.signature);
      now.sizes.push_back(found.size);
    }
  }
  if (now.outcome != Outcome::pass || whyNot.empty()) return;
  now.outcome = Outcome::not_run;
  now.message = whyNot;
}

}  // namespace

std::string keptUnder(const CaseRecord* record, const std::string& key) {
  return record != nullptr && record->kept.contains(key) ? record->kept.at(key) : "";
}

void addUserCasesNotGiven(const RunRecord& baseline, RunRecord& run) {
  const DeviceMatch match = matchDevices(baseline, run);
  for (DeviceRecord& device : run.devices) {
    const DeviceRecord* before = match.find(device);
    if (before == nullptr) continue;
    std::vector<CaseRecord> lacking;
    const CaseIndex given(&device);
    for (const CaseRecord& was : before->cases) {
      if (isUserCase(was.id) && given.find(was.id) == nullptr && selects(run.selection, was.id, was.tier))
        lacking.push_back({.id = was.id, .tier = was.tier, .message = kUserCaseNotGiven});
    }
    device.cases.insert(device.cases.end(), lacking.begin(), lacking.end());
  }
}

void reviseUserCases(const RunRecord& baseline, RunRecord& run, const OutputComparer& difference) {
  const DeviceMatch match = matchDevices(baseline, run);
  for (DeviceRecord& device : run.devices) {
    // Those stand for another baseline's cases.
    std::erase_if(device.cases, [](const CaseRecord& record) { return record.message == kUserCaseNotGiven; });
    const CaseIndex earlier(match.find(device));
    for (CaseRecord& record : device.cases) {
      if (record.outcome == Outcome::not_run) reviseRefusal(record, earlier.find(record.id));
      if (record.outcome == Outcome::pass) reviseOutputs(record, earlier.find(record.id), difference);
    }
  }
  addUserCasesNotGiven(baseline, run);
}

}  // namespace clgate
