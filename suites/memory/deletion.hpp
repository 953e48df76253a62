// Watches a memory object's end through its destructor callbacks.
#pragma once

#include <memory>
#include <string>

#include <CL/opencl.hpp>
#include <atomic>

namespace clgate::memory {

class Deletion {
 public:
  // Registers three callbacks.
  explicit Deletion(const cl::Memory& object);

  // `reason` says what keeps the object, as in "while a sub-buffer lives".
  bool hasBegun() const;
  void expectNotYet(const std::string& reason) const;
  // Waits for the callbacks: each once, the last registered first, and with the object's handle.
  void expectDone() const;

 private:
  struct Calls;
  std::shared_ptr<Calls> calls_;
};

// Keeps later commands of the case's queue from starting, until open() or its own end, where the device runs
// native kernels. A user event cannot do it: no object may be released while a command waits for one.
class QueueHold {
 public:
  QueueHold();
  ~QueueHold();
  QueueHold(const QueueHold&) = delete;
  QueueHold& operator=(const QueueHold&) = delete;

  bool holds() const { return holds_; }
  // Also finishes the queue.
  void open();

 private:
  std::atomic<bool> holds_ = false;
};

}  // namespace clgate::memory
