#include "gate/store/sizes_in_messages.hpp"

#include <sstream>

namespace clgate {
namespace {

// How the check's line starts, up to its counts.
std::string lineStartOf(const std::string& signature) {
  for (const std::string_view ending : {": wrong values", ": differs from the recording"}) {
    if (signature.ends_with(ending)) return signature.substr(0, signature.size() - ending.size()) + ": ";
  }
  return signature + ": ";
}

}  // namespace

void readSizesFromMessage(CaseRecord& record) {
  if (record.outcome != Outcome::fail || !record.sizes.empty()) return;
  // Such a message ends in "and 6 more".
  const bool isCut = record.message.ends_with(" more");
  for (const std::string& signature : record.signatures) {
    const std::string start = lineStartOf(signature);
    FailureSize all{.signature = signature, .checks = 0};
    std::istringstream lines(record.message);
    for (std::string line, of; std::getline(lines, line);) {
      FailureSize one;
      if (line.starts_with(start) &&
          std::istringstream(line.substr(start.size())) >> one.wrong >> of >> one.total && of == "of")
        all.addCheck(one);
    }
    if (all.checks == 0) continue;
    if (isCut) all.checks = 0;
    record.sizes.push_back(all);
  }
}

}  // namespace clgate
