// Reported faults of events and queues.
#include <tuple>

#include "tests/faulty_driver/reported/common.hpp"

namespace faulty::reported {
namespace {

cl_command_type commandOf(cl_event event) {
  return ask<cl_command_type>(real().clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
}

// Gives a function that says whether a queue's context has a user event that is not yet set.
auto watchUserEvents() {
  auto* open = new Table<cl_event, cl_context>;
  HOOK(clCreateUserEvent, [=](auto next, cl_context context, cl_int* errcode) {
    cl_event event = next(context, errcode);
    if (event != nullptr) open->put(event, context);
    return event;
  });
  HOOK(clSetUserEventStatus, [=](auto next, cl_event event, cl_int status) {
    if (status <= CL_COMPLETE) open->take(event);
    return next(event, status);
  });
  return [=](cl_command_queue queue) {
    const auto context = ask<cl_context>(real().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    return open->with([&](auto& all) {
      return std::ranges::any_of(all, [&](auto& one) { return one.second == context; });
    });
  };
}

// Events that a fault has singled out, for as long as the application holds them.
template <class Value>
auto* markedEvents() {
  struct Mark {
    Value value;
    int references = 1;
  };
  auto* marks = new Table<cl_event, Mark>;
  const auto counter = [=](int change) {
    return [=](auto next, cl_event event) {
      marks->with([&](auto& all) {
        if (!all.contains(event)) return;
        all[event].references += change;
        if (all[event].references == 0) all.erase(event);
      });
      return next(event);
    };
  };
  HOOK(clRetainEvent, counter(1));
  HOOK(clReleaseEvent, counter(-1));
  return marks;
}

// A CL_COMPLETE callback is registered on a pending event, which then ends in an error: it is never called.
// https://github.com/pocl/pocl/commit/6b2e36897
FAULT(reported_callback_lost_when_event_fails) {
  using Notify = void(CL_CALLBACK*)(cl_event, cl_int, void*);
  using Call = std::pair<Notify, void*>;
  HOOK(clSetEventCallback, [](auto next, cl_event event, cl_int when, Notify notify, void* data) {
    if (when != CL_COMPLETE || notify == nullptr ||
        ask<cl_int>(real().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE) {
      return next(event, when, notify, data);
    }
    const Notify filter = [](cl_event ended, cl_int status, void* stored) {
      const Call call = *static_cast<Call*>(stored);
      delete static_cast<Call*>(stored);
      if (status >= CL_COMPLETE) call.first(ended, status, call.second);
    };
    return next(event, when, filter, new Call(notify, data));
  });
}

// A barrier on a profiling queue is timed by the host as it is enqueued, and so seems to end before the
// commands that it waits for. One that is held back by a user event is timed later, and is spared.
// Adapted: any open user event of the context spares it.
// https://github.com/intel/compute-runtime/commit/aed96cede4
FAULT(reported_barrier_timed_at_enqueue) {
  const auto held = watchUserEvents();
  auto* early = markedEvents<bool>();
  HOOK(clEnqueueBarrierWithWaitList,
       [=](auto next, cl_command_queue queue, cl_uint count, const cl_event* waits, cl_event* event) {
         const cl_int code = next(queue, count, waits, event);
         if (code == CL_SUCCESS && event != nullptr && !held(queue)) early->put(*event, {true});
         return code;
       });
  HOOK(clGetEventProfilingInfo, [=](auto next, cl_event event, cl_profiling_info name, auto... rest) {
    const cl_int code = next(event, name, rest...);
    return code == CL_SUCCESS && early->get(event) ? next(event, CL_PROFILING_COMMAND_QUEUED, rest...) : code;
  });
}

// Two in-order queues are joined by markers alone: a transfer and a marker on the first, a marker that
// waits for that one and a transfer on the second. The second transfer does not wait for the first.
// Adapted: it is run on a hidden queue. As above, an open user event spares it.
// https://github.com/intel/compute-runtime/commit/bdeccab7aa
FAULT(reported_transfer_overtakes_marker_chain) {
  const auto held = watchUserEvents();
  auto* afterTransfer = markedEvents<cl_command_queue>();
  auto* moved = markedEvents<cl_command_queue>();
  auto* lastWasTransfer = new Table<cl_command_queue, bool>;
  auto* beforeJoin = new Table<cl_command_queue, cl_event>;  // For queues whose last command is the join.
  const auto other = [=](auto next, cl_command_queue queue, auto... rest) {
    lastWasTransfer->take(queue);
    if (const auto before = beforeJoin->take(queue)) real().clReleaseEvent(*before);
    return next(queue, rest...);
  };
  HOOK(clEnqueueNDRangeKernel, other);
  HOOK(clEnqueueTask, other);
  HOOK(clEnqueueNativeKernel, other);
  HOOK(clEnqueueFillBuffer, other);
  HOOK(clEnqueueFillImage, other);
  HOOK(clEnqueueReadBufferRect, other);
  HOOK(clEnqueueWriteBufferRect, other);
  HOOK(clEnqueueCopyBufferRect, other);
  HOOK(clEnqueueReadImage, other);
  HOOK(clEnqueueWriteImage, other);
  HOOK(clEnqueueCopyImage, other);
  HOOK(clEnqueueCopyImageToBuffer, other);
  HOOK(clEnqueueCopyBufferToImage, other);
  HOOK(clEnqueueMapBuffer, other);
  HOOK(clEnqueueMapImage, other);
  HOOK(clEnqueueUnmapMemObject, other);
  HOOK(clEnqueueSVMMemFill, other);
  HOOK(clEnqueueSVMMap, other);
  HOOK(clEnqueueSVMUnmap, other);
  HOOK(clEnqueueBarrierWithWaitList, other);
  HOOK(clFinish, other);
  HOOK(clReleaseCommandQueue, other);
  HOOK(clEnqueueMarkerWithWaitList,
       [=](auto next, cl_command_queue queue, cl_uint count, const cl_event* waits, cl_event* event) {
         const bool followsTransfer = lastWasTransfer->get(queue).has_value();
         const bool inOrder = !(ask<cl_bitfield>(real().clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
                                CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
         const auto first = count == 1 && waits != nullptr ? afterTransfer->get(*waits) : std::nullopt;
         cl_event before = nullptr;
         if (queue != nullptr && inOrder && first && first->value != queue && !held(queue)) {
           real().clEnqueueMarkerWithWaitList(queue, 0, nullptr, &before);
         }
         const cl_int code = other(next, queue, count, waits, event);
         if (before != nullptr && code == CL_SUCCESS) beforeJoin->put(queue, before);
         if (before != nullptr && code != CL_SUCCESS) real().clReleaseEvent(before);
         if (code == CL_SUCCESS && inOrder && followsTransfer && event) afterTransfer->put(*event, {queue});
         return code;
       });
  const auto transfer = [=](auto next, cl_command_queue queue, auto... rest) {
    lastWasTransfer->put(queue, true);
    const auto before = beforeJoin->take(queue);
    if (!before) return next(queue, rest...);
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, ask<cl_bitfield>(real().clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES), 0};
    cl_command_queue hidden = real().clCreateCommandQueueWithProperties(
        ask<cl_context>(real().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
        ask<cl_device_id>(real().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE), properties, nullptr);
    real().clFlush(queue);
    real().clEnqueueBarrierWithWaitList(hidden, 1, &*before, nullptr);
    const cl_int code = next(hidden, rest...);
    cl_event* event = std::get<sizeof...(rest) - 1>(std::tuple(rest...));
    if (code == CL_SUCCESS && event != nullptr) moved->put(*event, {queue});
    cl_event done = nullptr;
    real().clEnqueueMarkerWithWaitList(hidden, 0, nullptr, &done);
    real().clFlush(hidden);
    real().clEnqueueBarrierWithWaitList(queue, 1, &done, nullptr);
    real().clReleaseEvent(done);
    real().clReleaseEvent(*before);
    real().clReleaseCommandQueue(hidden);
    return code;
  };
  HOOK(clEnqueueReadBuffer, transfer);
  HOOK(clEnqueueWriteBuffer, transfer);
  HOOK(clEnqueueCopyBuffer, transfer);
  HOOK(clEnqueueSVMMemcpy, transfer);
  HOOK(clGetEventInfo, [=](auto next, cl_event event, cl_event_info name, auto... rest) {
    const auto mark = name == CL_EVENT_COMMAND_QUEUE ? moved->get(event) : std::nullopt;
    return mark ? answerValue(mark->value, rest...) : next(event, name, rest...);
  });
}

// An SVM copy of no bytes that asks for an event: the event says that its command is a marker.
// https://github.com/intel/compute-runtime/commit/72b727e70e
FAULT(reported_empty_svm_copy_is_marker) {
  auto* empty = markedEvents<bool>();
  HOOK(clEnqueueSVMMemcpy,
       [=](auto next, cl_command_queue queue, cl_bool blocking, void* to, const void* from, size_t size,
           cl_uint count, const cl_event* waits, cl_event* event) {
         const cl_int code = next(queue, blocking, to, from, size, count, waits, event);
         if (code == CL_SUCCESS && size == 0 && event != nullptr) empty->put(*event, {true});
         return code;
       });
  HOOK(clGetEventInfo, [=](auto next, cl_event event, cl_event_info name, auto... rest) {
    if (name != CL_EVENT_COMMAND_TYPE || !empty->get(event) || commandOf(event) != CL_COMMAND_SVM_MEMCPY) {
      return next(event, name, rest...);
    }
    return answerValue(cl_command_type{CL_COMMAND_MARKER}, rest...);
  });
}

}  // namespace
}  // namespace faulty::reported
