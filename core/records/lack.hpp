#pragma once

#include <string_view>

namespace clgate {

// Starts the `cause` of a case that is unsupported because the device has something, such as "the lack of
// svm". A driver that newly ends such a case has gained a capability, not lost one.
inline constexpr std::string_view kLackOf = "the lack of ";

// The causes of a case that is unsupported because of the host, through no fault of the driver.
inline constexpr const char* kFreeHostMemory = "enough free memory on the host";
inline constexpr const char* kInstalledProgram = "the command's program on the host";

inline bool isLackOfHost(std::string_view cause) {
  return cause == kFreeHostMemory || cause == kInstalledProgram;
}

// The warning of a case that needs something from the baseline's run, and did not get it.
inline constexpr const char* kNothingKept =
    "the baseline kept nothing for this case, so nothing of its driver's was tried";

}  // namespace clgate
