// The compiler's predefined macros agree with the device's queries.
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::language {
namespace {

constexpr cl_int kUndefined = -1;

struct Macro {
  std::string name;
  cl_int lowest;
  cl_int highest = lowest;
  // For a macro that need not expand to a number, and which then counts as 1.
  bool onlyDefined = false;
};

Macro oneWhere(const std::string& name, bool defined) { return {name, defined ? 1 : kUndefined}; }

Macro definedWhere(const std::string& name, bool defined) {
  return {.name = name, .lowest = defined ? 1 : kUndefined, .onlyDefined = true};
}

std::string shownMacro(cl_int value) { return value == kUndefined ? "undefined" : std::to_string(value); }

void expectMacros(const std::vector<Macro>& macros, const std::string& options) {
  std::string text = "kernel void macros(global int* out) {\n";
  for (size_t i = 0; i < macros.size(); ++i) {
    text += fmt::format("#ifdef {1}\nout[{0}] = {2};\n#else\nout[{0}] = {3};\n#endif\n", i, macros[i].name,
                        macros[i].onlyDefined ? "1" : macros[i].name, kUndefined);
  }
  auto values = poisoned<cl_int>(macros.size());
  kernel(program(Source{text + "}"}, {{"macros", 1}}, options)).run(values);
  for (size_t i = 0; i < macros.size(); ++i) {
    const Macro& macro = macros[i];
    expectRule(values[i] >= macro.lowest && values[i] <= macro.highest,
               fmt::format("the macro {} is wrong", macro.name),
               fmt::format("it is {}, expected {}{}", shownMacro(values[i]), shownMacro(macro.lowest),
                           macro.highest > macro.lowest ? " or more" : ""));
  }
}

constexpr std::array kFeatureMacros{"__opencl_c_3d_image_writes",
                                    "__opencl_c_atomic_order_acq_rel",
                                    "__opencl_c_atomic_order_seq_cst",
                                    "__opencl_c_atomic_scope_device",
                                    "__opencl_c_atomic_scope_all_devices",
                                    "__opencl_c_device_enqueue",
                                    "__opencl_c_generic_address_space",
                                    "__opencl_c_fp64",
                                    "__opencl_c_images",
                                    "__opencl_c_int64",
                                    "__opencl_c_pipes",
                                    "__opencl_c_program_scope_global_variables",
                                    "__opencl_c_read_write_images",
                                    "__opencl_c_subgroups",
                                    "__opencl_c_work_group_collective_functions",
                                    "__opencl_c_integer_dot_product_input_4x8bit",
                                    "__opencl_c_integer_dot_product_input_4x8bit_packed"};

// Those of the specification, and whichever others the device lists.
std::vector<Macro> featureMacros() {
  std::set<std::string> names(kFeatureMacros.begin(), kFeatureMacros.end());
  for (const std::string& feature : device().record.capabilities.offers.at("features")) {
    if (feature.starts_with("__opencl_c_")) names.insert(feature);
  }
  std::vector<Macro> macros;
  for (const std::string& name : names) {
    macros.push_back(device().has(name) ? Macro{name, 1, INT32_MAX} : Macro{name, kUndefined});
  }
  return macros;
}

struct LanguageVersion {
  const char* name;
  int version;
};

// -cl-std has no value for OpenCL C 1.0.
constexpr auto kLanguageVersions = std::to_array<LanguageVersion>(
    {{"cl1.1", 110}, {"cl1.2", 120}, {"cl2.0", 200}, {"cl3.0", 300}, {"cl3.1", 310}});

CLGATE_SUITE(VersionMacros, TableCase<LanguageVersion>,
             Matrix("language/macros/{row}").rows(kLanguageVersions));

TEST_P(VersionMacros, AgreeWithQueries) {
  const int language = row().version;
  require("OpenCL C " + versionText(language));
  std::vector<Macro> macros = language >= 300 ? featureMacros() : std::vector<Macro>{};
  macros.insert(macros.end(),
                {device().version > 200 ? Macro{"__OPENCL_VERSION__", 201, INT32_MAX}
                                        : Macro{"__OPENCL_VERSION__", device().version},
                 oneWhere("__ENDIAN_LITTLE__", device().info<cl_bool>(CL_DEVICE_ENDIAN_LITTLE) != CL_FALSE),
                 oneWhere("__IMAGE_SUPPORT__", device().has("images")),
                 oneWhere("__EMBEDDED_PROFILE__", !device().has("full_profile")),
                 oneWhere("__FAST_RELAXED_MATH__", false), definedWhere("__kernel_exec", true)});
  for (const int version : {100, 110, 120, 200, 300, 310}) {
    if (version <= language)
      macros.push_back({fmt::format("CL_VERSION_{}_{}", version / 100, version / 10 % 10), version});
  }
  if (language >= 120) macros.push_back({"__OPENCL_C_VERSION__", language});
  if (language >= 200) macros.push_back(definedWhere("NULL", true));
  expectMacros(macros, "-cl-std=CL" + versionText(language));
}

// Those that add to the language, and so must have a macro.
constexpr std::array kLanguageExtensions{"cl_khr_fp16",
                                         "cl_khr_fp64",
                                         "cl_khr_byte_addressable_store",
                                         "cl_khr_global_int32_base_atomics",
                                         "cl_khr_global_int32_extended_atomics",
                                         "cl_khr_local_int32_base_atomics",
                                         "cl_khr_local_int32_extended_atomics",
                                         "cl_khr_int64_base_atomics",
                                         "cl_khr_int64_extended_atomics",
                                         "cl_khr_3d_image_writes",
                                         "cl_khr_depth_images",
                                         "cl_khr_gl_msaa_sharing",
                                         "cl_khr_mipmap_image",
                                         "cl_khr_mipmap_image_writes",
                                         "cl_khr_subgroups",
                                         "cl_khr_subgroup_ballot",
                                         "cl_khr_subgroup_clustered_reduce",
                                         "cl_khr_subgroup_extended_types",
                                         "cl_khr_subgroup_non_uniform_arithmetic",
                                         "cl_khr_subgroup_non_uniform_vote",
                                         "cl_khr_subgroup_rotate",
                                         "cl_khr_subgroup_shuffle",
                                         "cl_khr_subgroup_shuffle_relative",
                                         "cl_khr_extended_bit_ops",
                                         "cl_khr_integer_dot_product",
                                         "cl_khr_kernel_clock"};

CLGATE_SUITE(OtherMacros, Case, Matrix("language/macros/{case}"));

// Under the newest language, since some extensions do not exist in older ones.
TEST_P(OtherMacros, Extensions) {
  std::string options;
  for (const LanguageVersion& language : kLanguageVersions) {
    if (device().has("OpenCL C " + versionText(language.version)))
      options = "-cl-std=CL" + versionText(language.version);
  }
  std::vector<Macro> macros;
  for (const char* extension : kLanguageExtensions)
    macros.push_back(definedWhere(extension, device().has(extension)));
  expectMacros(macros, options);
}

// query/device has the features that have a query of their own.
TEST_P(OtherMacros, CapabilityBits) {
  requireVersion(300);
  require("compiler");
  const auto expectListedWhere = [](cl_bitfield offered, const std::string& feature) {
    expectRule(device().has(feature) == (offered != 0),
               feature + " disagrees with the device's capability bits");
  };
  // A compiler may also have one of these for fences alone, so a feature does not imply its bit.
  const auto expectListedIf = [&](cl_bitfield offered, const std::string& feature) {
    if (offered != 0) expectListedWhere(offered, feature);
  };
  const auto atomics = device().info<cl_bitfield>(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES);
  expectListedIf(atomics & CL_DEVICE_ATOMIC_ORDER_ACQ_REL, "__opencl_c_atomic_order_acq_rel");
  expectListedIf(atomics & CL_DEVICE_ATOMIC_ORDER_SEQ_CST, "__opencl_c_atomic_order_seq_cst");
  expectListedIf(atomics & CL_DEVICE_ATOMIC_SCOPE_DEVICE, "__opencl_c_atomic_scope_device");
  expectListedIf(atomics & CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, "__opencl_c_atomic_scope_all_devices");
  if (!device().has("cl_khr_integer_dot_product")) return;
  const auto inputs = device().info<cl_bitfield>(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR);
  expectListedWhere(inputs & CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR,
                    "__opencl_c_integer_dot_product_input_4x8bit");
  expectListedWhere(inputs & CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR,
                    "__opencl_c_integer_dot_product_input_4x8bit_packed");
}

}  // namespace
}  // namespace clgate::language
