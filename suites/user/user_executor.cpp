#include "suites/user/user_executor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/casefile/kernel_case.hpp"
#include "core/functions/functions.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"
#include "fixtures/api/checked.hpp"
#include "fixtures/device/contexts.hpp"
#include "fixtures/journal/journal.hpp"
#include "fixtures/kernel/build.hpp"
#include "fixtures/kernel/program.hpp"
#include "fixtures/trace/trace.hpp"
#include "suites/user/inspection.hpp"

namespace clgate::user {
namespace {

// Source does not go through program(), which must be told all of its kernels.
cl::Program builtOnPath(const KernelCase& subject, BuildPath path) {
  if (path == BuildPath::il || !subject.source) {
    std::ranges::for_each(subject.module->needs, require);
    return program(subject.module->words, subject.options).handle;
  }
  const Source source{*subject.source};
  if (path == BuildPath::link) return compileAndLink(context(), source, subject.options);
  cl::Program made = buildFromSource(sharedContext(WhichContext::primary), source, subject.options);
  if (path == BuildPath::binary) return buildFromBinary(context(), binaryOf(made));
  return made;
}

// Takes the last call's failure back, as it may be the case's mistake.
bool isRefused(std::initializer_list<cl_int> codes) {
  const bool refused = tolerate(codes);
  trace::demandCodes({CL_SUCCESS});
  return refused;
}

}  // namespace

UserExecutor::UserExecutor(const KernelCase& described, BuildPath path, const Recording& recording)
    : Executor(described), recording_(recording) {
  ownProgram = builtOnPath(subject, path);
  if (subject.steps.empty()) return;
  parameters_ = subject.module ? subject.module->kernels : inspect(subject);
  std::vector<std::string> found;
  // A driver may crash on a value that it takes for a buffer, so this comes before any call that could
  // refuse.
  if (parameters_ && !recording.passedUnchanged()) {
    for (const Step& step : subject.steps)
      std::ranges::move(misfits(subject, step, *parameters_), std::back_inserter(found));
  }
  if (!found.empty()) blameCase(fmt::format("{}", fmt::join(found, "\n")));
  createKernels(ownProgram);
}

const Parameter* UserExecutor::parameterOf(const Step& step, size_t position) const {
  if (!parameters_ || !parameters_->contains(step.kernel)) return nullptr;
  const auto& all = parameters_->at(step.kernel);
  return position < all.size() ? &all[position] : nullptr;
}

Parameter UserExecutor::useOf(size_t argument) const {
  Parameter use;
  for (const Step& step : subject.steps) {
    for (size_t i = 0; i < step.arguments.size(); ++i) {
      const Parameter* parameter = parameterOf(step, i);
      if (step.arguments[i] != argument || parameter == nullptr) continue;
      use.isConstant = use.isConstant || parameter->isConstant;
      use.readsImage = use.readsImage || parameter->readsImage;
      use.writesImage = use.writesImage || parameter->writesImage;
    }
  }
  return use;
}

void UserExecutor::kernelCreated(const Step& step, const cl::Kernel& kernel) {
  if (isRefused({CL_INVALID_KERNEL_NAME}))
    refuse(fmt::format("clCreateKernel returned CL_INVALID_KERNEL_NAME for \"{}\"", step.kernel),
           parameters_.has_value());
  must(kernel());
  if (subject.onlyBuilds) return;
  const cl_uint taken = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
  if (taken != step.arguments.size()) {
    const cl_uint given = step.arguments.size();
    trace::rejectAnswer(trace::bytesAt(&given, sizeof given), sizeof given);
    refuse(fmt::format("by CL_KERNEL_NUM_ARGS {} takes {}, and is given {}", step.kernel,
                       counted(taken, "argument"), step.arguments.size()),
           parameters_.has_value());
  }
  if (!recording_.passedUnchanged()) checkRequiredGroup(step, kernel);
}

void UserExecutor::checkRequiredGroup(const Step& step, const cl::Kernel& kernel) const {
  const auto required =
      queryAll<size_t>(clGetKernelWorkGroupInfo, kernel(), device().id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  auto given = step.local;
  given.resize(3, 1);
  if (required.empty() || required[0] == 0 || (!step.local.empty() && given == required)) return;
  blameCase(fmt::format("{} has reqd_work_group_size({}), which \"local\" must repeat", step.kernel,
                        fmt::join(required, ", ")));
}

void UserExecutor::argumentPassed(const Step& step, size_t position, cl_int code) {
  if (!isRefused({CL_INVALID_ARG_INDEX, CL_INVALID_ARG_SIZE, CL_INVALID_ARG_VALUE, CL_INVALID_MEM_OBJECT,
                  CL_INVALID_SAMPLER}))
    return;
  const Argument& argument = subject.arguments[step.arguments[position]];
  const Parameter* parameter = parameterOf(step, position);
  const auto what =
      fmt::format("clSetKernelArg returned {} for argument {} of {}", codeName(code), position, step.kernel);
  // Neither a module nor the driver's description is read for a struct's size.
  const bool sizeIsKnown = argument.kind != Kind::scalar || (parameter != nullptr && parameter->type);
  if (!sizeIsKnown && !recording_.passedUnchanged()) {
    blameCase(
        fmt::format("{}, which is given {} bytes\na struct's size includes its padding, also at the end",
                    what, argument.bytes()));
  }
  refuse(what, parameter != nullptr && parameter->kinds.size() == 1);
}

void UserExecutor::requireGroups(const Step& step, const cl::Kernel& kernel) {
  requireLimit("work_group_size", step.groupItems());
  requireLimit("local_memory_bytes",
               query<cl_ulong>(clGetKernelWorkGroupInfo, kernel(), device().id, CL_KERNEL_LOCAL_MEM_SIZE));
  largestGroup_ = largestGroupOf(kernel);
}

// NVIDIA's driver runs larger groups than it advertises for a kernel, and applications rely on that. So such
// a launch is tried, and is unsupported only where it is refused.
void UserExecutor::launched(const Step& step) {
  if (step.groupItems() > largestGroup_ && tolerate({CL_INVALID_WORK_GROUP_SIZE, CL_OUT_OF_RESOURCES})) {
    unsupported(fmt::format("work-groups of {} items for {}", step.groupItems(), step.kernel));
  }
}

void UserExecutor::refuse(const std::string& what, bool isDescribed) const {
  const char* witness =
      isDescribed ? "the case agrees with the driver's own description of the kernel" : nullptr;
  if (subject.module) witness = "the case agrees with its SPIR-V module";
  if (recording_.passedUnchanged()) witness = "the unchanged case passed in the baseline";
  if (witness == nullptr) blameCase(what);
  abandon({.message = fmt::format("{}; {}", what, witness), .signature = kRefusedSignature, .cause = what});
}

void UserExecutor::blameCase(const std::string& what) const {
  recording_.keepRefused();
  notRun(std::string(kMistake) + what);
}

}  // namespace clgate::user
