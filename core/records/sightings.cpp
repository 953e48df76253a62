#include "core/records/sightings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/system/inspect.hpp"
#include "core/system/json.hpp"

namespace clgate::watch {

std::string lineOf(const Sighting& sighting) {
  const SeenDevice& device = sighting.device;
  return dump(Json::array({name(sighting.what), device.library, device.platform, device.name,
                           device.driverVersion, sighting.kernel, sighting.kernelId, sighting.text,
                           sighting.rank})) +
         "\n";
}

fs::path sightingsFile(const fs::path& folder, pid_t process) {
  return folder / fmt::format("{:08}.seen", process);
}

std::vector<Sighting> readSightings(const fs::path& folder) {
  std::vector<Sighting> all;
  for (const fs::path& file : entriesOf(folder, "*.seen")) {
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
      const Json fields = parseJsonOrDiscard(line);
      if (fields.is_discarded()) continue;
      const auto text = [&](size_t index) { return fields.at(index).get<std::string>(); };
      all.push_back({fromName<Seen>(text(0)),
                     {text(1), text(2), text(3), text(4)},
                     text(5),
                     text(6),
                     text(7),
                     fields.at(8)});
    }
  }
  return all;
}

std::vector<Sighting> only(Seen what, std::vector<Sighting> sightings) {
  std::erase_if(sightings, [&](const Sighting& sighting) { return sighting.what != what; });
  return sightings;
}

fs::path library() {
  fs::path file = fs::path(besideClgate("../lib/clgate/libclgate-capture.so")).lexically_normal();
  if (!isThere(file)) throw std::invalid_argument(file.string() + " is missing: install all of clgate");
  return file;
}

Environment environmentFor(const fs::path& folder) {
  Environment variables{{kFolderVariable, folder}};
  for (const char* list : {"OPENCL_LAYERS", "OCL_ICD_FILENAMES"}) {
    const std::string earlier = variable(list).value_or("");
    variables[list] = earlier + (earlier.empty() ? "" : ":") + library().string();
  }
  return variables;
}

Environment onlyDrivers(const std::vector<std::string>& libraries, const fs::path& folder) {
  fs::create_directories(folder);
  for (size_t i = 0; i < libraries.size(); ++i)
    writeAtomically(folder / fmt::format("{}.icd", i), libraries[i] + "\n");
  return {{"OCL_ICD_VENDORS", folder / ""},
          {"OCL_ICD_FILENAMES", fmt::format("{}", fmt::join(libraries, ":"))}};
}

}  // namespace clgate::watch
