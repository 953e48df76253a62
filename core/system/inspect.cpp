#include "core/system/inspect.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "core/system/text.hpp"

namespace clgate {

std::optional<std::string> variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

std::vector<std::string> variableNames() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) names.emplace_back(*entry, strcspn(*entry, "="));
  return names;
}

fs::path systemPath(const std::string& absolute) {
  return variable("CLGATE_SYSTEM_ROOT").value_or("") + absolute;
}

std::optional<std::string> startOf(const fs::path& file, size_t mostBytes) {
  std::error_code error;
  // Opening a named pipe would wait for a writer.
  if (!fs::is_regular_file(file, error)) return std::nullopt;
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return std::nullopt;
  std::string bytes(mostBytes, '\0');
  stream.read(bytes.data(), std::ssize(bytes));
  bytes.resize(stream.gcount());
  return bytes;
}

std::vector<fs::path> entriesOf(const fs::path& folder, const std::string& glob) {
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (globMatches(glob, entry->path().filename())) found.push_back(entry->path());
  }
  std::ranges::sort(found);
  return found;
}

bool isThere(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

}  // namespace clgate
