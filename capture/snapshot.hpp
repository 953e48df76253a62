// Reads what a launch is about to read. The reads go into the application's own queue, just before the
// launch, so they see what it sees and never make it wait for something that the application has yet to do.
#pragma once

#include <span>

#include "capture/draft.hpp"
#include "core/records/sightings.hpp"

namespace clgate::capture {

class Snapshot {
 public:
  // `sighting` is noted once the draft is written.
  Snapshot(const Table& next, Draft draft, watch::Sighting sighting)
      : next_(next), draft_(std::move(draft)), sighting_(std::move(sighting)) {}
  ~Snapshot();
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;

  // Enqueues the reads. A failure is kept for write().
  void read(cl_command_queue queue, std::span<const cl_event> waits);
  // The launch must wait for these.
  const std::vector<cl_event>& events() const { return events_; }
  // For a launch that the driver refused.
  void discard() { isDiscarded_ = true; }

  uint64_t bytes() const { return draft_.subject.bytes(); }
  // Until then, the driver may write into this object.
  bool hasEnded() const;
  // Writes the draft, or notes why there is none.
  void write();

 private:
  void readPiece(const Piece& piece, cl_command_queue queue, std::span<const cl_event> waits);
  void keep(cl_int code, cl_event event);

  const Table& next_;
  Draft draft_;
  watch::Sighting sighting_;
  std::map<size_t, std::string> contents_;
  std::vector<cl_event> events_;
  std::vector<cl_mem> staging_;
  std::string failure_;
  bool isDiscarded_ = false;
};

}  // namespace clgate::capture
