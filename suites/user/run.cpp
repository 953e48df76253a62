#include "suites/user/run.hpp"

#include <fmt/format.h>

#include "core/records/user_cases.hpp"
#include "core/values/host_data.hpp"
#include "fixtures/device/device.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/trace/judges.hpp"
#include "suites/user/extension_names.hpp"
#include "suites/user/pipeline.hpp"

namespace clgate::user {
namespace {

// After the run that is recorded.
constexpr int kRepeatsOfRecording = 2;

// Otherwise the case would be unsupported on every device, and never run.
void requireSpeltRight(const std::string& capability) {
  if (device().has(capability)) return;
  const std::string meant = likelyMeant(capability, device().record.capabilities);
  if (!meant.empty())
    notRun(fmt::format(R"({}"requires" has "{}", which is no known name; the nearest is "{}")", kMistake,
                       capability, meant));
}

bool hasFailures() { return !journal::entries().failures.empty(); }

// Data is loaded for one argument at a time, and only while it is needed.
class CaseRun {
 public:
  CaseRun(const KernelCase& subject, const Pipeline& pipeline) : subject_(subject), pipeline_(pipeline) {}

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
    std::vector<DeviceArgument> onDevice;
    onDevice.reserve(subject_.arguments.size());
    for (size_t i = 0; i < subject_.arguments.size(); ++i)
      onDevice.emplace_back(subject_.arguments[i], pipeline_.useOf(i), initial(i, recorded));
    pipeline_.launch(onDevice);
    for (size_t i = 0; i < onDevice.size(); ++i) {
      if (subject_.arguments[i].isMemory()) onOutput(i, onDevice[i].read(labelOf(i)));
    }
  }

  const KernelCase& subject_;
  const Pipeline& pipeline_;
};

void launchAndCheck(const KernelCase& subject, const Pipeline& pipeline, const Recording& recording) {
  for (size_t i = 0; i < subject.arguments.size(); ++i) requireRoom(subject.arguments[i], pipeline.useOf(i));
  const CaseRun run(subject, pipeline);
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
  const Pipeline pipeline(subject, path, recording);
  if (!subject.onlyBuilds) launchAndCheck(subject, pipeline, recording);
  if (!hasFailures()) recording.keepPassed();
}

}  // namespace clgate::user
