// What a baseline changes about the outcomes of a team's own cases. Both come before the judgement.
#pragma once

#include <functional>

#include "core/records/run_record.hpp"

namespace clgate {

// In hexadecimal. Empty where the record is null, or kept nothing under that name.
std::string keptUnder(const CaseRecord* record, const std::string& key);

inline constexpr const char* kUserCaseNotGiven =
    "the baseline holds user's cases that this run was not given: see --cases";

// Adds, as not run, each selected case that the baseline holds and the run lacks.
void addUserCasesNotGiven(const RunRecord& baseline, RunRecord& run);

// Given a case's check and the digests of two outputs, says how they differ; empty where they agree.
using OutputComparer =
    std::function<Difference(const std::string& check, const std::string& now, const std::string& before)>;

// For a run that was made without this baseline: decides what its workers would have, had they known it.
void reviseUserCases(const RunRecord& baseline, RunRecord& run, const OutputComparer& difference);

}  // namespace clgate
