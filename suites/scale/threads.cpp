// Thousands of calls from racing threads on one context. Each thread has its own kernel objects, as setting
// arguments is not thread-safe, and changes only its own memory.
#include <deque>

#include "fixtures/device/image_formats.hpp"
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/events.hpp"
#include "fixtures/objects/memory/images.hpp"
#include "fixtures/objects/memory/svm.hpp"
#include "fixtures/objects/racing_threads.hpp"
#include "suites/scale/ledger.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

struct Race {
  const char* name;
  // Of each thread.
  cl_uint rounds;
  Tier tier;
};

constexpr std::array kRaces{Race{"short", 400, Tier::gate}, Race{"long", 6000, Tier::nightly}};

class RaceCase : public TableCase<Race> {
 protected:
  // Each round is given a number that no other has, and must get that number back from the driver.
  static void expectNumbersBack(const std::string& check,
                                const std::function<cl_uint(size_t, cl_uint)>& round,
                                cl_uint rounds = row().rounds) {
    requireVersion(110);
    auto found = poisoned<cl_uint>(kRacingThreads * rounds);
    onThreads([&](size_t thread) {
      for (cl_uint number = thread; number < found.size(); number += kRacingThreads)
        found[number] = round(thread, number);
    });
    EXPECT_THAT(found, HasValues(std::identity(), check));
  }

  // `round` enqueues a thread's next launch.
  static void raceLaunches(const std::function<const cl::CommandQueue&(size_t)>& queueOf,
                           const std::function<void(Ledger&, cl_uint, const cl::CommandQueue&)>& round) {
    requireVersion(110);
    std::array<Ledger, kRacingThreads> ledgers{Ledger(7), Ledger(11), Ledger(13), Ledger(17)};
    const cl_uint rounds = row().rounds;
    onThreads([&](size_t thread) {
      for (cl_uint i = 0; i < rounds; ++i)
        round(ledgers[thread], i * kRacingThreads + thread, queueOf(thread));
      queueOf(thread).finish();
    });
    for (const Ledger& ledger : ledgers) ledger.expectAll("a thread's launches");
  }
};

CLGATE_SUITE(Races, RaceCase, Matrix("scale/threads/{row}/{case}").rows(kRaces));

TEST_P(Races, ArgumentsOnOneQueue) {
  const FinishingQueue shared;
  raceLaunches(
      [&](size_t) -> auto& { return shared; },
      [](Ledger& ledger, cl_uint value, const auto& target) { ledger.enqueue(value, {target()}); });
}

TEST_P(Races, ArgumentsOnOwnQueues) {
  const std::array<FinishingQueue, kRacingThreads> queues;
  raceLaunches(
      [&](size_t thread) -> auto& { return queues[thread]; },
      [](Ledger& ledger, cl_uint value, const auto& target) { ledger.enqueue(value, {target()}); });
}

TEST_P(Races, FinishOnOneQueue) {
  const FinishingQueue shared;
  raceLaunches(
      [&](size_t) -> auto& { return shared; },
      [](Ledger& ledger, cl_uint value, const auto& target) {
        const cl::Event launched = ledger.enqueueAfter({}, value, target);
        target.finish();
        expectStatus(launched, CL_COMPLETE, "after clFinish a thread's launch");
      });
}

