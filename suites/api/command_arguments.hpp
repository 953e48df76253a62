// The arguments of the clEnqueue functions, and the conditions that several of them share.
#pragma once

#include "suites/api/error_table.hpp"

namespace clgate::api_cases {

using SizeTriple = std::array<size_t, 3>;

// One end of a transfer.
struct Operand {
  cl_mem memory = nullptr;
  void* pointer = nullptr;
  size_t offset = 0;
  SizeTriple origin{};
  const size_t* originPointer = origin.data();
  size_t rowPitch = 0;
  size_t slicePitch = 0;
};

struct CommandArguments : ValidObjects {
  explicit CommandArguments(ContextKind contextKind);

  // In the order of the function's parameters. Conditions that several functions share make `chosen` invalid.
  Operand first;
  Operand second;
  Operand* chosen = &first;

  cl_bool blocking = CL_FALSE;
  cl_bitfield flags = 0;
  size_t size = 64;
  SizeTriple region{4, 4, 1};
  const size_t* regionPointer = region.data();
  size_t patternSize = 4;
  // The length of a list of objects, and whether that list is passed.
  cl_uint count = 1;
  bool listed = true;

  std::array<cl_event, 2> awaited{};
  cl_uint awaitedCount = 0;
  const cl_event* waitList = nullptr;
  cl_event event = nullptr;
  cl_event* eventPointer = &event;

  void await(cl_event one);
  // Holds back a command that would reach outside the case's memory, should the driver accept it.
  void neverRun() { await(holdBackEvent()); }
  // Unmaps what a map call returned, once the case ends.
  void unmapLater(void* mapping);

  // Calls a clEnqueue function with the queue, these arguments, the wait list and the event.
  cl_int enqueue(auto function, auto... middle) {
    return function(queue, middle..., awaitedCount, waitList, eventPointer);
  }

  ~CommandArguments() override;
};

using CommandConditions = ErrorConditions<CommandArguments>;

void chooseSecond(CommandArguments& a);

// The queue and the wait list.
extern const CommandConditions kQueueConditions;
extern const CommandConditions kWaitListConditions;
// All of those, and an event of another context.
extern const CommandConditions kCommandConditions;
extern const CommandConditions kBlockingConditions;

// Of the chosen operand.
extern const CommandConditions kBufferConditions;
extern const CommandConditions kBufferRangeConditions;
extern const CommandConditions kPointerConditions;
extern const CommandConditions kOriginConditions;

extern const CommandConditions kRegionConditions;
extern const CommandConditions kMapFlagConditions;
// The pattern is the second operand's pointer.
extern const CommandConditions kPatternConditions;

}  // namespace clgate::api_cases
