// The shape of each parameter, from its declaration.
#include "core/functions/functions.hpp"

namespace clgate {
namespace {

using enum ParameterShape;

// Stands for the name of the parameter before this one.
constexpr std::string_view kPrevious = "previous";

struct ShapeRule {
  // The start of the parameter's declaration, and a part of the function's name.
  std::string_view declaration;
  std::string_view function;
  ParameterShape shape;
  std::string_view count;
  HostAccess access = HostAccess::read;
};

// The first match counts.
constexpr auto kShapeRules = std::to_array<ShapeRule>({
    {"cl_bool blocking_", "", blocking},
    {"cl_mem_flags ", "", memoryFlags},
    {"cl_svm_mem_flags ", "", memoryFlags},
    {"cl_map_flags ", "", mapFlags},
    {"cl_command_queue_properties ", "clCreate", queueFlags},
    {"callback ", "", callback},

    {"void* command", "KHR", handle},
    {"void* sema_object", "", handle},
    {"void** sema_objects", "", handles, kPrevious},
    {"const cl_uint* sync_point_wait_list", "", syncPoints, kPrevious},
    {"void** ", "KHR", opaque},
    {"void* svm_", "KHR", opaque},
    {"const cl_uint* config_types", "", opaque},
    {"const void** configs", "", opaque},
    {"const cl_ulong* sema_payload_list", "", opaque},
    {"int* handle_ptr", "", opaque},
    {"cl_ulong device_address", "", opaque},

    {"const size_t* lengths", "WithSource", sourceLengths, "count"},
    {"const size_t* lengths", "WithBinary", binaryLengths, "num_devices"},
    {"const size_t* sizes", "", sizes, "num_svm_pointers"},
    {"const size_t* global_work_", "", workSizes, "work_dim"},
    {"const size_t* local_work_", "", workSizes, "work_dim"},
    {"const size_t* ", "", triple},
    {"const cl_device_partition_property* ", "", partition},
    {"const cl_image_format* ", "", imageFormat},
    {"const cl_image_desc* ", "", imageDescription},
    {"const void* buffer_create_info", "", bufferRegion},
    {"const char* options", "clLink", text},
    {"const char* options", "", compilerOptions},
    {"const char* ", "", text},
    {"const char** header_include_names", "", headerNames, "num_input_headers"},
    {"const char** strings", "", sources, "count"},
    {"const unsigned char** binaries", "", binaries, "num_devices"},
    {"const void* il", "", spirv, "length"},
    {"const void* arg_value", "SVMPointer", svmPointer},
    {"void** svm_pointers", "", svmPointers, kPrevious},
    {"const void** svm_pointers", "", svmPointers, kPrevious},
    {"const void** args_mem_loc", "", svmPointers, "num_mem_objects"},

    {"cl_int* errcode_ret", "", codeOut},
    {"cl_event* ", "", eventOut},
    {"cl_int* binary_status", "", statusesOut, "num_devices"},
    {"cl_image_format* ", "", formatsOut, kPrevious},

    {"void* user_data", "", bytes},
    {"void* svm_pointer", "clSVMFree", bytes},
    {"void* args", "", bytes, "cb_args"},
    {"void* param_value", "", bytes, kPrevious, HostAccess::writtenByCall},
    {"const void* arg_value", "", kernelArgument, kPrevious},
    {"const void* pattern", "", bytes, "pattern_size"},
    {"const void* fill_color", "", fillColor},
    {"void* host_ptr", "Image", newImage},
    {"void* ptr", "Image", imageRegion, "", HostAccess::writtenByCommand},
    {"const void* ptr", "Image", imageRegion},
    {"void* ptr", "Rect", rectangle, "", HostAccess::writtenByCommand},
    {"const void* ptr", "Rect", rectangle},
    {"void* ", "Unmap", mapping},
    {"void* ", "clEnqueueSVMMap", bytes, "size"},
    {"void* ", "clEnqueue", bytes, "size", HostAccess::writtenByCommand},
    {"void* host_ptr", "", bytes, "size"},
    {"const void* src_ptr", "", bytes, "size"},
    {"const void* ", "", bytes, kPrevious},
});

// For the parameters that no rule names.
ShapeRule ruleByType(const ApiParameter& parameter) {
  const bool isConst = parameter.type.starts_with("const ");
  constexpr std::array kHandles{"cl_platform_id", "cl_device_id", "cl_context", "cl_command_queue", "cl_mem",
                                "cl_sampler",     "cl_program",   "cl_kernel",  "cl_event"};
  const bool isHandle = std::ranges::count(kHandles, parameter.baseType()) > 0;
  if (!parameter.type.ends_with('*')) return {.shape = isHandle ? handle : plain};
  if (isHandle) return {.shape = isConst ? handles : handlesOut, .count = kPrevious};
  return {.shape = isConst ? properties : numberOut};
}

}  // namespace

void addShapes(ApiFunction& function) {
  const std::string_view name = function.name;
  std::string_view previous;
  for (ApiParameter& parameter : function.parameters) {
    const std::string declaration = std::string(parameter.type).append(" ").append(parameter.name);
    const auto named = std::ranges::find_if(kShapeRules, [&](const ShapeRule& it) {
      return declaration.starts_with(it.declaration) && name.find(it.function) != std::string_view::npos;
    });
    const ShapeRule rule = named == kShapeRules.end() ? ruleByType(parameter) : *named;
    parameter.shape = rule.shape;
    parameter.count = rule.count == kPrevious ? previous : rule.count;
    parameter.access = rule.access;
    previous = parameter.name;
  }
}

}  // namespace clgate
