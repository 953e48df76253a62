// What each parameter of an OpenCL function is, so that one piece of code can read the arguments of any call.
#pragma once

#include <span>
#include <string_view>

namespace clgate {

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

// For apiFunctions(): fills in all that follows the type and the name.
void addShapes(std::string_view function, std::span<ApiParameter> parameters);

}  // namespace clgate
