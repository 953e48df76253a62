#pragma once

#include <string>

#include "core/records/run_record.hpp"

namespace clgate {

// In lower case: its impact, or its kind where that says more.
std::string labelOf(const Finding& finding);

// One line: why, on which devices, and how narrow the run was. The findings must be in order.
// `cards` is from blamedCards().
std::string mainReason(const RunRecord& run, const Judgement& judgement, bool hasBaseline,
                       const std::string& cards = "");

}  // namespace clgate
