// How much a fault hurts, and whether a failure has become a milder one.
#pragma once

#include <functional>

#include "core/records/run_record.hpp"

namespace clgate {

// Whether the check with that signature found wrong data, as opposed to a refusal or a wrong answer to a
// query.
bool isWrongResult(const CaseRecord& record, const std::string& signature);

// The signatures of `now` that `before` did not fail with, or all of them where there is no such one.
// `before` may be null.
std::vector<std::string> newSignatures(const CaseRecord& now, const CaseRecord* before);

// Either record may be null.
Impact impactOf(FindingKind kind, const CaseRecord* now, const CaseRecord* before);

using SignatureTest = std::function<bool(const std::string&)>;

// Both must have failed. `wasFoundElsewhere` says whether another case had a signature on the earlier driver.
bool hasImproved(const CaseRecord& now, const CaseRecord& before, const SignatureTest& wasFoundElsewhere);

}  // namespace clgate
