// The functions that extensions add. They are written out here, as the system's headers hold one revision of
// each at best.
#include "core/functions/extensions.hpp"

#include <CL/cl_ext.h>

#include "core/system/text.hpp"

namespace clgate {
namespace {

struct ExtensionRow {
  const char* name;
  const char* extension;
  // Empty where they are those of `like`.
  std::string parameters;
  std::vector<cl_int> codes;
  // A core function whose codes it has too.
  const char* like = nullptr;
};

// Handles of extensions are void*, so that a reproducer needs no header that knows them.
ExtensionRow recordingRow(const char* name, const std::string& own, const char* like) {
  return {name,
          "cl_khr_command_buffer",
          "void* command_buffer,cl_command_queue command_queue,const cl_properties* properties," + own +
              "cl_uint num_sync_points_in_wait_list,const cl_uint* sync_point_wait_list,cl_uint* sync_point,"
              "void** mutable_handle",
          {kInvalidCommandBuffer, kInvalidSyncPoints, CL_INVALID_OPERATION, CL_INVALID_VALUE},
          like};
}

std::vector<ExtensionRow> extensionRows() {
  const char* commands = "cl_khr_command_buffer";
  const char* dispatch = "cl_khr_command_buffer_mutable_dispatch";
  const char* semaphores = "cl_khr_semaphore";
  const std::string events =
      "cl_uint num_events_in_wait_list,const cl_event* event_wait_list,cl_event* event";
  const std::string answer =
      "cl_uint param_name,size_t param_value_size,void* param_value,size_t* param_value_size_ret";
  const std::string origins = "const size_t* src_origin,const size_t* dst_origin,const size_t* region,";
  const std::string pattern = "const void* pattern,size_t pattern_size,";
  const std::string semaphoreCommand =
      "cl_command_queue command_queue,cl_uint num_sema_objects,void** sema_objects,"
      "const cl_ulong* sema_payload_list," +
      events;
  const std::vector semaphoreCodes{kInvalidSemaphore, CL_INVALID_VALUE,
                                   CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST};
  // clang-format off
  return {
    {"clCreateCommandQueueWithPropertiesKHR", "cl_khr_create_command_queue", "", {},
     "clCreateCommandQueueWithProperties"},
    {"clGetKernelSubGroupInfoKHR", "cl_khr_subgroups", "", {}, "clGetKernelSubGroupInfo"},
    {"clGetKernelSuggestedLocalWorkSizeKHR", "cl_khr_suggested_local_work_size", "", {},
     "clGetKernelSuggestedLocalWorkSize"},
    {"clSetKernelArgDevicePointerEXT", "cl_ext_buffer_device_address",
     "cl_kernel kernel,cl_uint arg_index,cl_ulong device_address",
     {CL_INVALID_KERNEL, CL_INVALID_OPERATION, CL_INVALID_ARG_INDEX}},

    {"clCreateCommandBufferKHR", commands,
     "cl_uint num_queues,const cl_command_queue* queues,const cl_properties* properties,cl_int* errcode_ret",
     {CL_INVALID_COMMAND_QUEUE, kIncompatibleQueue, CL_INVALID_CONTEXT, CL_INVALID_VALUE, CL_INVALID_PROPERTY}},
    {"clRetainCommandBufferKHR", commands, "void* command_buffer", {kInvalidCommandBuffer}},
    {"clReleaseCommandBufferKHR", commands, "void* command_buffer", {kInvalidCommandBuffer}},
    {"clFinalizeCommandBufferKHR", commands, "void* command_buffer", {kInvalidCommandBuffer, CL_INVALID_OPERATION}},
    {"clGetCommandBufferInfoKHR", commands, "void* command_buffer," + answer,
     {kInvalidCommandBuffer, CL_INVALID_VALUE}},
    {"clEnqueueCommandBufferKHR", commands,
     "cl_uint num_queues,const cl_command_queue* queues,void* command_buffer," + events,
     {kInvalidCommandBuffer, kIncompatibleQueue, CL_INVALID_OPERATION, CL_INVALID_VALUE, CL_INVALID_DEVICE},
     "clEnqueueMarkerWithWaitList"},
    recordingRow("clCommandBarrierWithWaitListKHR", "", "clEnqueueBarrierWithWaitList"),
    recordingRow("clCommandCopyBufferKHR",
                 "cl_mem src_buffer,cl_mem dst_buffer,size_t src_offset,size_t dst_offset,size_t size,",
                 "clEnqueueCopyBuffer"),
    recordingRow("clCommandCopyBufferRectKHR", "cl_mem src_buffer,cl_mem dst_buffer," + origins +
                 "size_t src_row_pitch,size_t src_slice_pitch,size_t dst_row_pitch,size_t dst_slice_pitch,",
                 "clEnqueueCopyBufferRect"),
    recordingRow("clCommandCopyBufferToImageKHR",
                 "cl_mem src_buffer,cl_mem dst_image,size_t src_offset,const size_t* dst_origin,const size_t* region,",
                 "clEnqueueCopyBufferToImage"),
    recordingRow("clCommandCopyImageKHR", "cl_mem src_image,cl_mem dst_image," + origins, "clEnqueueCopyImage"),
    recordingRow("clCommandCopyImageToBufferKHR",
                 "cl_mem src_image,cl_mem dst_buffer,const size_t* src_origin,const size_t* region,size_t dst_offset,",
                 "clEnqueueCopyImageToBuffer"),
    recordingRow("clCommandFillBufferKHR", "cl_mem buffer," + pattern + "size_t offset,size_t size,",
                 "clEnqueueFillBuffer"),
    recordingRow("clCommandFillImageKHR",
                 "cl_mem image,const void* fill_color,const size_t* origin,const size_t* region,", "clEnqueueFillImage"),
    recordingRow("clCommandNDRangeKernelKHR", "cl_kernel kernel,cl_uint work_dim,const size_t* global_work_offset,"
                 "const size_t* global_work_size,const size_t* local_work_size,", "clEnqueueNDRangeKernel"),
    recordingRow("clCommandSVMMemcpyKHR", "void* svm_target,void* svm_source,size_t size,", "clEnqueueSVMMemcpy"),
    recordingRow("clCommandSVMMemFillKHR", "void* svm_target," + pattern + "size_t size,", "clEnqueueSVMMemFill"),

    {"clRemapCommandBufferKHR", "cl_khr_command_buffer_multi_device",
     "void* command_buffer,cl_bool automatic,cl_uint num_queues,const cl_command_queue* queues,cl_uint num_handles,"
     "void** handles,void** handles_ret,cl_int* errcode_ret",
     {kInvalidCommandBuffer, kIncompatibleQueue, CL_INVALID_VALUE}, "clEnqueueNDRangeKernel"},
    {"clUpdateMutableCommandsKHR", dispatch,
     "void* command_buffer,cl_uint num_configs,const cl_uint* config_types,const void** configs",
     {kInvalidCommandBuffer, kInvalidMutableCommand, CL_INVALID_VALUE, CL_INVALID_ARG_INDEX, CL_INVALID_ARG_VALUE,
      CL_INVALID_ARG_SIZE, CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER}, "clEnqueueNDRangeKernel"},
    {"clGetMutableCommandInfoKHR", dispatch, "void* command," + answer, {kInvalidMutableCommand, CL_INVALID_VALUE}},

    {"clCreateSemaphoreWithPropertiesKHR", semaphores,
     "cl_context context,const cl_properties* sema_props,cl_int* errcode_ret",
     {CL_INVALID_CONTEXT, CL_INVALID_PROPERTY, CL_INVALID_DEVICE, CL_INVALID_VALUE, CL_INVALID_OPERATION}},
    {"clRetainSemaphoreKHR", semaphores, "void* sema_object", {kInvalidSemaphore}},
    {"clReleaseSemaphoreKHR", semaphores, "void* sema_object", {kInvalidSemaphore}},
    {"clGetSemaphoreInfoKHR", semaphores, "void* sema_object," + answer, {kInvalidSemaphore, CL_INVALID_VALUE}},
    {"clEnqueueSignalSemaphoresKHR", semaphores, semaphoreCommand, semaphoreCodes, "clEnqueueMarkerWithWaitList"},
    {"clEnqueueWaitSemaphoresKHR", semaphores, semaphoreCommand, semaphoreCodes, "clEnqueueMarkerWithWaitList"},
    {"clGetSemaphoreHandleForTypeKHR", "cl_khr_external_semaphore",
     "void* sema_object,cl_device_id device,cl_uint handle_type,size_t handle_size,int* handle_ptr,"
     "size_t* handle_size_ret", {kInvalidSemaphore, CL_INVALID_DEVICE, CL_INVALID_VALUE}},
  };
  // clang-format on
}

// `declarations` must outlive the result.
std::vector<ApiParameter> parseParameters(std::string_view declarations) {
  std::vector<ApiParameter> parameters;
  for (size_t start = 0; start < declarations.size();) {
    const std::string_view one = declarations.substr(start, declarations.find(',', start) - start);
    parameters.push_back({one.substr(0, one.rfind(' ')), one.substr(one.rfind(' ') + 1)});
    start += one.size() + 1;
  }
  return parameters;
}

ApiFunction describeExtensionFunction(const ExtensionRow& row) {
  ApiFunction function{row.name, 100, "cl_int", parseParameters(row.parameters), row.extension};
  if (function.has("errcode_ret")) function.resultType = "void*";
  addShapes(function);
  if (row.parameters.empty()) {
    function.resultType = apiFunction(row.like).resultType;
    function.parameters = apiFunction(row.like).parameters;
  }
  if (row.like != nullptr) function.codes = apiFunction(row.like).codes;
  for (const auto& codes : {row.codes, {CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES}}) {
    for (const cl_int code : codes) {
      // `like` may list it only together with some other extension.
      std::erase_if(function.codes, [&](const ListedCode& it) { return it.value == code; });
      function.codes.push_back({code, HowProvoked::noncore, 100, 999, nullptr});
    }
  }
  return function;
}

}  // namespace

const std::vector<ApiFunction>& extensionApiFunctions() {
  // Never destroyed, like apiFunctions().
  static const auto& table = *[] {
    auto* all = new std::vector<ApiFunction>;
    static const auto& rows = *new std::vector(extensionRows());
    for (const ExtensionRow& row : rows) {
      ApiFunction function = all->emplace_back(describeExtensionFunction(row));
      if (!function.has("sync_point") || function.has("kernel")) continue;
      // Before revision 0.9.5, only a launch was recorded with properties.
      std::erase_if(function.parameters, [](const ApiParameter& it) { return it.name == "properties"; });
      all->push_back(function);
    }
    return all;
  }();
  return table;
}

const ApiFunction& extensionApiFunction(std::string_view name, size_t parameterCount) {
  for (const ApiFunction& function : extensionApiFunctions()) {
    if (function.name == name && function.parameters.size() == parameterCount) return function;
  }
  throw std::logic_error("no extension has " + std::string(name) + " with " +
                         counted(parameterCount, "parameter"));
}

}  // namespace clgate
