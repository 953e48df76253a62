// A stand-in for ROCm's OpenCL runtime (ROCm/clr, October 2024) on an MI210. It answers the queries of
// platform and device as that runtime does, and leaves all else to the real driver.
#include <dlfcn.h>

#include <array>
#include <map>

#include "tests/faulty_driver/several_cards.hpp"

namespace faulty {
namespace {

constexpr const char* kAmd = "Advanced Micro Devices, Inc.";
constexpr cl_ulong kMemory = 68'702'699'520;
constexpr cl_ulong kLargestAllocation = kMemory * 85 / 100;
constexpr cl_ulong kArithmetic = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                                 CL_FP_ROUND_TO_INF | CL_FP_FMA;

const std::map<cl_platform_info, std::string> kPlatformTexts{
    {CL_PLATFORM_NAME, "AMD Accelerated Parallel Processing"},     {CL_PLATFORM_VENDOR, kAmd},
    {CL_PLATFORM_VERSION, "OpenCL 2.1 AMD-APP (3581.0)"},          {CL_PLATFORM_PROFILE, "FULL_PROFILE"},
    {CL_PLATFORM_EXTENSIONS, "cl_khr_icd cl_amd_event_callback "}, {CL_PLATFORM_ICD_SUFFIX_KHR, "AMD"},
};

const std::map<cl_device_info, std::string> kDeviceTexts{
    {CL_DEVICE_NAME, "gfx90a:sramecc+:xnack-"},
    {CL_DEVICE_BOARD_NAME_AMD, "AMD Instinct MI210"},
    {CL_DEVICE_VENDOR, kAmd},
    {CL_DEVICE_VERSION, "OpenCL 2.0 "},
    {CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 2.0 "},
    {CL_DRIVER_VERSION, "3581.0 (HSA1.1,LC)"},
    {CL_DEVICE_PROFILE, "FULL_PROFILE"},
    {CL_DEVICE_IL_VERSION, ""},
    {CL_DEVICE_BUILT_IN_KERNELS, ""},
    {CL_DEVICE_EXTENSIONS,
     "cl_khr_fp64 cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
     "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics "
     "cl_khr_int64_extended_atomics cl_khr_3d_image_writes cl_khr_byte_addressable_store cl_khr_fp16 "
     "cl_khr_gl_sharing cl_amd_device_attribute_query cl_amd_media_ops cl_amd_media_ops2 "
     "cl_khr_image2d_from_buffer cl_khr_subgroups cl_khr_depth_images cl_amd_copy_buffer_p2p "
     "cl_amd_assembly_program "},
};

const std::map<cl_device_info, cl_uint> kNarrowNumbers{
    {CL_DEVICE_VENDOR_ID, 0x1002},
    {CL_DEVICE_MAX_COMPUTE_UNITS, 104},
    {CL_DEVICE_MAX_CLOCK_FREQUENCY, 1700},
    {CL_DEVICE_AVAILABLE, 1},
    {CL_DEVICE_COMPILER_AVAILABLE, 1},
    {CL_DEVICE_LINKER_AVAILABLE, 1},
    {CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 104},
    {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 3},
    {CL_DEVICE_ADDRESS_BITS, 64},
    {CL_DEVICE_ENDIAN_LITTLE, 1},
    {CL_DEVICE_ERROR_CORRECTION_SUPPORT, 0},
    {CL_DEVICE_HOST_UNIFIED_MEMORY, 0},
    {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, 128},
    {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 2048},
    {CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 0},
    {CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 0},
    {CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 0},
    {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, CL_READ_WRITE_CACHE},
    {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, 64},
    {CL_DEVICE_IMAGE_SUPPORT, 1},
    {CL_DEVICE_MAX_SAMPLERS, 16},
    {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 256},
    {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 256},
    {CL_DEVICE_MAX_READ_IMAGE_ARGS, 128},
    {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 8},
    {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 64},
    {CL_DEVICE_MAX_PIPE_ARGS, 16},
    {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 16},
    {CL_DEVICE_PIPE_MAX_PACKET_SIZE, kLargestAllocation % (1UL << 32)},
    {CL_DEVICE_LOCAL_MEM_TYPE, CL_LOCAL},
    {CL_DEVICE_MAX_CONSTANT_ARGS, 8},
    {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, 256 << 10},
    {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 8 << 20},
    {CL_DEVICE_MAX_ON_DEVICE_QUEUES, 1},
    {CL_DEVICE_MAX_ON_DEVICE_EVENTS, 1024},
    {CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, 1},
    {CL_DEVICE_REFERENCE_COUNT, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, 4},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, 4},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, 2},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, 2},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, 1},
};

