#include "gate/random/seeds.hpp"

#include <sstream>

#include "core/system/text.hpp"

namespace clgate {
namespace {

using random::RandomId;

// A filter such as `*/link` skips some programs, and one that has skipped this many has no more to give.
constexpr int kMostSkippedPrograms = 1000;

PlannedCase plannedFor(const RandomId& id) {
  return {.id = id.text(), .tier = Tier::gate, .batch = batchOf(id).front().text()};
}

void addSeedsOf(const DeviceRecord& device, std::vector<RandomId>& ids) {
  for (const CaseRecord& record : device.cases) {
    if (const auto id = random::parseRandomId(record.id)) ids.push_back(*id);
  }
}

// Each number in the filter may be a seed. The filter itself then says whether it is.
std::vector<RandomId> seedsSpelledIn(const std::string& filter) {
  std::vector<RandomId> ids;
  std::istringstream numbers(filter);
  for (uint64_t seed = 0; numbers.ignore();) {
    if (std::isdigit(numbers.peek()) == 0 || !(numbers >> seed)) continue;
    // The generator's version is not a seed.
    const std::string upToHere = filter.substr(0, numbers.tellg()) + '/';
    if (upToHere.ends_with(random::kKernelArea) || upToHere.ends_with(random::kCommandsArea)) continue;
    for (const RandomId id : {RandomId{seed},
                              {seed, false, true},
                              {seed, true},
                              {seed, true, true},
                              {seed, false, false, true}}) {
      if (random::parseRandomId(id.text())) ids.push_back(id);
    }
  }
  return ids;
}

}  // namespace

void addFurtherSeeds(std::vector<PlannedCase>& plan, const std::string& filter, const RunRecord* baseline) {
  std::vector<RandomId> ids;
  if (baseline != nullptr) {
    for (const DeviceRecord& device : baseline->devices) addSeedsOf(device, ids);
    std::erase_if(ids, [](const RandomId& id) { return id.tier().has_value(); });
  }
  if (filter.find("random/") != std::string::npos && !filter.starts_with("!("))
    std::ranges::copy(seedsSpelledIn(filter), std::back_inserter(ids));
  std::ranges::sort(ids, {}, &RandomId::key);
  std::set<std::string> planned;
  for (const PlannedCase& each : plan) planned.insert(each.id);
  std::vector<PlannedCase> further;
  for (const RandomId& id : ids) {
    if (globMatches(filter, id.text()) && planned.insert(id.text()).second) further.push_back(plannedFor(id));
  }
  plan.insert(std::ranges::find_if(plan, isProcessCase, &PlannedCase::id), further.begin(), further.end());
}

bool matchesRandomCases(const Fuzzing& fuzzing) { return SeedQueue(fuzzing, nullptr).next().has_value(); }

SeedQueue::SeedQueue(Fuzzing fuzzing, const DeviceRecord* before)
    : fuzzing_(std::move(fuzzing)), seed_(fuzzing_.firstSeed) {
  std::vector<RandomId> ids;
  if (before != nullptr) addSeedsOf(*before, ids);
  std::ranges::sort(ids, {}, &RandomId::key);
  add(ids);
}

void SeedQueue::add(const std::vector<RandomId>& ids) {
  for (const RandomId& id : ids) {
    PlannedCase planned = plannedFor(id);
    if (!globMatches(fuzzing_.filter, planned.id) || !taken_.insert(planned.id).second) continue;
    if (dealt_ == batches_.size() || batches_.back().back().batch != planned.batch) batches_.emplace_back();
    batches_.back().push_back(std::move(planned));
  }
}

std::optional<Batch> SeedQueue::next() {
  const std::scoped_lock lock(mutex_);
  for (int skipped = 0; dealt_ == batches_.size() && seed_ <= random::kLastSeed;) {
    auto ids = random::batchOf({seed_});
    std::ranges::copy(random::batchOf({.seed = seed_, .isGraph = true}), std::back_inserter(ids));
    const bool isTaken =
        std::ranges::any_of(ids, [&](const RandomId& id) { return taken_.contains(id.text()); });
    std::erase_if(ids, [&](const RandomId& id) { return !id.isProgram && id.seed < seed_; });
    seed_ = ids.back().seed + 1;
    add(ids);
    if (!isTaken && ++skipped == kMostSkippedPrograms) break;
  }
  return dealt_ < batches_.size() ? std::optional<Batch>(batches_[dealt_++]) : std::nullopt;
}

}  // namespace clgate
