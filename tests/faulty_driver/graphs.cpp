// Faults that need two things at once, as random graphs of commands are to find them.
#include <cstdlib>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {

// Where the source has an offset, the last byte is not copied.
FAULT(copy_from_offset_is_short) {
  HOOK(clEnqueueCopyBuffer, [](auto next, cl_command_queue queue, cl_mem from, cl_mem to, size_t fromOffset,
                               size_t toOffset, size_t size, auto... rest) {
    return next(queue, from, to, fromOffset, toOffset, size - (fromOffset > 0 && size > 1 ? 1 : 0), rest...);
  });
}

FAULT(fill_waits_for_nothing) {
  HOOK(clEnqueueFillBuffer,
       [](auto next, cl_command_queue queue, cl_mem to, const void* pattern, size_t patternSize,
          size_t offset, size_t size, cl_uint, const cl_event*, cl_event* event) {
         return next(queue, to, pattern, patternSize, offset, size, 0, nullptr, event);
       });
}

FAULT(fill_blocks_for_its_wait_list) {
  HOOK(clEnqueueFillBuffer,
       [](auto next, cl_command_queue queue, cl_mem to, const void* pattern, size_t patternSize,
          size_t offset, size_t size, cl_uint count, const cl_event* list, cl_event* event) {
         if (count > 0) real().clWaitForEvents(count, list);
         return next(queue, to, pattern, patternSize, offset, size, count, list, event);
       });
}

FAULT(copy_rect_crashes) {
  HOOK(clEnqueueCopyBufferRect, [](auto, auto...) -> cl_int { std::abort(); });
}

}  // namespace faulty
