// What each atomic operation does, whichever function spells it.
#pragma once

#include <vector>

#include "core/values/scalar.hpp"

namespace clgate::atomic {

enum class Operation {
  add,
  sub,
  inc,
  dec,
  min,
  max,
  bitAnd,
  bitOr,
  bitXor,
  exchange,
  // Stores x where the object holds y. The strong and weak kinds also say whether they did.
  compareExchange,
  compareStrong,
  compareWeak,
  // Exchanges where y is 0, and otherwise only loads.
  load,
  // Stores x, and then loads.
  store,
  // The object is initialized with the x of its first call, and then loaded.
  init,
  testAndSet,
};

struct AtomicCall {
  Bits x;
  Bits y;
  Bits returned;
  bool succeeded;
};

// All that happened to one object.
struct AtomicHistory {
  Bits first;
  Bits last;
  std::vector<AtomicCall> calls;
};

// Values that keep the objects changing, and carry them across the type's limits: each call's x, each
// call's y, and each object's first value.
std::array<std::vector<Bits>, 3> atomicOperands(Operation operation, const Scalar& type, size_t count);

// What the object holds at the end; empty where that depends on the order of the calls.
std::optional<Bits> finalValue(Operation operation, const Scalar& type, const AtomicHistory& history);

// Empty where the calls can have happened one at a time. Otherwise what is wrong.
std::string atomicError(Operation operation, const Scalar& type, const AtomicHistory& history);

}  // namespace clgate::atomic
