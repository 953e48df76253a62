// The host's part of a sweep: MPFR and integer arithmetic decide on the calls that the screen has picked.
#pragma once

#include "core/records/sweeps.hpp"
#include "suites/sweep/screen.hpp"

namespace clgate::sweep_cases {

class Judgement {
 public:
  explicit Judgement(const Subject& subject) : subject_(subject) {}

  // The screen's doubts, its worst calls, and a random sample that checks the screen itself.
  void addSweep(Screen& screen, const Tallies& tallies);
  // `weight` is the number of doubtful calls that it stands for. A call counts once.
  void add(const Trial& trial, double weight = 1);

  // Fails the case once for each form and kind of wrong result, and gives the worst wrong calls.
  std::vector<Trial> report(uint64_t calls) const;
  // Why the calls that the host has not seen may hold wrong ones; empty where the screen is sound.
  std::string flawOfScreen() const;
  // Without digests.
  Accuracy accuracy(uint64_t calls) const;

 private:
  struct WrongCall {
    Trial trial;
    WrongResult result;
    double weight;
  };

  void addDoubts(Screen& screen, const Tallies& tallies);
  void addWorst(const Tallies& tallies);
  void addSample(Screen& screen, const Tickets& tickets);
  void noteError(const Trial& trial, bool isWrong);
  // Such as "hypot(3, 4)".
  std::string callText(const Trial& trial) const;
  void fail(const std::string& check, const std::vector<WrongCall>& calls, uint64_t total) const;

  const Subject& subject_;
  std::set<uint32_t> judged_;
  // By the start of their signature.
  std::map<std::string, std::vector<WrongCall>> wrong_;
  // Doubtful calls that the host has not seen, and whose like it found to be right.
  double falseDoubts_ = 0;
  std::string falseDoubt_;
  std::string disagreement_;
  std::optional<std::pair<double, Trial>> worst_;
};

// In the form of Accuracy::digests.
std::string digestsOf(const Tallies& tallies, const Scalar& type);

}  // namespace clgate::sweep_cases
