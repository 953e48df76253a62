// The platform's queries, and the device's agreement with them and with itself.
#include <bit>

#include "fixtures/device/dispatch.hpp"
#include "fixtures/device/listing.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::query_cases {
namespace {

Info platformInfo() { return Info(clGetPlatformInfo, device().platform); }

// The text that follows the version is the vendor's, and drivers leave out its space where there is none.
void expectVersionForm(const Info& info, InfoName name, const std::string& prefix) {
  const std::string text = info.text(name);
  expectRule((text + ' ').starts_with(fmt::format("{} {} ", prefix, versionText(parseVersion(text)))),
             fmt::format("{} has the wrong form", name.text), text);
}

void expectNumericVersion(const Info& info, InfoName name, int version) {
  const auto numeric = info.value<cl_version>(name);
  const int given = CL_VERSION_MAJOR(numeric) * 100 + CL_VERSION_MINOR(numeric) * 10;
  expectRule(given == version, fmt::format("{} disagrees with the text", name.text),
             fmt::format("{}, expected {}", versionText(given), versionText(version)));
}

void expectProfile(const Info& info, InfoName name) {
  const std::string text = info.text(name);
  expectRule(text == "FULL_PROFILE" || text == "EMBEDDED_PROFILE",
             fmt::format("{} names no profile", name.text), text);
}

void expectSameNames(InfoName name, const std::multiset<std::string>& versioned,
                     const std::multiset<std::string>& plain) {
  const std::set<std::string> once(plain.begin(), plain.end());
  std::vector<std::string> odd;
  std::ranges::set_symmetric_difference(versioned, once, std::back_inserter(odd));
  expectRule(odd.empty(), fmt::format("{} disagrees with the text", name.text),
             fmt::format("in one only, or repeated: {}", fmt::join(odd, " ")));
}

void expectOffered(std::initializer_list<const char*> capabilities, const std::string& because) {
  for (const char* capability : capabilities) {
    expectRule(device().has(capability), fmt::format("{} requires {}", because, capability));
  }
}

CLGATE_SUITE(PlatformQuery, Case, Matrix("query/platform/{case}"));

TEST_P(PlatformQuery, Listed) {
  cl_uint count = 0;
  must(clGetPlatformIDs(0, nullptr, &count));
  std::vector<cl_platform_id> platforms(count);
  must(clGetPlatformIDs(count, platforms.data(), nullptr));
  expectRule(std::ranges::count(platforms, device().platform) > 0,
             "clGetPlatformIDs leaves out the platform");
  deviceInfo().expect<cl_platform_id>(CLGATE_INFO(CL_DEVICE_PLATFORM), device().platform);
}

TEST_P(PlatformQuery, Texts) {
  expectProfile(platformInfo(), CLGATE_INFO(CL_PLATFORM_PROFILE));
  expectVersionForm(platformInfo(), CLGATE_INFO(CL_PLATFORM_VERSION), "OpenCL");
  expectRule(!platformInfo().text(CLGATE_INFO(CL_PLATFORM_NAME)).empty(), "CL_PLATFORM_NAME is empty");
  platformInfo().text(CLGATE_INFO(CL_PLATFORM_VENDOR));
  platformInfo().text(CLGATE_INFO(CL_PLATFORM_EXTENSIONS));
}

TEST_P(PlatformQuery, WithVersions) {
  requireVersion(300);
  expectNumericVersion(platformInfo(), CLGATE_INFO(CL_PLATFORM_NUMERIC_VERSION), device().platformVersion);
  const auto name = CLGATE_INFO(CL_PLATFORM_EXTENSIONS_WITH_VERSION);
  expectSameNames(name, platformInfo().names(name),
                  splitNames(platformInfo().text(CLGATE_INFO(CL_PLATFORM_EXTENSIONS)), ' '));
}

TEST_P(PlatformQuery, HostTimerResolution) {
  requireVersion(210);
  const auto resolution = platformInfo().value<cl_ulong>(CLGATE_INFO(CL_PLATFORM_HOST_TIMER_RESOLUTION));
  expectRule(resolution > 0 || device().platformVersion >= 300, "OpenCL 2.1 and 2.2 require a host timer");
}

TEST_P(PlatformQuery, DevicesByType) {
  const auto all = devicesOf(device().platform);
  for (const cl_device_type type : {CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR}) {
    std::multiset<cl_device_id> expected;
    for (cl_device_id member : all) {
      if ((query<cl_device_type>(clGetDeviceInfo, member, CL_DEVICE_TYPE) & type) != 0)
        expected.insert(member);
    }
    if (expected.empty()) continue;
    std::vector<cl_device_id> found(all.size() + 1);
    cl_uint count = 0;
    must(clGetDeviceIDs(device().platform, type, found.size(), found.data(), &count));
    found.resize(std::min<size_t>(count, found.size()));
    expectRule(std::multiset(found.begin(), found.end()) == expected,
               "clGetDeviceIDs disagrees with CL_DEVICE_TYPE");
  }
  cl_device_id preferred = nullptr;
  must(clGetDeviceIDs(device().platform, CL_DEVICE_TYPE_DEFAULT, 1, &preferred, nullptr));
  expectRule(std::ranges::count(all, preferred) == 1, "the default device is not among all devices");
}

TEST_P(PlatformQuery, ExtensionFunctions) {
  const char* unknown = "clNoSuchFunctionEXT";
  expectRule(clGetExtensionFunctionAddress(unknown) == nullptr && extensionFunction(unknown) == nullptr,
             "a function that does not exist has an address");
  for (const auto& [extension, function] :
       {std::pair{"cl_khr_il_program", "clCreateProgramWithILKHR"},
        {"cl_khr_create_command_queue", "clCreateCommandQueueWithPropertiesKHR"},
        {"cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSizeKHR"}}) {
    if (!device().has(extension)) continue;
    expectRule(extensionFunction(function) != nullptr,
               fmt::format("{} is listed without {}", extension, function));
  }
}

CLGATE_SUITE(DeviceAgreement, Case, Matrix("query/agreement/{case}"));

TEST_P(DeviceAgreement, Texts) {
  expectProfile(deviceInfo(), CLGATE_INFO(CL_DEVICE_PROFILE));
  expectVersionForm(deviceInfo(), CLGATE_INFO(CL_DEVICE_VERSION), "OpenCL");
  if (device().has("compiler"))
    expectVersionForm(deviceInfo(), CLGATE_INFO(CL_DEVICE_OPENCL_C_VERSION), "OpenCL C");
}

TEST_P(DeviceAgreement, Enumerations) {
  // Texts before 3.0 let a device add the DEFAULT bit.
  const auto type = device().info<cl_device_type>(CL_DEVICE_TYPE) & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT};
  expectRule(std::has_single_bit(type) || (type != 0 && device().version < 310),
             "CL_DEVICE_TYPE is not one type");
  const auto bits = device().info<cl_uint>(CL_DEVICE_ADDRESS_BITS);
  expectRule(bits == 32 || bits == 64, "CL_DEVICE_ADDRESS_BITS is neither 32 nor 64");
  EXPECT_THAT(device().info<cl_uint>(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE),
              OrFail(Le(CL_READ_WRITE_CACHE), "CL_DEVICE_GLOBAL_MEM_CACHE_TYPE is no type"));
  EXPECT_THAT(device().info<cl_uint>(CL_DEVICE_LOCAL_MEM_TYPE),
              OrFail(Le(CL_GLOBAL), "CL_DEVICE_LOCAL_MEM_TYPE is no type"));
}

