// The libraries that a driver tried to load, from the dynamic linker's trace (LD_DEBUG=files,libs).
#pragma once

#include "gate/doctor/clue.hpp"
#include "gate/doctor/loader.hpp"
#include "gate/vendors/vendors.hpp"

namespace clgate::doctor {

struct Attempt {
  std::string name;
  // The last file that the search looked at, which is there only if the search ended on it.
  std::string lastTried;
  Link during = Link::loader;
};

// What follows "   1234:\t" on a line of the trace.
std::optional<std::string> tracedText(const std::string& line);
// "libx.so" in "file=libx.so [0];  dynamically loaded by ...".
std::string fileNamedIn(const std::string& text);

// The calls of dlopen, once the driver itself is open, that opened nothing.
std::vector<Attempt> failedAttempts(const std::string& output);

// The last lines of a probe's output that a driver printed.
Clues driverOutput(const std::string& output);

// The libraries whose absence may explain the break of a traced probe. Healthy drivers also try libraries
// that are not there, so one counts if it is there and broken, was tried at the broken link, or is a
// compiler's.
Clues missingLibraries(const Probed& traced, const Prober& prober);
// The same, for the compiler of a driver that lists no device without one.
Clues missingCompiler(const Vendor& vendor, const Probed& traced, const Prober& prober);

// What a container has to be given, for a library that is missing in it.
std::string containerAdvice(const std::string& library);

}  // namespace clgate::doctor
