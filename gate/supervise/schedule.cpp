#include "gate/supervise/schedule.hpp"

#include <algorithm>

#include "core/records/random_cases.hpp"
#include "gate/verdict/case_rules.hpp"

namespace clgate {

Harm harmOf(Batch batch, const Forecast& forecast) {
  if (!std::ranges::all_of(batch, &std::string::empty, &PlannedCase::rule)) return Harm::invalidCalls;
  if (forecast(batch.front().id).damages) return Harm::damage;
  return isGraphCase(batch.front().id) ? Harm::failedGraphs : Harm::none;
}

Schedule::Schedule(Batch plan, const Forecast& forecast) {
  while (!plan.empty() && !isProcessCase(plan[0].id)) {
    const PlannedCase& first = plan[0];
    const auto end = std::ranges::find_if(plan, [&](const PlannedCase& it) {
      return it.batch != first.batch || it.tier != first.tier || it.exclusive != first.exclusive;
    });
    std::vector<PlannedCase> sound;
    std::vector<PlannedCase> harmful;
    for (const PlannedCase& planned : Batch(plan.begin(), end)) {
      const Outlook outlook = forecast(planned.id);
      const bool leadsBatch = planned.id.find("/program/") != std::string::npos;
      ((outlook.crashes || outlook.damages) && !leadsBatch ? harmful : sound).push_back(planned);
    }
    // After a crash, the rest of a batch would go without its program. Graphs share none.
    if (!isGraphCase(first.id)) std::ranges::move(std::exchange(harmful, {}), std::back_inserter(sound));
    for (auto* part : {&sound, &harmful}) {
      if (!part->empty()) batches_.push_back(std::move(*part));
    }
    plan = {end, plan.end()};
  }
  for (const Batch batch : batches_)
    (isHealthCase(batch[0].id) ? health : batch[0].exclusive ? exclusive : shared).push_back(batch);
}

void Schedule::makeLargeCasesExclusive() {
  const auto isLarge = [](Batch batch) { return batch[0].demand == Demand::muchMemory; };
  std::ranges::copy_if(shared, std::back_inserter(exclusive), isLarge);
  std::erase_if(shared, isLarge);
}

}  // namespace clgate
