#include "suites/api/error_table.hpp"

#include <future>

#include "fixtures/api/diagnosis.hpp"
#include "fixtures/trace/trace.hpp"

namespace clgate::api_cases {
namespace {

// Drivers are known to wait for ever on an event that has failed. A refusal needs no work, so a second in
// which the whole process sleeps shows that. Counting short waits, not reading a clock, gives a busy machine
// longer.
Call callWithinLimit(const ErrorRow& row, const std::shared_ptr<ValidObjects>& objects) {
  std::packaged_task<Call()> task([objects, call = row.steps.back()] {
    trace::adoptThread();
    call(*objects);
    return lastCall();
  });
  auto answer = task.get_future();
  std::thread caller(std::move(task));
  for (int second = 0; second < 10; ++second) {
    const std::clock_t before = std::clock();
    for (int nap = 0; nap < 100; ++nap) {
      if (answer.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) continue;
      caller.join();
      return answer.get();
    }
    if (std::clock() - before < CLOCKS_PER_SEC / 20) break;
  }
  // The thread keeps the objects, which the call still uses.
  caller.detach();
  abandon(
      {.message = fmt::format("{} did not return, expected {}", row.function, describeCode(row.codes.all[0])),
       .signature = fmt::format("{}: did not return", row.function),
       .cause = "a call does not return for " + row.name.substr(row.name.find('/') + 1)});
}

void releaseResult(const CallValue& result) {
  if (result.bits == 0) return;
  if (result.is<cl_context>()) clReleaseContext(result.as<cl_context>());
  if (result.is<cl_command_queue>()) clReleaseCommandQueue(result.as<cl_command_queue>());
  if (result.is<cl_mem>()) clReleaseMemObject(result.as<cl_mem>());
  if (result.is<cl_sampler>()) clReleaseSampler(result.as<cl_sampler>());
  if (result.is<cl_program>()) clReleaseProgram(result.as<cl_program>());
  if (result.is<cl_kernel>()) clReleaseKernel(result.as<cl_kernel>());
}

void expectCode(const ErrorRow& row, const ValidObjects& objects, const Call& call) {
  std::vector<cl_int> accepted = objects.alsoAccepted;
  accepted.insert(accepted.begin(), row.codes.all.begin(), row.codes.all.end());
  // Rows serve several functions, which do not all list every code.
  std::erase_if(accepted, [&](cl_int code) { return call.function->findCode(code) == nullptr; });
  if (objects.maySucceed) accepted.push_back(CL_SUCCESS);
  trace::demandCodes(accepted);
  if (std::ranges::count(accepted, call.code) > 0) return;

  std::string expected;
  for (const cl_int code : accepted) expected += (expected.empty() ? "" : " or ") + describeCode(code);
  const auto condition = row.name.substr(row.name.find('/') + 1);
  auto message = fmt::format("{} returned {} for {}, expected {}", row.function, describeCode(call.code),
                             condition, expected);
  if (call.code != CL_SUCCESS) {
    if (const auto broken = brokenCodeRule(call)) message += "; a violation: " + *broken;
  }
  const auto mistake = fmt::format("{} instead of {}", codeName(call.code), codeName(row.codes.all[0]));
  // A driver's functions often share their checks, so one condition counts as one cause.
  journal::fail({.message = message,
                 .signature = fmt::format("{}: {}", row.function, mistake),
                 .cause = fmt::format("{} for {}", mistake, condition)});
}

void requireListedVersion(const ErrorRow& row) {
  const ApiFunction& function = apiFunction(row.function);
  requireVersion(function.firstVersion);
  if (row.rule.empty()) return;
  const ListedCode& code = *function.findCode(row.codes.all[0]);
  requireVersion(code.firstVersion);
  requireAtMost(code.lastVersion);
}

}  // namespace

void provoke(const ErrorRow& row) {
  requireListedVersion(row);
  const auto objects = row.makeObjects(row.contextKind);
  for (size_t i = 0; i + 1 < row.steps.size(); ++i) row.steps[i](*objects);
  if (row.contextKind != ContextKind::withFailedEvent) row.steps.back()(*objects);
  const Call call =
      row.contextKind == ContextKind::withFailedEvent ? callWithinLimit(row, objects) : lastCall();
  if (call.name() != row.function) throw std::logic_error(row.name + " does not end in its call");

  const bool refused = call.code != CL_SUCCESS;
  if (!row.rule.empty()) {
    journal::withdraw(call.serial);
    expectCode(row, *objects, call);
  }
  objects->finishCommands(refused);
  // An object that came with an error may not be one, except for the program of a failed link.
  if (!refused || call.name() == "clLinkProgram") releaseResult(call.result);
  if (refused) objects->expectUnchanged(row.function);
}

void ErrorRows::add(const std::string& condition, ErrorRow row) {
  row.name = fmt::format("{}/{}", row.function, condition);
  if (const cl_int code = row.codes.all[0]; code != CL_SUCCESS) {
    row.rule = fmt::format("{}:{}", row.function, codeName(code));
    if (apiFunction(row.function).findCode(code) == nullptr)
      throw std::logic_error(row.rule + " is not listed");
  }
  // Drivers crash on these or accept them, which costs a worker or a context each time. Other conditions
  // cover the same codes.
  for (const char* costly : {"origin_null", "region_null", "region_width_zero", "region_depth_zero"}) {
    if (condition.ends_with(costly)) row.tier = Tier::nightly;
  }
  std::erase(row.steps, nullptr);
  push_back(std::move(row));
}

void ErrorRows::calls(const char* function, const ErrorConditions<ValidObjects>& conditions) {
  ofInvalid<ValidObjects>(function, nullptr, nullptr).with(conditions);
}

Matrix errorTable(std::initializer_list<void (*)(ErrorRows&)> tables) {
  ErrorRows rows;
  for (const auto addTo : tables) addTo(rows);
  return Matrix("api/{row}").rows(rows);
}

}  // namespace clgate::api_cases
