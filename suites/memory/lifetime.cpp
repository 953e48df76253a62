// How long memory objects live.
#include <atomic>

#include "fixtures/objects/events.hpp"
#include "fixtures/objects/info.hpp"
#include "fixtures/objects/memory/images.hpp"
#include "fixtures/objects/memory/mix.hpp"
#include "suites/suite.hpp"

namespace clgate::memory {
namespace {

constexpr size_t kObjectBytes = 4096;
constexpr std::chrono::seconds kDeletionPatience{5};

// Watches a memory object's end through three destructor callbacks.
class Deletion {
 public:
  explicit Deletion(const cl::Memory& object) : object_(object()) {
    requireVersion(110);
    for (const int tag : {1, 2, 3})
      must(clSetMemObjectDestructorCallback(object_, CallbackLog::onRelease, log_.tagged(tag)));
  }

  bool hasBegun() const { return !log_.entries().empty(); }

  // `reason` says what keeps the object, as in "while a sub-buffer lived".
  void expectNotYet(const std::string& reason) const {
    if (hasBegun()) abandon(Failure::plain("a destructor callback ran " + reason));
  }

  // Waits for the callbacks: each once, the last registered first, and with the object's handle.
  void expectDone() const {
    pollFor(kDeletionPatience, [&] {
      const bool allRan = log_.entries().size() >= 3;
      // A driver may delete objects only when it is next called.
      if (!allRan) queue().finish();
      return allRan;
    });
    std::string order;
    for (const auto& call : log_.entries()) order += call.object == object_ ? std::to_string(call.tag) : "?";
    if (order.empty())
      return journal::fail(Failure::plain("no destructor callback ran after the last release"));
    if (order == "321") return;
    journal::fail(
        {.message = fmt::format("the destructor callbacks ran in the order {}, expected 321", order),
         .signature = "the destructor callbacks: wrong order or handle"});
  }

 private:
  cl_mem object_;
  CallbackLog& log_ = CallbackLog::create();
};

// Keeps later commands of the case's queue from starting, until open() or its own end, where the device runs
// native kernels. A Latch cannot do it: no object may be released while a command waits for a user event.
class QueueHold {
 public:
  QueueHold() : holds_(device().has("native_kernels")) {
    if (!holds_) return;
    // It gives up in the end, as a driver may run it within a call of ours.
    const auto wait = [](void* argument) {
      std::atomic<bool>& holds = **static_cast<std::atomic<bool>**>(argument);
      pollFor(kDeletionPatience, [&] { return !holds; });
      holds = false;
    };
    std::atomic<bool>* flag = &holds_;
    must(clEnqueueNativeKernel(queue()(), wait, static_cast<void*>(&flag), sizeof(void*), 0, nullptr, nullptr,
                               0, nullptr, nullptr));
  }
  ~QueueHold() { open(); }

  bool holds() const { return holds_; }

  void open() {
    holds_ = false;
    clFinish(queue()());
  }

