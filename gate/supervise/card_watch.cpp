#include "gate/supervise/card_watch.hpp"

#include "core/records/card_survey.hpp"
#include "gate/supervise/interrupt.hpp"

namespace clgate {
namespace {

constexpr Seconds kLeastSurveyLimit{3};
// NVML wakes each card that no process keeps awake, which takes a second or two.
constexpr Seconds kMostSurveyLimit{30};

std::vector<std::string> unseenIn(const std::vector<CardReading>& readings) {
  std::vector<std::string> unseen;
  const auto expect = [&](const char* what, const auto& isSeen) {
    if (std::ranges::none_of(readings, isSeen)) unseen.emplace_back(what);
  };
  const auto has = [](const char* name) {
    return [=](const CardReading& reading) { return reading.figures.contains(name); };
  };
  expect("memory errors", has(card::kUncorrected));
  expect("remapped rows", has(card::kRemapped));
  expect("throttling", [](const CardReading& reading) { return reading.throttles.has_value(); });
  expect("clocks", has(card::kClock));
  expect("temperature", has(card::kCelsius));
  expect("the PCIe link", has(card::kLanes));
  expect("other processes", [](const CardReading& reading) { return reading.processes.has_value(); });
  return unseen;
}

void addReading(DeviceRecord& device, const CardSurvey& survey, const std::string& moment) {
  CardEvidence& evidence = device.card ? *device.card : device.card.emplace();
  if (const SurveyedCard* found = cardOf(device, survey)) {
    evidence.source = found->source;
    evidence.readings.emplace_back(found->reading).moment = moment;
  } else if (!survey.problem.empty()) {
    evidence.problem = survey.problem;
  } else if (device.uuid.empty() && device.pci_address.empty()) {
    evidence.problem = "the driver does not say which card this is";
  } else {
    evidence.problem = "neither NVML nor sysfs lists it";
  }
  evidence.unseen = unseenIn(evidence.readings);
}

CardSurvey survey(Seconds caseLimit, const std::string& onlyAddress) {
  return surveyCards(std::clamp(caseLimit, kLeastSurveyLimit, kMostSurveyLimit), onlyAddress, wasInterrupted);
}

}  // namespace

void readCardsBefore(LiveRun& live, Seconds caseLimit) {
  const auto isCard = [](const DeviceRecord& device) { return device.type != "cpu"; };
  if (std::ranges::none_of(live.run.devices, isCard)) return;
  const CardSurvey found = survey(caseLimit, "");
  for (DeviceRecord& device : live.run.devices) {
    if (isCard(device) && !wasInterrupted()) addReading(device, found, "before");
  }
}

void readCardAgain(LiveRun& live, DeviceRecord& device, const std::string& moment, Seconds caseLimit) {
  if (!device.card || device.card->readings.empty()) return;
  const CardSurvey found = survey(caseLimit, device.pci_address);
  const std::scoped_lock lock(live.mutex);
  if (!wasInterrupted()) addReading(device, found, moment);
}

}  // namespace clgate
