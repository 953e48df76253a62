// The answers of clGetMemObjectInfo, clGetImageInfo and clGetPipeInfo.
#pragma once

#include <string>
#include <vector>

#include <CL/opencl.hpp>
#include "core/functions/call.hpp"

namespace clgate::memory {

struct Answer {
  cl_uint parameter;
  const char* name;
  // The version that added the parameter.
  int since;
  size_t size;
  uint64_t value;
  // Any larger value is right too.
  bool isMinimum = false;

  Answer orMore(bool allowed = true) const;
};

using InfoFunction = cl_int (*)(cl_mem, cl_uint, size_t, void*, size_t*);

// Checks each answer's size and value, and that nothing is written after it.
void expectAnswers(InfoFunction getInfo, cl_mem object, const std::vector<Answer>& answers);

// What clGetMemObjectInfo must say of a new object.
struct Made {
  cl_mem_object_type type;
  cl_mem_flags flags;
  // The least, for all but buffers.
  size_t size;
  void* host = nullptr;
  cl_mem parent = nullptr;
  size_t offset = 0;
  bool usesSvm = false;
  // With an empty list of properties, rather than none.
  bool withProperties = false;
};

void expectMade(cl_mem object, const Made& made);

}  // namespace clgate::memory

#define MEMORY_ANSWER(parameter, since, Type, value) \
  clgate::memory::Answer { parameter, #parameter, since, sizeof(Type), clgate::CallValue::of(value).bits }
