#include "core/values/spirv_cut.hpp"

#include <set>
#include <span>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

namespace clgate {
namespace {

constexpr size_t kHeaderWords = 5;

struct Instruction {
  Module words;
  uint16_t opcode;
  uint32_t result;
  // The function that it is part of, or 0.
  uint32_t function;
};

std::vector<Instruction> instructionsOf(const Module& module) {
  std::vector<Instruction> all;
  const auto note = [](void* state, const spv_parsed_instruction_t* parsed) {
    auto& list = *static_cast<std::vector<Instruction>*>(state);
    const uint32_t open = list.empty() || list.back().opcode == spv::OpFunctionEnd ? 0 : list.back().function;
    list.push_back({{parsed->words, parsed->words + parsed->num_words},
                    parsed->opcode,
                    parsed->result_id,
                    parsed->opcode == spv::OpFunction ? parsed->result_id : open});
    return SPV_SUCCESS;
  };
  const spvtools::Context tools(SPV_ENV_UNIVERSAL_1_6);
  if (spvBinaryParse(tools.CContext(), &all, module.data(), module.size(), nullptr, note, nullptr) !=
      SPV_SUCCESS) {
    throw std::logic_error("a SPIR-V module does not parse");
  }
  return all;
}

std::set<uint32_t> functionsReached(const std::vector<Instruction>& all, const std::string& kernel) {
  std::set<uint32_t> reached;
  for (size_t before = 1; before != reached.size();) {
    before = reached.size();
    for (const Instruction& it : all) {
      if (it.opcode == spv::OpEntryPoint && kernel == reinterpret_cast<const char*>(&it.words[3])) {
        reached.insert(it.words[2]);
      }
      if (it.opcode == spv::OpFunctionCall && reached.contains(it.function)) reached.insert(it.words[3]);
    }
  }
  return reached;
}

// What an instruction outside any function is about, or 0.
uint32_t targetOf(const Instruction& it) {
  if (it.opcode == spv::OpEntryPoint) return it.words[2];
  const bool hasTarget =
      it.opcode == spv::OpName || it.opcode == spv::OpDecorate || it.opcode == spv::OpExecutionMode;
  return hasTarget ? it.words[1] : 0;
}

}  // namespace

Module withOneKernel(const Module& module, const std::string& kernel) {
  const auto all = instructionsOf(module);
  const auto reached = functionsReached(all, kernel);
  const auto isCut = [&](const Instruction& it) {
    return it.function != 0 && !reached.contains(it.function);
  };
  std::set<uint32_t> gone;
  for (const Instruction& it : all) {
    if (isCut(it) && it.result != 0) gone.insert(it.result);
  }
  Module cut(module.begin(), module.begin() + kHeaderWords);
  for (const Instruction& it : all) {
    if (!isCut(it) && !gone.contains(targetOf(it))) cut.insert(cut.end(), it.words.begin(), it.words.end());
  }
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Validate(cut)) {
    throw std::logic_error("the module of " + kernel + " alone is not valid");
  }
  return cut;
}

}  // namespace clgate
