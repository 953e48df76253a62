// A kernel in which many work-items call atomic functions on a few objects, in global and in local memory.
#pragma once

#include "fixtures/tables/kernel_table.hpp"
#include "suites/atomic/operations.hpp"

namespace clgate::atomic {

struct AtomicFunction {
  std::string name;
  Operation operation;
  // Reads the pointer p and the operands x and y. Sets r, and `ok` where a comparison reports success.
  // One that holds a barrier gets objects that no other work-group uses.
  std::string statement;
};

struct AtomicType {
  // Of the values, such as "int", and of the objects, such as "atomic_int".
  std::string value;
  std::string object;
  Scalar scalar;
  // Its width is that of the device's addresses.
  bool pointerSized = false;
};

// The work-items that share an object. In local memory they are at most a work-group.
enum class Sharers { subGroup, workGroup, device };

struct Contention {
  AtomicType type;
  std::vector<AtomicFunction> functions;
  Sharers sharers = Sharers::device;
  // How a local object *p gets the value v before the calls, and gives its value afterwards.
  std::string initialize = "*p = v";
  std::string read = "*p";
  bool genericPointers = false;
};

TableKernel contended(std::string name, const std::function<Contention()>& describe);

}  // namespace clgate::atomic
