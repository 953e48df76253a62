// Every argument of a function, or a structured sample of them. The device screens, and the host decides.
#include <cstring>

#include "core/records/lack.hpp"
#include "core/records/protocol.hpp"
#include "core/system/inspect.hpp"
#include "fixtures/tables/batch_program.hpp"
#include "suites/suite.hpp"
#include "suites/sweep/judgement.hpp"
#include "suites/sweep/programs.hpp"

namespace clgate::sweep_cases {
namespace {

constexpr int kSampleBits = 17;
constexpr size_t kMostInABatch = 25;
// Of the device's time for one sweep.
constexpr double kGateSeconds = 1;
constexpr double kNightlySeconds = 10;
// Only a simulator takes as long.
constexpr double kSampleSeconds = 3;
// So that a card near the limit does not take the whole in one run, and the sample in the next.
constexpr double kLeeway = 4;

using Sweeps = std::vector<Sweep>;

struct SweepRow {
  std::string name;
  std::string batch;
  std::shared_ptr<const Sweeps> owner;
  // Null for the case that builds the batch's program.
  const Sweep* sweep = nullptr;
  Tickets tickets{};

  // A sample comes before it, for devices that cannot take it.
  bool isLong() const { return tickets.count() > 1U << kSampleBits; }
};

void addBatch(std::vector<SweepRow>& rows, const std::string& batch, Sweeps members) {
  const auto owner = std::make_shared<const Sweeps>(std::move(members));
  rows.push_back({"program/" + batch, batch, owner});
  for (const Sweep& sweep : *owner) {
    const SweepRow full{sweep.name + "/full", batch, owner, &sweep, sweep.tickets};
    Tickets sample = sweep.tickets;
    sample.takenBits = kSampleBits - sample.rangeBits;
    if (full.isLong()) rows.push_back({sweep.name + "/sample", batch, owner, &sweep, sample});
    rows.push_back(full);
  }
}

std::vector<SweepRow> sweepRows() {
  std::map<std::string, Sweeps> byFamily;
  for (const Sweeps& ofKind : {functionSweeps(), conversionSweeps()}) {
    for (const Sweep& sweep : ofKind) byFamily[sweep.family.name].push_back(sweep);
  }
  std::vector<SweepRow> rows;
  for (const auto& [family, all] : byFamily) {
    const auto count = static_cast<ptrdiff_t>((all.size() - 1) / kMostInABatch + 1);
    for (ptrdiff_t i = 0; i < count; ++i) {
      addBatch(rows, count == 1 ? family : fmt::format("{}_{}", family, i + 1),
               {all.begin() + i * std::ssize(all) / count, all.begin() + (i + 1) * std::ssize(all) / count});
    }
  }
  return rows;
}

bool isExhaustive() { return variable(sweep::kExhaustiveVariable) == "1"; }

class SweepCase : public TableCase<SweepRow> {
 protected:
  static void run(const Subject& subject) {
    Screen screen(programFor(*row().sweep, row().isLong()), subject);
    // A baseline of a later tier, or with --exhaustive, may have had time for what this run has not.
    const double baselineSeconds = wasKept(slowKey()) ? std::stod(fromBaseline(slowKey())) : 0;
    const bool wasBeyondLimit = baselineSeconds > mostSeconds() * kLeeway / 2;
    const auto tallies =
        screen.sweep(row().tickets, mostSeconds() * (baselineSeconds > 0 && !wasBeyondLimit ? kLeeway : 1));
    if (!tallies) {
      journal::warn(row().isLong()
                        ? "the card would take too long over some whole sweeps, so it took their samples"
                        : "the device would take too long even over the samples of some sweeps");
      unsupported(wasBeyondLimit ? kExhaustiveRun : kQuickCard);
    }
    if (row().isLong() && screen.projectedSeconds() > kGateSeconds / kLeeway)
      journal::keep(slowKey(), fmt::format("{:.2f}", screen.projectedSeconds()));
    Judgement judgement(subject);
    judgement.addSweep(screen, *tallies);
    keepWrong(judgement.report(row().tickets.count()));
    if (subject.tolerance) {
      Accuracy accuracy = judgement.accuracy(row().tickets.count());
      accuracy.digests = digestsOf(*tallies, subject.calls.inputs[0]);
      journal::noteAccuracy(accuracy);
    }
    if (const std::string flaw = judgement.flawOfScreen(); !flaw.empty()) {
      journal::warn(fmt::format("the screen of {} is unsound on this device: {}", row().sweep->name, flaw));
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
      // So many that a CPU runs the vectorized form of the kernel.
      const auto tallies = Screen(programFor(*row().sweep, row().isLong()), subject)
                               .tryTickets(std::vector(256, trial.ticket));
      judgement.add(tallies[0].worst);
      judgement.report(1);
      return;
    }
    Elementwise call = subject.calls;
    call.forms = {subject.calls.forms.at(trial.form)};
    call.adjust = [&](std::vector<Tuple>& tuples) { tuples = {trial.operands()}; };
    const KernelBatch alone{.settings = {.needs = row().sweep->needs},
                            .kernels = {{"call", [&] { return elementwiseText(call); }}}};
    const BatchProgram made = batchProgram(alone, nullptr, GetParam());
    checkElementwise(call, {made.get(), made.places.begin()->second});
  }

 private:
  static std::string slowKey() { return GetParam().id + " takes seconds"; }
  static std::string wrongKey() { return GetParam().id + " is wrong at"; }
  static bool wasKept(const std::string& key) { return keptByBaseline && keptByBaseline->contains(key); }

  static void keepWrong(const std::vector<Trial>& trials) {
    if (trials.empty()) return;
    journal::keep(wrongKey(), {reinterpret_cast<const char*>(trials.data()), trials.size() * sizeof(Trial)});
  }

  static double mostSeconds() {
    if (isExhaustive()) return std::numeric_limits<double>::infinity();
    if (!row().isLong()) return kSampleSeconds;
    return variable(protocol::kTierVariable) == name(Tier::nightly) ? kNightlySeconds : kGateSeconds;
  }
};

CLGATE_SUITE(EveryArgument, SweepCase, Matrix("sweep/{row}").rows(sweepRows()));

TEST_P(EveryArgument, Calls) {
  if (row().sweep == nullptr) return buildTogether(*row().owner);
  if (const std::string lack = lackFor(*row().sweep); !lack.empty()) unsupported(lack);
  if (row().isLong() && isCpu() && !isExhaustive() && !trace::active) unsupported(kExhaustiveRun);
  const Subject subject = row().sweep->subject();
  if (const auto wrong = wrongInTheRun(); !wrong.empty()) return replay(subject, wrong.front());
  run(subject);
}

}  // namespace
}  // namespace clgate::sweep_cases
