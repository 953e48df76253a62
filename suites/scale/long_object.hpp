// An object for single commands of up to gigabytes. Its bytes repeat, so the host needs no copy of it.
#pragma once

#include "suites/scale/linear_memory.hpp"

namespace clgate::scale_cases {

struct LongSpec {
  // Of each command. The object has a margin on each side, which must not change.
  size_t bytes;
  bool isSvm = false;
  // Otherwise only the bytes around each sixteenth of the range are written beforehand and checked.
  bool checksEveryByte = false;
  // The buffer uses mostlySharedPages(), which spares a CPU device seconds of page faults.
  bool isOverSharedPages = false;

  size_t objectBytes() const;
};

// Each function runs one command, and checks the object.
class LongObject {
 public:
  explicit LongObject(const LongSpec& spec);

  void write();
  void read();
  // Rectangles without padding. Not for SVM.
  void writeRect();
  void readRect();
  void fill(size_t patternSize);
  void map();
  void migrate();
  // A work-item for each 16 bytes.
  void launch();
  void copyLowerHalfToUpper();
  void copyFromAnother();
  void copyRectFromAnother();
  // Replaces the object with a buffer that is made with CL_MEM_COPY_HOST_PTR.
  void createFromHost();

 private:
  using Range = memory::Range;
  // Gives the bytes that start at an offset, for as many as a piece has.
  using Stripes = std::function<const uint8_t*(size_t)>;

  static Stripes stripesOf(const uint8_t* pattern, size_t patternSize);
  LinearMemory newMemory() const;
  uint8_t* hostMemory();
  Triple region() const;
  Range regionRange() const;

  void send(const char* kind, Range range, const std::function<void(uint8_t*)>& command);
  void receive(const char* kind, Range range, const std::function<void(uint8_t*)>& command);
  void copy(const char* kind, const LinearMemory& source, Range target, const std::function<void()>& command);
  // The object holds the background before `command`. Afterwards it must hold `inside` in the range
  // `changed`.
  void run(const std::string& kind, Range changed, const Stripes& inside,
           const std::function<void()>& command);
  // Reports only the first piece that is wrong.
  void compare(const char* what, const Stripes& outside, Range changed, const Stripes& inside,
               const std::function<const uint8_t*(Range)>& fetch, Range within = {0, SIZE_MAX});
  // `host` is the first byte of `range`.
  void paint(uint8_t* host, Range range, const Stripes& stripes) const;

  LongSpec spec_;
  Range range_;
  // What is checked of the object, and of the host's memory.
  std::vector<Range> pieces_;
  memory::Block host_;
  memory::Model model_;
  Stripes background_;
  Stripes foreground_;
  LinearMemory memory_;
};

}  // namespace clgate::scale_cases
