// Drivers number their commands, events and changes of state, at times in 8 or 16 bits. Each case uses one
// thing more often than that, and checks every use.
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/events.hpp"
#include "suites/scale/ledger.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

constexpr cl_uint kPast16Bits = 66000;
// Keeps the commands that wait at one time few, as scale/chain is about those.
constexpr cl_uint kCommandsPerWait = 250;

CLGATE_SUITE(Counters, Case, Matrix("scale/counter/{case}"));

// The first event must stay complete, and a new one must not pass for complete, when their numbers meet.
TEST_P(Counters, LaunchesWithEvents) {
  Ledger ledger(64);
  const FinishingQueue other;
  const cl::Event first = ledger.enqueueAfter({}, 0, queue());
  for (cl_uint i = 1; i < kPast16Bits; ++i) {
    const cl::Event launched = ledger.enqueueAfter({}, i, queue());
    if (i % kCommandsPerWait != 0) continue;
    expectCompletes(launched, "a launch");
    expectStatus(first, CL_COMPLETE, "an old event");
  }
  Latch latch;
  const cl::Event held = ledger.enqueueAfter(latch.event(), 1, queue());
  const std::array waits{first(), held()};
  cl::Event last;
  ledger.enqueue(1, {other(), waits.size(), waits.data(), &last()});
  latch.flush(queue());
  latch.flush(other);
  expectHeld(last, "a launch after many others");
  latch.open();
  ledger.expectAll("many launches", other);
}

// A driver may tell that arguments have changed by a count of the changes.
TEST_P(Counters, ArgumentChangesBetweenLaunches) {
  Ledger ledger;
  ledger.enqueue(1, {queue()()});
  cl_uint value = 1;
  for (const cl_uint changes : {255, 256, 257, 65535, 65536, 65537}) {
    for (cl_uint i = 0; i < changes; ++i) ledger.kernel().setArg(2, ++value);
    enqueueItem(ledger.kernel(), {queue()()});
    ledger.note(0, value);
  }
  ledger.expectAll("launches after many changes of an argument");
}

// A kernel's argument is a new buffer each time, which may have the address or the number of a released one.
TEST_P(Counters, CreatedBuffers) {
  const cl::Buffer oldest = bufferWithWord(1);
  cl::Kernel fold(ledgerProgram(), "fold");
  std::vector<cl_uint> found;
  std::vector<cl_uint> expected;
  for (cl_uint i = 0; i < kPast16Bits; ++i) {
    const cl::Buffer buffer = bufferWithWord(i);
    if (i % 64 != 0) continue;
    enqueueFold(fold, buffer, 0, 1, {queue()()});
    found.insert(found.end(), {firstWordOf(buffer), firstWordOf(oldest)});
    expected.insert(expected.end(), {folded(i, 1), 1});
  }
  EXPECT_THAT(found, HasValues(expected, "what new buffers and the oldest one hold"));
}

TEST_P(Counters, CreatedUserEvents) {
  const Latch oldest;
  std::vector<cl_int> states;
  for (cl_uint i = 0; i < kPast16Bits; ++i) {
    Latch latch;
    states.push_back(executionStatus(latch.event()));
    latch.open();
    states.push_back(executionStatus(latch.event()));
  }
  EXPECT_THAT(states, HasValues([](size_t i) { return i % 2 == 0 ? CL_SUBMITTED : CL_COMPLETE; },
                                "the status of new user events"));
  expectStatus(oldest.event(), CL_SUBMITTED, "an old user event");
}

struct Uses {
  const char* name;
  cl_uint count;
  Tier tier;
};

constexpr std::array kUses{Uses{"past_10_bits", 1100, Tier::gate},
                           Uses{"past_16_bits", kPast16Bits, Tier::nightly}};

class RoundTripCase : public TableCase<Uses> {
 protected:
  // Each round sends a number through the driver, and returns what came back.
  static void expectEachReturns(const std::string& check, const std::function<cl_uint(cl_uint)>& round) {
    std::vector<cl_uint> found;
    for (cl_uint number = 0; number < row().count; ++number) found.push_back(round(number));
    EXPECT_THAT(found, HasValues(std::identity(), check));
  }

  // The host and a kernel change the buffer in turn, so a driver that keeps two copies must know the newer.
  static cl_uint afterLaunch(cl::Kernel& fold, const cl::Buffer& buffer,
                             const std::function<cl_uint()>& fetch) {
    enqueueFold(fold, buffer, 0, 1, {queue()()});
    return (fetch() - 1) / 31;
  }
};

CLGATE_SUITE(RoundTrips, RoundTripCase, Matrix("scale/counter/{row}/{case}").rows(kUses));

TEST_P(RoundTrips, BlockingTransfers) {
  const cl::Buffer buffer = bufferWithWord(0);
  cl::Kernel fold(ledgerProgram(), "fold");
  expectEachReturns("writes, launches and reads in turn", [&](cl_uint number) {
    queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof number, &number);
    return afterLaunch(fold, buffer, [&] { return firstWordOf(buffer); });
  });
}

TEST_P(RoundTrips, Mappings) {
  const cl::Buffer buffer(context(), CL_MEM_ALLOC_HOST_PTR, sizeof(cl_uint));
  cl::Kernel fold(ledgerProgram(), "fold");
  const auto exchange = [&](cl_uint word) {
    auto* mapped = static_cast<cl_uint*>(
        queue().enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, sizeof word));
    std::swap(word, *mapped);
    queue().enqueueUnmapMemObject(buffer, mapped);
    return word;
  };
  exchange(0);
  expectEachReturns("mappings and launches in turn", [&](cl_uint number) {
    return afterLaunch(fold, buffer, [&] { return exchange(number + 1); });
  });
}

TEST_P(RoundTrips, FillsCopiesAndMarkers) {
  requireVersion(120);
  const cl::Buffer first = bufferWithWord(0);
  const cl::Buffer second = bufferWithWord(0);
  expectEachReturns("fills, copies and reads before markers", [&](cl_uint number) {
    cl_uint word = ~number;
    cl::Event marker;
    queue().enqueueFillBuffer(first, number, 0, sizeof number);
    queue().enqueueCopyBuffer(first, second, 0, 0, sizeof number);
    queue().enqueueReadBuffer(second, CL_FALSE, 0, sizeof word, &word);
    queue().enqueueMarkerWithWaitList(nullptr, &marker);
    marker.wait();
    return word;
  });
}

CLGATE_SUITE(CostlyCounters, Case, Matrix("scale/counter/{case}").tier(Tier::nightly));

// Each has its own value under one kernel name, and is released before the next is made.
TEST_P(CostlyCounters, BuiltPrograms) {
  for (cl_int number = 0; number < 260 && !HasFailure(); ++number)
    expectAnswer(built(answerProgram(std::to_string(number))), number, "one of many programs");
}

}  // namespace
}  // namespace clgate::scale_cases