TEST_P(DeviceAgreement, WorkItemSizes) {
  const auto sizes = deviceInfo().list<size_t>(CLGATE_INFO(CL_DEVICE_MAX_WORK_ITEM_SIZES),
                                               device().info<cl_uint>(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
  expectRule(std::ranges::count(sizes, 0) == 0, "CL_DEVICE_MAX_WORK_ITEM_SIZES holds a 0");
}

TEST_P(DeviceAgreement, AllocationSize) {
  const auto whole = device().info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  const auto largest = device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  const cl_ulong least = std::min<cl_ulong>(whole / 4, 1 << 30);
  expectRule(largest >= least, "CL_DEVICE_MAX_MEM_ALLOC_SIZE is too small a part of the memory",
             fmt::format("{} of {} bytes, expected at least {}", largest, whole, least));
}

TEST_P(DeviceAgreement, RootDevice) {
  requireVersion(120);
  deviceInfo().expect<cl_device_id>(CLGATE_INFO(CL_DEVICE_PARENT_DEVICE), nullptr);
  const auto made = deviceInfo().list<cl_device_partition_property>(CLGATE_INFO(CL_DEVICE_PARTITION_TYPE));
  expectRule(made.empty() || made.front() == 0, "a root device has a CL_DEVICE_PARTITION_TYPE");
  EXPECT_THAT(device().info<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES),
              OrFail(Le(device().info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS)),
                     "there are more sub-devices than compute units"));
}

