// Code that means the same in OpenCL C and in C++, so that the host's compiler gives the reference.
#pragma once

#include "fixtures/tables/kernel_table.hpp"

namespace clgate::language {

using uchar = cl_uchar;
using ushort = cl_ushort;
using uint = cl_uint;

// Each work-item runs `block` on a pair of edge values or samples.
TableKernel twin(const std::string& name, const char* block, uint (*onHost)(uint a, uint b));

}  // namespace clgate::language

// A kernel from a block that reads the uints a and b, and changes the uint r from 0. Its behaviour must be
// defined for all values, so it keeps to unsigned arithmetic.
#define CLGATE_TWIN(name, ...)                  \
  twin(name, #__VA_ARGS__, [](uint a, uint b) { \
    uint r = 0;                                 \
    __VA_ARGS__                                 \
    return r;                                   \
  })

// Defines types and functions for twins, and `preamble` as their text.
#define CLGATE_TWIN_HELPERS(preamble, ...) \
  __VA_ARGS__                              \
  constexpr const char* preamble = #__VA_ARGS__
