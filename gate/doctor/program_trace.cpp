#include "gate/doctor/program_trace.hpp"

#include <fmt/format.h>

#include <fstream>

#include "core/records/sightings.hpp"
#include "gate/doctor/linker_trace.hpp"
#include "gate/doctor/system.hpp"

namespace clgate::doctor {
namespace {

constexpr size_t kMostSearchedBytes = 32 << 20;

bool isLoaderFile(const fs::path& file) { return file.filename().string().starts_with("libOpenCL"); }

std::string textAfter(const std::string& text, std::string_view mark) {
  const size_t at = text.find(mark);
  return at == std::string::npos ? "" : text.substr(at + mark.size());
}

// A process loads a library of one name only once, so the program's copy serves the driver too.
Clues olderCopies(const TriedDriver& driver, const std::vector<fs::path>& loaded) {
  const std::string symbol = textAfter(driver.error, "undefined symbol: ");
  const auto holdsSymbol = [&](const fs::path& file) {
    return contains(startOf(file, kMostSearchedBytes).value_or(""), symbol.substr(0, symbol.find(',')));
  };
  const fs::path folder = fs::path(driver.library).parent_path();
  for (const fs::path& file : symbol.empty() ? std::vector<fs::path>{} : loaded) {
    for (const fs::path& own : {folder / file.filename(), folder.parent_path() / file.filename()}) {
      if (!holdsSymbol(own) || holdsSymbol(file)) continue;
      return {{fmt::format("the program had loaded {}, which lacks that symbol; {} has it", file.string(),
                           own.string()),
               "the program's copy of that library is older than the driver needs",
               fmt::format("start the program with LD_PRELOAD={}, or upgrade its copy", own.string())}};
    }
  }
  return {{"", "the driver, or a library that it needs, is missing or does not fit those of the program",
           "run `clgate doctor` to see whether the driver loads on its own"}};
}

class ProcessTraceReader {
 public:
  explicit ProcessTraceReader(ProgramTrace& trace) : trace_(trace) {}

  void read(const std::string& text) {
    const bool namesFile = text.starts_with("file=");
    if (namesFile && isLoaderFile(fileNamedIn(text))) trace_.hasLookedForLoader = true;
    if (const fs::path file = textAfter(text, "calling init: "); !file.empty()) {
      loaded_.push_back(file);
      if (isLoaderFile(file)) trace_.loaders.insert(file);
    }
    if (const std::string opener = textAfter(text, "dynamically loaded by "); !opener.empty()) {
      endAttempt();
      // The capture library opens drivers for a loader that has no layers.
      const fs::path by = opener.substr(0, opener.find(" ["));
      if ((isLoaderFile(by) || by == watch::library()) && fileNamedIn(text) != watch::library())
        attempt_ = {.library = fileNamedIn(text)};
    }
    if (!attempt_) return;
    // Only a library that is whole gets initialized. One that was loaded before is just opened.
    const bool isWhole = text.starts_with("calling init: ") || text.starts_with("opening file=");
    if (isWhole) attempt_->error.clear();
    if (isWhole || contains(text, "destroying link map")) return endAttempt();
    if (text.ends_with(" (fatal)")) {
      attempt_->error = text.substr(0, text.rfind(' '));
      return endAttempt();
    }
    if (namesFile) attempt_->error = fileNamedIn(text) + " cannot be loaded";
  }

  void endAttempt() {
    if (attempt_ && std::ranges::count(trace_.drivers, attempt_->library, &TriedDriver::library) == 0) {
      if (!attempt_->error.empty()) attempt_->clues = olderCopies(*attempt_, loaded_);
      trace_.drivers.push_back(*attempt_);
    }
    attempt_.reset();
  }

 private:
  ProgramTrace& trace_;
  std::vector<fs::path> loaded_;
  std::optional<TriedDriver> attempt_;
};

}  // namespace

ProgramTrace readProgramTrace(const std::vector<fs::path>& files) {
  ProgramTrace trace;
  for (const fs::path& file : files) {
    ProcessTraceReader reader(trace);
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) reader.read(tracedText(line).value_or(""));
    reader.endAttempt();
  }
  return trace;
}

}  // namespace clgate::doctor
