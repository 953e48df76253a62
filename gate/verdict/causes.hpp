// Names the cause of a failure, so that failures for one reason get one name, and others do not.
#pragma once

#include "core/records/case_record.hpp"

namespace clgate {

// The signature that the failure is named for: of those that `before` lacks, a wrong result if there is one.
// `before` may be null.
std::string leadingSignature(const CaseRecord& now, const CaseRecord* before);

std::string causeOf(const CaseRecord& record, const CaseRecord* before = nullptr);

// Causes that differ only in a type, a width or a build path have the same key.
std::string causeKey(const std::string& cause);

// Of two causes with one key: "sin on float: ..." and "sin on half: ..." give "sin on float|half: ...".
std::string joinedCauses(const std::string& one, const std::string& other);

}  // namespace clgate
