#include "gate/supervise/tries.hpp"

namespace clgate {
namespace {

constexpr size_t kMostConfirmedCauses = 6;

int gravity(const CaseRecord& record) {
  if (record.outcome == Outcome::timeout) return 1;
  return isFailure(record.outcome) ? 2 : 0;
}

}  // namespace

CaseRecord mergeTries(const std::vector<CaseRecord>& tries, bool mayBeStall) {
  const auto passes = static_cast<size_t>(std::ranges::count(tries, Outcome::pass, &CaseRecord::outcome));
  CaseRecord merged = *std::ranges::max_element(tries, {}, gravity);
  if (mayBeStall && merged.outcome == Outcome::timeout && passes >= 2 && passes + 1 == tries.size()) {
    merged = *std::ranges::find(tries, Outcome::pass, &CaseRecord::outcome);
    merged.warnings.emplace_back("timed out once, and passed on every other try");
  }
  for (const CaseRecord& attempt : tries) {
    if (tries.size() > 1) merged.tries.push_back(attempt.outcome);
    if (gravity(attempt) != gravity(merged)) continue;
    for (const std::string& signature : attempt.signatures) {
      if (std::ranges::count(merged.signatures, signature) == 0) merged.signatures.push_back(signature);
    }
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
