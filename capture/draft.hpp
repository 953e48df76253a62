// A launch as a case. It has no types and no expectations yet: clgate adds them when it replays the draft.
#pragma once

#include "capture/kernels.hpp"
#include "capture/memory.hpp"

namespace clgate::capture {

// Where some of an argument's contents come from.
struct Piece {
  Object source;
  size_t argument;
  uint64_t offset;
};

struct Draft {
  casefile::KernelCase subject;
  std::vector<Piece> pieces;
};

// Makes no OpenCL call. Throws std::runtime_error, with the reason, for a launch that no case can hold.
Draft draftOf(const KernelState& kernel, const NdRange& range);

// `contents` has the bytes of each argument that owns memory, by its index. Throws like draftOf().
void writeDraft(casefile::KernelCase subject, const std::map<size_t, std::string>& contents);

}  // namespace clgate::capture
