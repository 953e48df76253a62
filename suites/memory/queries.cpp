// What buffers and images say of themselves.
#include "fixtures/objects/memory/images.hpp"
#include "suites/memory/new_object.hpp"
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
  expectNewObject(buffer.handle(), {CL_MEM_OBJECT_BUFFER, row().flags, 1001, buffer.host});
}

TEST_P(MemoryBufferQuery, BufferWithProperties) {
  Model model;
  const ModelBuffer buffer = makeBuffer(model, {.size = 1001, .flags = row().flags, .withProperties = true});
  expectNewObject(buffer.handle(), {.type = CL_MEM_OBJECT_BUFFER,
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
    expectNewObject(part.handle(),
                    {CL_MEM_OBJECT_BUFFER, part.flags, 77, part.host, parent.handle(), origin});
  }
}

void expectImageAnswers(const ImageSpec& spec) {
  Model model({.checking = Checking::onRequest});
  const ModelImage image = makeImage(model, spec);
  const cl_image_desc& made = image.description;
  const size_t pixel = image.pixel.bytes;
  expectNewObject(image.handle(), {.type = made.image_type,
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
  const Info info(clGetImageInfo, image.handle());
  info.expectUnsigned<cl_image_format>(CLGATE_INFO(CL_IMAGE_FORMAT), image.pixel.format);
  info.expectUnsigned<size_t>(CLGATE_INFO(CL_IMAGE_ELEMENT_SIZE), pixel);
  info.expectUnsigned<size_t>(CLGATE_INFO(CL_IMAGE_ROW_PITCH), row, mayPad);
  info.expectUnsigned<size_t>(CLGATE_INFO(CL_IMAGE_SLICE_PITCH), slice, mayPad && slice != 0);
  info.expectUnsigned<size_t>(CLGATE_INFO(CL_IMAGE_WIDTH), made.image_width);
  info.expectUnsigned<size_t>(CLGATE_INFO(CL_IMAGE_HEIGHT), made.image_height);
  info.expectUnsigned<size_t>(CLGATE_INFO(CL_IMAGE_DEPTH), made.image_depth);
  if (runtimeVersion() < 120) return;
  info.expectUnsigned<size_t>(CLGATE_INFO(CL_IMAGE_ARRAY_SIZE), made.image_array_size);
  info.expectUnsigned<cl_mem>(CLGATE_INFO(CL_IMAGE_BUFFER), made.buffer);
  info.expectUnsigned<cl_uint>(CLGATE_INFO(CL_IMAGE_NUM_MIP_LEVELS), 0);
  info.expectUnsigned<cl_uint>(CLGATE_INFO(CL_IMAGE_NUM_SAMPLES), 0);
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
    Info(clGetMemObjectInfo, buffer()).expectUnsigned<cl_uint>(CLGATE_INFO(CL_MEM_MAP_COUNT), count);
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
