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
#include "fixtures/kernel/program.hpp"
#include "fixtures/trace/trace.hpp"
#include "suites/user/inspection.hpp"
#include "suites/user/programs.hpp"

namespace clgate::user {
namespace {

// Takes the last call's failure back, as it may be the case's mistake.
bool isRefused(std::initializer_list<cl_int> codes) {
  const bool refused = tolerate(codes);
  trace::demandCodes({CL_SUCCESS});
  return refused;
}

}  // namespace

UserExecutor::UserExecutor(const KernelCase& described, BuildPath path, const Recording& recording,
                           bool isVouchedFor)
    : Executor(described), recording_(recording) {
  const auto builtFor = [&](const CaseProgram& program) -> const cl::Program& {
    const std::string identity = identityOf(program);
    if (!ownPrograms.contains(identity)) ownPrograms.emplace(identity, builtOnPath(program, path));
    return ownPrograms.at(identity);
  };
  if (subject.steps.empty()) builtFor(subject.program);
  // A description costs a build. Images need one all the same, which says how kernels use them.
  const bool needsDescription =
      !isVouchedFor || std::ranges::count(subject.arguments, Kind::image, &Argument::kind) > 0;
  std::vector<const cl::Program*> programs;
  std::vector<std::string> found;
  for (const Step& step : subject.steps) {
    const CaseProgram& program = subject.programOf(step);
    programs.push_back(&builtFor(program));
    parameters_[&program] = needsDescription ? parametersOf(program) : nullptr;
    // A driver may crash on a value that it takes for a buffer, so this comes before any call that could
    // refuse.
    if (kernelsOf(step) == nullptr || isVouchedFor) continue;
    for (const std::string& misfit : misfits(subject, step, *kernelsOf(step))) {
      if (std::ranges::count(found, misfit) == 0) found.push_back(misfit);
    }
  }
  if (!found.empty()) blameCase(fmt::format("{}", fmt::join(found, "\n")));
  for (const cl::Program* program : programs) createKernel(*program);
}

const Parameters* UserExecutor::kernelsOf(const Step& step) const {
  return parameters_.at(&subject.programOf(step));
}

const Parameter* UserExecutor::parameterOf(const Step& step, size_t position) const {
  const Parameters* kernels = kernelsOf(step);
  if (kernels == nullptr || !kernels->contains(step.kernel)) return nullptr;
  const auto& all = kernels->at(step.kernel);
  return position < all.size() ? &all[position] : nullptr;
}

void UserExecutor::placeAll(const InitialData& initial) {
  clear();
  const auto& arguments = subject.arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].whole) continue;
    Bytes data = initial(i);
    if (arguments[i].isSeries) {
      series_[i] = {data, 0};
      data.resize(arguments[i].bytes());
    }
    place(i, {arguments[i], useOf(i), std::as_bytes(std::span(data))});
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (const auto whole = arguments[i].whole) place(i, {arguments[i], useOf(i), placed(*whole)});
  }
}

void UserExecutor::refill(const InitialData& initial) {
  for (auto& [index, series] : series_) series.second = 0;
  for (size_t i = 0; i < subject.arguments.size(); ++i) {
    if (!subject.arguments[i].ownsMemory()) continue;
    const Bytes data = initial(i);
    placed(i).write(std::as_bytes(std::span(data)));
  }
}

Bytes UserExecutor::contentsOf(size_t argument) const {
  Bytes contents(subject.arguments[argument].bytes(), '\0');
  placed(argument).read(std::as_writable_bytes(std::span(contents)), labelOf(argument));
  return contents;
}

std::string UserExecutor::labelOf(size_t argument) const {
  return fmt::format("user/{}: {}", subject.name, subject.arguments[argument].name);
}

void UserExecutor::launching(const Step& step, const cl::Kernel& kernel) {
  for (auto& [index, series] : series_) {
    if (std::ranges::count(step.arguments, index) == 0) continue;
    const size_t bytes = subject.arguments[index].bytes();
    const char* value = &series.first.at(bytes * series.second++);
    for (size_t position = 0; position < step.arguments.size(); ++position) {
      if (step.arguments[position] == index) must(clSetKernelArg(kernel(), position, bytes, value));
    }
  }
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
    refuse(step, fmt::format("clCreateKernel returned CL_INVALID_KERNEL_NAME for \"{}\"", step.kernel),
           kernelsOf(step) != nullptr);
  must(kernel());
  if (subject.onlyBuilds) return;
  const cl_uint taken = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
  if (taken != step.arguments.size()) {
    const cl_uint given = step.arguments.size();
    trace::rejectAnswer(trace::bytesAt(&given, sizeof given), sizeof given);
    refuse(step,
           fmt::format("by CL_KERNEL_NUM_ARGS {} takes {}, and is given {}", step.kernel,
                       counted(taken, "argument"), step.arguments.size()),
           kernelsOf(step) != nullptr);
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
  refuse(step, what, parameter != nullptr && parameter->kinds.size() == 1);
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

void UserExecutor::refuse(const Step& step, const std::string& what, bool isDescribed) const {
  const char* witness =
      isDescribed ? "the case agrees with the driver's own description of the kernel" : nullptr;
  if (subject.programOf(step).module) witness = "the case agrees with its SPIR-V module";
  if (recording_.passedUnchanged()) witness = "the unchanged case passed in the baseline";
  if (witness == nullptr) blameCase(what);
  abandon({.message = fmt::format("{}; {}", what, witness), .signature = kRefusedSignature, .cause = what});
}

void UserExecutor::blameCase(const std::string& what) const {
  recording_.keepRefused();
  notRun(std::string(kMistake) + what);
}

}  // namespace clgate::user
