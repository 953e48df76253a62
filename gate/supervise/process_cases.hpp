// The two cases that the suite cannot run by itself, because they are about whole processes.
#pragma once

#include "gate/supervise/device_workers.hpp"

namespace clgate {

// Runs process/second: `second` uses the device while `holder` has a context on it. Returns whether several
// processes can share the device.
bool runSecondProcessCase(Worker& holder, Worker& second, const RunSettings& settings, CaseLedger& ledger,
                          DeviceWorkers& workers);

// Runs process/exit, whose result is the worst exit of any worker. Call it after all other cases.
void runProcessExitCase(const RunSettings& settings, CaseLedger& ledger, DeviceWorkers& workers);

}  // namespace clgate
