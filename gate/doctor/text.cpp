#include "gate/doctor/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "core/records/json.hpp"
#include "core/system/text.hpp"
#include "gate/doctor/drivers.hpp"
#include "gate/doctor/examination.hpp"
#include "gate/doctor/program.hpp"
#include "gate/doctor/system.hpp"

namespace clgate::doctor {
namespace {

constexpr size_t kWholeLine = 1000;
constexpr size_t kSummaryLine = 220;
constexpr size_t kFindingsInSummary = 2;

// The label stands on the first line only.
std::string labelled(std::string label, const std::vector<std::string>& lines, size_t width = kWholeLine) {
  std::string text;
  for (const std::string& line : lines)
    text += fmt::format("  {:<12} {}\n", std::exchange(label, ""), firstLine(line, width));
  return text;
}

std::string severityLabel(const Diagnosis& found) {
  return found.severity == Severity::broken ? "BROKEN" : "WARNING";
}

// "compiler, on 2 x Card: clBuildProgram returned ...".
std::string headline(const Diagnosis& found) {
  std::map<std::string, size_t> counts;
  for (const std::string& device : found.devices) ++counts[firstLine(device, 80)];
  std::vector<std::string> devices;
  for (const auto& [device, count] : counts)
    devices.push_back(count == 1 ? device : fmt::format("{} x {}", count, device));
  std::string link = name(found.link);
  std::ranges::replace(link, '_', ' ');
  if (found.link == Link::cxx_runtime) link = "C++ runtime";
  return fmt::format("{}{}{}: {}", link, devices.empty() ? "" : ", on ", fmt::join(devices, ", "),
                     found.title);
}

std::string loaderText(const Loader& loader) {
  if (loader.kind == LoaderKind::none) return "loader: none\n";
  const auto withValues = [](std::vector<std::string> names) {
    for (std::string& each : names) each = variable(each) ? assignment(each) : each;
    return std::vector{names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))};
  };
  return fmt::format("loader: {} ({})\n", firstLine(loader.path), name(loader.kind)) +
         labelled("obeys", withValues(loader.obeys)) + labelled("ignores", withValues(loader.ignores));
}

std::string driverText(const Driver& driver) {
  std::string text = fmt::format("driver: {}{}{}\n", firstLine(driver.library),
                                 driver.library.empty() ? "from " : ", from ", firstLine(driver.source));
  for (const Platform& platform : driver.platforms) {
    for (const Device& device : platform.devices) {
      text += labelled(device.works ? "works" : "unusable",
                       {fmt::format("{} ({} {})", firstLine(labelOf(driver, device)),
                                    firstLine(platform.name), firstLine(device.driverVersion))});
    }
  }
  return deviceCount(driver.platforms) == 0 ? text + "  no device\n" : text;
}

std::string conclusion(const Examination& examination) {
  const auto& findings = examination.findings;
  const size_t broken = std::ranges::count(findings, Severity::broken, &Diagnosis::severity);
  if (broken > 0)
    return headline(findings.front()) +
           (broken == 1 ? "" : "; and " + counted(broken - 1, "more broken link"));
  size_t devices = 0;
  for (const Driver& driver : examination.drivers) devices += deviceCount(driver.platforms);
  return fmt::format("a kernel builds and runs on {}{}", counted(devices, "device"),
                     findings.empty() ? "" : "; " + counted(findings.size(), "warning"));
}

std::string useOf(const ProgramDevice& device) {
  if (device.hasLaunches) return "launches";
  return device.hasContext ? "context" : "listed";
}

std::string conclusion(const ProgramExamination& examination) {
  if (!examination.isHealthy()) return headline(examination.findings.front());
  const auto& used = std::ranges::max(examination.devices, {}, [](const ProgramDevice& it) {
    return std::pair(it.hasLaunches, it.hasContext);
  });
  return fmt::format(fmt::runtime(used.hasLaunches ? "the program launches kernels on {}"
                                                   : "the program gets {}, and launches no kernel"),
                     used.device.name);
}

std::string findingsAndConclusion(const auto& examination) {
  std::string text;
  for (const Diagnosis& found : examination.findings) {
    text += fmt::format("\n{} {}\n", severityLabel(found), firstLine(headline(found), kWholeLine));
    text += labelled("observed", found.observed) + labelled("likely", found.likely) +
            labelled("next step", found.next_steps);
  }
  return text + fmt::format("\n{}: {}\n", examination.isHealthy() ? "HEALTHY" : "BROKEN",
                            firstLine(conclusion(examination), kWholeLine));
}

