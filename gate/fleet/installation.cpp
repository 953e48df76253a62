#include "gate/fleet/installation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <cstdio>
#include <fstream>
#include <set>
#include <sstream>

#include "core/system/inspect.hpp"
#include "core/system/text.hpp"
#include "core/system/vendor_files.hpp"
#include "gate/vendors/vendors.hpp"

namespace clgate::fleet {
namespace {

using Paths = std::vector<fs::path>;

constexpr const char* kNotFound = "not found";

// An update of these libraries does not count as a change of driver.
constexpr const char* kGeneralLibraries =
    "@(lib)@(c|m|dl|rt|util|pthread|resolv|nsl|nss_*|gcc_s|stdc++|gmp|mpfr|z|z3|zstd|lzma|bz2|xml2|icu*|"
    "iconv|tinfo*|ncurses*|edit|ffi|bsd|md|udev|cap|expat|elf|numa|ssl|crypto|OpenCL)@(.so*|-*)";

constexpr std::string_view kLoaded = "loaded ";
constexpr std::string_view kFolder = "folder ";
constexpr const char* kCards = "the cards on the bus";

std::vector<std::string> pieces(std::istream&& stream, char separator) {
  std::vector<std::string> found;
  for (std::string piece; std::getline(stream, piece, separator);) {
    if (!piece.empty()) found.push_back(piece);
  }
  return found;
}

// The entries of a variable such as LD_LIBRARY_PATH.
std::vector<std::string> listedIn(const char* name) {
  return pieces(std::istringstream(variable(name).value_or("")), ':');
}

// Enough for a vendor file, or for a library's headers and build id. Empty for what is no readable file.
std::string headOf(const fs::path& file) { return startOf(file, 4096).value_or(""); }

std::string topLineOf(const fs::path& file) {
  const std::string head = headOf(file);
  return head.substr(0, head.find('\n'));
}

// Every file that the dynamic linker could take for a bare name, in its order.
Paths linkableFiles(const fs::path& root) {
  Paths files;
  const auto addFolder = [&](const fs::path& folder) {
    std::ranges::move(entriesOf(folder), std::back_inserter(files));
  };
  std::ranges::for_each(listedIn("LD_LIBRARY_PATH"), addFolder);
  // Each format of the cache holds its paths as C strings.
  for (const std::string& text : pieces(std::ifstream(root / "etc/ld.so.cache", std::ios::binary), '\0')) {
    if (text.starts_with('/') && text.find(".so") != std::string::npos) files.emplace_back(text);
  }
  for (const char* folder : {"usr/lib/x86_64-linux-gnu", "usr/lib/aarch64-linux-gnu", "usr/lib64", "usr/lib"})
    addFolder(root / folder);
  return files;
}

Paths matching(Paths files, const std::string& pattern) {
  std::erase_if(files, [&](const fs::path& file) { return !globMatches(pattern, file.filename()); });
  return files;
}

// A stamp is the text that identifies a part's version. All the candidate files count, as the linker passes
// over one of another architecture.
std::string stampOf(const Paths& candidates) {
  std::vector<std::string> stamps;
  std::set<fs::path> seen;
  for (const fs::path& candidate : candidates) {
    std::error_code absent;
    const fs::path file = fs::canonical(candidate, absent);
    struct stat facts {};
    if (stat(file.c_str(), &facts) != 0 || !seen.insert(file).second) continue;
    stamps.push_back(fmt::format("{} ({} bytes, modified {}.{:09}, head {})", file.string(), facts.st_size,
                                 facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec, digest(headOf(file))));
  }
  return stamps.empty() ? kNotFound : fmt::format("{}", fmt::join(stamps, ", "));
}

std::string folderStamp(const fs::path& folder) {
  std::string names;
  std::string times;
  uintmax_t bytes = 0;
  for (const fs::path& file : entriesOf(folder)) {
    struct stat facts {};
    if (stat(file.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) continue;
    bytes += facts.st_size;
    names += fmt::format("{} {}\n", file.filename().string(), facts.st_size);
    times += fmt::format("{} ", facts.st_mtim.tv_sec);
  }
  return fmt::format("files ({} bytes, modified {}, head {})", bytes, digest(times), digest(names));
}

void addFoldersOf(const fs::path& library, Installation& parts) {
  std::error_code absent;
  const fs::path file = fs::canonical(library, absent);
  for (const Vendor& vendor : vendors()) {
    if (!vendor.ownsLibrary(file)) continue;
    for (const std::string& folder : vendor.folders) {
      const fs::path place = (file.parent_path() / folder).lexically_normal();
      if (fs::is_directory(place, absent))
        parts[printable(fmt::format("{}{} of {}", kFolder, folder, file.filename().string()))] =
            folderStamp(place);
    }
  }
}

// Such as "0x10de:0x2330 0x10de:0x2330".
std::string cardsOnTheBus(const fs::path& root) {
  std::multiset<std::string> cards;
  for (const fs::path& device : entriesOf(root / "sys/bus/pci/devices")) {
    if (globMatches("0x@(03|12)*", topLineOf(device / "class")) && !isThere(device / "physfn"))
      cards.insert(topLineOf(device / "vendor") + ":" + topLineOf(device / "device"));
  }
  return fmt::format("{}", fmt::join(cards, " "));
}

// A stamp's size and head for each of its files, without places and times. Any other stamp is its own.
std::vector<std::string> contentsOf(const std::string& stamp) {
  constexpr size_t kLongestFacts = 160;
  std::vector<std::string> contents;
  for (size_t at = stamp.find('('); at != std::string::npos; at = stamp.find('(', at + 1)) {
    std::array<char, 21> bytes{};
    std::array<char, 65> head{};
    char end = 0;
    std::sscanf(stamp.substr(at, kLongestFacts).c_str(),
                "(%20[0-9] bytes, modified %*40[^,], head %64[0-9A-Za-z_]%c", bytes.data(), head.data(),
                &end);
    if (end == ')') contents.push_back(fmt::format("{} {}", bytes.data(), head.data()));
  }
  return contents.empty() ? std::vector{stamp} : contents;
}

// Another version of a library that lies further down the search path is no change.
bool haveSameContent(const std::vector<std::string>& one, const std::vector<std::string>& other) {
  const std::set<std::string> ones(one.begin(), one.end());
  const std::set<std::string> others(other.begin(), other.end());
  return one.front() == other.front() &&
         (std::ranges::includes(ones, others) || std::ranges::includes(others, ones));
}

// By role and file name, such as "driver libpocl.so.2".
std::map<std::string, std::vector<std::string>> driverContents(const Installation& installation) {
  std::map<std::string, std::vector<std::string>> contents;
  for (const auto& [part, stamp] : installation) {
    if (part == "machine" || part == kCards || part.starts_with("loader ")) continue;
    const bool namesPath = part.find('/') != std::string::npos && !part.starts_with(kFolder);
    const std::string place =
        namesPath ? part.substr(0, part.find(' ') + 1) + part.substr(part.rfind('/') + 1) : part;
    std::ranges::copy(contentsOf(stamp), std::back_inserter(contents[place]));
  }
  return contents;
}

// The libraries that either loader would open.
std::vector<std::string> driverNames(const fs::path& root) {
  const DriverSources sources =
      findDriverSources(LoaderRules::either, root / fs::path(kUsualVendorFolder).relative_path(), variable);
  std::vector<std::string> names = sources.listedLibraries;
  names.push_back(sources.chosenLibrary.value_or(""));
  for (const fs::path& file : sources.files) names.push_back(topLineOf(file));
  for (const fs::path& folder : sources.folders) {
    for (const fs::path& file : entriesOf(folder, "*.icd")) names.push_back(topLineOf(file));
  }
  std::erase(names, "");
  return names;
}

}  // namespace

Installation currentInstallation(const fs::path& root) {
  const Paths linkable = linkableFiles(root);
  Installation parts;
  const auto addLibrary = [&](const std::string& role, const std::string& library) {
    const bool isPath = library.find('/') != std::string::npos;
    parts[printable(role + " " + library)] =
        printable(stampOf(isPath ? Paths{library} : matching(linkable, library)));
  };
  addLibrary("loader", "libOpenCL.so.1");
  for (const std::string& layer : listedIn("OPENCL_LAYERS")) addLibrary("layer", layer);
  for (const std::string& driver : driverNames(root)) {
    addLibrary("driver", driver);
    const fs::path file = driver;
    const Paths found = file.has_parent_path() ? Paths{file} : matching(linkable, driver);
    if (!found.empty()) addFoldersOf(found.front(), parts);
    for (const Vendor& vendor : vendors()) {
      if (!vendor.ownsLibrary(file)) continue;
      Paths nearby = entriesOf(file.parent_path());
      nearby.insert(nearby.end(), linkable.begin(), linkable.end());
      for (const std::string& pattern : vendor.companionLibraries) {
        parts[printable(fmt::format("library {} of {}", pattern, file.filename().string()))] =
            printable(stampOf(matching(nearby, pattern)));
      }
    }
  }

  utsname system{};
  uname(&system);
  parts["machine"] = printable(system.nodename);
  if (const std::string cards = cardsOnTheBus(root); !cards.empty()) parts[kCards] = printable(cards);
  for (const Vendor& vendor : gpuVendors()) {
    for (const std::string& kernelModule : vendor.gpus->kernelModules) {
      const fs::path folder = root / "sys/module" / kernelModule;
      if (!isThere(folder)) continue;
      // A module that comes with the kernel has no version of its own.
      const std::string version = topLineOf(folder / "version");
      parts["kernel module " + kernelModule] = printable(version.empty() ? system.release : version);
    }
  }
  return parts;
}

Installation loadedParts(const std::set<std::string>& libraries) {
  Installation parts;
  for (const std::string& library : libraries) {
    if (library == printable(library) && !globMatches(kGeneralLibraries, fs::path(library).filename()))
      parts[std::string(kLoaded) + library] = printable(stampOf({library}));
  }
  return parts;
}

Installation currentLike(const Installation& earlier) {
  std::set<std::string> libraries;
  for (const auto& [part, stamp] : earlier) {
    if (part.starts_with(kLoaded)) libraries.insert(part.substr(kLoaded.size()));
  }
  Installation parts = currentInstallation();
  // Release 0.1.0 did not record these.
  std::erase_if(parts, [&](const auto& part) {
    return (part.first.starts_with(kFolder) || part.first == kCards) && !earlier.contains(part.first);
  });
  parts.merge(loadedParts(libraries));
  return parts;
}

bool holdsTheSameDrivers(const Installation& before, const Installation& now) {
  if (!holdsADriver(before) || !holdsADriver(now)) return false;
  const auto earlier = driverContents(before);
  const auto later = driverContents(now);
  const auto isLoaded = [](const auto& part) { return part.first.starts_with(kLoaded); };
  const bool knewLoaded = std::ranges::any_of(earlier, isLoaded);
  // What is loaded depends on which devices were tested, so less of it is no change.
  const auto isKept = [&](const auto& part) {
    return later.contains(part.first) ? haveSameContent(part.second, later.at(part.first)) : isLoaded(part);
  };
  const auto intrudes = [&](const auto& part) {
    return !earlier.contains(part.first) &&
           (part.first.starts_with("layer ") || (knewLoaded && isLoaded(part)));
  };
  return std::ranges::all_of(earlier, isKept) && std::ranges::none_of(later, intrudes);
}

bool holdsADriver(const Installation& installation) {
  return std::ranges::any_of(installation, [](const auto& part) {
    return part.first.starts_with("driver ") && part.second != kNotFound;
  });
}

std::vector<std::string> differences(const Installation& before, const Installation& now) {
  std::vector<std::string> changes;
  for (const auto& [part, stamp] : before) {
    const auto current = now.find(part);
    if (current == now.end()) {
      changes.push_back(part + " is gone");
    } else if (current->second != stamp) {
      changes.push_back(fmt::format("{} was {}, and is {}", part, stamp, current->second));
    }
  }
  for (const auto& [part, stamp] : now) {
    if (!before.contains(part)) changes.push_back(part + " is new");
  }
  std::ranges::sort(changes);
  return changes;
}

}  // namespace clgate::fleet
