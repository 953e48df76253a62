// Seeded random runs and policies, for the tests of properties.
#pragma once

#include <random>

#include "tests/unit/runs.hpp"

namespace clgate {

class RandomRuns {
 public:
  explicit RandomRuns(unsigned seed) : engine_(seed) {}

  size_t below(size_t bound) { return engine_() % bound; }

  CaseRecord anyCase(const std::string& id, const std::vector<Outcome>& outcomes) {
    CaseRecord record = sampleCase(outcomes[below(outcomes.size())], below(2) == 0 ? "one" : "two", id);
    if (!isFailure(record.outcome)) return record;
    if (below(3) == 0) record.tries = {record.outcome, pass};
    if (below(3) == 0) record.known_issue = {"title", "section", below(2) == 0};
    return record;
  }

  RunRecord anyRun() {
    RunRecord run = runOn({});
    for (size_t count = 1 + below(3); run.devices.size() < count;) {
      std::vector<CaseRecord> cases;
      for (const char* id : {"kernel/a", "kernel/b", "sync/c"}) {
        if (below(8) != 0)
          cases.push_back(anyCase(id, {pass, pass, pass, pass, pass, unsupported, fail, crash, timeout}));
      }
      DeviceRecord& device =
          run.devices.emplace_back(sampleDevice(std::to_string(run.devices.size()), cases));
      device.name = below(2) == 0 ? "Card" : "Other card";
      device.uuid = device.key;
    }
    return run;
  }

  Policy anyPolicy() {
    Policy policy{.strict = below(4) == 0};
    if (below(3) == 0) policy.waivers.push_back({.cases = {"kernel/a"}, .reason = "unused"});
    return policy;
  }

 private:
  std::mt19937 engine_;
};

}  // namespace clgate
