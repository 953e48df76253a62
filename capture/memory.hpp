// Follows buffers, images, samplers and SVM, so that an argument's bytes can be told to be one of them.
#pragma once

#include "capture/hooks.hpp"
#include "core/casefile/kernel_case.hpp"

namespace clgate::capture {

// What a kernel can be given, other than a value.
struct Object {
  // Its kind, type and size. A buffer's type is `bytes`.
  casefile::Argument shape;
  // Of a buffer or an image.
  cl_mem handle = nullptr;
  bool hostMayRead = true;
  // Of SVM: the allocation's start.
  const std::byte* base = nullptr;
  // Objects that share memory have the same `store`, and start at their `origin` in it.
  uint64_t store = 0;
  uint64_t origin = 0;
  // It is all of its store.
  bool isWhole = true;
  // Why no case can hold it; empty where one can.
  std::string obstacle;
  // The program's references to it. Without any, its handle may be the address of anything.
  int64_t holds = 1;
};

Hooks memoryHooks();

void noteHolds(const void* handle, int change);

// The object whose handle these bytes are, if the program still holds it.
std::optional<Object> objectNamedBy(const std::string& bytes);

// The SVM allocation that holds an address.
std::optional<Object> allocationAround(const void* address);
// Whether any aligned word is an address in one.
bool holdsSvmAddress(std::string_view bytes);

}  // namespace clgate::capture
