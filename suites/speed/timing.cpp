#include "suites/speed/timing.hpp"

#include "core/records/measurements.hpp"
#include "core/system/deadline.hpp"
#include "fixtures/device/host_reference.hpp"
#include "fixtures/journal/journal.hpp"

namespace clgate::speed_cases {
namespace {

// A GPU's clocks rise under load.
constexpr double kWarmUpSeconds = 0.02;
constexpr size_t kLeastRepeats = 3;
constexpr size_t kMostRepeats = 11;
constexpr double kEnoughSeconds = 0.25;
constexpr size_t kPilotFraction = 256;
constexpr int kPilotTries = 4;
constexpr double kSlowPilotSeconds = 0.015;

}  // namespace

void timeEach(const std::string& unit, size_t units, const std::function<void()>& work) {
  measureHost();
  for (double warm = 0; warm < kWarmUpSeconds;) warm += secondsOf(work);
  double total = 0;
  for (size_t repeat = 0; repeat < kLeastRepeats || (repeat < kMostRepeats && total < kEnoughSeconds);
       ++repeat) {
    const double seconds = secondsOf(work);
    journal::measure(std::string(measured::kSecondsPer) + unit, seconds / static_cast<double>(units));
    total += seconds;
  }
  measureHost();
}

size_t affordable(size_t usual, const std::function<void(size_t)>& work) {
  const size_t pilot = usual / kPilotFraction;
  for (int attempt = 0; attempt < kPilotTries; ++attempt) {
    if (secondsOf([&] { work(pilot); }) < kSlowPilotSeconds) return usual;
  }
  return pilot;
}

}  // namespace clgate::speed_cases
