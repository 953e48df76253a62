// Reference counts, callbacks at destruction, and objects that are released while in use.
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/hashed_buffer.hpp"
#include "fixtures/objects/info.hpp"
#include "fixtures/objects/partition.hpp"
#include "suites/suite.hpp"

namespace clgate::lifetime_cases {
namespace {

// A driver may hold references of its own, so only the changes are known. The object must be idle.
template <class Handle>
void expectCounts(Handle object, cl_int (*getInfo)(Handle, cl_uint, size_t, void*, size_t*), InfoName name,
                  cl_int (*retain)(Handle), cl_int (*release)(Handle)) {
  const Info info(getInfo, object);
  const auto start = info.value<cl_uint>(name);
  for (cl_uint more = 1; more <= 3; ++more) {
    must(retain(object));
    // Where a retain did not count, the releases would destroy the object under its owner.
    if (const auto count = info.value<cl_uint>(name); count != start + more) {
      return expectRule(false, fmt::format("{} misses a retain", name.text),
                        fmt::format("{}, expected {}", count, start + more));
    }
  }
  for (cl_uint left = 3; left-- > 0;) {
    must(release(object));
    info.expect<cl_uint>(name, start + left);
  }
}

CLGATE_SUITE(Counts, Case, Matrix("lifetime/count/{case}"));

TEST_P(Counts, Context) {
  expectCounts(newContext()(), clGetContextInfo, CLGATE_INFO(CL_CONTEXT_REFERENCE_COUNT), clRetainContext,
               clReleaseContext);
}

TEST_P(Counts, Queue) {
  expectCounts(queue()(), clGetCommandQueueInfo, CLGATE_INFO(CL_QUEUE_REFERENCE_COUNT), clRetainCommandQueue,
               clReleaseCommandQueue);
}

TEST_P(Counts, Sampler) {
  expectCounts(sampler(CL_ADDRESS_CLAMP)(), clGetSamplerInfo, CLGATE_INFO(CL_SAMPLER_REFERENCE_COUNT),
               clRetainSampler, clReleaseSampler);
}

TEST_P(Counts, Program) {
  expectCounts(answerProgram("1")(), clGetProgramInfo, CLGATE_INFO(CL_PROGRAM_REFERENCE_COUNT),
               clRetainProgram, clReleaseProgram);
}

TEST_P(Counts, Kernel) {
  expectCounts(HashedBuffer().kernel(), clGetKernelInfo, CLGATE_INFO(CL_KERNEL_REFERENCE_COUNT),
               clRetainKernel, clReleaseKernel);
}

TEST_P(Counts, Event) {
  expectCounts(Latch().event()(), clGetEventInfo, CLGATE_INFO(CL_EVENT_REFERENCE_COUNT), clRetainEvent,
               clReleaseEvent);
}

TEST_P(Counts, SubDevice) {
  require("sub_devices");
  const auto parts = partitionDevice(
      {CL_DEVICE_PARTITION_EQUALLY, device().info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS) / 2, 0});
  expectCounts(parts.front()(), clGetDeviceInfo, CLGATE_INFO(CL_DEVICE_REFERENCE_COUNT), clRetainDevice,
               clReleaseDevice);
}

TEST_P(Counts, RootDeviceStaysAtOne) {
  requireVersion(120);
  for (const auto change : {clRetainDevice, clReleaseDevice}) {
    must(change(device().id));
    deviceInfo().expect<cl_uint>(CLGATE_INFO(CL_DEVICE_REFERENCE_COUNT), 1);
  }
}

void expectNewestFirst(const CallbackLog& log, const void* object) {
  const auto calls = log.await(2, object, "a destructor callback");
  expectRule(calls[0].tag == 2 && calls[1].tag == 1, "destructor callbacks do not run newest first");
}

CLGATE_SUITE(Destructors, Case, Matrix("lifetime/destructor/{case}"));

TEST_P(Destructors, Context) {
  requireVersion(300);
  auto& log = CallbackLog::create();
  cl::Context own = newContext();
  const void* handle = own();
  for (const int tag : {1, 2})
    must(clSetContextDestructorCallback(own(), CallbackLog::onRelease, log.tagged(tag)));
  cl::Buffer attached(own, CL_MEM_READ_WRITE, 64);
  own = cl::Context();
  expectRule(log.entries().empty(), "a context was destroyed while it had a buffer");
  attached = cl::Buffer();
  expectNewestFirst(log, handle);
}

TEST_P(Destructors, Program) {
  requireVersion(220);
  auto& log = CallbackLog::create();
  cl::Program made = built(answerProgram("1"));
  const void* handle = made();
  for (const int tag : {1, 2}) {
    clSetProgramReleaseCallback(made(), CallbackLog::onRelease, log.tagged(tag));
    if (device().version != 220 && tolerate({CL_INVALID_OPERATION})) unsupported("program release callbacks");
    must(lastCall().code);
  }
  cl::Kernel attached(made, "answer");
  made = cl::Program();
  expectRule(log.entries().empty(), "a program was destroyed while it had a kernel");
  attached = cl::Kernel();
  expectNewestFirst(log, handle);
}

cl::Program ownWork(const cl::Context& owner) {
  return buildFromSource(owner, embeddedSource("event/work.cl"));
}

// A long launch keeps the objects in use. A user event may not: no object can be released while one is
// awaited.
CLGATE_SUITE(InUse, Case, Matrix("lifetime/release_in_use/{case}"));

TEST_P(InUse, KernelAndProgram) {
  HashedBuffer data(context(), ownWork(context()));
  data.enqueueHash(queue(), {}, HashedBuffer::kLong);
  data.enqueueHash(queue());
  data.releaseKernel();
  data.expectResult(queue(), "launches of a released kernel");
}

TEST_P(InUse, Queue) {
  HashedBuffer data;
  cl::CommandQueue doomed(must(clCreateCommandQueue(context()(), device().id, 0, nullptr)));
  data.enqueueHash(doomed, {}, HashedBuffer::kLong);
  const cl::Event last = data.enqueueHash(doomed);
  // The release flushes.
  doomed = cl::CommandQueue();
  data.enqueueHash(queue(), {last});
  data.expectResult(queue(), "launches on a released queue");
}

TEST_P(InUse, Event) {
  HashedBuffer data;
  const FinishingQueue other;
  Latch latch;
  data.enqueueHash(other, {data.enqueueHash(queue(), {latch.event()})});
  latch.flush(queue());
  latch.flush(other);
  latch.open();
  data.expectResult(other, "a launch that waits for a released event");
}

TEST_P(InUse, Context) {
  cl::Context own = newContext();
  const FinishingQueue target(0, own);
  HashedBuffer data(own, ownWork(own));
  data.enqueueHash(target, {}, HashedBuffer::kLong);
  own = cl::Context();
  data.enqueueHash(target);
  data.expectResult(target, "launches in a released context");
}

}  // namespace
}  // namespace clgate::lifetime_cases
