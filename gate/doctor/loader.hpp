// The ICD loader that applications get, and the variables that it reads.
#pragma once

#include "gate/doctor/probe.hpp"
#include "gate/store/files.hpp"

namespace clgate::doctor {

enum class LoaderKind { none, ocl_icd, khronos, unknown };

constexpr auto namesOf(LoaderKind) { return std::array{"none", "ocl-icd", "Khronos-style", "unknown"}; }

struct Loader {
  LoaderKind kind = LoaderKind::none;
  std::string path;
  // Why there is none.
  std::string error;
  // Of the variables that any loader reads.
  std::vector<std::string> obeys;
  std::vector<std::string> ignores;
  fs::path usualFolder;

  // Empty where the variable is not set, or is ignored.
  std::optional<std::string> setting(const std::string& name) const;

  // The steps that open a driver as this loader would.
  Steps open(const std::string& library) const;
};

// A loader's file holds the name of each variable that it reads, and of its vendor folder.
Loader loaderFrom(const std::string& path, const std::string& bytes);

// Loads no driver.
Loader findLoader(const Prober& prober);

// A missing loader, and variables that are set in vain.
std::vector<Diagnosis> checkLoader(const Loader& loader);

}  // namespace clgate::doctor
