#include "gate/fleet/age.hpp"

#include <fmt/format.h>

namespace clgate::fleet {
namespace {

// How far another machine's clock may be ahead. Beyond that, a wrong clock would keep a run fresh.
constexpr double kClockSkewSeconds = 600;

std::string spanText(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  if (seconds < 2 * 3600) return fmt::format("{:.0f} min", seconds / 60);
  if (seconds < 3 * 86400) return fmt::format("{:.1f} h", seconds / 3600);
  return fmt::format("{:.1f} days", seconds / 86400);
}

}  // namespace

std::optional<std::time_t> parseUtc(const std::string& text) {
  std::tm parts{};
  const char* end = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%SZ", &parts);
  if (end == nullptr || *end != '\0') return std::nullopt;
  return timegm(&parts);
}

std::string staleness(const std::string& started, double mostSeconds, std::time_t now) {
  const auto start = parseUtc(started);
  if (!start) return "the run does not say when it started";
  const double age = std::difftime(now, *start);
  if (age < -kClockSkewSeconds) return fmt::format("the run started in the future, at {}", started);
  if (age < mostSeconds) return "";
  return fmt::format("the run is {} old, and the limit is {}", spanText(age), spanText(mostSeconds));
}

}  // namespace clgate::fleet
