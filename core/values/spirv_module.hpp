#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace clgate {

using Module = std::vector<uint32_t>;
// The number of arguments of each kernel.
using KernelSignatures = std::map<std::string, size_t>;

KernelSignatures signaturesOf(const Module& module);

}  // namespace clgate
