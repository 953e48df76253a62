#pragma once

#include "core/casefile/kernel_case.hpp"
#include "core/casefile/keys.hpp"

namespace clgate::casefile {

// The keys of an [[arg]] that a [[variant.arg]] changes. Other data replaces the old, and so does another
// expectation.
Keys changedArgument(const Keys& original, const TomlTable& change);

// Adds every problem that it finds, and then gives what it could read. Files are relative to `folder`.
Argument readArgument(const Keys& keys, const fs::path& folder, Problems& problems);

// Every key that some kind of argument has.
Words argumentKeys();

}  // namespace clgate::casefile
