#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace clgate {

using Module = std::vector<uint32_t>;
inline std::string_view bytesOf(const Module& module) {
  return {reinterpret_cast<const char*>(module.data()), module.size() * sizeof(uint32_t)};
}

// The number of arguments of each kernel.
using KernelSignatures = std::map<std::string, size_t>;

KernelSignatures signaturesOf(const Module& module);

}  // namespace clgate
