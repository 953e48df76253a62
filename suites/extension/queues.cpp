// cl_khr_create_command_queue, and the hints of priority and throttling. A hint promises no speed, but the
// queue must keep its other properties, and run its commands in their order.
#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

constexpr ExtensionFunction<decltype(clCreateCommandQueueWithProperties)> kCreateQueue{
    "clCreateCommandQueueWithPropertiesKHR"};

// Makes a queue of each list, without and with profiling, and passes one chain of launches through them all.
void checkQueues(const std::vector<std::vector<cl_queue_properties>>& lists, bool byExtension) {
  Tally tally;
  std::vector<cl::CommandQueue> queues;
  std::vector<cl::Event> last;
  for (const cl_command_queue_properties flags : {0, CL_QUEUE_PROFILING_ENABLE}) {
    for (std::vector<cl_queue_properties> list : lists) {
      if (flags != 0) list.insert(list.end(), {CL_QUEUE_PROPERTIES, flags});
      list.push_back(0);
      const cl::CommandQueue& made = queues.emplace_back(must(
          byExtension ? kCreateQueue(context()(), device().id, list.data(), nullptr)
                      : clCreateCommandQueueWithProperties(context()(), device().id, list.data(), nullptr)));
      const Info info(clGetCommandQueueInfo, made());
      info.expectUnsigned<cl_command_queue_properties>(CLGATE_INFO(CL_QUEUE_PROPERTIES), flags);
      if (!byExtension && runtimeVersion() >= 300)
        info.expectList(CLGATE_INFO(CL_QUEUE_PROPERTIES_ARRAY), list);
      tally.step(made, queues.size(), Tally::kSlowRounds, last);
      last = {tally.step(made, 0)};
      made.flush();
    }
  }
  for (const cl::CommandQueue& used : queues) used.finish();
  tally.check("launches on queues that were made from a list of properties");
  EXPECT_THAT(last[0].getProfilingInfo<CL_PROFILING_COMMAND_END>(),
              OrFail(Gt(0U), "a profiling queue gives no time"));
}

CLGATE_SUITE(ExtensionCreateQueue, Case, Matrix("extension/cl_khr_create_command_queue/{case}"));

TEST_P(ExtensionCreateQueue, Use) {
  require("cl_khr_create_command_queue");
  const cl::CommandQueue plain(must(kCreateQueue(context()(), device().id, nullptr, nullptr)));
  const Info info(clGetCommandQueueInfo, plain());
  info.expectUnsigned<cl_command_queue_properties>(CLGATE_INFO(CL_QUEUE_PROPERTIES), 0);
  info.expect<cl_device_id>(CLGATE_INFO(CL_QUEUE_DEVICE), device().id);
  checkQueues({{}}, true);
}

struct QueueHint {
  std::string name;
  cl_queue_properties property;
  std::array<cl_queue_properties, 3> values;
};

const std::vector<QueueHint> kQueueHints{
    {"cl_khr_priority_hints",
     CL_QUEUE_PRIORITY_KHR,
     {CL_QUEUE_PRIORITY_LOW_KHR, CL_QUEUE_PRIORITY_HIGH_KHR, CL_QUEUE_PRIORITY_MED_KHR}},
    {"cl_khr_throttle_hints",
     CL_QUEUE_THROTTLE_KHR,
     {CL_QUEUE_THROTTLE_LOW_KHR, CL_QUEUE_THROTTLE_HIGH_KHR, CL_QUEUE_THROTTLE_MED_KHR}},
};

CLGATE_SUITE(ExtensionQueueHint, TableCase<QueueHint>, Matrix("extension/{row}/{case}").rows(kQueueHints));

TEST_P(ExtensionQueueHint, Use) {
  require(row().name);
  const bool byExtension = runtimeVersion() < 200;
  if (byExtension) require("cl_khr_create_command_queue");
  std::vector<std::vector<cl_queue_properties>> lists;
  for (const cl_queue_properties value : row().values) lists.push_back({row().property, value});
  checkQueues(lists, byExtension);
}

}  // namespace
}  // namespace clgate::extension_cases
