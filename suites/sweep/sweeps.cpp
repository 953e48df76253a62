// Every argument of a function, or a structured sample of them. The device screens, and the host decides.
#include <cstring>

#include "core/records/lack.hpp"
#include "core/records/protocol.hpp"
#include "core/system/inspect.hpp"
#include "fixtures/tables/batch_program.hpp"
#include "suites/suite.hpp"
#include "suites/sweep/judgement.hpp"

namespace clgate::sweep_cases {
namespace {

constexpr int kSampleBits = 18;
constexpr size_t kSweepsOfABatch = 6;
// Of the device's time for one sweep.
constexpr double kGateSeconds = 1;
constexpr double kNightlySeconds = 10;
// So that a card near the limit does not take the whole in one run, and the sample in the next.
constexpr double kLeeway = 4;

struct SweepRow {
  std::string name;
  std::string batch;
  Sweep sweep;
  // A sample follows it, for devices that cannot take it.
  bool isOptional = false;
  Tickets tickets = sweep.tickets;
};

std::vector<SweepRow> sweepRows() {
  std::vector<Sweep> sweeps = functionSweeps();
  std::ranges::move(conversionSweeps(), std::back_inserter(sweeps));
  std::vector<SweepRow> rows;
  for (size_t i = 0; i < sweeps.size(); ++i) {
    const Sweep& sweep = sweeps[i];
    const std::string batch = std::to_string(i / kSweepsOfABatch);
    Tickets sample = sweep.tickets;
    sample.takenBits = kSampleBits - sample.rangeBits;
    const bool hasSample = sample.count() < sweep.tickets.count();
    if (hasSample) rows.push_back({sweep.name + "/sample", batch, sweep, false, sample});
    rows.push_back({sweep.name + "/full", batch, sweep, hasSample});
  }
  return rows;
}

bool isExhaustive() { return variable(sweep::kExhaustiveVariable) == "1"; }

class SweepCase : public TableCase<SweepRow> {
 protected:
  static void run(const Subject& subject) {
    Screen screen(subject);
    const auto tallies = screen.sweep(row().tickets, mostSeconds());
    if (!tallies) {
      journal::warn("the card would take too long over some whole sweeps, so it took their samples");
      unsupported(kQuickCard);
    }
    if (row().isOptional && screen.projectedSeconds() > kGateSeconds / kLeeway) journal::keep(slowKey(), "1");
    Judgement judgement(subject);
    judgement.addSweep(screen, *tallies);
    keepWrong(judgement.report(row().tickets.count()));
    if (subject.tolerance) {
      Accuracy accuracy = judgement.accuracy(row().tickets.count());
      accuracy.digests = digestsOf(*tallies, subject.calls.inputs[0]);
      journal::noteAccuracy(accuracy);
    }
    if (const std::string flaw = judgement.flawOfScreen(); !flaw.empty()) {
      journal::warn(fmt::format("the screen of {} is unsound on this device: {}", row().sweep.name, flaw));
      unsupported(kSoundScreen);
    }
  }

  // For `clgate repro`, which passes on what the failed case kept.
  static std::vector<Trial> wrongInTheRun() {
    if (!trace::active || !wasKept(wrongKey())) return {};
    const std::string bytes = fromBaseline(wrongKey());
    std::vector<Trial> trials(bytes.size() / sizeof(Trial));
    std::memcpy(trials.data(), bytes.data(), trials.size() * sizeof(Trial));
    return trials;
  }

  // First in the sweep's own kernel, and for the shortest reproducer in one that makes just the call.
  static void replay(const Subject& subject, const Trial& trial) {
    if (!trace::cutting) {
      Judgement judgement(subject);
      const auto tallies = Screen(subject).tryTickets({trial.ticket});
      judgement.add(tallies[0].worst);
      judgement.report(1);
      return;
    }
    Elementwise call = subject.calls;
    call.forms = {subject.calls.forms.at(trial.form)};
    call.adjust = [&](std::vector<Tuple>& tuples) { tuples = {trial.operands()}; };
    const KernelBatch alone{.settings = {.needs = subject.needs},
                            .kernels = {{"call", [&] { return elementwiseText(call); }}}};
    const BatchProgram made = batchProgram(alone, nullptr, GetParam());
    checkElementwise(call, {made.get(), made.places.begin()->second});
  }

 private:
  static std::string slowKey() { return GetParam().id + " is slow"; }
  static std::string wrongKey() { return GetParam().id + " is wrong at"; }
  static bool wasKept(const std::string& key) { return keptByBaseline && keptByBaseline->contains(key); }

  static void keepWrong(const std::vector<Trial>& trials) {
    if (trials.empty()) return;
    journal::keep(wrongKey(), {reinterpret_cast<const char*>(trials.data()), trials.size() * sizeof(Trial)});
  }

  static double mostSeconds() {
    if (!row().isOptional || isExhaustive()) return std::numeric_limits<double>::infinity();
    if (variable(protocol::kTierVariable) == name(Tier::nightly)) return kNightlySeconds;
    return wasKept(slowKey()) ? kLeeway * kGateSeconds : kGateSeconds;
  }
};

CLGATE_SUITE(Sweeps, SweepCase, Matrix("sweep/{row}").rows(sweepRows()));

TEST_P(Sweeps, Calls) {
  if (row().isOptional && device().record.type == "cpu" && !isExhaustive() && !trace::active)
    unsupported(kExhaustiveRun);
  const Subject subject = row().sweep.subject();
  if (const auto wrong = wrongInTheRun(); !wrong.empty()) return replay(subject, wrong.front());
  run(subject);
}

}  // namespace
}  // namespace clgate::sweep_cases
