#include "capture/launches.hpp"

#include <fmt/format.h>

#include <atomic>
#include <list>
#include <thread>
#include <utility>

#include "capture/choice.hpp"
#include "capture/devices.hpp"
#include "capture/registry.hpp"
#include "capture/snapshot.hpp"
#include "capture/spool.hpp"

namespace clgate::capture {
namespace {

using watch::Seen;

// Most snapshots end by then, and are safe from a crash that follows.
constexpr std::chrono::milliseconds kLongestWait{200};
constexpr std::chrono::microseconds kPollInterval{100};

// Never destroyed, as a driver may still write into them.
auto& unfinished = *new std::list<std::unique_ptr<Snapshot>>;
std::mutex unfinishedMutex;
std::atomic<size_t> unfinishedCount = 0;
std::atomic<uint64_t> unfinishedBytes = 0;

void writeEnded() {
  if (unfinishedCount == 0) return;
  // No lock is held during a call of OpenCL, as a driver may call the application back from within it.
  std::unique_lock lock(unfinishedMutex);
  auto taken = std::exchange(unfinished, {});
  lock.unlock();
  taken.remove_if([](const auto& snapshot) {
    if (!snapshot->hasEnded()) return false;
    quietly([&] { snapshot->write(); });
    unfinishedBytes -= snapshot->bytes();
    --unfinishedCount;
    return true;
  });
  lock.lock();
  unfinished.splice(unfinished.end(), taken);
}

// Where earlier ones are stuck, as behind a user event, this one would be too.
void awaitBriefly(const Table& next, cl_command_queue queue, const Snapshot& snapshot) {
  next.clFlush(queue);
  const auto end = std::chrono::steady_clock::now() + kLongestWait;
  while (unfinishedCount == 0 && !snapshot.hasEnded() && std::chrono::steady_clock::now() < end)
    std::this_thread::sleep_for(kPollInterval);
}

void addUnfinished(std::unique_ptr<Snapshot> snapshot) {
  unfinishedBytes += snapshot->bytes();
  const std::scoped_lock lock(unfinishedMutex);
  unfinished.push_back(std::move(snapshot));
  ++unfinishedCount;
}

const watch::SeenDevice& deviceOf(const Table& next, cl_command_queue queue) {
  return describe(next, query<cl_device_id>(next.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE));
}

watch::Sighting sightingOf(Seen what, const Table& next, cl_command_queue queue, const KernelOrigin& kernel,
                           std::string text = "") {
  return {what, deviceOf(next, queue), kernel.name, kernel.id, std::move(text)};
}

// Null where the launch is not chosen, or is left out.
std::unique_ptr<Snapshot> prepareSnapshot(const Table& next, cl_command_queue queue,
                                          const KernelState& kernel, const NdRange& range) try {
  const auto rank = rankOf(kernel, range);
  if (!rank) return nullptr;
  Draft draft = draftOf(kernel, range);
  if (draft.subject.bytes() + unfinishedBytes > mostStoredBytes())
    throw std::runtime_error(fmt::format("its memory is past the limit of {} MB", mostStoredBytes() >> 20));
  draft.subject.name = fmt::format("{}-{}", kernel.origin->id, *rank);
  watch::Sighting sighting = sightingOf(Seen::draft, next, queue, *kernel.origin, draft.subject.name);
  sighting.rank = *rank;
  return std::make_unique<Snapshot>(next, std::move(draft), sighting);
} catch (const std::exception& obstacle) {
  note(sightingOf(Seen::left_out, next, queue, *kernel.origin, obstacle.what()));
  return nullptr;
}

// Noting a sighting takes far longer than a launch.
bool isFirstLaunch(cl_command_queue queue, const std::string& kernelId) {
  return Registry<std::pair<cl_command_queue, std::string>, bool>::instance().with([&](auto& seen) {
    return seen.try_emplace({queue, kernelId}).second;
  });
}

struct Launch {
  cl_command_queue queue;
  cl_kernel kernel;
  NdRange range;
  cl_uint count;
  const cl_event* waits;
};

// `enqueue` makes the application's call, with a wait list of ours.
cl_int watchLaunch(const Table& next, const Launch& launch,
                   const std::function<cl_int(cl_uint, const cl_event*)>& enqueue) {
  const bool isPlausible = launch.queue != nullptr && (launch.count == 0) == (launch.waits == nullptr) &&
                           !launch.range.global.empty() && launch.range.items() > 0;
  std::optional<KernelState> kernel;
  std::unique_ptr<Snapshot> snapshot;
  std::vector<cl_event> waits;
  if (writesCases() && isPlausible) {
    quietly([&] {
      kernel = stateOf(launch.kernel);
      if (kernel) snapshot = prepareSnapshot(next, launch.queue, *kernel, launch.range);
      if (!snapshot) return;
      waits.assign(launch.waits, launch.waits + launch.count);
      snapshot->read(launch.queue, waits);
      waits.insert(waits.end(), snapshot->events().begin(), snapshot->events().end());
      // Before the launch, which is the application's to flush.
      awaitBriefly(next, launch.queue, *snapshot);
    });
  }
  const cl_int code =
      waits.empty() ? enqueue(launch.count, launch.waits) : enqueue(waits.size(), waits.data());
  quietly([&] {
    if (code != CL_SUCCESS && snapshot) snapshot->discard();
    if (snapshot) addUnfinished(std::move(snapshot));
    const KernelOrigin unnamed;
    const KernelOrigin& origin = kernel ? *kernel->origin : unnamed;
    if (code == CL_SUCCESS && isFirstLaunch(launch.queue, origin.id))
      note(sightingOf(Seen::launch, next, launch.queue, origin));
    writeEnded();
  });
  return code;
}

cl_int launchRange(const Table& next, cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                   const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                   const cl_event* waits, cl_event* event) {
  const auto sizes = [&](const size_t* given) {
    return given == nullptr || axes > 3 ? std::vector<size_t>{} : std::vector(given, given + axes);
  };
  return watchLaunch(
      next, {queue, kernel, {sizes(global), sizes(local), sizes(offset)}, count, waits}, [&](auto... list) {
        return next.clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, local, list..., event);
      });
}

template <auto Entry>
Hook waiting() {
  return after<Entry>([](const Table&, auto...) { writeEnded(); });
}

}  // namespace

