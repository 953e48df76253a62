// Compiles fmt once. Debian ships it only as a shared library, which would load the system's libstdc++, and
// its header-only form doubles the time that each of our files takes to compile.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

// Never called. Built without inlining, it leaves a definition of all that other files need.
void instantiateFmt(fmt::memory_buffer& buffer, fmt::format_args arguments) {
  fmt::format_system_error(buffer, 0, fmt::vformat("", arguments).c_str());
}
