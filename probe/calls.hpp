// OpenCL calls through a table of functions: the loader's exports, or a driver's own dispatch table.
#pragma once

#include <CL/cl_icd.h>

#include <string>

#include "probe/progress.hpp"

namespace clgate::probe {

template <class Function>
struct Entry {
  const char* name;
  Function function;

  // Leaves the result to the caller.
  auto attempt(auto... arguments) const {
    if (function == nullptr) fail(std::string(name) + " is missing");
    noteCall(name, false);
    const auto result = function(arguments...);
    noteCall(name, true);
    return result;
  }

  void check(cl_int code) const {
    if (code != CL_SUCCESS) fail(refusal(name, code), code);
  }

  void must(auto... arguments) const { check(attempt(arguments...)); }

  // For a function whose last parameter is errcode_ret.
  auto create(auto... arguments) const {
    cl_int code = CL_SUCCESS;
    const auto made = attempt(arguments..., &code);
    check(code);
    if (made == nullptr) fail(std::string(name) + " returned NULL and no error");
    return made;
  }

  // For the clGet*Info functions. A query that fails gives zero, or no text.
  template <class T>
  T value(auto... subject) const {
    T answer{};
    return attempt(subject..., sizeof answer, &answer, nullptr) == CL_SUCCESS ? answer : T{};
  }

  std::string text(auto... subject) const {
    constexpr size_t kMostBytes = 1 << 24;
    size_t size = 0;
    if (attempt(subject..., size_t{0}, nullptr, &size) != CL_SUCCESS || size > kMostBytes) return "";
    std::string answer(size + 1, '\0');
    attempt(subject..., size, answer.data(), nullptr);
    return answer.erase(answer.find('\0'));
  }
};

}  // namespace clgate::probe

#define CLGATE_ENTRY(table, function)                         \
  clgate::probe::Entry<decltype(cl_icd_dispatch::function)> { \
#function, (table).function                               \
  }
