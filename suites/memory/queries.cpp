// What buffers and images say of themselves.
#include "fixtures/objects/memory/images.hpp"
#include "suites/memory/answers.hpp"
#include "suites/suite.hpp"

namespace clgate::memory {
namespace {

struct QueriedBuffer {
  const char* name;
  cl_mem_flags flags;
  int since = 100;
};

constexpr auto kQueriedBuffers = std::to_array<QueriedBuffer>({
    {"plain", CL_MEM_READ_WRITE},
    {"copy_host_ptr", CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR},
    {"use_host_ptr", CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR},
    {"alloc_host_ptr", CL_MEM_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR},
    {"host_access", CL_MEM_READ_WRITE | CL_MEM_HOST_WRITE_ONLY, 120},
});

CLGATE_SUITE(MemoryBufferQuery, TableCase<QueriedBuffer>,
             Matrix("memory/query/{case}/{row}").rows(kQueriedBuffers));

TEST_P(MemoryBufferQuery, Buffer) {
  requireVersion(row().since);
  Model model;
  const ModelBuffer buffer = makeBuffer(model, {1001, row().flags});
  expectMade(buffer.handle(), {CL_MEM_OBJECT_BUFFER, row().flags, 1001, buffer.host});
}

TEST_P(MemoryBufferQuery, BufferWithProperties) {
  Model model;
  const ModelBuffer buffer = makeBuffer(model, {.size = 1001, .flags = row().flags, .withProperties = true});
  expectMade(buffer.handle(), {.type = CL_MEM_OBJECT_BUFFER,
                               .flags = row().flags,
                               .size = 1001,
                               .host = buffer.host,
                               .withProperties = true});
}

TEST_P(MemoryBufferQuery, SubBuffer) {
  requireVersion(row().since);
  const size_t origin = 2 * subBufferStep();
  Model model;
  const ModelBuffer parent = makeBuffer(model, {origin + 1001, row().flags});
  // It inherits all flags, or narrows the kernels' access.
  for (const cl_mem_flags flags :
       {0, (row().flags & CL_MEM_WRITE_ONLY) != 0 ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY}) {
    const ModelBuffer part = makeSubBuffer(parent, {origin, 77}, flags);
    expectMade(part.handle(), {CL_MEM_OBJECT_BUFFER, part.flags, 77, part.host, parent.handle(), origin});
  }
}

void expectImageAnswers(const ImageSpec& spec) {
  Model model({.checking = Checking::onRequest});
  const ModelImage image = makeImage(model, spec);
  const cl_image_desc& made = image.description;
  const size_t pixel = image.pixel.bytes;
  expectMade(image.handle(), {.type = made.image_type,
                              .flags = spec.format.access | spec.hostFlags,
                              .size = image.extent[0] * image.extent[1] * image.extent[2] * pixel,
                              .host = image.host,
                              .parent = made.buffer,
                              .withProperties = spec.creator == Creator::withProperties});

  const size_t row = made.image_row_pitch != 0 ? made.image_row_pitch : made.image_width * pixel;
  const size_t impliedSlice = spec.type.hasSlices() ? row * std::max<size_t>(made.image_height, 1) : 0;
  const size_t slice = made.image_slice_pitch != 0 ? made.image_slice_pitch : impliedSlice;
  // Older texts let a driver give the pitches of storage that it has laid out itself.
  const bool mayPad = device().version < 310 && image.host == nullptr && !image.buffer;
  expectAnswers(
      clGetImageInfo, image.handle(),
      {MEMORY_ANSWER(CL_IMAGE_FORMAT, 100, cl_image_format, std::bit_cast<uint64_t>(image.pixel.format)),
       MEMORY_ANSWER(CL_IMAGE_ELEMENT_SIZE, 100, size_t, pixel),
       MEMORY_ANSWER(CL_IMAGE_ROW_PITCH, 100, size_t, row).orMore(mayPad),
       MEMORY_ANSWER(CL_IMAGE_SLICE_PITCH, 100, size_t, slice).orMore(mayPad && slice != 0),
       MEMORY_ANSWER(CL_IMAGE_WIDTH, 100, size_t, made.image_width),
       MEMORY_ANSWER(CL_IMAGE_HEIGHT, 100, size_t, made.image_height),
       MEMORY_ANSWER(CL_IMAGE_DEPTH, 100, size_t, made.image_depth),
       MEMORY_ANSWER(CL_IMAGE_ARRAY_SIZE, 120, size_t, made.image_array_size),
       MEMORY_ANSWER(CL_IMAGE_BUFFER, 120, void*, made.buffer),
       MEMORY_ANSWER(CL_IMAGE_NUM_MIP_LEVELS, 120, cl_uint, 0),
       MEMORY_ANSWER(CL_IMAGE_NUM_SAMPLES, 120, cl_uint, 0)});
}

CLGATE_SUITE(MemoryImageQuery, TableCase<ImageType>, Matrix("memory/query/{case}/{row}").rows(kImageTypes));

TEST_P(MemoryImageQuery, Image) {
  expectImageAnswers({row(), listedFormat(row(), {CL_RGBA, CL_HALF_FLOAT}), 0});
  // Whether an image reports the host pointer of its buffer is not specified.
  if (row().fromBuffer) return;
  expectImageAnswers({row(), listedFormat(row(), kRgbaBytes), CL_MEM_USE_HOST_PTR, Pitches::padded});
}

TEST_P(MemoryImageQuery, ImageWithProperties) {
  expectImageAnswers({row(), listedFormat(row(), kRgbaBytes), 0, Pitches::implied, Creator::withProperties});
}

CLGATE_SUITE(MemoryMapQuery, Case, Matrix("memory/query/map_count"));

TEST_P(MemoryMapQuery, FollowsMapsAndUnmaps) {
  const cl::Buffer buffer(context(), CL_MEM_READ_WRITE, 1024);
  const auto expectCount = [&](cl_uint count) {
    queue().finish();
    expectAnswers(clGetMemObjectInfo, buffer(), {MEMORY_ANSWER(CL_MEM_MAP_COUNT, 100, cl_uint, count)});
  };
  void* first = queue().enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 0, 100);
  expectCount(1);
  void* second = queue().enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 512, 100);
  expectCount(2);
  queue().enqueueUnmapMemObject(buffer, first);
  expectCount(1);
  queue().enqueueUnmapMemObject(buffer, second);
  expectCount(0);
}

}  // namespace
}  // namespace clgate::memory
