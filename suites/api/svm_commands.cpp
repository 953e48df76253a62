#include "suites/api/command_arguments.hpp"

namespace clgate::api_cases {
namespace {

void svmAndHost(CommandArguments& a) {
  a.first.pointer = a.svm();
  a.second.pointer = a.host();
}

void onlyHostMemory(CommandArguments& a) {
  a.first.pointer = a.host();
  a.second.pointer = a.host();
}

void svmToMap(CommandArguments& a) {
  svmAndHost(a);
  a.flags = CL_MAP_READ;
}

void unmapSvmLater(CommandArguments& a) {
  a.undo.emplace_back(
      [on = a.queue, memory = a.first.pointer] { clEnqueueSVMUnmap(on, memory, 0, nullptr, nullptr); });
}

void mappedSvm(CommandArguments& a) {
  svmAndHost(a);
  must(clEnqueueSVMMap(a.queue, CL_TRUE, CL_MAP_READ, a.first.pointer, a.size, 0, nullptr, nullptr));
  unmapSvmLater(a);
}

void copySvm(CommandArguments& a) {
  a.enqueue(clEnqueueSVMMemcpy, a.blocking, a.first.pointer, a.second.pointer, a.size);
}
void fillSvm(CommandArguments& a) {
  a.enqueue(clEnqueueSVMMemFill, a.first.pointer, a.second.pointer, a.patternSize, a.size);
}

void mapSvm(CommandArguments& a) {
  if (a.enqueue(clEnqueueSVMMap, a.blocking, a.flags, a.first.pointer, a.size) == CL_SUCCESS)
    unmapSvmLater(a);
}

void unmapSvm(CommandArguments& a) {
  if (a.enqueue(clEnqueueSVMUnmap, a.first.pointer) == CL_SUCCESS) a.undo.clear();
}

void migrateSvm(CommandArguments& a) {
  const void* start = a.first.pointer;
  a.enqueue(clEnqueueSVMMigrateMem, a.count, a.listed ? &start : nullptr, &a.size, a.flags);
}

// With a callback the driver frees nothing, so ValidObjects still owns the memory.
void leaveSvmAllocated(cl_command_queue, cl_uint, void**, void*) {}

void freeSvm(CommandArguments& a) {
  a.enqueue(clEnqueueSVMFree, a.count, a.listed ? &a.first.pointer : nullptr, leaveSvmAllocated, nullptr);
}

void* bytesAfter(void* start, size_t bytes) { return static_cast<char*>(start) + bytes; }

const CommandConditions kSvmListConditions{
    {"count_zero", CL_INVALID_VALUE, [](auto& a) { a.count = 0; }},
    {"list_null", CL_INVALID_VALUE, [](auto& a) { a.listed = false; }},
};

FunctionCases<CommandArguments> svmCommand(ErrorRows& rows, const char* function,
                                           void (*setUp)(CommandArguments&),
                                           void (*call)(CommandArguments&)) {
  return rows.of(function, setUp, call).without("svm", CL_INVALID_OPERATION, onlyHostMemory);
}

void svmCommands(ErrorRows& rows) {
  svmCommand(rows, "clEnqueueSVMMemcpy", svmAndHost, copySvm)
      .with(kCommandConditions)
      .with(kBlockingConditions)
      .with(kPointerConditions, "dst_")
      .with(kPointerConditions, "src_", chooseSecond)
      .with({{"overlap", CL_MEM_COPY_OVERLAP,
              [](auto& a) { a.second.pointer = bytesAfter(a.first.pointer, 60); }}});
  svmCommand(rows, "clEnqueueSVMMemFill", svmAndHost, fillSvm)
      .with(kCommandConditions)
      .with(kPointerConditions)
      .with(kPatternConditions)
      .with({{"pointer_misaligned", CL_INVALID_VALUE, [](auto& a) {
                a.first.pointer = bytesAfter(a.first.pointer, 2);
                a.neverRun();
              }}});
  svmCommand(rows, "clEnqueueSVMMap", svmToMap, mapSvm)
      .with(kCommandConditions)
      .with(kBlockingConditions)
      .with(kPointerConditions)
      .with(kMapFlagConditions)
      .with({{"size_zero", CL_INVALID_VALUE, [](auto& a) { a.size = 0; }}});
  svmCommand(rows, "clEnqueueSVMUnmap", mappedSvm, unmapSvm)
      .with(kCommandConditions)
      .with(kPointerConditions);
  svmCommand(rows, "clEnqueueSVMMigrateMem", svmAndHost, migrateSvm)
      .with(kCommandConditions)
      .with(kSvmListConditions)
      .with({
          {"flags_unknown", CL_INVALID_VALUE,
           [](auto& a) {
             a.flags = kUnknownBit;
             a.maySucceed = runtimeVersion() < 310;
           }},
          {"range_past_end", CL_INVALID_VALUE,
           [](auto& a) {
             a.size = 2 * ValidObjects::kBytes;
             a.neverRun();
           }},
      });
  // It lists no code for an event of another context.
  svmCommand(rows, "clEnqueueSVMFree", svmAndHost, freeSvm)
      .with(kQueueConditions)
      .with(kWaitListConditions)
      .with(kSvmListConditions);
}

CLGATE_SUITE(SvmCommandErrors, TableCase<ErrorRow>, errorTable({svmCommands}));
TEST_P(SvmCommandErrors, Call) { provoke(row()); }

}  // namespace
}  // namespace clgate::api_cases
