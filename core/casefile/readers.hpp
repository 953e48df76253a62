// What the readers of a folder, of a case file and of an argument need of each other.
#pragma once

#include "core/casefile/kernel_case.hpp"
#include "core/casefile/keys.hpp"

namespace clgate::casefile {

// The file's case, or one for each of its variants; without those that have a problem.
std::vector<KernelCase> readCaseFile(const fs::path& file, const std::string& caseName, Problems& problems);

// Whether text can be part of a case id.
bool isFitForId(const std::string& text);

// The keys of an [[arg]] that a [[variant.arg]] changes. Other data replaces the old, and so does another
// expectation.
Keys changedArgument(const Keys& original, const TomlTable& change);

// Adds every problem that it finds, and then gives what it could read. Files are relative to `folder`.
Argument readArgument(const Keys& keys, const fs::path& folder, Problems& problems);

// Every key that some kind of argument has.
Words argumentKeys();

}  // namespace clgate::casefile
