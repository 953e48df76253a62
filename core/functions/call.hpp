// One call of an OpenCL function, with its arguments and what it returned.
#pragma once

#include <cstdint>
#include <typeinfo>
#include <vector>

#include "core/functions/functions.hpp"

namespace clgate {

// An argument or result, with its type, so that one rule can serve every function.
struct CallValue {
  const std::type_info* type = &typeid(void);
  uintptr_t bits = 0;

  template <class T>
  static CallValue of(T value) {
    if constexpr (std::is_pointer_v<T>) {
      return {&typeid(T), reinterpret_cast<uintptr_t>(value)};
    } else {
      return {&typeid(T), static_cast<uintptr_t>(value)};
    }
  }

  template <class T>
  bool is() const {
    return *type == typeid(T);
  }

  template <class T>
  T as() const {
    return reinterpret_cast<T>(bits);  // NOLINT(performance-no-int-to-ptr): it was a pointer
  }
};

struct Call {
  const ApiFunction* function = nullptr;
  std::vector<CallValue> arguments;
  // The object or mapping, from a function that returns one.
  CallValue result;
  cl_int code = CL_SUCCESS;
  // Tells calls apart; never 0.
  uint64_t serial = 0;

  std::string_view name() const { return function->name; }

  // The argument for the parameter of that name, as a number or an address: call["size"].
  uintptr_t operator[](std::string_view parameter) const {
    return arguments[function->indexOf(parameter)].bits;
  }

  // The length of a list or of host memory, where another argument gives it; otherwise 0.
  size_t countOf(const ApiParameter& parameter) const {
    return parameter.count.empty() ? 0 : (*this)[parameter.count];
  }

  // The command has ended by the time that the call returns.
  bool isBlocking() const {
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (function->parameters[i].shape == ParameterShape::blocking) return arguments[i].bits != CL_FALSE;
    }
    return false;
  }

  // The first argument of that pointer type, or null.
  template <class T>
  T first() const {
    for (const CallValue& argument : arguments) {
      if (argument.is<T>()) return argument.as<T>();
    }
    return nullptr;
  }
};

}  // namespace clgate