TEST_P(Races, WaitsOnOutOfOrderQueue) {
  const FinishingQueue shared(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  raceLaunches(
      [&](size_t) -> auto& { return shared; },
      [](Ledger& ledger, cl_uint value, const auto& target) {
        expectCompletes(ledger.enqueueAfter({}, value, target), "a thread's launch");
      });
}

TEST_P(Races, TransfersOnOneQueue) {
  const FinishingQueue shared;
  std::vector<cl::Buffer> buffers;
  while (buffers.size() < 2 * kRacingThreads) buffers.push_back(bufferWithWord(0));
  expectNumbersBack("what threads wrote, copied and read", [&](size_t thread, cl_uint number) {
    shared.enqueueWriteBuffer(buffers[2 * thread], CL_TRUE, 0, sizeof number, &number);
    shared.enqueueCopyBuffer(buffers[2 * thread], buffers[2 * thread + 1], 0, 0, sizeof number);
    return firstWordOf(buffers[2 * thread + 1], shared);
  });
}

// Large enough that transfers overlap in time, and so meet in a staging buffer that queues share.
TEST_P(Races, TransfersOnOwnQueues) {
  constexpr size_t kWords = 40000;
  const std::array<FinishingQueue, kRacingThreads> queues;
  std::vector<cl::Buffer> buffers;
  while (buffers.size() < kRacingThreads)
    buffers.emplace_back(context(), CL_MEM_READ_WRITE, kWords * sizeof(cl_uint));
  const auto round = [&](size_t thread, cl_uint number) {
    const std::vector<cl_uint> sent(kWords, number);
    auto received = poisoned<cl_uint>(kWords);
    queues[thread].enqueueWriteBuffer(buffers[thread], CL_TRUE, 0, kWords * sizeof number, sent.data());
    queues[thread].enqueueReadBuffer(buffers[thread], CL_TRUE, 0, kWords * sizeof number, received.data());
    return received == sent ? number : ~number;
  };
  expectNumbersBack("what threads wrote and read", round, row().rounds / 8);
}

TEST_P(Races, MappingsOfOneBuffer) {
  const std::array<FinishingQueue, kRacingThreads> queues;
  const Ledger ledger(kRacingThreads * row().rounds);
  expectNumbersBack("what threads found in mappings", [&](size_t thread, cl_uint number) {
    void* mapped = queues[thread].enqueueMapBuffer(ledger.buffer(), CL_TRUE, CL_MAP_READ,
                                                   number * sizeof number, sizeof number);
    const cl_uint word = *static_cast<cl_uint*>(mapped);
    queues[thread].enqueueUnmapMemObject(ledger.buffer(), mapped);
    return word - 1;
  });
}

// All threads wait for each event, and every one of them must be woken.
TEST_P(Races, WaitsForOneEvent) {
  requireVersion(110);
  Ledger ledger;
  std::vector<cl::Event> launches;
  Latch latch;
  for (cl_uint i = 0; i < row().rounds; ++i)
    launches.push_back(ledger.enqueueAfter(i == 0 ? latch.event() : cl::Event(), i, queue()));
  onThreads([&](size_t thread) {
    if (thread == 0) latch.open();
    for (const cl::Event& launched : launches)
      expectCompletes(launched, "a launch that all threads wait for");
  });
  ledger.expectAll("launches that all threads wait for");
}

TEST_P(Races, CreateBuffersAndKernels) {
  const cl::Program& built = ledgerProgram();
  const FinishingQueue shared;
  expectNumbersBack("launches with new buffers and kernels", [&](size_t, cl_uint number) {
    const cl::Buffer buffer = bufferWithWord(0);
    cl::Kernel fold(built, "fold");
    enqueueFold(fold, buffer, 0, number, {shared()});
    return firstWordOf(buffer, shared);
  });
}

TEST_P(Races, CreateSubBuffers) {
  // A driver may search all of a buffer's sub-buffers for each command.
  const cl_uint rounds = std::min<cl_uint>(row().rounds, 600);
  const size_t step = memory::subBufferStep();
  std::vector<cl_uint> words(kRacingThreads * rounds * step / sizeof(cl_uint));
  for (size_t i = 0; i < words.size(); ++i) words[i] = i * sizeof(cl_uint) / step;
  cl::Buffer parent(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, words.size() * sizeof(cl_uint),
                    words.data());
  const FinishingQueue shared;
  const auto round = [&](size_t, cl_uint number) {
    const cl_buffer_region region{number * step, step};
    return firstWordOf(parent.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region), shared);
  };
  expectNumbersBack("what new sub-buffers hold", round, rounds);
}

