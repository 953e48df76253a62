// What the machine knows of its cards, apart from OpenCL.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clgate {

namespace card {

// The names in CardReading::figures. A count is since the kernel module was loaded, unless it is "ever".
inline constexpr const char* kUncorrected = "uncorrected_errors";
inline constexpr const char* kUncorrectedEver = "uncorrected_errors_ever";
inline constexpr const char* kCorrected = "corrected_errors";
inline constexpr const char* kCorrectedEver = "corrected_errors_ever";
// Rows, or on older cards pages, that were taken out of use.
inline constexpr const char* kRemapped = "remapped_rows";
inline constexpr const char* kRemapsPending = "remaps_pending";
inline constexpr const char* kRemapsFailed = "remaps_failed";
inline constexpr const char* kClock = "clock_mhz";
inline constexpr const char* kMostClock = "most_clock_mhz";
inline constexpr const char* kMemoryClock = "memory_clock_mhz";
inline constexpr const char* kCelsius = "celsius";
inline constexpr const char* kGeneration = "pcie_generation";
inline constexpr const char* kMostGeneration = "most_pcie_generation";
inline constexpr const char* kLanes = "pcie_lanes";
inline constexpr const char* kMostLanes = "most_pcie_lanes";
inline constexpr const char* kBusyPercent = "busy_percent";
inline constexpr const char* kFreeBytes = "free_bytes";
// For how long the clocks have been held down, and the time of the reading on a steady clock.
inline constexpr const char* kHeatSeconds = "seconds_throttled_by_heat";
inline constexpr const char* kPowerSeconds = "seconds_throttled_by_power";
inline constexpr const char* kSeconds = "seconds";

// The names in CardReading::throttles.
inline constexpr const char* kHeat = "heat";
inline constexpr const char* kPower = "its power limit";
inline constexpr const char* kHardware = "a hardware slowdown";
inline constexpr const char* kClockSetting = "a clock setting";

// The share of the memory that the policy asks to have tested; 0 for none.
inline constexpr const char* kShareVariable = "CLGATE_CARD_MEMORY";
// What was free at the last reading; empty where that is not known.
inline constexpr const char* kFreeVariable = "CLGATE_CARD_FREE_BYTES";

}  // namespace card

// What the machine did not tell is left out.
struct CardReading {
  // "before", "timing" (as the timed cases begin), "slowed" (as one of them is measured again) or "after".
  std::string moment;
  std::map<std::string, double> figures;
  std::optional<std::set<std::string>> throttles;
  // The bytes of the card's memory that each process holds, by its id in the machine's own namespace.
  std::optional<std::map<std::string, uint64_t>> processes;

  std::optional<double> figure(const char* name) const {
    return figures.contains(name) ? std::optional(figures.at(name)) : std::nullopt;
  }
};

struct SurveyedCard {
  // "NVML", or the kernel module whose files were read.
  std::string source;
  std::string uuid;
  std::string pci_address;
  CardReading reading;
};

struct CardSurvey {
  std::vector<SurveyedCard> cards;
  // Why a card may be missing from it.
  std::string problem;
};

// Of a tested device that is not a CPU.
struct CardEvidence {
  std::string source;
  std::vector<CardReading> readings;
  // What the machine did not tell, such as "memory errors".
  std::vector<std::string> unseen;
  // Why a reading is missing.
  std::string problem;
};

inline bool isCardCase(std::string_view id) { return id.starts_with("card/"); }

}  // namespace clgate
