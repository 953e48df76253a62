// A stand-in for libnvidia-ml.so.1, with one card at the place that the fault is_a_card gives.
//
// CLGATE_TEST_CARD names a folder. Each file in it holds one figure, as a number for each start of the
// library, of which the last repeats. A figure without a file is not supported. processes/ has a file of
// bytes for each process.
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <vector>

#include "probe/cards/nvml_api.hpp"

namespace {

using namespace clgate::nvml;

constexpr int kNotSupported = 3;
constexpr int kNotFound = 6;
size_t earlierStarts = 0;

std::filesystem::path folder() {
  const char* named = std::getenv("CLGATE_TEST_CARD");
  return named == nullptr ? "/nonexistent" : named;
}

std::optional<Count> figure(const std::string& name) {
  std::ifstream file(folder() / name);
  const std::vector<Count> values{std::istream_iterator<Count>(file), {}};
  if (values.empty()) return std::nullopt;
  return values[std::min(earlierStarts, values.size() - 1)];
}

template <class T>
int give(const std::string& name, T* answer) {
  const auto value = figure(name);
  if (value) *answer = static_cast<T>(*value);
  return value ? kSuccess : kNotSupported;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are NVML's names
#pragma GCC visibility push(default)
extern "C" {

int nvmlInit_v2() {
  earlierStarts = figure("starts").value_or(0);
  std::ofstream(folder() / "starts") << earlierStarts + 1;
  if (figure("hangs").value_or(0) != 0) pause();
  if (figure("crashes").value_or(0) != 0) std::abort();
  return static_cast<int>(figure("init_error").value_or(kSuccess));
}

int nvmlDeviceGetCount_v2(unsigned* count) { return give("cards", count); }
int nvmlDeviceGetHandleByIndex_v2(unsigned /*index*/, Device* /*device*/) { return kSuccess; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, Device* /*device*/) {
  return figure("cards") > 0U && std::strcmp(address, "0000:3b:00.0") == 0 ? kSuccess : kNotFound;
}

int nvmlDeviceGetPciInfo_v3(Device /*device*/, PciInfo* place) {
  *place = {.bus = 0x3b};
  return kSuccess;
}

int nvmlDeviceGetUUID(Device /*device*/, char* text, unsigned size) {
  std::strncpy(text, "GPU-01234567-89ab-cdef-0123-456789abcdef", size);
  return kSuccess;
}

int nvmlDeviceGetTotalEccErrors(Device /*device*/, int kind, int span, Count* count) {
  return give(
      std::string(kind == kUncorrected ? "uncorrected" : "corrected") + (span == kAggregate ? "_ever" : ""),
      count);
}

int nvmlDeviceGetRemappedRows(Device /*device*/, unsigned* forCorrected, unsigned* forUncorrected,
                              unsigned* isPending, unsigned* hasFailed) {
  *forCorrected = *isPending = *hasFailed = 0;
  give("remap_pending", isPending);
  give("remap_failed", hasFailed);
  return give("remapped", forUncorrected);
}

int nvmlDeviceGetRetiredPages(Device /*device*/, int /*cause*/, unsigned* count, Count* /*addresses*/) {
  const int code = give("retired", count);
  return code == kSuccess && *count > 0 ? kInsufficientSize : code;
}

// Only under the name that older releases have.
int nvmlDeviceGetCurrentClocksThrottleReasons(Device /*device*/, Count* reasons) {
  return give("throttles", reasons);
}

int nvmlDeviceGetViolationStatus(Device /*device*/, int policy, Violation* held) {
  return give(policy == kThermalPolicy ? "hot_nanoseconds" : "capped_nanoseconds", &held->nanoseconds);
}

int nvmlDeviceGetComputeRunningProcesses_v3(Device /*device*/, unsigned* count, Process* processes) {
  if (!std::filesystem::exists(folder() / "processes")) return kNotSupported;
  *count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder() / "processes")) {
    const std::string id = entry.path().filename();
    if (const Count bytes = figure("processes/" + id).value_or(0); bytes > 0)
      processes[(*count)++] = {static_cast<unsigned>(std::stoul(id)), bytes, ~0U, ~0U};
  }
  return kSuccess;
}

int nvmlDeviceGetClockInfo(Device /*device*/, int clock, unsigned* megahertz) {
  return give(clock == kProcessorClock ? "clock" : "memory_clock", megahertz);
}

int nvmlDeviceGetTemperature(Device /*device*/, int /*sensor*/, unsigned* celsius) {
  return give("celsius", celsius);
}
int nvmlDeviceGetCurrPcieLinkWidth(Device /*device*/, unsigned* lanes) { return give("lanes", lanes); }
int nvmlDeviceGetMaxPcieLinkWidth(Device /*device*/, unsigned* lanes) { return give("most_lanes", lanes); }
int nvmlDeviceGetUtilizationRates(Device /*device*/, Utilization* busy) {
  return give("busy", &busy->processors);
}
int nvmlDeviceGetMemoryInfo(Device /*device*/, Memory* memory) { return give("free", &memory->free); }
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
