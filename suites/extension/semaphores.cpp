// cl_khr_semaphore, and the semaphores that one process exports and imports again. Each signal is enqueued
// before its wait, as a driver may block in either call.
#include <fcntl.h>

#include <future>

#include "core/system/pause.hpp"
#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

using SemaphoreHandle = struct OpaqueSemaphore*;
using SemaphoreCommand = ExtensionFunction<cl_int(cl_command_queue, cl_uint, const SemaphoreHandle*,
                                                  const cl_ulong*, cl_uint, const cl_event*, cl_event*)>;

constexpr SemaphoreCommand kSignalSemaphores{"clEnqueueSignalSemaphoresKHR"};
constexpr SemaphoreCommand kAwaitSemaphores{"clEnqueueWaitSemaphoresKHR"};
constexpr ExtensionFunction<cl_int(SemaphoreHandle)> kReleaseSemaphore{"clReleaseSemaphoreKHR"};
constexpr cl_uint kOpaqueDescriptor = CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR;

cl_int getSemaphoreInfo(SemaphoreHandle of, cl_uint name, size_t size, void* value, size_t* returned) {
  return ExtensionFunction<decltype(getSemaphoreInfo)>{"clGetSemaphoreInfoKHR"}(of, name, size, value,
                                                                                returned);
}

class Semaphore {
 public:
  explicit Semaphore(const std::vector<cl_properties>& more = {}) {
    require("cl_khr_semaphore");
    properties.insert(properties.end(), more.begin(), more.end());
    properties.push_back(0);
    // The destructor could not end the case.
    promisedFunction(kReleaseSemaphore.name);
    handle = must(ExtensionFunction<SemaphoreHandle(cl_context, const cl_properties*, cl_int*)>{
        "clCreateSemaphoreWithPropertiesKHR"}(context()(), properties.data(), nullptr));
  }
  ~Semaphore() { kReleaseSemaphore(handle); }
  Semaphore(const Semaphore&) = delete;
  Semaphore& operator=(const Semaphore&) = delete;

  Info info() const { return Info(getSemaphoreInfo, handle); }

  std::vector<cl_properties> properties{CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR};
  SemaphoreHandle handle;
};

cl::Event enqueueOnSemaphores(const SemaphoreCommand& command, const cl::CommandQueue& on,
                              const std::vector<SemaphoreHandle>& semaphores,
                              const cl::Event* after = nullptr) {
  cl::Event done;
  must(command(on(), semaphores.size(), semaphores.data(), nullptr, after == nullptr ? 0 : 1,
               after == nullptr ? nullptr : &(*after)(), &done()));
  on.flush();
  return done;
}

// Two queues take turns, and only the semaphores keep a quick step from overtaking a slow one.
void checkTurns(const Semaphore& signalled, const Semaphore& awaited) {
  Tally tally;
  const std::array<FinishingQueue, 2> queues{FinishingQueue(), FinishingQueue()};
  for (cl_uint turn = 0; turn < 4; ++turn) {
    const FinishingQueue& first = queues[turn % 2];
    const FinishingQueue& second = queues[1 - turn % 2];
    tally.step(first, turn, 10 * Tally::kSlowRounds);
    enqueueOnSemaphores(kSignalSemaphores, first, {signalled.handle});
    enqueueOnSemaphores(kAwaitSemaphores, second, {awaited.handle});
    tally.step(second, turn);
  }
  for (const FinishingQueue& used : queues) used.finish();
  tally.check("launches that a semaphore orders");
}

// The platform lists what all its devices have.
std::vector<cl_uint> typesOfDevice(InfoName ofDevice, InfoName ofPlatform) {
  auto types = deviceInfo().list<cl_uint>(ofDevice);
  for (const cl_uint type : ownPlatformInfo().list<cl_uint>(ofPlatform))
    expectRule(listHas(types, type), fmt::format("{} has a type that the device lacks", ofPlatform.text));
  return types;
}

