#include "gate/verdict/card_rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

namespace clgate {
namespace {

using Readings = std::span<const CardReading>;

// Of the time between two readings.
constexpr double kLeastThrottledShare = 0.1;
constexpr double kLeastBusyPercent = 10;
// Of the baseline's clock.
constexpr double kLeastUsualClock = 0.75;

Readings readingsOf(const DeviceRecord* device) {
  return device != nullptr && device->card ? device->card->readings : Readings{};
}

// Those around the card's timed cases.
Readings whileTimed(Readings readings) { return readings.size() > 1 ? readings.subspan(1) : readings; }

std::optional<double> lastOf(Readings readings, const char* name) {
  std::optional<double> last;
  for (const CardReading& reading : readings) {
    if (reading.figure(name)) last = reading.figure(name);
  }
  return last;
}

double riseOf(Readings readings, const char* name) {
  const auto last = lastOf(readings, name);
  for (const CardReading& reading : readings) {
    if (const auto first = reading.figure(name)) return last.value_or(0) - *first;
  }
  return 0;
}

// A link narrows to save power, so its widest counts.
double mostOf(Readings readings, const char* name) {
  double most = 0;
  for (const CardReading& reading : readings) most = std::max(most, reading.figure(name).value_or(0));
  return most;
}

// Of the time between the readings.
double shareOf(Readings readings, const char* throttledSeconds) {
  return riseOf(readings, throttledSeconds) / std::max(riseOf(readings, card::kSeconds), 1e-3);
}

std::set<std::string> throttlesOf(Readings readings) {
  std::set<std::string> all;
  for (const CardReading& reading : readings) {
    if (reading.throttles) all.insert(reading.throttles->begin(), reading.throttles->end());
  }
  if (shareOf(readings, card::kHeatSeconds) > kLeastThrottledShare) all.insert(card::kHeat);
  if (shareOf(readings, card::kPowerSeconds) > kLeastThrottledShare) all.insert(card::kPower);
  return all;
}

std::set<std::string> processesOf(Readings readings) {
  std::set<std::string> all;
  for (const CardReading& reading : readings) {
    if (!reading.processes) continue;
    for (const auto& [id, bytes] : *reading.processes) all.insert(id);
  }
  return all;
}

// Also by processes that are not listed, as in a container. A later reading may still hold our own work.
bool isKeptBusy(Readings readings) {
  return !readings.empty() && std::ranges::all_of(readings, [](const CardReading& reading) {
    return reading.figure(card::kBusyPercent).value_or(0) >= kLeastBusyPercent;
  });
}

// A limit that held the baseline's card down as far is how the operator runs it.
std::set<std::string> unusualThrottles(const JudgingBasis& basis) {
  const Readings now = whileTimed(readingsOf(&basis.device));
  const Readings earlier = whileTimed(readingsOf(basis.before));
  auto throttles = throttlesOf(now);
  if (mostOf(now, card::kClock) < kLeastUsualClock * mostOf(earlier, card::kClock) ||
      shareOf(now, card::kPowerSeconds) > shareOf(earlier, card::kPowerSeconds) + kLeastThrottledShare)
    return throttles;
  for (const std::string& reason : throttlesOf(earlier)) {
    if (reason == card::kPower || reason == card::kClockSetting) throttles.erase(reason);
  }
  return throttles;
}

// A container has another host's name in each run.
bool isTheBaselinesCard(const JudgingBasis& basis) {
  if (basis.before == nullptr || basis.before->uuid != basis.device.uuid) return false;
  if (basis.before->pci_address != basis.device.pci_address) return false;
  // Only NVIDIA's UUID is the card's own. Others are made of the model and the place on the bus.
  return basis.similarity.sameHost ||
         (!basis.device.uuid.empty() && basis.device.card && basis.device.card->source == "NVML");
}

std::vector<Ruling> ruleOnErrors(const JudgingBasis& basis) {
  const Readings now = readingsOf(&basis.device);
  const Readings earlier = isTheBaselinesCard(basis) ? readingsOf(basis.before) : Readings{};
  double during = 0;
  double since = 0;
  for (const char* count : {card::kUncorrected, card::kUncorrectedEver}) {
    during = std::max(during, riseOf(now, count));
    if (const auto was = lastOf(earlier, count)) since = std::max(since, mostOf(now, count) - *was);
  }
  const std::string place = basis.device.pci_address.empty() ? basis.device.uuid : basis.device.pci_address;
  if (during > 0 || since > 0) {
    const auto detail = fmt::format(
        "{:.0f} {}, on the card {}\nnext: drain and reset the card, and run again; {}",
        during > 0 ? during : since, during > 0 ? "during this run" : "since the baseline", place,
        during > 0 ? "if errors come back, have it replaced" : "if no more come, accept that run");
    return {unlessWaived({FindingKind::faulty_card, Verdict::blocked,
                          "the card is the suspect: it has new uncorrected memory errors", nullptr, detail},
                         {.id = kCardErrorsId}, basis)};
  }
  const double old = mostOf(now, card::kUncorrected);
  if (old == 0) return {};
  return {{FindingKind::warning, Verdict::approved, "the card had uncorrected memory errors before this run",
           nullptr, fmt::format("{:.0f}, on the card {}\nnext: drain and reset the card", old, place)}};
}

}  // namespace

std::vector<Ruling> ruleOnCard(const JudgingBasis& basis) {
  if (!basis.device.card) return {};
  const CardEvidence& evidence = *basis.device.card;
  const Readings now = evidence.readings;
  std::vector<Ruling> rulings = ruleOnErrors(basis);
  const auto warn = [&](const std::string& cause, const std::string& figures, const char* nextStep) {
    rulings.push_back({FindingKind::warning, Verdict::approved, cause, nullptr,
                       fmt::format("{}{}next: {}", figures, figures.empty() ? "" : "\n", nextStep)});
  };
  if (now.empty()) {
    warn("the card's errors, throttling and other processes were not seen", evidence.problem,
         "to tell the card's faults from the driver's, give clgate NVML or the host's /sys");
  } else if (!evidence.problem.empty()) {
    warn("the card answered before the run, and not later", evidence.problem, "read dmesg");
  }
  if (mostOf(now, card::kRemapsFailed) > 0)
    warn("the card could not take bad memory out of use", "", "have the card replaced");
  if (mostOf(now, card::kRemapsPending) > 0)
    warn("the card has bad memory that stays in use until a reset", "", "drain and reset the card");
  if (const double corrected = riseOf(now, card::kCorrected); corrected > 0) {
    warn("the card corrected memory errors", fmt::format("{:.0f} during this run", corrected),
         "results are unharmed; watch whether the count grows from run to run");
  }
  if (const auto throttles = unusualThrottles(basis); !throttles.empty()) {
    warn(fmt::format("the card was throttled by {}", fmt::join(throttles, " and ")), "",
         "check its cooling, power supply and limits");
  }
  if (const auto others = processesOf(now); !others.empty()) {
    warn("other processes were on the card", fmt::format("process {}", fmt::join(others, ", ")),
         "drain the node before a run");
  }
  if (const double lanes = mostOf(now, card::kLanes); lanes > 0 && lanes < mostOf(now, card::kMostLanes)) {
    warn("the card's PCIe link is narrower than it could be",
         fmt::format("{:.0f} of {:.0f} lanes", lanes, mostOf(now, card::kMostLanes)),
         "check its slot and riser");
  }
  return rulings;
}

std::string hindranceOf(const JudgingBasis& basis, const std::string& id) {
  const Readings now = readingsOf(&basis.device);
  if (const auto throttles = unusualThrottles(basis); !throttles.empty())
    return fmt::format("the card was throttled by {}", fmt::join(throttles, " and "));
  if (!processesOf(whileTimed(now)).empty() || isKeptBusy(now))
    return "the card was shared with another process";
  const double lanes = mostOf(now, card::kLanes);
  if (id.starts_with("speed/transfer") && lanes > 0 && lanes < mostOf(readingsOf(basis.before), card::kLanes))
    return "the card's PCIe link is narrower than in the baseline";
  return "";
}

std::string baselineHindranceOf(const JudgingBasis& basis) {
  const Readings earlier = readingsOf(basis.before);
  const auto now = throttlesOf(whileTimed(readingsOf(&basis.device)));
  for (const std::string& reason : throttlesOf(whileTimed(earlier))) {
    // A healthy card meets its power limit now and then.
    if (reason != card::kPower && !now.contains(reason))
      return fmt::format("the baseline's card was throttled by {}; record it again", reason);
  }
  // What keeps the card as busy now, such as a desktop, hides nothing.
  const bool wasBusier = isKeptBusy(earlier) && !isKeptBusy(readingsOf(&basis.device));
  return wasBusier ? "the baseline's card was busy with another process; record it again on a drained node"
                   : "";
}

bool pointsAtTheCard(const CaseRecord& record) {
  return isCardCase(record.id) &&
         std::ranges::any_of(record.sizes, [](const FailureSize& size) { return size.share() < 0.5; });
}

}  // namespace clgate
