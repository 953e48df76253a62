#include "suites/api/command_arguments.hpp"

namespace clgate::api_cases {

CommandArguments::CommandArguments(ContextKind contextKind) : ValidObjects(contextKind) {
  // An event that came with an error may not be one, so it is not released.
  sideEffect = [this] { return std::exchange(event, nullptr) == nullptr ? "" : "returned an event"; };
}

CommandArguments::~CommandArguments() {
  if (event != nullptr) clReleaseEvent(event);
}

void CommandArguments::await(cl_event one) {
  awaited.at(awaitedCount++) = one;
  waitList = awaited.data();
}

void CommandArguments::unmapLater(void* mapping) {
  if (mapping == nullptr || lastCall().code != CL_SUCCESS) return;
  undo.emplace_back([on = queue, memory = first.memory, mapping] {
    clEnqueueUnmapMemObject(on, memory, mapping, 0, nullptr, nullptr);
  });
}

void chooseSecond(CommandArguments& a) { a.chosen = &a.second; }

const CommandConditions kQueueConditions{
    {"null_queue/loader", CL_INVALID_COMMAND_QUEUE, [](auto& a) { a.queue = nullptr; }},
    {"device_queue", CL_INVALID_COMMAND_QUEUE, [](auto& a) { a.queue = a.deviceQueue(); }},
};

const CommandConditions kWaitListConditions{
    {"wait_list_null", CL_INVALID_EVENT_WAIT_LIST, [](auto& a) { a.awaitedCount = 1; }},
    {"wait_list_count_zero", CL_INVALID_EVENT_WAIT_LIST,
     [](auto& a) {
       a.await(a.userEvent(CL_COMPLETE));
       a.awaitedCount = 0;
     }},
    {"wait_list_null_event", CL_INVALID_EVENT_WAIT_LIST,
     [](auto& a) {
       a.await(a.userEvent(CL_COMPLETE));
       a.await(nullptr);
     }},
};

const CommandConditions kCommandConditions = [] {
  CommandConditions all{{"wait_list_other_context", CL_INVALID_CONTEXT,
                         [](auto& a) { a.await(a.other().userEvent(CL_COMPLETE)); }}};
  all.insert(all.end(), kQueueConditions.begin(), kQueueConditions.end());
  all.insert(all.end(), kWaitListConditions.begin(), kWaitListConditions.end());
  return all;
}();

const CommandConditions kBlockingConditions{
    {"wait_list_failed_event", CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
     [](auto& a) {
       a.await(a.userEvent(-1));
       a.blocking = CL_TRUE;
       // The command may have been enqueued, and so may have an event.
       a.eventPointer = nullptr;
     },
     ContextKind::withFailedEvent},
};

const CommandConditions kBufferConditions{
    {"buffer_null", CL_INVALID_MEM_OBJECT, [](auto& a) { a.chosen->memory = nullptr; }},
    {"buffer_other_context", CL_INVALID_CONTEXT,
     [](auto& a) {
       a.chosen->memory = a.other().buffer();
       a.neverRun();
     }},
};

namespace {

void placeInsideLargerBuffer(CommandArguments& a, size_t offset) {
  a.chosen->memory = a.innerBuffer();
  a.chosen->offset = offset;
}

}  // namespace

const CommandConditions kBufferRangeConditions{
    {"range_past_end", CL_INVALID_VALUE,
     [](auto& a) { placeInsideLargerBuffer(a, ValidObjects::kBytes - a.size + 4); }},
    {"offset_past_end", CL_INVALID_VALUE,
     [](auto& a) { placeInsideLargerBuffer(a, ValidObjects::kBytes + 4); }},
    // Offset plus size wraps to a small number. No parent holds that offset once a driver cuts it to 32 bits.
    {"range_wraps", CL_INVALID_VALUE,
     [](auto& a) {
       placeInsideLargerBuffer(a, SIZE_MAX - 3);
       a.neverRun();
     }},
};

const CommandConditions kPointerConditions{
    {"pointer_null", CL_INVALID_VALUE,
     [](auto& a) {
       a.chosen->pointer = nullptr;
       a.neverRun();
     }},
};

// Texts before 3.0 leave a NULL origin or region undefined.
const CommandConditions kOriginConditions{
    {"origin_null", CL_INVALID_VALUE,
     [](auto& a) {
       requireVersion(300);
       a.chosen->originPointer = nullptr;
     }},
};

const CommandConditions kRegionConditions{
    {"region_null", CL_INVALID_VALUE,
     [](auto& a) {
       requireVersion(300);
       a.regionPointer = nullptr;
     }},
    {"region_width_zero", CL_INVALID_VALUE,
     [](auto& a) {
       requireVersion(120);
       a.region[0] = 0;
       a.neverRun();
     }},
    {"region_depth_zero", CL_INVALID_VALUE,
     [](auto& a) {
       requireVersion(120);
       a.region[2] = 0;
       a.neverRun();
     }},
};

const CommandConditions kMapFlagConditions{
    {"flags_unknown", CL_INVALID_VALUE, [](auto& a) { a.flags |= kUnknownBit; }},
    {"flags_read_and_invalidate", CL_INVALID_VALUE,
     [](auto& a) {
       requireVersion(120);
       a.flags = CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION;
     }},
};

const CommandConditions kPatternConditions{
    {"pattern_null", CL_INVALID_VALUE, [](auto& a) { a.second.pointer = nullptr; }},
    {"pattern_size_zero", CL_INVALID_VALUE,
     [](auto& a) {
       a.patternSize = 0;
       a.neverRun();
     }},
    {"pattern_size_3", CL_INVALID_VALUE,
     [](auto& a) {
       a.patternSize = 3;
       a.size = 48;
     }},
    {"pattern_size_256", CL_INVALID_VALUE, [](auto& a) { a.patternSize = a.size = 256; }},
    {"size_not_whole_patterns", CL_INVALID_VALUE, [](auto& a) { a.size = 62; }},
};

}  // namespace clgate::api_cases
