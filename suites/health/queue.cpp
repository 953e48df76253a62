// A listed device gets a context, and a working queue with each set of properties that it advertises.
#include "fixtures/device/listing.hpp"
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

void expectWorkingQueues(const cl::Context& owner) {
  const auto advertised = device().info<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES);
  constexpr cl_bitfield kCore = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
  for (cl_command_queue_properties properties = 0; properties <= kCore; ++properties) {
    if ((properties & ~advertised) != 0) continue;
    expectRoundTrip(owner, clCreateCommandQueue(owner(), device().id, properties, nullptr));
    if (device().platformVersion < 200) continue;
    const std::array<cl_queue_properties, 3> list{CL_QUEUE_PROPERTIES, properties, 0};
    expectRoundTrip(owner, clCreateCommandQueueWithProperties(owner(), device().id, list.data(), nullptr));
  }
}

CLGATE_SUITE(QueueHealth, Case, Matrix("health/queue/{case}").tier(Tier::smoke));

TEST_P(QueueHealth, Alone) { expectWorkingQueues(context()); }

TEST_P(QueueHealth, WholePlatform) { expectWorkingQueues(newContext(devicesOf(device().platform))); }

TEST_P(QueueHealth, ByType) {
  const auto type = device().info<cl_device_type>(CL_DEVICE_TYPE) & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT};
  expectWorkingQueues(cl::Context(
      must(clCreateContextFromType(platformProperties().data(), type, nullptr, nullptr, nullptr))));
}

}  // namespace
}  // namespace clgate::health_cases
