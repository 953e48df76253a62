// The features and limits that a run records, and the query that tells each. Versions are written 120
// for 1.2.
#pragma once

#include <CL/cl.h>

#include <array>
#include <string_view>
#include <vector>

namespace clgate {

struct DeviceQuery {
  const char* name;
  int firstVersion;
  cl_device_info parameter;
  size_t bytes;
  // A feature is there where any of these bits is set.
  uint64_t mask = ~uint64_t{0};
};

inline constexpr auto kFeatureQueries = std::to_array<DeviceQuery>({
    {"compiler", 100, CL_DEVICE_COMPILER_AVAILABLE, sizeof(cl_uint)},
    {"linker", 120, CL_DEVICE_LINKER_AVAILABLE, sizeof(cl_uint)},
    {"images", 100, CL_DEVICE_IMAGE_SUPPORT, sizeof(cl_uint)},
    {"fp64", 120, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof(cl_ulong)},
    {"fp32_denormals", 100, CL_DEVICE_SINGLE_FP_CONFIG, sizeof(cl_ulong), CL_FP_DENORM},
    {"fp32_inf_nan", 100, CL_DEVICE_SINGLE_FP_CONFIG, sizeof(cl_ulong), CL_FP_INF_NAN},
    {"fp32_round_to_nearest", 100, CL_DEVICE_SINGLE_FP_CONFIG, sizeof(cl_ulong), CL_FP_ROUND_TO_NEAREST},
    {"fp32_fma", 100, CL_DEVICE_SINGLE_FP_CONFIG, sizeof(cl_ulong), CL_FP_FMA},
    {"fp32_exact_divide_sqrt", 120, CL_DEVICE_SINGLE_FP_CONFIG, sizeof(cl_ulong),
     CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT},
    {"error_correction", 100, CL_DEVICE_ERROR_CORRECTION_SUPPORT, sizeof(cl_uint)},
    {"native_kernels", 100, CL_DEVICE_EXECUTION_CAPABILITIES, sizeof(cl_ulong), CL_EXEC_NATIVE_KERNEL},
    {"out_of_order_queues", 100, CL_DEVICE_QUEUE_PROPERTIES, sizeof(cl_ulong),
     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE},
    {"profiling_queues", 100, CL_DEVICE_QUEUE_PROPERTIES, sizeof(cl_ulong), CL_QUEUE_PROFILING_ENABLE},
    {"sub_devices", 120, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof(cl_uint), ~uint64_t{1}},
    {"svm", 200, CL_DEVICE_SVM_CAPABILITIES, sizeof(cl_ulong), CL_DEVICE_SVM_COARSE_GRAIN_BUFFER},
    {"svm_fine_buffer", 200, CL_DEVICE_SVM_CAPABILITIES, sizeof(cl_ulong), CL_DEVICE_SVM_FINE_GRAIN_BUFFER},
    {"svm_fine_system", 200, CL_DEVICE_SVM_CAPABILITIES, sizeof(cl_ulong), CL_DEVICE_SVM_FINE_GRAIN_SYSTEM},
    {"svm_atomics", 200, CL_DEVICE_SVM_CAPABILITIES, sizeof(cl_ulong), CL_DEVICE_SVM_ATOMICS},
    {"read_write_images", 200, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, sizeof(cl_uint)},
    {"sub_groups", 210, CL_DEVICE_MAX_NUM_SUB_GROUPS, sizeof(cl_uint)},
});

// OpenCL 2.x requires these, and 3.0 made them optional.
inline constexpr auto kOptionalAgainQueries = std::to_array<DeviceQuery>({
    {"pipes", 300, CL_DEVICE_PIPE_SUPPORT, sizeof(cl_uint)},
    {"device_queues", 300, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, sizeof(cl_ulong),
     CL_DEVICE_QUEUE_SUPPORTED},
    {"non_uniform_groups", 300, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof(cl_uint)},
    {"work_group_functions", 300, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, sizeof(cl_uint)},
    {"generic_address_space", 300, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, sizeof(cl_uint)},
});

inline constexpr auto kLimitQueries = std::to_array<DeviceQuery>({
    {"address_bits", 100, CL_DEVICE_ADDRESS_BITS, sizeof(cl_uint)},
    {"compute_units", 100, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint)},
    {"work_group_size", 100, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t)},
    {"work_item_dimensions", 100, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, sizeof(cl_uint)},
    {"local_memory_bytes", 100, CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong)},
    {"constant_arguments", 100, CL_DEVICE_MAX_CONSTANT_ARGS, sizeof(cl_uint)},
    {"argument_bytes", 100, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof(size_t)},
    {"printf_bytes", 120, CL_DEVICE_PRINTF_BUFFER_SIZE, sizeof(size_t)},
    {"samplers", 100, CL_DEVICE_MAX_SAMPLERS, sizeof(cl_uint)},
    {"read_image_arguments", 100, CL_DEVICE_MAX_READ_IMAGE_ARGS, sizeof(cl_uint)},
    {"write_image_arguments", 100, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, sizeof(cl_uint)},
    {"image2d_width", 100, CL_DEVICE_IMAGE2D_MAX_WIDTH, sizeof(size_t)},
    {"image2d_height", 100, CL_DEVICE_IMAGE2D_MAX_HEIGHT, sizeof(size_t)},
    {"image3d_width", 100, CL_DEVICE_IMAGE3D_MAX_WIDTH, sizeof(size_t)},
    {"image3d_height", 100, CL_DEVICE_IMAGE3D_MAX_HEIGHT, sizeof(size_t)},
    {"image3d_depth", 100, CL_DEVICE_IMAGE3D_MAX_DEPTH, sizeof(size_t)},
    {"image_array_size", 120, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, sizeof(size_t)},
});

inline constexpr auto kMemoryQueries = std::to_array<DeviceQuery>({
    {"global_memory_bytes", 100, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong)},
    {"allocation_bytes", 100, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong)},
    {"constant_buffer_bytes", 100, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof(cl_ulong)},
    {"image_buffer_pixels", 120, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, sizeof(size_t)},
});

// Every feature that a run can record, but for OpenCL C's macros.
inline std::vector<std::string_view> featureNames() {
  std::vector<std::string_view> names{"fp16", "int64", "full_profile"};
  for (const DeviceQuery& feature : kFeatureQueries) names.emplace_back(feature.name);
  for (const DeviceQuery& feature : kOptionalAgainQueries) names.emplace_back(feature.name);
  return names;
}

}  // namespace clgate
