#include "suites/api/command_arguments.hpp"

namespace clgate::api_cases {
namespace {

void imageAndHost(CommandArguments& a) {
  a.first.memory = a.image();
  a.second.pointer = a.host();
}

void twoImages(CommandArguments& a) {
  a.first.memory = a.image();
  a.second.memory = a.image();
}

void imageAndBuffer(CommandArguments& a) {
  a.first.memory = a.image();
  a.second.memory = a.buffer();
}

void imageToMap(CommandArguments& a) {
  a.first.memory = a.image();
  a.flags = CL_MAP_READ;
  // Where the call stores the row pitch and the slice pitch.
  a.first.pointer = &a.first.rowPitch;
  a.second.pointer = &a.first.slicePitch;
}

template <auto function>
void transferImage(CommandArguments& a) {
  a.enqueue(function, a.first.memory, a.blocking, a.first.originPointer, a.regionPointer, a.second.rowPitch,
            a.second.slicePitch, a.second.pointer);
}

void copyImage(CommandArguments& a) {
  a.enqueue(clEnqueueCopyImage, a.first.memory, a.second.memory, a.first.originPointer,
            a.second.originPointer, a.regionPointer);
}

void copyImageToBuffer(CommandArguments& a) {
  a.enqueue(clEnqueueCopyImageToBuffer, a.first.memory, a.second.memory, a.first.originPointer,
            a.regionPointer, a.second.offset);
}

void copyBufferToImage(CommandArguments& a) {
  a.enqueue(clEnqueueCopyBufferToImage, a.second.memory, a.first.memory, a.second.offset,
            a.first.originPointer, a.regionPointer);
}

void fillImage(CommandArguments& a) {
  a.enqueue(clEnqueueFillImage, a.first.memory, a.second.pointer, a.first.originPointer, a.regionPointer);
}

void mapImage(CommandArguments& a) {
  a.unmapLater(clEnqueueMapImage(a.queue, a.first.memory, a.blocking, a.flags, a.first.originPointer,
                                 a.regionPointer, static_cast<size_t*>(a.first.pointer),
                                 static_cast<size_t*>(a.second.pointer), a.awaitedCount, a.waitList,
                                 a.eventPointer, nullptr));
}

void mapImageForWritingNow(CommandArguments& a) {
  a.flags = CL_MAP_WRITE;
  a.blocking = CL_TRUE;
  a.eventPointer = nullptr;
  mapImage(a);
  must(lastCall().code);
}

void withoutSlicePitch(CommandArguments& a, cl_mem_object_type type) {
  a.first.memory = a.image(CL_MEM_READ_WRITE, type);
  a.second.pointer = nullptr;
}

// An image has no room around it, so a command that leaves it must not run.
void moveOutOfImage(CommandArguments& a, size_t axis, size_t to) {
  a.chosen->origin.at(axis) = to;
  a.neverRun();
}

const CommandConditions kImageConditions{
    {"image_null", CL_INVALID_MEM_OBJECT, [](auto& a) { a.chosen->memory = nullptr; }},
    {"image_other_context", CL_INVALID_CONTEXT,
     [](auto& a) {
       a.chosen->memory = a.other().image();
       a.neverRun();
     }},
    {"region_past_width", CL_INVALID_VALUE, [](auto& a) { moveOutOfImage(a, 0, 5); }},
    {"region_past_height", CL_INVALID_VALUE, [](auto& a) { moveOutOfImage(a, 1, 5); }},
    {"origin_has_depth_in_2d", CL_INVALID_VALUE, [](auto& a) { moveOutOfImage(a, 2, 1); }},
    {"region_past_depth", CL_INVALID_VALUE,
     [](auto& a) {
       a.chosen->memory = a.image(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE3D);
       moveOutOfImage(a, 2, ValidObjects::kImageSide);
     }},
    {"region_past_last_layer", CL_INVALID_VALUE,
     [](auto& a) {
       a.chosen->memory = a.image(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D_ARRAY);
       moveOutOfImage(a, 2, ValidObjects::kImageSide);
     }},
};

const CommandConditions kFlatRegion{
    {"region_has_depth_in_2d", CL_INVALID_VALUE,
     [](auto& a) {
       a.region[2] = 2;
       a.neverRun();
     }},
};

const CommandConditions kUnreadableImages{
    {"host_write_only", CL_INVALID_OPERATION,
     [](auto& a) { a.first.memory = a.image(CL_MEM_HOST_WRITE_ONLY); }},
    {"host_no_access", CL_INVALID_OPERATION,
     [](auto& a) { a.first.memory = a.image(CL_MEM_HOST_NO_ACCESS); }},
};

const CommandConditions kUnwritableImages{
    {"host_read_only", CL_INVALID_OPERATION,
     [](auto& a) { a.first.memory = a.image(CL_MEM_HOST_READ_ONLY); }},
    {"host_no_access", CL_INVALID_OPERATION,
     [](auto& a) { a.first.memory = a.image(CL_MEM_HOST_NO_ACCESS); }},
};

const CommandConditions kImageHostConditions{
    {"slice_pitch_in_2d", CL_INVALID_VALUE,
     [](auto& a) {
       requireVersion(310);
       a.second.slicePitch = 64;
     }},
};

const CommandConditions kImageOfItsBuffer{
    {"image_made_from_the_buffer", CL_INVALID_MEM_OBJECT,
     [](auto& a) {
       a.first.memory =
           a.image(CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE1D_BUFFER, ValidObjects::kFormat, a.second.memory);
       a.region[1] = 1;
       a.second.offset = 512;
     }},
};

FunctionCases<CommandArguments> imageCommand(ErrorRows& rows, const char* function,
                                             void (*setUp)(CommandArguments&),
                                             void (*call)(CommandArguments&), const char* prefix = "") {
  return rows.of(function, setUp, call)
      .with(kCommandConditions)
      .with(kRegionConditions)
      .with(kFlatRegion)
      .with(kImageConditions, prefix)
      .with(kOriginConditions, prefix)
      // Such a device has no image to pass.
      .without("images", {CL_INVALID_OPERATION, CL_INVALID_MEM_OBJECT, CL_INVALID_VALUE});
}

void imageTransfers(ErrorRows& rows) {
  imageCommand(rows, "clEnqueueReadImage", imageAndHost, transferImage<clEnqueueReadImage>)
      .with(kBlockingConditions)
      .with(kPointerConditions, "", chooseSecond)
      .with(kImageHostConditions)
      .with(kUnreadableImages);
  imageCommand(rows, "clEnqueueWriteImage", imageAndHost, transferImage<clEnqueueWriteImage>)
      .with(kBlockingConditions)
      .with(kPointerConditions, "", chooseSecond)
      .with(kImageHostConditions)
      .with(kUnwritableImages);
  imageCommand(rows, "clEnqueueFillImage", imageAndHost, fillImage)
      .with({{"color_null", CL_INVALID_VALUE, [](auto& a) { a.second.pointer = nullptr; }}});
  imageCommand(rows, "clEnqueueMapImage", imageToMap, mapImage)
      .with(kBlockingConditions)
      .with(kMapFlagConditions)
      .with(kUnreadableImages, "read_")
      .with(kUnwritableImages, "write_", [](auto& a) { a.flags = CL_MAP_WRITE; })
      .with(kUnwritableImages, "invalidate_", [](auto& a) { a.flags = CL_MAP_WRITE_INVALIDATE_REGION; })
      .with({
          {"row_pitch_null", CL_INVALID_VALUE, [](auto& a) { a.first.pointer = nullptr; }},
          {"slice_pitch_null_in_3d", CL_INVALID_VALUE,
           [](auto& a) { withoutSlicePitch(a, CL_MEM_OBJECT_IMAGE3D); }},
          {"slice_pitch_null_in_array", CL_INVALID_VALUE,
           [](auto& a) { withoutSlicePitch(a, CL_MEM_OBJECT_IMAGE2D_ARRAY); }},
          {"overlaps_mapping_for_writing", CL_INVALID_OPERATION,
           [](auto& a) {
             requireVersion(120);
             mapImageForWritingNow(a);
             a.first.origin[0] = 2;
           }},
      });
}

void imageCopies(ErrorRows& rows) {
  imageCommand(rows, "clEnqueueCopyImage", twoImages, copyImage, "src_")
      .with(kImageConditions, "dst_", chooseSecond)
      .with(kOriginConditions, "dst_", chooseSecond)
      .with({
          {"formats_differ", CL_IMAGE_FORMAT_MISMATCH,
           [](auto& a) {
             a.second.memory = a.image(CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, {CL_RGBA, CL_UNORM_INT8});
           }},
          {"overlap", CL_MEM_COPY_OVERLAP,
           [](auto& a) {
             a.second.memory = a.first.memory;
             a.second.origin = {3, 3, 0};
           }},
      });
  imageCommand(rows, "clEnqueueCopyImageToBuffer", imageAndBuffer, copyImageToBuffer)
      .with(kBufferConditions, "", chooseSecond)
      .with(kBufferRangeConditions, "", chooseSecond)
      .with(kImageOfItsBuffer);
  imageCommand(rows, "clEnqueueCopyBufferToImage", imageAndBuffer, copyBufferToImage)
      .with(kBufferConditions, "", chooseSecond)
      .with(kBufferRangeConditions, "", chooseSecond)
      .with(kImageOfItsBuffer);
}

CLGATE_SUITE(ImageCommandErrors, TableCase<ErrorRow>, errorTable({imageTransfers, imageCopies}));
TEST_P(ImageCommandErrors, Call) { provoke(row()); }

}  // namespace
}  // namespace clgate::api_cases
