// A CPU that passes for a card, and the faults of a card's hardware, imitated on the host.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <optional>

#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

cl_device_type asRealType(cl_device_type type) {
  return type == CL_DEVICE_TYPE_GPU ? CL_DEVICE_TYPE_CPU : type;
}

// At 0000:3b:00.0. With the argument "amd", it says so as ROCm does.
FAULT(is_a_card) {
  HOOK(clGetDeviceInfo, [=](auto next, cl_device_id device, cl_device_info name, auto... result) {
    if (name == CL_DEVICE_TYPE) return answerValue(cl_device_type{CL_DEVICE_TYPE_GPU}, result...);
    if (name == CL_DEVICE_HOST_UNIFIED_MEMORY) return answerValue(cl_bool{CL_FALSE}, result...);
    if (name == CL_DEVICE_GLOBAL_MEM_SIZE) return answerValue(cl_ulong{512} << 20, result...);
    if (name == CL_DEVICE_PCI_BUS_INFO_KHR)
      return answerValue(cl_device_pci_bus_info_khr{.pci_bus = 0x3b}, result...);
    if (name == CL_DEVICE_TOPOLOGY_AMD)
      return answerValue(cl_device_topology_amd{.pcie = {.type = 1, .bus = 0x3b}}, result...);
    if (name != CL_DEVICE_EXTENSIONS) return next(device, name, result...);
    std::string list(1 << 16, '\0');
    next(device, name, list.size(), list.data(), nullptr);
    list.erase(list.find('\0'));
    return answerText(list + (argument == "amd" ? " cl_amd_device_attribute_query" : " cl_khr_pci_bus_info"),
                      result...);
  });
  HOOK(clGetDeviceIDs, [](auto next, cl_platform_id platform, cl_device_type type, auto... rest) {
    return next(platform, asRealType(type), rest...);
  });
  HOOK(clCreateContextFromType, [](auto next, auto properties, cl_device_type type, auto... rest) {
    return next(properties, asRealType(type), rest...);
  });
}

// After each launch of that kernel, `changed` gives places in its first argument, whose words then have a bit
// flipped.
void flipAfter(const std::string& kernel, const std::function<std::vector<size_t>()>& changed) {
  static std::map<cl_kernel, cl_mem> firstArguments;
  HOOK(clSetKernelArg, [=](auto next, cl_kernel given, cl_uint position, size_t size, const void* value) {
    if (position == 0 && kernelName(given) == kernel)
      firstArguments[given] = *static_cast<const cl_mem*>(value);
    return next(given, position, size, value);
  });
  HOOK(clEnqueueNDRangeKernel, [=](auto next, cl_command_queue queue, cl_kernel launched, auto... rest) {
    const cl_int code = next(queue, launched, rest...);
    if (kernelName(launched) != kernel) return code;
    for (const size_t place : changed()) {
      cl_uint word = 0;
      cl_mem buffer = firstArguments.at(launched);
      real().clEnqueueReadBuffer(queue, buffer, CL_TRUE, place * sizeof word, sizeof word, &word, 0, nullptr,
                                 nullptr);
      word ^= 1U << 9;
      real().clEnqueueWriteBuffer(queue, buffer, CL_TRUE, place * sizeof word, sizeof word, &word, 0, nullptr,
                                  nullptr);
    }
    return code;
  });
}

// The argument is a kernel of card/units.cl. The word is in group 1,000 of a CPU device, and 250 of a card.
FAULT(one_group_wrong) {
  flipAfter(argument, [] { return std::vector<size_t>{64'000}; });
}

// As by a compiler that gets one value wrong. For a CPU device of up to 64 cores, with 2,048 groups of 64.
FAULT(every_eighth_group_wrong) {
  flipAfter(argument, [] {
    std::vector<size_t> places;
    for (size_t group = 3; group < 2048; group += 8) places.push_back(group * 64);
    return places;
  });
}

// Most drivers allocate at the first use.
FAULT(no_memory_for_launch) {
  HOOK(clEnqueueNDRangeKernel, [=](auto next, cl_command_queue queue, cl_kernel launched, auto... rest) {
    return kernelName(launched) == argument ? CL_MEM_OBJECT_ALLOCATION_FAILURE
                                            : next(queue, launched, rest...);
  });
}

// Groups land on other compute units from launch to launch.
FAULT(one_unit_wrong) {
  flipAfter(argument, [launches = std::make_shared<size_t>()] { return std::vector{1000 * ++*launches}; });
}

// In every so many blocks that are filled.
FAULT(one_word_wrong) {
  flipAfter("fill", [every = std::stoul(argument), fills = std::make_shared<size_t>()] {
    return ++*fills % every == 0 ? std::vector<size_t>{0x1234} : std::vector<size_t>{};
  });
}

// Tells tests/stand_in_nvml what this process holds, under another id, as a container would have it.
void holdOnCard(int64_t moreBytes) {
  static const auto file = std::filesystem::path(std::getenv("CLGATE_TEST_CARD")) / "processes/77";
  static int64_t held = 0;
  if (held == 0) std::atexit([] { std::filesystem::remove(file); });
  held = std::max<int64_t>(held, 1) + moreBytes;
  std::ofstream(file) << held;
}

int64_t bytesOfBuffer(cl_mem memory) {
  cl_mem_object_type type = 0;
  size_t bytes = 0;
  real().clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, nullptr);
  real().clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
  return type == CL_MEM_OBJECT_BUFFER ? static_cast<int64_t>(bytes) : 0;
}

// The argument names what stays on the card once it is released: buffers, images, queues or contexts.
FAULT(holds_card_memory) {
  // The program's own: the driver's count includes commands that have only just ended.
  static std::map<cl_mem, int> references;
  HOOK(clCreateBuffer, [](auto next, auto... arguments) {
    cl_mem made = next(arguments...);
    references[made] = 1;
    holdOnCard(bytesOfBuffer(made));
    return made;
  });
  HOOK(clRetainMemObject, [](auto next, cl_mem memory) {
    ++references[memory];
    return next(memory);
  });
  HOOK(clReleaseMemObject, [=](auto next, cl_mem memory) {
    if (--references[memory] == 0 && argument != "buffers") holdOnCard(-bytesOfBuffer(memory));
    return next(memory);
  });
  const auto leaking = [](auto next, auto... arguments) {
    holdOnCard(2 << 20);
    return next(arguments...);
  };
  if (argument == "images") HOOK(clCreateImage, leaking);
  if (argument == "contexts") HOOK(clCreateContext, leaking);
  if (argument != "queues") return;
  HOOK(clCreateCommandQueue, leaking);
  HOOK(clCreateCommandQueueWithProperties, leaking);
}

}  // namespace
}  // namespace faulty
