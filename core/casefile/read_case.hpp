#pragma once

#include "core/casefile/kernel_case.hpp"
#include "core/casefile/keys.hpp"

namespace clgate::casefile {

// The file's case, or one for each of its variants; without those that have a problem.
std::vector<KernelCase> readCaseFile(const fs::path& file, const std::string& caseName, Problems& problems);

// Whether text can be part of a case id.
bool isFitForId(const std::string& text);

}  // namespace clgate::casefile
