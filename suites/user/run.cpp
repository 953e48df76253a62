#include "suites/user/run.hpp"

#include <fmt/format.h>

#include "core/records/user_cases.hpp"
#include "core/system/deadline.hpp"
#include "core/values/host_data.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/trace/kernel_results.hpp"
#include "suites/user/requirements.hpp"
#include "suites/user/timing.hpp"

namespace clgate::user {
namespace {

bool hasFailures() { return !journal::entries().failures.empty(); }

Bytes checkedPartOf(const Argument& argument, Bytes whole) {
  if (argument.checkedCount == 0) return whole;
  return whole.substr(argument.firstChecked * argument.type.bytes(), argument.checkedBytes());
}

class CaseRun {
 public:
  CaseRun(UserExecutor& executor, const Recording& recording)
      : subject_(executor.subject), executor_(executor), recording_(recording) {}

  // Gives the outputs that it stored.
  RecordedFiles check(const RecordedFiles& recorded) {
    RecordedFiles stored;
    execute(recorded, [&](size_t index, const Bytes& output) {
      compare(index, output, recorded);
      if (subject_.arguments[index].isRecorded && Recording::isOn()) stored[index] = recording_.store(output);
    });
    return stored;
  }

  // A race in the kernel looks just like one in the driver, so neither is accused.
  void repeat(const RecordedFiles& recorded) {
    execute(recorded, [&](size_t index, const Bytes& output) {
      if (!recorded.contains(index)) return compare(index, output, recorded);
      const auto found = recording_.comparisonOf(index).difference(output, reference(index, recorded)).text;
      if (found.empty()) return;
      notRun(
          fmt::format("{} is not repeatable, so it is not recorded\non another run, {}\n"
                      "give it a tolerance, or a \"fill\" where the kernel does not write all of it",
                      executor_.labelOf(index), found));
    });
  }

  void time(const RecordedFiles& recorded) const {
    timeRuns(
        executor_, [&](size_t index) { return initial(index, recorded); }, lastSeconds_);
  }

 private:
  // Of the part that is checked. Empty where there is none.
  Bytes reference(size_t index, const RecordedFiles& recorded) const {
    const Argument& argument = subject_.arguments[index];
    if (argument.expected.isGiven()) return load(argument.expected, argument.type);
    if (argument.staysUnchanged) return checkedPartOf(argument, load(argument.initial, argument.type));
    if (!recorded.contains(index)) return {};
    Bytes output = loadRecorded(recorded.at(index));
    if (output.size() != argument.checkedBytes())
      throw std::invalid_argument(recorded.at(index).string() + " has the wrong size");
    return output;
  }

  Bytes initial(size_t index, const RecordedFiles& recorded) const {
    const Argument& argument = subject_.arguments[index];
    if (argument.initial.isGiven()) return load(argument.initial, argument.type);
    if (!argument.ownsMemory()) return {};
    Bytes poison = argument.comparison().poisonFor(reference(index, recorded));
    poison.insert(0, argument.firstChecked * argument.type.bytes(), static_cast<char>(kPoison));
    poison.resize(argument.bytes(), static_cast<char>(kPoison));
    return poison;
  }

  void compare(size_t index, const Bytes& output, const RecordedFiles& recorded) const {
    const Argument& argument = subject_.arguments[index];
    const Bytes expected = reference(index, recorded);
    auto found =
        expected.empty() ? Difference{} : recording_.comparisonOf(index).difference(output, expected);
    if (found.text.empty()) return;
    const Tolerance& within = argument.tolerance;
    const Type& type = argument.type;
    // A reproducer compares a whole output, value by value.
    if (within.isByValue() && argument.checkedCount == 0) {
      trace::rejectOutput(
          type.scalar, std::as_bytes(std::span(output)), std::as_bytes(std::span(expected)),
          {within.ulp, within.absolute, within.relative, type.width != type.stride, type.usedBits});
    }
    const std::string label = executor_.labelOf(index);
    found.size.signature = label + (argument.isRecorded ? kDiffersSignature : ": wrong values");
    journal::noteSize(found.size);
    journal::fail({.message = fmt::format("{}: {}", label, found.text),
                   .signature = found.size.signature,
                   .log = subject_.isPrivate ? argument.comparison().difference(output, expected).text : ""});
  }

  void execute(const RecordedFiles& recorded, const std::function<void(size_t, const Bytes&)>& onOutput) {
    executor_.placeAll([&](size_t index) { return initial(index, recorded); });
    lastSeconds_ = secondsOf([&] { executor_.run(); });
    for (size_t i = 0; i < subject_.arguments.size(); ++i) {
      if (subject_.arguments[i].ownsMemory())
        onOutput(i, checkedPartOf(subject_.arguments[i], executor_.contentsOf(i)));
    }
  }

  const KernelCase& subject_;
  UserExecutor& executor_;
  const Recording& recording_;
  double lastSeconds_ = 0;
};

void launchAndCheck(UserExecutor& executor, const Recording& recording, bool isTimed) {
  requireRoom(executor);
  CaseRun run(executor, recording);
  const RecordedFiles stored = run.check(recording.earlier());
  // A wrong output must not become the reference.
  if (hasFailures()) return;
  if (!recording.lack().empty()) notRun(recording.lack());
  for (int i = 0; i < kRepeatsOfRecording && !stored.empty(); ++i) run.repeat(stored);
  if (hasFailures()) return;
  recording.keep(stored);
  if (isTimed) run.time(recording.earlier());
}

}  // namespace

void runCase(const KernelCase& subject, const std::string& id, BuildPath path, bool isTimed) {
  const Recording recording(subject, id);
  requireFeatures(subject);
  UserExecutor executor(subject, path, recording, recording.passedUnchanged());
  if (!subject.onlyBuilds) launchAndCheck(executor, recording, isTimed);
  if (!hasFailures()) recording.keepPassed();
}

}  // namespace clgate::user
