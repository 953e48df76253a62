#include "capture/snapshot.hpp"

#include "capture/spool.hpp"
#include "core/functions/functions.hpp"

namespace clgate::capture {
namespace {

cl_int statusOf(const Table& next, cl_event event) {
  cl_int status = CL_QUEUED;
  next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status;
}

void checkRead(cl_int code) {
  if (code != CL_SUCCESS) throw std::runtime_error("its memory could not be read: " + codeName(code));
}

}  // namespace

Snapshot::~Snapshot() {
  for (cl_event event : events_) next_.clReleaseEvent(event);
  for (cl_mem buffer : staging_) next_.clReleaseMemObject(buffer);
}

void Snapshot::read(cl_command_queue queue, std::span<const cl_event> waits) try {
  for (const Piece& piece : draft_.pieces)
    contents_[piece.argument].resize(draft_.subject.arguments[piece.argument].bytes());
  for (const Piece& piece : draft_.pieces) readPiece(piece, queue, waits);
} catch (const std::exception& error) {
  failure_ = error.what();
}

void Snapshot::keep(cl_int code, cl_event event) {
  checkRead(code);
  events_.push_back(event);
}

void Snapshot::readPiece(const Piece& piece, cl_command_queue queue, std::span<const cl_event> waits) {
  const Object& source = piece.source;
  const size_t bytes = source.shape.bytes();
  const bool isImage = source.shape.kind == casefile::Kind::image;
  char* target = &contents_.at(piece.argument).at(piece.offset);
  const cl_event* list = waits.empty() ? nullptr : waits.data();
  const Triple start{};
  const Triple region = source.shape.region();
  // An extension may have made another object under a handle that we know.
  if (source.base == nullptr && !isImage &&
      query<size_t>(next_.clGetMemObjectInfo, source.handle, CL_MEM_SIZE) != bytes)
    throw std::runtime_error("it is given memory that an extension made");
  cl_event event = nullptr;
  cl_int code = CL_SUCCESS;
  if (source.base != nullptr) {
    code = next_.clEnqueueSVMMemcpy(queue, CL_FALSE, target, source.base, bytes, waits.size(), list, &event);
  } else if (source.hostMayRead && isImage) {
    code = next_.clEnqueueReadImage(queue, source.handle, CL_FALSE, start.data(), region.data(), 0, 0, target,
                                    waits.size(), list, &event);
  } else if (source.hostMayRead) {
    code = next_.clEnqueueReadBuffer(queue, source.handle, CL_FALSE, 0, bytes, target, waits.size(), list,
                                     &event);
  } else {
    auto* context = query<cl_context>(next_.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    cl_mem copy = next_.clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &code);
    checkRead(code);
    staging_.push_back(copy);
    code = isImage ? next_.clEnqueueCopyImageToBuffer(queue, source.handle, copy, start.data(), region.data(),
                                                      0, waits.size(), list, &event)
                   : next_.clEnqueueCopyBuffer(queue, source.handle, copy, 0, 0, bytes, waits.size(), list,
                                               &event);
    keep(code, event);
    code = next_.clEnqueueReadBuffer(queue, copy, CL_FALSE, 0, bytes, target, 1, &events_.back(), &event);
  }
  keep(code, event);
}

bool Snapshot::hasEnded() const {
  return std::ranges::all_of(events_, [&](cl_event event) { return statusOf(next_, event) <= CL_COMPLETE; });
}

void Snapshot::write() try {
  if (isDiscarded_) return;
  if (!failure_.empty()) throw std::runtime_error(failure_);
  for (cl_event event : events_) checkRead(statusOf(next_, event));
  writeDraft(draft_.subject, contents_);
  note(sighting_);
} catch (const std::exception& error) {
  note({watch::Seen::left_out, sighting_.device, sighting_.kernel, sighting_.kernelId, error.what()});
}

}  // namespace clgate::capture
