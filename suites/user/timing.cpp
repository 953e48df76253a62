#include "suites/user/timing.hpp"

#include "core/records/measurements.hpp"
#include "core/system/deadline.hpp"
#include "fixtures/device/host_reference.hpp"
#include "fixtures/journal/journal.hpp"

namespace clgate::user {

void timeRuns(UserExecutor& executor, const UserExecutor::InitialData& initial, double firstSeconds) {
  constexpr size_t kFewestRuns = 3;
  constexpr size_t kMostRuns = 9;
  constexpr double kEnoughTime = 0.1;
  // Further runs could take such a case past its time limit.
  constexpr double kLongestRepeatedRun = 5;
  std::vector<double> times;
  if (firstSeconds > kLongestRepeatedRun) times.push_back(firstSeconds);
  double spent = 0;
  while (firstSeconds <= kLongestRepeatedRun &&
         (times.size() < kFewestRuns || (times.size() < kMostRuns && spent < kEnoughTime))) {
    spent += secondsOf([&] {
      // A kernel that ran again on its own results could go out of bounds, or never end.
      executor.refill(initial);
      times.push_back(secondsOf([&] { executor.run(); }));
    });
  }
  for (const double seconds : times)
    journal::measure(std::string(measured::kSecondsPer) + measured::kRun, seconds);
  if (measured::median(times) >= measured::kLeastLongRunSeconds) measureHost();
}

}  // namespace clgate::user
