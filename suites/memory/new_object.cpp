#include "suites/memory/new_object.hpp"

#include "fixtures/device/contexts.hpp"

namespace clgate::memory {

void expectNewObject(cl_mem object, const NewObject& made) {
  const Info info(clGetMemObjectInfo, object);
  info.expectUnsigned<cl_mem_object_type>(CLGATE_INFO(CL_MEM_TYPE), made.type);
  info.expectUnsigned<cl_mem_flags>(CLGATE_INFO(CL_MEM_FLAGS), made.flags);
  info.expectUnsigned<size_t>(CLGATE_INFO(CL_MEM_SIZE), made.size, made.type != CL_MEM_OBJECT_BUFFER);
  info.expectUnsigned<void*>(CLGATE_INFO(CL_MEM_HOST_PTR), made.host);
  info.expectUnsigned<cl_uint>(CLGATE_INFO(CL_MEM_MAP_COUNT), 0);
  info.expectUnsigned<cl_uint>(CLGATE_INFO(CL_MEM_REFERENCE_COUNT), 1, /*orMore=*/true);
  info.expectUnsigned<cl_context>(CLGATE_INFO(CL_MEM_CONTEXT), context()());
  if (runtimeVersion() < 110) return;
  info.expectUnsigned<cl_mem>(CLGATE_INFO(CL_MEM_ASSOCIATED_MEMOBJECT), made.parent);
  info.expectUnsigned<size_t>(CLGATE_INFO(CL_MEM_OFFSET), made.offset);
  if (runtimeVersion() < 200) return;
  info.expectUnsigned<cl_bool>(CLGATE_INFO(CL_MEM_USES_SVM_POINTER), made.usesSvm);
  if (runtimeVersion() < 300) return;
  if (!made.withProperties) return info.expectList<cl_mem_properties>(CLGATE_INFO(CL_MEM_PROPERTIES), {});
  info.expectUnsigned<cl_mem_properties>(CLGATE_INFO(CL_MEM_PROPERTIES), 0);
}

}  // namespace clgate::memory
