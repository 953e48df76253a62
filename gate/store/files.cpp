#include "gate/store/files.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

namespace clgate {

bool createFolder(const fs::path& folder) {
  std::error_code error;
  const bool created = fs::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot write the output folder " + folder.string());
  return created;
}

std::string utcNow(const char* format) {
  return fmt::format(fmt::runtime(fmt::format("{{:{}}}", format)), fmt::gmtime(std::time(nullptr)));
}

}  // namespace clgate
