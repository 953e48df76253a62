#include "suites/printf/captured_output.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <cstdio>
#include <cstring>
#include <memory>

#include "core/system/descriptor.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/trace/kernel_results.hpp"

namespace clgate::printf_cases {

std::string capturedOutput(const std::function<void()>& action) {
  // It goes to memory: a pipe could fill, and a machine may have no writable temporary folder.
  const Descriptor file(memfd_create("clgate-output", MFD_CLOEXEC));
  const Descriptor saved(dup(STDOUT_FILENO));
  const auto restore = [&](FILE* stream) {
    std::fflush(stream);
    dup2(saved.get(), STDOUT_FILENO);
  };
  // Also where `action` ends the case.
  const std::unique_ptr<FILE, decltype(restore)> restoring(stdout, restore);
  std::fflush(stdout);
  // Older kernels do not lock a memfd's position: without O_APPEND a driver's threads overwrite each other.
  if (file.get() < 0 || saved.get() < 0 || fcntl(file.get(), F_SETFL, O_APPEND) != 0 ||
      dup2(file.get(), STDOUT_FILENO) < 0) {
    notRun(std::string("the standard output cannot be captured: ") + std::strerror(errno));
  }
  trace::beginCapture();
  action();
  trace::endCapture();
  std::fflush(stdout);
  std::string written(std::max<off_t>(lseek(file.get(), 0, SEEK_END), 0), '\0');
  written.resize(std::max<ssize_t>(pread(file.get(), written.data(), written.size(), 0), 0));
  return written;
}

}  // namespace clgate::printf_cases
