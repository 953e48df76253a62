#pragma once

#include <string_view>

namespace clgate {

// Starts the `cause` of a case that is unsupported because the device has something, such as "the lack of
// svm". A driver that newly ends such a case has gained a capability, not lost one.
inline constexpr std::string_view kLackOf = "the lack of ";

}  // namespace clgate
