#include "probe/progress.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "core/functions/functions.hpp"
#include "core/records/probe_protocol.hpp"
#include "core/records/protocol.hpp"

namespace clgate::probe {
namespace {

protocol::LastCall* lastCall = nullptr;

[[noreturn]] void endWith(const Json& message) {
  tell(message);
  std::fflush(nullptr);
  _exit(0);
}

}  // namespace

void connectToDoctor() {
  void* shared = mmap(nullptr, sizeof *lastCall, PROT_WRITE, MAP_SHARED, protocol::kLastCallFd, 0);
  if (shared == MAP_FAILED) throw std::runtime_error("only clgate starts probes; run clgate doctor");
  lastCall = static_cast<protocol::LastCall*>(shared);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit noCoreFile{0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  // Drivers start linkers of their own, which must get neither our descriptors nor the trace.
  close(protocol::kLastCallFd);
  fcntl(protocol::kChannelFd, F_SETFD, FD_CLOEXEC);
  unsetenv("LD_DEBUG");
}

void tell(const Json& message) { dprintf(protocol::kChannelFd, "%s\n", dump(message).c_str()); }

void announceLink(Link link) {
  dprintf(STDERR_FILENO, "\n%s%s\n", probe_protocol::kLinkMark, name(link).c_str());
  tell({{"link", name(link)}});
}

void noteCall(const char* function, bool returned) {
  std::snprintf(lastCall->function, sizeof lastCall->function, "%s", function);
  lastCall->returned = returned;
}

void fail(const std::string& what, int code, const std::string& log) {
  endWith({{"failure", what}, {"code", code}, {"log", log}});
}

void finish() { endWith({{"done", true}}); }

std::string refusal(const char* function, int code) {
  return fmt::format("{} returned {}", function, describeCode(code));
}

}  // namespace clgate::probe