TEST_P(Races, CreateImagesAndSamplers) {
  requireFormat(memory::kRgbaBytes, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY);
  const FinishingQueue shared;
  const auto round = [&](size_t thread, cl_uint number) {
    const cl_addressing_mode mode = thread % 2 == 0 ? CL_ADDRESS_CLAMP : CL_ADDRESS_CLAMP_TO_EDGE;
    const cl::Sampler made = sampler(mode);
    const cl::Image2D image(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_UNSIGNED_INT8},
                            1, 1, 0, &number);
    cl_uint pixel = ~number;
    shared.enqueueReadImage(image, CL_TRUE, Triple{}, Triple{1, 1, 1}, 0, 0, &pixel);
    expectRule(made.getInfo<CL_SAMPLER_ADDRESSING_MODE>() == mode, "a thread's sampler has another's mode");
    return pixel;
  };
  expectNumbersBack("what new images hold", round, row().rounds / 2);
}

TEST_P(Races, CreateSvm) {
  require("svm");
  const FinishingQueue shared;
  const auto round = [&](size_t, cl_uint number) {
    void* start = memory::allocateSvm(CL_MEM_READ_WRITE, sizeof number);
    cl_uint word = ~number;
    must(clEnqueueSVMMemcpy(shared(), CL_TRUE, start, &number, sizeof number, 0, nullptr, nullptr));
    must(clEnqueueSVMMemcpy(shared(), CL_TRUE, &word, start, sizeof word, 0, nullptr, nullptr));
    clSVMFree(context()(), start);
    return word;
  };
  expectNumbersBack("what new SVM allocations hold", round, row().rounds / 2);
}

TEST_P(Races, CreateQueues) {
  context();
  expectNumbersBack(
      "reads on new queues",
      [](size_t, cl_uint number) { return firstWordOf(bufferWithWord(number), FinishingQueue()); },
      row().rounds / 8);
}

// The programs differ only in their options, and their kernels have one name.
TEST_P(Races, Builds) {
  require("compiler");
  const std::array<FinishingQueue, kRacingThreads> queues;
  const auto round = [&](size_t thread, cl_uint number) {
    const cl::Buffer out = bufferWithWord(~number);
    Launch answer(built(answerProgram("NUMBER"), fmt::format("-D NUMBER={}", number)), "answer");
    answer.with(out).enqueue({queues[thread]()});
    return firstWordOf(out, queues[thread]);
  };
  expectNumbersBack("programs that threads built", round, 2 + row().rounds / 1000);
}

// A driver may finish a kernel's code at its first launch, for each size of group.
TEST_P(Races, FirstLaunches) {
  const char* source =
      "kernel void size(global uint* out, uint base) { if (get_global_id(0) == 0) *out = base + "
      "get_local_size(0); }";
  const cl::Program fresh = buildFromSource(context(), {source});
  const size_t largest = largestGroupOf(cl::Kernel(fresh, "size"));
  const std::array<FinishingQueue, kRacingThreads> queues;
  const auto round = [&](size_t thread, cl_uint number) {
    const cl::Buffer out = bufferWithWord(~number);
    Launch size(fresh, "size");
    const cl_uint group = std::min<size_t>(1 + number / kRacingThreads, largest);
    size.global(group).local(group).with(out, number - group).enqueue({queues[thread]()});
    return firstWordOf(out, queues[thread]);
  };
  expectNumbersBack("first launches from threads", round, 2 + row().rounds / 1000);
}

// Some drivers take minutes over many thousands of user events, so `nightly` has no longer form.
CLGATE_SUITE(UserEventRace, Case, Matrix("scale/threads/{case}"));

// The user event is set while the next thread may be enqueueing a command that waits for it.
TEST_P(UserEventRace, UserEvents) {
  const std::array<FinishingQueue, kRacingThreads> queues;
  std::array<Ledger, kRacingThreads> ledgers;
  std::deque<Latch> latches(kRacingThreads * kRaces.front().rounds);
  onThreads([&](size_t thread) {
    for (cl_uint first = 0; first < latches.size(); first += kRacingThreads) {
      ledgers[thread].enqueueAfter(latches[first + (thread + 1) % kRacingThreads].event(), first,
                                   queues[thread]);
      latches[first + thread].open();
    }
  });
  for (size_t thread = 0; thread < kRacingThreads; ++thread)
    ledgers[thread].expectAll("launches behind other threads' events", queues[thread]);
}

}  // namespace
}  // namespace clgate::scale_cases
