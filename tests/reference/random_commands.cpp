#include <gmock/gmock.h>

#include "core/system/text.hpp"
#include "fixtures/random/commands/generator/generate.hpp"
#include "fixtures/random/commands/graph/listing.hpp"
#include "fixtures/random/commands/graph/one_by_one.hpp"
#include "fixtures/random/commands/graph/scheduler.hpp"
#include "fixtures/random/commands/reducer.hpp"
#include "tests/reference/liberal_driver.hpp"

namespace clgate::random_commands {
namespace {

constexpr uint64_t kSchedules = 4;

uint64_t graphsToCheck() {
  const char* given = std::getenv("CLGATE_SOUNDNESS_SEEDS");
  return given == nullptr ? 60 : std::stoull(given);
}

// Empty where every schedule ends, and sees the bytes that the graph's own order gives.
std::string unsoundnessOf(const Graph& graph) try {
  const auto inOrder = LiberalDriver(graph, 0).run();
  for (uint64_t seed = 1; seed <= kSchedules; ++seed) {
    if (LiberalDriver(graph, seed).run() != inOrder) return "race";
  }
  return "";
} catch (const std::runtime_error& fault) {
  return fault.what();
}

// What is found in the first graphs, once each has been spoiled.
std::set<std::string> unsoundnessWith(void (*spoil)(Step&)) {
  std::set<std::string> found;
  for (uint64_t seed = 0; seed < 25; ++seed) {
    Graph graph = schedule(generate(seed));
    for (const Step& step : graph.steps()) spoil(graph[step.id]);
    found.insert(unsoundnessOf(graph));
  }
  return found;
}

TEST(RandomCommands, NoGraphDeadlocksOrRaces) {
  for (uint64_t seed = 0; seed < graphsToCheck(); ++seed) {
    const Graph graph = schedule(generate(seed));
    ASSERT_EQ(unsoundnessOf(graph), "") << seed << "\n" << listingOf(graph);
  }
}

// Devices leave steps out, and so do the run after a fault and the reducer.
TEST(RandomCommands, AnyPartOfADraftIsSoundToo) {
  for (uint64_t seed = 0; seed < graphsToCheck(); ++seed) {
    Draws draws(seed);
    Draft part = generate(seed);
    std::erase_if(part, [&](const Step&) { return draws.chance(10); });
    const Graph graph = schedule(seed % 4 == 0 ? oneByOne(part) : part);
    ASSERT_EQ(unsoundnessOf(graph), "") << seed << "\n" << listingOf(graph);
  }
}

TEST(RandomCommands, TheCheckFindsMissingWaitsAndFlushes) {
  using testing::Contains;
  EXPECT_THAT(
      unsoundnessWith([](Step& step) { step.events.resize(isCommand(step.call) ? 0 : step.events.size()); }),
      Contains("race"));
  EXPECT_THAT(
      unsoundnessWith([](Step& step) { step.call = step.call == Call::flush ? Call::query : step.call; }),
      Contains("deadlock"));
  EXPECT_THAT(unsoundnessWith([](Step& step) { step.after.clear(); }),
              Contains("an object is used outside its life"));
}

// If this fails, baselines and known issues no longer mean the same graphs: take the next version.
TEST(RandomCommands, SeedsKeepTheirMeaning) {
  std::string listings;
  for (uint64_t seed = 0; seed < 400; ++seed) listings += listingOf(schedule(generate(seed)));
  EXPECT_EQ(digest(listings), "ce35c9c9c17a7263");
}

TEST(RandomCommands, TheReducerKeepsOnlyWhatTheFaultNeeds) {
  const auto fails = [](const Draft& draft) {
    const Graph graph = schedule(draft);
    return std::ranges::any_of(graph.steps(), [&](const Step& step) {
      return functionOf(graph, step) == "clEnqueueWriteBufferRect" && !step.events.empty();
    });
  };
  uint64_t seed = 0;
  while (!fails(generate(seed))) ++seed;
  Reducer reducer(generate(seed));
  while (reducer.candidate()) reducer.answer(fails(*reducer.candidate()));
  EXPECT_TRUE(fails(reducer.best()));
  EXPECT_LE(reducer.best().size(), 7U) << listingOf(schedule(reducer.best()));
}

}  // namespace
}  // namespace clgate::random_commands
