// Where an ICD loader looks for drivers. Each driver is named by a vendor file, whose name ends in .icd, or
// by an environment variable.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/system/files.hpp"

namespace clgate {

inline constexpr const char* kUsualVendorFolder = "/etc/OpenCL/vendors";

// The two loaders read the variables differently.
enum class LoaderRules {
  khronos,
  oclIcd,
  // For a caller that does not know the loader. Users' stored fingerprints depend on what this finds.
  either,
};

struct DriverSources {
  // The entries of OCL_ICD_FILENAMES, the empty ones too.
  std::vector<std::string> listedLibraries;
  // Folders of vendor files.
  std::vector<fs::path> folders;
  // Where OCL_ICD_VENDORS names one vendor file: the places where that may be.
  std::vector<fs::path> files;
  // Where OCL_ICD_VENDORS names one library.
  std::optional<std::string> chosenLibrary;
};

// Gives a variable's value; nothing where it is not set, or where the loader ignores it.
using LoaderSettings = std::function<std::optional<std::string>(const std::string& name)>;

DriverSources findDriverSources(LoaderRules rules, const fs::path& usualFolder,
                                const LoaderSettings& setting);

}  // namespace clgate