std::vector<cl_uint> importedSemaphores() {
  return typesOfDevice(CLGATE_INFO(CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR),
                       CLGATE_INFO(CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR));
}

std::vector<cl_uint> exportedSemaphores() {
  return typesOfDevice(CLGATE_INFO(CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR),
                       CLGATE_INFO(CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR));
}

CLGATE_SUITE(ExtensionSemaphore, Case, Matrix("extension/cl_khr_semaphore/{case}"));

TEST_P(ExtensionSemaphore, DeviceQueries) {
  require("cl_khr_semaphore");
  const auto types =
      typesOfDevice(CLGATE_INFO(CL_DEVICE_SEMAPHORE_TYPES_KHR), CLGATE_INFO(CL_PLATFORM_SEMAPHORE_TYPES_KHR));
  expectRule(listHas(types, cl_uint{CL_SEMAPHORE_TYPE_BINARY_KHR}), "binary semaphores are not offered");
}

TEST_P(ExtensionSemaphore, Queries) {
  const Semaphore semaphore;
  const Info info = semaphore.info();
  info.expect<cl_context>(CLGATE_INFO(CL_SEMAPHORE_CONTEXT_KHR), context()());
  info.expect<cl_uint>(CLGATE_INFO(CL_SEMAPHORE_TYPE_KHR), CL_SEMAPHORE_TYPE_BINARY_KHR);
  info.expectList(CLGATE_INFO(CL_SEMAPHORE_PROPERTIES_KHR), semaphore.properties);
  must(ExtensionFunction<cl_int(SemaphoreHandle)>{"clRetainSemaphoreKHR"}(semaphore.handle));
  info.expect<cl_uint>(CLGATE_INFO(CL_SEMAPHORE_REFERENCE_COUNT_KHR), 2);
  must(kReleaseSemaphore(semaphore.handle));
  info.expect<cl_uint>(CLGATE_INFO(CL_SEMAPHORE_REFERENCE_COUNT_KHR), 1);
}

TEST_P(ExtensionSemaphore, SignalThenWait) {
  const Semaphore semaphore;
  const FinishingQueue own;
  const auto payload = CLGATE_INFO(CL_SEMAPHORE_PAYLOAD_KHR);
  semaphore.info().expect<cl_ulong>(payload, 0);
  const cl::Event signal = enqueueOnSemaphores(kSignalSemaphores, own, {semaphore.handle});
  expectCompletes(signal, "a signal");
  semaphore.info().expect<cl_ulong>(payload, 1);
  const cl::Event wait = enqueueOnSemaphores(kAwaitSemaphores, own, {semaphore.handle});
  expectCompletes(wait, "a wait for a semaphore");
  semaphore.info().expect<cl_ulong>(payload, 0);
  const auto type = CLGATE_INFO(CL_EVENT_COMMAND_TYPE);
  Info(clGetEventInfo, signal()).expect<cl_command_type>(type, CL_COMMAND_SEMAPHORE_SIGNAL_KHR);
  Info(clGetEventInfo, wait()).expect<cl_command_type>(type, CL_COMMAND_SEMAPHORE_WAIT_KHR);
}

TEST_P(ExtensionSemaphore, TwoQueuesTakeTurns) {
  const Semaphore semaphore;
  checkTurns(semaphore, semaphore);
}

