// Gathers the evidence of a run's cards, at moments when none of its workers is alive.
#pragma once

#include "core/system/deadline.hpp"
#include "gate/supervise/live_run.hpp"

namespace clgate {

// Starts the evidence of each tested device that is not a CPU.
void readCardsBefore(LiveRun& live, Seconds caseLimit);

// Does nothing for a card that was not seen before the run, which may have cost the whole limit then.
void readCardAgain(LiveRun& live, DeviceRecord& device, const std::string& moment, Seconds caseLimit);

}  // namespace clgate
