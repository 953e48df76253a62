// A listed device gets a context, and a working queue with each set of properties that it advertises.
#include "fixtures/device/neighbours.hpp"
#include "suites/suite.hpp"

namespace clgate::health_cases {
namespace {

void expectRoundTrip(const cl::Context& owner, cl_command_queue created) {
  const cl::CommandQueue tested(must(created));
  const auto sent = seeded<cl_uint>(256, 0, 1000000);
  auto received = poisoned<cl_uint>(sent.size());
  const size_t bytes = sent.size() * sizeof(cl_uint);
  const cl::Buffer buffer(owner, CL_MEM_READ_WRITE, bytes);
  tested.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, sent.data());
  // A blocking write need not have completed, and the queue may be out of order.
  tested.finish();
  tested.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, received.data());
  EXPECT_THAT(received, HasValues(sent, "buffer round trip"));
}

void expectWorkingQueues(const cl::Context& owner, cl_device_id member = device().id) {
  const auto advertised =
      query<cl_command_queue_properties>(clGetDeviceInfo, member, CL_DEVICE_QUEUE_PROPERTIES);
  constexpr cl_bitfield kCore = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
  for (cl_command_queue_properties properties = 0; properties <= kCore; ++properties) {
    if ((properties & ~advertised) != 0) continue;
    expectRoundTrip(owner, clCreateCommandQueue(owner(), member, properties, nullptr));
    if (device().platformVersion < 200) continue;
    const std::array<cl_queue_properties, 3> list{CL_QUEUE_PROPERTIES, properties, 0};
    expectRoundTrip(owner, clCreateCommandQueueWithProperties(owner(), member, list.data(), nullptr));
  }
}

CLGATE_SUITE(QueueHealth, Case, Matrix("health/queue/{case}").tier(Tier::smoke));

TEST_P(QueueHealth, Alone) { expectWorkingQueues(context()); }

TEST_P(QueueHealth, WholePlatform) {
  std::vector<cl_device_id> members = neighbours();
  members.push_back(device().id);
  expectWorkingQueues(newContext(members));
}

// Such a context may hold only some of the devices of its type.
TEST_P(QueueHealth, ByType) {
  const cl::Context made(must(clCreateContextFromType(platformProperties().data(), typeForAllItsDevices(),
                                                      nullptr, nullptr, nullptr)));
  const auto members = queryAll<cl_device_id>(clGetContextInfo, made(), CL_CONTEXT_DEVICES);
  const bool holdsAnother = !members.empty() && std::ranges::count(members, device().id) == 0;
  expectWorkingQueues(made, holdsAnother ? members.front() : device().id);
}

}  // namespace
}  // namespace clgate::health_cases
