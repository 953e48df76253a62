// The faulty driver wraps a real one and plants faults in it:
//   CLGATE_REAL_DRIVER    the real driver's library
//   CLGATE_FAULT          names, separated by commas; "name=text" gives a fault its argument
// Faults are imitated on the host. None makes a device hang or go out of bounds.
#pragma once

#include <CL/cl_icd.h>

#include <functional>
#include <string>
#include <string_view>

namespace faulty {

// The driver's own functions, without any fault.
const cl_icd_dispatch& real();
// The table that the loader calls through.
cl_icd_dispatch& planted();

cl_platform_id realPlatform();

bool registerFault(const char* name, void (*plant)(const std::string& argument));

template <auto slot, class Function>
struct Hook;

template <auto slot, class Result, class... Parameters>
struct Hook<slot, Result (*cl_icd_dispatch::*)(Parameters...)> {
  static inline auto& current = *new std::function<Result(Parameters...)>;

  static void install(auto replacement) {
    const std::function<Result(Parameters...)> next = current ? current : real().*slot;
    current = [=](Parameters... arguments) -> Result { return replacement(next, arguments...); };
    planted().*slot = [](Parameters... arguments) { return current(arguments...); };
  }
};

std::string kernelName(cl_kernel kernel);

// Answers a clGet*Info call with these bytes.
cl_int answer(std::string_view bytes, size_t size, void* value, size_t* sizeReturned);
cl_int answerText(const std::string& text, size_t size, void* value, size_t* sizeReturned);

template <class T>
cl_int answerValue(const T& given, size_t size, void* value, size_t* sizeReturned) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle
  return answer({reinterpret_cast<const char*>(&given), sizeof given}, size, value, sizeReturned);
}

// For a function that returns an object: sets errcode_ret, and gives NULL.
std::nullptr_t refuse(cl_int code, cl_int* errcode);

// Passes all source that the driver is given through `edit`.
void rewriteSource(const std::function<std::string(std::string)>& edit);
std::string replaced(std::string text, std::string_view from, std::string_view to);

}  // namespace faulty

// Replaces a function. The replacement is called with the next function, and then the arguments.
#define HOOK(function, ...) \
  faulty::Hook<&cl_icd_dispatch::function, decltype(&cl_icd_dispatch::function)>::install(__VA_ARGS__)

// Defines a fault. Its body runs once, when the driver is loaded, and may use `argument`.
#define FAULT(name)                                                          \
  void plant_##name(const std::string& argument);                            \
  const bool registered_##name = faulty::registerFault(#name, plant_##name); \
  void plant_##name([[maybe_unused]] const std::string& argument)
