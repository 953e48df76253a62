// A driver that describes itself differently, or treats old binaries differently, as after an upgrade.
#include <cstdlib>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

void editDeviceText(cl_device_info edited, const std::function<std::string(std::string)>& edit) {
  HOOK(clGetDeviceInfo, [=](auto next, cl_device_id device, cl_device_info name, auto... result) {
    if (name != edited) return next(device, name, result...);
    std::string text(1 << 16, '\0');
    next(device, name, text.size(), text.data(), nullptr);
    return answerText(edit(text.erase(text.find('\0'))), result...);
  });
}

template <class T>
void setDeviceValue(cl_device_info edited, T value) {
  HOOK(clGetDeviceInfo, [=](auto next, cl_device_id device, cl_device_info name, auto... result) {
    return name == edited ? answerValue(value, result...) : next(device, name, result...);
  });
}

FAULT(device_name) {
  editDeviceText(CL_DEVICE_NAME, [=](const std::string&) { return argument; });
}

FAULT(driver_version) {
  editDeviceText(CL_DRIVER_VERSION, [=](const std::string&) { return argument; });
}

FAULT(without_extension) {
  editDeviceText(CL_DEVICE_EXTENSIONS, [=](const std::string& list) { return replaced(list, argument, ""); });
}

FAULT(without_doubles) {
  editDeviceText(CL_DEVICE_EXTENSIONS,
                 [](const std::string& list) { return replaced(list, "cl_khr_fp64", ""); });
  setDeviceValue(CL_DEVICE_DOUBLE_FP_CONFIG, cl_device_fp_config{0});
}

FAULT(without_images) { setDeviceValue(CL_DEVICE_IMAGE_SUPPORT, cl_bool{CL_FALSE}); }

FAULT(without_last_image_format) {
  HOOK(clGetSupportedImageFormats, [](auto next, cl_context context, auto flags, auto type, cl_uint capacity,
                                      auto formats, cl_uint* count) {
    const cl_int code = next(context, flags, type, capacity, formats, count);
    if (code == CL_SUCCESS && count != nullptr && *count > 0) --*count;
    return code;
  });
}

// OpenCL 1.2 with cl_khr_il_program, whose core function must then never be called.
FAULT(il_by_extension) {
  editDeviceText(CL_DEVICE_VERSION, [](const std::string&) { return "OpenCL 1.2 "; });
  editDeviceText(CL_DEVICE_EXTENSIONS, [](const std::string& list) { return list + " cl_khr_il_program"; });
  HOOK(clCreateProgramWithIL, [](auto...) -> cl_program { std::abort(); });
  HOOK(clGetExtensionFunctionAddressForPlatform, [](auto next, cl_platform_id platform, const char* name) {
    const bool wanted = std::string_view(name) == "clCreateProgramWithILKHR";
    return wanted ? reinterpret_cast<void*>(real().clCreateProgramWithIL) : next(platform, name);
  });
}

// Every build fails, with the argument as its log.
FAULT(build_log) {
  HOOK(clBuildProgram, [](auto...) { return CL_BUILD_PROGRAM_FAILURE; });
  HOOK(clGetProgramBuildInfo,
       [=](auto, auto, auto, auto, auto... result) { return answerText(argument, result...); });
}

FAULT(binaries_refused) {
  HOOK(clCreateProgramWithBinary, [](auto, auto, auto, auto, auto, auto, auto, cl_int* errcode) {
    return refuse(CL_INVALID_BINARY, errcode);
  });
}

// Takes any binary, and runs other code.
FAULT(binaries_misread) {
  HOOK(clCreateProgramWithBinary,
       [](auto, cl_context context, auto, auto, auto, auto, auto, cl_int* errcode) {
         const char* other =
             "kernel void kept(global int* data, int factor) { data[get_global_id(0)] += factor; }";
         return real().clCreateProgramWithSource(context, 1, &other, nullptr, errcode);
       });
}

}  // namespace
}  // namespace faulty
