// Each buffer command, on buffers and sub-buffers of each host-pointer mode.
#include "fixtures/objects/memory/buffers.hpp"

#include "suites/suite.hpp"

namespace clgate::memory {
namespace {

// Three pages and an odd tail.
constexpr size_t kBufferBytes = 12288 + 131;

// All of it, each end, odd and aligned places, and across a page boundary.
constexpr auto kBufferRanges = std::to_array<Range>({{0, kBufferBytes},
                                                     {0, 1},
                                                     {kBufferBytes - 1, 1},
                                                     {1, 7},
                                                     {3, 4093},
                                                     {256, 1024},
                                                     {4090, 13},
                                                     {4100, 8200}});

struct RectShape {
  Triple region;
  Layout first;
  Layout second;
};

constexpr auto kRectShapes = std::to_array<RectShape>({
    {{16, 4, 3}, {}, {}},
    {{1, 1, 1}, {{5, 3, 2}, 9, 45}, {{2, 1, 1}, 3, 6}},
    {{37, 1, 1}, {{11, 0, 0}}, {{3, 0, 0}}},
    {{13, 5, 1}, {{3, 2, 0}, 31}, {{1, 4, 0}, 17}},
    {{1, 40, 1}, {{6, 1, 0}, 7}, {}},
    {{7, 3, 4}, {{2, 1, 3}, 19, 19 * 6}, {{5, 2, 1}, 12, 12 * 5}},
    // Pitches of 0 follow from the region, and still scale the origin.
    {{10, 3, 2}, {{0, 0, 2}}, {{4, 0, 1}, 25}},
    // Whole rows, but not whole slices.
    {{64, 4, 3}, {{0, 1, 1}, 64, 64 * 8}, {{0, 2, 0}, 64, 64 * 6}},
});

struct BufferKind {
  const char* name;
  cl_mem_flags hostFlags;
  size_t skew = 0;
  bool isSubBuffer = false;
  bool withProperties = false;
};

constexpr auto kBufferKinds = std::to_array<BufferKind>({
    {"plain", 0},
    {"copy_host_ptr", CL_MEM_COPY_HOST_PTR, 3},
    {"use_host_ptr", CL_MEM_USE_HOST_PTR},
    {"use_unaligned_host_ptr", CL_MEM_USE_HOST_PTR, 1},
    {"alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR},
    {"alloc_and_copy_host_ptr", CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR},
    {.name = "with_properties", .hostFlags = CL_MEM_COPY_HOST_PTR, .withProperties = true},
    {"sub_buffer", 0, 0, true},
    {"sub_buffer_of_use_host_ptr", CL_MEM_USE_HOST_PTR, 0, true},
    {"sub_buffer_of_alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR, 0, true},
});

ModelBuffer bufferOfKind(Model& model, const BufferKind& kind) {
  const size_t margin = kind.isSubBuffer ? 3 * subBufferStep() : 0;
  const ModelBuffer whole = makeBuffer(
      model, {kBufferBytes + 2 * margin, CL_MEM_READ_WRITE | kind.hostFlags, kind.skew, kind.withProperties});
  return kind.isSubBuffer ? makeSubBuffer(whole, {margin, kBufferBytes}) : whole;
}

void mapEachRange(const BufferKind& kind, cl_map_flags flags) {
  Model model;
  const ModelBuffer buffer = bufferOfKind(model, kind);
  for (const cl_bool blocking : {CL_TRUE, CL_FALSE}) {
    for (const Range& range : kBufferRanges) {
      // The latest bytes are then not those of an earlier mapping.
      writeBuffer(buffer, range);
      mapBuffer(buffer, {range}, flags, blocking);
    }
  }
}

CLGATE_SUITE(MemoryBuffer, TableCase<BufferKind>, Matrix("memory/buffer/{case}/{row}").rows(kBufferKinds));

TEST_P(MemoryBuffer, Read) {
  Model model;
  const ModelBuffer buffer = bufferOfKind(model, row());
  for (const Range& range : kBufferRanges) {
    readBuffer(buffer, range, CL_TRUE);
    readBuffer(buffer, range, CL_FALSE, 5);
  }
}

TEST_P(MemoryBuffer, Write) {
  Model model;
  const ModelBuffer buffer = bufferOfKind(model, row());
  for (const Range& range : kBufferRanges) {
    writeBuffer(buffer, range, CL_TRUE, 3);
    writeBuffer(buffer, range, CL_FALSE);
  }
}

TEST_P(MemoryBuffer, Copy) {
  Model model;
  const ModelBuffer buffer = bufferOfKind(model, row());
  const ModelBuffer other = makeBuffer(model, {kBufferBytes});
  for (const Range& range : kBufferRanges) {
    copyBuffer(buffer, range, other, kBufferBytes - range.size);
    writeBuffer(other, range);
    copyBuffer(other, range, buffer, range.offset / 2);
  }
}

TEST_P(MemoryBuffer, CopyWithin) {
  Model model;
  const ModelBuffer buffer = bufferOfKind(model, row());
  // Ranges that touch do not overlap.
  copyBuffer(buffer, {5, 1000}, buffer, 1005);
  copyBuffer(buffer, {8192, 4096}, buffer, 4096);
  copyBuffer(buffer, {kBufferBytes - 1, 1}, buffer, 0);
}

TEST_P(MemoryBuffer, Fill) {
  Model model;
  const ModelBuffer buffer = bufferOfKind(model, row());
  for (size_t pattern = 1; pattern <= 128; pattern *= 2) {
    fillBuffer(buffer, {0, kBufferBytes / pattern * pattern}, pattern);
    fillBuffer(buffer, {pattern, pattern}, pattern);
    fillBuffer(buffer, {3 * pattern, 37 * pattern}, pattern);
  }
}

TEST_P(MemoryBuffer, ReadRect) {
  Model model;
  const ModelBuffer buffer = bufferOfKind(model, row());
  for (const RectShape& shape : kRectShapes) {
    readRect(buffer, shape.first, shape.second, shape.region, CL_TRUE);
    readRect(buffer, shape.second, shape.first, shape.region, CL_FALSE);
  }
}

TEST_P(MemoryBuffer, WriteRect) {
  Model model;
  const ModelBuffer buffer = bufferOfKind(model, row());
  for (const RectShape& shape : kRectShapes) {
    writeRect(buffer, shape.first, shape.second, shape.region, CL_TRUE);
    writeRect(buffer, shape.second, shape.first, shape.region, CL_FALSE);
  }
}

TEST_P(MemoryBuffer, CopyRect) {
  Model model;
  const ModelBuffer buffer = bufferOfKind(model, row());
  const ModelBuffer other = makeBuffer(model, {kBufferBytes});
  for (const RectShape& shape : kRectShapes) {
    copyRect(buffer, shape.first, other, shape.second, shape.region);
    writeBuffer(other, {0, kBufferBytes});
    copyRect(other, shape.first, buffer, shape.second, shape.region);
  }
}

TEST_P(MemoryBuffer, CopyRectWithin) {
  Model model;
  const ModelBuffer buffer = bufferOfKind(model, row());
  // The second region lies after the first; then between its rows; then between its slices.
  for (const Triple& target : {Triple{3, 2, 5}, Triple{20, 1, 1}, Triple{2, 5, 1}}) {
    copyRect(buffer, {{2, 1, 1}, 40, 400}, buffer, {target, 40, 400}, {12, 3, 2});
  }
}

TEST_P(MemoryBuffer, MapRead) { mapEachRange(row(), CL_MAP_READ); }
TEST_P(MemoryBuffer, MapWrite) { mapEachRange(row(), CL_MAP_WRITE); }
TEST_P(MemoryBuffer, MapReadWrite) { mapEachRange(row(), CL_MAP_READ | CL_MAP_WRITE); }
TEST_P(MemoryBuffer, MapInvalidate) { mapEachRange(row(), CL_MAP_WRITE_INVALIDATE_REGION); }

TEST_P(MemoryBuffer, MapSeveral) {
  Model model;
  const ModelBuffer buffer = bufferOfKind(model, row());
  // Only mappings for reading may overlap.
  mapBuffer(buffer, {{0, 5000}, {100, 300}, {4000, 8000}}, CL_MAP_READ);
  mapBuffer(buffer, {{4096, 4096}, {7, 100}, {9001, 33}}, CL_MAP_READ | CL_MAP_WRITE);
}

TEST_P(MemoryBuffer, Migrate) {
  requireVersion(120);
  Model model({.checking = Checking::onRequest});
  const ModelBuffer buffer = bufferOfKind(model, row());
  const ModelBuffer other = makeBuffer(model, {kBufferBytes});
  for (const cl_mem_migration_flags flags :
       {CL_MIGRATE_MEM_OBJECT_HOST, 0, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED}) {
    mixBuffers(other, {0, 5000}, buffer, 9);
    migrateBuffers({buffer, other}, flags);
    mixBuffers(buffer, {100, 9000}, other, 0);
    model.check();
  }
}

TEST_P(MemoryBuffer, Kernel) {
  Model model;
  const ModelBuffer buffer = bufferOfKind(model, row());
  const ModelBuffer other = makeBuffer(model, {kBufferBytes});
  for (const Range& range : kBufferRanges) {
    mixBuffers(other, range, buffer, range.offset);
    mapBuffer(buffer, {range}, CL_MAP_READ | CL_MAP_WRITE);
    mixBuffers(buffer, range, other, 0);
  }
}

CLGATE_SUITE(MemoryBufferEdge, Case, Matrix("memory/buffer/{case}"));

TEST_P(MemoryBufferEdge, OneByte) {
  Model model;
  const ModelBuffer buffer = makeBuffer(model, {1});
  const ModelBuffer other = makeBuffer(model, {1, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR});
  mixBuffers(buffer, {0, 1}, other, 0);
  mapBuffer(other, {{0, 1}}, CL_MAP_READ | CL_MAP_WRITE);
  copyBuffer(other, {0, 1}, buffer, 0);
}

// The padding after the last row lies outside the buffer, and is no part of the region.
TEST_P(MemoryBufferEdge, RectEndsAtLastByte) {
  const Triple region{5, 3, 2};
  const Layout layout{{2, 1, 1}, 16, 96};
  Model model;
  const ModelBuffer buffer = makeBuffer(model, {layout.end(region)});
  const ModelBuffer other = makeBuffer(model, {layout.end(region)});
  readRect(buffer, layout, {}, region);
  writeRect(buffer, layout, {}, region);
  copyRect(buffer, layout, other, layout, region);
}

TEST_P(MemoryBufferEdge, SiblingSubBuffers) {
  const size_t size = 2 * subBufferStep();
  Model model;
  const ModelBuffer parent = makeBuffer(model, {3 * size});
  const ModelBuffer first = makeSubBuffer(parent, {0, size});
  const ModelBuffer second = makeSubBuffer(parent, {size, size});
  copyBuffer(first, {0, size}, second, 0);
  writeBuffer(parent, {size - 9, 30});
  copyBuffer(second, {1, 50}, first, 2);
  copyRect(first, {{1, 1, 0}, 16}, second, {{2, 0, 0}, 16}, {8, 4, 1});
  mixBuffers(first, {0, size}, second, 0);
}

// Defined with CL_MEM_USE_HOST_PTR, as long as nothing else uses the buffer.
TEST_P(MemoryBufferEdge, TransferThroughOwnHostPtr) {
  Model model;
  const ModelBuffer buffer = makeBuffer(model, {kBufferBytes, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR});
  mixBuffers(makeBuffer(model, {kBufferBytes}), {0, kBufferBytes}, buffer, 0);
  model.begin("clEnqueueReadBuffer", "into host_ptr + 100");
  queue().enqueueReadBuffer(buffer.handle, CL_TRUE, 100, 5000, buffer.host + 100);
  model.useMapping(CL_MAP_READ | CL_MAP_WRITE, buffer.host + 100, buffer.expected + 100, 5000);
  model.begin("clEnqueueWriteBuffer", "from host_ptr + 100");
  queue().enqueueWriteBuffer(buffer.handle, CL_TRUE, 100, 5000, buffer.host + 100);
  model.check();
}

struct BufferAccess {
  const char* name;
  cl_mem_flags flags;
};

constexpr auto kBufferAccesses = std::to_array<BufferAccess>({{"default", 0},
                                                              {"read_only", CL_MEM_READ_ONLY},
                                                              {"write_only", CL_MEM_WRITE_ONLY},
                                                              {"host_read_only", CL_MEM_HOST_READ_ONLY},
                                                              {"host_write_only", CL_MEM_HOST_WRITE_ONLY},
                                                              {"host_no_access", CL_MEM_HOST_NO_ACCESS}});

CLGATE_SUITE(MemoryBufferAccess, TableCase<BufferAccess>,
             Matrix("memory/buffer/access/{row}").rows(kBufferAccesses));

TEST_P(MemoryBufferAccess, AllowsAllThatItDoesNotForbid) {
  const auto lacks = [](cl_mem_flags flags) { return (row().flags & flags) == 0; };
  if (row().flags >= CL_MEM_HOST_WRITE_ONLY) requireVersion(120);
  Model model;
  const ModelBuffer buffer = makeBuffer(model, {kBufferBytes, row().flags | CL_MEM_COPY_HOST_PTR});
  const ModelBuffer other = makeBuffer(model, {kBufferBytes});
  copyBuffer(other, {9, 700}, buffer, 300);
  if (device().version >= 120) fillBuffer(buffer, {64, 128}, 4);
  if (lacks(CL_MEM_WRITE_ONLY)) mixBuffers(buffer, {0, 2000}, other, 1);
  if (lacks(CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)) mixBuffers(other, {0, 2000}, buffer, 1);
  if (lacks(CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) mapBuffer(buffer, {{5, 900}}, CL_MAP_READ);
  if (lacks(CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY)) {
    writeBuffer(buffer, {17, 400});
    mapBuffer(buffer, {{5, 900}}, device().version >= 120 ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_WRITE);
  }
}

}  // namespace
}  // namespace clgate::memory
