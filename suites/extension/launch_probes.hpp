// Kernels that show which range and which arguments a launch was given.
#pragma once

#include "fixtures/objects/memory/model.hpp"
#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {

// Each work-item writes down its ids and sizes.
class RangeProbe {
 public:
  static constexpr size_t kMostItems = 256;

  RangeProbe();
  // Ends the case as unsupported where the kernel cannot run in these groups.
  void requireGroups(const NdRange& range) const;
  // Also makes it ready for the next launch.
  void check(const NdRange& range, const std::string& what, Where where = Where::current()) const;

  cl::Buffer buffer;
  cl::Kernel kernel;
};

// Passes the members of a struct argument through local memory. The arguments are (out, tile, members).
class ArgumentProbe {
 public:
  using Members = std::array<cl_uint, 40>;

  ArgumentProbe();
  NdRange range() const { return {.global = {group_}, .local = {group_}}; }
  size_t tileBytes() const { return group_ * itemWords() * sizeof(cl_uint); }
  void check(const std::string& what, Where where = Where::current()) const;

  // The first says how many words of local memory a work-item uses.
  Members members;
  cl::Buffer buffer;
  cl::Kernel kernel;

 private:
  size_t itemWords() const { return members[0]; }

  size_t group_;
};

// A Tally whose values are also in a coarse-grained allocation, some way from its start.
class SvmTally : public Tally {
 public:
  SvmTally();
  void* pointer() const { return allocation_.get() + kOffset; }
  void checkSvm(const std::string& what, Where where = Where::current()) const;

 private:
  static constexpr size_t kOffset = 128;
  memory::Block allocation_;
};

}  // namespace clgate::extension_cases
