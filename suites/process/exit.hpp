// The cases of this area are about a worker as a whole, so they are no GoogleTest tests, and the supervisor
// completes their records from what it sees (gate/supervise/):
//
//   process/exit    the worker releases its programs and contexts, and exits with status 0
//   process/second  another worker runs health/queue/alone while the first has a context on the device
#pragma once

#include "core/records/case_record.hpp"

namespace clgate::process_cases {

CaseRecord runExitCase();

}  // namespace clgate::process_cases
