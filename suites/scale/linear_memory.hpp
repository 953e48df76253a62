// A buffer or a coarse-grained SVM allocation, with the commands that both have. Each returns once it is
// done.
#pragma once

#include "fixtures/kernel/launch.hpp"
#include "fixtures/objects/memory/model.hpp"

namespace clgate::scale_cases {

class LinearMemory {
 public:
  LinearMemory(bool isSvm, size_t size);
  explicit LinearMemory(cl::Buffer buffer) : buffer_(std::move(buffer)) {}

  void write(memory::Range range, const void* host) const;
  void read(memory::Range range, void* host) const;
  void fill(memory::Range range, const void* pattern, size_t patternSize) const;
  void copyFrom(const LinearMemory& source, size_t sourceOffset, memory::Range range) const;
  // `use` is given the range's first byte, mapped to read and write.
  void whileMapped(memory::Range range, const std::function<void(uint8_t*)>& use) const;
  bool canMigrate() const;
  void migrate(cl_mem_migration_flags flags) const;
  // Holds no object for SVM.
  const cl::Buffer& buffer() const { return buffer_; }
  // As the launch's next argument.
  void passTo(Launch& launch) const;

 private:
  uint8_t* at(size_t offset) const { return svm_.get() + offset; }

  // One of the two is set.
  cl::Buffer buffer_;
  memory::Block svm_;
};

// Host memory of which only the mebibytes that `kept` touches hold what is written to them. The others are
// the same one over and over, so that a transfer of 4 GiB does not need another 4 GiB on the host.
memory::Block mostlySharedPages(size_t size, const std::vector<memory::Range>& kept);

}  // namespace clgate::scale_cases
