#include "gate/fleet/outline.hpp"

#include <fmt/format.h>

#include <deque>
#include <future>
#include <thread>

#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"
#include "gate/fleet/run_stream.hpp"
#include "gate/report/privacy.hpp"
#include "gate/store/run_file.hpp"
#include "gate/store/sizes_in_messages.hpp"
#include "gate/supervise/interrupt.hpp"

namespace clgate::fleet {
namespace {

constexpr unsigned kMostReaders = 32;

std::string textAt(const Json& object, const char* key, const char* absent = "") {
  return oneLine(object.value(key, absent));
}

CardOutline cardFrom(const Json& device, StreamedCases cases) {
  if (!device.at("cases").is_array()) throw std::invalid_argument("a device's cases are no list");
  CardOutline card{device.get<DeviceRecord>(), std::move(cases.passed)};
  DeviceRecord& read = card.device;
  read.cases = std::move(cases.others);
  for (CaseRecord& record : read.cases) {
    readSizesFromMessage(record);
    withholdUserText(record);
  }
  for (std::string* text :
       {&read.key, &read.name, &read.board, &read.platform, &read.driver_version, &read.pci_address})
    *text = oneLine(*text);
  return card;
}

FindingOutline findingFrom(const Json& finding) {
  const auto cases = finding.value("cases", std::vector<std::string>{});
  FindingOutline read{.kind = textAt(finding, "kind"),
                      .effect = fromName<Verdict>(textAt(finding, "effect")),
                      .devices = {textAt(finding, "device")},
                      .cause = textAt(finding, "cause"),
                      .detail = firstLine(finding.value("detail", "")),
                      .cases = cases.size(),
                      .firstCase = cases.empty() ? "" : oneLine(cases.front())};
  for (const auto& [key, others] : finding.value("other_devices", CasesByDevice{}))
    read.devices.push_back(oneLine(key));
  if (finding.contains("impact")) read.impact = fromName<Impact>(textAt(finding, "impact"));
  if (isUserCase(read.firstCase)) {
    withholdUserText(read.cause);
    withholdUserText(read.detail);
  }
  // Figures differ on every machine, so they stay in the detail alone.
  if ((read.kind == "slower" || read.kind == "leaking") && read.cause == read.detail)
    read.cause = read.cause.substr(0, read.cause.find(": "));
  return read;
}

std::string selectionFrom(const Json& run) {
  std::string text = textAt(run, "tier", "unknown") + " tier";
  if (const auto filter = textAt(run, "filter", "*"); filter != "*")
    text += fmt::format(", narrowed by the filter \"{}\"", filter);
  if (const auto pattern = textAt(run, "device_pattern", "*"); pattern != "*")
    text += fmt::format(", only the devices \"{}\"", pattern);
  return text;
}

// Empty where nothing in the run speaks against an approval.
std::string objectionTo(const Outline& run) {
  if (!run.finished) return "it is unfinished";
  if (run.cards.empty()) return "it tested no device";
  for (const CardOutline& card : run.cards) {
    const auto count = [&](Outcome outcome) {
      return std::ranges::count(card.device.cases, outcome, &CaseRecord::outcome);
    };
    if (count(Outcome::not_run) > 0) return counted(count(Outcome::not_run), "case") + " did not run";
    if (card.passed.empty() && count(Outcome::pass) == 0) return "no case passed on " + card.device.name;
  }
  for (const FindingOutline& finding : run.findings) {
    if (finding.effect != Verdict::approved) return "it holds the finding: " + finding.cause;
  }
  return "";
}

Outline outlineFrom(StreamedRun streamed) {
  const Json& json = streamed.document;
  checkRunFormat(json);
  const Json host = json.value("host", Json::object());
  Outline run{.verdict = fromName<Verdict>(json.at("verdict").get<std::string>()),
              .reason = textAt(json, "reason", "the run gives no reason"),
              .host = textAt(host, "name"),
              .kindOfMachine = fmt::format("{} x {}", host.value("cores", 0U), textAt(host, "processor")),
              .started = textAt(json, "started"),
              .seconds = json.value("seconds", 0.0),
              .selection = selectionFrom(json),
              .installation = json.value("installation", Installation{})};
  run.finished = json.value("finished", run.verdict != Verdict::none) && !json.value("interrupted", false);
  for (const Json& device : json.at("devices").get_ref<const Json::array_t&>())
    run.cards.push_back(cardFrom(device, std::move(streamed.cases.at(run.cards.size()))));
  if (json.contains("findings")) {
    for (const Json& finding : json["findings"].get_ref<const Json::array_t&>())
      run.findings.push_back(findingFrom(finding));
  }
  const auto isUsersBuild = [](const FindingOutline& it) {
    return isUserCase(it.firstCase) && it.cause.ends_with(kUsersBuildFailure);
  };
  if (std::ranges::any_of(run.findings, isUsersBuild)) withholdUserText(run.reason);
  if (const auto objection = objectionTo(run); run.verdict == Verdict::approved && !objection.empty()) {
    run.verdict = Verdict::none;
    run.reason = "the run is marked as approved, but " + objection;
  }
  return run;
}

}  // namespace

Outline readOutline(const fs::path& file) try {
  return outlineFrom(streamRun(runFileOf(file)));
} catch (const std::runtime_error&) {
  // It names the file already.
  throw;
} catch (const std::exception& error) {
  throw std::runtime_error(fmt::format("cannot use {}: {}", file.string(), error.what()));
}

void readOutlines(const std::vector<std::string>& files,
                  const std::function<void(const std::string&, const Outline&)>& onRun,
                  const std::function<void(const std::string&, const std::string&)>& onUnreadable) {
  // One more than the cores, which then have work while the oldest run is handed over.
  const size_t readers = std::min(std::thread::hardware_concurrency(), kMostReaders) + 1;
  std::deque<std::future<Outline>> reading;
  for (size_t done = 0; done < files.size(); ++done) {
    if (wasInterrupted()) throw std::runtime_error("interrupted");
    while (reading.size() < std::min(readers, files.size() - done))
      reading.push_back(std::async(std::launch::async, readOutline, files[done + reading.size()]));
    std::optional<Outline> run;
    try {
      run = reading.front().get();
    } catch (const std::runtime_error& error) {
      onUnreadable(files[done], error.what());
    }
    reading.pop_front();
    if (run) onRun(files[done], *run);
  }
}

std::string oneLine(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return firstLine(text, 2000);
}

}  // namespace clgate::fleet
