#include "gate/repro/setting.hpp"

#include <fmt/format.h>

#include "core/records/user_cases.hpp"
#include "gate/policy/policy.hpp"
#include "gate/store/run_file.hpp"
#include "gate/supervise/user_cases.hpp"
#include "gate/verdict/device_match.hpp"

namespace clgate::repro {

Setting settingOf(const RunRecord& run, const fs::path& place, const Choice& choice) {
  RunRecord origin{.baseline = run.baseline};
  if (isUserCase(choice.record->id)) {
    origin.selection.cases = run.selection.cases;
    if (!fs::is_directory(run.selection.cases)) {
      throw std::runtime_error(
          fmt::format("the run's cases are not in {}; give their folder to --cases", run.selection.cases));
    }
  }
  Setting setting{.cases = origin.selection.cases};
  if (fs::exists(run.baseline)) {
    const RunRecord baseline = loadBaseline(run.baseline);
    const DeviceMatch match = matchDevices(baseline, run);
    if (const DeviceRecord* before = match.find(*choice.device)) {
      setting.kept.emplace();
      for (const CaseRecord& record : before->cases)
        setting.kept->insert(record.kept.begin(), record.kept.end());
    }
  } else if (!run.baseline.empty()) {
    // A run has its own copy of the outputs with which it compared.
    origin.baseline = place;
    setting.kept = choice.record->kept;
  }
  // A sweep is replayed with just the arguments that it found to be wrong.
  if (isSweepCase(choice.record->id)) setting.kept = choice.record->kept;
  setting.environment = userCaseEnvironment(origin);
  if (isCardCase(choice.record->id))
    setting.environment[card::kShareVariable] =
        std::to_string(readPolicy(TomlTable::parse(run.policy, "the run's policy")).cardMemory);
  return setting;
}

}  // namespace clgate::repro
