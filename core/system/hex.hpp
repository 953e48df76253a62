#pragma once

#include <string>

namespace clgate {

// From pairs of hexadecimal digits, which the caller has checked.
inline std::string bytesOfHex(const std::string& hex) {
  std::string bytes;
  for (size_t at = 0; at < hex.size(); at += 2)
    bytes += static_cast<char>(std::stoi(hex.substr(at, 2), {}, 16));
  return bytes;
}

}  // namespace clgate
