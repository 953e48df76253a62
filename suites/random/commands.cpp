// Random graphs of commands, against the host's model (docs/random-commands.md).
#include "core/records/random_cases.hpp"
#include "fixtures/case/worker.hpp"
#include "fixtures/journal/observer.hpp"
#include "fixtures/random/commands/generator/generate.hpp"
#include "fixtures/random/commands/graph/listing.hpp"
#include "fixtures/random/commands/graph/scheduler.hpp"
#include "fixtures/random/commands/reducer.hpp"
#include "fixtures/random/commands/run/run.hpp"
#include "fixtures/trace/trace.hpp"
#include "suites/random/reduction.hpp"
#include "suites/suite.hpp"

namespace clgate::random_cases {
namespace {

using random_commands::Draft;

// A race may need several runs to show, and a candidate that is wrongly taken to pass stays in the graph.
constexpr int kRunsOfCandidate = 4;

struct GraphRow {
  std::string name;
  Tier tier;
  std::string batch;
};

std::vector<GraphRow> graphRows() {
  std::vector<GraphRow> rows{{"*", Tier::smoke}};
  for (uint64_t seed = 0; seed < random::kNightlyGraphs; ++seed) {
    rows.push_back({std::to_string(seed), random::RandomId{.seed = seed, .isGraph = true}.tier().value(),
                    std::to_string(random::programOf(seed))});
  }
  return rows;
}

void runGraph(const Draft& draft, int freeRuns = 1) {
  const auto graph = schedule(withoutFaultyCommands(draft), random_commands::fitsDevice);
  const size_t failures = journal::entries().failures.size();
  for (int run = 0; run < freeRuns && journal::entries().failures.size() == failures; ++run) runFreely(graph);
}

void reduceGraph(uint64_t seed, const ReductionStep& step) {
  const auto& reducer = reducerAfter<random_commands::Reducer>(seed, step.answers, random_commands::generate);
  if (step.action == ReductionStep::Action::describe) {
    journal::keep(random::kKeptFeatures, describeFeatures(reducer.best()));
    return journal::keep(random::kKeptSource,
                         listingOf(schedule(reducer.best(), random_commands::fitsDevice)));
  }
  const bool wantsCandidate = step.action == ReductionStep::Action::tryCandidate;
  if (wantsCandidate && !reducer.candidate()) return journal::keep(random::kKeptFinished, "");
  // A reproducer is shorter without the run of one command after the other.
  if (trace::cutting) return runFreely(schedule(reducer.best(), random_commands::fitsDevice));
  runGraph(wantsCandidate ? *reducer.candidate() : reducer.best(), trace::active ? 1 : kRunsOfCandidate);
}

}  // namespace

CLGATE_SUITE(RandomCommands, Case,
             Matrix(std::string(random::kCommandsArea) + "{row}").tier(Tier::smoke).rows(graphRows()));

TEST_P(RandomCommands, AgreesWithTheModel) {
  requireVersion(120);
  requireLimit("work_group_size", random_commands::kGroupSize);
  const uint64_t seed = orderedSeed(GetParam()).seed;
  if (orderedCase.reduction) return reduceGraph(seed, *orderedCase.reduction);
  runGraph(random_commands::generate(seed));
}

}  // namespace clgate::random_cases
