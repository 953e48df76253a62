// Extensions whose substance, short of another API's handles, is what they tell about the device.
#include <CL/cl_icd.h>

#include <bit>

#include "fixtures/device/listing.hpp"
#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

// The answer must be the same each time, and no other device of the platform may give it.
void expectIdentifies(InfoName name, size_t bytes, const char* extension) {
  const auto own = deviceInfo().list<cl_uchar>(name, bytes);
  deviceInfo().expectList(name, own);
  for (cl_device_id other : devicesOf(device().platform)) {
    const Info info(clGetDeviceInfo, other);
    if (other == device().id ||
        !splitNames(info.text(CLGATE_INFO(CL_DEVICE_EXTENSIONS)), ' ').contains(extension))
      continue;
    expectRule(info.list<cl_uchar>(name, bytes) != own, fmt::format("two devices have one {}", name.text));
  }
}

CLGATE_SUITE(ExtensionUuid, Case, Matrix("extension/cl_khr_device_uuid/{case}"));

TEST_P(ExtensionUuid, Queries) {
  require("cl_khr_device_uuid");
  expectIdentifies(CLGATE_INFO(CL_DEVICE_UUID_KHR), CL_UUID_SIZE_KHR, "cl_khr_device_uuid");
  const auto driver = CLGATE_INFO(CL_DRIVER_UUID_KHR);
  deviceInfo().expectList(driver, deviceInfo().list<cl_uchar>(driver, CL_UUID_SIZE_KHR));
  // The other two may be asked for even where they are not valid.
  const auto isValid = deviceInfo().value<cl_bool>(CLGATE_INFO(CL_DEVICE_LUID_VALID_KHR));
  deviceInfo().list<cl_uchar>(CLGATE_INFO(CL_DEVICE_LUID_KHR), CL_LUID_SIZE_KHR);
  const auto nodes = deviceInfo().value<cl_uint>(CLGATE_INFO(CL_DEVICE_NODE_MASK_KHR));
  expectRule(isValid == CL_FALSE || std::has_single_bit(nodes), "CL_DEVICE_NODE_MASK_KHR is not one bit");
}

CLGATE_SUITE(ExtensionPciBus, Case, Matrix("extension/cl_khr_pci_bus_info/{case}"));

// Parts of one card may be listed as devices of their own, so two devices may have one address.
TEST_P(ExtensionPciBus, Queries) {
  require("cl_khr_pci_bus_info");
  const auto name = CLGATE_INFO(CL_DEVICE_PCI_BUS_INFO_KHR);
  const auto address = deviceInfo().value<cl_device_pci_bus_info_khr>(name);
  // With alternative routing ids, a function's number takes the device's bits too.
  expectRule(address.pci_bus < 256 && address.pci_device < 32 &&
                 address.pci_function < (address.pci_device == 0 ? 256U : 8U),
             "CL_DEVICE_PCI_BUS_INFO_KHR is no PCI address", device().record.pci_address);
  deviceInfo().expectList<cl_uint>(
      name, {address.pci_domain, address.pci_bus, address.pci_device, address.pci_function});
}

CLGATE_SUITE(ExtensionIcd, Case, Matrix("extension/cl_khr_icd/{case}"));

// A loader finds the driver's function through the table that the object starts with.
TEST_P(ExtensionIcd, ObjectsStartWithTable) {
  require("cl_khr_icd");
  expectRule(!ownPlatformInfo().text(CLGATE_INFO(CL_PLATFORM_ICD_SUFFIX_KHR)).empty(),
             "CL_PLATFORM_ICD_SUFFIX_KHR is empty");
  const auto expectEntry = [](const void* object, auto cl_icd_dispatch::*entry, const std::string& kind) {
    const auto* table = *static_cast<const cl_icd_dispatch* const*>(object);
    expectRule(table != nullptr && table->*entry != nullptr,
               "the dispatch table of " + kind + " is incomplete");
  };
  Tally tally;
  expectEntry(device().id, &cl_icd_dispatch::clGetDeviceInfo, "a device");
  expectEntry(context()(), &cl_icd_dispatch::clGetContextInfo, "a context");
  expectEntry(queue()(), &cl_icd_dispatch::clGetCommandQueueInfo, "a queue");
  expectEntry(tally.buffer(), &cl_icd_dispatch::clGetMemObjectInfo, "a buffer");
  expectEntry(tally.kernelFor(1)(), &cl_icd_dispatch::clGetKernelArgInfo, "a kernel");
  expectEntry(tally.step(queue(), 1)(), &cl_icd_dispatch::clGetEventProfilingInfo, "an event");
  queue().finish();
}

CLGATE_SUITE(ExtensionVersioning, Case, Matrix("extension/cl_khr_extended_versioning/{case}"));

