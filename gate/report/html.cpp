#include <nlohmann/json.hpp>

#include "cmake/embedded.hpp"
#include "core/records/json.hpp"
#include "core/system/text.hpp"
#include "gate/report/reports.hpp"
#include "gate/report/wording.hpp"
#include "gate/verdict/reason.hpp"

namespace clgate {
namespace {

// A comment in each page, and the file that takes its place.
constexpr auto kSharedParts = std::to_array<std::pair<std::string_view, const char*>>({
    {"<!-- page_head.html -->\n", "page_head.html"},
    {"/* page.css */", "page.css"},
    {"/* page.js */", "page.js"},
});

void makePrintable(Json& value) {
  if (value.is_string()) value = printable(value.get_ref<std::string&>());
  if (value.is_object()) value.erase("kept");
  if (value.is_structured()) std::for_each(value.begin(), value.end(), makePrintable);
}

}  // namespace

// The page draws itself from the run's JSON, and puts text into the document only as text nodes.
std::string htmlText(const RunRecord& run) {
  Json data = run;
  for (size_t i = 0; i < run.devices.size(); ++i)
    data["devices"][i]["label"] = deviceLabel(run, run.devices[i]);
  for (size_t i = 0; i < run.judgement.findings.size(); ++i) {
    data["findings"][i]["label"] = labelOf(run.judgement.findings[i]);
    data["findings"][i]["extent"] = extentOf(run.judgement.findings[i], run);
  }
  data["tally"] = "In the way: " + countsByLabel(findingsInTheWay(run));
  data["drivers"] = Json::array();
  for (const DriverLine& line : driverLines(run)) data["drivers"].push_back({line.devices, line.driver});
  makePrintable(data);
  return pageWith("report.html", dump(data));
}

std::string pageWith(const char* pageName, const std::string& json) {
  std::string blank(embeddedFiles().at(pageName));
  for (const auto& [slot, shared] : kSharedParts)
    blank.replace(blank.find(slot), slot.size(), embeddedFiles().at(shared));
  const std::string_view slot = "RUN_JSON";
  const size_t slotAt = blank.find(slot);
  std::string page(blank.substr(0, slotAt));
  page.reserve(blank.size() + json.size());
  for (const char letter : json) {
    // No text can then end the script element.
    page += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  page += blank.substr(slotAt + slot.size());
  return page;
}

}  // namespace clgate
