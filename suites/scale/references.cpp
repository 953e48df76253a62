// Reference counts of each kind of object: beyond 16 bits, and from racing threads.
#include "fixtures/objects/racing_threads.hpp"
#include "suites/scale/ledger.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

// An object that no command uses, so that only the case changes its count.
struct Counted {
  std::function<cl_int()> retain;
  std::function<cl_int()> release;
  std::function<cl_uint()> count;
};

template <cl_uint countName, class Wrapper>
Counted counted(const Wrapper& object, cl_int (*retain)(typename Wrapper::cl_type),
                cl_int (*release)(typename Wrapper::cl_type)) {
  return {[=] { return retain(object()); }, [=] { return release(object()); },
          [=] { return object.template getInfo<countName>(); }};
}

struct CountedKind {
  const char* name;
  Counted (*make)();
};

constexpr auto kCountedKinds = std::to_array<CountedKind>({
    {"context",
     [] { return counted<CL_CONTEXT_REFERENCE_COUNT>(newContext(), clRetainContext, clReleaseContext); }},
    {"queue",
     [] { return counted<CL_QUEUE_REFERENCE_COUNT>(queue(), clRetainCommandQueue, clReleaseCommandQueue); }},
    {"buffer",
     [] {
       return counted<CL_MEM_REFERENCE_COUNT>(bufferWithWord(0), clRetainMemObject, clReleaseMemObject);
     }},
    {"sampler",
     [] {
       return counted<CL_SAMPLER_REFERENCE_COUNT>(sampler(CL_ADDRESS_CLAMP), clRetainSampler,
                                                  clReleaseSampler);
     }},
    {"program",
     [] {
       return counted<CL_PROGRAM_REFERENCE_COUNT>(createFromText(context(), "//"), clRetainProgram,
                                                  clReleaseProgram);
     }},
    {"kernel",
     [] {
       return counted<CL_KERNEL_REFERENCE_COUNT>(cl::Kernel(ledgerProgram(), "fold"), clRetainKernel,
                                                 clReleaseKernel);
     }},
    {"event",
     [] {
       cl::UserEvent event(context());
       event.setStatus(CL_COMPLETE);
       return counted<CL_EVENT_REFERENCE_COUNT>(event, clRetainEvent, clReleaseEvent);
     }},
});

void repeatCall(size_t times, const std::function<cl_int()>& call) {
  for (size_t i = 0; i < times; ++i) must(call());
}

// Ends the case, as further releases could delete the object under it.
void requireCount(const Counted& object, size_t expected, const std::string& fault) {
  const cl_uint count = object.count();
  if (count != expected)
    abandon({.message = fmt::format("{}: the count is {}, expected {}", fault, count, expected),
             .signature = fault});
}

CLGATE_SUITE(ManyReferences, TableCase<CountedKind>,
             Matrix("scale/references/{row}/{case}").rows(kCountedKinds));

TEST_P(ManyReferences, BeyondTwoBytes) {
  constexpr size_t kRetains = 66000;
  const Counted object = row().make();
  const cl_uint start = object.count();
  repeatCall(kRetains, object.retain);
  requireCount(object, start + kRetains, "retains are lost");
  repeatCall(kRetains, object.release);
  requireCount(object, start, "releases are miscounted");
}

TEST_P(ManyReferences, FromThreads) {
  requireVersion(110);
  constexpr size_t kEach = 10000;
  const Counted object = row().make();
  const cl_uint start = object.count();
  onThreads([&](size_t) { repeatCall(kEach, object.retain); });
  requireCount(object, start + kRacingThreads * kEach, "retains from threads are lost");
  onThreads([&](size_t thread) { repeatCall(kEach, thread % 2 == 0 ? object.retain : object.release); });
  requireCount(object, start + kRacingThreads * kEach, "retains and releases from threads are miscounted");
  onThreads([&](size_t) { repeatCall(kEach, object.release); });
  requireCount(object, start, "releases from threads are miscounted");
}

}  // namespace
}  // namespace clgate::scale_cases