TEST_P(ExtensionVersioning, AgreesWithTexts) {
  require("cl_khr_extended_versioning");
  const auto expectVersion = [](const Info& info, InfoName name, int expected) {
    const auto given = info.value<cl_version>(name);
    expectRule(static_cast<int>(CL_VERSION_MAJOR(given) * 100 + CL_VERSION_MINOR(given) * 10) == expected,
               fmt::format("{} disagrees with the text", name.text), revisionText(given));
  };
  const auto expectNames = [](const Info& info, InfoName name, InfoName text, char separator) {
    expectRule(info.names(name) == splitNames(info.text(text), separator),
               fmt::format("{} disagrees with the text", name.text));
  };
  expectVersion(deviceInfo(), CLGATE_INFO(CL_DEVICE_NUMERIC_VERSION_KHR), device().version);
  expectVersion(deviceInfo(), CLGATE_INFO(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR),
                parseVersion(deviceInfo().text(CLGATE_INFO(CL_DEVICE_OPENCL_C_VERSION))));
  expectNames(deviceInfo(), CLGATE_INFO(CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR),
              CLGATE_INFO(CL_DEVICE_EXTENSIONS), ' ');
  expectRule(deviceInfo().names(CLGATE_INFO(CL_DEVICE_ILS_WITH_VERSION_KHR)).size() ==
                 device().record.capabilities.offers.at("il_versions").size(),
             "CL_DEVICE_ILS_WITH_VERSION_KHR disagrees with the text");
  if (device().version >= 120) {
    expectNames(deviceInfo(), CLGATE_INFO(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION_KHR),
                CLGATE_INFO(CL_DEVICE_BUILT_IN_KERNELS), ';');
  }
  const auto ofPlatform = CLGATE_INFO(CL_PLATFORM_EXTENSIONS);
  if (!splitNames(ownPlatformInfo().text(ofPlatform), ' ').contains("cl_khr_extended_versioning")) return;
  expectVersion(ownPlatformInfo(), CLGATE_INFO(CL_PLATFORM_NUMERIC_VERSION_KHR), device().platformVersion);
  expectNames(ownPlatformInfo(), CLGATE_INFO(CL_PLATFORM_EXTENSIONS_WITH_VERSION_KHR), ofPlatform, ' ');
}

CLGATE_SUITE(ExtensionNamedBarrier, Case, Matrix("extension/cl_khr_subgroup_named_barrier/{case}"));

// OpenCL C has no named barriers; only OpenCL C++ and SPIR-V have.
TEST_P(ExtensionNamedBarrier, Queries) {
  require("cl_khr_subgroup_named_barrier");
  deviceInfo().expectUnsigned<cl_uint>(CLGATE_INFO(CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR), 8, true);
}

std::vector<cl_uint> importableMemory() {
  return deviceInfo().list<cl_uint>(CLGATE_INFO(CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR));
}

CLGATE_SUITE(ExtensionExternalMemory, Case, Matrix("extension/cl_khr_external_memory/{case}"));

TEST_P(ExtensionExternalMemory, Queries) {
  require("cl_khr_external_memory");
  const auto types = importableMemory();
  for (const cl_uint type :
       ownPlatformInfo().list<cl_uint>(CLGATE_INFO(CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR))) {
    expectRule(listHas(types, type), "the platform imports a kind of memory that the device does not");
  }
  if (advertisedRevision("cl_khr_external_memory") < revision(0, 9, 3)) return;
  for (const cl_uint type : deviceInfo().list<cl_uint>(
           {0x2052, "CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR"})) {
    expectRule(listHas(types, type), "a kind of memory has linear images, but cannot be imported");
  }
}

CLGATE_SUITE(ExtensionMemoryDescriptor, Case, Matrix("extension/cl_khr_external_memory_opaque_fd/{case}"));

TEST_P(ExtensionMemoryDescriptor, Queries) {
  require("cl_khr_external_memory_opaque_fd");
  expectRule(listHas(importableMemory(), cl_uint{CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR}),
             "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR cannot be imported");
}

CLGATE_SUITE(ExtensionHalf, Case, Matrix("extension/cl_khr_fp16/{case}"));

TEST_P(ExtensionHalf, Queries) {
  require("cl_khr_fp16");
  const auto config = deviceInfo().value<cl_device_fp_config>(CLGATE_INFO(CL_DEVICE_HALF_FP_CONFIG));
  expectRule((config & (CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_NEAREST)) != 0,
             "CL_DEVICE_HALF_FP_CONFIG has no default rounding mode");
  deviceInfo().expectUnsigned<cl_uint>(CLGATE_INFO(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF), 1, true);
  deviceInfo().expectUnsigned<cl_uint>(CLGATE_INFO(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF), 1, true);
}

}  // namespace
}  // namespace clgate::extension_cases
