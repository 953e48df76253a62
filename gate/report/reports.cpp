#include "gate/report/reports.hpp"

#include <fmt/format.h>

#include "core/system/text.hpp"
#include "gate/store/output_folder.hpp"
#include "gate/store/run_file.hpp"

namespace clgate {

std::string verdictLine(Verdict verdict, const std::string& reason) {
  constexpr std::array kWords{"APPROVED", "BLOCKED", "NO VERDICT"};
  std::string line = printable(reason);
  std::ranges::replace(line, '\n', ' ');
  return fmt::format("{}: {}", kWords.at(static_cast<size_t>(verdict)), line);
}

std::string deviceLabel(const RunRecord& run, const DeviceRecord& device) {
  auto shown = firstLine(device.name, 80);
  if (std::ranges::count(run.devices, device.name, &DeviceRecord::name) == 1) return shown;
  const bool byAddress = std::ranges::count(run.devices, device.pci_address, &DeviceRecord::pci_address) == 1;
  return fmt::format("{} [{}]", shown, firstLine(byAddress ? device.pci_address : device.key));
}

void writeReports(const RunRecord& run, const fs::path& folder) {
  writeAtomically(folder / kReportFile, htmlText(run));
  writeAtomically(folder / kJunitFile, junitText(run));
  writeAtomically(folder / kMetricsFile, metricsText(run));
  writeAtomically(folder / kRunFile, runText(run));
}

}  // namespace clgate
