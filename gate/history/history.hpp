// The runs of one machine over time. Runs are named by their place in that order.
#pragma once

#include "gate/fleet/outline.hpp"

namespace clgate::history {

struct DriverOnDevice {
  std::string device;
  std::string platform;
  std::string version;
  // Since the device's run before: by its version, or by its files alone.
  bool hasChanged = false;
};

struct RunEntry {
  std::string path;
  std::string started;
  std::string host;
  Verdict verdict = Verdict::none;
  std::string selection;
  std::vector<DriverOnDevice> drivers;
};

// What its cases did before a fault appeared.
enum class Origin { worked, failed_otherwise, not_offered, failed_worse, flaky, not_tested };

constexpr auto namesOf(Origin) {
  return std::array{"worked", "failed_otherwise", "not_offered", "failed_worse", "flaky", "not_tested"};
}

// A run, and the driver that a device had in it.
struct Moment {
  size_t run = 0;
  std::string driver;
};

struct Fault {
  Impact impact = Impact::none;
  std::string cause;
  std::string detail;
  Origin origin = Origin::not_tested;
  Moment appeared;
  // The last run that tried it and did not have it.
  std::optional<Moment> before;
  // The first run after which none of its cases had it.
  std::optional<Moment> wentAway;
  bool isFlaky = false;
  std::set<std::string> devices;
  std::vector<std::string> cases;

  // Whether the runs show that something made it appear.
  bool wasBrought() const { return origin <= Origin::not_offered; }
};

// A case that both passed and failed under one driver.
struct FlakyCase {
  std::string id;
  std::string device;
  Moment firstFailure;
  size_t lastFailure = 0;
  size_t failedRuns = 0;
  // Under that driver.
  size_t runs = 0;
};

struct TimePoint {
  size_t run = 0;
  // The median for each unit of work.
  double seconds = 0;
  bool wasBusy = false;
};

struct SpeedSeries {
  std::string id;
  std::string device;
  std::string unit;
  std::vector<TimePoint> points;

  // Those of idle machines, unless there are too few to compare.
  std::vector<double> trustedTimes() const;
  // How many times as long the last few runs took as the first few.
  double drift() const;
};

struct History {
  std::vector<RunEntry> runs;
  // By impact, and then in the order in which they appeared.
  std::vector<Fault> faults;
  std::vector<FlakyCase> flaky;
  // The one that slowed most comes first.
  std::vector<SpeedSeries> speed;
  std::vector<std::string> unreadable;
};

// Each place is a run, or a folder of runs. What a run's folder keeps under earlier/ is read too.
History readHistory(const std::vector<std::string>& places);

std::string historyText(const History& history);
std::string historyJson(const History& history);

}  // namespace clgate::history
