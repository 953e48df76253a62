#include "suites/api/command_arguments.hpp"

namespace clgate::api_cases {
namespace {

struct QueueArguments : ValidObjects {
  using ValidObjects::ValidObjects;
  cl_command_queue_properties properties = 0;
  // Behind CL_QUEUE_PROPERTIES in the list.
  std::array<cl_queue_properties, 2> more{};
};

void createQueueFromList(QueueArguments& a) {
  const std::array<cl_queue_properties, 5> list{CL_QUEUE_PROPERTIES, a.properties, a.more[0], a.more[1]};
  clCreateCommandQueueWithProperties(a.context, a.device, list.data(), nullptr);
}

void askForOutOfOrder(QueueArguments& a) { a.properties = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE; }

void askForDeviceQueue(QueueArguments& a) {
  a.properties = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

const ErrorConditions<ValidObjects> kQueuePlaceConditions{
    {"context_null/loader", CL_INVALID_CONTEXT, [](auto& a) { a.context = nullptr; }},
    {"device_null", CL_INVALID_DEVICE, [](auto& a) { a.device = nullptr; }},
    {"device_outside_context", CL_INVALID_DEVICE, [](auto& a) { a.device = a.secondDevice; },
     ContextKind::withoutSecondDevice},
};

void queueCreation(ErrorRows& rows) {
  const ErrorConditions<QueueArguments> unknownBit{
      {"properties_unknown_bit", CL_INVALID_VALUE, [](auto& a) { a.properties = kUnknownBit; }}};
  rows.of<QueueArguments>("clCreateCommandQueue", nullptr,
                          [](auto& a) { clCreateCommandQueue(a.context, a.device, a.properties, nullptr); })
      .with(kQueuePlaceConditions)
      .with(unknownBit)
      .without("out_of_order_queues", CL_INVALID_QUEUE_PROPERTIES, askForOutOfOrder);
  rows.of<QueueArguments>("clCreateCommandQueueWithProperties", nullptr, createQueueFromList)
      .with(kQueuePlaceConditions)
      .with(unknownBit)
      .without("out_of_order_queues", CL_INVALID_QUEUE_PROPERTIES, askForOutOfOrder)
      .without("device_queues", CL_INVALID_QUEUE_PROPERTIES, askForDeviceQueue)
      .with({
          {"property_unknown", CL_INVALID_VALUE,
           [](auto& a) {
             a.more = {kUnknownName, 1};
           }},
          {"device_queue_in_order", CL_INVALID_VALUE,
           [](auto& a) {
             require("device_queues");
             a.properties = CL_QUEUE_ON_DEVICE;
             a.more = {CL_QUEUE_SIZE, 16384};
           }},
          {"default_without_device_queue", CL_INVALID_VALUE,
           [](auto& a) {
             require("device_queues");
             a.properties = CL_QUEUE_ON_DEVICE_DEFAULT;
           }},
          {"size_of_host_queue", CL_INVALID_VALUE,
           [](auto& a) {
             require("device_queues");
             a.more = {CL_QUEUE_SIZE, 16384};
           }},
      });
}

bool replacesDefaultQueue() {
  if (device().version < 300) return true;
  return (device().info<cl_ulong>(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) &
          CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT) != 0;
}

void newDefaultQueue(ValidObjects& a) {
  if (!replacesDefaultQueue()) unsupported("a replaceable default queue");
  a.queue = a.deviceQueue();
}

void setDefaultQueue(ValidObjects& a) { clSetDefaultDeviceCommandQueue(a.context, a.device, a.queue); }

// Since 1.1, a driver may refuse every change.
void changeQueue(ValidObjects& a, cl_command_queue_properties properties) {
  a.alsoAccepted = {CL_INVALID_OPERATION};
  clSetCommandQueueProperty(a.queue, properties, CL_TRUE, nullptr);
}

void queueChanges(ErrorRows& rows) {
  // An unbroken call would change the context for later cases.
  rows.ofInvalid("clSetDefaultDeviceCommandQueue", newDefaultQueue, setDefaultQueue)
      .with(kQueuePlaceConditions)
      .without("device_queues", {CL_INVALID_OPERATION, CL_INVALID_COMMAND_QUEUE})
      .with({
          {"queue_null", CL_INVALID_COMMAND_QUEUE, [](auto& a) { a.queue = nullptr; }},
          {"host_queue", CL_INVALID_COMMAND_QUEUE, [](auto& a) { a.queue = a.hostQueue(a.device); }},
      });
  rows.calls("clSetCommandQueueProperty", {
                                              {"queue_null/loader", CL_INVALID_COMMAND_QUEUE,
                                               [](ValidObjects& a) {
                                                 a.queue = nullptr;
                                                 changeQueue(a, CL_QUEUE_PROFILING_ENABLE);
                                               }},
                                              {"properties_unknown_bit", CL_INVALID_VALUE,
                                               [](ValidObjects& a) { changeQueue(a, kUnknownBit); }},
                                              {"no_out_of_order_queues", CL_INVALID_QUEUE_PROPERTIES,
                                               [](ValidObjects& a) {
                                                 requireAbsent("out_of_order_queues");
                                                 changeQueue(a, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
                                               }},
                                          });
}

void oneCompleteEvent(CommandArguments& a) { a.await(a.commandEvent(a.queue)); }
void addForeignEvent(CommandArguments& a) { a.await(a.other().userEvent(CL_COMPLETE)); }

void orderingCommands(ErrorRows& rows) {
  using Arguments = CommandArguments;
  rows.of<Arguments>("clEnqueueMarkerWithWaitList", nullptr,
                     [](auto& a) { a.enqueue(clEnqueueMarkerWithWaitList); })
      .with(kCommandConditions);
  rows.of<Arguments>("clEnqueueBarrierWithWaitList", nullptr,
                     [](auto& a) { a.enqueue(clEnqueueBarrierWithWaitList); })
      .with(kCommandConditions);
  rows.of<Arguments>("clEnqueueBarrier", nullptr, [](auto& a) { clEnqueueBarrier(a.queue); })
      .with(kQueueConditions);
  rows.of<Arguments>("clFlush", nullptr, [](auto& a) { clFlush(a.queue); }).with(kQueueConditions);
  rows.of<Arguments>("clFinish", nullptr, [](auto& a) { clFinish(a.queue); }).with(kQueueConditions);
  rows.of<Arguments>("clEnqueueMarker", nullptr, [](auto& a) { clEnqueueMarker(a.queue, a.eventPointer); })
      .with(kQueueConditions)
      .with({{"event_null", CL_INVALID_VALUE, [](auto& a) { a.eventPointer = nullptr; }}});
  rows.of<Arguments>("clEnqueueWaitForEvents", oneCompleteEvent,
                     [](auto& a) { clEnqueueWaitForEvents(a.queue, a.awaitedCount, a.waitList); })
      .with(kQueueConditions)
      .with({
          {"count_zero", CL_INVALID_VALUE, [](auto& a) { a.awaitedCount = 0; }},
          {"list_null", CL_INVALID_VALUE, [](auto& a) { a.waitList = nullptr; }},
          {"event_null", CL_INVALID_EVENT, [](auto& a) { a.await(nullptr); }},
          {"event_other_context", CL_INVALID_CONTEXT, addForeignEvent},
      });
  rows.of<Arguments>("clWaitForEvents", oneCompleteEvent,
                     [](auto& a) { clWaitForEvents(a.awaitedCount, a.waitList); })
      .with({
          {"count_zero/loader", CL_INVALID_VALUE, [](auto& a) { a.awaitedCount = 0; }},
          {"list_null/loader", CL_INVALID_VALUE, [](auto& a) { a.waitList = nullptr; }},
          {"second_event_null", CL_INVALID_EVENT, [](auto& a) { a.await(nullptr); }},
          {"event_other_context", CL_INVALID_CONTEXT, addForeignEvent},
          {"failed_event", CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
           [](auto& a) { a.await(a.userEvent(-1)); }, ContextKind::withFailedEvent},
      });
}

void ignoreEventStatus(cl_event, cl_int, void*) {}

void userEvents(ErrorRows& rows) {
  rows.calls("clCreateUserEvent", {{"context_null/loader", CL_INVALID_CONTEXT,
                                    [](ValidObjects&) { clCreateUserEvent(nullptr, nullptr); }}});
  rows.calls("clSetUserEventStatus",
             {
                 {"event_null/loader", CL_INVALID_EVENT,
                  [](ValidObjects&) { clSetUserEventStatus(nullptr, CL_COMPLETE); }},
                 {"event_of_command", CL_INVALID_EVENT,
                  [](ValidObjects& a) { clSetUserEventStatus(a.commandEvent(a.queue), CL_COMPLETE); }},
                 {"status_running", CL_INVALID_VALUE,
                  [](ValidObjects& a) { clSetUserEventStatus(a.userEvent(CL_SUBMITTED), CL_RUNNING); }},
                 {"already_set", CL_INVALID_OPERATION,
                  [](ValidObjects& a) { clSetUserEventStatus(a.userEvent(CL_COMPLETE), CL_COMPLETE); }},
             });
  rows.calls(
      "clSetEventCallback",
      {
          {"event_null/loader", CL_INVALID_EVENT,
           [](ValidObjects&) { clSetEventCallback(nullptr, CL_COMPLETE, ignoreEventStatus, nullptr); }},
          {"callback_null", CL_INVALID_VALUE,
           [](ValidObjects& a) {
             clSetEventCallback(a.commandEvent(a.queue), CL_COMPLETE, nullptr, nullptr);
           }},
          {"status_queued", CL_INVALID_VALUE,
           [](ValidObjects& a) {
             clSetEventCallback(a.commandEvent(a.queue), CL_QUEUED, ignoreEventStatus, nullptr);
           }},
      });
}

CLGATE_SUITE(QueueAndEventErrors, TableCase<ErrorRow>,
             errorTable({queueCreation, queueChanges, orderingCommands, userEvents}));
TEST_P(QueueAndEventErrors, Call) { provoke(row()); }

}  // namespace
}  // namespace clgate::api_cases
