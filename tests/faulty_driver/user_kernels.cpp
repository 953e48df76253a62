// Faults that only a team's own cases can tell from their own mistakes.
#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

// The kernel that the argument names has another name in every program.
FAULT(source_kernel_renamed) {
  rewriteSource(
      [=](const std::string& source) { return replaced(source, argument + "(", argument + "_1("); });
}

}  // namespace
}  // namespace faulty
