// Expressions whose values the language fixes. One work-item evaluates them in order.
#pragma once

#include "core/values/scalar.hpp"
#include "fixtures/tables/kernel_table.hpp"

namespace clgate::language {

struct Fact {
  std::string expression;
  // Holds every value of every scalar type.
  long double expected;
};

// Each expression is converted to `type`, and compared bit for bit. It and the statements of `setUp` may use:
//   uint one               1, which the compiler cannot know
//   global uint* scratch   64 zeros, aligned for any type
//   constant uint* given   the 64 numbers from 100 up
TableKernel facts(const std::string& name, const Scalar& type, const std::string& setUp,
                  const std::vector<Fact>& list);

}  // namespace clgate::language

// A fact that is as true in C++.
#define CLGATE_AS_ON_HOST(...)                            \
  Fact {                                                  \
#__VA_ARGS__, static_cast < long double>(__VA_ARGS__) \
  }
