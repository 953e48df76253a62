#include "suites/user/observation.hpp"

#include <fmt/ranges.h>

#include "core/records/user_cases.hpp"
#include "core/system/deadline.hpp"
#include "core/system/inspect.hpp"
#include "core/system/text.hpp"
#include "fixtures/journal/journal.hpp"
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
  const auto runOnce = [&] {
    executor.placeAll(initial);
    executor.run();
    for (size_t i = 0; i < subject.arguments.size(); ++i) {
      if (!subject.arguments[i].ownsMemory()) continue;
      const Bytes output = executor.contentsOf(i);
      if (seen[i].insert(output == initial(i) ? "" : digest(output)).second && output != initial(i))
        recording.store(output);
    }
  };
  // The first run may include a part of the build.
  runOnce();
  double spent = 0;
  for (int runs = 1; runs < kFewestRuns || (runs < kMostRuns && spent < kEnoughTime); ++runs)
    spent += secondsOf(runOnce);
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
