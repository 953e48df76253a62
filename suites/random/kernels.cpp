// Random kernels, against the interpreter's results (docs/random-kernels.md).
#include "core/system/names.hpp"
#include "fixtures/case/worker.hpp"
#include "fixtures/random/kernel/reducer/reducer.hpp"
#include "fixtures/random/kernel/tree/features.hpp"
#include "suites/random/programs.hpp"
#include "suites/random/reduction.hpp"
#include "suites/suite.hpp"

namespace clgate::random_cases {
namespace {

using casefile::Argument;
using random_kernel::Reducer;

struct SeedRow {
  std::string name;
  Tier tier;
  std::string batch;
  std::vector<BuildPath> paths;
};

std::vector<SeedRow> seedRows() {
  std::vector<SeedRow> rows{{"*", Tier::smoke}};
  const auto addPrograms = [&](uint64_t seeds, bool isIl) {
    for (uint64_t first = 0; first < seeds; first += random::kSeedsPerProgram) {
      const BuildPath path = isIl ? BuildPath::il : fromName<BuildPath>(random::pathOf(first));
      for (const random::RandomId& id : random::batchOf({first, isIl})) {
        rows.push_back({fmt::format("{}{}", id.isProgram ? "program/" : "", id.seed),
                        id.tier().value(),
                        std::to_string(first),
                        {path}});
      }
    }
  };
  addPrograms(random::kNightlySeeds, false);
  addPrograms(random::kGateSeeds, true);
  return rows;
}

std::span<const std::byte> spanOf(const std::string& bytes) { return std::as_bytes(std::span(bytes)); }

// Bit for bit. How far off a miscompiled value is says nothing, so only their number is kept.
void compareOutput(const Argument& output, const std::string& actual) {
  const Scalar& type = output.type.scalar;
  const std::string& expected = output.expected.bytes;
  const size_t count = actual.size() / type.bytes();
  FailureSize size{.signature = "a random kernel gives wrong values", .total = count};
  std::string shown;
  for (size_t index = 0; index < count; ++index) {
    const Bits got = output.type.get(actual, index);
    const Bits wanted = output.type.get(expected, index);
    if (got != wanted && size.wrong++ < 3)
      shown += fmt::format("; [{}] is {}, expected {}", index, type.shown(got), type.shown(wanted));
  }
  if (size.wrong == 0) return;
  trace::rejectValues({spanOf(actual), spanOf(expected), type.bytes(), false, type.isSigned()});
  journal::fail(size, fmt::format("{}: {} of {} values wrong{}", output.name, size.wrong, count, shown));
}

void runAndCompare(const casefile::KernelCase& subject, const Program& built) {
  Executor executor(subject);
  executor.createKernels(built.handle);
  const casefile::Parameter use{.readsImage = true};
  for (size_t index = 0; index < subject.arguments.size(); ++index) {
    const Argument& argument = subject.arguments[index];
    if (argument.kind == casefile::Kind::image) requireFormatOf(argument, use);
    executor.place(index, {argument, use, spanOf(argument.initial.bytes)});
  }
  executor.run();
  for (size_t index = 0; index < subject.arguments.size(); ++index) {
    const Argument& argument = subject.arguments[index];
    if (!argument.expected.isGiven()) continue;
    std::string actual(argument.bytes(), '\0');
    executor.placed(index).read(std::as_writable_bytes(std::span(actual)), "a random kernel's buffer");
    compareOutput(argument, actual);
  }
}

void describe(const random_kernel::SolvedKernel& solved, const std::string& folder) {
  casefile::KernelCase subject = asCase(solved);
  journal::keep(random::kKeptFeatures, describeFeatures(solved.kernel));
  journal::keep(random::kKeptSource,
                fmt::format("// Options \"{}\", global size {}, local size {}\n{}", subject.program.options,
                            fmt::join(solved.kernel.range.global, "x"),
                            fmt::join(solved.kernel.range.local, "x"), *subject.program.source));
  // A case file would let a zero of the other sign pass.
  for (Argument& argument : subject.arguments) {
    if (!argument.expected.isGiven() || !argument.type.scalar.isReal()) continue;
    argument.count = argument.bytes();
    argument.type = {};
  }
  if (!folder.empty()) writeCase(subject, folder);
}

void takeStep(uint64_t seed, const ReductionStep& step) {
  const Reducer& reducer = reducerAfter<Reducer>(seed, step.answers, kernelOf);
  if (step.action == ReductionStep::Action::describe) return describe(reducer.best(), step.folder);
  const bool wantsCandidate = step.action == ReductionStep::Action::tryCandidate;
  if (wantsCandidate && !reducer.candidate()) return journal::keep(random::kKeptFinished, "");
  // Only the gate's own seeds have SPIR-V.
  if (buildPath() == BuildPath::il) setBuildPath(BuildPath::source);
  const auto subject = asCase(wantsCandidate ? *reducer.candidate() : reducer.best());
  runAndCompare(subject, ownProgram(subject));
}

}  // namespace

CLGATE_SUITE(RandomKernels, Case,
             Matrix(std::string(random::kKernelArea) + "{row}/{path}").tier(Tier::smoke).rows(seedRows()));

TEST_P(RandomKernels, AgreesWithTheInterpreter) {
  const auto id = orderedSeed(GetParam());
  if (id.isProgram) return buildSharedProgram(id);
  if (orderedCase.reduction) return takeStep(id.seed, *orderedCase.reduction);
  const auto subject = asCase(kernelOf(id.seed));
  runAndCompare(subject, programFor(id, subject));
}

}  // namespace clgate::random_cases
