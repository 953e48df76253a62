#include "suites/limit/kernel_limits.hpp"

#include "suites/limit/loads.hpp"
#include "suites/suite.hpp"

namespace clgate::limit_cases {
namespace {

// No device advertises its private memory. This much is common in kernels that sort or hash.
constexpr size_t kPrivateBytes = 4096;
// Some drivers advertise most of their memory for these. buffers.cpp has a constant buffer in full.
constexpr size_t kMostCheckedBytes = 16 << 20;
constexpr size_t kMostTableBytes = 1 << 20;

// The specification allows 128 arguments at the least CL_DEVICE_MAX_PARAMETER_SIZE, and never more than 255.
size_t mostArguments() { return std::min<size_t>(advertised("argument_bytes") / sizeof(cl_ulong), 255); }

size_t widestGroup() { return std::min(advertised("work_group_size"), advertised("work_item_size_0")); }
size_t localMemory() { return advertised("local_memory_bytes"); }

size_t imageLimit(const std::string& limit) {
  require("images");
  // For reads without a sampler.
  requireVersion(120);
  return advertised(limit);
}

size_t readWriteImages() {
  return usedLimit("read_write_images", CLGATE_INFO(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS), mostArguments());
}

size_t pipeArguments() { return usedLimit("pipes", CLGATE_INFO(CL_DEVICE_MAX_PIPE_ARGS), mostArguments()); }

size_t globalVariableBytes() {
  requireVersion(200);
  if (device().version >= 300) require("__opencl_c_program_scope_global_variables");
  const size_t bytes = std::min(device().info<size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE), kMostCheckedBytes);
  recordAmount("a CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", bytes);
  return bytes;
}

size_t printfBytes() {
  requireVersion(120);
  return std::min(advertised("printf_bytes"), kMostCheckedBytes);
}

void loadLargestGroup(LoadedKernel& loaded, size_t) { loaded.groupChoice = GroupChoice::largest; }
void loadDriversGroup(LoadedKernel& loaded, size_t) { loaded.groupChoice = GroupChoice::drivers; }
void loadRequiredGroup(LoadedKernel& loaded, size_t items) {
  loaded.groupChoice = GroupChoice::required;
  // A kernel may take any number of work-items fewer than its device.
  loaded.requiredGroupItems = loaded.attempt.isLast ? 1 : items;
}

// The limits' values. Where they would need more arguments than a kernel may have, the largest give way.
std::vector<size_t> amountsThatFit(const std::vector<KernelLimit>& limits) {
  std::vector<size_t> amounts;
  // The first is the output buffer.
  size_t arguments = 1;
  for (const KernelLimit& limit : limits) {
    amounts.push_back(limit.value());
    if (limit.countsArguments) amounts.back() = std::min(amounts.back(), mostArguments());
    arguments += limit.arguments + (limit.countsArguments ? amounts.back() : 0);
  }
  for (; arguments > mostArguments(); --arguments) {
    size_t* largest = nullptr;
    for (size_t i = 0; i < limits.size(); ++i) {
      if (limits[i].countsArguments && (largest == nullptr || amounts[i] > *largest)) largest = &amounts[i];
    }
    if (largest == nullptr || *largest <= 1) unsupported(fmt::format("{} arguments", arguments));
    --*largest;
  }
  return amounts;
}

}  // namespace

const std::vector<KernelLimit>& kernelLimits() {
  constexpr unsigned kGroupMemory = kLocalMemory | kPrivateMemory;
  // clang-format off
  static const std::vector<KernelLimit> limits{
      {"group", kEveryResource, widestGroup, loadLargestGroup},
      {"required_group", kGroupMemory, widestGroup, loadRequiredGroup, 0, false, "group"},
      {"drivers_group", kGroupMemory, widestGroup, loadDriversGroup, 0, false, "group"},
      {"private_array", kPrivateMemory, [] { return kPrivateBytes; }, loadPrivateArray},
      {"local_arguments", kLocalPadding, mostArguments, loadLocalArguments, 0, true},
      {"local_array", kLocalMemory, localMemory, loadLocalArray, 0, false, "local"},
      {"local_argument", kGroupMemory, localMemory, loadLocalArgument, 1, false, "local"},
      {"local_both", kLocalMemory | kLocalPadding, localMemory, loadLocalArrayAndArguments, 2, false, "local"},
      {"constant_buffer", kConstantMemory,
       [] { return std::min(advertised("constant_buffer_bytes"), kMostCheckedBytes); }, loadConstantBuffer, 1},
      {"constant_table", kConstantMemory,
       [] { return std::min(advertised("constant_buffer_bytes"), kMostTableBytes); }, loadConstantTable},
      {"constant_arguments", kConstantMemory, [] { return advertised("constant_arguments"); }, loadConstantArguments, 0, true},
      {"global_variable", kHiddenArguments, globalVariableBytes, loadGlobalVariable},
      {"printf", kHiddenArguments, printfBytes, loadPrintf},
      {"read_images", kImageSlots, [] { return imageLimit("read_image_arguments"); }, loadReadImages, 0, true},
      {"write_images", kImageSlots, [] { return imageLimit("write_image_arguments"); }, loadWriteImages, 0, true, "written"},
      {"read_write_images", kImageSlots, readWriteImages, loadReadWriteImages, 0, true, "written"},
      {"samplers", kImageSlots, [] { return imageLimit("samplers"); }, loadSamplers, 1, true},
      {"pipes", kArgumentSpace, pipeArguments, loadPipeArguments, 0, true},
      {"buffer_arguments", kArgumentSpace, mostArguments, loadBufferArguments, 0, true},
      {"value_arguments", kArgumentSpace, mostArguments, loadValueArguments, 0, true},
      {"argument_bytes", kArgumentSpace | kConstantMemory | kHiddenArguments | kLocalMemory,
       [] { return advertised("argument_bytes"); }, loadStructArgument, 1},
  };
  // clang-format on
  return limits;
}

void useTogether(const std::vector<KernelLimit>& limits) {
  const std::vector<size_t> amounts = amountsThatFit(limits);
  // The cases that lose the same share are then one finding.
  const std::string what = limits.size() == 1 ? limits[0].name : "limits together";
  useMostThatRuns(what, [&](const Attempt& attempt) {
    LoadedKernel loaded{attempt};
    for (size_t i = 0; i < limits.size(); ++i) limits[i].load(loaded, attempt.of(amounts[i]));
    loaded.run();
  });
}

}  // namespace clgate::limit_cases
