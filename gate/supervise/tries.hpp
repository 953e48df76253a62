#pragma once

#include <vector>

#include "records/case_record.hpp"

namespace clgate {

// One record from all the tries of a case. A wrong result or a crash on any try is its outcome. With
// `mayBeStall`, a single timeout is not, where every other try passed: that is how a stalled machine looks.
CaseRecord mergeTries(const std::vector<CaseRecord>& tries, bool mayBeStall);

// Bounds the retries of one device: once it is surely blocked, more of them say nothing new.
class RetryBudget {
 public:
  bool allows(const std::string& cause) const;
  void noteConfirmed(const CaseRecord& merged);

 private:
  std::vector<std::string> confirmed_;
};

}  // namespace clgate
