// The files are those of the kernel's documentation for amdgpu, i915 and xe, and of "DRM client usage stats".
#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <sstream>

#include "core/functions/pci_address.hpp"
#include "core/system/inspect.hpp"
#include "core/system/text.hpp"
#include "probe/cards/survey.hpp"

namespace clgate::probe {
namespace {

constexpr size_t kMostFileBytes = 1 << 20;

std::optional<double> numberIn(const fs::path& file) {
  double number = 0;
  return std::istringstream(startOf(file).value_or("")) >> number ? std::optional(number) : std::nullopt;
}

void addNumber(CardReading& reading, const char* name, const fs::path& file, double unit = 1) {
  if (const auto number = numberIn(file)) reading.figures[name] = *number / unit;
}

// Of lines such as "ue: 3" and "location_id 768": the rest of each, by its first word without a colon.
std::map<std::string, std::string> fieldsIn(const fs::path& file) {
  std::map<std::string, std::string> fields;
  std::istringstream lines(startOf(file, kMostFileBytes).value_or(""));
  for (std::string key, rest; lines >> key && std::getline(lines, rest);)
    fields[key.substr(0, key.find(':'))] = rest.erase(0, rest.find_first_not_of(" \t"));
  return fields;
}

uint64_t wholeNumberOf(const std::string& text) { return std::strtoull(text.c_str(), nullptr, 10); }

void addLink(CardReading& reading, const fs::path& device) {
  for (const auto& [name, file] : {std::pair(card::kGeneration, "current_link_speed"),
                                   std::pair(card::kMostGeneration, "max_link_speed")}) {
    // 2.5, 5 and 8 GT/s, and then twice as many in each generation.
    if (const auto speed = numberIn(device / file))
      reading.figures[name] = *speed < 8 ? *speed / 2.5 : std::log2(*speed);
  }
  // An integrated GPU has no lanes, and says that it could have 255.
  if (numberIn(device / "current_link_width").value_or(0) == 0) return;
  addNumber(reading, card::kLanes, device / "current_link_width");
  addNumber(reading, card::kMostLanes, device / "max_link_width");
}

void addAmdErrors(CardReading& reading, const fs::path& device) {
  for (const fs::path& block : entriesOf(device / "ras", "*_err_count")) {
    auto counts = fieldsIn(block);
    if (!counts.contains("ue")) continue;
    // A deferred error is an uncorrected one that nothing has read yet.
    reading.figures[card::kUncorrected] +=
        static_cast<double>(wholeNumberOf(counts["ue"]) + wholeNumberOf(counts["de"]));
    reading.figures[card::kCorrected] += static_cast<double>(wholeNumberOf(counts["ce"]));
  }
  const auto pages = startOf(device / "ras/gpu_vram_bad_pages", kMostFileBytes);
  if (!pages) return;
  for (const auto& [name, flag] : {std::pair(card::kRemapped, ": R"), std::pair(card::kRemapsPending, ": P"),
                                   std::pair(card::kRemapsFailed, ": F")}) {
    double& count = reading.figures[name];
    for (const std::string& line : splitAt(*pages, '\n')) count += line.ends_with(flag) ? 1 : 0;
  }
}

// Of the versions of gpu_metrics for cards, only 1.3 has reasons that mean the same on every chip.
void addAmdThrottles(CardReading& reading, const fs::path& device) {
  constexpr size_t kReasonsAt = 112;
  const std::string metrics = startOf(device / "gpu_metrics").value_or("");
  uint64_t reasons = ~uint64_t{0};
  if (metrics.size() >= kReasonsAt + sizeof reasons && metrics[2] == 1 && metrics[3] == 3)
    std::memcpy(&reasons, &metrics[kReasonsAt], sizeof reasons);
  if (reasons == ~uint64_t{0}) return;
  auto& throttles = reading.throttles.emplace();
  if ((reasons & 0xffffffff) != 0) throttles.insert(card::kPower);
  if ((reasons >> 32 & 0xffff) != 0) throttles.insert(card::kHeat);
}

// ROCm allocates through /dev/kfd, which knows a card by a number of its own.
void addAmdProcesses(CardReading& reading, const std::string& address) {
  const fs::path kfd = systemPath("/sys/class/kfd/kfd");
  for (const fs::path& node : entriesOf(kfd / "topology/nodes")) {
    auto properties = fieldsIn(node / "properties");
    const uint64_t location = wholeNumberOf(properties["location_id"]);
    const auto slot = fmt::format("{:04x}:{:02x}:{:02x}.", wholeNumberOf(properties["domain"]), location >> 8,
                                  location >> 3 & 31);
    const uint64_t id = wholeNumberOf(startOf(node / "gpu_id").value_or(""));
    if (id == 0 || !address.starts_with(slot) || !isThere(kfd / "proc")) continue;
    if (!reading.processes) reading.processes.emplace();
    for (const fs::path& process : entriesOf(kfd / "proc")) {
      // A process has this file for every card, also for those that it does not use.
      const uint64_t bytes = wholeNumberOf(startOf(process / fmt::format("vram_{}", id)).value_or(""));
      if (bytes > 0) (*reading.processes)[process.filename()] += bytes;
    }
  }
}

void addAmd(CardReading& reading, const fs::path& device) {
  addAmdErrors(reading, device);
  addAmdThrottles(reading, device);
  addAmdProcesses(reading, device.filename());
  addNumber(reading, card::kBusyPercent, device / "gpu_busy_percent");
  const auto total = numberIn(device / "mem_info_vram_total");
  if (const auto used = numberIn(device / "mem_info_vram_used"); total && used)
    reading.figures[card::kFreeBytes] = *total - *used;
}

void addSensors(CardReading& reading, const fs::path& device) {
  for (const fs::path& monitor : entriesOf(device / "hwmon")) {
    for (const fs::path& sensor : entriesOf(monitor, "temp*_input")) {
      if (const auto milli = numberIn(sensor))
        reading.figures[card::kCelsius] = std::max(reading.figures[card::kCelsius], *milli / 1e3);
    }
    addNumber(reading, card::kClock, monitor / "freq1_input", 1e6);
    addNumber(reading, card::kMemoryClock, monitor / "freq2_input", 1e6);
  }
}

// i915 and xe have the same reasons, in files of different names.
void addIntelThrottles(CardReading& reading, const fs::path& folder, const std::string& prefix) {
  for (const auto& [reason, name] :
       {std::pair("pl1", card::kPower), std::pair("pl2", card::kPower), std::pair("pl4", card::kPower),
        std::pair("vr_tdc", card::kPower), std::pair("thermal", card::kHeat), std::pair("ratl", card::kHeat),
        std::pair("vr_thermalert", card::kHeat), std::pair("prochot", card::kHardware)}) {
    const auto isOn = numberIn(folder / (prefix + reason));
    if (isOn && !reading.throttles) reading.throttles.emplace();
    if (isOn.value_or(0) != 0) reading.throttles->insert(name);
  }
}

void addIntel(CardReading& reading, const fs::path& device) {
  for (const fs::path& node : entriesOf(device / "drm", "card*")) {
    addIntelThrottles(reading, node / "gt/gt0", "throttle_reason_");
    addNumber(reading, card::kClock, node / "gt_act_freq_mhz");
    addNumber(reading, card::kMostClock, node / "gt_RP0_freq_mhz");
  }
  const fs::path frequency = device / "tile0/gt0/freq0";
  addIntelThrottles(reading, frequency / "throttle", "reason_");
  addNumber(reading, card::kClock, frequency / "act_freq");
  addNumber(reading, card::kMostClock, frequency / "rp0_freq");
}

// Only those of this user, or all for root. Several descriptors may stand for one client.
void addDrmClients(CardReading& reading, const std::string& address) {
  std::set<std::string> clients;
  for (const fs::path& process : entriesOf(systemPath("/proc"), "[0-9]*")) {
    for (const fs::path& descriptor : entriesOf(process / "fd")) {
      std::error_code error;
      if (!fs::read_symlink(descriptor, error).string().starts_with("/dev/dri/")) continue;
      auto fields = fieldsIn(process / "fdinfo" / descriptor.filename());
      if (fields["drm-pdev"] != address || !clients.insert(fields["drm-client-id"]).second) continue;
      if (!reading.processes) reading.processes.emplace();
      uint64_t& bytes = (*reading.processes)[process.filename()];
      for (const auto& [key, value] : fields) {
        if (!key.starts_with("drm-total-") || key.starts_with("drm-total-cycles-")) continue;
        bytes += wholeNumberOf(value) << (value.ends_with("MiB") ? 20 : value.ends_with("KiB") ? 10 : 0);
      }
    }
  }
}

}  // namespace

void addSysfsCards(CardSurvey& survey, const std::string& onlyAddress) {
  for (const fs::path& device : entriesOf(systemPath("/sys/bus/pci/devices"))) {
    if (!onlyAddress.empty() && !mayShareSlot(device.filename().string(), onlyAddress)) continue;
    std::error_code error;
    const std::string module = fs::read_symlink(device / "driver", error).filename();
    if (module != "amdgpu" && module != "i915" && module != "xe") continue;
    CardReading& reading = survey.cards.emplace_back(SurveyedCard{module, "", device.filename()}).reading;
    addLink(reading, device);
    addSensors(reading, device);
    if (module == "amdgpu") {
      addAmd(reading, device);
    } else {
      addIntel(reading, device);
      addDrmClients(reading, device.filename());
    }
  }
}

}  // namespace clgate::probe
