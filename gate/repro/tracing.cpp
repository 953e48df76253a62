#include "gate/repro/tracing.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <fstream>

#include "core/system/text.hpp"
#include "gate/supervise/discovery.hpp"
#include "gate/supervise/interrupt.hpp"
#include "gate/supervise/private_caches.hpp"
#include "gate/supervise/worker.hpp"

namespace clgate::repro {
namespace {

constexpr int kTracedTries = 3;

// A worker that dies as it writes leaves half a line.
Entries readEntries(const fs::path& folder) {
  Entries entries;
  std::ifstream file(folder / trace::kEntriesFile);
  for (std::string line; std::getline(file, line) && !file.eof();) entries.push_back(trace::fromLine(line));
  return entries;
}

// As in a run, health cases meet the machine's own caches.
Environment cachesFor(const std::string& id, const PrivateCaches& caches) {
  return isHealthCase(id) ? Environment{} : caches.environment();
}

// This check starts a process, so it is made only where a worker has not begun the case.
void checkIsPlanned(const std::string& id, const std::string& cases) {
  if (std::ranges::count(discoverCases(cases), id, &PlannedCase::id) > 0) return;
  throw std::runtime_error(fmt::format("{} has no case {}", cases.empty() ? "this clgate" : cases, id));
}

}  // namespace

Tracer::Tracer(Setting setting, const DeviceRecord& device, PlannedCase planned, Seconds limit)
    : setting_(std::move(setting)), deviceKey_(device.key), planned_(std::move(planned)), limit_(limit) {
  if (folder_.path().empty())
    throw std::runtime_error("no temporary folder can be written; point TMPDIR at one");
}

Traced Tracer::trace(const std::string& label, bool cut) const {
  if (planned_.id == kSecondProcessCase) throw Unreplayable("needs two processes on the device at once");
  Traced traced{.folder = folder_.path() / label};
  fs::create_directory(traced.folder);
  const PrivateCaches caches;
  WorkerSetup setup{
      .deviceKey = deviceKey_, .environment = cachesFor(planned_.id, caches), .kept = setting_.kept};
  setup.environment.insert(setting_.environment.begin(), setting_.environment.end());
  setup.environment[trace::kFolderVariable] = traced.folder;
  if (cut) setup.environment[trace::kCutVariable] = "1";
  Worker worker(setup);
  if (planned_.id == kProcessExitCase) {
    const CaseRecord oneLineKernel = worker.runOne({.id = std::string(kOneLineKernelCase)}, limit_);
    traced.record = worker.finish(limit_).value_or(oneLineKernel);
  } else {
    traced.record = worker.runOne(planned_, limit_);
  }
  if (stopRequested()) throw std::runtime_error("interrupted");
  traced.entries = readEntries(traced.folder);
  if (traced.entries.empty()) checkIsPlanned(planned_.id, setting_.cases);
  return traced;
}

Traced Tracer::traceFailure() const {
  for (int tries = 1;; ++tries) {
    Traced traced = trace(std::to_string(tries), false);
    if (isFailure(traced.record.outcome)) return traced;
    if (traced.record.outcome != Outcome::pass) {
      throw Unreplayable(
          fmt::format("is now {}: {}", name(traced.record.outcome), firstLine(traced.record.message)));
    }
    if (tries == kTracedTries) {
      throw Unreplayable(
          fmt::format("passed {} times when it ran alone; the fault may be rare, or need the cases "
                      "before it",
                      kTracedTries));
    }
  }
}

// A cut case has no guard bytes, so it is not run once the kernel was seen to leave its buffers. A hang would
// take its whole limit again.
std::optional<Traced> Tracer::traceCut(const Traced& whole, const Fault& fault) const {
  const auto isLaunch = [](const trace::Entry& entry) { return entry.function == "clEnqueueNDRangeKernel"; };
  const auto isStray = [](const std::string& signature) {
    return signature.find(" was written ") != std::string::npos;
  };
  if (fault.check == Check::hang || fault.check == Check::sameAnswers || fault.atExit ||
      (std::ranges::none_of(whole.entries, isLaunch) && !planned_.reduction) ||
      std::ranges::any_of(whole.record.signatures, isStray)) {
    return std::nullopt;
  }
  Traced cut = trace("cut", true);
  if (cut.record.outcome != whole.record.outcome || cut.record.cause != whole.record.cause)
    return std::nullopt;
  try {
    if (faultIn(cut.entries, cut.record).check == fault.check) return cut;
  } catch (const Unreplayable&) {
    // The caller then uses the whole case.
  }
  return std::nullopt;
}

ReproducerRun Tracer::tryOut(const Traced& traced, Seconds limit) const {
  const PrivateCaches caches;
  return tryReproducer(traced.folder, cachesFor(planned_.id, caches), limit);
}

std::string systemDescription() {
  utsname system{};
  uname(&system);
  std::string distribution;
  std::ifstream release("/etc/os-release");
  for (std::string line; std::getline(release, line);) {
    if (line.starts_with("PRETTY_NAME=")) distribution = line.substr(line.find('=') + 1) + ", ";
  }
  std::erase(distribution, '"');
  return fmt::format("{}{} {} {}", distribution, system.sysname, system.release, system.machine);
}

}  // namespace clgate::repro
