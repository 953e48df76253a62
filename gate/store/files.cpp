#include "gate/store/files.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

namespace clgate {

std::string utcNow(const char* format) {
  return fmt::format(fmt::runtime(fmt::format("{{:{}}}", format)), fmt::gmtime(std::time(nullptr)));
}

}  // namespace clgate
