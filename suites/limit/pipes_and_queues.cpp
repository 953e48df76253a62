// The limits of pipes and of device-side queues. Some drivers advertise billions, so cases stop at a fixed
// number.
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/events.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/limit/attempt.hpp"
#include "suites/suite.hpp"

namespace clgate::limit_cases {
namespace {

constexpr const char* kPacketKernels = R"(
typedef struct { uchar bytes[BYTES]; } Packet;
kernel void put(write_only pipe Packet to, global const Packet* packets) {
  for (int i = 0; i < COUNT; ++i) write_pipe(to, &packets[i]);
}
// Every reservation is made before any is used.
kernel void put_reserved(write_only pipe Packet to, global const Packet* packets) {
  reserve_id_t reserved[COUNT];
  for (int i = 0; i < COUNT; ++i) reserved[i] = reserve_write_pipe(to, 1);
  for (int i = 0; i < COUNT; ++i) {
    if (!is_valid_reserve_id(reserved[i])) continue;
    write_pipe(to, reserved[i], 0, &packets[i]);
    commit_write_pipe(to, reserved[i]);
  }
}
kernel void take(read_only pipe Packet from, global Packet* packets) {
  for (int i = 0; i < COUNT; ++i) read_pipe(from, &packets[i]);
})";

size_t largestPacket() { return usedLimit("pipes", CLGATE_INFO(CL_DEVICE_PIPE_MAX_PACKET_SIZE), 1 << 16); }
size_t mostReservations() {
  return usedLimit("pipes", CLGATE_INFO(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS), 256);
}

// Fills a pipe of just that many packets, and empties it.
void passPackets(const std::string& writer, size_t packetBytes, size_t count) {
  const Program& kernels =
      program(Source{kPacketKernels}, {{"put", 2}, {"put_reserved", 2}, {"take", 2}},
              fmt::format("{} -DBYTES={} -DCOUNT={}", newerLanguage(), packetBytes, count));
  const cl::Memory pipe(clCreatePipe(context()(), 0, packetBytes, count, nullptr, nullptr), false);
  must(lastCall().code);
  const auto sent = seeded<cl_uchar>(packetBytes * count, 0, 127);
  auto received = poisoned<cl_uchar>(sent.size());
  kernel(kernels, writer).run(pipe, sent);
  kernel(kernels, "take").run(pipe, received);
  EXPECT_THAT(received, HasValues(sent, "the packets"));
}

CLGATE_SUITE(PipeLimits, Case, Matrix("limit/pipe/{case}"));

TEST_P(PipeLimits, PacketSize) {
  const size_t bytes = largestPacket();
  useMostThatRuns("the size of a packet",
                  [&](const Attempt& attempt) { passPackets("put", attempt.of(bytes), 5); });
}

TEST_P(PipeLimits, Reservations) {
  const size_t count = mostReservations();
  useMostThatRuns("reservations",
                  [&](const Attempt& attempt) { passPackets("put_reserved", 4, attempt.of(count)); });
}

TEST_P(PipeLimits, ReservationsOfLargestPackets) {
  const size_t bytes = largestPacket();
  const size_t count = mostReservations();
  useMostThatRuns("limits together", [&](const Attempt& attempt) {
    passPackets("put_reserved", attempt.of(bytes), attempt.of(count));
  });
}

// It holds all the events at once, and its child waits for the last.
constexpr const char* kParentKernel = R"(
kernel void parent(global int* out) {
  clk_event_t events[COUNT];
  int made = 0;
  while (made < COUNT && is_valid_event(events[made] = create_user_event())) ++made;
  out[0] = made;
  if (made == 0) return;
  out[1] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(8), 1,
                          &events[made - 1], NULL, ^{ atomic_inc(&out[2]); });
  for (int i = 0; i < made; ++i) {
    set_user_event_status(events[i], CL_COMPLETE);
    release_event(events[i]);
  }
})";

// In a context of its own, as a default queue belongs to its context.
void runChild(const Attempt& attempt, size_t queues, size_t queueBytes, size_t events) {
  const cl::Context own = newContext();
  std::vector<cl::CommandQueue> made;
  for (size_t i = 0; i < queues; ++i) {
    const cl_queue_properties kind = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
                                     (i + 1 == queues ? CL_QUEUE_ON_DEVICE_DEFAULT : 0);
    const std::array<cl_queue_properties, 5> list{CL_QUEUE_PROPERTIES, kind, CL_QUEUE_SIZE, queueBytes, 0};
    made.emplace_back(clCreateCommandQueueWithProperties(own(), device().id, list.data(), nullptr));
    must(lastCall().code);
  }
  Info(clGetCommandQueueInfo, made.back()()).expect<cl_uint>(CLGATE_INFO(CL_QUEUE_SIZE), queueBytes);
  const cl::Program parent =
      built(unbuiltProgram(kParentKernel, own), fmt::format("{} -DCOUNT={}", newerLanguage(), events));
  std::vector<cl_int> out(3);
  const cl::Buffer buffer(own, CL_MEM_COPY_HOST_PTR, out.size() * sizeof(cl_int), out.data());
  const FinishingQueue onHost(0, own);
  Launch(parent, "parent").with(buffer).enqueue({onHost()});
  onHost.enqueueReadBuffer(buffer, CL_TRUE, 0, out.size() * sizeof(cl_int), out.data());
  if (std::cmp_less(out[0], events)) attempt.refused("create_user_event gives no event");
  if (out[1] != 0) attempt.refused("enqueue_kernel fails");
  EXPECT_THAT(out[2], OrFail(Eq(8), "the child's work-items did not each run once"));
}

constexpr size_t kSmallQueueBytes = 16384;

CLGATE_SUITE(DeviceQueueLimits, Case, Matrix("limit/device_queue/{case}"));

TEST_P(DeviceQueueLimits, Size) {
  const size_t bytes = usedLimit("device_queues", CLGATE_INFO(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE), 64 << 20);
  useMostThatRuns("the size of a device queue",
                  [&](const Attempt& attempt) { runChild(attempt, 1, attempt.of(bytes), 1); });
}

TEST_P(DeviceQueueLimits, Count) {
  const size_t count = usedLimit("device_queues", CLGATE_INFO(CL_DEVICE_MAX_ON_DEVICE_QUEUES), 16);
  useMostThatRuns("device queues",
                  [&](const Attempt& attempt) { runChild(attempt, attempt.of(count), kSmallQueueBytes, 1); });
}

TEST_P(DeviceQueueLimits, Events) {
  const size_t count = usedLimit("device_queues", CLGATE_INFO(CL_DEVICE_MAX_ON_DEVICE_EVENTS), 1024);
  useMostThatRuns("events on the device",
                  [&](const Attempt& attempt) { runChild(attempt, 1, kSmallQueueBytes, attempt.of(count)); });
}

}  // namespace
}  // namespace clgate::limit_cases
