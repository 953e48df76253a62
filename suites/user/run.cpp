#include "suites/user/run.hpp"

#include <fmt/format.h>

#include "core/records/user_cases.hpp"
#include "core/values/host_data.hpp"
#include "fixtures/device/contexts.hpp"
#include "fixtures/device/device.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/trace/kernel_results.hpp"
#include "suites/user/extension_names.hpp"
#include "suites/user/user_executor.hpp"

namespace clgate::user {
namespace {

// How often a case runs again, to show that the output that it records repeats.
constexpr int kRepeatsOfRecording = 2;

// With a misspelt name, the case would be unsupported on every device, and never run.
void requireSpeltRight(const std::string& capability) {
  if (device().has(capability)) return;
  const std::string meant = likelyMeant(capability, device().record.capabilities);
  if (!meant.empty())
    notRun(fmt::format(R"({}"requires" has "{}", which is no known name; the nearest is "{}")", kMistake,
                       capability, meant));
}

void requireMemory(const char* limit, uint64_t bytes) {
  const auto& memory = device().record.capabilities.memory;
  if (memory.contains(limit) && memory.at(limit) < bytes) unsupported(fmt::format("{} of {}", limit, bytes));
}

void requireType(const Argument& argument) {
  const Scalar& scalar = argument.type.scalar;
  // Every device can load and store halves.
  if (*scalar.needs != '\0' && (scalar != kHalf || argument.kind == Kind::scalar)) require(scalar.needs);
  if (argument.kind == Kind::sampler || argument.kind == Kind::image) require("images");
}

void requireRoom(const Argument& argument, const Parameter& use) {
  // Guards are as wide as the device's alignment, which is far less.
  constexpr uint64_t kRoomForGuards = 1 << 16;
  if (argument.kind == Kind::scalar) requireLimit("argument_bytes", argument.bytes());
  if (argument.kind == Kind::local) requireLimit("local_memory_bytes", argument.bytes());
  if (argument.isMemory()) requireMemory("allocation_bytes", argument.bytes() + kRoomForGuards);
  if (use.isConstant) requireMemory("constant_buffer_bytes", argument.bytes());
  if (argument.kind != Kind::image) return;
  requireVersion(120);
  for (size_t axis = 0; axis < argument.size.size(); ++axis)
    requireLimit(argument.image.limits[axis], argument.size[axis]);
  requireFormatOf(argument, use);
}

bool hasFailures() { return !journal::entries().failures.empty(); }

// Data is loaded for one argument at a time, and only while it is needed.
class CaseRun {
 public:
  CaseRun(const KernelCase& subject, UserExecutor& executor) : subject_(subject), executor_(executor) {}

  // Gives the outputs that it stored.
  RecordedFiles check(const RecordedFiles& recorded) const {
    RecordedFiles stored;
    execute(recorded, [&](size_t index, const Bytes& output) {
      compare(index, output, recorded);
      if (subject_.arguments[index].isRecorded && Recording::isOn()) stored[index] = Recording::store(output);
    });
    return stored;
  }

  // A race in the kernel looks just like one in the driver, so neither is accused.
  void repeat(const RecordedFiles& recorded) const {
    execute(recorded, [&](size_t index, const Bytes& output) {
      if (!recorded.contains(index)) return compare(index, output, recorded);
      const auto found =
          subject_.arguments[index].comparison().difference(output, reference(index, recorded)).text;
      if (found.empty()) return;
      notRun(
          fmt::format("{} is not repeatable, so it is not recorded\non another run, {}\n"
                      "give it a tolerance, or a \"fill\" where the kernel does not write all of it",
                      labelOf(index), found));
    });
  }

 private:
  std::string labelOf(size_t index) const {
    return fmt::format("user/{}: {}", subject_.name, subject_.arguments[index].name);
  }

  // Empty where there is none.
  Bytes reference(size_t index, const RecordedFiles& recorded) const {
    const Argument& argument = subject_.arguments[index];
    if (argument.expected.isGiven()) return load(argument.expected, argument.type);
    if (!recorded.contains(index)) return {};
    Bytes output = loadRecorded(recorded.at(index));
    if (output.size() != argument.bytes())
      throw std::invalid_argument(recorded.at(index).string() + " has the wrong size");
    return output;
  }

  Bytes initial(size_t index, const RecordedFiles& recorded) const {
    const Argument& argument = subject_.arguments[index];
    if (argument.initial.isGiven()) return load(argument.initial, argument.type);
    if (!argument.isMemory()) return {};
    Bytes poison = argument.comparison().poisonFor(reference(index, recorded));
    poison.resize(argument.bytes(), static_cast<char>(kPoison));
    return poison;
  }

  void compare(size_t index, const Bytes& output, const RecordedFiles& recorded) const {
    const Argument& argument = subject_.arguments[index];
    const Bytes expected = reference(index, recorded);
    auto found = expected.empty() ? Difference{} : argument.comparison().difference(output, expected);
    if (found.text.empty()) return;
    const auto [ulps, absolute, relative] = argument.tolerance;
    const Type& type = argument.type;
    trace::rejectOutput(type.scalar, std::as_bytes(std::span(output)), std::as_bytes(std::span(expected)),
                        {ulps, absolute, relative, type.width != type.stride, type.usedBits});
    found.size.signature = labelOf(index) + (argument.isRecorded ? kDiffersSignature : ": wrong values");
    journal::fail(found.size, fmt::format("{}: {}", labelOf(index), found.text));
  }

  void execute(const RecordedFiles& recorded,
               const std::function<void(size_t, const Bytes&)>& onOutput) const {
    for (size_t i = 0; i < subject_.arguments.size(); ++i) {
      const Bytes data = initial(i, recorded);
      executor_.place(i, {subject_.arguments[i], executor_.useOf(i), std::as_bytes(std::span(data))});
    }
    executor_.run();
    for (size_t i = 0; i < subject_.arguments.size(); ++i) {
      if (!subject_.arguments[i].isMemory()) continue;
      Bytes output(subject_.arguments[i].bytes(), '\0');
      executor_.placed(i).read(std::as_writable_bytes(std::span(output)), labelOf(i));
      onOutput(i, output);
    }
    executor_.clear();
  }

  const KernelCase& subject_;
  UserExecutor& executor_;
};

void launchAndCheck(const KernelCase& subject, UserExecutor& executor, const Recording& recording) {
  for (size_t i = 0; i < subject.arguments.size(); ++i) requireRoom(subject.arguments[i], executor.useOf(i));
  const CaseRun run(subject, executor);
  const RecordedFiles stored = run.check(recording.earlier());
  // A wrong output must not become the reference.
  if (hasFailures()) return;
  if (!recording.lack().empty()) notRun(recording.lack());
  for (int i = 0; i < kRepeatsOfRecording && !stored.empty(); ++i) run.repeat(stored);
  if (!hasFailures()) recording.keep(stored);
}

}  // namespace

void runCase(const KernelCase& subject, const std::string& id, BuildPath path) {
  const Recording recording(subject, id);
  std::ranges::for_each(subject.needs, requireSpeltRight);
  std::ranges::for_each(subject.needs, require);
  std::ranges::for_each(subject.arguments, requireType);
  // The host holds an output and its reference, and a CPU device has its copy there too.
  requireHostMemory(subject.bytes() * (device().record.type == "cpu" ? 2 : 1));
  requireMemory("global_memory_bytes", subject.bytes());
  UserExecutor executor(subject, path, recording);
  if (!subject.onlyBuilds) launchAndCheck(subject, executor, recording);
  if (!hasFailures()) recording.keepPassed();
}

}  // namespace clgate::user
