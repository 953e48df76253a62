#pragma once

#include <map>
#include <string>
#include <vector>

namespace clgate::fleet {

// Names match without regard to case, and with the domain left out on one side where that is unambiguous.
class ExpectedHosts {
 public:
  explicit ExpectedHosts(const std::vector<std::string>& names);

  // Returns whether the host is expected.
  bool tickOff(const std::string& host);
  std::vector<std::string> missing() const;

 private:
  std::map<std::string, bool> seen_;
};

}  // namespace clgate::fleet
