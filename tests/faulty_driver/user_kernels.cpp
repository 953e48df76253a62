// Faults that only a team's own cases show.
#include <thread>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

// The kernel that the argument names has another name in every program.
FAULT(source_kernel_renamed) {
  rewriteSource(
      [=](const std::string& source) { return replaced(source, argument + "(", argument + "_1("); });
}

// The compiler takes one text for another. The argument is "text=>other".
FAULT(source_misread) {
  const size_t arrow = argument.find("=>");
  rewriteSource([=](const std::string& source) {
    return replaced(source, argument.substr(0, arrow), argument.substr(arrow + 2));
  });
}

// Each launch takes that many milliseconds longer.
FAULT(launch_takes) {
  HOOK(clEnqueueNDRangeKernel,
       [delay = std::chrono::milliseconds(std::stoi(argument))](auto next, auto... all) {
         std::this_thread::sleep_for(delay);
         return next(all...);
       });
}

}  // namespace
}  // namespace faulty
