// Runs a user's program with the capture library in it, as a shell would run it.
#pragma once

#include "core/records/sightings.hpp"

namespace clgate::capture {

struct ApplicationRun {
  // As waitpid gives it.
  int status = 0;
  // By the clock of the file system that has the sightings.
  fs::file_time_type started;
  Seconds time{0};
  // It was sent a signal, by the user or at the time limit.
  bool wasStopped = false;
  // From a pipe or a file.
  bool hasReadInput = false;
  std::vector<watch::Sighting> sightings;
};

// `folder` takes the sightings. An interrupt goes to the program, and does not stop clgate. Throws where the
// program cannot be started.
ApplicationRun runWatched(ProcessSetup setup, const fs::path& folder,
                          std::optional<Seconds> limit = std::nullopt);

// "ffmpeg exited with status 0", or "ffmpeg was ended by SIGSEGV".
std::string endingSentence(const std::vector<std::string>& command, int status);

}  // namespace clgate::capture
