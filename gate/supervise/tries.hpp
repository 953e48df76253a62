#pragma once

#include <vector>

#include "core/records/case_record.hpp"

namespace clgate {

// One record from all the tries of a case. A failure on any try is its outcome, at its largest.
CaseRecord mergeTries(const std::vector<CaseRecord>& tries);

// Bounds the retries of one device: once it is surely blocked, more of them say nothing new.
class RetryBudget {
 public:
  bool allows(const std::string& cause) const;
  bool hasConfirmed() const { return !confirmed_.empty(); }
  void noteConfirmed(const CaseRecord& merged);

 private:
  std::vector<std::string> confirmed_;
};

}  // namespace clgate
