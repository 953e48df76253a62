#include "suites/atomic/operations.hpp"

#include <fmt/format.h>

#include <set>

#include "core/values/operands.hpp"
#include "suites/atomic/serial_order.hpp"

namespace clgate::atomic {
namespace {

constexpr size_t kShownAtomicCalls = 4;

bool comparesFirst(Operation operation) {
  using enum Operation;
  return operation == compareExchange || operation == compareStrong || operation == compareWeak;
}

Bits storedBy(Operation operation, const Scalar& type, const AtomicCall& call) {
  const Bits old = call.returned;
  switch (operation) {
    case Operation::add:
      return (old + call.x) & type.mask();
    case Operation::sub:
      return (old - call.x) & type.mask();
    case Operation::inc:
      return (old + 1) & type.mask();
    case Operation::dec:
      return (old - 1) & type.mask();
    case Operation::min:
      return type.integer(call.x) < type.integer(old) ? call.x : old;
    case Operation::max:
      return type.integer(call.x) > type.integer(old) ? call.x : old;
    case Operation::bitAnd:
      return old & call.x;
    case Operation::bitOr:
      return old | call.x;
    case Operation::bitXor:
      return old ^ call.x;
    case Operation::compareExchange:
      return old == call.y ? call.x : old;
    case Operation::compareStrong:
    case Operation::compareWeak:
      return call.succeeded ? call.x : old;
    case Operation::load:
      return call.y == 0 ? call.x : old;
    case Operation::testAndSet:
      return 1;
    default:
      return call.x;
  }
}

// Every value that is seen must be one that the first `storing` calls stored.
std::string storeError(const Scalar& type, const AtomicHistory& history, size_t storing) {
  std::set<Bits> stored;
  for (size_t i = 0; i < storing; ++i) stored.insert(history.calls[i].x);
  std::vector<Bits> seen{history.last};
  for (const AtomicCall& call : history.calls) seen.push_back(call.returned);
  for (const Bits value : seen) {
    if (!stored.contains(value)) return fmt::format("it held {}, which no call stored", type.shown(value));
  }
  return "";
}

std::string orderError(Operation operation, const Scalar& type, const AtomicHistory& history) {
  std::vector<Change> changes;
  for (const AtomicCall& call : history.calls) {
    const bool equal = call.returned == call.y;
    // Only the weak kind may fail for no reason.
    if ((operation == Operation::compareStrong && call.succeeded != equal) ||
        (operation == Operation::compareWeak && call.succeeded && !equal)) {
      return fmt::format("a call that expected {} found {}, and returned {}", type.shown(call.y),
                         type.shown(call.returned), call.succeeded);
    }
    changes.push_back({call.returned, storedBy(operation, type, call)});
  }
  // A flag that is set may hold anything but 0.
  const Bits last = operation == Operation::testAndSet ? Bits{history.last != 0} : history.last;
  const auto stray = unexplainedValue(history.first, last, changes);
  return stray ? fmt::format("no order of the calls explains the value {}", type.shown(*stray)) : "";
}

}  // namespace

std::optional<Bits> finalValue(Operation operation, const Scalar& type, const AtomicHistory& history) {
  if (operation > Operation::bitXor) return std::nullopt;
  Bits value = history.first;
  for (const AtomicCall& call : history.calls)
    value = storedBy(operation, type, {.x = call.x, .returned = value});
  return value;
}

std::array<std::vector<Bits>, 3> atomicOperands(Operation operation, const Scalar& type, size_t count) {
  auto xs = ordinaryValues(type, count, 1);
  auto ys = ordinaryValues(type, count, 2);
  auto firsts = ordinaryValues(type, count, 3);
  const std::array<Bits, 7> edges{
      type.topBit() - 3, type.topBit() + 3, type.mask() - 2, 3, 0xFFFFFFFD, 0x100000003, 0};
  // So that many comparisons succeed, and the others fail by one bit at either end.
  const std::array<Bits, 3> alike{xs[0], xs[0] ^ 1, xs[0] ^ type.topBit()};
  for (size_t i = 0; i < count; ++i) {
    auto [x, y, first] = std::tie(xs[i], ys[i], firsts[i]);
    if (operation == Operation::bitAnd) {
      x |= y;
    } else if (operation == Operation::bitOr) {
      x &= y;
    } else if (operation == Operation::load) {
      y = (y & 1) == 0 ? 0 : y;
    } else if (operation == Operation::testAndSet) {
      first = 0;
    } else if (comparesFirst(operation)) {
      for (Bits* value : {&x, &y, &first}) *value = alike[*value % alike.size()];
    } else if (!type.isReal() && i % 8 < edges.size()) {
      first = edges[i % 8] & type.mask();
    }
  }
  return {xs, ys, firsts};
}

std::string atomicError(Operation operation, const Scalar& type, const AtomicHistory& history) {
  std::string error = operation == Operation::store  ? storeError(type, history, history.calls.size())
                      : operation == Operation::init ? storeError(type, history, 1)
                                                     : orderError(operation, type, history);
  if (error.empty()) return error;
  error += fmt::format(". It went from {} to {} in {} calls, among them", type.shown(history.first),
                       type.shown(history.last), history.calls.size());
  for (size_t i = 0; i < std::min(kShownAtomicCalls, history.calls.size()); ++i) {
    const AtomicCall& call = history.calls[i];
    error += fmt::format("{} ({}{}) giving {}", i == 0 ? "" : ",",
                         comparesFirst(operation) ? type.shown(call.y) + ", " : "", type.shown(call.x),
                         type.shown(call.returned));
  }
  return error;
}

}  // namespace clgate::atomic
