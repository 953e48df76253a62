// Which other devices a case may use. Such cases run last, once the faulty devices are known.
#pragma once

#include "core/records/run_record.hpp"
#include "gate/supervise/run_settings.hpp"

namespace clgate {

struct Neighbour {
  std::string key;
  std::string platform;
  bool isTested = false;
  bool works = false;
  // The cases that show it to be faulty.
  std::set<std::string> faults;
};

// Tries a kernel on each device that --device leaves out, and whose platform has a tested one.
std::vector<Neighbour> untestedNeighbours(const RunRecord& run, const RunSettings& settings);

// The keys of those that have no fault which `own` lacks: a driver's fault, which all share, rules none out.
// The tested ones come first, and start after `own`, so that each serves as a neighbour.
std::vector<std::string> soundNeighbours(const std::vector<Neighbour>& devices, size_t own);

}  // namespace clgate
