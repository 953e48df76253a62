#pragma once

#include <string>
#include <vector>

#include "core/records/device_record.hpp"
#include "core/records/diagnosis.hpp"

namespace clgate {

inline constexpr int kRunFormat = 1;

// Ordered as a summary lists them.
enum class FindingKind {
  no_device,
  unexpected,
  faulty_card,
  unhealthy,
  gone,
  regressed,
  changed,
  failed,
  intermittent,
  lost,
  slower,
  leaking,
  noisy,
  drifted,
  not_run,
  ambiguous,
  incomparable,
  known,
  waived,
  unchanged,
  fixed,
  improved,
  left_out,
  warning,
};

constexpr auto namesOf(FindingKind) {
  return std::array{"no_device", "unexpected", "faulty_card",  "unhealthy", "gone",         "regressed",
                    "changed",   "failed",     "intermittent", "lost",      "slower",       "leaking",
                    "noisy",     "drifted",    "not_run",      "ambiguous", "incomparable", "known",
                    "waived",    "unchanged",  "fixed",        "improved",  "left_out",     "warning"};
}

// What a fault does to the people who use the machine, from worst to least.
enum class Impact { wrong_result, broken, lost, slower, new_feature, invalid_use, none };

constexpr auto namesOf(Impact) {
  return std::array{"wrong_result", "broken", "lost", "slower", "new_feature", "invalid_use", "none"};
}

using CasesByDevice = std::map<std::string, std::vector<std::string>>;

// One cause and all that it touched.
struct Finding {
  FindingKind kind = FindingKind::warning;
  // What this finding alone would make of the run.
  Verdict effect = Verdict::approved;
  // A tested device's key; empty where the finding is about the machine.
  std::string device;
  std::string cause;
  // Of the first case.
  std::string detail;
  // On that device. The first is the smallest example.
  std::vector<std::string> cases;
  // None unless the finding blocks.
  Impact impact = Impact::none;
  // Of a fault that does not block: the impact that it would have.
  std::optional<Impact> potential_impact;
  CasesByDevice other_devices;
  // Those that were lost, by name.
  std::vector<std::string> capabilities;
  // Of a slowdown, how many times as long. Of a leak, the growth in a cycle. The largest of all its cases.
  std::optional<double> figure;
  // Shows the example again.
  std::string command;

  // Has the empty key where the finding is about the machine.
  CasesByDevice casesByDevice() const {
    CasesByDevice all = other_devices;
    all[device] = cases;
    return all;
  }
};

// A tested device beside its match in the baseline. Capabilities read "extensions/cl_khr_fp16".
struct DriverChange {
  std::string device;
  std::string baseline_name;
  std::string baseline_driver_version;
  std::vector<std::string> gained;
  std::vector<std::string> lost;
  // By case id, the baseline's repeats of each time that both runs measured.
  std::map<std::string, std::vector<double>> baseline_times;
  // By case id, the worst error of each of the baseline's sweeps, in ULPs.
  std::map<std::string, double> baseline_errors;
};

struct Judgement {
  Verdict verdict = Verdict::none;
  std::string reason;
  std::vector<Finding> findings;
  std::vector<DriverChange> changes;
};

struct Host {
  std::string name;
  std::string system;
  unsigned cores = 0;
  // By the affinity mask, which a CPU driver follows; 0 where it is not known.
  unsigned allowed_cores = 0;
  std::string processor;
  // As the run started; 0 where it is not known.
  uint64_t memory_bytes = 0;
  uint64_t free_memory_bytes = 0;
};

struct Selection {
  Tier tier = Tier::gate;
  std::string filter = "*";
  std::string device = "*";
  // The folder of a team's own cases; absolute in a stored run.
  std::string cases;
  // The run took as many random cases as its time allowed.
  bool fuzzed = false;
  // Sweeps were whole, however long that took.
  bool exhaustive = false;
};

struct RunRecord {
  Judgement judgement;
  // What to do about the verdict. Each is a sentence, and may have a command on its second line.
  std::vector<std::string> next_steps;
  // False while cases remain: the run is under way, was interrupted, failed fast or lost a device.
  bool finished = false;
  bool interrupted = false;
  std::string started;
  double seconds = 0;
  // When the run was made a baseline.
  std::string accepted;
  Host host;
  std::string clgate_version;
  // A digest of all built-in case ids: runs that differ in it were made by different suites.
  std::string catalog;
  std::vector<std::string> command;
  Selection selection;
  // The absolute path that was given as --baseline.
  std::string baseline;
  // The settings of the policy file that it was judged by, as TOML.
  std::string policy;
  bool strict = false;
  std::string loader;
  // The drivers' files and kernel modules, by which `status` sees an upgrade.
  std::map<std::string, std::string> installation;
  std::vector<std::string> listing_problems;
  std::vector<DeviceRecord> devices;
  std::vector<DeviceRecord> untested_devices;
  // Whether the doctor also tried each device, as it does where one is missing or unhealthy.
  bool examined = false;
  std::vector<Diagnosis> doctor;
  // Why the doctor could not look at the machine.
  std::string doctor_error;
};

}  // namespace clgate
