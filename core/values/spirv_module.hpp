// Reads and cuts binary SPIR-V modules.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace clgate {

using Module = std::vector<uint32_t>;
inline std::string_view bytesOf(const Module& module) {
  return {reinterpret_cast<const char*>(module.data()), module.size() * sizeof(uint32_t)};
}

// Leaves out the bytes after the last whole word.
inline Module moduleFrom(std::string_view bytes) {
  Module module(bytes.size() / sizeof(uint32_t));
  bytes.copy(reinterpret_cast<char*>(module.data()), bytesOf(module).size());
  return module;
}

// The number of arguments of each kernel.
using KernelSignatures = std::map<std::string, size_t>;

struct SpirvInstruction {
  // In the module, from the word that holds the opcode on.
  std::span<const uint32_t> words;
  uint16_t opcode;
  uint32_t result;
  // The function that it is part of, or 0.
  uint32_t function;

  // Of an OpEntryPoint.
  std::string entryName() const { return reinterpret_cast<const char*>(&words[3]); }
};

// Throws where the module does not parse.
std::vector<SpirvInstruction> instructionsOf(const Module& module);

KernelSignatures signaturesOf(const Module& module);

// The module without its other kernels, and without the functions that only they call.
Module withOneKernel(const Module& module, const std::string& kernel);

}  // namespace clgate
