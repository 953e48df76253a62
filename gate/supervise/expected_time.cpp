#include "gate/supervise/expected_time.hpp"

#include <algorithm>

#include "core/records/random_cases.hpp"

namespace clgate {
namespace {

struct Guess {
  std::string_view start;
  double seconds;
};

// From an H100, whose compiler takes longest over math. The first that fits counts.
constexpr auto kGuesses = std::to_array<Guess>({{"math/program/functions_double_4", 14},
                                                {"math/program/functions_", 7},
                                                {"math/program/", 4},
                                                {"sweep/program/functions_", 4},
                                                {"scale/clock/", 5},
                                                {"scale/live/", 1},
                                                {"limit/pair/read_images/", 3},
                                                {"limit/", 0.4},
                                                {"scale/", 0.3},
                                                {random::kCommandsArea, 0.15},
                                                {"random/kernel/1/program/", 2},
                                                {"random/", 0.01},
                                                {"sweep/", 0.06}});

// Most of a run goes to building kernels, whose cases end in a build path.
double guessedSeconds(const std::string& id) {
  for (const Guess& guess : kGuesses) {
    if (id.starts_with(guess.start)) return guess.seconds;
  }
  if (id.find("/program/") != std::string::npos) return 1;
  const std::array paths{"/source", "/link", "/binary", "/il"};
  return std::ranges::any_of(paths, [&](const char* path) { return id.ends_with(path); }) ? 0.03 : 0.02;
}

}  // namespace

double expectedSeconds(Batch batch, const Forecast& forecast, const CaseIndex& earlier) {
  double seconds = 0;
  for (const PlannedCase& planned : batch) {
    const CaseRecord* was = earlier.find(planned.id);
    const Outlook outlook = forecast(planned.id);
    seconds += was == nullptr ? guessedSeconds(planned.id) : was->seconds;
    if (outlook.crashes) seconds += kWorkerStartSeconds;
    if (outlook.hangs && !isGraphCase(planned.id)) seconds += kExpectedStall.count();
  }
  return seconds;
}

}  // namespace clgate
