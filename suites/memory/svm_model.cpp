#include "suites/memory/svm_model.hpp"

#include <fmt/format.h>

#include <cstring>

#include "fixtures/api/checked.hpp"
#include "fixtures/device/contexts.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/objects/mix.hpp"
#include "fixtures/trace/trace.hpp"

namespace clgate::memory {
namespace {

void svmMemcpy(cl_bool blocking, void* to, const void* from, size_t size) {
  must(clEnqueueSVMMemcpy(queue()(), blocking, to, from, size, 0, nullptr, nullptr));
}

void compareSvm(const ModelSvm& svm) {
  // With fine grain, the end of the queue is all that the host needs.
  uint8_t* actual = svm.grain.isFine() ? svm.shared.get() : svm.model->source(svm.size);
  if (!svm.grain.isFine()) svmMemcpy(CL_TRUE, actual, svm.shared.get(), svm.size);
  svm.model->expectBytes(svm.name, actual, svm.expected.get(), svm.size);
}

std::string svmText(const ModelSvm& svm, Range range, cl_bool blocking) {
  return fmt::format("{}, {}, {}", svm.name, text(range), blockingName(blocking));
}

}  // namespace

void* allocateSvm(cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  void* allocation = clSVMAlloc(context()(), flags, size, alignment);
  if (allocation != nullptr) return allocation;
  abandon({.message = fmt::format("clSVMAlloc returned NULL for flags {:#x}, size {} and alignment {}", flags,
                                  size, alignment),
           .signature = "clSVMAlloc returned NULL"});
}

Block ownSvm(void* allocation) {
  return {static_cast<uint8_t*>(allocation), [owner = context(), user = queue()](uint8_t* start) {
            clFinish(user());
            clSVMFree(owner(), start);
          }};
}

ModelSvm makeSvm(Model& model, const Grain& grain, size_t size) {
  require(grain.capability);
  ModelSvm svm{&model, model.nextName("allocation"), grain, size, {}, allocate(size)};
  model.begin("an SVM allocation", fmt::format("{}, {}, size {}", svm.name, grain.name, size));
  svm.shared = grain.system ? allocate(size) : ownSvm(allocateSvm(CL_MEM_READ_WRITE | grain.flags, size));
  if (grain.system) trace::noteSystemSvm(trace::bytesAt(svm.shared.get(), size));
  model.scramble(svm.expected.get(), size);
  if (grain.isFine()) {
    std::memcpy(svm.shared.get(), svm.expected.get(), size);
  } else {
    svmMemcpy(CL_TRUE, svm.shared.get(), svm.expected.get(), size);
  }
  model.watch([svm] { compareSvm(svm); });
  model.end();
  return svm;
}

ModelBuffer makeBufferOver(const ModelSvm& svm) {
  constexpr cl_mem_flags kFlags = CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR;
  const std::string name = svm.model->nextName("buffer");
  svm.model->begin("clCreateBuffer", fmt::format("{} over {}", name, svm.name));
  const cl::Buffer handle(context(), kFlags, svm.size, svm.shared.get());
  ModelBuffer buffer{svm.model,       name, handle, svm.size, kFlags, svm.expected, svm.expected.get(),
                     svm.shared.get()};
  watchBuffer(buffer);
  svm.model->end();
  return buffer;
}

void readSvm(const ModelSvm& svm, Range range, cl_bool blocking) {
  svm.model->begin("clEnqueueSVMMemcpy to the host", svmText(svm, range, blocking));
  const Landing landing = svm.model->landing(range.size);
  std::memcpy(landing.expected, svm.expected.get() + range.offset, range.size);
  svmMemcpy(blocking, landing.actual, svm.shared.get() + range.offset, range.size);
  svm.model->expectLanded(landing, blocking);
  svm.model->end();
}

void writeSvm(const ModelSvm& svm, Range range, cl_bool blocking) {
  svm.model->begin("clEnqueueSVMMemcpy from the host", svmText(svm, range, blocking));
  uint8_t* data = svm.model->source(range.size);
  std::memcpy(svm.expected.get() + range.offset, data, range.size);
  svmMemcpy(blocking, svm.shared.get() + range.offset, data, range.size);
  if (blocking == CL_TRUE) svm.model->scramble(data, range.size);
  svm.model->end();
}

void copySvm(const ModelSvm& from, Range range, const ModelSvm& to, size_t toOffset) {
  from.model->begin("clEnqueueSVMMemcpy",
                    fmt::format("{}, {}, to {}, offset {}", from.name, text(range), to.name, toOffset));
  std::memcpy(to.expected.get() + toOffset, from.expected.get() + range.offset, range.size);
  svmMemcpy(CL_FALSE, to.shared.get() + toOffset, from.shared.get() + range.offset, range.size);
  from.model->end();
}

void fillSvm(const ModelSvm& svm, Range range, size_t patternSize) {
  svm.model->begin(fmt::format("clEnqueueSVMMemFill with a pattern of {}", patternSize),
                   fmt::format("{}, {}", svm.name, text(range)));
  uint8_t* pattern = svm.model->source(patternSize);
  repeat(svm.expected.get() + range.offset, range.size, pattern, patternSize);
  must(clEnqueueSVMMemFill(queue()(), svm.shared.get() + range.offset, pattern, patternSize, range.size, 0,
                           nullptr, nullptr));
  // The pattern may be reused as soon as the call returns.
  svm.model->scramble(pattern, patternSize);
  svm.model->end();
}

void mapSvm(const ModelSvm& svm, Range range, cl_map_flags flags, cl_bool blocking) {
  svm.model->begin("clEnqueueSVMMap " + mapFlagsName(flags), svmText(svm, range, blocking));
  uint8_t* start = svm.shared.get() + range.offset;
  cl::Event mapped;
  must(clEnqueueSVMMap(queue()(), blocking, flags, start, range.size, 0, nullptr, &mapped()));
  if (blocking == CL_FALSE) mapped.wait();
  useMapping(*svm.model, flags, start, svm.expected.get() + range.offset, range.size);
  must(clEnqueueSVMUnmap(queue()(), start, 0, nullptr, nullptr));
  svm.model->end();
}

void storeSvm(const ModelSvm& svm, Range range) {
  svm.model->begin("a store by the host", fmt::format("{}, {}", svm.name, text(range)));
  queue().finish();
  useMapping(*svm.model, CL_MAP_WRITE, svm.shared.get() + range.offset, svm.expected.get() + range.offset,
             range.size);
  svm.model->end();
}

void migrateSvm(const ModelSvm& svm, const std::vector<Range>& ranges, cl_mem_migration_flags flags) {
  requireVersion(210);
  std::vector<const void*> starts;
  std::vector<size_t> sizes;
  std::string arguments = svm.name;
  for (const Range& range : ranges) {
    starts.push_back(svm.shared.get() + range.offset);
    sizes.push_back(range.size);
    arguments += ", " + text(range);
  }
  if (ranges.empty()) starts.push_back(svm.shared.get());
  svm.model->begin(fmt::format("clEnqueueSVMMigrateMem with flags {}", flags), arguments);
  must(clEnqueueSVMMigrateMem(queue()(), starts.size(), starts.data(), sizes.empty() ? nullptr : sizes.data(),
                              flags, 0, nullptr, nullptr));
  svm.model->end();
}

void mixSvm(const ModelSvm& from, Range range, const ModelSvm& to, size_t toOffset) {
  from.model->begin("a kernel",
                    fmt::format("{}, {}, into {}, offset {}", from.name, text(range), to.name, toOffset));
  cl::Kernel mix = mixKernel();
  must(clSetKernelArgSVMPointer(mix(), 0, to.shared.get() + toOffset));
  must(clSetKernelArgSVMPointer(mix(), 1, from.shared.get() + range.offset));
  enqueueMix(mix, {0, range.size}, 0);
  mixOnHost(to.expected.get() + toOffset, from.expected.get() + range.offset, range.size);
  from.model->end();
}

}  // namespace clgate::memory
