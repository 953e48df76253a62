// What a module's kernels take, and whether a case's arguments fit that.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

#include "core/casefile/kernel_case.hpp"
#include "core/casefile/keys.hpp"
#include "core/system/json.hpp"
#include "core/system/text.hpp"

namespace clgate::casefile {
namespace {

constexpr size_t kMostModuleMegabytes = 64;

const std::map<uint32_t, const char*> kCapabilityNeeds{{spv::CapabilityFloat64, "fp64"},
                                                       {spv::CapabilityFloat16, "fp16"},
                                                       {spv::CapabilityImageBasic, "images"}};

Parameter numberParameter(uint32_t bits, bool isReal) {
  for (const Scalar& scalar : kScalarTypes) {
    if (scalar.bits == static_cast<int>(bits) && scalar.isReal() == isReal)
      return {{Kind::scalar}, findType(scalar.name)};
  }
  return {{Kind::scalar}};
}

Parameter pointerParameter(uint32_t storage, std::optional<Type> target) {
  if (storage == spv::StorageClassFunction) return {{Kind::scalar}};
  // Compilers write a pointer to anything as one to bytes.
  if (target && target->scalar.bits == 8) target.reset();
  return {{storage == spv::StorageClassWorkgroup ? Kind::local : Kind::buffer},
          target,
          storage == spv::StorageClassUniformConstant};
}

Parameter imageParameter(std::span<const uint32_t> words) {
  const uint32_t access = words.size() > 9 ? words[9] : uint32_t{spv::AccessQualifierReadOnly};
  return {.kinds = {Kind::image},
          .imageType = words[3] == spv::DimBuffer
                           ? "1d_buffer"
                           : fmt::format("{}d{}", words[3] + 1, words[5] == 1 ? "_array" : ""),
          .readsImage = access != spv::AccessQualifierWriteOnly,
          .writesImage = access != spv::AccessQualifierReadOnly};
}

// Where the instruction declares a type, notes what a parameter of that type is.
void noteType(const SpirvInstruction& it, std::map<uint32_t, Parameter>& types) {
  const auto words = it.words;
  if (it.opcode == spv::OpTypeInt || it.opcode == spv::OpTypeFloat)
    types[it.result] = numberParameter(words[2], it.opcode == spv::OpTypeFloat);
  if (it.opcode == spv::OpTypeVector && types[words[2]].type)
    types[it.result] = {{Kind::scalar}, findType(types[words[2]].type->name + std::to_string(words[3]))};
  if (it.opcode == spv::OpTypePointer) types[it.result] = pointerParameter(words[2], types[words[3]].type);
  if (it.opcode == spv::OpTypeImage) types[it.result] = imageParameter(words);
  if (it.opcode == spv::OpTypeSampler) types[it.result] = {{Kind::sampler}};
}

Module validatedWords(const fs::path& file) {
  const std::string bytes = readFile(file, kMostModuleMegabytes);
  Module words = moduleFrom(bytes);
  std::string complaint;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* said) { complaint = said; });
  if (words.empty() || bytes.size() % sizeof(uint32_t) != 0 || words[0] != spv::MagicNumber) {
    complaint = "it is not a little-endian binary module";
  } else if (tools.Validate(words)) {
    return words;
  }
  throwInvalid("{} is invalid SPIR-V: {}", file.string(), firstLine(complaint));
}

// "a buffer of float".
std::string describedAs(Kind kind, std::string_view typeName) {
  constexpr std::array kPhrases{"a buffer", "a scalar", "local memory", "an image", "a sampler"};
  return kPhrases.at(static_cast<size_t>(kind)) +
         (typeName.empty() || kind == Kind::sampler ? "" : " of type " + std::string(typeName));
}

