#include "suites/scale/linear_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "fixtures/objects/memory/svm.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {

using namespace memory;

LinearMemory::LinearMemory(bool isSvm, size_t size) {
  if (isSvm) {
    svm_ = ownSvm(allocateSvm(CL_MEM_READ_WRITE, size));
  } else {
    buffer_ = cl::Buffer(context(), CL_MEM_READ_WRITE, size);
  }
}

void LinearMemory::write(Range range, const void* host) const {
  must(svm_ ? clEnqueueSVMMemcpy(queue()(), CL_TRUE, at(range.offset), host, range.size, 0, nullptr, nullptr)
            : queue().enqueueWriteBuffer(buffer_, CL_TRUE, range.offset, range.size, host));
}

void LinearMemory::read(Range range, void* host) const {
  must(svm_ ? clEnqueueSVMMemcpy(queue()(), CL_TRUE, host, at(range.offset), range.size, 0, nullptr, nullptr)
            : queue().enqueueReadBuffer(buffer_, CL_TRUE, range.offset, range.size, host));
}

void LinearMemory::fill(Range range, const void* pattern, size_t patternSize) const {
  must(svm_ ? clEnqueueSVMMemFill(queue()(), at(range.offset), pattern, patternSize, range.size, 0, nullptr,
                                  nullptr)
            : clEnqueueFillBuffer(queue()(), buffer_(), pattern, patternSize, range.offset, range.size, 0,
                                  nullptr, nullptr));
  queue().finish();
}

void LinearMemory::copyFrom(const LinearMemory& source, size_t sourceOffset, Range range) const {
  if (svm_) return write(range, source.at(sourceOffset));
  queue().enqueueCopyBuffer(source.buffer_, buffer_, sourceOffset, range.offset, range.size);
  queue().finish();
}

void LinearMemory::whileMapped(Range range, const std::function<void(uint8_t*)>& use) const {
  constexpr cl_map_flags kFlags = CL_MAP_READ | CL_MAP_WRITE;
  if (svm_) {
    must(clEnqueueSVMMap(queue()(), CL_TRUE, kFlags, at(range.offset), range.size, 0, nullptr, nullptr));
    use(at(range.offset));
    must(clEnqueueSVMUnmap(queue()(), at(range.offset), 0, nullptr, nullptr));
  } else {
    void* mapped = queue().enqueueMapBuffer(buffer_, CL_TRUE, kFlags, range.offset, range.size);
    use(static_cast<uint8_t*>(mapped));
    queue().enqueueUnmapMemObject(buffer_, mapped);
  }
  queue().finish();
}

bool LinearMemory::canMigrate() const { return runtimeVersion() >= (svm_ ? 210 : 120); }

void LinearMemory::migrate(cl_mem_migration_flags flags) const {
  const void* start = svm_.get();
  must(svm_ ? clEnqueueSVMMigrateMem(queue()(), 1, &start, nullptr, flags, 0, nullptr, nullptr)
            : clEnqueueMigrateMemObjects(queue()(), 1, &buffer_(), flags, 0, nullptr, nullptr));
  queue().finish();
}

void LinearMemory::passTo(Launch& launch) const {
  svm_ ? launch.with(SvmPointer{svm_.get()}) : launch.with(buffer_);
}

Block mostlySharedPages(size_t size, const std::vector<Range>& kept) {
  constexpr size_t kTile = size_t{1} << 20;
  constexpr int kAccess = PROT_READ | PROT_WRITE;
  void* start = mmap(nullptr, size, kAccess, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  Block block(static_cast<uint8_t*>(start), [size](uint8_t* mapped) { munmap(mapped, size); });
  std::set<size_t> ownTiles;
  for (const Range& range : kept) {
    for (size_t tile = range.offset / kTile; tile * kTile < range.offset + range.size; ++tile)
      ownTiles.insert(tile);
  }
  const int file = memfd_create("clgate-tile", MFD_CLOEXEC);
  bool isMapped = file >= 0 && ftruncate(file, kTile) == 0;
  for (size_t tile = 0; isMapped && tile < size / kTile; ++tile) {
    isMapped = ownTiles.contains(tile) || mmap(block.get() + tile * kTile, kTile, kAccess,
                                               MAP_SHARED | MAP_FIXED | MAP_POPULATE, file, 0) != MAP_FAILED;
  }
  if (file >= 0) close(file);
  if (!isMapped) notRun("the host cannot map shared memory");
  return block;
}

}  // namespace clgate::scale_cases
