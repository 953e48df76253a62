#include "gate/doctor/registry.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

#include "core/system/text.hpp"
#include "core/system/vendor_files.hpp"
#include "gate/doctor/system.hpp"

namespace clgate::doctor {
namespace {

constexpr size_t kShownVendorBytes = 300;

// What is wrong with a vendor file that names `library`, or nothing.
std::string flawIn(const std::string& bytes, const std::string& library) {
  const std::string line = bytes.substr(0, bytes.find('\n'));
  if (library.empty()) return "is empty";
  if (line.ends_with('\r')) return "has CRLF line ends";
  if (line.starts_with("\xef\xbb\xbf")) return "starts with a byte order mark";
  if (trimmed(line).empty()) return "starts with a blank line";
  if (line != library) return "has stray spaces around the library's name";
  return bytes.size() > line.size() + 1 ? "has more than one line" : "";
}

Registration readVendorFile(const fs::path& file, const Loader& loader) {
  Registration read{.source = file};
  const auto bytes = startOf(file);
  if (!bytes) {
    const char* why = access(file.c_str(), R_OK) == 0 ? "it is no regular file" : std::strerror(errno);
    read.flaw =
        diagnosed(Severity::broken, Link::vendor_file, fmt::format("{} cannot be read: {}", read.source, why),
                  {{.step = "make it a file that every user may read, or remove it"}});
    return read;
  }
  const std::string content = trimmed(*bytes);
  read.library = trimmed(content.substr(0, content.find('\n')));
  const std::string flaw = flawIn(*bytes, read.library);
  if (flaw.empty()) return read;

  const bool isOclIcd = loader.kind == LoaderKind::ocl_icd;
  Clue clue{"it holds " + inQuotes(bytes->substr(0, kShownVendorBytes)),
            "the loader skips this driver without a message",
            "rewrite it as one line that holds only the library's name, and ends in LF"};
  // ocl-icd reads only the first line.
  const bool isHarmless = isOclIcd && flaw == "has more than one line";
  if (isHarmless) clue.likely = "ocl-icd reads the first line, but Khronos' loader would skip this driver";
  if (read.library.empty()) {
    clue.likely =
        isOclIcd ? "a driver's installation was cut short" : "Khronos' loader hangs on it, beside any driver";
    clue.step = "write the name of the driver's library in it, or remove it";
  }
  read.flaw = diagnosed(isHarmless ? Severity::warning : Severity::broken, Link::vendor_file,
                        read.source + " " + flaw, {clue}, read.library);
  return read;
}

void readFolder(Registry& registry, const fs::path& folder, const Loader& loader) {
  registry.folder = folder;
  std::error_code error;
  std::ignore = fs::directory_iterator(folder, error);
  if (error)
    registry.doubts.push_back({fmt::format("{} cannot be listed: {}", inQuotes(folder), error.message())});
  for (const fs::path& file : entriesOf(folder)) {
    if (file.extension() == ".icd") {
      registry.registrations.push_back(readVendorFile(file, loader));
    } else {
      registry.doubts.push_back({file.string() + " is passed over, as its name does not end in .icd"});
    }
  }
}

}  // namespace

Registry readRegistry(const Loader& loader) {
  Registry registry;
  for (const char* chooser : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"}) {
    if (!loader.setting(chooser)) continue;
    registry.doubts.push_back(
        {assignment(chooser),
         fmt::format("{} keeps the loader from {}", chooser, loader.usualFolder.string()),
         fmt::format("unset {}, or point it at a folder of vendor files", chooser)});
  }
  if (const auto ignored = variable("OCL_ICD_FILENAMES"); ignored && !loader.setting("OCL_ICD_FILENAMES")) {
    registry.doubts.push_back(
        {fmt::format("{} ignores {}", name(loader.kind), assignment("OCL_ICD_FILENAMES"))});
  }
  const DriverSources sources =
      findDriverSources(loader.kind == LoaderKind::ocl_icd ? LoaderRules::oclIcd : LoaderRules::khronos,
                        loader.usualFolder, [&](const std::string& name) { return loader.setting(name); });
  for (const std::string& library : sources.listedLibraries) {
    registry.registrations.push_back({"OCL_ICD_FILENAMES", library});
    if (!library.empty()) continue;
    registry.registrations.back().flaw =
        diagnosed(Severity::broken, Link::vendor_file, "OCL_ICD_FILENAMES has an empty entry",
                  {{assignment("OCL_ICD_FILENAMES"), "Khronos' loader hangs on it, beside any driver",
                    "remove the stray colon"}});
  }
  for (const fs::path& folder : sources.folders) readFolder(registry, folder, loader);
  for (const fs::path& file : sources.files) registry.registrations.push_back(readVendorFile(file, loader));
  if (sources.chosenLibrary) registry.registrations.push_back({"OCL_ICD_VENDORS", *sources.chosenLibrary});
  return registry;
}

}  // namespace clgate::doctor
