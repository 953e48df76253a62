// What the headers do not tell about each function: its section of the specification, and its error codes.
// From the texts 1.0 to 3.1.1, without Direct3D sharing.
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#include <optional>

#include "core/functions/functions.hpp"

namespace clgate {
namespace {

using enum HowProvoked;

// An item of a row: one code, or a group of items that several functions share. A code that stands alone
// is one that any program can provoke from the driver, in every version.
struct CodeItem {
  constexpr CodeItem(cl_int value, HowProvoked how = driver, int firstVersion = 100, int lastVersion = 999,
                     const char* extension = nullptr)
      : code{value, how, firstVersion, lastVersion, extension} {}
  template <size_t count>
  constexpr CodeItem(const CodeItem (&items)[count]) : group(items), groupSize(count) {}

  void addTo(std::vector<ListedCode>& codes) const {
    if (group == nullptr) return codes.push_back(code);
    for (size_t i = 0; i < groupSize; ++i) group[i].addTo(codes);
  }

  ListedCode code{};
  const CodeItem* group = nullptr;
  size_t groupSize = 0;
};

constexpr CodeItem with(const char* extension, cl_int code) { return {code, noncore, 100, 999, extension}; }

constexpr CodeItem kNoHostMemory{CL_OUT_OF_HOST_MEMORY, exhaustion};
constexpr CodeItem kExhaustion[]{kNoHostMemory, {CL_OUT_OF_RESOURCES, exhaustion}};
constexpr CodeItem kNoAllocation{CL_MEM_OBJECT_ALLOCATION_FAILURE, never};
constexpr CodeItem kFailedEvent{CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, driver, 110};
constexpr CodeItem kMisaligned{CL_MISALIGNED_SUB_BUFFER_OFFSET, config, 110};
// OpenCL 3.0 made the function's feature optional.
constexpr CodeItem kOptionalIn300{CL_INVALID_OPERATION, lacking, 300};

struct FunctionRow {
  const char* function;
  std::initializer_list<CodeItem> codes;
  // Nearly every function lists both codes for running out of something, so a row names only an exception.
  std::optional<CodeItem> exhaustionCodes = kExhaustion;
};

struct SectionRows {
  const char* title;
  std::initializer_list<FunctionRow> rows;
};

// clang-format off
constexpr CodeItem kNewContext[]{{CL_DEVICE_NOT_AVAILABLE, never}, {CL_INVALID_PLATFORM, loader},
    {CL_INVALID_PROPERTY, driver, 110}, CL_INVALID_VALUE, with("cl_khr_gl_sharing", CL_INVALID_OPERATION),
    with("cl_khr_gl_sharing", CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR)};
constexpr CodeItem kNewQueue[]{{CL_INVALID_CONTEXT, loader}, CL_INVALID_DEVICE, CL_INVALID_VALUE,
    {CL_INVALID_QUEUE_PROPERTIES, lacking}};
constexpr CodeItem kNewMemory[]{{CL_INVALID_CONTEXT, loader}, CL_INVALID_HOST_PTR, CL_INVALID_VALUE,
    kNoAllocation};
constexpr CodeItem kNewImage[]{kNewMemory, {CL_IMAGE_FORMAT_NOT_SUPPORTED, config}, CL_INVALID_IMAGE_SIZE,
    CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, {CL_INVALID_OPERATION, lacking}};
constexpr CodeItem kBuild[]{{CL_INVALID_PROGRAM, loader}, {CL_COMPILER_NOT_AVAILABLE, lacking},
    CL_INVALID_DEVICE, CL_INVALID_OPERATION, CL_INVALID_VALUE};

constexpr CodeItem kCommand[]{{CL_INVALID_COMMAND_QUEUE, loader}, CL_INVALID_CONTEXT,
    CL_INVALID_EVENT_WAIT_LIST};
constexpr CodeItem kMemoryCommand[]{kCommand, CL_INVALID_MEM_OBJECT, CL_INVALID_VALUE, kNoAllocation};
constexpr CodeItem kHostAccessToBuffer[]{kMemoryCommand, kMisaligned, kFailedEvent,
    {CL_INVALID_OPERATION, driver, 120}};
constexpr CodeItem kChangeOfBuffer[]{kMemoryCommand, kMisaligned,
    with("cl_ext_immutable_memory_objects", CL_INVALID_OPERATION)};
constexpr CodeItem kImageOnDevice[]{{CL_IMAGE_FORMAT_NOT_SUPPORTED, config, 120},
    {CL_INVALID_IMAGE_SIZE, config, 110}};
constexpr CodeItem kImageCommand[]{kMemoryCommand, kImageOnDevice,
    with("cl_khr_mipmap_image", CL_INVALID_MIP_LEVEL)};
constexpr CodeItem kSvmCommand[]{kCommand, kOptionalIn300, CL_INVALID_VALUE};
constexpr CodeItem kKernelToRun[]{CL_INVALID_KERNEL, CL_INVALID_KERNEL_ARGS, kImageOnDevice, kMisaligned,
    {CL_INVALID_PROGRAM_EXECUTABLE, config}};
constexpr CodeItem kRange[]{CL_INVALID_GLOBAL_OFFSET, CL_INVALID_GLOBAL_WORK_SIZE, CL_INVALID_WORK_DIMENSION};

// CL_INVALID_IMAGE_DESCRIPTOR stays although clCreateImage lost it in 3.0.19: that looks like an editing
// slip, and every driver returns it.
const std::initializer_list<SectionRows> kSpecification{
  {"Querying Platform Info", {
    {"clGetPlatformIDs", {{CL_INVALID_VALUE, loader}, {CL_PLATFORM_NOT_FOUND_KHR, noncore}}, kNoHostMemory},
    {"clGetPlatformInfo", {{CL_INVALID_PLATFORM, never}, CL_INVALID_VALUE}, kNoHostMemory}}},
  {"Querying Devices", {
    {"clGetDeviceAndHostTimer", {kOptionalIn300, {CL_INVALID_DEVICE, loader}, CL_INVALID_VALUE}},
    {"clGetDeviceIDs", {CL_DEVICE_NOT_FOUND, CL_INVALID_DEVICE_TYPE, {CL_INVALID_PLATFORM, never},
        CL_INVALID_VALUE}},
    {"clGetDeviceInfo", {{CL_INVALID_DEVICE, loader}, CL_INVALID_VALUE}},
    {"clGetHostTimer", {kOptionalIn300, {CL_INVALID_DEVICE, loader}, CL_INVALID_VALUE}}}},
  {"Partitioning a Device", {
    {"clCreateSubDevices", {{CL_INVALID_DEVICE, loader}, {CL_DEVICE_PARTITION_FAILED, config},
        CL_INVALID_DEVICE_PARTITION_COUNT, CL_INVALID_VALUE}},
    {"clReleaseDevice", {{CL_INVALID_DEVICE, loader}}},
    {"clRetainDevice", {{CL_INVALID_DEVICE, loader}}}}},
  {"Contexts", {
    {"clCreateContext", {kNewContext, CL_INVALID_DEVICE}},
    {"clCreateContextFromType", {kNewContext, CL_DEVICE_NOT_FOUND, CL_INVALID_DEVICE_TYPE}},
    {"clGetContextInfo", {{CL_INVALID_CONTEXT, loader}, CL_INVALID_VALUE}},
    {"clReleaseContext", {{CL_INVALID_CONTEXT, loader}}},
    {"clRetainContext", {{CL_INVALID_CONTEXT, loader}}},
    {"clSetContextDestructorCallback", {{CL_INVALID_CONTEXT, loader}, CL_INVALID_VALUE}}}},
  {"Command-Queues", {
    {"clCreateCommandQueue", {kNewQueue}},
    {"clCreateCommandQueueWithProperties", {kNewQueue}},
    {"clGetCommandQueueInfo", {CL_INVALID_COMMAND_QUEUE, CL_INVALID_VALUE}},
    {"clReleaseCommandQueue", {{CL_INVALID_COMMAND_QUEUE, loader}}},
    {"clRetainCommandQueue", {{CL_INVALID_COMMAND_QUEUE, loader}}},
    {"clSetCommandQueueProperty", {{CL_INVALID_COMMAND_QUEUE, loader}, {CL_INVALID_OPERATION, lacking, 300},
        {CL_INVALID_QUEUE_PROPERTIES, lacking}, CL_INVALID_VALUE}},
    {"clSetDefaultDeviceCommandQueue", {kOptionalIn300, {CL_INVALID_CONTEXT, loader},
        CL_INVALID_COMMAND_QUEUE, CL_INVALID_DEVICE}}}},
  {"Creating Buffer Objects", {
    {"clCreateBuffer", {kNewMemory, CL_INVALID_BUFFER_SIZE}},
    {"clCreateBufferWithProperties", {kNewMemory, CL_INVALID_BUFFER_SIZE,
        with("cl_khr_external_memory", CL_INVALID_DEVICE),
        with("cl_ext_buffer_device_address", CL_INVALID_OPERATION), CL_INVALID_PROPERTY}},
    {"clCreateSubBuffer", {kNoAllocation, CL_INVALID_BUFFER_SIZE, CL_INVALID_MEM_OBJECT, CL_INVALID_VALUE,
        CL_MISALIGNED_SUB_BUFFER_OFFSET}}}},
  {"Reading, Writing and Copying Buffer Objects", {
    {"clEnqueueCopyBuffer", {kChangeOfBuffer, CL_MEM_COPY_OVERLAP}},
    {"clEnqueueCopyBufferRect", {kChangeOfBuffer, CL_MEM_COPY_OVERLAP}},
    {"clEnqueueReadBuffer", {kHostAccessToBuffer}},
    {"clEnqueueReadBufferRect", {kHostAccessToBuffer}},
    {"clEnqueueWriteBuffer", {kHostAccessToBuffer}},
    {"clEnqueueWriteBufferRect", {kHostAccessToBuffer}}}},
  {"Filling Buffer Objects", {
    {"clEnqueueFillBuffer", {kChangeOfBuffer}}}},
  {"Mapping Buffer Objects", {
    {"clEnqueueMapBuffer", {kHostAccessToBuffer, {CL_MAP_FAILURE, never}}}}},
  {"Creating Image Objects", {
    {"clCreateImage", {kNewImage, {CL_INVALID_IMAGE_DESCRIPTOR, noncore}}},
    {"clCreateImage2D", {kNewImage}},
    {"clCreateImage3D", {kNewImage}},
    {"clCreateImageWithProperties", {kNewImage, with("cl_khr_external_memory", CL_INVALID_DEVICE),
        {CL_INVALID_IMAGE_DESCRIPTOR, noncore}, CL_INVALID_PROPERTY}}}},
  {"Querying List of Supported Image Formats", {
    {"clGetSupportedImageFormats", {{CL_INVALID_CONTEXT, loader}, CL_INVALID_VALUE}}}},
  {"Reading, Writing and Copying Image Objects", {
    {"clEnqueueCopyImage", {kImageCommand, CL_IMAGE_FORMAT_MISMATCH, {CL_INVALID_OPERATION, lacking},
        CL_MEM_COPY_OVERLAP}},
    {"clEnqueueReadImage", {kImageCommand, kFailedEvent, CL_INVALID_OPERATION}},
    {"clEnqueueWriteImage", {kImageCommand, kFailedEvent, CL_INVALID_OPERATION}}}},
  {"Filling Image Objects", {
    {"clEnqueueFillImage", {kImageCommand, {CL_INVALID_OPERATION, lacking, 310}}}}},
  {"Copying Between Image and Buffer Objects", {
    {"clEnqueueCopyBufferToImage", {kImageCommand, kMisaligned, {CL_INVALID_OPERATION, lacking}}},
    {"clEnqueueCopyImageToBuffer", {kImageCommand, kMisaligned, {CL_INVALID_OPERATION, lacking}}}}},
  {"Mapping Image Objects", {
    {"clEnqueueMapImage", {kImageCommand, kFailedEvent, CL_INVALID_OPERATION, {CL_MAP_FAILURE, never}}}}},
  {"Image Object Queries", {
    {"clGetImageInfo", {CL_INVALID_MEM_OBJECT, CL_INVALID_VALUE}}}},
  {"Pipes", {
    {"clCreatePipe", {kNoAllocation, kOptionalIn300, {CL_INVALID_CONTEXT, loader}, CL_INVALID_PIPE_SIZE,
        CL_INVALID_VALUE}},
    {"clGetPipeInfo", {CL_INVALID_MEM_OBJECT, CL_INVALID_VALUE}}}},
  {"Memory Objects", {
    {"clEnqueueMigrateMemObjects", {kMemoryCommand}},
    {"clEnqueueUnmapMemObject", {kCommand, CL_INVALID_MEM_OBJECT, CL_INVALID_VALUE}},
    {"clReleaseMemObject", {{CL_INVALID_MEM_OBJECT, loader}}},
    {"clRetainMemObject", {{CL_INVALID_MEM_OBJECT, loader}}},
    {"clSetMemObjectDestructorCallback", {{CL_INVALID_MEM_OBJECT, loader}, CL_INVALID_VALUE}}}},
  {"Memory Object Queries", {
    {"clGetMemObjectInfo", {{CL_INVALID_MEM_OBJECT, loader},
        with("cl_ext_buffer_device_address", CL_INVALID_OPERATION), CL_INVALID_VALUE}}}},
  {"Shared Virtual Memory", {
    {"clEnqueueSVMFree", {kOptionalIn300, {CL_INVALID_COMMAND_QUEUE, loader}, CL_INVALID_EVENT_WAIT_LIST,
        CL_INVALID_VALUE}},
    {"clEnqueueSVMMap", {kSvmCommand, kFailedEvent}},
    {"clEnqueueSVMMemFill", {kSvmCommand}},
    {"clEnqueueSVMMemcpy", {kSvmCommand, kFailedEvent, CL_MEM_COPY_OVERLAP}},
    {"clEnqueueSVMMigrateMem", {kSvmCommand}},
    {"clEnqueueSVMUnmap", {kSvmCommand}},
    {"clSVMAlloc", {}, std::nullopt},
    {"clSVMFree", {}, std::nullopt}}},
  {"Sampler Objects", {
    {"clCreateSampler", {{CL_INVALID_CONTEXT, loader}, {CL_INVALID_OPERATION, lacking}, CL_INVALID_VALUE}},
    {"clCreateSamplerWithProperties", {{CL_INVALID_CONTEXT, loader}, {CL_INVALID_OPERATION, lacking},
        CL_INVALID_VALUE}},
    {"clGetSamplerInfo", {{CL_INVALID_SAMPLER, loader}, CL_INVALID_VALUE}},
    {"clReleaseSampler", {{CL_INVALID_SAMPLER, loader}}},
    {"clRetainSampler", {{CL_INVALID_SAMPLER, loader}}}}},
  {"Program Objects", {
    {"clReleaseProgram", {{CL_INVALID_PROGRAM, loader}}},
    {"clRetainProgram", {{CL_INVALID_PROGRAM, loader}}},
    {"clSetProgramReleaseCallback", {kOptionalIn300, {CL_INVALID_PROGRAM, loader}, CL_INVALID_VALUE}},
    {"clSetProgramSpecializationConstant", {kOptionalIn300, {CL_COMPILER_NOT_AVAILABLE, lacking, 300},
        CL_INVALID_PROGRAM, CL_INVALID_SPEC_ID, CL_INVALID_VALUE}}}},
  {"Creating Program Objects", {
    {"clCreateProgramWithBinary", {{CL_INVALID_CONTEXT, loader}, CL_INVALID_BINARY, CL_INVALID_DEVICE,
        CL_INVALID_VALUE}},
    {"clCreateProgramWithBuiltInKernels", {{CL_INVALID_CONTEXT, loader}, CL_INVALID_DEVICE,
        CL_INVALID_VALUE}},
    {"clCreateProgramWithIL", {kOptionalIn300, {CL_INVALID_CONTEXT, loader}, CL_INVALID_VALUE}},
    {"clCreateProgramWithILKHR", {{CL_INVALID_CONTEXT, noncore}, {CL_INVALID_OPERATION, noncore},
        {CL_INVALID_VALUE, noncore}, {CL_OUT_OF_HOST_MEMORY, noncore}, {CL_OUT_OF_RESOURCES, noncore}},
        std::nullopt},
    {"clCreateProgramWithSource", {{CL_INVALID_CONTEXT, loader}, CL_INVALID_VALUE}}}},
  {"Building Program Executables", {
    {"clBuildProgram", {kBuild, CL_BUILD_PROGRAM_FAILURE, {CL_INVALID_BINARY, config},
        CL_INVALID_BUILD_OPTIONS}}}},
  {"Separate Compilation and Linking of Programs", {
    {"clCompileProgram", {kBuild, CL_COMPILE_PROGRAM_FAILURE, CL_INVALID_COMPILER_OPTIONS,
        {CL_INVALID_CONTEXT, driver, 310}}},
    {"clLinkProgram", {CL_INVALID_CONTEXT, CL_INVALID_DEVICE, CL_INVALID_LINKER_OPTIONS, CL_INVALID_OPERATION,
        CL_INVALID_PROGRAM, CL_INVALID_VALUE, {CL_LINKER_NOT_AVAILABLE, lacking}, CL_LINK_PROGRAM_FAILURE}}}},
  {"Unloading the OpenCL Compiler", {
    {"clUnloadCompiler", {}, std::nullopt},
    {"clUnloadPlatformCompiler", {{CL_INVALID_PLATFORM, loader}}, std::nullopt}}},
  {"Program Object Queries", {
    {"clGetProgramBuildInfo", {{CL_INVALID_PROGRAM, loader}, CL_INVALID_DEVICE, CL_INVALID_VALUE}},
    {"clGetProgramInfo", {{CL_INVALID_PROGRAM, loader}, {CL_INVALID_PROGRAM_EXECUTABLE, driver, 120},
        CL_INVALID_VALUE}}}},
  {"Kernel Objects", {
    {"clCloneKernel", {{CL_INVALID_KERNEL, loader}}},
    {"clCreateKernel", {{CL_INVALID_PROGRAM, loader}, {CL_INVALID_KERNEL_DEFINITION, config},
        CL_INVALID_KERNEL_NAME, CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_VALUE}},
    {"clCreateKernelsInProgram", {{CL_INVALID_PROGRAM, loader}, CL_INVALID_PROGRAM_EXECUTABLE,
        CL_INVALID_VALUE}},
    {"clReleaseKernel", {{CL_INVALID_KERNEL, loader}}},
    {"clRetainKernel", {{CL_INVALID_KERNEL, loader}}}}},
  {"Setting Kernel Arguments", {
    {"clSetKernelArg", {{CL_INVALID_KERNEL, loader}, CL_INVALID_ARG_INDEX, CL_INVALID_ARG_SIZE,
        CL_INVALID_ARG_VALUE, {CL_INVALID_CONTEXT, driver, 310}, {CL_INVALID_DEVICE_QUEUE, config, 200},
        CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER, {CL_MAX_SIZE_RESTRICTION_EXCEEDED, config, 220}}},
    {"clSetKernelArgSVMPointer", {kOptionalIn300, {CL_INVALID_KERNEL, loader}, CL_INVALID_ARG_INDEX,
        {CL_INVALID_ARG_VALUE, config}}},
    {"clSetKernelExecInfo", {{CL_INVALID_KERNEL, loader}, {CL_INVALID_OPERATION, lacking},
        CL_INVALID_VALUE}}}},
  {"Kernel Object Queries", {
    {"clGetKernelArgInfo", {{CL_INVALID_KERNEL, loader}, CL_INVALID_ARG_INDEX, CL_INVALID_VALUE,
        {CL_KERNEL_ARG_INFO_NOT_AVAILABLE, config}}},
    {"clGetKernelInfo", {{CL_INVALID_KERNEL, loader}, CL_INVALID_VALUE}},
    {"clGetKernelSubGroupInfo", {kOptionalIn300, {CL_INVALID_KERNEL, loader}, CL_INVALID_DEVICE,
        CL_INVALID_VALUE}},
    {"clGetKernelSuggestedLocalWorkSize", {kKernelToRun, kRange, {CL_INVALID_COMMAND_QUEUE, loader},
        CL_INVALID_CONTEXT, {CL_INVALID_OPERATION, lacking}, CL_INVALID_VALUE}},
    {"clGetKernelWorkGroupInfo", {{CL_INVALID_KERNEL, loader}, CL_INVALID_DEVICE, CL_INVALID_VALUE}}}},
  {"Executing Kernels", {
    {"clEnqueueNDRangeKernel", {kKernelToRun, kRange, kCommand, kNoAllocation,
        {CL_INVALID_OPERATION, lacking, 200}, CL_INVALID_WORK_GROUP_SIZE,
        {CL_INVALID_WORK_ITEM_SIZE, config}}},
    {"clEnqueueNativeKernel", {kMemoryCommand, {CL_INVALID_OPERATION, lacking}}},
    {"clEnqueueTask", {kKernelToRun, kCommand, kNoAllocation, {CL_INVALID_OPERATION, lacking, 300},
        CL_INVALID_WORK_GROUP_SIZE}}}},
  {"Event Objects", {
    {"clCreateUserEvent", {{CL_INVALID_CONTEXT, loader}}},
    {"clGetEventInfo", {{CL_INVALID_EVENT, loader}, CL_INVALID_VALUE}},
    {"clReleaseEvent", {{CL_INVALID_EVENT, loader}}},
    {"clRetainEvent", {{CL_INVALID_EVENT, loader}}},
    {"clSetEventCallback", {{CL_INVALID_EVENT, loader}, CL_INVALID_VALUE}},
    {"clSetUserEventStatus", {CL_INVALID_EVENT, CL_INVALID_OPERATION, CL_INVALID_VALUE}},
    {"clWaitForEvents", {kFailedEvent, {CL_INVALID_VALUE, loader}, CL_INVALID_CONTEXT, CL_INVALID_EVENT}}}},
  {"Markers, Barriers and Waiting for Events", {
    {"clEnqueueBarrier", {{CL_INVALID_COMMAND_QUEUE, loader}}},
    {"clEnqueueBarrierWithWaitList", {kCommand}},
    {"clEnqueueMarker", {{CL_INVALID_COMMAND_QUEUE, loader}, CL_INVALID_VALUE}},
    {"clEnqueueMarkerWithWaitList", {kCommand}},
    {"clEnqueueWaitForEvents", {{CL_INVALID_COMMAND_QUEUE, loader}, CL_INVALID_CONTEXT,
        {CL_INVALID_EVENT, noncore, 100, 110}, CL_INVALID_VALUE}}}},
  {"Profiling Operations on Memory Objects and Kernels", {
    {"clGetEventProfilingInfo", {{CL_INVALID_EVENT, loader}, CL_INVALID_VALUE,
        CL_PROFILING_INFO_NOT_AVAILABLE}}}},
  {"Flush and Finish", {
    {"clFinish", {{CL_INVALID_COMMAND_QUEUE, loader}}},
    {"clFlush", {{CL_INVALID_COMMAND_QUEUE, loader}}}}},
  {"Extension Function Pointers", {
    {"clGetExtensionFunctionAddress", {}, std::nullopt},
    {"clGetExtensionFunctionAddressForPlatform", {}, std::nullopt}}},
};
// clang-format on

}  // namespace

void addSpecification(ApiFunction& function) {
  for (const SectionRows& section : kSpecification) {
    const auto row = std::ranges::find(section.rows, std::string_view(function.name), &FunctionRow::function);
    if (row == section.rows.end()) continue;
    function.section = section.title;
    for (const CodeItem& item : row->codes) item.addTo(function.codes);
    if (row->exhaustionCodes) row->exhaustionCodes->addTo(function.codes);
  }
}

}  // namespace clgate
