#include <dlfcn.h>
#include <fmt/format.h>

#include "probe/cards/nvml_api.hpp"
#include "probe/cards/survey.hpp"

namespace clgate::probe {
namespace {

constexpr size_t kMostProcesses = 4096;
constexpr int kFunctionNotFound = 13;

void* nvmlLibrary = nullptr;

template <class... Arguments>
int callNvml(const char* function, Arguments... arguments) {
  const auto entry = reinterpret_cast<int (*)(Arguments...)>(dlsym(nvmlLibrary, function));
  return entry == nullptr ? kFunctionNotFound : entry(arguments...);
}

// For a function whose last parameter takes its answer. Empty where the card or the library does not tell.
template <class Answer>
std::optional<Answer> ask(const char* function, auto... arguments) {
  Answer answer{};
  return callNvml(function, arguments..., &answer) == nvml::kSuccess ? std::optional(answer) : std::nullopt;
}

template <class Answer = unsigned>
void addFigure(CardReading& reading, const char* name, const char* function, auto... arguments) {
  if (const auto answer = ask<Answer>(function, arguments...))
    reading.figures[name] = static_cast<double>(*answer);
}

void addErrors(CardReading& reading, nvml::Device device) {
  const char* counts = "nvmlDeviceGetTotalEccErrors";
  using nvml::Count;
  addFigure<Count>(reading, card::kUncorrected, counts, device, nvml::kUncorrected, nvml::kVolatile);
  addFigure<Count>(reading, card::kUncorrectedEver, counts, device, nvml::kUncorrected, nvml::kAggregate);
  addFigure<Count>(reading, card::kCorrected, counts, device, nvml::kCorrected, nvml::kVolatile);
  addFigure<Count>(reading, card::kCorrectedEver, counts, device, nvml::kCorrected, nvml::kAggregate);
}

// Cards before Ampere retire pages instead.
void addRetiredPages(CardReading& reading, nvml::Device device) {
  for (const int cause : {nvml::kRetiredForCorrected, nvml::kRetiredForUncorrected}) {
    unsigned count = 0;
    const int code = callNvml("nvmlDeviceGetRetiredPages", device, cause, &count, nullptr);
    if (code == nvml::kSuccess || code == nvml::kInsufficientSize) reading.figures[card::kRemapped] += count;
  }
  addFigure(reading, card::kRemapsPending, "nvmlDeviceGetRetiredPagesPendingStatus", device);
}

void addRemappedRows(CardReading& reading, nvml::Device device) {
  unsigned forCorrected = 0;
  unsigned forUncorrected = 0;
  unsigned isPending = 0;
  const auto hasFailed =
      ask<unsigned>("nvmlDeviceGetRemappedRows", device, &forCorrected, &forUncorrected, &isPending);
  if (!hasFailed) return addRetiredPages(reading, device);
  reading.figures[card::kRemapped] = forCorrected + forUncorrected;
  reading.figures[card::kRemapsPending] = isPending;
  reading.figures[card::kRemapsFailed] = *hasFailed;
}

void addThrottles(CardReading& reading, nvml::Device device) {
  for (const auto& [name, policy] : {std::pair(card::kHeatSeconds, nvml::kThermalPolicy),
                                     std::pair(card::kPowerSeconds, nvml::kPowerPolicy)}) {
    if (const auto held = ask<nvml::Violation>("nvmlDeviceGetViolationStatus", device, policy))
      reading.figures[name] = 1e-9 * static_cast<double>(held->nanoseconds);
  }
  // The function was renamed in release 535.
  auto reasons = ask<nvml::Count>("nvmlDeviceGetCurrentClocksEventReasons", device);
  if (!reasons) reasons = ask<nvml::Count>("nvmlDeviceGetCurrentClocksThrottleReasons", device);
  if (!reasons) return;
  auto& throttles = reading.throttles.emplace();
  if ((*reasons & (nvml::kSoftwareThermal | nvml::kHardwareThermal)) != 0) throttles.insert(card::kHeat);
  if ((*reasons & nvml::kPowerCap) != 0) throttles.insert(card::kPower);
  if ((*reasons & (nvml::kHardwareSlowdown | nvml::kPowerBrake)) != 0) throttles.insert(card::kHardware);
  if ((*reasons & nvml::kApplicationClocks) != 0) throttles.insert(card::kClockSetting);
}

void addProcesses(CardReading& reading, nvml::Device device) {
  std::vector<nvml::Process> listed(kMostProcesses);
  // Both versions fill the same structure.
  for (const char* function :
       {"nvmlDeviceGetComputeRunningProcesses_v3", "nvmlDeviceGetComputeRunningProcesses_v2"}) {
    auto count = static_cast<unsigned>(listed.size());
    if (callNvml(function, device, &count, listed.data()) != nvml::kSuccess) continue;
    listed.resize(count);
    auto& processes = reading.processes.emplace();
    for (const nvml::Process& process : listed)
      processes[std::to_string(process.id)] += process.bytes == nvml::kNotAvailable ? 0 : process.bytes;
    return;
  }
}

CardReading readingOf(nvml::Device device) {
  CardReading reading;
  addErrors(reading, device);
  addRemappedRows(reading, device);
  addThrottles(reading, device);
  addProcesses(reading, device);
  addFigure(reading, card::kClock, "nvmlDeviceGetClockInfo", device, nvml::kProcessorClock);
  addFigure(reading, card::kMostClock, "nvmlDeviceGetMaxClockInfo", device, nvml::kProcessorClock);
  addFigure(reading, card::kMemoryClock, "nvmlDeviceGetClockInfo", device, nvml::kMemoryClock);
  addFigure(reading, card::kCelsius, "nvmlDeviceGetTemperature", device, nvml::kDieSensor);
  addFigure(reading, card::kGeneration, "nvmlDeviceGetCurrPcieLinkGeneration", device);
  addFigure(reading, card::kMostGeneration, "nvmlDeviceGetMaxPcieLinkGeneration", device);
  addFigure(reading, card::kLanes, "nvmlDeviceGetCurrPcieLinkWidth", device);
  addFigure(reading, card::kMostLanes, "nvmlDeviceGetMaxPcieLinkWidth", device);
  if (const auto busy = ask<nvml::Utilization>("nvmlDeviceGetUtilizationRates", device))
    reading.figures[card::kBusyPercent] = busy->processors;
  if (const auto memory = ask<nvml::Memory>("nvmlDeviceGetMemoryInfo", device))
    reading.figures[card::kFreeBytes] = static_cast<double>(memory->free);
  return reading;
}

// "GPU-1a2b3c4d-..." has the digits of the UUID that OpenCL gives.
std::string uuidOf(nvml::Device device) {
  std::array<char, 96> text{};
  callNvml("nvmlDeviceGetUUID", device, text.data(), static_cast<unsigned>(text.size() - 1));
  std::string digits = text.data();
  digits.erase(0, digits.find('-'));
  std::erase(digits, '-');
  return digits;
}

// All cards, where NVML knows none at that address.
std::vector<nvml::Device> devicesAt(const std::string& address) {
  if (const auto only = ask<nvml::Device>("nvmlDeviceGetHandleByPciBusId_v2", address.c_str()))
    return {*only};
  std::vector<nvml::Device> devices;
  const unsigned count = ask<unsigned>("nvmlDeviceGetCount_v2").value_or(0);
  for (unsigned index = 0; index < count; ++index) {
    if (const auto device = ask<nvml::Device>("nvmlDeviceGetHandleByIndex_v2", index))
      devices.push_back(*device);
  }
  return devices;
}

}  // namespace

void addNvmlCards(CardSurvey& survey, const std::string& onlyAddress) {
  nvmlLibrary = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  if (nvmlLibrary == nullptr) return;
  if (const int code = callNvml("nvmlInit_v2"); code != nvml::kSuccess) {
    survey.problem = fmt::format("NVML does not start (its error {})", code);
    return;
  }
  for (const nvml::Device device : devicesAt(onlyAddress)) {
    const auto place = ask<nvml::PciInfo>("nvmlDeviceGetPciInfo_v3", device);
    survey.cards.push_back(
        {"NVML", uuidOf(device),
         place ? fmt::format("{:04x}:{:02x}:{:02x}.0", place->domain, place->bus, place->device) : "",
         readingOf(device)});
  }
  callNvml("nvmlShutdown");
}

}  // namespace clgate::probe
