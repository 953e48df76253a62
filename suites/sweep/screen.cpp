#include "suites/sweep/screen.hpp"

#include "core/system/deadline.hpp"
#include "suites/suite.hpp"

namespace clgate::sweep_cases {
namespace {

// Enough to fill the largest card, and few enough for a CPU or a sample.
constexpr uint32_t kManyItems = 1 << 17;
constexpr uint32_t kFewItems = 1 << 12;
constexpr uint64_t kMostCallsOfFewItems = 1 << 20;

// Far below any watchdog's limit, though a launch's time is foreseen from one that was shorter.
constexpr double kLaunchSeconds = 0.02;
constexpr double kMostGrowth = 32;
// Always the same, as some drivers for CPUs compile a kernel again for each size.
constexpr uint32_t kStagedSteps = 2;
// Shorter launches are mostly overhead, and tell little of a card's pace.
constexpr double kSecondsToTellPace = 0.1;

std::vector<uint32_t> startsOf(const Tallies& tallies) {
  std::vector<uint32_t> starts;
  for (uint32_t range = 0; range < tallies.tickets.ranges(); ++range) {
    for (uint32_t item = 0; item < tallies.itemsOfARange; ++item)
      starts.push_back(tallies.tickets.at(range, item));
  }
  return starts;
}

}  // namespace

std::vector<uint32_t> Tallies::ticketsBeside(uint32_t ticket) const {
  std::vector<uint32_t> all;
  for (uint32_t position = ticket % itemsOfARange; position < tickets.positions(); position += itemsOfARange)
    all.push_back(tickets.at(tickets.rangeOf(ticket), position));
  return all;
}

double secondsOfLaunch(const cl::CommandQueue& queue, const cl::Kernel& kernel, size_t items) {
  cl::Event launched;
  const double waited = secondsOf([&] {
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, cl::NullRange, nullptr, &launched);
    launched.wait();
  });
  notify(&Observer::progressMade);
  // A driver's clock is for other cases to judge.
  const UncheckedCalls unchecked;
  const auto timeOf = [&](cl_profiling_info moment) {
    return query<cl_ulong>(clGetEventProfilingInfo, launched(), moment);
  };
  const double timed =
      1e-9 * static_cast<double>(timeOf(CL_PROFILING_COMMAND_END) - timeOf(CL_PROFILING_COMMAND_START));
  // A clock that runs slow must not make the launches long.
  return timed > 0 && timed < waited ? std::max(timed, waited - 0.25) : waited;
}

Screen::Screen(ScreenProgram built, const Subject& subject)
    : program_(std::move(built)),
      results_(subject.results()),
      hasScore_(subject.score.has_value()),
      queue_(context(), cl::Device(device().id), CL_QUEUE_PROFILING_ENABLE),
      tally_(program_.handle,
             program_.isStaged ? "sweep_shared" : fmt::format("sweep_{}", program_.subject)) {}

void Screen::prepare(const std::vector<uint32_t>& starts) {
  items_ = starts.size();
  tallies_ = cl::Buffer(context(), CL_MEM_READ_WRITE, items_ * sizeof(Tally));
  starts_ = cl::Buffer(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, items_ * sizeof(uint32_t),
                       const_cast<uint32_t*>(starts.data()));
}

cl::Buffer Screen::makeCalls(uint32_t firstStep, uint32_t steps, uint32_t stride) {
  const size_t calls = items_ * steps;
  const cl::Buffer operands(context(), CL_MEM_READ_WRITE, 2 * calls * sizeof(Bits));
  cl::Buffer rows(context(), CL_MEM_READ_WRITE, (results_ + 1) * calls * sizeof(Bits));
  Launch(program_.handle, "make_operands")
      .with(operands, starts_, stride, firstStep, program_.subject)
      .global(items_, steps)
      .enqueue({queue_()});
  const auto runStage = [&](const char* name) {
    Launch(program_.handle, fmt::format("{}_{}", name, program_.subject))
        .with(rows, operands)
        .global(calls)
        .enqueue({queue_()});
  };
  runStage("make_calls");
  if (hasScore_) runStage("score_calls");
  return rows;
}

double Screen::launch(uint32_t firstStep, uint32_t steps, uint32_t stride) {
  // A kernel that is not staged never reads this argument.
  const cl::Buffer rows = program_.isStaged ? makeCalls(firstStep, steps, stride) : starts_;
  tally_.at(0).with(tallies_, starts_, stride, firstStep, steps, program_.subject, rows);
  return secondsOfLaunch(queue_, tally_.prepared(), items_);
}

std::vector<Tally> Screen::read(const std::vector<uint32_t>& starts, uint32_t steps, uint32_t stride) {
  std::vector<Tally> tallies(items_);
  queue_.enqueueReadBuffer(tallies_, CL_TRUE, 0, items_ * sizeof(Tally), tallies.data());
  const auto ofSteps = static_cast<uint32_t>(uint64_t{steps} * (steps - 1) / 2) * stride;
  FailureSize size{"a sweep's work-items left calls out", 0, items_};
  for (size_t item = 0; item < items_; ++item) {
    const Tally& tally = tallies[item];
    const bool isWhole = tally.ticketSum == starts[item] * steps + ofSteps && tally.doubts <= steps &&
                         tally.worst.ticket - starts[item] <= (steps - 1) * stride;
    if (isWhole) continue;
    if (size.wrong++ == 0) trace::rejectBytes(std::as_bytes(std::span(&tally.ticketSum, 1)), size.signature);
  }
  if (size.wrong == 0) return tallies;
  journal::noteSize(size);
  abandon({.message = fmt::format("{}: {} of {}", size.signature, size.wrong, size.total),
           .signature = size.signature});
}

std::optional<Tallies> Screen::sweep(const Tickets& tickets, double mostSeconds) {
  const bool takesFew = isCpu() || tickets.count() <= kMostCallsOfFewItems;
  Tallies tallies{tickets, (takesFew ? kFewItems : kManyItems) / tickets.ranges()};
  const uint32_t stride = tallies.itemsOfARange;
  const uint32_t allSteps = tickets.positions() / stride;
  const std::vector<uint32_t> starts = startsOf(tallies);
  prepare(starts);
  projectedSeconds_ = std::numeric_limits<double>::infinity();
  double spent = 0;
  for (uint32_t done = 0, steps = program_.isStaged ? kStagedSteps : 1; done < allSteps;) {
    if (spent >= kSecondsToTellPace && projectedSeconds_ > mostSeconds) return std::nullopt;
    const double seconds = launch(done, steps, stride);
    // Some drivers finish a build in the first launch.
    if (done > 0) spent += seconds;
    done += steps;
    projectedSeconds_ = std::min(projectedSeconds_, seconds / steps * allSteps);
    if (program_.isStaged) continue;
    const double next = steps * std::min(kLaunchSeconds / seconds, kMostGrowth);
    steps = static_cast<uint32_t>(std::min<double>(std::max(next, 1.0), allSteps - done));
  }
  tallies.items = read(starts, allSteps, stride);
  return tallies;
}

std::vector<Tally> Screen::tryTickets(const std::vector<uint32_t>& tickets) {
  prepare(tickets);
  launch(0, 1, 0);
  return read(tickets, 1, 0);
}

}  // namespace clgate::sweep_cases
