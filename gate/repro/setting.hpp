// What a case got from its run, besides a device: the user's files, and what the baseline kept.
#pragma once

#include <optional>

#include "gate/repro/choice.hpp"
#include "gate/store/files.hpp"
#include "gate/supervise/suite_process.hpp"

namespace clgate::repro {

struct Setting {
  // Empty for a built-in case.
  std::string cases;
  Environment environment;
  std::optional<std::map<std::string, std::string>> kept;
};

// `place` is where the run lies. Throws where a user's case has no files.
Setting settingOf(const RunRecord& run, const fs::path& place, const Choice& choice);

}  // namespace clgate::repro
