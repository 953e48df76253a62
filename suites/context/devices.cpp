// Sub-devices, contexts with several devices, and queues on the device.
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/hashed_buffer.hpp"
#include "fixtures/objects/info.hpp"
#include "fixtures/objects/partition.hpp"
#include "suites/suite.hpp"

namespace clgate::context_cases {
namespace {

using PartitionList = std::vector<cl_device_partition_property>;

cl::Program builtForAll(const cl::Program& unbuilt) {
  must(clBuildProgram(unbuilt(), 0, nullptr, nullptr, nullptr, nullptr));
  return unbuilt;
}

cl_uint computeUnits(cl_device_id of) {
  return query<cl_uint>(clGetDeviceInfo, of, CL_DEVICE_MAX_COMPUTE_UNITS);
}

void expectPartition(const PartitionList& properties, const std::vector<cl_uint>& units) {
  const auto parts = partitionDevice(properties);
  std::multiset<cl_uint> found;
  for (const cl::Device& part : parts) {
    const Info info(clGetDeviceInfo, part());
    found.insert(computeUnits(part()));
    info.expect<cl_device_id>(CLGATE_INFO(CL_DEVICE_PARENT_DEVICE), device().id);
    info.expect<cl_platform_id>(CLGATE_INFO(CL_DEVICE_PLATFORM), device().platform);
    auto made = info.list<cl_device_partition_property>(CLGATE_INFO(CL_DEVICE_PARTITION_TYPE));
    // The 0 that ends a list of counts may serve to end the properties too.
    if (made.size() + 1 == properties.size() && made.back() == 0) made.push_back(0);
    expectRule(made == properties, "CL_DEVICE_PARTITION_TYPE is not what the sub-device was made with",
               fmt::format("{}, expected {}", fmt::join(made, " "), fmt::join(properties, " ")));
  }
  expectRule(found == std::multiset(units.begin(), units.end()),
             "the sub-devices have the wrong compute units",
             fmt::format("{}, expected {}", fmt::join(found, " "), fmt::join(units, " ")));
  const cl::Context own = newContext({parts.back()()});
  Info(clGetContextInfo, own()).expectList(CLGATE_INFO(CL_CONTEXT_DEVICES), std::vector{parts.back()()});
  expectAnswer(builtForAll(answerProgram("31", "", own)), 31, "a launch on a sub-device",
               FinishingQueue(0, own, parts.back()()));
}

CLGATE_SUITE(SubDevices, Case, Matrix("context/sub_device/{case}"));

TEST_P(SubDevices, Equally) {
  require("sub_devices");
  const cl_uint units = computeUnits(device().id);
  expectPartition({CL_DEVICE_PARTITION_EQUALLY, units / 2, 0}, std::vector(units / (units / 2), units / 2));
}

TEST_P(SubDevices, ByCounts) {
  require("sub_devices");
  const cl_uint rest = computeUnits(device().id) - 1;
  expectPartition({CL_DEVICE_PARTITION_BY_COUNTS, 1, rest, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0},
                  {1, rest});
}

TEST_P(SubDevices, ByAffinityDomain) {
  require("sub_devices");
  const auto domains = device().info<cl_device_affinity_domain>(CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
  if ((domains & CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE) == 0) unsupported("affinity domains");
  cl_uint units = 0;
  for (const cl::Device& part : partitionDevice(
           {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 0})) {
    units += computeUnits(part());
    const auto type = Info(clGetDeviceInfo, part())
                          .list<cl_device_partition_property>(CLGATE_INFO(CL_DEVICE_PARTITION_TYPE), 3);
    expectRule(type[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN && (type[1] & domains) != 0 &&
                   type[1] != CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE,
               "CL_DEVICE_PARTITION_TYPE does not name the domain that was used");
  }
  EXPECT_THAT(units, OrFail(Le(computeUnits(device().id)),
                            "the sub-devices have more compute units than their parent"));
}

struct TwoDevices {
  std::vector<cl::Device> devices = devicePair();
  std::vector<cl_device_id> ids{devices[0](), devices[1]()};
  cl::Context shared = newContext(ids);
  FinishingQueue first{0, shared, ids[0]};
  FinishingQueue second{0, shared, ids[1]};
};

CLGATE_SUITE(SeveralDevices, Case, Matrix("context/several_devices/{case}"));

TEST_P(SeveralDevices, Queries) {
  const TwoDevices two;
  const auto expectBoth = [&](const Info& info, InfoName count, InfoName list) {
    info.expect<cl_uint>(count, 2);
    expectRule(std::ranges::is_permutation(info.list<cl_device_id>(list), two.ids),
               fmt::format("{} is not the two devices", list.text));
  };
  expectBoth(Info(clGetContextInfo, two.shared()), CLGATE_INFO(CL_CONTEXT_NUM_DEVICES),
             CLGATE_INFO(CL_CONTEXT_DEVICES));
  const cl::Program made = answerProgram("1", "", two.shared);
  expectBoth(Info(clGetProgramInfo, made()), CLGATE_INFO(CL_PROGRAM_NUM_DEVICES),
             CLGATE_INFO(CL_PROGRAM_DEVICES));
  Info(clGetCommandQueueInfo, two.second()).expect<cl_device_id>(CLGATE_INFO(CL_QUEUE_DEVICE), two.ids[1]);
}

TEST_P(SeveralDevices, PassBufferToAndFro) {
  const TwoDevices two;
  HashedBuffer data(two.shared,
                    builtForAll(unbuiltProgram(embeddedSource("event/work.cl").text, two.shared)));
  std::vector<cl::Event> last;
  for (size_t turn = 0; turn < 20; ++turn) {
    const FinishingQueue& target = turn % 2 == 0 ? two.first : two.second;
    last = {data.enqueueHash(target, last)};
    target.flush();
  }
  expectCompletes(last[0], "the last launch");
  data.expectResult(two.first, "launches on two devices in turn");
}

TEST_P(SeveralDevices, BuildForOne) {
  const TwoDevices two;
  const cl::Program made = answerProgram("5", "", two.shared);
  must(clBuildProgram(made(), 1, &two.ids[1], "", nullptr, nullptr));
  Info(clGetProgramBuildInfo, made(), two.ids[1])
      .expect<cl_build_status>(CLGATE_INFO(CL_PROGRAM_BUILD_STATUS), CL_BUILD_SUCCESS);
  expectAnswer(made, 5, "the device that was built for", two.second);
}

// The lists keep the order of CL_PROGRAM_DEVICES, with an empty place for the other device.
TEST_P(SeveralDevices, BinaryForOne) {
  const TwoDevices two;
  for (cl_device_id member : two.ids) {
    const cl::Program made = answerProgram("6", "", two.shared);
    must(clBuildProgram(made(), 1, &member, "", nullptr, nullptr));
    const Info info(clGetProgramInfo, made());
    const auto members = info.list<cl_device_id>(CLGATE_INFO(CL_PROGRAM_DEVICES));
    const auto sizes = info.list<size_t>(CLGATE_INFO(CL_PROGRAM_BINARY_SIZES), members.size());
    for (size_t i = 0; i < members.size(); ++i)
      expectRule(members[i] != member || sizes[i] > 0, "the device that was built for has no binary");
  }
}

TEST_P(SeveralDevices, BinaryForEach) {
  const TwoDevices two;
  const cl::Program made = builtForAll(answerProgram("6", "", two.shared));
  const Info info(clGetProgramInfo, made());
  const auto members = info.list<cl_device_id>(CLGATE_INFO(CL_PROGRAM_DEVICES), 2);
  const auto sizes = info.list<size_t>(CLGATE_INFO(CL_PROGRAM_BINARY_SIZES), 2);
  if (sizes[0] == 0 || sizes[1] == 0) abandon(Failure::plain("a device that was built for has no binary"));
  std::array binaries{std::vector<unsigned char>(sizes[0]), std::vector<unsigned char>(sizes[1])};
  std::array<const unsigned char*, 2> starts{binaries[0].data(), binaries[1].data()};
  must(clGetProgramInfo(made(), CL_PROGRAM_BINARIES, sizeof starts, starts.data(), nullptr));
  const cl::Program loaded = builtForAll(cl::Program(must(clCreateProgramWithBinary(
      two.shared(), 2, members.data(), sizes.data(), starts.data(), nullptr, nullptr))));
  expectAnswer(loaded, 6, "the first device", two.first);
  expectAnswer(loaded, 6, "the second device", two.second);
}

constexpr cl_bitfield kOnDevice = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
constexpr cl_uint kDeviceQueueBytes = 16384;

cl::CommandQueue deviceQueue(const cl::Context& owner, cl_bitfield more) {
  const std::array<cl_queue_properties, 5> list{CL_QUEUE_PROPERTIES, kOnDevice | more, CL_QUEUE_SIZE,
                                                kDeviceQueueBytes, 0};
  return cl::CommandQueue(
      must(clCreateCommandQueueWithProperties(owner(), device().id, list.data(), nullptr)));
}

// A default queue belongs to its context, so these cases keep it out of the shared one.
cl::Context contextForDeviceQueues() {
  require("device_queues");
  return newContext();
}

void expectChildRuns(const cl::Context& owner) {
  const cl::Program parent = built(unbuiltProgram(R"(
      kernel void answer(global int* out) {
        *out = 1;
        int code = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(8),
                                  ^{ atomic_add(out, (int)get_global_id(0)); });
        if (code != CLK_SUCCESS) *out = code;
      })",
                                                  owner),
                                   newerLanguage());
  expectAnswer(parent, 29, "a kernel with a child", FinishingQueue(0, owner));
}

CLGATE_SUITE(Queues, Case, Matrix("context/queue/{case}"));

TEST_P(Queues, DefaultOnDevice) {
  const cl::Context own = contextForDeviceQueues();
  const cl::CommandQueue made = deviceQueue(own, CL_QUEUE_ON_DEVICE_DEFAULT);
  const Info info(clGetCommandQueueInfo, made());
  info.expect<cl_context>(CLGATE_INFO(CL_QUEUE_CONTEXT), own());
  info.expect<cl_bitfield>(CLGATE_INFO(CL_QUEUE_PROPERTIES), kOnDevice | CL_QUEUE_ON_DEVICE_DEFAULT);
  info.expect<cl_uint>(CLGATE_INFO(CL_QUEUE_SIZE), kDeviceQueueBytes);
  if (runtimeVersion() >= 210) info.expect<cl_command_queue>(CLGATE_INFO(CL_QUEUE_DEVICE_DEFAULT), made());
  expectRule(deviceQueue(own, CL_QUEUE_ON_DEVICE_DEFAULT)() == made(), "a device has two default queues");
  expectChildRuns(own);
}

TEST_P(Queues, SetDefaultOnDevice) {
  requireVersion(210);
  const cl::Context own = contextForDeviceQueues();
  if (device().version >= 300 && (device().info<cl_bitfield>(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) &
                                  CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT) == 0) {
    unsupported("a replaceable default queue");
  }
  const cl::CommandQueue made = deviceQueue(own, 0);
  must(clSetDefaultDeviceCommandQueue(own(), device().id, made()));
  const FinishingQueue onHost(0, own);
  Info(clGetCommandQueueInfo, onHost())
      .expect<cl_command_queue>(CLGATE_INFO(CL_QUEUE_DEVICE_DEFAULT), made());
  expectChildRuns(own);
}

TEST_P(Queues, SetProperty) {
  HashedBuffer data;
  const FinishingQueue changed;
  cl_command_queue_properties before = CL_QUEUE_PROFILING_ENABLE;
  clSetCommandQueueProperty(changed(), CL_QUEUE_PROFILING_ENABLE, CL_TRUE, &before);
  if (device().version > 100 && tolerate({CL_INVALID_OPERATION})) unsupported("clSetCommandQueueProperty");
  must(lastCall().code);
  EXPECT_THAT(before, OrFail(Eq(0U), "clSetCommandQueueProperty gives the wrong old properties"));
  Info(clGetCommandQueueInfo, changed())
      .expect<cl_bitfield>(CLGATE_INFO(CL_QUEUE_PROPERTIES), CL_QUEUE_PROFILING_ENABLE);
  const cl::Event launched = data.enqueueHash(changed);
  launched.wait();
  Info(clGetEventProfilingInfo, launched()).value<cl_ulong>(CLGATE_INFO(CL_PROFILING_COMMAND_END));
}

}  // namespace
}  // namespace clgate::context_cases
