// What an application does over and over with events, callbacks and memory objects.
#include <atomic>

#include "fixtures/device/image_formats.hpp"
#include "fixtures/objects/events.hpp"
#include "fixtures/objects/growth.hpp"
#include "fixtures/objects/launch_counter.hpp"
#include "fixtures/objects/memory/svm.hpp"
#include "suites/suite.hpp"

namespace clgate::leak_cases {
namespace {

constexpr size_t kPatternCycles = 250;
// An event is smaller than the least growth that counts for a cycle, so each cycle has several.
constexpr size_t kUsesInCycle = 8;

// An image or an SVM allocation can take milliseconds to make, so these are fewer and larger.
constexpr size_t kCostlyCycles = 40;
constexpr size_t kCostlyWords = size_t{64} * 64;

// `use` runs several times in each cycle, and `settle` then waits for what it began.
void watchUses(
    const std::function<void()>& use, const std::function<void()>& settle = [] {}) {
  watchGrowth(kPatternCycles, [&] {
    for (size_t done = 0; done < kUsesInCycle; ++done) use();
    settle();
  });
}

void finishQueue() { queue().finish(); }

CLGATE_SUITE(PatternLeak, Case, Matrix("leak/{case}").demands(Demand::freshProcess));

TEST_P(PatternLeak, Callbacks) {
  requireVersion(110);
  // A driver may call back after the case has ended.
  static std::atomic<size_t> pending;
  pending = 0;
  LaunchCounter counter;
  const auto use = [&] {
    cl::Event launched;
    counter.enqueue(&launched);
    ++pending;
    launched.setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) { --pending; });
  };
  watchUses(use, finishQueue);
  expectRule(eventually([] { return pending == 0; }), "not every callback ran once");
  counter.check();
}

TEST_P(PatternLeak, UserEvents) {
  LaunchCounter counter;
  const auto use = [&] {
    Latch latch;
    counter.enqueue(nullptr, {latch.event()});
    latch.open();
  };
  watchUses(use, finishQueue);
  counter.check();
}

// The application waits for events, and never calls clFinish, which is where some drivers tidy up.
TEST_P(PatternLeak, EventChains) {
  const FinishingQueue other;
  LaunchCounter first;
  LaunchCounter second(program("measure/count.cl").handle, other);
  cl::Event newest;
  first.enqueue(&newest);
  const auto use = [&] {
    cl::Event middle;
    queue().flush();
    second.enqueue(&middle, {std::exchange(newest, {})});
    other.flush();
    first.enqueue(&newest, {middle});
  };
  watchUses(use, [&] { newest.wait(); });
  first.check();
  second.check();
}

TEST_P(PatternLeak, MarkersAndBarriers) {
  requireVersion(120);
  const bool unordered = device().has("out_of_order_queues");
  const FinishingQueue target(unordered ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
  LaunchCounter counter(program("measure/count.cl").handle, target);
  const auto use = [&] {
    std::vector<cl::Event> marker(1);
    counter.enqueue();
    target.enqueueMarkerWithWaitList(nullptr, marker.data());
    target.enqueueBarrierWithWaitList(&marker);
  };
  watchUses(use, [&] { target.finish(); });
  counter.check();
}

TEST_P(PatternLeak, ProfiledEvents) {
  const FinishingQueue target(CL_QUEUE_PROFILING_ENABLE);
  LaunchCounter counter(program("measure/count.cl").handle, target);
  std::vector<cl::Event> events;
  const auto settle = [&] {
    cl::WaitForEvents(events);
    for (const cl::Event& event : std::exchange(events, {}))
      event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
  };
  watchUses([&] { counter.enqueue(&events.emplace_back()); }, settle);
  counter.check();
}

// Each use of these sends a new word through the driver.
class WordLeakCase : public Case {
 protected:
  static void watchWord(const std::function<cl_uint(cl_uint)>& roundTrip, size_t cycles = kPatternCycles,
                        size_t usesInCycle = 4) {
    cl_uint sent = 0;
    size_t wrong = 0;
    watchGrowth(cycles, [&] {
      for (size_t done = 0; done < usesInCycle; ++done, ++sent) wrong += roundTrip(sent) == sent ? 0 : 1;
    });
    EXPECT_THAT(wrong, OrFail(Eq(0), "words came back changed"));
  }

  static cl_uint firstWord(const cl::Buffer& buffer) {
    cl_uint word = 0;
    queue().enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof word, &word);
    return word;
  }
};

