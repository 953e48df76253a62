// The one table of OpenCL's functions. Their prototypes and versions come from the system's headers
// (read_headers.cmake), and their sections and codes from specification.cpp. Versions are written 120
// for 1.2.
#pragma once

#include <CL/cl.h>

#include <vector>

#include "core/functions/parameters.hpp"
#include "core/system/names.hpp"

namespace clgate {

// What it takes to make a function return one of its error codes.
enum class HowProvoked {
  driver,      // any program can provoke it, and the driver answers
  loader,      // any program can, but the ICD loader answers
  lacking,     // needs a device that lacks a feature
  config,      // needs particular limits, or unlike devices
  exhaustion,  // needs memory or resources to run out
  never,       // no program can bring it about at will
  noncore,     // comes from an extension or an older text
};

constexpr auto namesOf(HowProvoked) {
  return std::array{"driver", "loader", "lacking", "config", "exhaustion", "never", "noncore"};
}

// An error code that the specification lists for a function.
struct ListedCode {
  cl_int value;
  HowProvoked howProvoked;
  // The versions whose text lists it. Any driver may return it, but a case demands it only of these.
  int firstVersion;
  int lastVersion;
  // Where set, the code is allowed only on a device that lists this extension.
  const char* extension;
};

struct ApiFunction {
  const char* name;
  int firstVersion;
  std::string_view resultType;
  std::vector<ApiParameter> parameters;
  // Its title in the API specification.
  std::string_view section;
  std::vector<ListedCode> codes;

  // Null where the specification does not list it for this function.
  const ListedCode* findCode(cl_int code) const;
  // Throws std::logic_error where it has no parameter of that name.
  size_t indexOf(std::string_view parameter) const;
  bool has(std::string_view parameter) const;
  bool enqueues() const { return std::string_view(name).starts_with("clEnqueue"); }
};

// Sorted by name.
const std::vector<ApiFunction>& apiFunctions();
// Throws std::logic_error for a name that is none.
const ApiFunction& apiFunction(std::string_view name);

// For apiFunctions(): fills in the section and the codes.
void addSpecification(ApiFunction& function);

// Ends the id of an error case in which the loader may answer in the driver's place.
inline constexpr std::string_view kLoaderCaseSuffix = "/loader";

}  // namespace clgate
