// What `fleet` and `status` need of a run: everything but its cases, which are only counted.
#pragma once

#include "core/records/run_record.hpp"
#include "gate/fleet/installation.hpp"

namespace clgate::fleet {

struct CardOutline {
  std::string key;
  std::string name;
  std::string platform;
  std::string driver;
  std::string pciAddress;
  size_t passed = 0;
  size_t notRun = 0;
};

struct FindingOutline {
  // Text, as a fleet may hold runs of a later clgate that has more kinds.
  std::string kind;
  Verdict effect = Verdict::approved;
  std::string device;
  std::string cause;
  std::string detail;
  size_t cases = 0;
  std::string firstCase;
};

// Each text is one printable line.
struct Outline {
  // Never an approval that the rest of the file contradicts.
  Verdict verdict = Verdict::none;
  std::string reason;
  bool finished = false;
  std::string host;
  std::string started;
  // Such as: smoke tier, narrowed by the filter "image/*"
  std::string selection;
  Installation installation;
  std::vector<CardOutline> cards;
  std::vector<FindingOutline> findings;
};

// Streams a run.json. Throws with the cause where it holds no readable run.
Outline readOutline(const fs::path& file);

// Text from a run or a command line, as one printable line.
std::string oneLine(std::string text);

}  // namespace clgate::fleet
