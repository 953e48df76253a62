#include "gate/doctor/system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/records/json.hpp"
#include "core/system/text.hpp"

namespace clgate::doctor {

std::optional<std::string> variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

std::string assignment(const std::string& name) { return name + "=" + inQuotes(variable(name).value_or("")); }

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

bool inContainer() {
  const auto marks = {"/.dockerenv", "/run/.containerenv", "/.singularity.d", "/run/secrets/kubernetes.io"};
  const auto variables = {"container", "KUBERNETES_SERVICE_HOST", "NVIDIA_VISIBLE_DEVICES"};
  const std::string groups = startOf(systemPath("/proc/1/cgroup")).value_or("");
  return std::ranges::any_of(marks, [](const char* mark) { return isThere(systemPath(mark)); }) ||
         std::ranges::any_of(variables, [](const char* set) { return variable(set).has_value(); }) ||
         contains(groups, "/docker") || contains(groups, "/kubepods") || contains(groups, "/lxc");
}

std::string trimmed(std::string_view text) {
  constexpr const char* kBlanks = " \t\r\n";
  const size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return "";
  return std::string(text.substr(first, text.find_last_not_of(kBlanks) - first + 1));
}

std::vector<std::string> piecesOf(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string inQuotes(const std::string& text) { return dump(Json(text)); }

}  // namespace clgate::doctor
