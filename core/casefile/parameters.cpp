#include "core/casefile/parameters.hpp"

#include <fmt/format.h>
#include <spirv-tools/libspirv.h>

#include <span>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

#include "core/casefile/keys.hpp"
#include "core/system/text.hpp"

namespace clgate::casefile {
namespace {

constexpr size_t kMostModuleMegabytes = 64;

const std::map<uint32_t, const char*> kCapabilityNeeds{{spv::CapabilityFloat64, "fp64"},
                                                       {spv::CapabilityFloat16, "fp16"},
                                                       {spv::CapabilityImageBasic, "images"}};

// Reads a module that has been validated.
struct ModuleReader {
  std::map<uint32_t, Parameter> types;
  std::map<uint32_t, std::vector<Parameter>> functions;
  std::map<std::string, uint32_t> entryPoints;
  std::vector<std::string> needs;
  uint32_t open = 0;
  bool isPhysical64 = false;

  static Parameter number(uint32_t bits, bool isReal) {
    for (const Scalar& scalar : kScalarTypes) {
      if (scalar.bits == static_cast<int>(bits) && scalar.isReal() == isReal)
        return {{Kind::scalar}, findType(scalar.name)};
    }
    return {{Kind::scalar}};
  }

  static Parameter pointer(uint32_t storage, std::optional<Type> target) {
    if (storage == spv::StorageClassFunction) return {{Kind::scalar}};
    // Compilers write a pointer to anything as one to bytes.
    if (target && target->scalar.bits == 8) target.reset();
    return {{storage == spv::StorageClassWorkgroup ? Kind::local : Kind::buffer},
            target,
            storage == spv::StorageClassUniformConstant};
  }

  static Parameter image(std::span<const uint32_t> words) {
    const uint32_t access = words.size() > 9 ? words[9] : uint32_t{spv::AccessQualifierReadOnly};
    return {.kinds = {Kind::image},
            .imageShape = words[3] == spv::DimBuffer
                              ? "1d_buffer"
                              : fmt::format("{}d{}", words[3] + 1, words[5] == 1 ? "_array" : ""),
            .readsImage = access != spv::AccessQualifierWriteOnly,
            .writesImage = access != spv::AccessQualifierReadOnly};
  }

  void note(uint32_t opcode, std::span<const uint32_t> words) {
    if (opcode == spv::OpCapability && kCapabilityNeeds.contains(words[1]))
      needs.emplace_back(kCapabilityNeeds.at(words[1]));
    if (opcode == spv::OpMemoryModel) isPhysical64 = words[1] == spv::AddressingModelPhysical64;
    if (opcode == spv::OpEntryPoint && words[1] == spv::ExecutionModelKernel)
      entryPoints[reinterpret_cast<const char*>(&words[3])] = words[2];
    if (opcode == spv::OpTypeInt || opcode == spv::OpTypeFloat)
      types[words[1]] = number(words[2], opcode == spv::OpTypeFloat);
    if (opcode == spv::OpTypeVector && types[words[2]].type)
      types[words[1]] = {{Kind::scalar}, findType(types[words[2]].type->name + std::to_string(words[3]))};
    if (opcode == spv::OpTypePointer) types[words[1]] = pointer(words[2], types[words[3]].type);
    if (opcode == spv::OpTypeImage) types[words[1]] = image(words);
    if (opcode == spv::OpTypeSampler) types[words[1]] = {{Kind::sampler}};
    if (opcode == spv::OpFunction) open = words[2];
    if (opcode == spv::OpFunctionParameter) functions[open].push_back(types[words[1]]);
  }
};

Module validatedWords(const fs::path& file) {
  const std::string bytes = readFile(file, kMostModuleMegabytes);
  Module words(bytes.size() / sizeof(uint32_t));
  std::copy_n(bytes.data(), words.size() * sizeof(uint32_t), reinterpret_cast<char*>(words.data()));
  std::string complaint;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* said) { complaint = said; });
  if (words.empty() || bytes.size() % sizeof(uint32_t) != 0 || words[0] != spv::MagicNumber) {
    complaint = "it is not a little-endian binary module";
  } else if (tools.Validate(words)) {
    return words;
  }
  throw std::invalid_argument(fmt::format("{} is invalid SPIR-V: {}", file.string(), firstLine(complaint)));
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
  if (argument.kind == Kind::image) return argument.image.name == parameter.imageShape;
  if (!parameter.type) return true;
  if (argument.kind == Kind::scalar && argument.bytes() != parameter.type->bytes()) return false;
  const Scalar& given = argument.type.scalar;
  const Scalar& taken = parameter.type->scalar;
  return argument.type.isBytes() || (given.bits == taken.bits && given.isReal() == taken.isReal());
}

}  // namespace

SpirvFile readModule(const fs::path& file) {
  SpirvFile read{validatedWords(file)};
  ModuleReader reader;
  const spvtools::Context tools(SPV_ENV_UNIVERSAL_1_6);
  spvBinaryParse(
      tools.CContext(), &reader, read.words.data(), read.words.size(), nullptr,
      [](void* state, const spv_parsed_instruction_t* instruction) {
        static_cast<ModuleReader*>(state)->note(instruction->opcode,
                                                {instruction->words, instruction->num_words});
        return SPV_SUCCESS;
      },
      nullptr);
  if (reader.entryPoints.empty() || !reader.isPhysical64)
    throw std::invalid_argument(file.string() + " holds no 64-bit OpenCL kernel; compile it for spirv64");
  for (const auto& [kernel, function] : reader.entryPoints) read.kernels[kernel] = reader.functions[function];
  read.needs = reader.needs;
  return read;
}

std::vector<std::string> misfits(const KernelCase& subject, const Step& step, const Parameters& kernels) {
  if (!kernels.contains(step.kernel)) {
    Words names;
    for (const auto& entry : kernels) names.emplace_back(entry.first);
    return {fmt::format("there is no kernel \"{}\"", step.kernel) +
            (names.empty() ? "" : fmt::format("; the nearest is \"{}\"", nearest(step.kernel, names)))};
  }
  if (subject.onlyBuilds) return {};
  const auto& parameters = kernels.at(step.kernel);
  if (parameters.size() != step.arguments.size()) {
    return {fmt::format("{} takes {}, and is given {}", step.kernel, counted(parameters.size(), "argument"),
                        step.arguments.size())};
  }
  std::vector<std::string> found;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Argument& argument = subject.arguments[step.arguments[i]];
    const Parameter& parameter = parameters[i];
    if (fits(argument, parameter)) continue;
    found.push_back(fmt::format(
        "argument {} of {} is {}, and is given {}", i, step.kernel,
        describedAs(*parameter.kinds.begin(), parameter.type ? parameter.type->name : parameter.imageShape),
        describedAs(argument.kind, argument.kind == Kind::image ? argument.image.name : argument.type.name)));
  }
  return found;
}

}  // namespace clgate::casefile
