// From the command line's places and lists to a merged fleet.
#pragma once

#include "gate/fleet/fleet.hpp"

namespace clgate::fleet {

// One entry a line; blank lines and those that start with # are left out. Throws where there is none.
std::vector<std::string> readList(const std::string& file);

// Such a list, with comments after the names. Throws where a line holds several hosts, or a range of them.
std::vector<std::string> readHosts(const std::string& file);

// Each place is a run, or a folder of runs. A place that holds no run stays, so that it is named as
// unreadable.
std::vector<std::string> findRunFiles(const std::vector<std::string>& places);

Fleet mergeRuns(const std::vector<std::string>& files, const Demands& demands);

}  // namespace clgate::fleet
