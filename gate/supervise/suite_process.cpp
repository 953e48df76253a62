#include "gate/supervise/suite_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/records/protocol.hpp"
#include "gate/report/log.hpp"
#include "gate/store/files.hpp"
#include "gate/supervise/interrupt.hpp"

namespace clgate {
namespace {

constexpr size_t kKeptOutputBytes = 4096;
constexpr size_t kMostLoggedBytes = 4 << 20;

int checkedCall(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

// Where clgate was started with a standard stream closed, a new descriptor would take that stream's number.
Descriptor raised(int number) {
  const Descriptor low(checkedCall(number, "cannot open a descriptor for a worker"));
  return Descriptor(checkedCall(fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "fcntl"));
}

// What is there to read now. Closes the descriptor at its end.
std::string drain(Descriptor& source) {
  std::string bytes(1 << 18, '\0');
  const ssize_t count = read(source.get(), bytes.data(), bytes.size());
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) source = Descriptor();
  bytes.resize(std::max<ssize_t>(count, 0));
  return bytes;
}

}  // namespace

std::string Ending::describe() const {
  const auto place = !activity.empty()  ? "in " + activity
                     : lastCall.empty() ? "before any OpenCL call"
                                        : (lastCallReturned ? "after " : "in ") + lastCall;
  if (outcome == Outcome::timeout) return "hung " + place;
  return fmt::format("{} {} {}", how.starts_with("exit") ? "called" : "crashed with", how, place);
}

KilledFromOutside::KilledFromOutside(const Ending& last)
    : std::runtime_error(fmt::format("a worker was killed from outside with {}, {} times; the host may be "
                                     "out of memory, or a ulimit too low",
                                     last.how, kTriesWhenKilled)) {}

SuiteProcess::SuiteProcess(const std::vector<std::string>& arguments, const Environment& changes,
                           const std::optional<DoctorProgram>& program)
    : isDoctorProgram_(program.has_value()) {
  std::array<int, 2> ends{};
  checkedCall(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  channel_ = raised(ends[0]);
  const Descriptor childChannel = raised(ends[1]);
  checkedCall(pipe2(ends.data(), O_CLOEXEC), "pipe");
  output_ = raised(ends[0]);
  const Descriptor childOutput = raised(ends[1]);
  lastCall_ = raised(memfd_create("clgate-last-call", MFD_CLOEXEC));
  checkedCall(ftruncate(lastCall_.get(), sizeof(protocol::LastCall)), "ftruncate");
  for (const int ours : {channel_.get(), output_.get()}) fcntl(ours, F_SETFL, O_NONBLOCK);
  ProcessSetup setup{.command = {program ? program->file : besideClgate("clgate-suite")},
                     .changes = changes,
                     .descriptors = {{STDOUT_FILENO, childOutput.get()},
                                     {STDERR_FILENO, childOutput.get()},
                                     {protocol::kChannelFd, childChannel.get()},
                                     {protocol::kLastCallFd, lastCall_.get()}}};
  setup.command.insert(setup.command.end(), arguments.begin(), arguments.end());
  if (program) setup.without = program->without;
  child_.emplace(setup);
  logLine(fmt::format("{} {} started: {}", isDoctorProgram_ ? "probe" : "worker", id(),
                      fmt::join(arguments, " ")));
}

SuiteProcess::~SuiteProcess() {
  if (!child_->isFinished()) reap(Outcome::not_run);
}

void SuiteProcess::send(const Json& message) { unsent_ += dump(message) + "\n"; }

void SuiteProcess::closeInput() { shutdown(channel_.get(), SHUT_WR); }

std::optional<Json> SuiteProcess::receive(Seconds limit, const std::optional<Stall>& stall) {
  Deadline deadline(id(), limit);
  std::optional<Deadline> stalled;
  uint32_t steps = 0;
  const auto hangsAsExpected = [&] {
    const uint32_t now = readLastCall();
    if (std::exchange(steps, now) != now || !stalled) stalled.emplace(id(), stall->limit);
    if (!stalled->hasPassed()) return false;
    Ending hung = ending_;
    hung.outcome = Outcome::timeout;
    return stall->isExpected(hung);
  };
  while (true) {
    if (auto message = takeMessage()) return message;
    if (child_->isFinished()) return std::nullopt;
    if (isDoctorProgram_ ? wasInterrupted() : stopRequested()) {
      reap(Outcome::not_run);
    } else if (child_->hasExited()) {
      reap(std::nullopt);
    } else if (deadline.hasPassed() || (stall && hangsAsExpected())) {
      reap(Outcome::timeout);
    } else {
      // With its channel closed, the child is about to be gone.
      pump(channel_.get() < 0 ? std::chrono::milliseconds(2) : Deadline::kTick);
    }
  }
}

std::optional<Json> SuiteProcess::takeMessage() {
  for (size_t end = 0; (end = received_.find('\n')) != std::string::npos;) {
    const std::string line = received_.substr(0, end + 1);
    received_.erase(0, end + 1);
    Json message = parseJsonOrDiscard(line);
    if (message.is_object()) return message;
    // A driver wrote to a descriptor that is not its own.
    noteOutput(line);
  }
  return std::nullopt;
}

void SuiteProcess::pump(std::chrono::milliseconds wait) {
  const auto wanted = static_cast<short>(unsent_.empty() ? POLLIN : POLLIN | POLLOUT);
  std::array<pollfd, 2> watched{{{channel_.get(), wanted, 0}, {output_.get(), POLLIN, 0}}};
  poll(watched.data(), watched.size(), static_cast<int>(wait.count()));
  if ((watched[0].revents & POLLOUT) != 0) {
    unsent_.erase(0,
                  std::max<ssize_t>(::send(channel_.get(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL), 0));
  }
  if ((watched[0].revents & ~POLLOUT) != 0) received_ += drain(channel_);
  if (watched[1].revents != 0) noteOutput(drain(output_));
}

void SuiteProcess::noteOutput(std::string_view bytes) {
  if (!isDoctorProgram_ && !bytes.empty() && loggedBytes_ < kMostLoggedBytes)
    (isPrivate_ ? logPrivately : logLine)(fmt::format("worker {} printed: {}", id(), bytes));
  loggedBytes_ += bytes.size();
  ending_.output += bytes;
  const size_t kept = isDoctorProgram_ ? kMostLoggedBytes : kKeptOutputBytes;
  ending_.output.erase(0, ending_.output.size() - std::min(ending_.output.size(), kept));
}

uint32_t SuiteProcess::readLastCall() {
  protocol::LastCall last{};
  std::ignore = pread(lastCall_.get(), &last, sizeof last, 0);
  ending_.lastCall.assign(last.function, strnlen(last.function, sizeof last.function));
  ending_.activity.assign(last.activity, strnlen(last.activity, sizeof last.activity));
  ending_.lastCallReturned = last.returned;
  std::istringstream unfinished(
      std::string(last.unfinished, strnlen(last.unfinished, sizeof last.unfinished)));
  ending_.unfinished.assign(std::istream_iterator<std::string>(unfinished), {});
  return last.steps;
}

void SuiteProcess::reap(std::optional<Outcome> killedFor) {
  const int status = child_->finish();
  pump({});

  readLastCall();
  constexpr std::array kSentByOthers{SIGKILL, SIGTERM, SIGHUP, SIGINT, SIGXCPU, SIGXFSZ};
  ending_.wasKilledFromOutside = !killedFor && !wasInterrupted() && WIFSIGNALED(status) &&
                                 std::ranges::count(kSentByOthers, WTERMSIG(status)) > 0;
  // A service manager signals the workers together with clgate.
  ending_.outcome = wasInterrupted() ? Outcome::not_run : killedFor.value_or(Outcome::crash);
  ending_.exitedWithZero = !killedFor && status == 0;
  ending_.how = endingOf(status);
  logLine(fmt::format("{} {} ended: {}", isDoctorProgram_ ? "probe" : "worker", id(), ending_.how));
}

}  // namespace clgate
