#include "suites/user/observation.hpp"

#include <fmt/ranges.h>

#include "core/records/user_cases.hpp"
#include "core/system/deadline.hpp"
#include "core/system/inspect.hpp"
#include "core/system/text.hpp"
#include "fixtures/device/contexts.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/kernel/build.hpp"
#include "suites/user/inspection.hpp"
#include "suites/user/requirements.hpp"

namespace clgate::user {
namespace {

void keepParameters(const KernelCase& subject) {
  const Parameters* kernels = parametersOf(subject.program);
  const std::string& kernel = subject.steps.at(0).kernel;
  if (kernels != nullptr && kernels->contains(kernel))
    journal::keep(kObserveParameters, textOf(kernels->at(kernel)));
}

// A kernel may read local memory that it has not written, and gets what the last one left there.
void litterLocalMemory(int run) {
  constexpr std::array<cl_uint, 3> kPatterns{0, 0x7f7f7f7f, 0xc2c2c2c2};
  constexpr size_t kGroupsPerUnit = 16;
  const auto& limits = device().record.capabilities.limits;
  const cl_uint words =
      std::min<uint64_t>(limits.at("local_memory_bytes") - 1024, 256 << 10) / sizeof(cl_uint);
  const Source source{R"(kernel void litter(volatile local uint* memory, uint words, uint pattern) {
    for (uint i = 0; i < words; ++i) memory[i] = pattern;
  })"};
  cl::Kernel kernel(recentProgram("litter", [&] { return buildFromSource(context(), source); }), "litter");
  kernel.setArg(0, cl::Local(words * sizeof(cl_uint)));
  kernel.setArg(1, words);
  kernel.setArg(2, kPatterns.at(run % kPatterns.size()));
  queue().enqueueNDRangeKernel(kernel, cl::NullRange,
                               kGroupsPerUnit * device().info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), 1);
}

// An argument that is left as it was gets an empty line.
void keepOutputs(const KernelCase& subject, const std::string& id, BuildPath path) {
  constexpr int kFewestRuns = 3;
  constexpr int kMostRuns = 16;
  constexpr double kEnoughTime = 0.5;
  const Recording recording(subject, id);
  requireFeatures(subject);
  UserExecutor executor(subject, path, recording, true);
  requireRoom(executor);
  const auto initial = [&](size_t index) {
    return load(subject.arguments[index].initial, subject.arguments[index].type);
  };
  std::map<size_t, std::set<std::string>> seen;
  int runs = 0;
  const auto runOnce = [&] {
    executor.placeAll(initial);
    if (path != BuildPath::binary && device().has("compiler")) litterLocalMemory(runs);
    ++runs;
    executor.run();
    for (size_t i = 0; i < subject.arguments.size(); ++i) {
      if (!subject.arguments[i].ownsMemory()) continue;
      const Bytes output = executor.contentsOf(i);
      const bool hasChanged = output != initial(i);
      if (seen[i].insert(hasChanged ? digest(output) : "").second && hasChanged) recording.store(output);
    }
  };
  // The first run may include a part of the build.
  runOnce();
  double spent = 0;
  while (runs < kFewestRuns || (runs < kMostRuns && spent < kEnoughTime)) spent += secondsOf(runOnce);
  for (const auto& [index, digests] : seen)
    journal::keep(kObservedOutput + std::to_string(index), fmt::format("{}\n", fmt::join(digests, "\n")));
}

}  // namespace

bool observeIfAsked(const KernelCase& subject, const std::string& id, BuildPath path) {
  const std::string wanted = variable(kObserveVariable).value_or("");
  if (wanted == kObserveParameters) keepParameters(subject);
  if (wanted == kObserveOutputs) keepOutputs(subject, id, path);
  return !wanted.empty();
}

}  // namespace clgate::user
