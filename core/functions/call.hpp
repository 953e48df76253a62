#pragma once

#include <cstdint>
#include <typeinfo>
#include <vector>

#include "core/functions/allowed_errors.hpp"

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
  const FunctionRules* function = nullptr;
  std::vector<CallValue> arguments;
  // The object or mapping, from a function that returns one.
  CallValue result;
  cl_int code = CL_SUCCESS;
  // Tells calls apart; never 0.
  uint64_t serial = 0;

  std::string_view name() const { return function->name; }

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
