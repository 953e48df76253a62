#include "gate/fleet/hosts.hpp"

namespace clgate::fleet {
namespace {

std::string lowerCased(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

}  // namespace

ExpectedHosts::ExpectedHosts(const std::vector<std::string>& names) {
  for (const std::string& host : names) seen_[lowerCased(host)] = false;
}

bool ExpectedHosts::tickOff(const std::string& host) {
  const std::string full = lowerCased(host);
  auto found = seen_.find(full);
  if (found == seen_.end()) found = seen_.find(full.substr(0, full.find('.')));
  if (found == seen_.end()) {
    // The names that begin with this one and a dot; '/' follows '.'.
    found = seen_.lower_bound(full + '.');
    if (std::distance(found, seen_.lower_bound(full + '/')) != 1) return false;
  }
  found->second = true;
  return true;
}

std::vector<std::string> ExpectedHosts::missing() const {
  std::vector<std::string> names;
  for (const auto& [host, seen] : seen_) {
    if (!seen) names.push_back(host);
  }
  return names;
}

}  // namespace clgate::fleet
