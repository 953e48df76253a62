#include "suites/api/command_arguments.hpp"

namespace clgate::api_cases {
namespace {

void bufferAndHost(CommandArguments& a) {
  a.first.memory = a.buffer();
  a.second.pointer = a.host();
}

void twoBuffers(CommandArguments& a) {
  a.first.memory = a.buffer();
  a.second.memory = a.buffer();
}

template <void (*operands)(CommandArguments&)>
void asRectangles(CommandArguments& a) {
  operands(a);
  a.region = {8, 4, 2};
  a.first.rowPitch = a.second.rowPitch = 16;
  a.first.slicePitch = a.second.slicePitch = 64;
}

template <auto function>
void transferRange(CommandArguments& a) {
  a.enqueue(function, a.first.memory, a.blocking, a.first.offset, a.size, a.second.pointer);
}

template <auto function>
void transferRectangle(CommandArguments& a) {
  a.enqueue(function, a.first.memory, a.blocking, a.first.originPointer, a.second.originPointer,
            a.regionPointer, a.first.rowPitch, a.first.slicePitch, a.second.rowPitch, a.second.slicePitch,
            a.second.pointer);
}

void copyRange(CommandArguments& a) {
  a.enqueue(clEnqueueCopyBuffer, a.first.memory, a.second.memory, a.first.offset, a.second.offset, a.size);
}

void copyRectangle(CommandArguments& a) {
  a.enqueue(clEnqueueCopyBufferRect, a.first.memory, a.second.memory, a.first.originPointer,
            a.second.originPointer, a.regionPointer, a.first.rowPitch, a.first.slicePitch, a.second.rowPitch,
            a.second.slicePitch);
}

void fillRange(CommandArguments& a) {
  a.enqueue(clEnqueueFillBuffer, a.first.memory, a.second.pointer, a.patternSize, a.first.offset, a.size);
}

void mapRange(CommandArguments& a) {
  a.unmapLater(clEnqueueMapBuffer(a.queue, a.first.memory, a.blocking, a.flags, a.first.offset, a.size,
                                  a.awaitedCount, a.waitList, a.eventPointer, nullptr));
}

void mapRangeNow(CommandArguments& a, cl_map_flags flags) {
  a.second.pointer = must(
      clEnqueueMapBuffer(a.queue, a.first.memory, CL_TRUE, flags, 0, a.size, 0, nullptr, nullptr, nullptr));
  a.unmapLater(a.second.pointer);
}

void bufferToMap(CommandArguments& a) {
  a.first.memory = a.buffer();
  a.flags = CL_MAP_READ;
}

void mappedBuffer(CommandArguments& a) {
  a.first.memory = a.buffer();
  mapRangeNow(a, CL_MAP_READ);
}

void unmapObject(CommandArguments& a) {
  if (a.enqueue(clEnqueueUnmapMemObject, a.first.memory, a.second.pointer) == CL_SUCCESS) a.undo.clear();
}

void migrateObject(CommandArguments& a) {
  a.enqueue(clEnqueueMigrateMemObjects, a.count, a.listed ? &a.first.memory : nullptr, a.flags);
}

void sameBufferTwice(CommandArguments& a, size_t rowPitch, size_t slicePitch) {
  a.second.memory = a.first.memory;
  a.second.origin[2] = 4;
  a.second.rowPitch = rowPitch;
  a.second.slicePitch = slicePitch;
}

const CommandConditions kUnreadableBuffers{
    {"host_write_only", CL_INVALID_OPERATION,
     [](auto& a) { a.first.memory = a.buffer(CL_MEM_HOST_WRITE_ONLY); }},
    {"host_no_access", CL_INVALID_OPERATION,
     [](auto& a) { a.first.memory = a.buffer(CL_MEM_HOST_NO_ACCESS); }},
};

const CommandConditions kUnwritableBuffers{
    {"host_read_only", CL_INVALID_OPERATION,
     [](auto& a) { a.first.memory = a.buffer(CL_MEM_HOST_READ_ONLY); }},
    {"host_no_access", CL_INVALID_OPERATION,
     [](auto& a) { a.first.memory = a.buffer(CL_MEM_HOST_NO_ACCESS); }},
};

// Only the texts of 1.2 and 2.0 refuse it.
const CommandConditions kEmptyTransfer{
    {"size_zero", CL_INVALID_VALUE,
     [](auto& a) {
       requireVersion(120);
       requireAtMost(200);
       a.size = 0;
     }},
};

// Texts before 3.1 refuse a slice pitch only where it is both too small and no multiple of the row pitch.
const CommandConditions kPitchConditions{
    {"row_pitch_too_small", CL_INVALID_VALUE, [](auto& a) { a.chosen->rowPitch = 4; }},
    {"slice_pitch_small_and_uneven", CL_INVALID_VALUE, [](auto& a) { a.chosen->slicePitch = 40; }},
    {"slice_pitch_too_small", CL_INVALID_VALUE,
     [](auto& a) {
       requireVersion(310);
       a.chosen->slicePitch = 48;
     }},
    {"slice_pitch_uneven", CL_INVALID_VALUE,
     [](auto& a) {
       requireVersion(310);
       a.chosen->slicePitch = 72;
     }},
};

const CommandConditions kRectangleBounds{
    {"region_past_end", CL_INVALID_VALUE,
     [](auto& a) {
       a.chosen->memory = a.innerBuffer();
       a.chosen->origin[2] = 15;
     }},
};

const CommandConditions kOverlappingBuffers{
    {"overlap", CL_MEM_COPY_OVERLAP,
     [](auto& a) {
       a.second.memory = a.first.memory;
       a.second.offset = a.second.origin[0] = 4;
     }},
    {"overlap_of_sub_buffers", CL_MEM_COPY_OVERLAP,
     [](auto& a) {
       cl_mem parent = a.first.memory;
       a.first.memory = a.subBuffer(parent, 0, ValidObjects::kBytes);
       a.second.memory = a.subBuffer(parent, 0, ValidObjects::kBytes / 2);
     }},
};

void addBufferTransfer(ErrorRows& rows, const char* function, void (*call)(CommandArguments&),
                       const CommandConditions& barred) {
  rows.of(function, bufferAndHost, call)
      .with(kCommandConditions)
      .with(kBlockingConditions)
      .with(kBufferConditions)
      .with(kBufferRangeConditions)
      .with(kPointerConditions, "", chooseSecond)
      .with(kEmptyTransfer)
      .with(barred);
}

void addRectangleTransfer(ErrorRows& rows, const char* function, void (*call)(CommandArguments&),
                          const CommandConditions& barred) {
  rows.of(function, asRectangles<bufferAndHost>, call)
      .with(kCommandConditions)
      .with(kBlockingConditions)
      .with(kBufferConditions)
      .with(kRectangleBounds)
      .with(kRegionConditions)
      .with(kOriginConditions, "buffer_")
      .with(kOriginConditions, "host_", chooseSecond)
      .with(kPitchConditions, "buffer_")
      .with(kPitchConditions, "host_", chooseSecond)
      .with(kPointerConditions, "", chooseSecond)
      .with(barred);
}

void bufferTransfers(ErrorRows& rows) {
  addBufferTransfer(rows, "clEnqueueReadBuffer", transferRange<clEnqueueReadBuffer>, kUnreadableBuffers);
  addBufferTransfer(rows, "clEnqueueWriteBuffer", transferRange<clEnqueueWriteBuffer>, kUnwritableBuffers);
  addRectangleTransfer(rows, "clEnqueueReadBufferRect", transferRectangle<clEnqueueReadBufferRect>,
                       kUnreadableBuffers);
  addRectangleTransfer(rows, "clEnqueueWriteBufferRect", transferRectangle<clEnqueueWriteBufferRect>,
                       kUnwritableBuffers);
}

void bufferCopies(ErrorRows& rows) {
  rows.of("clEnqueueCopyBuffer", twoBuffers, copyRange)
      .with(kCommandConditions)
      .with(kEmptyTransfer)
      .with(kOverlappingBuffers)
      .with(kBufferConditions, "src_")
      .with(kBufferConditions, "dst_", chooseSecond)
      .with(kBufferRangeConditions, "src_")
      .with(kBufferRangeConditions, "dst_", chooseSecond);
  rows.of("clEnqueueCopyBufferRect", asRectangles<twoBuffers>, copyRectangle)
      .with(kCommandConditions)
      .with(kRegionConditions)
      .with(kOverlappingBuffers)
      .with(kBufferConditions, "src_")
      .with(kBufferConditions, "dst_", chooseSecond)
      .with(kRectangleBounds, "src_")
      .with(kRectangleBounds, "dst_", chooseSecond)
      .with(kOriginConditions, "src_")
      .with(kOriginConditions, "dst_", chooseSecond)
      .with(kPitchConditions, "src_")
      .with(kPitchConditions, "dst_", chooseSecond)
      // Texts before 3.1 refuse a copy within one buffer only where both pitches differ.
      .with({
          {"one_buffer_pitches_differ", CL_INVALID_VALUE, [](auto& a) { sameBufferTwice(a, 32, 128); }},
          {"one_buffer_row_pitches_differ", CL_INVALID_VALUE,
           [](auto& a) {
             requireVersion(310);
             sameBufferTwice(a, 8, 64);
           }},
          {"one_buffer_slice_pitches_differ", CL_INVALID_VALUE,
           [](auto& a) {
             requireVersion(310);
             sameBufferTwice(a, 16, 128);
           }},
      });
  rows.of("clEnqueueFillBuffer", bufferAndHost, fillRange)
      .with(kCommandConditions)
      .with(kBufferConditions)
      .with(kBufferRangeConditions)
      .with(kPatternConditions)
      .with({{"offset_not_whole_patterns", CL_INVALID_VALUE, [](auto& a) { a.first.offset = 2; }}});
}

void bufferMappings(ErrorRows& rows) {
  rows.of("clEnqueueMapBuffer", bufferToMap, mapRange)
      .with(kCommandConditions)
      .with(kBlockingConditions)
      .with(kBufferConditions)
      .with(kBufferRangeConditions)
      .with(kMapFlagConditions)
      .with(kUnreadableBuffers, "read_")
      .with(kUnwritableBuffers, "write_", [](auto& a) { a.flags = CL_MAP_WRITE; })
      .with(kUnwritableBuffers, "invalidate_", [](auto& a) { a.flags = CL_MAP_WRITE_INVALIDATE_REGION; })
      .with({
          {"size_zero", CL_INVALID_VALUE,
           [](auto& a) {
             requireVersion(120);
             a.size = 0;
           }},
          {"overlaps_mapping_for_writing", CL_INVALID_OPERATION,
           [](auto& a) {
             mapRangeNow(a, a.flags = CL_MAP_WRITE);
             a.first.offset = 32;
           }},
      });
  rows.of("clEnqueueUnmapMemObject", mappedBuffer, unmapObject)
      .with(kCommandConditions)
      .with({
          {"object_null", CL_INVALID_MEM_OBJECT, [](auto& a) { a.first.memory = nullptr; }},
          {"object_is_pipe",
           {CL_INVALID_MEM_OBJECT, CL_INVALID_VALUE},
           [](auto& a) { a.first.memory = a.pipe(); }},
          {"object_other_context", CL_INVALID_CONTEXT, [](auto& a) { a.queue = a.other().queue; }},
          {"pointer_not_mapped", CL_INVALID_VALUE, [](auto& a) { a.second.pointer = a.host(); }},
          {"pointer_of_other_object", CL_INVALID_VALUE, [](auto& a) { a.first.memory = a.buffer(); }},
      });
  rows.of("clEnqueueMigrateMemObjects", bufferAndHost, migrateObject)
      .with(kCommandConditions)
      .with({
          {"object_null", CL_INVALID_MEM_OBJECT, [](auto& a) { a.first.memory = nullptr; }},
          {"object_other_context", CL_INVALID_CONTEXT,
           [](auto& a) {
             a.first.memory = a.other().buffer();
             a.neverRun();
           }},
          {"count_zero", CL_INVALID_VALUE, [](auto& a) { a.count = 0; }},
          {"list_null", CL_INVALID_VALUE, [](auto& a) { a.listed = false; }},
          {"flags_unknown", CL_INVALID_VALUE, [](auto& a) { a.flags = kUnknownBit; }},
      });
}

CLGATE_SUITE(BufferCommandErrors, TableCase<ErrorRow>,
             errorTable({bufferTransfers, bufferCopies, bufferMappings}));
TEST_P(BufferCommandErrors, Call) { provoke(row()); }

}  // namespace
}  // namespace clgate::api_cases
