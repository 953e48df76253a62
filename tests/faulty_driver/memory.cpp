// Faults of buffers, images and shared virtual memory. Each moves less than was asked for, or the wrong
// bytes, and so stays inside the memory that the call names.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <utility>
#include <vector>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

template <class T>
T memoryAnswer(cl_int (*getInfo)(cl_mem, cl_uint, size_t, void*, size_t*), cl_mem object, cl_uint parameter) {
  T value{};
  getInfo(object, parameter, sizeof value, &value, nullptr);
  return value;
}

FAULT(copy_drops_odd_tail) {
  HOOK(clEnqueueCopyBuffer, [](auto next, cl_command_queue queue, cl_mem from, cl_mem to, size_t fromOffset,
                               size_t toOffset, size_t size, auto... events) {
    return next(queue, from, to, fromOffset, toOffset, size > 1024 ? size & ~size_t{3} : size, events...);
  });
}

FAULT(fill_halves_widest_pattern) {
  HOOK(clEnqueueFillBuffer, [](auto next, cl_command_queue queue, cl_mem buffer, const void* pattern,
                               size_t patternSize, auto... rest) {
    return next(queue, buffer, pattern, patternSize == 128 ? 64 : patternSize, rest...);
  });
}

FAULT(read_rect_ignores_host_origin) {
  HOOK(clEnqueueReadBufferRect, [](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                   const size_t* origin, const size_t*, auto... rest) {
    return next(queue, buffer, blocking, origin, std::array<size_t, 3>{}.data(), rest...);
  });
}

// As if a mapping for writing alone need not hold the buffer's bytes.
FAULT(write_mapping_is_blank) {
  HOOK(clEnqueueMapBuffer, [](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                              cl_map_flags flags, size_t offset, size_t size, auto... rest) {
    void* mapped = next(queue, buffer, blocking, flags, offset, size, rest...);
    if (mapped != nullptr && blocking == CL_TRUE && flags == CL_MAP_WRITE) std::memset(mapped, 0, size);
    return mapped;
  });
}

FAULT(large_write_stops_at_16_mib) {
  HOOK(clEnqueueWriteBuffer, [](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                size_t offset, size_t size, auto... rest) {
    return next(queue, buffer, blocking, offset, std::min(size, size_t{16} << 20), rest...);
  });
}

FAULT(copy_offset_has_32_bits) {
  HOOK(clEnqueueCopyBuffer,
       [](auto next, cl_command_queue queue, cl_mem from, cl_mem to, size_t fromOffset, auto... rest) {
         return next(queue, from, to, static_cast<uint32_t>(fromOffset), rest...);
       });
}

// Strikes once, and so only where many commands meet.
FAULT(rare_write_is_lost) {
  static std::atomic<int> writes = 0;
  HOOK(clEnqueueWriteBufferRect, [](auto next, cl_command_queue queue, auto... rest) {
    return ++writes == 20 ? real().clFlush(queue) : next(queue, rest...);
  });
}

FAULT(image_write_ignores_row_pitch) {
  HOOK(clEnqueueWriteImage, [](auto next, cl_command_queue queue, cl_mem image, cl_bool blocking,
                               const size_t* origin, const size_t* region, size_t rowPitch, size_t slicePitch,
                               auto... rest) {
    return next(queue, image, blocking, origin, region, slicePitch == 0 ? 0 : rowPitch, slicePitch, rest...);
  });
}

// By a thousandth, in one format.
FAULT(half_fill_is_off) {
  HOOK(clEnqueueFillImage,
       [](auto next, cl_command_queue queue, cl_mem image, const void* colour, auto... rest) {
         const auto format = memoryAnswer<cl_image_format>(real().clGetImageInfo, image, CL_IMAGE_FORMAT);
         if (colour == nullptr || format.image_channel_order != CL_RGBA ||
             format.image_channel_data_type != CL_HALF_FLOAT) {
           return next(queue, image, colour, rest...);
         }
         std::array<float, 4> shifted{};
         std::memcpy(shifted.data(), colour, sizeof shifted);
         shifted[1] += 0.001F;
         return next(queue, image, shifted.data(), rest...);
       });
}

FAULT(image_copy_drops_last_slice) {
  HOOK(clEnqueueCopyImage,
       [](auto next, cl_command_queue queue, cl_mem from, cl_mem to, const size_t* fromOrigin,
          const size_t* toOrigin, const size_t* region, auto... events) {
         if (region == nullptr || region[2] < 2)
           return next(queue, from, to, fromOrigin, toOrigin, region, events...);
         const std::array shorter{region[0], region[1], region[2] - 1};
         return next(queue, from, to, fromOrigin, toOrigin, shorter.data(), events...);
       });
}

FAULT(mandatory_format_unlisted) {
  HOOK(clGetSupportedImageFormats,
       [](auto next, cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint capacity,
          cl_image_format* formats, cl_uint* count) {
         cl_uint listed = 0;
         const cl_int code = next(context, flags, type, capacity, formats, &listed);
         if (count != nullptr) *count = listed;
         for (cl_uint i = 0; formats != nullptr && i < std::min(capacity, listed); ++i) {
           if (formats[i].image_channel_order == CL_BGRA) formats[i].image_channel_order = CL_RGBA;
         }
         return code;
       });
}

FAULT(migration_to_host_refused) {
  HOOK(clEnqueueMigrateMemObjects, [](auto next, cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                      cl_mem_migration_flags flags, auto... events) {
    return flags == CL_MIGRATE_MEM_OBJECT_HOST ? CL_INVALID_VALUE
                                               : next(queue, count, objects, flags, events...);
  });
}

FAULT(sub_buffer_offset_is_zero) {
  HOOK(clGetMemObjectInfo, [](auto next, cl_mem object, cl_mem_info parameter, auto... rest) {
    return parameter == CL_MEM_OFFSET ? answerValue(size_t{0}, rest...) : next(object, parameter, rest...);
  });
}

// The first two callbacks of an object change places.
FAULT(destructors_out_of_order) {
  using Callback = void(CL_CALLBACK*)(cl_mem, void*);
  static std::vector<std::pair<Callback, void*>> waiting;
  HOOK(clSetMemObjectDestructorCallback, [](auto next, cl_mem object, Callback callback, void* data) {
    static cl_mem latest = nullptr;
    if (std::exchange(latest, object) != object) {
      waiting = {{callback, data}};
      return CL_SUCCESS;
    }
    const cl_int code = next(object, callback, data);
    for (const auto& first : std::exchange(waiting, {})) next(object, first.first, first.second);
    return code;
  });
}

FAULT(svm_fill_misses_last_pattern) {
  HOOK(clEnqueueSVMMemFill, [](auto next, cl_command_queue queue, void* start, const void* pattern,
                               size_t patternSize, size_t size, auto... events) {
    return next(queue, start, pattern, patternSize, patternSize == 8 && size > 8 ? size - 8 : size,
                events...);
  });
}

FAULT(pipe_capacity_misreported) {
  HOOK(clGetPipeInfo, [](auto next, cl_mem pipe, cl_pipe_info parameter, auto... rest) {
    if (parameter != CL_PIPE_MAX_PACKETS) return next(pipe, parameter, rest...);
    return answerValue(memoryAnswer<cl_uint>(real().clGetPipeInfo, pipe, parameter) + 1, rest...);
  });
}

}  // namespace
}  // namespace faulty
