// The programs of random kernels. Neighbouring seeds share one, which the first case of their batch builds.
// Where that is not at hand (it did not build, it crashed the worker, a filter left it out, or this is a
// retry), a kernel is built alone.
#pragma once

#include "core/records/random_cases.hpp"
#include "fixtures/kernel/program.hpp"
#include "fixtures/random/kernel/as_case.hpp"

namespace clgate::random_cases {

// With those of its kernels for which the device has what they need.
void buildSharedProgram(const random::RandomId& id);

// Each ends the case as unsupported where the device lacks what the kernel needs.
const Program& programFor(const random::RandomId& id, const casefile::KernelCase& subject);
const Program& ownProgram(const casefile::KernelCase& subject);

// As generate(), but the kernels of the last program are kept.
const random_kernel::SolvedKernel& kernelOf(uint64_t seed);

// For the build: writes the sources of which the `il` path's modules are made.
void writeSourcesForIl(const std::filesystem::path& folder);

}  // namespace clgate::random_cases
