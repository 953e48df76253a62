#include <nlohmann/json.hpp>

#include "cmake/embedded.hpp"
#include "gate/report/reports.hpp"
#include "records/json.hpp"
#include "records/text.hpp"

namespace clgate {
namespace {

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
  makePrintable(data);
  std::string script;
  for (const char letter : dump(data)) {
    // No text can then end the script element.
    script += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  std::string page(embeddedFiles().at("report.html"));
  const std::string_view slot = "RUN_JSON";
  return page.replace(page.find(slot), slot.size(), script);
}

}  // namespace clgate
