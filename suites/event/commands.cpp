#include "suites/event/commands.hpp"

#include "core/values/host_data.hpp"
#include "fixtures/api/checked.hpp"
#include "fixtures/device/image_formats.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/kernel/compare.hpp"

namespace clgate::event_cases {
namespace {

constexpr size_t kSquareSide = 8;
constexpr size_t kSquareWords = kSquareSide * kSquareSide;
constexpr size_t kSquareBytes = kSquareWords * sizeof(cl_uint);
constexpr cl_uint kOwnWord = 0x2A2A2A2A;
constexpr std::array<cl_uint, 4> kOwnColour{0x2A, 0x2A, 0x2A, 0x2A};
constexpr std::array<size_t, 3> kSquareCorner{};
constexpr std::array<size_t, 3> kSquarePixels{kSquareSide, kSquareSide, 1};
constexpr std::array<size_t, 3> kSquareRows{kSquareSide * sizeof(cl_uint), kSquareSide, 1};

struct NativeCopy {
  // A cl_mem, which the driver replaces with its contents' address.
  const void* from;
  void* to;
};

void CL_CALLBACK copyNatively(void* block) {
  const auto& copy = *static_cast<NativeCopy*>(block);
  std::memcpy(copy.to, copy.from, kSquareBytes);
}

}  // namespace

#define CLGATE_COMMAND(...) [](CommandMemory& s, const CommandSlot& at) { (void)s, __VA_ARGS__; }
#define CLGATE_ENQUEUE(function, ...) \
  CLGATE_COMMAND(function(at.queue, __VA_ARGS__, at.count, at.waits, at.event))

const std::vector<CommandKind>& commandKinds() {
  using enum CommandKind::Place;
  using enum CommandKind::Effect;
  static const size_t* const corner = kSquareCorner.data();
  static const size_t* const pixels = kSquarePixels.data();
  static const size_t* const rows = kSquareRows.data();
  static const std::vector<CommandKind> kinds{
      {"read_buffer", CL_COMMAND_READ_BUFFER, buffer, host, passesOn,
       CLGATE_ENQUEUE(clEnqueueReadBuffer, s.object(buffer), CL_FALSE, 0, kSquareBytes, s.host_.data())},
      {"write_buffer", CL_COMMAND_WRITE_BUFFER, buffer, buffer, overwrites,
       CLGATE_ENQUEUE(clEnqueueWriteBuffer, s.object(buffer), CL_FALSE, 0, kSquareBytes, s.own_.data())},
      {"copy_buffer", CL_COMMAND_COPY_BUFFER, buffer, otherBuffer, passesOn,
       CLGATE_ENQUEUE(clEnqueueCopyBuffer, s.object(buffer), s.object(otherBuffer), 0, 0, kSquareBytes)},
      {"fill_buffer", CL_COMMAND_FILL_BUFFER, buffer, buffer, overwrites,
       CLGATE_ENQUEUE(clEnqueueFillBuffer, s.object(buffer), &kOwnWord, sizeof kOwnWord, 0, kSquareBytes),
       120},
      {"read_buffer_rect", CL_COMMAND_READ_BUFFER_RECT, buffer, host, passesOn,
       CLGATE_ENQUEUE(clEnqueueReadBufferRect, s.object(buffer), CL_FALSE, corner, corner, rows, 0, 0, 0, 0,
                      s.host_.data())},
      {"write_buffer_rect", CL_COMMAND_WRITE_BUFFER_RECT, buffer, buffer, overwrites,
       CLGATE_ENQUEUE(clEnqueueWriteBufferRect, s.object(buffer), CL_FALSE, corner, corner, rows, 0, 0, 0, 0,
                      s.own_.data())},
      {"copy_buffer_rect", CL_COMMAND_COPY_BUFFER_RECT, buffer, otherBuffer, passesOn,
       CLGATE_ENQUEUE(clEnqueueCopyBufferRect, s.object(buffer), s.object(otherBuffer), corner, corner, rows,
                      0, 0, 0, 0)},
      {"map_buffer", CL_COMMAND_MAP_BUFFER, buffer, mapping, passesOn,
       CLGATE_COMMAND(s.mapped_ = clEnqueueMapBuffer(at.queue, s.object(buffer), CL_FALSE, CL_MAP_READ, 0,
                                                     kSquareBytes, at.count, at.waits, at.event, nullptr))},
      {"unmap", CL_COMMAND_UNMAP_MEM_OBJECT, buffer, otherBuffer, overwrites,
       CLGATE_ENQUEUE(clEnqueueUnmapMemObject, s.object(otherBuffer), std::exchange(s.mapped_, nullptr))},
      {"migrate", CL_COMMAND_MIGRATE_MEM_OBJECTS, buffer, buffer, passesOn,
       CLGATE_ENQUEUE(clEnqueueMigrateMemObjects, 1, &s.objects_.at(buffer)(), CL_MIGRATE_MEM_OBJECT_HOST),
       120},
      {"read_image", CL_COMMAND_READ_IMAGE, image, host, passesOn,
       CLGATE_ENQUEUE(clEnqueueReadImage, s.object(image), CL_FALSE, corner, pixels, 0, 0, s.host_.data())},
      {"write_image", CL_COMMAND_WRITE_IMAGE, image, image, overwrites,
       CLGATE_ENQUEUE(clEnqueueWriteImage, s.object(image), CL_FALSE, corner, pixels, 0, 0, s.own_.data())},
      {"copy_image", CL_COMMAND_COPY_IMAGE, image, otherImage, passesOn,
       CLGATE_ENQUEUE(clEnqueueCopyImage, s.object(image), s.object(otherImage), corner, corner, pixels)},
      {"fill_image", CL_COMMAND_FILL_IMAGE, image, image, overwrites,
       CLGATE_ENQUEUE(clEnqueueFillImage, s.object(image), kOwnColour.data(), corner, pixels), 120},
      {"copy_image_to_buffer", CL_COMMAND_COPY_IMAGE_TO_BUFFER, image, buffer, passesOn,
       CLGATE_ENQUEUE(clEnqueueCopyImageToBuffer, s.object(image), s.object(buffer), corner, pixels, 0)},
      {"copy_buffer_to_image", CL_COMMAND_COPY_BUFFER_TO_IMAGE, buffer, image, passesOn,
       CLGATE_ENQUEUE(clEnqueueCopyBufferToImage, s.object(buffer), s.object(image), 0, corner, pixels)},
      {"map_image", CL_COMMAND_MAP_IMAGE, image, mapping, passesOn,
       CLGATE_COMMAND(s.mapped_ = clEnqueueMapImage(at.queue, s.object(image), CL_FALSE, CL_MAP_READ, corner,
                                                    pixels, &s.mappedPitch_, nullptr, at.count, at.waits,
                                                    at.event, nullptr))},
      {"ndrange_kernel", CL_COMMAND_NDRANGE_KERNEL, buffer, otherBuffer, passesOn,
       CLGATE_COMMAND(s.launch_->enqueue(at))},
      {"task", CL_COMMAND_TASK, buffer, otherBuffer, passesOn,
       CLGATE_ENQUEUE(clEnqueueTask, s.launch_->prepared()())},
      {"native_kernel", CL_COMMAND_NATIVE_KERNEL, buffer, host, passesOn,
       [](CommandMemory& s, const CommandSlot& at) {
         NativeCopy block{s.object(buffer), s.host_.data()};
         const void* handleAt = &block.from;
         clEnqueueNativeKernel(at.queue, copyNatively, &block, sizeof block, 1, &s.objects_.at(buffer)(),
                               &handleAt, at.count, at.waits, at.event);
       }},
      {"marker", CL_COMMAND_MARKER, buffer, buffer, passesOn,
       CLGATE_COMMAND(clEnqueueMarkerWithWaitList(at.queue, at.count, at.waits, at.event)), 120},
      {"barrier", CL_COMMAND_BARRIER, buffer, buffer, passesOn,
       CLGATE_COMMAND(clEnqueueBarrierWithWaitList(at.queue, at.count, at.waits, at.event)), 120},
      {"svm_memcpy", CL_COMMAND_SVM_MEMCPY, svm, otherSvm, passesOn,
       CLGATE_ENQUEUE(clEnqueueSVMMemcpy, CL_FALSE, s.shared_.at(otherSvm), s.shared_.at(svm), kSquareBytes)},
      {"svm_fill", CL_COMMAND_SVM_MEMFILL, svm, svm, overwrites,
       CLGATE_ENQUEUE(clEnqueueSVMMemFill, s.shared_.at(svm), &kOwnWord, sizeof kOwnWord, kSquareBytes)},
      {"svm_map", CL_COMMAND_SVM_MAP, svm, mapping, passesOn,
       CLGATE_ENQUEUE(clEnqueueSVMMap, CL_FALSE, CL_MAP_READ, s.mapped_ = s.shared_.at(svm), kSquareBytes)},
      {"svm_unmap", CL_COMMAND_SVM_UNMAP, svm, otherSvm, overwrites,
       CLGATE_ENQUEUE(clEnqueueSVMUnmap, std::exchange(s.mapped_, nullptr))},
      {"svm_migrate", CL_COMMAND_SVM_MIGRATE_MEM, svm, svm, passesOn,
       CLGATE_ENQUEUE(clEnqueueSVMMigrateMem, 1, const_cast<const void**>(&s.shared_.at(svm)), nullptr, 0),
       210},
      // Frees an allocation of its own, so that a driver that does not wait writes to no freed memory.
      {"svm_free", CL_COMMAND_SVM_FREE, svm, svm, passesOn, [](CommandMemory& s, const CommandSlot& at) {
         void* doomed = std::exchange(s.shared_.at(otherSvm), nullptr);
         clEnqueueSVMFree(at.queue, 1, &doomed, nullptr, nullptr, at.count, at.waits, at.event);
       }}};
  return kinds;
}

CommandMemory::CommandMemory(const CommandKind& kind)
    : kind_(kind),
      earlier_(iota<cl_uint>(kSquareWords, 1000)),
      own_(kSquareWords, kOwnWord),
      host_(poisoned<cl_uint>(kSquareWords)),
      mappedPitch_(kSquareRows[0]) {
  requireVersion(kind.firstVersion);
  if (kind.type == CL_COMMAND_NATIVE_KERNEL) require("native_kernels");
  allocate(kind.subject);
  if (kind.result != kind.subject) allocate(kind.result);
  if (kind.type == CL_COMMAND_SVM_FREE) allocate(CommandKind::otherSvm);
  if (kind.type == CL_COMMAND_UNMAP_MEM_OBJECT || kind.type == CL_COMMAND_SVM_UNMAP) mapAndOverwrite();
  if (kind.type == CL_COMMAND_NDRANGE_KERNEL || kind.type == CL_COMMAND_TASK) {
    launch_ = kernel("event/work.cl", "copy_words");
    launch_->global(kSquareWords)
        .with(object(kind.result), object(kind.subject), cl_uint{kSquareWords})
        .prepared();
  }
}

CommandMemory::~CommandMemory() {
  for (const auto& [place, pointer] : shared_) {
    if (pointer != nullptr) clSVMFree(context()(), pointer);
  }
}

void CommandMemory::allocate(CommandKind::Place place) {
  if (place >= CommandKind::svm) {
    require("svm");
    shared_[place] = clSVMAlloc(context()(), CL_MEM_READ_WRITE, kSquareBytes, 0);
    if (shared_[place] == nullptr) abandon(Failure::plain("clSVMAlloc returned NULL"));
    must(clEnqueueSVMMemcpy(queue()(), CL_TRUE, shared_[place], host_.data(), kSquareBytes, 0, nullptr,
                            nullptr));
    queue().finish();
  } else if (place >= CommandKind::image) {
    requireFormat({CL_RGBA, CL_UNSIGNED_INT8}, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY);
    objects_[place] = cl::Image2D(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                  {CL_RGBA, CL_UNSIGNED_INT8}, kSquareSide, kSquareSide, 0, host_.data());
  } else if (place >= CommandKind::buffer) {
    objects_[place] = cl::Buffer(context(), CL_MEM_COPY_HOST_PTR, kSquareBytes, host_.data());
  }
}

void CommandMemory::mapAndOverwrite() {
  if (kind_.result == CommandKind::otherSvm) {
    mapped_ = shared_.at(kind_.result);
    must(clEnqueueSVMMap(queue()(), CL_TRUE, CL_MAP_WRITE, mapped_, kSquareBytes, 0, nullptr, nullptr));
  } else {
    mapped_ = must(clEnqueueMapBuffer(queue()(), object(kind_.result), CL_TRUE, CL_MAP_WRITE, 0, kSquareBytes,
                                      0, nullptr, nullptr, nullptr));
  }
  std::memcpy(mapped_, own_.data(), kSquareBytes);
}

cl::Event CommandMemory::enqueueEarlierWrite(const cl::CommandQueue& target,
                                             const std::vector<cl_event>& waits) {
  cl::Event written;
  const cl_event* list = waits.empty() ? nullptr : waits.data();
  if (kind_.subject == CommandKind::svm) {
    must(clEnqueueSVMMemcpy(target(), CL_FALSE, shared_.at(kind_.subject), earlier_.data(), kSquareBytes,
                            waits.size(), list, &written()));
  } else if (kind_.subject == CommandKind::image) {
    must(clEnqueueWriteImage(target(), object(kind_.subject), CL_FALSE, kSquareCorner.data(),
                             kSquarePixels.data(), 0, 0, earlier_.data(), waits.size(), list, &written()));
  } else {
    must(clEnqueueWriteBuffer(target(), object(kind_.subject), CL_FALSE, 0, kSquareBytes, earlier_.data(),
                              waits.size(), list, &written()));
  }
  return written;
}

cl::Event CommandMemory::enqueueCommand(const cl::CommandQueue& target, const std::vector<cl_event>& waits) {
  cl::Event enqueued;
  kind_.enqueue(*this, {target(), static_cast<cl_uint>(waits.size()), waits.empty() ? nullptr : waits.data(),
                        &enqueued()});
  must(lastCall().code);
  if (enqueued() == nullptr) abandon(Failure::plain("the command returned no event"));
  return enqueued;
}

void CommandMemory::readMapping() {
  for (size_t row = 0; row < kSquareSide; ++row) {
    std::memcpy(&host_[row * kSquareSide], static_cast<char*>(mapped_) + row * mappedPitch_, kSquareRows[0]);
  }
  if (kind_.subject == CommandKind::svm) {
    must(clEnqueueSVMUnmap(queue()(), mapped_, 0, nullptr, nullptr));
  } else {
    must(clEnqueueUnmapMemObject(queue()(), object(kind_.subject), mapped_, 0, nullptr, nullptr));
  }
}

void CommandMemory::expectResult() {
  const CommandKind::Place place = kind_.result;
  if (place >= CommandKind::svm) {
    must(clEnqueueSVMMemcpy(queue()(), CL_TRUE, host_.data(), shared_.at(place), kSquareBytes, 0, nullptr,
                            nullptr));
  } else if (place >= CommandKind::image) {
    must(clEnqueueReadImage(queue()(), object(place), CL_TRUE, kSquareCorner.data(), kSquarePixels.data(), 0,
                            0, host_.data(), 0, nullptr, nullptr));
  } else if (place >= CommandKind::buffer) {
    must(clEnqueueReadBuffer(queue()(), object(place), CL_TRUE, 0, kSquareBytes, host_.data(), 0, nullptr,
                             nullptr));
  } else if (place == CommandKind::mapping) {
    readMapping();
  }
  queue().finish();
  EXPECT_THAT(host_,
              HasValues(kind_.effect == CommandKind::passesOn ? earlier_ : own_, "the command's result"));
}

}  // namespace clgate::event_cases
