#pragma once

#include "core/records/case_record.hpp"

namespace clgate {

// Release 0.1.0 stored how many values were wrong only in a failure's message. Gives such a record its sizes.
void readSizesFromMessage(CaseRecord& record);

}  // namespace clgate
