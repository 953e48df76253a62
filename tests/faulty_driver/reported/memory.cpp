// Reported faults of buffers, maps and SVM.
#include <sys/uio.h>
#include <unistd.h>

#include "tests/faulty_driver/reported/common.hpp"

namespace faulty::reported {
namespace {

template <class T>
using ArgumentTable = Table<cl_kernel, std::map<cl_uint, T>>;

// A new kernel may have the address of a dead one.
void forgetAtCreation(auto* table) {
  const auto one = [=](auto next, auto... arguments) {
    cl_kernel kernel = next(arguments...);
    table->take(kernel);
    return kernel;
  };
  HOOK(clCreateKernel, one);
  HOOK(clCloneKernel, one);
  HOOK(clCreateKernelsInProgram,
       [=](auto next, cl_program program, cl_uint room, cl_kernel* made, cl_uint* n) {
         const cl_int code = next(program, room, made, n);
         if (code != CL_SUCCESS || made == nullptr) return code;
         const auto count = ask<size_t>(real().clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS);
         for (size_t i = 0; i < std::min<size_t>(count, room); ++i) table->take(made[i]);
         return code;
       });
}

// An SVM argument is set again, to another place in the same allocation: the kernel keeps the old place.
// Adapted: only for a move upwards, so that the kernel has no less room than it was promised.
// https://github.com/intel/compute-runtime/commit/9bc364e7a7
FAULT(reported_svm_argument_keeps_old_offset) {
  struct Place {
    const void* pointer;
    size_t serial;
  };
  auto* places = new ArgumentTable<Place>;
  const auto find = watchSvm();
  forgetAtCreation(places);
  HOOK(clSetKernelArg, [=](auto next, cl_kernel kernel, cl_uint index, auto... rest) {
    const cl_int code = next(kernel, index, rest...);
    if (code == CL_SUCCESS) places->with([&](auto& all) { all[kernel].erase(index); });
    return code;
  });
  HOOK(clSetKernelArgSVMPointer, [=](auto next, cl_kernel kernel, cl_uint index, const void* pointer) {
    const cl_int code = next(kernel, index, pointer);
    if (code != CL_SUCCESS) return code;
    const auto block = find(pointer);
    const void* kept = places->with([&](auto& all) {
      Place& place = all[kernel][index];
      if (!block || place.serial != block->serial || pointer < place.pointer) {
        place = {pointer, block ? block->serial : 0};
      }
      return place.pointer;
    });
    return kept == pointer ? code : next(kernel, index, kept);
  });
}

// Coarse-grained SVM mapped for both reading and writing counts as mapped for reading: the unmap drops
// what the host wrote. Adapted: the old bytes are saved before the map and put back at the unmap.
// https://github.com/intel/compute-runtime/commit/33faf4a1e7
FAULT(reported_svm_read_write_map_drops_writes) {
  struct Saved {
    std::vector<char>* bytes;
    size_t serial;
  };
  auto* saved = new Table<void*, Saved>;
  const auto find = watchSvm();
  HOOK(clEnqueueSVMMap, [=](auto next, cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
                            void* pointer, size_t size, cl_uint count, const cl_event* waits,
                            cl_event* event) {
    const auto block = find(pointer);
    const auto plainly = [&] { return next(queue, blocking, flags, pointer, size, count, waits, event); };
    if (flags != (CL_MAP_READ | CL_MAP_WRITE) || !block || (block->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) ||
        size == 0 || size > size_t(block->base + block->size - static_cast<char*>(pointer)) ||
        ask<cl_context>(real().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT) != block->context) {
      return plainly();
    }
    auto* bytes = new std::vector<char>(size);
    cl_event copied = nullptr;
    if (real().clEnqueueSVMMemcpy(queue, CL_FALSE, bytes->data(), pointer, size, count, waits, &copied) !=
        0) {
      delete bytes;
      return plainly();
    }
    const cl_int code = next(queue, blocking, flags, pointer, size, 1, &copied, event);
    real().clReleaseEvent(copied);
    if (code == CL_SUCCESS) saved->put(pointer, {bytes, block->serial});
    return code;
  });
  HOOK(clEnqueueSVMUnmap, [=](auto next, cl_command_queue queue, void* pointer, cl_uint count,
                              const cl_event* waits, cl_event* event) {
    const auto old = saved->take(pointer);
    const auto block = find(pointer);
    cl_event copied = nullptr;
    if (!old || !block || block->serial != old->serial ||
        real().clEnqueueSVMMemcpy(queue, CL_FALSE, pointer, old->bytes->data(), old->bytes->size(), count,
                                  waits, &copied) != CL_SUCCESS) {
      return next(queue, pointer, count, waits, event);
    }
    real().clSetEventCallback(
        copied, CL_COMPLETE,
        [](cl_event, cl_int, void* bytes) { delete static_cast<std::vector<char>*>(bytes); }, old->bytes);
    const cl_int code = next(queue, pointer, 1, &copied, event);
    real().clReleaseEvent(copied);
    return code;
  });
}

// A kernel is cloned after the variable that was passed to clSetKernelArg for a buffer has changed: the
// clone gets what the variable holds now. If that is no buffer, the clone's argument is unset.
// Adapted: a smaller buffer also leaves it unset, so that no kernel runs out of bounds.
// https://github.com/intel/compute-runtime/commit/e3260de8ca
FAULT(reported_clone_rereads_buffer_variable) {
  struct Given {
    const void* variable;  // Null for an argument that is unset.
    cl_mem buffer;
    size_t size;
  };
  auto* given = new ArgumentTable<Given>;
  auto* sizes = new Table<cl_mem, size_t>;
  forgetAtCreation(given);
  const auto created = [=](auto next, auto... arguments) {
    cl_mem buffer = next(arguments...);
    if (buffer == nullptr) return buffer;
    sizes->put(buffer, ask<size_t>(real().clGetMemObjectInfo, buffer, CL_MEM_SIZE));
    atDestruction(buffer, [=] { sizes->take(buffer); });
    return buffer;
  };
  HOOK(clCreateBuffer, created);
  HOOK(clCreateBufferWithProperties, created);
  HOOK(clCreateSubBuffer, created);
  HOOK(clSetKernelArg, [=](auto next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    const cl_int code = next(kernel, index, size, value);
    if (code != CL_SUCCESS) return code;
    cl_mem buffer = nullptr;
    if (size == sizeof(cl_mem) && value != nullptr) std::memcpy(&buffer, value, size);
    const auto bytes = sizes->get(buffer);
    given->with([&](auto& all) {
      all[kernel].erase(index);
      if (bytes) all[kernel][index] = {value, buffer, *bytes};
    });
    return code;
  });
  HOOK(clSetKernelArgSVMPointer, [=](auto next, cl_kernel kernel, cl_uint index, const void* pointer) {
    const cl_int code = next(kernel, index, pointer);
    if (code == CL_SUCCESS) given->with([&](auto& all) { all[kernel].erase(index); });
    return code;
  });
  HOOK(clCloneKernel, [=](auto next, cl_kernel source, cl_int* errcode) {
    cl_kernel clone = next(source, errcode);
    auto arguments = given->get(source);
    if (clone == nullptr || !arguments) return clone;
    for (auto& [index, one] : *arguments) {
      cl_mem now = nullptr;  // The variable may be gone, so it is read in a way that cannot crash.
      const iovec to{&now, sizeof(cl_mem)}, from{const_cast<void*>(one.variable), sizeof(cl_mem)};
      if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) < 0 && errno != EFAULT) continue;
      if (now == one.buffer) continue;
      if (sizes->get(now).value_or(0) >= one.size &&
          real().clSetKernelArg(clone, index, sizeof(cl_mem), &now) == 0) {
        one.buffer = now;
      } else {
        one.variable = nullptr;
      }
    }
    given->put(clone, *arguments);
    return clone;
  });
  const auto launch = [=](auto next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
    const bool unset = given->with([&](auto& all) {
      return std::ranges::any_of(all[kernel], [](auto& one) { return one.second.variable == nullptr; });
    });
    return unset && queue != nullptr ? CL_INVALID_KERNEL_ARGS : next(queue, kernel, rest...);
  };
  HOOK(clEnqueueNDRangeKernel, launch);
  HOOK(clEnqueueTask, launch);
}

// A rectangular read or write whose host pointer is no multiple of four: the pointer's low bits are lost,
// as they would be in a GPU's surface address, and the data is shifted by up to three bytes.
// https://github.com/intel/compute-runtime/commit/3381dc258b
FAULT(reported_rect_transfer_rounds_host_pointer) {
  const auto transfer = [](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                           const size_t* origin, const size_t* hostOrigin, const size_t* region, size_t row,
                           size_t slice, size_t hostRow, size_t hostSlice, auto* host, auto... rest) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto* rounded = reinterpret_cast<decltype(host)>(reinterpret_cast<uintptr_t>(host) & ~uintptr_t{3});
    return next(queue, buffer, blocking, origin, hostOrigin, region, row, slice, hostRow, hostSlice, rounded,
                rest...);
  };
  HOOK(clEnqueueReadBufferRect, transfer);
  HOOK(clEnqueueWriteBufferRect, transfer);
}

}  // namespace
}  // namespace faulty::reported