// Another thread lets the signal go, at the latest after a second, in case the driver blocks in a call.
TEST_P(ExtensionSemaphore, WaitsForHeldSignal) {
  const Semaphore semaphore;
  Tally tally;
  const std::array<FinishingQueue, 2> queues{FinishingQueue(), FinishingQueue()};
  // A driver may compile at the first launch, which would hold back even a launch that does not wait.
  tally.step(queues[1], 0).wait();
  {
    Latch latch;
    tally.step(queues[0], 1, 1, {latch.event()});
    std::promise<void> watched;
    const auto opener = std::async(std::launch::async, [&latch, done = watched.get_future()] {
      done.wait_for(std::chrono::seconds(1));
      latch.open();
    });
    enqueueOnSemaphores(kSignalSemaphores, queues[0], {semaphore.handle});
    enqueueOnSemaphores(kAwaitSemaphores, queues[1], {semaphore.handle});
    const cl::Event after = tally.step(queues[1], 2);
    queues[1].flush();
    giveTimeToMisbehave();
    const bool hasRun = executionStatus(after) == CL_COMPLETE;
    expectRule(!hasRun || executionStatus(latch.event()) == CL_COMPLETE,
               "a wait ended before its semaphore was signalled");
    watched.set_value();
  }
  for (const FinishingQueue& used : queues) used.finish();
  tally.check("a launch after a signal that was held back");
}

// The semaphore that comes last in the list is signalled last, after an event of a third queue.
TEST_P(ExtensionSemaphore, WaitForSeveral) {
  const std::array<Semaphore, 3> semaphores{Semaphore(), Semaphore(), Semaphore()};
  Tally tally;
  const std::array<FinishingQueue, 3> queues{FinishingQueue(), FinishingQueue(), FinishingQueue()};
  enqueueOnSemaphores(kSignalSemaphores, queues[1], {semaphores[0].handle, semaphores[1].handle});
  const cl::Event slow = tally.step(queues[0], 1, 10 * Tally::kSlowRounds);
  queues[0].flush();
  enqueueOnSemaphores(kSignalSemaphores, queues[1], {semaphores[2].handle}, &slow);
  enqueueOnSemaphores(kAwaitSemaphores, queues[2],
                      {semaphores[0].handle, semaphores[1].handle, semaphores[2].handle});
  tally.step(queues[2], 2);
  for (const FinishingQueue& used : queues) used.finish();
  tally.check("a launch after a wait for several semaphores");
}

CLGATE_SUITE(ExtensionExternalSemaphore, Case, Matrix("extension/cl_khr_external_semaphore/{case}"));

TEST_P(ExtensionExternalSemaphore, DeviceQueries) {
  require("cl_khr_external_semaphore");
  expectRule(importedSemaphores().size() + exportedSemaphores().size() > 0,
             "no kind of semaphore can be imported or exported");
}

CLGATE_SUITE(ExtensionSemaphoreDescriptor, Case,
             Matrix("extension/cl_khr_external_semaphore_opaque_fd/{case}"));

TEST_P(ExtensionSemaphoreDescriptor, DeviceQueries) {
  require("cl_khr_external_semaphore_opaque_fd");
  expectRule(
      listHas(importedSemaphores(), kOpaqueDescriptor) || listHas(exportedSemaphores(), kOpaqueDescriptor),
      "CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR can be neither imported nor exported");
}

TEST_P(ExtensionSemaphoreDescriptor, ExportAndImport) {
  require("cl_khr_external_semaphore_opaque_fd");
  if (!listHas(importedSemaphores(), kOpaqueDescriptor) || !listHas(exportedSemaphores(), kOpaqueDescriptor))
    unsupported("both the export and the import of semaphores");
  const Semaphore exported({CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, kOpaqueDescriptor, 0});
  exported.info().expect<cl_uint>(CLGATE_INFO(CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR), kOpaqueDescriptor);
  int descriptor = -1;
  must(ExtensionFunction<cl_int(SemaphoreHandle, cl_device_id, cl_uint, size_t, int*, size_t*)>{
      "clGetSemaphoreHandleForTypeKHR"}(exported.handle, device().id, kOpaqueDescriptor, sizeof descriptor,
                                        &descriptor, nullptr));
  if (fcntl(descriptor, F_GETFD) < 0) abandon(Failure::plain("an exported semaphore is no file descriptor"));
  // The driver takes the descriptor over.
  const Semaphore imported({kOpaqueDescriptor, static_cast<cl_properties>(descriptor)});
  checkTurns(exported, imported);
}

}  // namespace
}  // namespace clgate::extension_cases
