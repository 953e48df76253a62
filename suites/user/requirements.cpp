#include "suites/user/requirements.hpp"

#include <fmt/format.h>

#include "core/records/user_cases.hpp"
#include "fixtures/journal/journal.hpp"
#include "suites/user/extension_names.hpp"

namespace clgate::user {
namespace {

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
  if (argument.svm != Svm::none) require(argument.svm == Svm::fine ? "svm_fine_buffer" : "svm");
}

void requireRoomFor(const Argument& argument, const Parameter& use) {
  // Guards are as wide as the device's alignment, which is far less.
  constexpr uint64_t kRoomForGuards = 1 << 16;
  if (argument.kind == Kind::scalar) requireLimit("argument_bytes", argument.bytes());
  if (argument.kind == Kind::local) requireLimit("local_memory_bytes", argument.bytes());
  if (argument.isMemory()) requireMemory("allocation_bytes", argument.bytes() + kRoomForGuards);
  if (use.isConstant) requireMemory("constant_buffer_bytes", argument.bytes());
  if (argument.kind != Kind::image) return;
  requireVersion(120);
  if (argument.image.fromBuffer) {
    if (device().info<size_t>(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE) < argument.count)
      unsupported(fmt::format("buffer images of {} pixels", argument.count));
  } else {
    for (size_t axis = 0; axis < argument.size.size(); ++axis)
      requireLimit(argument.image.limits[axis], argument.size[axis]);
  }
  requireFormatOf(argument, use);
}

}  // namespace

void requireFeatures(const KernelCase& subject) {
  std::ranges::for_each(subject.needs, requireSpeltRight);
  std::ranges::for_each(subject.needs, require);
  std::ranges::for_each(subject.arguments, requireType);
  // The host holds an output and its reference, and a CPU or an integrated GPU has its copy there too.
  requireHostMemory(subject.bytes() * (device().record.shares_host_memory ? 2 : 1));
  requireMemory("global_memory_bytes", subject.bytes());
}

void requireRoom(const UserExecutor& executor) {
  const auto& arguments = executor.subject.arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    requireRoomFor(arguments[i], executor.useOf(i));
    const auto whole = arguments[i].whole;
    if (whole && arguments[*whole].svm == Svm::none && arguments[i].origin % subBufferAlignment() != 0)
      unsupported(fmt::format("sub-buffers that start at byte {}", arguments[i].origin));
  }
}

}  // namespace clgate::user
