// The device's part of a sweep: it makes the calls, and keeps the worst of each work-item's.
#pragma once

#include "suites/sweep/subject.hpp"

namespace clgate::sweep_cases {

// As in kernels/sweep/trial.h.
struct Trial {
  Bits a;
  Bits b;
  Bits r;
  Bits s;
  float score;
  uint32_t ticket;
  uint32_t form;
  uint32_t hash;

  Tuple operands() const { return {a, b}; }
  Tuple results() const { return {r, s}; }
  bool isScreened() const { return score >= 0; }
};

// Likewise: what one work-item found.
struct Tally {
  Trial worst;
  uint32_t doubts;
  uint32_t digest;
  uint32_t ticketSum;
  uint32_t unused;
};

// The work-items of a range are neighbours, and take its positions in turn.
struct Tallies {
  Tickets tickets;
  uint32_t itemsOfARange;
  std::vector<Tally> items;

  std::span<const Tally> ofRange(uint32_t range) const {
    return std::span(items).subspan(size_t{range} * itemsOfARange, itemsOfARange);
  }
  // All that the work-item took whose ticket this is.
  std::vector<uint32_t> ticketsBeside(uint32_t ticket) const;
};

// On the card, without the time for which it waited behind other workers' launches. The queue has profiling.
double secondsOfLaunch(const cl::CommandQueue& queue, const cl::Kernel& kernel, size_t items);

// A built programText(), and the place of one sweep in it.
struct ScreenProgram {
  cl::Program handle;
  bool isStaged = false;
  cl_uint subject = 0;
};

class Screen {
 public:
  Screen(ScreenProgram built, const Subject& subject);

  // In short launches. Gives nothing where, at the quickest pace seen, they would take over `mostSeconds`.
  std::optional<Tallies> sweep(const Tickets& tickets, double mostSeconds);
  // What that pace would make of the last sweep.
  double projectedSeconds() const { return projectedSeconds_; }

  // A tally for each.
  std::vector<Tally> tryTickets(const std::vector<uint32_t>& tickets);

 private:
  void prepare(const std::vector<uint32_t>& starts);
  // Gives the rows of those steps, as kernels/sweep/stages.h has them.
  cl::Buffer makeCalls(uint32_t firstStep, uint32_t steps, uint32_t stride);
  // Gives the seconds that the device took.
  double launch(uint32_t firstStep, uint32_t steps, uint32_t stride);
  // Ends the case unless each work-item has taken all of its tickets.
  std::vector<Tally> read(const std::vector<uint32_t>& starts, uint32_t steps, uint32_t stride);

  ScreenProgram program_;
  size_t results_;
  bool hasScore_;
  cl::CommandQueue queue_;
  Launch tally_;
  cl::Buffer tallies_;
  cl::Buffer starts_;
  size_t items_ = 0;
  double projectedSeconds_ = 0;
};

}  // namespace clgate::sweep_cases
