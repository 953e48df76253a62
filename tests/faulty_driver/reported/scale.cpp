// Reported faults that need size, numbers or threads.
#include <chrono>
#include <thread>

#include "tests/faulty_driver/reported/common.hpp"

namespace faulty::reported {
namespace {

// One fill of 2 GiB or more. Adapted: it is refused, where the original hung or broke later calls.
// https://github.com/inducer/pyopencl/issues/395
FAULT(reported_fill_of_two_gib_fails) {
  HOOK(clEnqueueFillBuffer, [](auto next, cl_command_queue queue, cl_mem buffer, const void* pattern,
                               size_t width, size_t offset, size_t size, auto... rest) {
    if (size >= size_t{1} << 31 && queue != nullptr && pattern != nullptr && width != 0 &&
        (size | offset) % width == 0) {
      const auto room = ask<size_t>(real().clGetMemObjectInfo, buffer, CL_MEM_SIZE);
      if (size <= room && offset <= room - size) return CL_OUT_OF_RESOURCES;
    }
    return next(queue, buffer, pattern, width, offset, size, rest...);
  });
}

// A kernel whose name is too long to name a folder of the cache, over 255 characters, cannot be run.
// Adapted: an error code in place of the crash.
// https://github.com/pocl/pocl/commit/8da60f2a0
FAULT(reported_long_kernel_name_cannot_run) {
  const auto launch = [](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
    size_t withTerminator = 0;
    if (queue != nullptr && kernel != nullptr) {
      real().clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, nullptr, &withTerminator);
    }
    return withTerminator > 256 ? CL_OUT_OF_RESOURCES : next(queue, kernel, rest...);
  };
  HOOK(clEnqueueNDRangeKernel, launch);
  HOOK(clEnqueueTask, launch);
}

// More work-groups in one dimension than one hardware dispatch takes: the launch is not split, and fails.
// Adapted: the limit is Vulkan's common 65535, and a local size left to the driver is the largest one.
// https://github.com/kpet/clvk/issues/266
FAULT(reported_too_many_groups_refused) {
  HOOK(clEnqueueNDRangeKernel, [](auto next, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                  const size_t* offset, const size_t* global, const size_t* local,
                                  auto... rest) {
    constexpr size_t mostGroups = 65535;
    for (cl_uint i = 0; kernel != nullptr && global != nullptr && dimensions <= 3 && i < dimensions; ++i) {
      if (global[i] <= mostGroups) continue;
      const auto device = ask<cl_device_id>(real().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
      const auto largest = ask<size_t>(real().clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
      const size_t group = local != nullptr ? local[i] : largest;
      const bool wraps = offset != nullptr && offset[i] + global[i] < offset[i];
      if (group != 0 && group <= largest && !wraps && global[i] / group > mostGroups)
        return CL_OUT_OF_RESOURCES;
    }
    return next(queue, kernel, dimensions, offset, global, local, rest...);
  });
}

// One thread reads or writes a buffer just as another maps a buffer of the same context for the first
// time: the first walks the context's table of maps, unlocked, while it grows. Adapted: the table grows for
// the first 20 microseconds of the map call at most, and the transfer gives an error in place of the crash.
// https://github.com/intel/compute-runtime/commit/04afb63717
FAULT(reported_transfer_races_with_first_map) {
  using Clock = std::chrono::steady_clock;
  auto* known = new Table<cl_mem, bool>;
  auto* growing = new Table<std::thread::id, std::pair<cl_context, Clock::time_point>>;
  HOOK(clEnqueueMapBuffer, [=](auto next, cl_command_queue queue, cl_mem buffer, auto... rest) {
    const auto context = ask<cl_context>(real().clGetMemObjectInfo, buffer, CL_MEM_CONTEXT);
    if (context != nullptr && known->with([&](auto& all) { return all.emplace(buffer, true).second; })) {
      atDestruction(buffer, [=] { known->take(buffer); });
      growing->put(std::this_thread::get_id(), {context, Clock::now() + std::chrono::microseconds(20)});
    }
    void* mapped = next(queue, buffer, rest...);
    growing->take(std::this_thread::get_id());
    return mapped;
  });
  const auto transfer = [=](auto next, cl_command_queue queue, auto... rest) {
    const auto context = ask<cl_context>(real().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    const bool collides = growing->with([&](auto& all) {
      return std::ranges::any_of(all, [&](auto& one) {
        return one.first != std::this_thread::get_id() && one.second.first == context &&
               Clock::now() < one.second.second;
      });
    });
    return collides ? CL_OUT_OF_RESOURCES : next(queue, rest...);
  };
  HOOK(clEnqueueReadBuffer, transfer);
  HOOK(clEnqueueWriteBuffer, transfer);
  HOOK(clEnqueueReadBufferRect, transfer);
  HOOK(clEnqueueWriteBufferRect, transfer);
}

}  // namespace
}  // namespace faulty::reported