 private:
  std::atomic<bool> holds_;
};

std::vector<uint8_t> contents() { return seeded<uint8_t>(kObjectBytes, 0, 255); }

cl::Buffer filledBuffer() {
  return {context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, kObjectBytes, contents().data()};
}

cl::Buffer partOf(cl::Buffer parent) {
  const cl_buffer_region region{0, kObjectBytes};
  return parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

cl::Memory filledImage() {
  const cl_mem_flags flags = listedFormat(k2d, kRgbaBytes).access | CL_MEM_COPY_HOST_PTR;
  return cl::Memory(
      must(clCreateImage2D(context()(), flags, &kRgbaBytes, 32, 32, 0, contents().data(), nullptr)), false);
}

// Takes over whatever buffers released before it have given up.
cl::Buffer poisonedBuffer() {
  return {context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, kObjectBytes,
          poisoned<uint8_t>(kObjectBytes).data()};
}

void expectContents(const cl::Buffer& buffer) {
  auto bytes = poisoned<uint8_t>(kObjectBytes);
  queue().enqueueReadBuffer(buffer, CL_TRUE, 0, kObjectBytes, bytes.data());
  EXPECT_THAT(bytes, HasValues(contents(), "the released object's contents"));
}

struct ObjectKind {
  const char* name;
  cl::Memory (*make)();
};

constexpr auto kObjectKinds = std::to_array<ObjectKind>({
    {"buffer", []() -> cl::Memory { return filledBuffer(); }},
    {"sub_buffer", []() -> cl::Memory { return partOf(filledBuffer()); }},
    {"image", filledImage},
    {"pipe",
     [] {
       require("pipes");
       return cl::Memory(must(clCreatePipe(context()(), 0, 4, 16, nullptr, nullptr)), false);
     }},
});

CLGATE_SUITE(MemoryLifetime, TableCase<ObjectKind>,
             Matrix("memory/lifetime/{case}/{row}").rows(kObjectKinds));

TEST_P(MemoryLifetime, ReferenceCount) {
  const cl::Memory object = row().make();
  const auto expectCount = [&](cl_uint count) {
    Info(clGetMemObjectInfo, object()).expectUnsigned<cl_uint>(CLGATE_INFO(CL_MEM_REFERENCE_COUNT), count);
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
  cl::Buffer parent = filledBuffer();
  const Deletion deletion(parent);
  cl::Buffer part = partOf(std::move(parent));
  const cl::Buffer other = poisonedBuffer();
  deletion.expectNotYet("while a sub-buffer lived");
  expectContents(part);
  part = cl::Buffer();
  deletion.expectDone();
}

TEST_P(MemoryRelease, BufferOfImage) {
  const cl_mem_flags access = listedFormat(k1dBuffer, kRgbaBytes).access;
  cl::Buffer buffer = filledBuffer();
  const Deletion deletion(buffer);
  cl_image_desc description{.image_type = k1dBuffer.code, .image_width = kObjectBytes / 4};
  description.buffer = buffer();
  cl::Memory image(must(clCreateImage(context()(), access, &kRgbaBytes, &description, nullptr, nullptr)),
                   false);
  buffer = cl::Buffer();
  const cl::Buffer other = poisonedBuffer();
  deletion.expectNotYet("while an image of the buffer lived");
  auto bytes = poisoned<uint8_t>(kObjectBytes);
  must(clEnqueueReadImage(queue()(), image(), CL_TRUE, Triple{}.data(), Triple{kObjectBytes / 4, 1, 1}.data(),
                          0, 0, bytes.data(), 0, nullptr, nullptr));
  EXPECT_THAT(bytes, HasValues(contents(), "the released object's contents"));
  image = cl::Memory();
  deletion.expectDone();
}

// Releases `source` while the command that `use` enqueues has not ended.
void releaseInUse(cl::Memory source, void (*use)(cl_mem source, cl_mem target)) {
  const Deletion deletion(source);
  std::vector<uint8_t> zeros(kObjectBytes);
  const cl::Buffer target(context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, kObjectBytes, zeros.data());
  QueueHold hold;
  use(source(), target());
  source = cl::Memory();
  const cl::Buffer other = poisonedBuffer();
  // In this order, so that the hold was still on when the deletion was seen.
  if (deletion.hasBegun() && hold.holds()) deletion.expectNotYet("while a command waited to use the object");
  hold.open();
  expectContents(target);
  deletion.expectDone();
}

void copyWholeBuffer(cl_mem source, cl_mem target) {
  must(clEnqueueCopyBuffer(queue()(), source, target, 0, 0, kObjectBytes, 0, nullptr, nullptr));
}

void copyWholeImage(cl_mem source, cl_mem target) {
  must(clEnqueueCopyImageToBuffer(queue()(), source, target, Triple{}.data(), Triple{32, 32, 1}.data(), 0, 0,
                                  nullptr, nullptr));
}

// Mixed into zeros, bytes stay as they are.
void mixWholeBuffer(cl_mem source, cl_mem target) {
  enqueueMix(mixKernel().with(target, source), {0, kObjectBytes}, 0);
}

TEST_P(MemoryRelease, BufferOfWaitingCopy) { releaseInUse(filledBuffer(), copyWholeBuffer); }
TEST_P(MemoryRelease, BufferOfWaitingKernel) { releaseInUse(filledBuffer(), mixWholeBuffer); }
TEST_P(MemoryRelease, SubBufferOfWaitingCopy) { releaseInUse(partOf(filledBuffer()), copyWholeBuffer); }
TEST_P(MemoryRelease, ImageOfWaitingCopy) { releaseInUse(filledImage(), copyWholeImage); }

}  // namespace
}  // namespace clgate::memory
