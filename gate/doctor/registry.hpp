// The drivers that the loader is told about, by vendor files and variables, and what is wrong with those.
#pragma once

#include "gate/doctor/clue.hpp"
#include "gate/doctor/loader.hpp"

namespace clgate::doctor {

struct Registration {
  // A vendor file, or a variable.
  std::string source;
  // Without stray spaces. Empty where the source names none.
  std::string library;
  std::optional<Diagnosis> flaw;

  // Whether the loader gets as far as opening the library.
  bool isFollowed() const { return !flaw || flaw->severity == Severity::warning; }
};

struct Registry {
  std::vector<Registration> registrations;
  // Empty where a variable names one file or library.
  fs::path folder;
  // Why there may be fewer than the operator thinks.
  Clues doubts;
};

Registry readRegistry(const Loader& loader);

}  // namespace clgate::doctor
