#include "gate/history/history.hpp"

#include <iostream>

#include "core/system/text.hpp"
#include "gate/commands/commands.hpp"
#include "gate/report/reports.hpp"

namespace clgate {

int historyCommand(const std::vector<std::string>& places, bool asJson, const std::string& out) {
  const history::History found = history::readHistory(places);
  if (found.runs.empty()) throw std::runtime_error(found.unreadable.at(0));
  const std::string json = asJson || !out.empty() ? history::historyJson(found) : "";
  if (!out.empty()) writeMergedReports("history", json, out);
  std::cout << (asJson ? json : history::historyText(found));
  if (!asJson && !out.empty())
    std::cout << "report: " << fleet::oneLine(fs::path(out) / "history.html") << "\n";
  std::cout.flush();
  for (const std::string& why : found.unreadable) std::cerr << "left out: " << why << "\n";
  return found.unreadable.empty() ? 0 : static_cast<int>(Verdict::none);
}

}  // namespace clgate
