#include "suites/sweep/judgement.hpp"

#include <numeric>
#include <random>

#include "fixtures/journal/journal.hpp"
#include "fixtures/trace/kernel_results.hpp"

namespace clgate::sweep_cases {
namespace {

// MPFR takes from 1 to 100 microseconds a call.
constexpr size_t kMostDoubts = 4096;
constexpr size_t kWorstRanges = 24;
constexpr size_t kSampledCalls = 256;
// Of these, up to kSampledCalls more are judged where the screen has left them to the host.
constexpr size_t kDrawnCalls = 4096;
// Work-items whose calls are made again one by one, to count their wrong ones.
constexpr size_t kMostRetriedItems = 16;
constexpr size_t kShownCalls = 4;
// Beside a power of two, the screen cannot tell which of two gaps is the ULP.
constexpr double kGapRatio = 2.01;
// Our routines are good to a tenth of this.
constexpr double kMostUnderestimate = 0.2;

float scoreOfTally(const Tally* tally) { return tally->worst.score; }

std::vector<const Tally*> doubtfulItems(std::span<const Tally> items) {
  std::vector<const Tally*> doubtful;
  for (const Tally& item : items) {
    if (item.doubts > 0) doubtful.push_back(&item);
  }
  return doubtful;
}

double doubtsOf(const std::vector<const Tally*>& items) {
  return std::accumulate(items.begin(), items.end(), 0.0,
                         [](double sum, const Tally* item) { return sum + item->doubts; });
}

// Evenly from the highest score to the lowest, as each kind of fault has scores of its own.
std::vector<const Tally*> spreadOver(std::vector<const Tally*> items, size_t most) {
  if (items.size() <= most) return items;
  std::ranges::stable_sort(items, std::greater(), scoreOfTally);
  std::vector<const Tally*> chosen;
  for (size_t i = 0; i < most; ++i) chosen.push_back(items[i * (items.size() - 1) / (most - 1)]);
  return chosen;
}

// The least exponent of a range's numbers, as kernels/sweep/operands.h has them.
int exponentOfRange(uint32_t range, const Scalar& type) {
  const auto field = static_cast<int>(range % (type == kHalf ? 32 : 256));
  return type == kDouble ? field - 128 : field - type.maxExponent();
}

}  // namespace

void Judgement::addSweep(Screen& screen, const Tallies& tallies) {
  addDoubts(screen, tallies);
  addWorst(tallies);
  addSample(screen, tallies.tickets);
}

void Judgement::addDoubts(Screen& screen, const Tallies& tallies) {
  const auto all = doubtfulItems(tallies.items);
  const auto withSeveral = std::ranges::count_if(all, [](const Tally* item) { return item->doubts > 1; });
  if (doubtsOf(all) <= kMostDoubts && withSeveral <= static_cast<ptrdiff_t>(kMostRetriedItems)) {
    for (const Tally* item : all) {
      // As it was in the sweep, since a card's fault may not come again.
      add(item->worst);
      if (item->doubts == 1) continue;
      for (const Tally& one : screen.tryTickets(tallies.ticketsBeside(item->worst.ticket))) {
        if (one.doubts > 0) add(one.worst);
      }
    }
    return;
  }
  std::map<uint32_t, std::vector<const Tally*>> byRange;
  for (const Tally* item : all) byRange[tallies.tickets.rangeOf(item->worst.ticket)].push_back(item);
  for (const auto& [range, items] : byRange) {
    const auto chosen =
        spreadOver(items, all.size() <= kMostDoubts ? all.size() : kMostDoubts / byRange.size());
    const double share = doubtsOf(chosen) / doubtsOf(items);
    for (const Tally* item : chosen) add(item->worst, item->doubts / share);
  }
}

void Judgement::addWorst(const Tallies& tallies) {
  if (!subject_.tolerance) return;
  std::vector<const Tally*> worst;
  for (uint32_t range = 0; range < tallies.tickets.ranges(); ++range) {
    const Tally* ofRange = nullptr;
    // The score of a doubtful call need not be its error.
    for (const Tally& item : tallies.ofRange(range)) {
      if (item.doubts == 0 && (ofRange == nullptr || item.worst.score > ofRange->worst.score))
        ofRange = &item;
    }
    if (ofRange != nullptr) worst.push_back(ofRange);
  }
  std::ranges::stable_sort(worst, std::greater(), scoreOfTally);
  worst.resize(std::min(worst.size(), kWorstRanges));
  for (const Tally* item : worst) add(item->worst);
}

void Judgement::addSample(Screen& screen, const Tickets& tickets) {
  // The zeros and infinities, which the screen leaves to the host.
  const uint32_t negative = tickets.ranges() / 2;
  std::vector<uint32_t> chosen{tickets.at(0, 0), tickets.at(negative - 1, 0), tickets.at(negative, 0),
                               tickets.at(2 * negative - 1, 0)};
  const size_t edges = chosen.size();
  std::mt19937 draw(tickets.takenBits);
  while (chosen.size() < kDrawnCalls) {
    // Half lie around 1, where most functions are hardest.
    const uint32_t range = draw() % tickets.ranges();
    const uint32_t nearOne = (range & negative) + negative / 2 - 8 + range % 16;
    chosen.push_back(tickets.at(chosen.size() % 2 == 0 ? range : nearOne, draw() % tickets.positions()));
  }
  const auto tried = screen.tryTickets(chosen);
  size_t unscreened = 0;
  for (size_t i = 0; i < tried.size(); ++i) {
    const Trial& trial = tried[i].worst;
    if (i >= kSampledCalls && (trial.isScreened() || ++unscreened > kSampledCalls)) continue;
    const bool isDrawnEvenly = i >= edges && i < kSampledCalls && i % 2 == 0;
    const double share = 2.0 * static_cast<double>(tickets.count()) / kSampledCalls;
    // A doubtful one is among those that have been counted.
    add(trial, tried[i].doubts > 0 ? 0 : isDrawnEvenly ? share : 1);
  }
}

void Judgement::add(const Trial& trial, double weight) {
  if (!judged_.insert(trial.ticket).second) return;
  const Elementwise& calls = subject_.calls;
  const CallForm& form = calls.forms.at(trial.form);
  const auto wrong = form.check(trial.operands(), trial.results());
  noteError(trial, wrong.has_value());
  if (!wrong) {
    if (trial.score > kGapRatio * subject_.limit && weight > 1) {
      falseDoubts_ += weight - 1;
      falseDoubt_ = callText(trial);
    }
    return;
  }
  const std::string kind = wrong->kind.empty() ? "" : wrong->kind + ": ";
  wrong_[fmt::format("{}{} on {}", kind, form.label, calls.inputs[0].name)].push_back(
      {trial, *wrong, weight});
  if (!trace::active) return;
  const trace::Bytes results = trace::bytesAt(&trial.r, 2 * sizeof trial.r);
  if (calls.outputs.size() > 1) return trace::rejectBytes(results, callText(trial));
  trace::rejectUnaccepted(calls.outputs[0], results, 0,
                          [&](Bits result) { return !form.check(trial.operands(), {result}); });
}

void Judgement::noteError(const Trial& trial, bool isWrong) {
  if (!subject_.tolerance) return;
  // A flushed result, say, is right whatever its error.
  if (!isWrong && !trial.isScreened()) return;
  const auto error = subject_.tolerance->errorOf(trial.operands(), trial.results());
  if (!error) return;
  const bool isExcused = !isWrong && subject_.tolerance->ulps && *error > subject_.limit;
  if (!isExcused && (!worst_ || *error > worst_->first)) worst_ = {*error, trial};
  if (subject_.tolerance->ulps && trial.isScreened() && trial.score <= subject_.limit &&
      *error > kGapRatio * trial.score + kMostUnderestimate) {
    disagreement_ = fmt::format("it gives {} an error of {:.3g} ulp, and MPFR {:.3g}", callText(trial),
                                trial.score, *error);
  }
}

std::string Judgement::callText(const Trial& trial) const {
  // Each form of a conversion reads one of its two inputs, and the trial has that one in both.
  const auto& types = subject_.calls.inputs;
  return fmt::format("{}({}{})", subject_.calls.forms.at(trial.form).label, types[0].shown(trial.a),
                     types.size() > 1 && subject_.tolerance ? ", " + types[1].shown(trial.b) : "");
}

void Judgement::fail(const std::string& check, const std::vector<WrongCall>& calls, uint64_t total) const {
  FailureSize size{check + ": wrong values", 0, total};
  double wrong = 0;
  double plainlyWrong = 0;
  bool isEstimate = false;
  std::string shown;
  const auto& types = subject_.calls.outputs;
  for (size_t i = 0; const auto& [trial, result, weight] : calls) {
    wrong += weight;
    plainlyWrong += result.error && result.error->isPlainlyWrong() ? weight : 0;
    isEstimate = isEstimate || weight > 1;
    size.error = largerOf(size.error, result.error);
    if (i++ >= kShownCalls) continue;
    shown += fmt::format("; {} is {}{}, {}", callText(trial), types[0].shown(trial.r),
                         types.size() > 1 ? " and stores " + types[1].shown(trial.s) : "", result.text);
  }
  size.wrong = std::max<uint64_t>(std::llround(wrong), calls.size());
  size.plainly_wrong = std::llround(plainlyWrong);
  const bool hasUlps = size.error && size.error->ulp > 0 && size.error->ulp < ErrorSize::kEndless;
  journal::fail(
      size, fmt::format("{}: {}{} of {} values wrong{}{}", check, isEstimate ? "about " : "", size.wrong,
                        total, hasUlps ? fmt::format(", by up to {:.6g} ulp", size.error->ulp) : "", shown));
}

std::vector<Trial> Judgement::report(uint64_t calls) const {
  std::vector<Trial> worst;
  for (auto [check, wrong] : wrong_) {
    std::ranges::stable_sort(wrong, std::greater(), [](const WrongCall& call) {
      return std::pair(call.result.error.value_or(ErrorSize{}).ulp, call.trial.score);
    });
    fail(check, wrong, calls);
    worst.push_back(wrong.front().trial);
  }
  return worst;
}

std::string Judgement::flawOfScreen() const {
  if (!disagreement_.empty() || falseDoubts_ == 0) return disagreement_;
  return fmt::format("it doubts about {:.0f} calls like {}, which is right", falseDoubts_, falseDoubt_);
}

Accuracy Judgement::accuracy(uint64_t calls) const {
  Accuracy found{.calls = calls, .bound_ulp = subject_.tolerance.value().ulps};
  if (!worst_) return found;
  found.worst_ulp = std::min(worst_->first, ErrorSize::kEndless);
  if (worst_->first > 0) found.worst_call = callText(worst_->second);
  return found;
}

std::string digestsOf(const Tallies& tallies, const Scalar& type) {
  std::array<uint32_t, 2 * sweep::kRangesOfASign> digests{};
  for (uint32_t range = 0; range < tallies.tickets.ranges(); ++range) {
    const int exponent = exponentOfRange(range, type);
    const size_t above =
        std::ranges::count_if(sweep::kRangeEdges, [&](int edge) { return exponent >= edge; });
    uint32_t& digest = digests.at(above + (range < tallies.tickets.ranges() / 2 ? 0 : sweep::kRangesOfASign));
    for (const Tally& item : tallies.ofRange(range)) digest += item.digest;
  }
  return fmt::format("{:x}", fmt::join(digests, " "));
}

}  // namespace clgate::sweep_cases
