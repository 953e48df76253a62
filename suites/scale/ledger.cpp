#include "suites/scale/ledger.hpp"

#include "suites/suite.hpp"

namespace clgate::scale_cases {

const cl::Program& ledgerProgram() {
  const char* source =
      "kernel void fold(global uint* words, uint index, uint value) { words[index] = words[index] * 31 + "
      "value; }";
  return program(Source{source}, {{"fold", 3}}).handle;
}

Ledger::Ledger(size_t words, const cl::Program& built)
    : expected_(iota<cl_uint>(words, 1)),
      buffer_(built.getInfo<CL_PROGRAM_CONTEXT>(), CL_MEM_COPY_HOST_PTR, words * sizeof(cl_uint),
              expected_.data()),
      kernel_(built, "fold") {}

void Ledger::enqueue(cl_uint value, const CommandSlot& slot) {
  const cl_uint index = value % expected_.size();
  enqueueFold(kernel_, buffer_, index, value, slot);
  note(index, value);
}

cl::Event Ledger::enqueueAfter(const cl::Event& after, cl_uint value, const cl::CommandQueue& target) {
  cl::Event launched;
  const bool waits = after() != nullptr;
  enqueue(value, {target(), waits ? 1U : 0U, waits ? &after() : nullptr, &launched()});
  return launched;
}

void Ledger::expectAll(const std::string& check, const cl::CommandQueue& reader) const {
  auto actual = poisoned<cl_uint>(expected_.size());
  reader.enqueueReadBuffer(buffer_, CL_TRUE, 0, actual.size() * sizeof(cl_uint), actual.data());
  EXPECT_THAT(actual, HasValues(expected_, check));
}

void enqueueItem(const cl::Kernel& kernel, const CommandSlot& slot) {
  const size_t one = 1;
  must(clEnqueueNDRangeKernel(slot.queue, kernel(), 1, nullptr, &one, &one, slot.count, slot.waits,
                              slot.event));
}

void enqueueFold(cl::Kernel& fold, const cl::Buffer& words, cl_uint index, cl_uint value,
                 const CommandSlot& slot) {
  fold.setArg(0, words);
  fold.setArg(1, index);
  fold.setArg(2, value);
  enqueueItem(fold, slot);
}

cl::Buffer bufferWithWord(cl_uint word) { return {context(), CL_MEM_COPY_HOST_PTR, sizeof word, &word}; }

cl_uint firstWordOf(const cl::Buffer& buffer, const cl::CommandQueue& reader) {
  cl_uint word = poisoned<cl_uint>(1).front();
  reader.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof word, &word);
  return word;
}

}  // namespace clgate::scale_cases
