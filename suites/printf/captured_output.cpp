#include "suites/printf/captured_output.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "fixtures/journal/journal.hpp"
#include "fixtures/trace/kernel_results.hpp"

namespace clgate {
namespace {

// It goes to memory: a pipe could fill, and a machine may have no writable temporary folder.
class Redirection {
 public:
  Redirection() : file_(memfd_create("clgate-output", MFD_CLOEXEC)), saved_(dup(STDOUT_FILENO)) {}
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;

  ~Redirection() {
    std::fflush(stdout);
    dup2(saved_, STDOUT_FILENO);
    close(saved_);
    close(file_);
  }

  bool start() const {
    std::fflush(stdout);
    // Older kernels do not lock a memfd's position: without O_APPEND a driver's threads overwrite each other.
    return file_ >= 0 && saved_ >= 0 && fcntl(file_, F_SETFL, O_APPEND) == 0 &&
           dup2(file_, STDOUT_FILENO) >= 0;
  }

  std::string text() const {
    std::fflush(stdout);
    std::string written(std::max<off_t>(lseek(file_, 0, SEEK_END), 0), '\0');
    written.resize(std::max<ssize_t>(pread(file_, written.data(), written.size(), 0), 0));
    return written;
  }

 private:
  int file_;
  int saved_;
};

}  // namespace

std::string capturedOutput(const std::function<void()>& action) {
  const Redirection redirection;
  if (!redirection.start())
    notRun(std::string("the standard output cannot be captured: ") + std::strerror(errno));
  trace::beginCapture();
  action();
  trace::endCapture();
  return redirection.text();
}

}  // namespace clgate
