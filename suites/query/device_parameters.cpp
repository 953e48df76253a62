// Each device parameter has its size, and at least the value that the device's version and profile demand.
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::query_cases {
namespace {

struct Least {
  uint64_t full = 0;
  uint64_t embedded = full;
  // Where 1.1 and 1.2 ask less.
  uint64_t fullBefore2 = full;
  uint64_t embeddedBefore2 = embedded;
};

struct DeviceParameter {
  enum Kind { number, flag, bits, text, list };
  struct Type {
    Kind kind;
    size_t size;
  };

  // `needed` is the feature that the minimum depends on. From 3.0 on, the value is 0 without it.
  DeviceParameter(InfoName asked, Type returned, int since = 100, Least minimum = {},
                  const char* needed = nullptr)
      : name(asked.text),
        parameter(asked),
        type(returned),
        firstVersion(since),
        least(minimum),
        feature(needed) {
    name.erase(0, name.starts_with("CL_DEVICE_") ? 10 : 3);
    if (name.ends_with("_KHR")) name.resize(name.size() - 4);
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  }

  std::string name;
  InfoName parameter;
  Type type;
  int firstVersion;
  Least least;
  const char* feature;
};

constexpr DeviceParameter::Type kUint{DeviceParameter::number, sizeof(cl_uint)};
constexpr DeviceParameter::Type kUlong{DeviceParameter::number, sizeof(cl_ulong)};
constexpr DeviceParameter::Type kSize{DeviceParameter::number, sizeof(size_t)};
constexpr DeviceParameter::Type kHandle{DeviceParameter::number, sizeof(void*)};
constexpr DeviceParameter::Type kBool{DeviceParameter::flag, sizeof(cl_bool)};
constexpr DeviceParameter::Type kBits{DeviceParameter::bits, sizeof(cl_bitfield)};
constexpr DeviceParameter::Type kText{DeviceParameter::text, 1};
constexpr DeviceParameter::Type kWords{DeviceParameter::list, sizeof(size_t)};
constexpr DeviceParameter::Type kUints{DeviceParameter::list, sizeof(cl_uint)};
constexpr DeviceParameter::Type kVersions{DeviceParameter::list, sizeof(cl_name_version)};

constexpr uint64_t kKiB = 1024;
constexpr uint64_t kMiB = kKiB * kKiB;
constexpr uint64_t kDoubleLeast = CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_DENORM;
constexpr uint64_t kOldDoubleLeast = kDoubleLeast | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
constexpr uint64_t kAtomicLeast = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;

#define DEVICE(parameter) (InfoName{CL_DEVICE_##parameter, "CL_DEVICE_" #parameter})

const std::vector<DeviceParameter> kDeviceParameters{
    {DEVICE(TYPE), kBits},
    {DEVICE(VENDOR_ID), kUint},
    {DEVICE(MAX_COMPUTE_UNITS), kUint, 100, {1}},
    {DEVICE(MAX_WORK_ITEM_DIMENSIONS), kUint, 100, {3}},
    {DEVICE(MAX_WORK_ITEM_SIZES), kWords},
    {DEVICE(MAX_WORK_GROUP_SIZE), kSize, 100, {1}},
    {DEVICE(PREFERRED_VECTOR_WIDTH_CHAR), kUint},
    {DEVICE(PREFERRED_VECTOR_WIDTH_SHORT), kUint},
    {DEVICE(PREFERRED_VECTOR_WIDTH_INT), kUint},
    {DEVICE(PREFERRED_VECTOR_WIDTH_LONG), kUint},
    {DEVICE(PREFERRED_VECTOR_WIDTH_FLOAT), kUint},
    {DEVICE(PREFERRED_VECTOR_WIDTH_DOUBLE), kUint, 100, {}, "fp64"},
    {DEVICE(PREFERRED_VECTOR_WIDTH_HALF), kUint, 110, {}, "fp16"},
    {DEVICE(NATIVE_VECTOR_WIDTH_CHAR), kUint, 110},
    {DEVICE(NATIVE_VECTOR_WIDTH_SHORT), kUint, 110},
    {DEVICE(NATIVE_VECTOR_WIDTH_INT), kUint, 110},
    {DEVICE(NATIVE_VECTOR_WIDTH_LONG), kUint, 110},
    {DEVICE(NATIVE_VECTOR_WIDTH_FLOAT), kUint, 110},
    {DEVICE(NATIVE_VECTOR_WIDTH_DOUBLE), kUint, 110, {}, "fp64"},
    {DEVICE(NATIVE_VECTOR_WIDTH_HALF), kUint, 110, {}, "fp16"},
    {DEVICE(MAX_CLOCK_FREQUENCY), kUint},
    {DEVICE(ADDRESS_BITS), kUint, 100, {32}},
    {DEVICE(MAX_MEM_ALLOC_SIZE), kUlong, 100, {32 * kMiB, kMiB, 128 * kMiB}},
    {DEVICE(IMAGE_SUPPORT), kBool},
    {DEVICE(MAX_READ_IMAGE_ARGS), kUint, 100, {128, 8}, "images"},
    {DEVICE(MAX_WRITE_IMAGE_ARGS), kUint, 100, {64, 8, 8, 1}, "images"},
    {DEVICE(MAX_READ_WRITE_IMAGE_ARGS), kUint, 200, {64, 8}, "read_write_images"},
    {DEVICE(IL_VERSION), kText, 210},
    {DEVICE(ILS_WITH_VERSION), kVersions, 300},
    {DEVICE(IMAGE2D_MAX_WIDTH), kSize, 100, {16384, 2048, 8192}, "images"},
    {DEVICE(IMAGE2D_MAX_HEIGHT), kSize, 100, {16384, 2048, 8192}, "images"},
    {DEVICE(IMAGE3D_MAX_WIDTH), kSize, 100, {2048, 0}, "images"},
    {DEVICE(IMAGE3D_MAX_HEIGHT), kSize, 100, {2048, 0}, "images"},
    {DEVICE(IMAGE3D_MAX_DEPTH), kSize, 100, {2048, 0}, "images"},
    {DEVICE(IMAGE_MAX_BUFFER_SIZE), kSize, 120, {65536, 2048}, "images"},
    {DEVICE(IMAGE_MAX_ARRAY_SIZE), kSize, 120, {2048, 256}, "images"},
    {DEVICE(MAX_SAMPLERS), kUint, 100, {16, 8}, "images"},
    {DEVICE(IMAGE_PITCH_ALIGNMENT), kUint, 200, {}, "images"},
    {DEVICE(IMAGE_BASE_ADDRESS_ALIGNMENT), kUint, 200, {}, "images"},
    {DEVICE(MAX_PIPE_ARGS), kUint, 200, {16}, "pipes"},
    {DEVICE(PIPE_MAX_ACTIVE_RESERVATIONS), kUint, 200, {1}, "pipes"},
    {DEVICE(PIPE_MAX_PACKET_SIZE), kUint, 200, {1024}, "pipes"},
    {DEVICE(MAX_PARAMETER_SIZE), kSize, 100, {1024, 256}},
    {DEVICE(MEM_BASE_ADDR_ALIGN), kUint, 100, {1024, 512}},
    {DEVICE(MIN_DATA_TYPE_ALIGN_SIZE), kUint, 100, {128, 64}},
    {DEVICE(SINGLE_FP_CONFIG), kBits, 100, {CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN, 0}},
    {DEVICE(DOUBLE_FP_CONFIG), kBits, 120, {kDoubleLeast, kDoubleLeast, kOldDoubleLeast}, "fp64"},
    {DEVICE(GLOBAL_MEM_CACHE_TYPE), kUint},
    {DEVICE(GLOBAL_MEM_CACHELINE_SIZE), kUint},
    {DEVICE(GLOBAL_MEM_CACHE_SIZE), kUlong},
    {DEVICE(GLOBAL_MEM_SIZE), kUlong, 100, {1}},
    {DEVICE(MAX_CONSTANT_BUFFER_SIZE), kUlong, 100, {64 * kKiB, kKiB}},
    {DEVICE(MAX_CONSTANT_ARGS), kUint, 100, {8, 4}},
    {DEVICE(MAX_GLOBAL_VARIABLE_SIZE), kSize, 200},
    {DEVICE(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE), kSize, 200},
    {DEVICE(LOCAL_MEM_TYPE), kUint, 100, {CL_LOCAL}},
    {DEVICE(LOCAL_MEM_SIZE), kUlong, 100, {32 * kKiB, kKiB}},
    {DEVICE(ERROR_CORRECTION_SUPPORT), kBool},
    {DEVICE(HOST_UNIFIED_MEMORY), kBool, 110},
    {DEVICE(PROFILING_TIMER_RESOLUTION), kSize},
    {DEVICE(ENDIAN_LITTLE), kBool},
    {DEVICE(AVAILABLE), kBool},
    {DEVICE(COMPILER_AVAILABLE), kBool, 100, {CL_TRUE, CL_FALSE}},
    {DEVICE(LINKER_AVAILABLE), kBool, 120, {CL_TRUE, CL_FALSE}},
    {DEVICE(EXECUTION_CAPABILITIES), kBits, 100, {CL_EXEC_KERNEL}},
    {DEVICE(QUEUE_PROPERTIES), kBits, 100, {CL_QUEUE_PROFILING_ENABLE}},
    {DEVICE(QUEUE_ON_DEVICE_PROPERTIES),
     kBits,
     200,
     {CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE},
     "device_queues"},
    {DEVICE(QUEUE_ON_DEVICE_PREFERRED_SIZE), kUint, 200, {16 * kKiB}, "device_queues"},
    {DEVICE(QUEUE_ON_DEVICE_MAX_SIZE), kUint, 200, {256 * kKiB, 64 * kKiB}, "device_queues"},
    {DEVICE(MAX_ON_DEVICE_QUEUES), kUint, 200, {1}, "device_queues"},
    {DEVICE(MAX_ON_DEVICE_EVENTS), kUint, 200, {1024}, "device_queues"},
    {DEVICE(BUILT_IN_KERNELS), kText, 120},
    {DEVICE(BUILT_IN_KERNELS_WITH_VERSION), kVersions, 300},
    {DEVICE(PLATFORM), kHandle},
    {DEVICE(NAME), kText},
    {DEVICE(VENDOR), kText},
    {CLGATE_INFO(CL_DRIVER_VERSION), kText},
    {DEVICE(PROFILE), kText},
    {DEVICE(VERSION), kText},
    {DEVICE(NUMERIC_VERSION), kUint, 300},
    {DEVICE(OPENCL_C_VERSION), kText, 110},
    {DEVICE(OPENCL_C_ALL_VERSIONS), kVersions, 300},
    {DEVICE(OPENCL_C_FEATURES), kVersions, 300},
    {DEVICE(EXTENSIONS), kText},
    {DEVICE(EXTENSIONS_WITH_VERSION), kVersions, 300},
    {DEVICE(PRINTF_BUFFER_SIZE), kSize, 120, {kMiB, kKiB}},
    {DEVICE(PREFERRED_INTEROP_USER_SYNC), kBool, 120},
    {DEVICE(PARENT_DEVICE), kHandle, 120},
    {DEVICE(PARTITION_MAX_SUB_DEVICES), kUint, 120},
    {DEVICE(PARTITION_PROPERTIES), kWords, 120},
    {DEVICE(PARTITION_AFFINITY_DOMAIN), kBits, 120},
    {DEVICE(PARTITION_TYPE), kWords, 120},
    {DEVICE(REFERENCE_COUNT), kUint, 120, {1}},
    {DEVICE(SVM_CAPABILITIES), kBits, 200},
    {DEVICE(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT), kUint, 200},
    {DEVICE(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT), kUint, 200},
    {DEVICE(PREFERRED_LOCAL_ATOMIC_ALIGNMENT), kUint, 200},
    {DEVICE(MAX_NUM_SUB_GROUPS), kUint, 210},
    {DEVICE(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS), kBool, 210, {}, "sub_groups"},
    {DEVICE(ATOMIC_MEMORY_CAPABILITIES), kBits, 300, {kAtomicLeast}},
    {DEVICE(ATOMIC_FENCE_CAPABILITIES), kBits, 300, {kAtomicLeast | CL_DEVICE_ATOMIC_ORDER_ACQ_REL}},
    {DEVICE(NON_UNIFORM_WORK_GROUP_SUPPORT), kBool, 300},
    {DEVICE(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT), kBool, 300},
    {DEVICE(GENERIC_ADDRESS_SPACE_SUPPORT), kBool, 300},
    {DEVICE(DEVICE_ENQUEUE_CAPABILITIES), kBits, 300, {}, "device_queues"},
    {DEVICE(PIPE_SUPPORT), kBool, 300},
    {DEVICE(PREFERRED_WORK_GROUP_SIZE_MULTIPLE), kSize, 300},
    {DEVICE(LATEST_CONFORMANCE_VERSION_PASSED), kText, 300},
    {DEVICE(UUID_KHR), {DeviceParameter::number, CL_UUID_SIZE_KHR}, 310},
    {CLGATE_INFO(CL_DRIVER_UUID_KHR), {DeviceParameter::number, CL_UUID_SIZE_KHR}, 310},
    {DEVICE(LUID_VALID_KHR), kBool, 310},
    {DEVICE(LUID_KHR), {DeviceParameter::number, CL_LUID_SIZE_KHR}, 310},
    {DEVICE(NODE_MASK_KHR), kUint, 310},
    {DEVICE(INTEGER_DOT_PRODUCT_CAPABILITIES_KHR),
     kBits,
     310,
     {CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR}},
    {DEVICE(INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR),
     {DeviceParameter::number, 6 * sizeof(cl_bool)},
     310},
    {DEVICE(INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR),
     {DeviceParameter::number, 6 * sizeof(cl_bool)},
     310},
    // Newer than the headers.
    {{0x12B9, "CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS"}, kWords, 310},
    {{0x12BA, "CL_DEVICE_SPIRV_EXTENSIONS"}, kWords, 310},
    {{0x12BB, "CL_DEVICE_SPIRV_CAPABILITIES"}, kUints, 310},
};

#undef DEVICE

uint64_t demanded(const Least& least) {
  // The minimums are not for custom devices.
  if ((device().info<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CUSTOM) != 0) return 0;
  if (device().version < 200) return device().has("full_profile") ? least.fullBefore2 : least.embeddedBefore2;
  return device().has("full_profile") ? least.full : least.embedded;
}

void expectInRange(const DeviceParameter& asked, uint64_t value) {
  const auto expect = [&](bool holds, const char* fault, const std::string& wanted) {
    expectRule(holds, fmt::format("{} {}", asked.parameter.text, fault),
               fmt::format("{}, expected {}", value, wanted));
  };
  if (asked.type.kind == DeviceParameter::flag) expect(value <= CL_TRUE, "is no cl_bool", "0 or 1");
  if (asked.feature != nullptr && !device().has(asked.feature)) {
    return expect(value == 0 || device().version < 300, "is set without its feature", "0");
  }
  const uint64_t least = demanded(asked.least);
  if (asked.type.kind == DeviceParameter::bits) {
    expect((value & least) == least, "lacks a required bit", fmt::format("the bits of {}", least));
  } else {
    expect(value >= least, "is below the minimum", fmt::format("at least {}", least));
  }
}

CLGATE_SUITE(DeviceParameters, TableCase<DeviceParameter>,
             Matrix("query/device/{row}").rows(kDeviceParameters));

TEST_P(DeviceParameters, HasSizeAndMinimum) {
  requireVersion(row().firstVersion);
  const auto [kind, size] = row().type;
  if (kind == DeviceParameter::text) {
    deviceInfo().text(row().parameter);
  } else if (kind == DeviceParameter::list) {
    deviceInfo().bytes(row().parameter, size);
  } else if (const auto answer = deviceInfo().bytes(row().parameter, size, 1)) {
    uint64_t value = 0;
    answer->copy(reinterpret_cast<char*>(&value), sizeof value);
    expectInRange(row(), value);
  }
}

}  // namespace
}  // namespace clgate::query_cases