// SPIR-V has no signs, and a buffer of float serves a float4 pointer as well.
bool fits(const Argument& argument, const Parameter& parameter) {
  if (parameter.kinds.empty()) return true;
  if (!parameter.kinds.contains(argument.kind)) return false;
  if (argument.kind == Kind::image) return argument.image.name == parameter.imageType;
  if (!parameter.type || argument.isNull || argument.isCast) return true;
  if (argument.kind == Kind::scalar && argument.bytes() != parameter.type->bytes()) return false;
  const Scalar& given = argument.type.scalar;
  const Scalar& taken = parameter.type->scalar;
  return argument.type.isBytes() || (given.bits == taken.bits && given.isReal() == taken.isReal());
}

}  // namespace

std::string textOf(const std::vector<Parameter>& parameters) {
  Json list = Json::array();
  for (const Parameter& it : parameters) {
    std::vector<int> kinds;
    for (const Kind kind : it.kinds) kinds.push_back(static_cast<int>(kind));
    list.push_back(Json::array({kinds, it.type ? it.type->name : "", it.isConstant, it.imageType,
                                it.readsImage, it.writesImage, it.name}));
  }
  return dump(list);
}

std::vector<Parameter> parametersIn(const std::string& text) {
  std::vector<Parameter> parameters;
  for (const Json& it : parseJson(text)) {
    parameters.push_back({{}, findType(it[1]), it[2], it[3], it[4], it[5], it[6]});
    for (const int kind : it[0]) parameters.back().kinds.insert(static_cast<Kind>(kind));
  }
  return parameters;
}

SpirvFile readModule(const fs::path& file) {
  SpirvFile read{validatedWords(file)};
  std::map<uint32_t, Parameter> types;
  std::map<uint32_t, std::vector<Parameter>> functions;
  std::map<std::string, uint32_t> entryPoints;
  bool isPhysical64 = false;
  for (const SpirvInstruction& it : instructionsOf(read.words)) {
    noteType(it, types);
    if (it.opcode == spv::OpCapability && kCapabilityNeeds.contains(it.words[1]))
      read.needs.emplace_back(kCapabilityNeeds.at(it.words[1]));
    if (it.opcode == spv::OpMemoryModel) isPhysical64 = it.words[1] == spv::AddressingModelPhysical64;
    if (it.opcode == spv::OpEntryPoint && it.words[1] == spv::ExecutionModelKernel)
      entryPoints[it.entryName()] = it.words[2];
    if (it.opcode == spv::OpFunctionParameter) functions[it.function].push_back(types[it.words[1]]);
  }
  if (entryPoints.empty() || !isPhysical64)
    throwInvalid("{} holds no 64-bit OpenCL kernel; compile it for spirv64", file.string());
  for (const auto& [kernel, function] : entryPoints) read.kernels[kernel] = functions[function];
  return read;
}

std::vector<std::string> misfits(const KernelCase& kernelCase, const Step& step, const Parameters& kernels) {
  if (!kernels.contains(step.kernel)) {
    Words names;
    for (const auto& entry : kernels) names.emplace_back(entry.first);
    return {fmt::format("there is no kernel \"{}\"", step.kernel) +
            (names.empty() ? "" : fmt::format("; the nearest is \"{}\"", nearest(step.kernel, names)))};
  }
  if (kernelCase.onlyBuilds) return {};
  const auto& parameters = kernels.at(step.kernel);
  if (parameters.size() != step.arguments.size()) {
    return {fmt::format("{} takes {}, and is given {}", step.kernel, counted(parameters.size(), "argument"),
                        step.arguments.size())};
  }
  std::vector<std::string> found;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Argument& argument = kernelCase.arguments[step.arguments[i]];
    const Parameter& parameter = parameters[i];
    if (fits(argument, parameter)) continue;
    found.push_back(fmt::format(
        "argument {} of {} is {}, and is given {}", i, step.kernel,
        describedAs(*parameter.kinds.begin(), parameter.type ? parameter.type->name : parameter.imageType),
        describedAs(argument.kind, argument.kind == Kind::image ? argument.image.name : argument.type.name)));
  }
  return found;
}

}  // namespace clgate::casefile
