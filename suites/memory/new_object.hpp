// What clGetMemObjectInfo must say of a new buffer, image or pipe.
#pragma once

#include "fixtures/objects/info.hpp"

namespace clgate::memory {

struct NewObject {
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

void expectNewObject(cl_mem object, const NewObject& made);

}  // namespace clgate::memory
