#include "core/values/spirv_module.hpp"

#include <fmt/format.h>
#include <spirv-tools/libspirv.h>

#include <cstring>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

namespace clgate {
namespace {

struct Functions {
  std::map<std::string, uint32_t> entryPoints;
  std::map<uint32_t, size_t> parameters;
  uint32_t open = 0;
};

spv_result_t noteInstruction(void* state, const spv_parsed_instruction_t* instruction) {
  auto& functions = *static_cast<Functions*>(state);
  if (instruction->opcode == spv::OpEntryPoint) {
    functions.entryPoints[reinterpret_cast<const char*>(&instruction->words[3])] = instruction->words[2];
  }
  if (instruction->opcode == spv::OpFunction) functions.open = instruction->result_id;
  if (instruction->opcode == spv::OpFunctionParameter) ++functions.parameters[functions.open];
  return SPV_SUCCESS;
}

}  // namespace

KernelSignatures signaturesOf(const Module& module) {
  const spvtools::Context tools(SPV_ENV_UNIVERSAL_1_6);
  Functions functions;
  if (spvBinaryParse(tools.CContext(), &functions, module.data(), module.size(), nullptr, noteInstruction,
                     nullptr) != SPV_SUCCESS) {
    throw std::logic_error("a SPIR-V module does not parse");
  }
  KernelSignatures signatures;
  for (const auto& [kernel, function] : functions.entryPoints)
    signatures[kernel] = functions.parameters[function];
  return signatures;
}

}  // namespace clgate
