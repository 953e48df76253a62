#include "suites/scale/far_memory.hpp"

#include "suites/suite.hpp"

namespace clgate::scale_cases {

using namespace memory;

void requireRoomFor(size_t bytes, size_t objects) {
  if (bytes >= k2GiB) requireLimit("address_bits", 64);
  requireLargeMemory(bytes, objects * bytes);
}

std::vector<Range> windowsAround(std::span<const Range> places, size_t size) {
  constexpr size_t kMargin = 512;
  std::map<size_t, size_t> endsByStart;
  for (const Range& place : places) {
    for (const size_t offset : {place.offset, place.offset % k4GiB, place.offset % k2GiB}) {
      size_t& end = endsByStart[offset - std::min(offset, kMargin)];
      end = std::max(end, std::min(size, offset + place.size + kMargin));
    }
  }
  std::vector<Range> windows;
  for (const auto& [start, end] : endsByStart) {
    if (windows.empty() || start > windows.back().offset + windows.back().size) windows.push_back({start, 0});
    windows.back().size = std::max(windows.back().size, end - windows.back().offset);
  }
  return windows;
}

ModelBuffer farBuffer(Model& model, std::span<const Range> places, size_t size, cl_mem_flags flags) {
  requireRoomFor(size);
  const auto windows = windowsAround(places, size);
  if ((flags & CL_MEM_USE_HOST_PTR) == 0)
    return makeBuffer(model, {.size = size, .flags = flags, .windows = windows});
  // makeBuffer would touch all of the host's memory.
  const Block host = allocate(size);
  ModelBuffer buffer{{&model, model.nextName("buffer"), size}, {}, flags, host.get()};
  model.begin("clCreateBuffer", fmt::format("{}, size {}, flags {:#x}", buffer.name, size, flags));
  for (const auto& [offset, length] : windows) {
    model.scramble(buffer.expected + offset, length);
    std::memcpy(buffer.host + offset, buffer.expected + offset, length);
  }
  buffer.handle = cl::Buffer(context(), flags, size, buffer.host);
  keepUntilDeleted(buffer.handle(), host);
  watchBuffer(buffer, windows);
  model.end();
  return buffer;
}

ModelBuffer farSubBuffer(const ModelBuffer& parent, Range range) {
  requireVersion(110);
  ModelBuffer part = parent;
  part.name = parent.model->nextName("sub-buffer");
  const cl_buffer_region region{range.offset, range.size};
  part.handle = part.handle.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  part.size = range.size;
  part.expected += range.offset;
  if (part.host != nullptr) part.host += range.offset;
  return part;
}

ModelSvm farSvm(Model& model, const Grain& grain) {
  require(grain.capability);
  requireRoomFor(kFarObjectBytes);
  ModelSvm svm{{&model, model.nextName("allocation"), kFarObjectBytes}, grain};
  svm.shared = ownSvm(allocateSvm(CL_MEM_READ_WRITE | grain.flags, svm.size));
  const auto transfer = [](void* to, const void* from, size_t size) {
    must(clEnqueueSVMMemcpy(queue()(), CL_TRUE, to, from, size, 0, nullptr, nullptr));
  };
  model.begin("an SVM allocation", fmt::format("{}, {}, size {}", svm.name, grain.name, svm.size));
  for (const Range& window : windowsAround(kFarPlaces, svm.size)) {
    model.scramble(svm.expected + window.offset, window.size);
    transfer(svm.at(window.offset), svm.expected + window.offset, window.size);
    model.watch([=] {
      uint8_t* actual = svm.model->randomBytes(window.size);
      transfer(actual, svm.at(window.offset), window.size);
      svm.model->expectBytes(svm.name, actual, svm.expected + window.offset, window.size, window.offset);
    });
  }
  model.end();
  return svm;
}

}  // namespace clgate::scale_cases
