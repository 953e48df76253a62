#include "gate/supervise/batch_queue.hpp"

#include <algorithm>

#include "gate/supervise/expected_time.hpp"

namespace clgate {
namespace {

// Harmful batches make many contexts. Builds hardly notice those, and short commands wait for each. So the
// harmful batches are to end with the long builds, before most short commands start.
constexpr double kHarmfulWeight = 3;
// A further context must spare each worker this much, as it may hold up all of them.
constexpr double kWorthOfContext = 3 * kWorkerStartSeconds;
constexpr double kUrgent = 1e9;
constexpr double kLast = 1e-9;

}  // namespace

double BatchQueue::Kind::need(bool mustBeReplaced) const {
  if (waiting.empty()) return 0;
  if (demand == Demand::freshProcess) return kLast;
  if (workers == 0 && waiting.front().batch[0].tier == Tier::smoke) return 2 * kUrgent;
  if (demand == Demand::muchMemory) return workers == 0 ? kUrgent : 0;
  const double share = seconds / (static_cast<double>(workers) + 1);
  const bool costsContext = mustBeReplaced || needsSecondContext || harm != Harm::none;
  if (workers > 0 && costsContext && share < kWorthOfContext) return 0;
  return std::max(2 * kLast, harm == Harm::none ? share : kHarmfulWeight * share);
}

BatchQueue::BatchQueue(const std::vector<Batch>& batches, const Forecast& forecast,
                       const CaseIndex& earlier) {
  for (const Batch batch : batches) {
    const Harm harm = harmOf(batch, forecast);
    const Demand demand = batch[0].demand;
    const bool loadsBinary = std::ranges::any_of(
        batch, [](const PlannedCase& planned) { return planned.id.ends_with("/binary"); });
    // One kind has all batches of a demand.
    const Kind wanted = demand == Demand::none ? Kind{harm, demand, loadsBinary} : Kind{Harm::none, demand};
    auto kind = std::ranges::find_if(kinds_, [&](const Kind& it) {
      return it.harm == wanted.harm && it.demand == demand &&
             it.needsSecondContext == wanted.needsSecondContext;
    });
    if (kind == kinds_.end()) kind = kinds_.insert(kind, wanted);
    kind->waiting.push_back({batch, expectedSeconds(batch, forecast, earlier)});
    kind->seconds += kind->waiting.back().seconds;
  }
  for (Kind& kind : kinds_) {
    std::ranges::stable_sort(kind.waiting, {},
                             [](const TimedBatch& it) { return std::pair(it.batch[0].tier, -it.seconds); });
  }
}

std::optional<Batch> BatchQueue::nextFor(size_t worker) {
  const std::scoped_lock lock(mutex_);
  Kind*& kind = kindOfWorker_[worker];
  const bool isSpoiled = kind != nullptr && kind->harm != Harm::none;
  const bool staysPut =
      isSpoiled || (kind != nullptr && (kind->needsSecondContext || kind->demand != Demand::none));
  if (!staysPut || kind->waiting.empty()) {
    if (kind != nullptr) --std::exchange(kind, nullptr)->workers;
    const auto neediest =
        std::ranges::max_element(kinds_, {}, [&](const Kind& it) { return it.need(isSpoiled); });
    if (neediest == kinds_.end() || neediest->need(isSpoiled) == 0) return std::nullopt;
    kind = &*neediest;
    ++kind->workers;
  }
  const TimedBatch next = kind->waiting.front();
  kind->waiting.pop_front();
  kind->seconds -= next.seconds;
  return next.batch;
}

}  // namespace clgate
