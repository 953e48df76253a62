// The folders that drivers write in: compiler caches, and the temporary folder.
#pragma once

#include "gate/doctor/clue.hpp"
#include "gate/doctor/probe.hpp"
#include "gate/store/work_folder.hpp"

namespace clgate::doctor {

// Probes get a scratch folder in place of each cache that works, so that the doctor leaves nothing behind. A
// cache that does not work stays, so that its effect shows.
class Folders {
 public:
  Folders();

  const Environment& environment() const { return environment_; }

  // What is wrong with the folders of a driver. `identity` is its library's and its platforms' names.
  Clues troublesOf(const std::string& identity) const;

 private:
  struct Trouble {
    std::string driverGlob;
    Clue clue;
  };

  WorkFolder scratch_;
  Environment environment_;
  std::vector<Trouble> troubles_;
};

}  // namespace clgate::doctor