CLGATE_SUITE(WordLeak, WordLeakCase, Matrix("leak/{case}").demands(Demand::freshProcess));

TEST_P(WordLeak, Transfers) {
  requireVersion(120);
  const cl::Buffer first(context(), CL_MEM_READ_WRITE, 1024);
  const cl::Buffer second(context(), CL_MEM_READ_WRITE, 1024);
  watchWord([&](cl_uint word) {
    queue().enqueueFillBuffer(first, ~word, 0, 1024);
    queue().enqueueWriteBuffer(first, CL_FALSE, 0, sizeof word, &word);
    queue().enqueueCopyBuffer(first, second, 0, 0, 1024);
    return firstWord(second);
  });
}

TEST_P(WordLeak, Mappings) {
  const cl::Buffer buffer(context(), CL_MEM_READ_WRITE, 4096);
  watchWord([&](cl_uint word) {
    void* mapped = queue().enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE, 0, 4096);
    std::memcpy(mapped, &word, sizeof word);
    queue().enqueueUnmapMemObject(buffer, mapped);
    return firstWord(buffer);
  });
}

// Their parent lives on, and must not keep them.
TEST_P(WordLeak, SubBuffers) {
  requireVersion(110);
  constexpr size_t kParts = 2048;
  const size_t step = memory::subBufferStep();
  auto words = iota<cl_uint>(kParts * step / sizeof(cl_uint));
  cl::Buffer parent(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, kParts * step, words.data());
  const auto roundTrip = [&](cl_uint word) -> cl_uint {
    const cl_buffer_region region{word * step, step};
    return firstWord(parent.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region)) * sizeof word / step;
  };
  watchWord(roundTrip, kPatternCycles, 1);
}

TEST_P(WordLeak, ImagesAndSamplers) {
  const cl::ImageFormat format(CL_RGBA, CL_UNSIGNED_INT8);
  requireFormat(format, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY);
  const auto roundTrip = [&](cl_uint word) {
    std::vector<cl_uint> pixels(kCostlyWords, word);
    const cl::Sampler unused = sampler(CL_ADDRESS_CLAMP);
    const cl::Image2D image(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, format, 64, 64, 0,
                            pixels.data());
    cl_uint read = ~word;
    queue().enqueueReadImage(image, CL_TRUE, Triple{}, Triple{1, 1, 1}, 0, 0, &read);
    return read;
  };
  watchWord(roundTrip, kCostlyCycles, 1);
}

TEST_P(WordLeak, SvmAllocations) {
  require("svm");
  const auto roundTrip = [](cl_uint word) {
    const std::vector<cl_uint> sent(kCostlyWords, word);
    const memory::Block shared =
        memory::ownSvm(memory::allocateSvm(CL_MEM_READ_WRITE, kCostlyWords * sizeof word));
    cl_uint read = ~word;
    must(clEnqueueSVMMemcpy(queue()(), CL_FALSE, shared.get(), sent.data(), kCostlyWords * sizeof word, 0,
                            nullptr, nullptr));
    must(clEnqueueSVMMemcpy(queue()(), CL_TRUE, &read, shared.get(), sizeof read, 0, nullptr, nullptr));
    return read;
  };
  watchWord(roundTrip, kCostlyCycles, 1);
}

}  // namespace
}  // namespace clgate::leak_cases