TEST_P(DeviceAgreement, ListsWithVersions) {
  requireVersion(300);
  const Info info = deviceInfo();
  expectNumericVersion(info, CLGATE_INFO(CL_DEVICE_NUMERIC_VERSION), device().version);
  const auto extensions = CLGATE_INFO(CL_DEVICE_EXTENSIONS_WITH_VERSION);
  expectSameNames(extensions, info.names(extensions),
                  splitNames(info.text(CLGATE_INFO(CL_DEVICE_EXTENSIONS)), ' '));
  const auto builtIn = CLGATE_INFO(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION);
  expectSameNames(builtIn, info.names(builtIn),
                  splitNames(info.text(CLGATE_INFO(CL_DEVICE_BUILT_IN_KERNELS)), ';'));
  const auto languages = CLGATE_INFO(CL_DEVICE_ILS_WITH_VERSION);
  std::multiset<std::string> versioned;
  for (const auto& [version, name] : info.list<cl_name_version>(languages)) {
    versioned.insert(fmt::format("{}_{}.{}", std::string_view(name, strnlen(name, sizeof name)),
                                 CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version)));
  }
  expectSameNames(languages, versioned, splitNames(info.text(CLGATE_INFO(CL_DEVICE_IL_VERSION)), ' '));
}

TEST_P(DeviceAgreement, RequiredByVersion) {
  const int version = device().version;
  const std::string because = "OpenCL " + versionText(version);
  expectOffered({"cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",
                 "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",
                 "cl_khr_local_int32_extended_atomics"},
                because);
  if (version >= 200 && version < 300) expectOffered({"svm"}, because);
  if (version >= 210 && version < 300) {
    expectOffered({"sub_groups"}, because);
    // "At version 1.0 or above", and 1.2 for OpenCL 2.2: a list need not name the earlier ones.
    const std::string least = version == 210 ? "SPIR-V_1.0" : "SPIR-V_1.2";
    const auto& listed = device().record.capabilities.offers.at("il_versions");
    const auto found = listed.lower_bound(least);
    expectRule(found != listed.end() && found->starts_with("SPIR-V_"), because + " requires " + least);
  }
  if (version < 310) return;
  expectOffered({"sub_groups", "SPIR-V_1.0", "SPIR-V_1.1", "SPIR-V_1.2"}, because);
  expectOffered({"SPIR-V_1.3", "SPIR-V_1.4", "cl_khr_device_uuid", "cl_khr_extended_bit_ops",
                 "cl_khr_integer_dot_product", "cl_khr_spirv_queries", "cl_khr_subgroup_extended_types",
                 "cl_khr_subgroup_rotate", "cl_khr_subgroup_shuffle", "cl_khr_subgroup_shuffle_relative",
                 "cl_khr_suggested_local_work_size"},
                because);
}

TEST_P(DeviceAgreement, LanguageVersions) {
  require("compiler");
  const int version = device().version;
  const int compatible = parseVersion(queryText(clGetDeviceInfo, device().id, CL_DEVICE_OPENCL_C_VERSION));
  for (const int language : {100, 110, 120, 200, 300, 310}) {
    const bool required = language <= version && (language != 200 || version < 300);
    const std::string name = "OpenCL C " + versionText(language);
    if (required || language == compatible) expectOffered({name.c_str()}, "the device's version");
  }
  if (version >= 120) expectOffered({"linker"}, "a compiler");
}

TEST_P(DeviceAgreement, FeatureMacros) {
  requireVersion(300);
  require("compiler");
  for (const auto& [feature, other] : {std::pair{"images", "__opencl_c_images"},
                                       {"read_write_images", "__opencl_c_read_write_images"},
                                       {"fp64", "__opencl_c_fp64"},
                                       {"fp64", "cl_khr_fp64"},
                                       {"int64", "__opencl_c_int64"},
                                       {"pipes", "__opencl_c_pipes"},
                                       {"device_queues", "__opencl_c_device_enqueue"},
                                       {"sub_groups", "__opencl_c_subgroups"},
                                       {"generic_address_space", "__opencl_c_generic_address_space"},
                                       {"work_group_functions", "__opencl_c_work_group_collective_functions"},
                                       {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"}}) {
    expectRule(device().has(feature) == device().has(other),
               fmt::format("only one of {} and {} is advertised", feature, other));
  }
  for (const char* feature : {"pipes", "device_queues"}) {
    if (device().has(feature)) expectOffered({"generic_address_space"}, feature);
  }
  const auto variableBytes = device().info<size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE);
  expectRule(
      device().has("__opencl_c_program_scope_global_variables") ? variableBytes >= 65536 : variableBytes == 0,
      "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE disagrees with its feature macro", std::to_string(variableBytes));
}

}  // namespace
}  // namespace clgate::query_cases
