// Commands for the user to paste into a shell.
#pragma once

#include "core/records/run_record.hpp"

namespace clgate::repro {

// Shows the finding's example again; empty where it has none. `place` holds the run.
std::string exampleCommand(const RunRecord& run, const Finding& finding, const std::string& place);

// Runs one case, and excuses nothing.
std::string rerunCommand(const RunRecord& run, const DeviceRecord& device, const CaseRecord& record);

// Runs that selection. `baseline` may be empty.
std::string gateCommand(const Selection& selection, const std::string& baseline);

// Those of these options that the run was given, with their values, each after a space.
std::string givenOptions(const RunRecord& run, std::initializer_list<const char*> flags);

// " --flag value", or nothing for an empty value.
std::string option(const char* flag, const std::string& value);

// Quoted where a shell would make anything else of it.
std::string shellWord(const std::string& text);

}  // namespace clgate::repro
