#include "gate/fleet/installation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <fstream>
#include <set>
#include <sstream>

#include <regex>
#include "core/system/text.hpp"

namespace clgate::fleet {
namespace {

using Paths = std::vector<fs::path>;

constexpr const char* kNotFound = "not found";
constexpr std::array kKernelModules{"nvidia", "amdgpu", "i915", "xe"};

// A driver's compiler and runtime come in libraries that can be upgraded, or lost, without it.
constexpr auto kCompanions = std::to_array<std::pair<const char*, const char*>>({
    {"libnvidia-opencl*", "libnvidia-nvvm*:libnvidia-ptxjitcompiler*:libnvidia-gpucomp*:libcuda.so.1"},
    {"libamdocl*", "libamd_comgr*:libhsa-runtime64*"},
    {"libigdrcl*", "libigc.so*:libigdfcl*:libigdgmm*:libopencl-clang*"},
    {"libintelocl*", "libcommon_clang*:libtbb.so*"},
    {"libpocl*", "libLLVM*.so*:libclang-cpp*"},
    {"lib*OpenCL*", "libLLVM*.so*:libclang-cpp*"},
});

// Folders of plug-ins, headers and built-in functions, from the folder of the driver's library.
constexpr auto kDriverFolders = std::to_array<std::pair<const char*, const char*>>({
    {"libpocl*", "pocl:../share/pocl:../share/pocl/include:../../share/pocl:../../share/pocl/include"},
    {"libintelocl*", "../intel-ocl-cpu"},
});

// An update of these is no change of driver.
constexpr const char* kGeneralLibraries =
    "lib@(c|m|dl|rt|util|pthread|resolv|nsl|nss_*|gcc_s|stdc++|gmp|mpfr|z|z3|zstd|lzma|bz2|xml2|icu*|iconv|"
    "tinfo*|"
    "ncurses*|edit|ffi|bsd|md|udev|cap|expat|elf|numa|ssl|crypto|OpenCL)@(.so*|-*)";

constexpr std::string_view kLoaded = "loaded ";
constexpr std::string_view kFolder = "folder ";
constexpr const char* kCards = "the cards on the bus";

std::string variableText(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<std::string> pieces(std::istream&& stream, char separator) {
  std::vector<std::string> found;
  for (std::string piece; std::getline(stream, piece, separator);) {
    if (!piece.empty()) found.push_back(piece);
  }
  return found;
}

std::vector<std::string> listed(const std::string& list) { return pieces(std::istringstream(list), ':'); }

// Enough for a vendor file, or for a library's headers and build id. Empty for what is no readable file.
std::string headOf(const fs::path& file) {
  std::error_code absent;
  if (!fs::is_regular_file(file, absent)) return "";
  std::array<char, 4096> head{};
  std::ifstream stream(file, std::ios::binary);
  stream.read(head.data(), head.size());
  return {head.data(), static_cast<size_t>(stream.gcount())};
}

std::string topLineOf(const fs::path& file) {
  const std::string head = headOf(file);
  return head.substr(0, head.find('\n'));
}

Paths entriesOf(const fs::path& folder) {
  std::error_code absent;
  Paths entries(fs::directory_iterator(folder, absent), fs::directory_iterator{});
  std::ranges::sort(entries);
  return entries;
}

// Every file that the dynamic linker could take for a bare name, in its order.
Paths linkableFiles(const fs::path& root) {
  Paths files;
  const auto addFolder = [&](const fs::path& folder) {
    std::ranges::move(entriesOf(folder), std::back_inserter(files));
  };
  std::ranges::for_each(listed(variableText("LD_LIBRARY_PATH")), addFolder);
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

// All the candidates count, as the linker passes over one of another architecture.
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
  for (const auto& [owner, folders] : kDriverFolders) {
    if (!globMatches(owner, file.filename())) continue;
    for (const std::string& folder : listed(folders)) {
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
    std::error_code absent;
    if (globMatches("0x@(03|12)*", topLineOf(device / "class")) && !fs::exists(device / "physfn", absent))
      cards.insert(topLineOf(device / "vendor") + ":" + topLineOf(device / "device"));
  }
  return fmt::format("{}", fmt::join(cards, " "));
}

// A stamp's size and head for each of its files, without places and times. Any other stamp is its own.
std::vector<std::string> contentsOf(const std::string& stamp) {
  static const std::regex kFacts(R"(\((\d{1,20}) bytes, modified [^,]{1,40}, head (\w{1,64})\))");
  std::vector<std::string> contents;
  for (std::sregex_iterator it(stamp.begin(), stamp.end(), kFacts); it != std::sregex_iterator(); ++it)
    contents.push_back(it->str(1) + " " + it->str(2));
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

// What either loader would open: ocl-icd ignores OCL_ICD_FILENAMES, and Khronos' OPENCL_VENDOR_PATH.
std::vector<std::string> driverNames(const fs::path& root) {
  auto names = listed(variableText("OCL_ICD_FILENAMES"));
  Paths folders{root / "etc/OpenCL/vendors"};
  if (const auto other = variableText("OPENCL_VENDOR_PATH"); !other.empty()) folders.emplace_back(other);
  const std::string chosen = variableText("OCL_ICD_VENDORS");
  std::error_code absent;
  if (fs::is_directory(chosen, absent)) {
    folders = {chosen};
  } else if (chosen.ends_with(".icd")) {
    names.push_back(topLineOf(folders.back() / chosen));
    names.push_back(topLineOf(chosen));
    folders.clear();
  } else if (!chosen.empty()) {
    names.push_back(chosen);
    folders.clear();
  }
  for (const fs::path& folder : folders) {
    for (const fs::path& file : matching(entriesOf(folder), "*.icd")) names.push_back(topLineOf(file));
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
  for (const std::string& layer : listed(variableText("OPENCL_LAYERS"))) addLibrary("layer", layer);
  for (const std::string& driver : driverNames(root)) {
    addLibrary("driver", driver);
    const fs::path file = driver;
    const Paths found = file.has_parent_path() ? Paths{file} : matching(linkable, driver);
    if (!found.empty()) addFoldersOf(found.front(), parts);
    for (const auto& [owner, companions] : kCompanions) {
      if (!globMatches(owner, file.filename())) continue;
      Paths nearby = entriesOf(file.parent_path());
      nearby.insert(nearby.end(), linkable.begin(), linkable.end());
      for (const std::string& pattern : listed(companions)) {
        parts[printable(fmt::format("library {} of {}", pattern, file.filename().string()))] =
            printable(stampOf(matching(nearby, pattern)));
      }
    }
  }

  utsname system{};
  uname(&system);
  parts["machine"] = printable(system.nodename);
  if (const std::string cards = cardsOnTheBus(root); !cards.empty()) parts[kCards] = printable(cards);
  for (const std::string kernelModule : kKernelModules) {
    const fs::path folder = root / "sys/module" / kernelModule;
    std::error_code absent;
    if (!fs::exists(folder, absent)) continue;
    // A module that comes with the kernel has no version of its own.
    const std::string version = topLineOf(folder / "version");
    parts["kernel module " + kernelModule] = printable(version.empty() ? system.release : version);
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
