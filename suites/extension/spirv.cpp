// cl_khr_il_program, and the extensions of OpenCL's SPIR-V.
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

// The parts in which the modules differ. Each has one kernel, which replaces values[i] by %result of %value.
struct ModuleParts {
  std::string kernel = "change";
  std::string extension;
  std::string decorations;
  std::string functions;
  std::string body;
};

Module assembleModule(const ModuleParts& parts) {
  const std::string text = fmt::format(
      R"(
OpCapability Addresses
OpCapability Kernel
OpCapability Int64
OpCapability Linkage
{}
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %kernel "{}" %global_id
OpDecorate %global_id BuiltIn GlobalInvocationId
OpDecorate %global_id Constant
OpDecorate %global_id LinkageAttributes "__spirv_BuiltInGlobalInvocationId" Import
{}
%void = OpTypeVoid
%int = OpTypeInt 32 0
%long = OpTypeInt 64 0
%long3 = OpTypeVector %long 3
%id_pointer = OpTypePointer Input %long3
%pointer = OpTypePointer CrossWorkgroup %int
%kernel_type = OpTypeFunction %void %pointer
%helper_type = OpTypeFunction %int %int
%three = OpConstant %int 3
%global_id = OpVariable %id_pointer Input
{}
%kernel = OpFunction %void None %kernel_type
%values = OpFunctionParameter %pointer
%start = OpLabel
%ids = OpLoad %long3 %global_id
%i = OpCompositeExtract %long %ids 0
%place = OpInBoundsPtrAccessChain %pointer %values %i
%value = OpLoad %int %place
{}
OpStore %place %result
OpReturn
OpFunctionEnd)",
      parts.extension.empty() ? "" : fmt::format("OpExtension \"{}\"", parts.extension), parts.kernel,
      parts.decorations, parts.functions, parts.body);
  const spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_0);
  Module module;
  if (!tools.Assemble(text, &module) || !tools.Validate(module))
    throw std::logic_error("invalid SPIR-V: " + text);
  return module;
}

void expectChange(const cl::Program& built, const std::string& name, cl_int (*reference)(cl_int)) {
  const auto in = seeded<cl_int>(64, -99999, 99999);
  auto values = in;
  Launch(built, name).global(values.size()).run(values);
  EXPECT_THAT(values, HasValues([&](size_t i) { return reference(in[i]); }));
}

CLGATE_SUITE(ExtensionIlProgram, Case, Matrix("extension/cl_khr_il_program/{case}"));

// The driver must copy the module: the caller's is overwritten before the build.
TEST_P(ExtensionIlProgram, Use) {
  require("cl_khr_il_program");
  expectRule(deviceInfo().text(CLGATE_INFO(CL_DEVICE_IL_VERSION_KHR)).find("SPIR-V_") != std::string::npos,
             "CL_DEVICE_IL_VERSION_KHR lists no SPIR-V");
  const Module module = forDevice(assembleModule({.body = "%result = OpIMul %int %value %three"}));
  Module given = module;
  const char* function = "clCreateProgramWithILKHR";
  const auto create = reinterpret_cast<decltype(&clCreateProgramWithIL)>(promisedFunction(function));
  const cl::Program made(must(checked::call(apiFunction(function), create, context()(), given.data(),
                                            bytesOf(given).size(), nullptr)));
  std::ranges::fill(given, 0);
  expectChange(built(made), "change", [](cl_int value) { return value * 3; });
  Info(clGetProgramInfo, made()).expectList(CLGATE_INFO(CL_PROGRAM_IL_KHR), module);
}

CLGATE_SUITE(ExtensionNoWrap, Case, Matrix("extension/cl_khr_spirv_no_integer_wrap_decoration/{case}"));

// Negative values wrap as unsigned numbers, and the last sum wraps as a signed one, where nothing forbids it.
TEST_P(ExtensionNoWrap, Use) {
  require("cl_khr_spirv_no_integer_wrap_decoration");
  const Module module = assembleModule({.extension = "SPV_KHR_no_integer_wrap_decoration",
                                        .decorations = "OpDecorate %product NoSignedWrap\n"
                                                       "OpDecorate %sum NoUnsignedWrap",
                                        .body = "%product = OpIMul %int %value %three\n"
                                                "%eighth = OpShiftRightLogical %int %product %three\n"
                                                "%sum = OpIAdd %int %eighth %three\n"
                                                "%result = OpIMul %int %sum %sum"});
  expectChange(built(createFromModule(context(), module)), "change", [](cl_int value) {
    const cl_uint sum = (static_cast<cl_uint>(value * 3) >> 3) + 3;
    return static_cast<cl_int>(sum * sum);
  });
}

CLGATE_SUITE(ExtensionLinkOnce, Case, Matrix("extension/cl_khr_spirv_linkonce_odr/{case}"));

