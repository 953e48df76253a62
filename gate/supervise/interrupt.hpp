#pragma once

namespace clgate {

// From now on SIGINT, SIGTERM and SIGHUP only ask the run to stop, so that it can save and clean up.
void catchInterrupts();
bool wasInterrupted();

// Ends the work of every thread: on an interrupt, on --fail-fast, or where results cannot be saved.
void requestStop();
bool stopRequested();

}  // namespace clgate
