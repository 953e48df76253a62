// A buffer of words that launches fold values into. Each word then shows whether its launches ran once each,
// in order, and with the arguments that they were enqueued with.
#pragma once

#include <string>
#include <vector>

#include "fixtures/device/contexts.hpp"
#include "fixtures/kernel/executor.hpp"

namespace clgate::scale_cases {

// Its kernel `fold` takes the words, an index and a value. Call it on the case's own thread.
const cl::Program& ledgerProgram();

inline cl_uint folded(cl_uint word, cl_uint value) { return word * 31 + value; }

class Ledger {
 public:
  explicit Ledger(size_t words = 1, const cl::Program& built = ledgerProgram());

  // Not flushed. The model takes launches to run in the order of these calls.
  void enqueue(cl_uint value, const CommandSlot& slot);
  // Likewise, and gives the launch's event. `after` may hold no event.
  cl::Event enqueueAfter(const cl::Event& after, cl_uint value, const cl::CommandQueue& target);
  // For a launch of kernel() that the caller enqueued.
  void note(size_t index, cl_uint value) { expected_[index] = folded(expected_[index], value); }
  void expectAll(const std::string& check, const cl::CommandQueue& reader = queue()) const;

  cl::Kernel& kernel() { return kernel_; }
  const cl::Buffer& buffer() const { return buffer_; }
  const std::vector<cl_uint>& expected() const { return expected_; }

 private:
  std::vector<cl_uint> expected_;
  cl::Buffer buffer_;
  cl::Kernel kernel_;
};

// Launches one work-item.
void enqueueItem(const cl::Kernel& kernel, const CommandSlot& slot);
// Sets all arguments of a `fold` kernel, and launches it.
void enqueueFold(cl::Kernel& fold, const cl::Buffer& words, cl_uint index, cl_uint value,
                 const CommandSlot& slot);

cl::Buffer bufferWithWord(cl_uint word);
cl_uint firstWordOf(const cl::Buffer& buffer, const cl::CommandQueue& reader = queue());

}  // namespace clgate::scale_cases