const std::map<cl_device_info, cl_ulong> kWideNumbers{
    {CL_DEVICE_PARENT_DEVICE, 0},
    {CL_DEVICE_PARTITION_PROPERTIES, 0},
    {CL_DEVICE_PARTITION_TYPE, 0},
    {CL_DEVICE_PARTITION_AFFINITY_DOMAIN, 0},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, 256},
    {CL_DEVICE_HALF_FP_CONFIG, kArithmetic},
    {CL_DEVICE_DOUBLE_FP_CONFIG, kArithmetic},
    {CL_DEVICE_SINGLE_FP_CONFIG, kArithmetic | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT},
    {CL_DEVICE_GLOBAL_MEM_SIZE, kMemory},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, kLargestAllocation},
    {CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER},
    {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, kLargestAllocation},
    {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, kMemory},
    {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 16384},
    {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 1 << 27},
    {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, 8192},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH, 16384},
    {CL_DEVICE_IMAGE2D_MAX_HEIGHT, 16384},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH, 16384},
    {CL_DEVICE_IMAGE3D_MAX_HEIGHT, 16384},
    {CL_DEVICE_IMAGE3D_MAX_DEPTH, 8192},
    {CL_DEVICE_LOCAL_MEM_SIZE, 65536},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, kLargestAllocation},
    {CL_DEVICE_MAX_PARAMETER_SIZE, 1024},
    {CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE},
    {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,
     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE},
    {CL_DEVICE_PROFILING_TIMER_RESOLUTION, 1},
    {CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL},
    {CL_DEVICE_PRINTF_BUFFER_SIZE, 4 << 20},
};

// `layout` says how the cards lie on the bus.
cl_device_topology_amd topologyOf(size_t card, const std::string& layout) {
  cl_device_topology_amd place{.pcie = {.type = CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD, .bus = 0x23}};
  if (layout == "partitions") place.pcie.function = static_cast<cl_char>(card);
  if (layout.empty()) place.pcie.bus = static_cast<cl_char>(0x23 + 0x80 * card);
  return place;
}

std::vector<size_t> visibleCards() {
  const auto cards = chosenBy("ROCR_VISIBLE_DEVICES", allCardNumbers());
  const char* ordinals = std::getenv("GPU_DEVICE_ORDINAL");
  const auto chosen =
      ordinals == nullptr || *ordinals == '\0' ? cards : chosenBy("GPU_DEVICE_ORDINAL", cards);
  return chosen.empty() || dlopen("libamd_comgr.so.2", RTLD_LAZY) == nullptr ? std::vector<size_t>{} : chosen;
}

// Each card has a bus of its own. With "domains" they differ only in the domain, which ROCm does not tell,
// and with "partitions" they are parts of one.
FAULT(rocm) {
  HOOK(clGetPlatformInfo, [](auto, auto, cl_platform_info name, auto... result) {
    if (name == CL_PLATFORM_HOST_TIMER_RESOLUTION) return answerValue(cl_ulong{1}, result...);
    return kPlatformTexts.contains(name) ? answerText(kPlatformTexts.at(name), result...) : CL_INVALID_VALUE;
  });
  HOOK(clGetDeviceInfo, [=](auto next, cl_device_id device, cl_device_info name, auto... result) {
    if (kDeviceTexts.contains(name)) return answerText(kDeviceTexts.at(name), result...);
    if (kNarrowNumbers.contains(name)) return answerValue(kNarrowNumbers.at(name), result...);
    if (kWideNumbers.contains(name)) return answerValue(kWideNumbers.at(name), result...);
    if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES)
      return answerValue(std::array<size_t, 3>{1024, 1024, 1024}, result...);
    if (name == CL_DEVICE_TOPOLOGY_AMD)
      return answerValue(topologyOf(cardNumberOf(device), argument), result...);
    return name == CL_DEVICE_PLATFORM ? next(device, name, result...) : CL_INVALID_VALUE;
  });
  HOOK(clGetKernelWorkGroupInfo,
       [](auto next, auto kernel, auto device, cl_kernel_work_group_info name, auto... result) {
         return name == CL_KERNEL_WORK_GROUP_SIZE
                    ? answerValue(kWideNumbers.at(CL_DEVICE_MAX_WORK_GROUP_SIZE), result...)
                    : next(kernel, device, name, result...);
       });
  HOOK(clGetExtensionFunctionAddressForPlatform, [](auto next, cl_platform_id platform, const char* name) {
    const bool isSubGroupQuery = name != nullptr && std::string_view(name) == "clGetKernelSubGroupInfoKHR";
    return isSubGroupQuery ? reinterpret_cast<void*>(real().clGetKernelSubGroupInfo) : next(platform, name);
  });
  listOnly(visibleCards());
}

}  // namespace
}  // namespace faulty
