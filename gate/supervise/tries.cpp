#include "gate/supervise/tries.hpp"

namespace clgate {
namespace {

constexpr size_t kMostConfirmedCauses = 6;

int gravity(const CaseRecord& record) {
  if (record.outcome == Outcome::timeout) return 1;
  return isFailure(record.outcome) ? 2 : 0;
}

void addNew(std::vector<std::string>& all, const std::vector<std::string>& more) {
  for (const std::string& text : more) {
    if (std::ranges::count(all, text) == 0) all.push_back(text);
  }
}

void keepLarger(std::vector<FailureSize>& all, const FailureSize& size) {
  const auto same = std::ranges::find(all, size.signature, &FailureSize::signature);
  if (same == all.end()) return all.push_back(size);
  const auto error = largerOf(same->error, size.error);
  const uint64_t plainlyWrong = std::max(same->plainly_wrong, size.plainly_wrong);
  if (size.wrong > same->wrong) *same = size;
  same->plainly_wrong = plainlyWrong;
  same->error = error;
}

}  // namespace

CaseRecord mergeTries(const std::vector<CaseRecord>& tries) {
  const CaseRecord& gravest = *std::ranges::max_element(tries, {}, gravity);
  const auto manner = [](const CaseRecord& it) { return std::tie(it.outcome, it.signatures, it.sizes); };
  CaseRecord merged = gravest;
  for (const CaseRecord& attempt : tries) {
    if (tries.size() > 1) merged.tries.push_back(attempt.outcome);
    if (isFailure(attempt.outcome) && manner(attempt) != manner(gravest)) merged.unsteady = true;
    if (gravity(attempt) != gravity(merged)) continue;
    addNew(merged.signatures, attempt.signatures);
    addNew(merged.suspect_calls, attempt.suspect_calls);
    for (const FailureSize& size : attempt.sizes) keepLarger(merged.sizes, size);
  }
  return merged;
}

bool RetryBudget::allows(const std::string& cause) const {
  return confirmed_.size() < kMostConfirmedCauses && std::ranges::count(confirmed_, cause) == 0;
}

// An intermittent case says nothing about the others of its cause, and a baseline needs to know each.
void RetryBudget::noteConfirmed(const CaseRecord& merged) {
  confirmed_.push_back(isIntermittent(merged) ? merged.id : merged.cause);
}

}  // namespace clgate
