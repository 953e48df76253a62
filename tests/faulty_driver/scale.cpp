// Faults that show only at scale: narrow integers, full tables and races. Each does less than was asked for,
// and so stays inside the memory that the call names.
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <map>
#include <thread>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

FAULT(copy_size_has_32_bits) {
  HOOK(clEnqueueCopyBuffer, [](auto next, cl_command_queue queue, cl_mem from, cl_mem to, size_t fromOffset,
                               size_t toOffset, size_t size, auto... events) {
    return next(queue, from, to, fromOffset, toOffset, static_cast<uint32_t>(size), events...);
  });
}

FAULT(row_pitch_has_32_bits) {
  HOOK(clEnqueueReadBufferRect,
       [](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t* origin,
          const size_t* hostOrigin, const size_t* region, size_t rowPitch, auto... rest) {
         return next(queue, buffer, blocking, origin, hostOrigin, region, static_cast<uint32_t>(rowPitch),
                     rest...);
       });
}

FAULT(fill_of_64_kib_is_short) {
  HOOK(clEnqueueFillBuffer, [](auto next, cl_command_queue queue, cl_mem buffer, const void* pattern,
                               size_t patternSize, size_t offset, size_t size, auto... events) {
    return next(queue, buffer, pattern, patternSize, offset, size == 65536 ? size - patternSize : size,
                events...);
  });
}

FAULT(groups_in_y_have_16_bits) {
  HOOK(clEnqueueNDRangeKernel,
       [](auto next, cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset,
          const size_t* global, const size_t* local, auto... events) {
         if (axes != 2 || local == nullptr)
           return next(queue, kernel, axes, offset, global, local, events...);
         const std::array clamped{global[0], std::min(global[1], 65535 * local[1])};
         return next(queue, kernel, axes, offset, clamped.data(), local, events...);
       });
}

FAULT(write_behind_64_events_is_lost) {
  HOOK(clEnqueueWriteBuffer,
       [](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
          const void* host, cl_uint count, const cl_event* waits, cl_event* event) {
         return count > 64 ? real().clEnqueueMarkerWithWaitList(queue, count, waits, event)
                           : next(queue, buffer, blocks, offset, size, host, count, waits, event);
       });
}

FAULT(marker_waits_for_64_events) {
  HOOK(clEnqueueMarkerWithWaitList, [](auto next, cl_command_queue queue, cl_uint count, auto... rest) {
    return next(queue, std::min(count, 64U), rest...);
  });
}

// As a ring of patterns that is used again while fills still wait.
FAULT(fill_ring_overflows) {
  HOOK(clEnqueueFillBuffer, [](auto next, cl_command_queue queue, cl_mem buffer, const void* pattern,
                               size_t patternSize, auto... rest) {
    static size_t fills = 0;
    const cl_uint stale = 0;
    return next(queue, buffer, patternSize == sizeof stale && ++fills == 4096 ? &stale : pattern, patternSize,
                rest...);
  });
}

FAULT(sub_buffer_table_is_full) {
  HOOK(clCreateSubBuffer, [](auto next, cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                             const void* region, cl_int* errcode) {
    static thread_local std::map<cl_mem, size_t> made;
    const cl_buffer_region first{0, static_cast<const cl_buffer_region*>(region)->size};
    return next(parent, flags, type, ++made[parent] > 1024 ? &first : region, errcode);
  });
}

FAULT(event_holds_256_callbacks) {
  HOOK(clSetEventCallback, [](auto next, cl_event event, auto... rest) {
    static thread_local std::map<cl_event, size_t> callbacks;
    return ++callbacks[event] > 256 ? CL_SUCCESS : next(event, rest...);
  });
}

FAULT(kernel_references_have_16_bits) {
  HOOK(clGetKernelInfo,
       [](auto next, cl_kernel kernel, cl_kernel_info name, size_t size, void* value, size_t* returned) {
         const cl_int code = next(kernel, name, size, value, returned);
         if (code == CL_SUCCESS && name == CL_KERNEL_REFERENCE_COUNT && value != nullptr)
           *static_cast<cl_uint*>(value) &= 0xffff;
         return code;
       });
}

// A copy is lost where another thread is inside the same function.
FAULT(racing_copy_is_lost) {
  HOOK(clEnqueueCopyBuffer, [](auto next, cl_command_queue queue, auto... rest) {
    static std::atomic<int> inside = 0;
    const bool isAlone = ++inside == 1;
    std::this_thread::sleep_for(std::chrono::microseconds(20));
    const cl_int code = isAlone ? next(queue, rest...) : CL_SUCCESS;
    --inside;
    return code;
  });
}

// As a count of changes that is back at its old value.
FAULT(argument_version_has_16_bits) {
  static thread_local size_t changes = 0;
  HOOK(clSetKernelArg,
       [](auto next, auto... arguments) { return ++changes == 65536 ? CL_SUCCESS : next(arguments...); });
  HOOK(clEnqueueNDRangeKernel, [](auto next, auto... arguments) {
    changes = 0;
    return next(arguments...);
  });
}

FAULT(options_end_at_4_kib) {
  HOOK(clBuildProgram, [](auto next, cl_program program, cl_uint count, const cl_device_id* devices,
                          const char* options, auto... callback) {
    const std::string given = options == nullptr ? "" : options;
    const std::string kept = given.size() > 4096 ? given.substr(0, given.rfind(" -", 4096)) : given;
    return next(program, count, devices, kept.c_str(), callback...);
  });
}

FAULT(timestamps_have_32_bits) {
  HOOK(clGetEventProfilingInfo,
       [](auto next, cl_event event, cl_profiling_info name, size_t size, void* value, size_t* returned) {
         const cl_int code = next(event, name, size, value, returned);
         if (code == CL_SUCCESS && value != nullptr) *static_cast<cl_ulong*>(value) &= UINT32_MAX;
         return code;
       });
}

}  // namespace
}  // namespace faulty
