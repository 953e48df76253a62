// A driver with one GPU that imitates the doctor's one kernel, for tests of set-ups that need several
// drivers, or a vendor's. Each copy of the library does what the lines of the file beside it, LIBRARY.does,
// say:
//
//   hidden_by VARIABLE        offers no platform while the variable is set
//   no_platform, no_device
//   conflicts WHEN            aborts at `listing` or `build`, if another copy with this line is in the
//   process tries LIBRARY             opens it while listing, and does without it context_needs LIBRARY
//   clCreateContext gives 221 without it compiler_needs LIBRARY    clBuildProgram gives -11 and an empty log
//   without it busy                      clCreateCommandQueue gives CL_INVALID_DEVICE hangs WHEN at `listing`
//   or `build` wrong_values
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>

namespace stub {
namespace {

cl_icd_dispatch table;
// Stands for every object.
cl_icd_dispatch* object = &table;
cl_uint salt = 0;

std::string ownPath() {
  Dl_info library{};
  dladdr(&table, &library);
  return library.dli_fname;
}

// The rest of the line that starts with the word; "yes" where there is no more, and empty without the line.
std::string does(const std::string& word) {
  std::ifstream lines(ownPath() + ".does");
  for (std::string line; std::getline(lines, line);) {
    if (line == word) return "yes";
    if (line.starts_with(word + " ")) return line.substr(word.size() + 1);
  }
  return "";
}

bool lacks(const std::string& word) {
  return !does(word).empty() && dlopen(does(word).c_str(), RTLD_LAZY) == nullptr;
}

void misbehaveAt(const std::string& moment) {
  while (does("hangs") == moment) pause();
  const char* copies = std::getenv("STUB_COPIES");
  if (does("conflicts") == moment && copies != nullptr && std::strlen(copies) > 1) std::abort();
}

// Runs when the library is loaded.
[[maybe_unused]] const bool counted = [] {
  const char* copies = std::getenv("STUB_COPIES");
  return !does("conflicts").empty() && setenv("STUB_COPIES", copies == nullptr ? "x" : "xx", 1) == 0;
}();

template <class Handle>
Handle made(cl_int code, cl_int* errcode) {
  if (errcode != nullptr) *errcode = code;
  return code == CL_SUCCESS ? reinterpret_cast<Handle>(&object) : nullptr;
}

template <class Handle>
cl_int listOne(Handle* handles, cl_uint* count) {
  if (handles != nullptr) *handles = made<Handle>(CL_SUCCESS, nullptr);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int answerBytes(const void* bytes, size_t length, size_t size, void* value, size_t* returned) {
  if (value != nullptr && size < length) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, bytes, length);
  if (returned != nullptr) *returned = length;
  return CL_SUCCESS;
}

cl_int answerText(const std::string& text, auto... result) {
  return answerBytes(text.c_str(), text.size() + 1, result...);
}
cl_int answerNumber(auto number, auto... result) { return answerBytes(&number, sizeof number, result...); }

cl_int platformInfo(cl_platform_id, cl_platform_info name, size_t size, void* value, size_t* returned) {
  if (name == CL_PLATFORM_EXTENSIONS) return answerText("cl_khr_icd", size, value, returned);
  if (name == CL_PLATFORM_VERSION) return answerText("OpenCL 1.2 stub", size, value, returned);
  return answerText(ownPath().substr(ownPath().rfind('/') + 1), size, value, returned);
}

cl_int deviceInfo(cl_device_id, cl_device_info name, size_t size, void* value, size_t* returned) {
  if (name == CL_DEVICE_TYPE) return answerNumber(cl_device_type{CL_DEVICE_TYPE_GPU}, size, value, returned);
  if (name == CL_DEVICE_VENDOR_ID)
    return answerNumber(ownPath().find("libnvidia") == std::string::npos ? 1U : 0x10deU, size, value,
                        returned);
  if (name == CL_DEVICE_AVAILABLE || name == CL_DEVICE_COMPILER_AVAILABLE)
    return answerNumber(cl_bool{CL_TRUE}, size, value, returned);
  return answerText(name == CL_DEVICE_NAME ? "Stub card" : "1.0", size, value, returned);
}

void fillTable() {
  table.clGetPlatformInfo = platformInfo;
  table.clGetDeviceInfo = deviceInfo;
  table.clGetDeviceIDs = [](auto, auto, auto, auto devices, auto count) {
    return does("no_device").empty() ? listOne(devices, count) : CL_DEVICE_NOT_FOUND;
  };
  table.clCreateContext = [](auto, auto, auto, auto, auto, auto errcode) {
    return made<cl_context>(lacks("context_needs") ? 221 : CL_SUCCESS, errcode);
  };
  table.clCreateCommandQueue = [](auto, auto, auto, auto errcode) {
    return made<cl_command_queue>(does("busy").empty() ? CL_SUCCESS : CL_INVALID_DEVICE, errcode);
  };
  table.clCreateProgramWithSource = [](auto, auto, auto texts, auto, auto errcode) {
    salt = std::strtoul(std::strchr(texts[0], '=') + 1, nullptr, 10);
    return made<cl_program>(CL_SUCCESS, errcode);
  };
  table.clBuildProgram = [](auto...) {
    misbehaveAt("build");
    return lacks("compiler_needs") ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
  };
  table.clGetProgramBuildInfo = [](auto, auto, auto, auto size, auto value, auto returned) {
    return answerText("", size, value, returned);
  };
  table.clCreateKernel = [](auto, auto, auto errcode) { return made<cl_kernel>(CL_SUCCESS, errcode); };
  table.clCreateBuffer = [](auto, auto, auto, auto, auto errcode) {
    return made<cl_mem>(CL_SUCCESS, errcode);
  };
  table.clSetKernelArg = [](auto...) { return CL_SUCCESS; };
  table.clEnqueueNDRangeKernel = [](auto...) { return CL_SUCCESS; };
  table.clEnqueueReadBuffer = [](auto, auto, auto, auto, auto size, auto values, auto, auto, auto) {
    const size_t written = does("wrong_values").empty() ? size / sizeof(cl_uint) : 1;
    for (cl_uint i = 0; i < written; ++i) static_cast<cl_uint*>(values)[i] = salt + i;
    return CL_SUCCESS;
  };
}

cl_int listPlatforms(cl_uint, cl_platform_id* platforms, cl_uint* count) {
  fillTable();
  misbehaveAt("listing");
  lacks("tries");
  const bool isHidden = !does("no_platform").empty() || std::getenv(does("hidden_by").c_str()) != nullptr;
  return isHidden ? CL_PLATFORM_NOT_FOUND_KHR : listOne(platforms, count);
}

}  // namespace
}  // namespace stub

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" __attribute__((visibility("default"))) void* clGetExtensionFunctionAddress(const char* name) {
  if (std::string_view(name) == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(stub::listPlatforms);
  return std::string_view(name) == "clGetPlatformInfo" ? reinterpret_cast<void*>(stub::platformInfo)
                                                       : nullptr;
}
