#pragma once

#include "tests/faulty_driver/fault.hpp"

namespace faulty {

// In the generated kernel of this name, replaces the first `call` from the first `site` on. So the fault is
// that of one function, at one type and width.
inline void miscompileCall(const std::string& kernel, const std::string& site, const std::string& call,
                           const std::string& wrong) {
  rewriteSource([=](std::string source) {
    const size_t at = source.find(call, source.find(site, source.find("test_" + kernel + "(")));
    return at == std::string::npos ? source : source.replace(at, call.size(), wrong);
  });
}

}  // namespace faulty