Hooks launchHooks() {
  return {
      replacing<&Table::clEnqueueNDRangeKernel>(
          [](const Table& next, auto... all) { return launchRange(next, all...); }),
      replacing<&Table::clEnqueueTask>([](const Table& next, cl_command_queue queue, cl_kernel kernel,
                                          cl_uint count, const cl_event* waits, cl_event* event) {
        return watchLaunch(next, {queue, kernel, {{1}, {1}}, count, waits},
                           [&](auto... list) { return next.clEnqueueTask(queue, kernel, list..., event); });
      }),
  };
}

Hooks waitHooks() {
  return {waiting<&Table::clFinish>(),
          waiting<&Table::clWaitForEvents>(),
          waiting<&Table::clGetEventInfo>(),
          waiting<&Table::clEnqueueReadBuffer>(),
          waiting<&Table::clEnqueueReadBufferRect>(),
          waiting<&Table::clEnqueueReadImage>(),
          waiting<&Table::clEnqueueMapBuffer>(),
          waiting<&Table::clEnqueueMapImage>(),
          waiting<&Table::clEnqueueSVMMap>(),
          waiting<&Table::clEnqueueSVMMemcpy>(),
          replacing<&Table::clReleaseMemObject>([](const Table& next, cl_mem held) {
            // Before the release, after which another thread's new object may have the handle.
            quietly([&] { noteHolds(held, -1); });
            const cl_int code = next.clReleaseMemObject(held);
            quietly(writeEnded);
            return code;
          }),
          waiting<&Table::clReleaseCommandQueue>()};
}

}  // namespace clgate::capture
