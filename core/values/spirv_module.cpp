#include "core/values/spirv_module.hpp"

#include <set>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

namespace clgate {
namespace {

constexpr size_t kHeaderWords = 5;

std::set<uint32_t> functionsReached(const std::vector<SpirvInstruction>& all, const std::string& kernel) {
  std::set<uint32_t> reached;
  for (size_t before = 1; before != reached.size();) {
    before = reached.size();
    for (const SpirvInstruction& it : all) {
      if (it.opcode == spv::OpEntryPoint && kernel == it.entryName()) {
        reached.insert(it.words[2]);
      }
      if (it.opcode == spv::OpFunctionCall && reached.contains(it.function)) reached.insert(it.words[3]);
    }
  }
  return reached;
}

// What an instruction outside any function is about, or 0.
uint32_t targetOf(const SpirvInstruction& it) {
  if (it.opcode == spv::OpEntryPoint) return it.words[2];
  const bool hasTarget =
      it.opcode == spv::OpName || it.opcode == spv::OpDecorate || it.opcode == spv::OpExecutionMode;
  return hasTarget ? it.words[1] : 0;
}

}  // namespace

std::vector<SpirvInstruction> instructionsOf(const Module& module) {
  // The first entry stands for the header, so that each instruction has one before it.
  std::vector<SpirvInstruction> all{{std::span(module).first(std::min(kHeaderWords, module.size()))}};
  const auto add = [](void* state, const spv_parsed_instruction_t* parsed) {
    auto& list = *static_cast<std::vector<SpirvInstruction>*>(state);
    const SpirvInstruction last = list.back();
    const uint32_t open = last.opcode == spv::OpFunctionEnd ? 0 : last.function;
    list.push_back({{last.words.data() + last.words.size(), parsed->num_words},
                    parsed->opcode,
                    parsed->result_id,
                    parsed->opcode == spv::OpFunction ? parsed->result_id : open});
    return SPV_SUCCESS;
  };
  const spvtools::Context tools(SPV_ENV_UNIVERSAL_1_6);
  if (spvBinaryParse(tools.CContext(), &all, module.data(), module.size(), nullptr, add, nullptr) !=
      SPV_SUCCESS) {
    throw std::logic_error("a SPIR-V module does not parse");
  }
  all.erase(all.begin());
  return all;
}

KernelSignatures signaturesOf(const Module& module) {
  std::map<std::string, uint32_t> entryPoints;
  std::map<uint32_t, size_t> parameters;
  for (const SpirvInstruction& it : instructionsOf(module)) {
    if (it.opcode == spv::OpEntryPoint) entryPoints[it.entryName()] = it.words[2];
    if (it.opcode == spv::OpFunctionParameter) ++parameters[it.function];
  }
  KernelSignatures signatures;
  for (const auto& [kernel, function] : entryPoints) signatures[kernel] = parameters[function];
  return signatures;
}

Module withOneKernel(const Module& module, const std::string& kernel) {
  const auto all = instructionsOf(module);
  const auto reached = functionsReached(all, kernel);
  const auto isCut = [&](const SpirvInstruction& it) {
    return it.function != 0 && !reached.contains(it.function);
  };
  std::set<uint32_t> gone;
  for (const SpirvInstruction& it : all) {
    if (isCut(it) && it.result != 0) gone.insert(it.result);
  }
  Module cut(module.begin(), module.begin() + kHeaderWords);
  for (const SpirvInstruction& it : all) {
    if (!isCut(it) && !gone.contains(targetOf(it))) cut.insert(cut.end(), it.words.begin(), it.words.end());
  }
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Validate(cut)) {
    throw std::logic_error("the module of " + kernel + " alone is not valid");
  }
  return cut;
}

}  // namespace clgate
