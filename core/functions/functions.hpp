// The one table of OpenCL's functions. Their prototypes and versions come from the system's headers
// (read_headers.cmake), and their sections and codes from specification.cpp. Versions are written 120
// for 1.2.
#pragma once

#include <CL/cl.h>

#include <vector>

#include "core/system/names.hpp"

namespace clgate {

// What a parameter is, so that one piece of code can read the arguments of any call.
enum class ParameterShape {
  // Passed by value.
  plain,  // a size, count, index or constant
  blocking,
  memoryFlags,
  mapFlags,
  queueFlags,
  handle,
  callback,

  // Pointers to what the function reads. A list has `count` elements.
  handles,
  sizes,
  workSizes,
  triple,      // an origin or a region
  properties,  // pairs of a name and a value, up to a name of 0
  partition,   // values up to the first 0
  imageFormat,
  imageDescription,
  bufferRegion,
  text,
  compilerOptions,
  headerNames,
  sources,
  sourceLengths,
  binaries,
  binaryLengths,
  spirv,  // `count` bytes
  svmPointer,
  svmPointers,

  // Pointers to what the function writes.
  codeOut,
  eventOut,
  numberOut,
  handlesOut,
  statusesOut,
  formatsOut,

  // Host memory, which the function reads or writes as its HostAccess says.
  bytes,           // `count` of them; none that we know of, where there is no count
  kernelArgument,  // `count` bytes, which may be a handle
  rectangle,       // as host_origin, region and the host's pitches say
  imageRegion,     // as region and the pitches say, in the pixels of image
  newImage,        // the whole image that the call makes
  fillColor,
  mapping,  // what a map call returned

  // Of extensions.
  syncPoints,
  opaque,  // what a reproducer cannot write out, such as a structure that holds pointers
};

enum class HostAccess { read, writtenByCall, writtenByCommand };

struct ApiParameter {
  // As the header has them: "const size_t*" and "region". The type of a function pointer is "callback".
  std::string_view type;
  std::string_view name;
  ParameterShape shape = ParameterShape::plain;
  // The name of the parameter that says how long this one is.
  std::string_view count;
  HostAccess access = HostAccess::read;

  // Without const and *.
  std::string_view baseType() const {
    return type.substr(0, type.find('*')).substr(type.starts_with("const ") ? sizeof "const" : 0);
  }
};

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
// Also finds those of extensions.hpp. Throws std::logic_error for a name that is none.
const ApiFunction& apiFunction(std::string_view name);

// For apiFunctions(): fills in all that follows the type and the name of each parameter.
void addShapes(ApiFunction& function);
// For apiFunctions(): fills in the section and the codes.
void addSpecification(ApiFunction& function);

// "CL_INVALID_VALUE", or "code 221" for a number that OpenCL does not define.
std::string codeName(cl_int code);
// "CL_INVALID_VALUE (-30)".
std::string describeCode(cl_int code);

// Ends the id of an error case in which the loader may answer in the driver's place.
inline constexpr std::string_view kLoaderCaseSuffix = "/loader";

}  // namespace clgate
