// What every extension promises: its revision, the extensions that it builds on, its functions, and its macro
// and pragma. An extension gets a row only together with cases of its own, or it would seem to be tested.
#include "core/system/text.hpp"
#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

struct CatalogEntry {
  std::string name;
  // The first version of OpenCL C that must have its macro; 0 where it adds nothing to the language.
  int language = 0;
  // Separated by spaces.
  std::string dependencies;
  // Beside those of core/functions/extensions.cpp.
  std::string functions;
};

const std::vector<CatalogEntry> kCatalog{
    {"cl_ext_buffer_device_address"},
    {"cl_ext_float_atomics", 200},
    {"cl_khr_3d_image_writes", 110, "images"},
    {"cl_khr_byte_addressable_store", 110},
    {"cl_khr_command_buffer"},
    {"cl_khr_command_buffer_multi_device", 0, "cl_khr_command_buffer"},
    {"cl_khr_command_buffer_mutable_dispatch", 0, "cl_khr_command_buffer"},
    {"cl_khr_create_command_queue"},
    {"cl_khr_depth_images", 120, "images"},
    {"cl_khr_device_uuid"},
    {"cl_khr_extended_bit_ops", 200},
    {"cl_khr_extended_versioning"},
    {"cl_khr_external_memory", 0, "",
     "clEnqueueAcquireExternalMemObjectsKHR clEnqueueReleaseExternalMemObjectsKHR"},
    {"cl_khr_external_memory_opaque_fd", 0, "cl_khr_external_memory"},
    {"cl_khr_external_semaphore", 0, "cl_khr_semaphore"},
    {"cl_khr_external_semaphore_opaque_fd", 0, "cl_khr_semaphore cl_khr_external_semaphore"},
    {"cl_khr_fp16", 110},
    {"cl_khr_fp64", 110},
    {"cl_khr_gl_event", 0, "cl_khr_gl_sharing", "clCreateEventFromGLsyncKHR"},
    {"cl_khr_global_int32_base_atomics", 110},
    {"cl_khr_global_int32_extended_atomics", 110},
    {"cl_khr_icd"},
    {"cl_khr_il_program", 0, "", "clCreateProgramWithILKHR"},
    {"cl_khr_image2d_from_buffer", 0, "images"},
    {"cl_khr_int64_base_atomics", 110, "int64"},
    {"cl_khr_int64_extended_atomics", 110, "int64"},
    {"cl_khr_integer_dot_product", 200},
    {"cl_khr_kernel_clock", 300},
    {"cl_khr_local_int32_base_atomics", 110},
    {"cl_khr_local_int32_extended_atomics", 110},
    {"cl_khr_mipmap_image", 200, "images"},
    {"cl_khr_mipmap_image_writes", 200, "cl_khr_mipmap_image"},
    {"cl_khr_pci_bus_info"},
    {"cl_khr_priority_hints"},
    {"cl_khr_semaphore"},
    {"cl_khr_spir"},
    {"cl_khr_spirv_linkonce_odr"},
    {"cl_khr_spirv_no_integer_wrap_decoration"},
    {"cl_khr_spirv_queries"},
    {"cl_khr_srgb_image_writes", 200, "images"},
    {"cl_khr_subgroup_ballot", 200},
    {"cl_khr_subgroup_clustered_reduce", 200},
    {"cl_khr_subgroup_extended_types", 200},
    {"cl_khr_subgroup_named_barrier"},
    {"cl_khr_subgroup_non_uniform_arithmetic", 200},
    {"cl_khr_subgroup_non_uniform_vote", 200},
    {"cl_khr_subgroup_rotate", 200},
    {"cl_khr_subgroup_shuffle", 200},
    {"cl_khr_subgroup_shuffle_relative", 200},
    {"cl_khr_subgroups", 200},
    {"cl_khr_suggested_local_work_size"},
    {"cl_khr_throttle_hints"},
};

std::set<std::string> promisedFunctions(const CatalogEntry& entry) {
  const auto own = splitAt(entry.functions, ' ');
  std::set<std::string> names(own.begin(), own.end());
  const cl_version advertised = advertisedRevision(entry.name).value_or(0);
  if (entry.name == "cl_ext_buffer_device_address" && advertised < revision(1, 0, 0)) return names;
  for (const ApiFunction& function : extensionApiFunctions()) {
    const bool needsSvm = std::string_view(function.name).starts_with("clCommandSVM");
    if (needsSvm && (advertised < revision(0, 9, 4) || device().version < 200)) continue;
    if (function.section == entry.name) names.insert(function.name);
  }
  return names;
}

// Even by one without images, such as AMD's MI300.
bool isListedByEveryOpenCl2Device(const std::string& name) {
  return device().version >= 200 && device().version < 300 &&
         (name == "cl_khr_3d_image_writes" || name == "cl_khr_depth_images" ||
          name == "cl_khr_image2d_from_buffer");
}

CLGATE_SUITE(ExtensionListing, TableCase<CatalogEntry>, Matrix("extension/{row}/{case}").rows(kCatalog));

TEST_P(ExtensionListing, Listing) {
  const std::string& name = row().name;
  require(name);
  if (device().version >= 300) {
    expectRule(advertisedRevision(name).value_or(0) != 0,
               name + " has no revision in CL_DEVICE_EXTENSIONS_WITH_VERSION");
  }
  for (const std::string& needed : splitAt(row().dependencies, ' ')) {
    if (needed == "images" && isListedByEveryOpenCl2Device(name)) continue;
    expectRule(device().has(needed), fmt::format("{} is listed without {}", name, needed));
  }
  for (const std::string& function : promisedFunctions(row())) {
    expectRule(extensionFunction(function.c_str()) != nullptr,
               fmt::format("{} is listed without {}", name, function));
  }
}

std::vector<CatalogEntry> languageEntries() {
  std::vector<CatalogEntry> entries = kCatalog;
  std::erase_if(entries, [](const CatalogEntry& it) { return it.language == 0; });
  return entries;
}

// The text is the same for every extension, so that a worker builds it once for each language version.
std::set<std::string> macrosAfterPragmas(int language) {
  std::vector<std::string> names;
  for (const CatalogEntry& entry : languageEntries()) {
    if (entry.language <= language && device().has(entry.name)) names.push_back(entry.name);
  }
  return definedMacros(names, "-cl-std=CL" + versionText(language), pragmasFor(names));
}

CLGATE_SUITE(ExtensionLanguage, TableCase<CatalogEntry>,
             Matrix("extension/{row}/{case}").rows(languageEntries()));

TEST_P(ExtensionLanguage, PragmaAndMacro) {
  require(row().name);
  newestLanguageOption(row().language);
  for (const int language : {110, 120, 200, 300, 310}) {
    const std::string version = "OpenCL C " + versionText(language);
    if (language < row().language || !device().has(version)) continue;
    expectRule(macrosAfterPragmas(language).contains(row().name),
               fmt::format("the macro {} is not defined in {}", row().name, version));
  }
}

}  // namespace
}  // namespace clgate::extension_cases
