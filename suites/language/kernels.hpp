// The two kinds of kernel that most cases of this area are.
#pragma once

#include "fixtures/tables/kernel_table.hpp"

namespace clgate::language {

// An expression whose value the language fixes.
struct KnownValue {
  std::string expression;
  // Holds every value of every scalar type.
  long double expected;
};

// One work-item evaluates the expressions in order. Each is converted to `type`, and compared bit for bit.
// They and the statements of `setUp` may use:
//   uint one               1, which the compiler cannot know
//   global uint* scratch   64 zeros, aligned for any type
//   constant uint* given   the 64 numbers from 100 up
TableKernel knownValues(const std::string& name, const Scalar& type, const std::string& setUp,
                        const std::vector<KnownValue>& list);

using uchar = cl_uchar;
using ushort = cl_ushort;
using uint = cl_uint;

// Each work-item runs `block` on a pair of edge values or samples, and must get what `onHost` does.
TableKernel blockAsOnHost(const std::string& name, const char* block, uint (*onHost)(uint a, uint b));

}  // namespace clgate::language

// These take code that means the same in OpenCL C and in C++, so that the host's compiler gives the
// reference.

// An expression.
#define CLGATE_AS_ON_HOST(...) (KnownValue{#__VA_ARGS__, static_cast<long double>(__VA_ARGS__)})

// A kernel from a block that reads the uints a and b, and changes the uint r from 0. Its behaviour must be
// defined for all values, so it keeps to unsigned arithmetic.
#define CLGATE_BLOCK_AS_ON_HOST(name, ...)               \
  blockAsOnHost(name, #__VA_ARGS__, [](uint a, uint b) { \
    uint r = 0;                                          \
    __VA_ARGS__                                          \
    return r;                                            \
  })

// Defines types and functions for such blocks, and `preamble` as their text.
#define CLGATE_HELPERS_AS_ON_HOST(preamble, ...) \
  __VA_ARGS__                                    \
  constexpr const char* preamble = #__VA_ARGS__
