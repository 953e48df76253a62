#pragma once

#include "core/casefile/kernel_case.hpp"
#include "fixtures/kernel/guarded_buffer.hpp"

namespace clgate::user {

using namespace casefile;

// These end the case as unsupported where the device has no such type, or too little room. `use` sums up the
// parameters that the argument is passed to.
void requireType(const Argument& argument);
void requireMemory(const char* limit, uint64_t bytes);
void requireRoom(const Argument& argument, const Parameter& use);

// One of a case's arguments, made in the running case's context.
class DeviceArgument {
 public:
  DeviceArgument(const Argument& argument, const Parameter& use, const Bytes& initial);

  cl_int passTo(cl_kernel kernel, cl_uint index) const;

  // Of a buffer or an image. Fails the case, naming `owner`, where a kernel wrote outside a buffer.
  Bytes read(const std::string& owner) const;

 private:
  const Argument& argument_;
  Bytes value_;
  std::optional<GuardedBuffer> buffer_;
  cl::Memory image_;
  cl::Sampler sampler_;
};

}  // namespace clgate::user
