#include "gate/supervise/discovery.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

#include "core/records/protocol.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"

namespace clgate {

std::vector<PlannedCase> discoverCases(const std::string& userCases) {
  SuiteProcess child({protocol::kPlanFlag}, {{user::kCasesVariable, userCases}});
  const auto answer = child.receive(6 * kLeastStartLimit);
  if (!answer) {
    if (child.ending().outcome == Outcome::not_run) throw std::runtime_error("the run was interrupted");
    throw std::runtime_error("clgate-suite gave no plan: " + child.ending().how + " " +
                             child.ending().output);
  }
  if (answer->contains("problems")) {
    const Json& problems = answer->at("problems");
    for (const Json& problem : problems) std::cerr << firstLine(problem.get<std::string>(), 2000) << "\n";
    throw std::runtime_error(counted(problems.size(), "problem") + " in your cases" +
                             (problems.size() == 1 ? ": " : ", first ") +
                             firstLine(problems.front().get<std::string>()));
  }
  auto plan = answer->at("plan").get<std::vector<PlannedCase>>();
  // The quickest tier first, so that a bad driver shows early.
  std::ranges::stable_sort(plan, {}, [](const PlannedCase& planned) {
    return std::pair(!isHealthCase(planned.id), planned.tier);
  });
  plan.push_back({.id = std::string(kSecondProcessCase), .tier = Tier::smoke});
  plan.push_back({.id = std::string(kProcessExitCase), .tier = Tier::smoke});
  return plan;
}

DeviceDiscovery::DeviceDiscovery(Environment changes) : changes_(std::move(changes)) { start(); }

void DeviceDiscovery::start() { child_.emplace(std::vector<std::string>{protocol::kDevicesFlag}, changes_); }

// How this child exits is not checked, as the case process/exit checks that on the workers.
DeviceList DeviceDiscovery::await(Seconds limit) {
  Ending ending;
  for (int tries = 1; tries == 1 || ending.wasKilledFromOutside; ++tries) {
    if (tries > kTriesWhenKilled) throw KilledFromOutside(ending);
    if (!child_) start();
    const auto answer = child_->receive(std::max(limit, kLeastStartLimit));
    ending = child_->ending();
    child_.reset();
    if (answer) return answer->at("devices");
  }
  const auto said = ending.output.empty() ? "" : ": " + firstLine(ending.output);
  if (ending.outcome == Outcome::not_run) return {.problems = {"the listing of devices was interrupted"}};
  return {.problems = {"a driver " + ending.describe() + " while listing devices" + said}};
}

}  // namespace clgate
