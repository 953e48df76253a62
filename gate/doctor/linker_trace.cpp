#include "gate/doctor/linker_trace.hpp"

#include <fmt/format.h>

#include <set>

#include "core/records/probe_protocol.hpp"
#include "core/system/text.hpp"
#include "gate/doctor/system.hpp"
#include "gate/vendors/vendors.hpp"

namespace clgate::doctor {
namespace {

constexpr size_t kShownOutputLines = 4;
constexpr size_t kMostSuspects = 6;

std::string baseName(const std::string& path) { return fs::path(path).filename(); }

bool belongsToACompiler(const std::string& library) {
  const auto matches = [&](const std::string& glob) { return globMatchesAnyCase(glob, baseName(library)); };
  return matches("*clang*") || matches("*llvm*") || std::ranges::any_of(vendors(), [&](const Vendor& vendor) {
           return std::ranges::any_of(vendor.compilerLibraries, matches);
         });
}

// The library that `suspect` needs and that the dynamic linker does not find, or else the suspect itself.
std::string culpritOf(const Attempt& suspect, const std::string& message) {
  return baseName(contains(message, "No such file") ? message.substr(0, message.find(": ")) : suspect.name);
}

Clues cluesAbout(const std::vector<Attempt>& suspects, const Prober& prober) {
  // The driver kept the dynamic linker's message to itself, so the attempt is repeated.
  const auto repeats = sideBySide(suspects, [&](const Attempt& attempt) {
    return prober.run({probe_protocol::kOpen, isThere(attempt.lastTried) ? attempt.lastTried : attempt.name});
  });
  Clues clues;
  for (size_t i = 0; i < suspects.size(); ++i) {
    if (!repeats[i].broken) continue;
    const Attempt& suspect = suspects[i];
    if (clues.empty()) {
      const std::string library = culpritOf(suspect, repeats[i].broken->what);
      clues.push_back(
          {"the driver could not load " + library, "the driver needs " + library + " for this step",
           library == baseName(suspect.name) && isThere(suspect.lastTried)
               ? fmt::format("replace {} with the driver's own, or take its folder off LD_LIBRARY_PATH",
                             suspect.lastTried)
               : fmt::format("install {}, of the driver's own version, and run ldconfig", library)});
      clues.push_back({.step = containerAdvice(library)});
    }
    clues.push_back({"the dynamic linker says: " + repeats[i].broken->what});
  }
  return clues;
}

}  // namespace

std::optional<std::string> tracedText(const std::string& line) {
  const size_t end = line.find_first_not_of(" 0123456789");
  if (end == 0 || end == std::string::npos || line.compare(end, 2, ":\t") != 0) return std::nullopt;
  return trimmed(line.substr(end + 2));
}

std::string fileNamedIn(const std::string& text) {
  const size_t start = text.find('=') + 1;
  return text.substr(start, text.find(" [", start) - start);
}

std::vector<Attempt> failedAttempts(const std::string& output) {
  std::vector<Attempt> attempts;
  std::set<std::string> opened;
  Link reached = Link::loader;
  for (const std::string& line : splitAt(output, '\n')) {
    if (line.starts_with(probe_protocol::kLinkMark)) {
      const auto names = namesOf(reached);
      const auto found =
          std::ranges::find(names, line.substr(std::string_view(probe_protocol::kLinkMark).size()));
      if (found != names.end()) reached = static_cast<Link>(found - names.begin());
    }
    const std::string text = tracedText(line).value_or("");
    if (text.starts_with("opening file=")) opened.insert(baseName(fileNamedIn(text)));
    if (text.starts_with("file=") && contains(text, "dynamically loaded by") &&
        !contains(text, probe_protocol::kProgram)) {
      const std::string library = fileNamedIn(text);
      std::erase_if(attempts, [&](const Attempt& earlier) { return earlier.name == library; });
      attempts.push_back({library, contains(library, "/") ? library : "", reached});
    }
    if (text.starts_with("trying file=") && !attempts.empty() &&
        baseName(fileNamedIn(text)) == attempts.back().name)
      attempts.back().lastTried = fileNamedIn(text);
  }
  std::erase_if(attempts, [&](const Attempt& attempt) { return opened.contains(baseName(attempt.name)); });
  return attempts;
}

Clues driverOutput(const std::string& output) {
  Clues printed;
  for (const std::string& line : splitAt(output, '\n')) {
    if (trimmed(line).empty() || tracedText(line) || line.starts_with(probe_protocol::kLinkMark)) continue;
    if (printed.size() == kShownOutputLines) printed.erase(printed.begin());
    printed.push_back({"it printed: " + firstLine(line)});
  }
  return printed;
}

Clues missingLibraries(const Probed& traced, const Prober& prober) {
  const Link broken = traced.broken ? traced.broken->link : Link::device;
  auto suspects = failedAttempts(traced.output);
  const auto rank = [&](const Attempt& attempt) {
    const bool isCompilers = broken >= Link::context && belongsToACompiler(attempt.name);
    return std::array{isThere(attempt.lastTried), isCompilers,
                      broken >= Link::context && attempt.during == broken};
  };
  std::erase_if(suspects, [&](const Attempt& attempt) { return rank(attempt) == std::array<bool, 3>{}; });
  std::ranges::stable_sort(suspects, std::greater{}, rank);
  suspects.resize(std::min(suspects.size(), kMostSuspects));

  return cluesAbout(suspects, prober);
}

Clues missingCompiler(const Vendor& vendor, const Probed& traced, const Prober& prober) {
  auto suspects = failedAttempts(traced.output);
  std::erase_if(suspects, [&](const Attempt& attempt) {
    return !anyGlobMatches(vendor.compilerLibraries, baseName(attempt.name));
  });
  return cluesAbout(suspects, prober);
}

std::string containerAdvice(const std::string& library) {
  const char* where = inContainer() ? "this is a container" : "in a container";
  for (const Vendor& vendor : vendors()) {
    if (vendor.containerToolkit && containsAny(library, vendor.containerToolkit->libraries))
      return fmt::format("{}: the host's {} must be passed in. {}", where, library,
                         vendor.containerToolkit->advice);
  }
  if (!inContainer()) return "";
  return fmt::format("{}: add {} and what it needs to the image, or mount the host's", where, library);
}

}  // namespace clgate::doctor
