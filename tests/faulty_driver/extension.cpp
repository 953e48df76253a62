// Faults of extensions that the real driver has.
#include "tests/faulty_driver/extension.hpp"

#include <algorithm>
#include <set>
#include <vector>

namespace faulty {

void advertiseExtension(const std::string& name) {
  HOOK(clGetDeviceInfo, [=](auto next, cl_device_id device, cl_device_info asked, auto... result) {
    if (asked != CL_DEVICE_EXTENSIONS && asked != CL_DEVICE_EXTENSIONS_WITH_VERSION)
      return next(device, asked, result...);
    size_t size = 0;
    next(device, asked, 0, nullptr, &size);
    std::string list(size, '\0');
    next(device, asked, size, list.data(), nullptr);
    if (asked == CL_DEVICE_EXTENSIONS) return answerText(name + " " + list.substr(0, size - 1), result...);
    cl_name_version added{CL_MAKE_VERSION(1, 0, 0), {}};
    name.copy(added.name, sizeof added.name - 1);
    return answer(list.append(reinterpret_cast<const char*>(&added), sizeof added), result...);
  });
}

void provideFunctions(const std::map<std::string, void*>& functions) {
  HOOK(clGetExtensionFunctionAddressForPlatform, [=](auto next, cl_platform_id platform, const char* name) {
    return functions.contains(name) ? functions.at(name) : next(platform, name);
  });
}

namespace {

// Like HOOK, for a function of an extension. Each `Replacement` is a lambda without captures.
template <class... Parameters, class Replacement>
void hookExtension(const std::string& function, Replacement) {
  static cl_int (*original)(Parameters...) = nullptr;
  HOOK(clGetExtensionFunctionAddressForPlatform, [=](auto next, cl_platform_id platform, const char* name) {
    void* address = next(platform, name);
    if (name != function || address == nullptr) return address;
    original = reinterpret_cast<decltype(original)>(address);
    return reinterpret_cast<void*>(
        +[](Parameters... all) -> cl_int { return Replacement()(original, all...); });
  });
}

void hookReplay(auto replacement) {
  hookExtension<cl_uint, cl_command_queue*, void*, cl_uint, const cl_event*, cl_event*>(
      "clEnqueueCommandBufferKHR", replacement);
}

FAULT(extension_function_missing) { provideFunctions({{argument, nullptr}}); }

FAULT(extension_macro_missing) {
  rewriteSource([=](const std::string& source) { return "#undef " + argument + "\n" + source; });
}

FAULT(replay_ignores_wait_list) {
  hookReplay([](auto next, cl_uint count, auto queues, void* commands, cl_uint, auto, cl_event* event) {
    return next(count, queues, commands, 0, nullptr, event);
  });
}

FAULT(replay_ignores_other_queue) {
  hookReplay([](auto next, cl_uint, auto, auto... rest) { return next(0, nullptr, rest...); });
}

FAULT(only_first_replay_runs) {
  hookReplay(
      [](auto next, cl_uint count, auto queues, void* commands, cl_uint waits, auto list, cl_event* event) {
        static std::set<void*> replayed;
        const bool runs = replayed.insert(commands).second || event != nullptr;
        return runs ? next(count, queues, commands, waits, list, event) : CL_SUCCESS;
      });
}

FAULT(only_first_update_is_applied) {
  hookExtension<void*, cl_uint, const cl_uint*, const void**>(
      "clUpdateMutableCommandsKHR", [](auto next, void* commands, cl_uint count, auto... lists) {
        return next(commands, std::min(count, 1U), lists...);
      });
}

FAULT(suggested_local_size_is_one) {
  hookExtension<cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*, size_t*>(
      "clGetKernelSuggestedLocalWorkSizeKHR",
      [](auto, auto, auto, cl_uint axes, auto, auto, size_t* suggested) {
        std::fill_n(suggested, axes, 1);
        return CL_SUCCESS;
      });
}

FAULT(image_of_sub_buffer_starts_at_parent) {
  HOOK(clCreateImage, [](auto next, cl_context context, auto flags, auto format, const cl_image_desc* given,
                         auto... rest) {
    cl_image_desc description = *given;
    cl_mem parent = nullptr;
    if (given->buffer != nullptr)
      real().clGetMemObjectInfo(given->buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, nullptr);
    if (parent != nullptr) description.buffer = parent;
    return next(context, flags, format, &description, rest...);
  });
}

FAULT(float_atomic_max_is_min) {
  rewriteSource(
      [](const std::string& source) { return replaced(source, "atomic_fetch_max", "atomic_fetch_min"); });
}

FAULT(float_atomic_add_returns_new_value) {
  rewriteSource([](const std::string& source) {
    return replaced(source, "? atomic_fetch_add_explicit(", "? operand + atomic_fetch_add_explicit(");
  });
}

FAULT(atom_max_is_signed) {
  rewriteSource([](const std::string& source) {
    return replaced(source, "atom_max(&out[i % 3], x)", "atom_max((global int*)&out[i % 3], (int)x)");
  });
}

FAULT(kernel_clock_stands_still) {
  rewriteSource([](const std::string& source) { return replaced(source, "READ()", "7"); });
}

// No fault: queues take the hints, and ignore them.
FAULT(offers_queue_hints) {
  for (const char* name : {"cl_khr_create_command_queue", "cl_khr_priority_hints", "cl_khr_throttle_hints"})
    advertiseExtension(name);
  static std::map<cl_command_queue, std::string> givenLists;
  HOOK(clCreateCommandQueueWithProperties, [=](auto next, cl_context context, cl_device_id device,
                                               const cl_queue_properties* list, cl_int* errcode) {
    std::vector<cl_queue_properties> kept;
    size_t length = 0;
    for (; list != nullptr && list[length] != 0; length += 2) {
      const bool isHint = list[length] == CL_QUEUE_PRIORITY_KHR || list[length] == CL_QUEUE_THROTTLE_KHR;
      if (!isHint) kept.insert(kept.end(), &list[length], &list[length + 2]);
      if (isHint && argument == "hint_ends_list") break;
    }
    kept.push_back(0);
    cl_command_queue made = next(context, device, kept.data(), errcode);
    givenLists[made] =
        list == nullptr ? "" : std::string(reinterpret_cast<const char*>(list), (length + 1) * sizeof *list);
    return made;
  });
  HOOK(clGetCommandQueueInfo, [](auto next, cl_command_queue queue, cl_uint name, auto... result) {
    const bool isKnown = name == CL_QUEUE_PROPERTIES_ARRAY && givenLists.contains(queue);
    return isKnown ? answer(givenLists.at(queue), result...) : next(queue, name, result...);
  });
  provideFunctions({{"clCreateCommandQueueWithPropertiesKHR",
                     reinterpret_cast<void*>(planted().clCreateCommandQueueWithProperties)}});
}

}  // namespace
}  // namespace faulty
