// Turns the drafts that the capture library wrote into cases, by replaying them.
#pragma once

#include "gate/capture/replay.hpp"

namespace clgate::capture {

struct KeptCase {
  casefile::KernelCase subject;
  // "dst is not checked: it differs from replay to replay".
  std::vector<std::string> remarks;
};

// One kernel of one program that the application launched.
struct SeenKernel {
  std::string name;
  watch::SeenDevice device;
  std::vector<KeptCase> cases;
  // Why launches of it were left out.
  std::set<std::string> obstacles;
};

struct ReplayLimits {
  size_t launches;
  Seconds time;
};

// In the order of their first launches. The cases still have the names of their drafts.
std::vector<SeenKernel> replayDrafts(const std::vector<watch::Sighting>& sightings, const CaseFolder& folder,
                                     const ReplayLimits& limits);

// For a case that took this long; empty where a run's usual limit leaves it enough room.
std::optional<double> timeLimitFor(double seconds);

// "the replay fails: ...".
std::string whyNotPassed(const CaseRecord& record);

}  // namespace clgate::capture