TEST_P(ExtensionLinkOnce, TwoModulesDefineOneFunction) {
  require("cl_khr_spirv_linkonce_odr");
  require("linker");
  std::vector<cl::Program> objects;
  for (const auto& [name, operation] : {std::pair{"first", "OpIAdd"}, {"second", "OpISub"}}) {
    const Module module = assembleModule(
        {.kernel = name,
         .extension = "SPV_KHR_linkonce_odr",
         .decorations = R"(OpDecorate %triple LinkageAttributes "triple" LinkOnceODR)",
         .functions = "%triple = OpFunction %int DontInline %helper_type\n"
                      "%argument = OpFunctionParameter %int\n"
                      "%entry = OpLabel\n"
                      "%product = OpIMul %int %argument %three\n"
                      "OpReturnValue %product\n"
                      "OpFunctionEnd",
         .body = fmt::format("%called = OpFunctionCall %int %triple %value\n%result = {} %int %called %three",
                             operation)});
    must(clCompileProgram(objects.emplace_back(createFromModule(context(), module))(), 1, &device().id, "", 0,
                          nullptr, nullptr, nullptr, nullptr));
  }
  const std::array handles{objects[0](), objects[1]()};
  const cl::Program linked(clLinkProgram(context()(), 1, &device().id, "", handles.size(), handles.data(),
                                         nullptr, nullptr, nullptr));
  must(linked());
  expectChange(linked, "first", [](cl_int value) { return value * 3 + 3; });
  expectChange(linked, "second", [](cl_int value) { return value * 3 - 3; });
}

std::set<std::string> spirvNames(InfoName name) {
  std::set<std::string> names;
  for (const char* text : deviceInfo().list<const char*>(name)) {
    expectRule(text != nullptr, fmt::format("{} holds NULL", name.text));
    if (text != nullptr) names.insert(text);
  }
  return names;
}

CLGATE_SUITE(ExtensionSpirvQueries, Case, Matrix("extension/cl_khr_spirv_queries/{case}"));

// What the SPIR-V environment makes a device accept must be listed.
TEST_P(ExtensionSpirvQueries, AgreeWithFeatures) {
  require("cl_khr_spirv_queries");
  if (device().record.capabilities.offers.at("il_versions").empty()) unsupported("SPIR-V");
  expectRule(spirvNames({0x12B9, "CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR"}).contains("OpenCL.std"),
             "the instruction set OpenCL.std is not listed");

  const auto extensions = spirvNames({0x12BA, "CL_DEVICE_SPIRV_EXTENSIONS_KHR"});
  for (const auto& [offer, extension] :
       {std::pair{"cl_khr_spirv_linkonce_odr", "SPV_KHR_linkonce_odr"},
        {"cl_khr_spirv_no_integer_wrap_decoration", "SPV_KHR_no_integer_wrap_decoration"},
        {"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions"},
        {"cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product"},
        {"cl_khr_kernel_clock", "SPV_KHR_shader_clock"},
        {"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate"}}) {
    expectRule(!device().has(offer) || extensions.contains(extension),
               fmt::format("{} is advertised, but {} is not listed", offer, extension));
  }

  const auto capabilities = deviceInfo().list<cl_uint>({0x12BB, "CL_DEVICE_SPIRV_CAPABILITIES_KHR"});
  const auto expectCapability = [&](bool isNeeded, cl_uint capability, const std::string& name) {
    expectRule(!isNeeded || listHas(capabilities, capability),
               "the SPIR-V capability " + name + " is not listed");
  };
  expectCapability(true, spv::CapabilityAddresses, "Addresses");
  expectCapability(true, spv::CapabilityFloat16Buffer, "Float16Buffer");
  expectCapability(true, spv::CapabilityInt8, "Int8");
  expectCapability(true, spv::CapabilityInt16, "Int16");
  expectCapability(true, spv::CapabilityKernel, "Kernel");
  expectCapability(true, spv::CapabilityLinkage, "Linkage");
  expectCapability(true, spv::CapabilityVector16, "Vector16");
  expectCapability(device().has("int64"), spv::CapabilityInt64, "Int64");
  expectCapability(device().has("fp16"), spv::CapabilityFloat16, "Float16");
  expectCapability(device().has("fp64"), spv::CapabilityFloat64, "Float64");
  expectCapability(device().has("images"), spv::CapabilityImageBasic, "ImageBasic");
  expectCapability(device().has("read_write_images"), spv::CapabilityImageReadWrite, "ImageReadWrite");
  expectCapability(device().has("generic_address_space"), spv::CapabilityGenericPointer, "GenericPointer");
  expectCapability(device().has("pipes"), spv::CapabilityPipes, "Pipes");
  expectCapability(device().has("sub_groups"), spv::CapabilityGroups, "Groups");
  expectCapability(device().has("cl_khr_int64_base_atomics"), spv::CapabilityInt64Atomics, "Int64Atomics");
}

}  // namespace
}  // namespace clgate::extension_cases