Json driverJson(const Driver& driver) {
  Json devices = Json::array();
  for (const Platform& platform : driver.platforms) {
    for (const Device& device : platform.devices) {
      devices.push_back({{"name", device.name},
                         {"platform", platform.name},
                         {"driver_version", device.driverVersion},
                         {"works", device.works}});
    }
  }
  return {
      {"source", driver.source}, {"library", driver.library}, {"path", driver.path}, {"devices", devices}};
}

Json variablesJson(const std::vector<std::string>& names) {
  Json values = Json::object();
  for (const std::string& each : names) values[each] = variable(each) ? Json(*variable(each)) : Json(nullptr);
  return values;
}

}  // namespace

std::string examinationText(const Examination& examination) {
  std::string text = loaderText(examination.loader);
  for (const Driver& driver : examination.drivers) text += driverText(driver);
  return text + findingsAndConclusion(examination);
}

std::string examinationText(const ProgramExamination& examination) {
  std::string text = fmt::format("program: {}\n", examination.ending);
  for (const std::string& loader : examination.trace.loaders)
    text += fmt::format("loader: {}\n", firstLine(loader));
  if (examination.trace.loaders.empty()) text += "loader: none\n";
  std::map<std::string, std::string> drivers;
  for (const ProgramDevice& it : examination.devices) {
    drivers[it.device.library] +=
        labelled(useOf(it), {fmt::format("{} ({} {})", firstLine(it.device.name),
                                         firstLine(it.device.platform), firstLine(it.device.driverVersion))});
  }
  for (const TriedDriver& driver : examination.trace.drivers) {
    const auto isIt = [&](const auto& known) {
      return fs::path(known.first).filename() == fs::path(driver.library).filename();
    };
    if (std::ranges::none_of(drivers, isIt))
      drivers[driver.library] = driver.error.empty() ? "  not used\n" : "  does not load\n";
  }
  for (const auto& [library, lines] : drivers)
    text += fmt::format("driver: {}\n{}", firstLine(library), lines);
  return text + findingsAndConclusion(examination);
}

std::string examinationJson(const ProgramExamination& examination) {
  Json drivers = Json::array();
  for (const TriedDriver& driver : examination.trace.drivers)
    drivers.push_back({{"library", driver.library}, {"loads", driver.error.empty()}});
  Json devices = Json::array();
  for (const ProgramDevice& it : examination.devices) {
    devices.push_back({{"name", it.device.name},
                       {"platform", it.device.platform},
                       {"driver_version", it.device.driverVersion},
                       {"library", it.device.library},
                       {"use", useOf(it)}});
  }
  const Json json{{"format", 1},
                  {"healthy", examination.isHealthy()},
                  {"reason", conclusion(examination)},
                  {"program", examination.ending},
                  {"loaders", examination.trace.loaders},
                  {"drivers", drivers},
                  {"devices", devices},
                  {"findings", examination.findings}};
  return dump(json, 1) + "\n";
}

std::string examinationJson(const Examination& examination) {
  const Loader& loader = examination.loader;
  Json drivers = Json::array();
  for (const Driver& driver : examination.drivers) drivers.push_back(driverJson(driver));
  const Json json{{"format", 1},
                  {"healthy", examination.isHealthy()},
                  {"reason", conclusion(examination)},
                  {"loader",
                   {{"path", loader.path},
                    {"kind", name(loader.kind)},
                    {"obeys", variablesJson(loader.obeys)},
                    {"ignores", variablesJson(loader.ignores)}}},
                  {"drivers", drivers},
                  {"findings", examination.findings}};
  return dump(json, 1) + "\n";
}

std::string summaryOf(const RunRecord& run) {
  if (!run.examined) return "";
  const std::vector<Diagnosis>& findings = run.doctor;
  const size_t broken = std::ranges::count(findings, Severity::broken, &Diagnosis::severity);
  std::string text = broken == 0 ? "doctor: no broken link in the set-up\n" : "doctor\n";
  const size_t shown = std::min(broken == 0 ? findings.size() : broken, kFindingsInSummary);
  for (size_t i = 0; i < shown; ++i) {
    const Diagnosis& found = findings[i];
    text += labelled(severityLabel(found), {headline(found)}, kSummaryLine);
    if (i == 0 && !found.likely.empty()) text += labelled("likely", {found.likely.front()}, kSummaryLine);
    if (i == 0 && !found.next_steps.empty())
      text += labelled("next step", {found.next_steps.front()}, kSummaryLine);
  }
  if (shown < findings.size())
    text += fmt::format("  and {} in the report\n", counted(findings.size() - shown, "more finding"));
  return text;
}

}  // namespace clgate::doctor
