#include "suites/user/timing.hpp"

#include "core/records/measurements.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/deadline.hpp"
#include "fixtures/device/host_reference.hpp"
#include "fixtures/journal/journal.hpp"

namespace clgate::user {

// The first run is never a sample, as some drivers compile at the first launch.
void timeRuns(UserExecutor& executor, const UserExecutor::InitialData& initial, double firstSeconds) {
  // A further run could take the case past its limit.
  if (firstSeconds > executor.subject.seconds.value_or(kUsualTimeLimit) / 3)
    return journal::warn(
        "not timed, as it takes over a third of its time limit; give it a longer \"timeout\"");
  std::vector<double> times;
  double spent = 0;
  const auto needsMore = [&] { return (times.size() < 3 && spent < 3) || (times.size() < 9 && spent < 0.1); };
  while (needsMore()) {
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
