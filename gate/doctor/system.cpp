#include "gate/doctor/system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/system/json.hpp"
#include "gate/vendors/vendors.hpp"

namespace clgate::doctor {

std::string assignment(const std::string& name) { return name + "=" + inQuotes(variable(name).value_or("")); }

bool inContainer() {
  const auto marks = {"/.dockerenv", "/run/.containerenv", "/.singularity.d", "/run/secrets/kubernetes.io"};
  std::vector variables{"container", "KUBERNETES_SERVICE_HOST"};
  for (const Vendor& vendor : vendors()) {
    if (vendor.containerToolkit) variables.push_back(vendor.containerToolkit->variable);
  }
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

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool containsAny(std::string_view text, const std::vector<std::string>& parts) {
  return std::ranges::any_of(parts, [&](const std::string& part) { return contains(text, part); });
}

std::string inQuotes(const std::string& text) { return dump(Json(text)); }

}  // namespace clgate::doctor
