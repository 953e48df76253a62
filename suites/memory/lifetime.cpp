// How long memory objects live.
#include "fixtures/objects/memory/images.hpp"
#include "fixtures/objects/memory/mix.hpp"
#include "suites/memory/answers.hpp"
#include "suites/memory/deletion.hpp"
#include "suites/suite.hpp"

namespace clgate::memory {
namespace {

constexpr size_t kLivedBytes = 4096;

std::vector<uint8_t> livedBytes() { return seeded<uint8_t>(kLivedBytes, 0, 255); }

cl::Buffer livedBuffer() {
  return {context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, kLivedBytes, livedBytes().data()};
}

cl::Buffer partOf(cl::Buffer parent) {
  const cl_buffer_region region{0, kLivedBytes};
  return parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

cl::Memory livedImage() {
  const cl_mem_flags flags = listedFormat(k2d, kRgbaBytes).access | CL_MEM_COPY_HOST_PTR;
  return cl::Memory(
      must(clCreateImage2D(context()(), flags, &kRgbaBytes, 32, 32, 0, livedBytes().data(), nullptr)), false);
}

// Takes over whatever buffers released before it have given up.
cl::Buffer squatter() {
  return {context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, kLivedBytes,
          poisoned<uint8_t>(kLivedBytes).data()};
}

void expectLivedBytes(const cl::Buffer& buffer) {
  auto bytes = poisoned<uint8_t>(kLivedBytes);
  queue().enqueueReadBuffer(buffer, CL_TRUE, 0, kLivedBytes, bytes.data());
  EXPECT_THAT(bytes, HasValues(livedBytes(), "the released object's contents"));
}

struct LivedObject {
  const char* name;
  cl::Memory (*make)();
};

constexpr auto kLivedObjects = std::to_array<LivedObject>({
    {"buffer", []() -> cl::Memory { return livedBuffer(); }},
    {"sub_buffer", []() -> cl::Memory { return partOf(livedBuffer()); }},
    {"image", livedImage},
    {"pipe",
     [] {
       require("pipes");
       return cl::Memory(must(clCreatePipe(context()(), 0, 4, 16, nullptr, nullptr)), false);
     }},
});

CLGATE_SUITE(MemoryLifetime, TableCase<LivedObject>,
             Matrix("memory/lifetime/{case}/{row}").rows(kLivedObjects));

TEST_P(MemoryLifetime, ReferenceCount) {
  const cl::Memory object = row().make();
  const auto expectCount = [&](cl_uint count) {
    expectAnswers(clGetMemObjectInfo, object(), {MEMORY_ANSWER(CL_MEM_REFERENCE_COUNT, 100, cl_uint, count)});
  };
  expectCount(1);
  must(clRetainMemObject(object()));
  expectCount(2);
  must(clReleaseMemObject(object()));
  expectCount(1);
}

TEST_P(MemoryLifetime, DestructorCallbacks) {
  cl::Memory object = row().make();
  const Deletion deletion(object);
  must(clRetainMemObject(object()));
  must(clReleaseMemObject(object()));
  deletion.expectNotYet("while a reference was left");
  object = cl::Memory();
  deletion.expectDone();
}

CLGATE_SUITE(MemoryRelease, Case, Matrix("memory/lifetime/release/{case}"));

TEST_P(MemoryRelease, ParentOfSubBuffer) {
  cl::Buffer parent = livedBuffer();
  const Deletion deletion(parent);
  cl::Buffer part = partOf(std::move(parent));
  const cl::Buffer other = squatter();
  deletion.expectNotYet("while a sub-buffer lived");
  expectLivedBytes(part);
  part = cl::Buffer();
  deletion.expectDone();
}

TEST_P(MemoryRelease, BufferOfImage) {
  const cl_mem_flags access = listedFormat(k1dBuffer, kRgbaBytes).access;
  cl::Buffer buffer = livedBuffer();
  const Deletion deletion(buffer);
  cl_image_desc description{.image_type = k1dBuffer.code, .image_width = kLivedBytes / 4};
  description.buffer = buffer();
  cl::Memory image(must(clCreateImage(context()(), access, &kRgbaBytes, &description, nullptr, nullptr)),
                   false);
  buffer = cl::Buffer();
  const cl::Buffer other = squatter();
  deletion.expectNotYet("while an image of the buffer lived");
  auto bytes = poisoned<uint8_t>(kLivedBytes);
  must(clEnqueueReadImage(queue()(), image(), CL_TRUE, Triple{}.data(), Triple{kLivedBytes / 4, 1, 1}.data(),
                          0, 0, bytes.data(), 0, nullptr, nullptr));
  EXPECT_THAT(bytes, HasValues(livedBytes(), "the released object's contents"));
  image = cl::Memory();
  deletion.expectDone();
}

// Releases `source` while the command that `use` enqueues has not ended.
void releaseInUse(cl::Memory source, void (*use)(cl_mem source, cl_mem target)) {
  const Deletion deletion(source);
  std::vector<uint8_t> zeros(kLivedBytes);
  const cl::Buffer target(context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, kLivedBytes, zeros.data());
  QueueHold hold;
  use(source(), target());
  source = cl::Memory();
  const cl::Buffer other = squatter();
  // In this order, so that the hold was still on when the deletion was seen.
  if (deletion.hasBegun() && hold.holds()) deletion.expectNotYet("while a command waited to use the object");
  hold.open();
  expectLivedBytes(target);
  deletion.expectDone();
}

void copyLivedBuffer(cl_mem source, cl_mem target) {
  must(clEnqueueCopyBuffer(queue()(), source, target, 0, 0, kLivedBytes, 0, nullptr, nullptr));
}

void copyLivedImage(cl_mem source, cl_mem target) {
  must(clEnqueueCopyImageToBuffer(queue()(), source, target, Triple{}.data(), Triple{32, 32, 1}.data(), 0, 0,
                                  nullptr, nullptr));
}

// Mixed into zeros, bytes stay as they are.
void mixLivedBuffer(cl_mem source, cl_mem target) {
  enqueueMix(mixKernel().with(target, source), {0, kLivedBytes}, 0);
}

TEST_P(MemoryRelease, BufferOfWaitingCopy) { releaseInUse(livedBuffer(), copyLivedBuffer); }
TEST_P(MemoryRelease, BufferOfWaitingKernel) { releaseInUse(livedBuffer(), mixLivedBuffer); }
TEST_P(MemoryRelease, SubBufferOfWaitingCopy) { releaseInUse(partOf(livedBuffer()), copyLivedBuffer); }
TEST_P(MemoryRelease, ImageOfWaitingCopy) { releaseInUse(livedImage(), copyLivedImage); }

}  // namespace
}  // namespace clgate::memory
