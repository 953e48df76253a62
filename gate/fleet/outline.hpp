// What `fleet`, `history` and `status` need of a run.
#pragma once

#include <functional>

#include "core/records/run_record.hpp"
#include "gate/fleet/installation.hpp"

namespace clgate::fleet {

struct CardOutline {
  // Its cases are those that did not simply pass.
  DeviceRecord device;
  std::vector<std::string> passed;
};

struct FindingOutline {
  // Text, as a fleet may hold runs of a later clgate that has more kinds.
  std::string kind;
  Verdict effect = Verdict::approved;
  // Their keys. The empty one stands for the machine.
  std::vector<std::string> devices;
  std::string cause;
  std::string detail;
  size_t cases = 0;
  std::string firstCase;
  // Release 0.1.0 stored none.
  std::optional<Impact> impact;
};

// Each text is one printable line, apart from the cases' own.
struct Outline {
  // Never an approval that the rest of the file contradicts.
  Verdict verdict = Verdict::none;
  std::string reason;
  bool finished = false;
  std::string host;
  // Its processor and number of cores.
  std::string kindOfMachine;
  std::string started;
  double seconds = 0;
  // Such as: smoke tier, narrowed by the filter "image/*"
  std::string selection;
  Installation installation;
  std::vector<CardOutline> cards;
  std::vector<FindingOutline> findings;
};

// Streams a run.json. Throws with the cause where it holds no readable run.
Outline readOutline(const fs::path& file);

// Reads on several cores, and hands the runs over in the files' order, so that the result is always the same.
void readOutlines(const std::vector<std::string>& files,
                  const std::function<void(const std::string& file, const Outline&)>& onRun,
                  const std::function<void(const std::string& file, const std::string& why)>& onUnreadable);

// Text from a run or a command line, as one printable line.
std::string oneLine(std::string text);

}  // namespace clgate::fleet
