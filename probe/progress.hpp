// Tells the doctor how far the probe has come (core/records/probe_protocol.hpp).
#pragma once

#include <string>

#include "core/records/diagnosis.hpp"
#include "core/records/json.hpp"

namespace clgate::probe {

void connectToDoctor();
void tell(const Json& message);
// Says which link is tried next, so that a crash or a hang is blamed on it.
void announceLink(Link link);
void noteCall(const char* function, bool returned);

// Both end the process without the drivers' exit handlers.
[[noreturn]] void fail(const std::string& what, int code = 0, const std::string& log = "");
[[noreturn]] void finish();

// "clBuildProgram returned CL_BUILD_PROGRAM_FAILURE (-11)".
std::string refusal(const char* function, int code);

}  // namespace clgate::probe
