// Single commands of 16 MiB to over 4 GiB.
#include "fixtures/objects/events.hpp"
#include "suites/scale/far_memory.hpp"
#include "suites/scale/long_object.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

struct LongCommand {
  const char* name;
  Tier tier;
  LongSpec spec;
};

constexpr size_t kMebibyte = size_t{1} << 20;
constexpr size_t kOddBytes = 4099;

constexpr auto kLongCommands = std::to_array<LongCommand>({
    {"buffer/16_mib", Tier::gate, {.bytes = 16 * kMebibyte, .checksEveryByte = true}},
    {"buffer/past_64_mib", Tier::gate, {.bytes = 64 * kMebibyte + kOddBytes}},
    {"buffer/past_31_bits", Tier::nightly, {.bytes = k2GiB + kOddBytes, .checksEveryByte = true}},
    {"buffer/4_gib", Tier::nightly, {.bytes = k4GiB}},
    {"buffer/past_32_bits", Tier::gate, {.bytes = k4GiB + kOddBytes, .isOverSharedPages = true}},
    {"svm/past_64_mib", Tier::gate, {.bytes = 64 * kMebibyte + kOddBytes, .isSvm = true}},
    {"svm/past_32_bits", Tier::nightly, {.bytes = k4GiB + kOddBytes, .isSvm = true}},
});

// `objects` counts those of the row's size that the case needs at once.
LongSpec affordableSpec(LongSpec spec, size_t objects) {
  spec.isSvm ? require("svm") : requireVersion(110);
  // Any other device has memory of its own, which is what the case is about.
  spec.isOverSharedPages &= isCpu();
  requireRoomFor(spec.objectBytes(), spec.isOverSharedPages ? 1 : objects);
  return spec;
}

CLGATE_SUITE(LongCommands, TableCase<LongCommand>,
             Matrix("scale/size/{row}/{case}").rows(kLongCommands).demands(Demand::muchMemory));

// One case has them all, as the first touch of so many pages takes longer than the commands.
TEST_P(LongCommands, OneObject) {
  const LongSpec& spec = row().spec;
  LongObject object(affordableSpec(spec, spec.checksEveryByte ? 2 : 1));
  object.fill(128);
  if (spec.bytes < k2GiB) object.fill(1);
  object.write();
  object.read();
  object.copyLowerHalfToUpper();
  object.launch();
  object.map();
  // The gate tier's longest row leaves out what takes seconds.
  const bool isBrief = spec.isOverSharedPages;
  if (!isBrief) object.migrate();
  if (spec.isSvm) return;
  object.writeRect();
  object.readRect();
  if (!isBrief) object.createFromHost();
}

TEST_P(LongCommands, TwoObjects) {
  LongObject object(affordableSpec(row().spec, 2));
  object.copyFromAnother();
  if (!row().spec.isSvm) object.copyRectFromAnother();
}

// A driver that splits a long command must give it the event of the last part, and the wait list to all
// parts.
struct SplitCommand {
  const char* name;
  // Gives each word of `target` the value of the words of `source` and of `host`.
  void (*enqueue)(const cl::Buffer& target, const cl::Buffer& source, const cl_uint* host,
                  const CommandSlot&);
  int firstVersion = 110;
};

constexpr size_t kSplitWords = 9 * kMebibyte + 5;
constexpr size_t kSplitBytes = kSplitWords * sizeof(cl_uint);

constexpr auto kSplitCommands = std::to_array<SplitCommand>({
    {"write",
     [](const cl::Buffer& target, const cl::Buffer&, const cl_uint* host, const CommandSlot& at) {
       must(clEnqueueWriteBuffer(at.queue, target(), CL_FALSE, 0, kSplitBytes, host, at.count, at.waits,
                                 at.event));
     }},
    {"copy",
     [](const cl::Buffer& target, const cl::Buffer& source, const cl_uint*, const CommandSlot& at) {
       must(clEnqueueCopyBuffer(at.queue, source(), target(), 0, 0, kSplitBytes, at.count, at.waits,
                                at.event));
     }},
    {"fill",
     [](const cl::Buffer& target, const cl::Buffer&, const cl_uint* host, const CommandSlot& at) {
       must(clEnqueueFillBuffer(at.queue, target(), host, sizeof *host, 0, kSplitBytes, at.count, at.waits,
                                at.event));
     },
     120},
});

CLGATE_SUITE(SplitCommands, TableCase<SplitCommand>,
             Matrix("scale/size/event_of_36_mib/{row}").rows(kSplitCommands).demands(Demand::muchMemory));

// Only events order the three commands, and the host looks at the last word first.
TEST_P(SplitCommands, CoversAllParts) {
  requireVersion(row().firstVersion);
  requireLargeMemory(kSplitBytes, 5 * kSplitBytes);
  constexpr cl_uint kValue = 0x12345678;
  std::vector<cl_uint> sent(kSplitWords, kValue);
  const std::vector<cl_uint> earlier(kSplitWords, ~kValue);
  auto received = poisoned<cl_uint>(kSplitWords);
  const cl::Buffer source(context(), CL_MEM_COPY_HOST_PTR, kSplitBytes, sent.data());
  const cl::Buffer target(context(), CL_MEM_READ_WRITE, kSplitBytes);
  const cl_command_queue_properties order =
      device().has("out_of_order_queues") ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
  const std::array queues{FinishingQueue(order), FinishingQueue(order), FinishingQueue(order)};
  std::array<cl::Event, 3> events;
  Latch latch;
  must(clEnqueueWriteBuffer(queues[0](), target(), CL_FALSE, 0, kSplitBytes, earlier.data(), 1, latch.list(),
                            &events[0]()));
  row().enqueue(target, source, sent.data(), {queues[1](), 1, &events[0](), &events[1]()});
  must(clEnqueueReadBuffer(queues[2](), target(), CL_FALSE, 0, kSplitBytes, received.data(), 1, &events[1](),
                           &events[2]()));
  for (const FinishingQueue& each : queues) latch.flush(each);
  expectHeld(events[1], "the command");
  latch.open();
  events[2].wait();
  const cl_uint last = received.back();
  EXPECT_THAT(last, OrFail(Eq(kValue), "a long command's last word is wrong once its event is complete"));
  if (received != sent) {
    EXPECT_THAT(received, HasValues(sent, "long commands that events order"));
  }
}

}  // namespace
}  // namespace clgate::scale_cases
