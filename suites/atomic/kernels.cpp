#include "suites/atomic/kernels.hpp"

#include "core/values/host_data.hpp"
#include "fixtures/trace/kernel_results.hpp"

namespace clgate::atomic {
namespace {

constexpr size_t kAtomicGroupItems = 64;

// A function has a row of objects in each address space, as long as the range. Each work-item calls it on
// the one at its `slot` in its group's part of the row, or in the first group's.
constexpr const char* kAtomicBody = R"(
  const size_t items = get_global_size(0), item = get_global_id(0), lane = get_local_id(0);
  const uint slot = $SLOT;
  local $A tile[$COUNT * $GROUP];
  slots[item] = slot;
  for (uint f = 0; f < $COUNT; ++f) {
    volatile local $A* p = tile + f * $GROUP + lane;
    const $T v = in[(3 * f + 2) * items + item];
    (void)v;
    $INITIALIZE;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
$CALLS
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint f = 0; f < $COUNT; ++f) {
    volatile local $A* p = tile + f * $GROUP + lane;
    out[(5 * f + 4) * items + item] = $READ;
  }
)";

constexpr const char* kAtomicCall = R"(  $OPEN
    volatile $SPACE $A* p = $OBJECTS + slot;
    $T x = in[3 * $F * items + item], y = in[(3 * $F + 1) * items + item], r;
    int ok = 0;
    (void)x, (void)y;
    $STATEMENT
    out[$ROW * items + item] = r;
    out[($ROW + 1) * items + item] = ok;
  }
)";

bool spansGroups(const Contention& contention, const AtomicFunction& function, bool inLocal) {
  return !inLocal && contention.sharers == Sharers::device &&
         function.statement.find("barrier") == std::string::npos;
}

// A CPU's threads meet on an object only in a long launch, which additions get in every tier.
bool launchesLong(const Contention& contention) {
  return contention.functions.size() == 1 && contention.functions[0].operation == Operation::add &&
         contention.sharers == Sharers::device;
}

std::string atomicCalls(const Contention& contention, size_t firstRow) {
  std::string calls;
  for (size_t f = firstRow; const AtomicFunction& function : contention.functions) {
    for (const bool inLocal : {false, true}) {
      const char* objects = inLocal ? "tile + $F * $GROUP"
                            : spansGroups(contention, function, false)
                                ? "objects + $F * items"
                                : "objects + $F * items + (item - lane)";
      const char* space = inLocal ? "local" : "global";
      calls += withSlots(kAtomicCall, {{"$OPEN", openBlock("row$ROW")},
                                       {"$SPACE", contention.genericPointers ? "" : space},
                                       {"$OBJECTS", objects},
                                       {"$STATEMENT", function.statement},
                                       {"$ROW", std::to_string(5 * f + (inLocal ? 2 : 0))},
                                       {"$F", std::to_string(f)},
                                       {"$GROUP", std::to_string(kAtomicGroupItems)},
                                       {"$A", contention.type.object},
                                       {"$T", contention.type.value}});
    }
    ++f;
  }
  return calls;
}

KernelText atomicText(const Contention& contention) {
  const AtomicType& type = contention.type;
  const char* slot = contention.sharers == Sharers::subGroup ? "get_sub_group_id() % $GROUP" : "lane % 8";
  return {{"global " + type.object + "* objects", "global " + type.value + "* out", "global uint* slots",
           "global const " + type.value + "* in"},
          withSlots(kAtomicBody, {{"$SLOT", slot},
                                  {"$INITIALIZE", contention.initialize},
                                  {"$READ", contention.read},
                                  {"$GROUP", std::to_string(kAtomicGroupItems)},
                                  {"$A", type.object},
                                  {"$T", type.value}}),
          [=](size_t firstRow) { return atomicCalls(contention, firstRow); },
          contention.functions.size(),
          contention.functions.size() == 1 && !launchesLong(contention)};
}

Scalar scalarOnDevice(const AtomicType& type) {
  if (!type.pointerSized || device().info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 64) return type.scalar;
  return type.scalar.isSigned() ? kInt : kUint;
}

size_t contendingGroups(const Contention& contention, bool thorough) {
  if (launchesLong(contention)) return thorough ? 1024 : 128;
  return thorough ? 32 : 3;
}

void expectSerial(const std::string& check, const AtomicFunction& function, const Scalar& type,
                  const std::map<size_t, AtomicHistory>& histories) {
  bool anySucceeded = false;
  FailureSize size{.signature = check + ": wrong values", .total = histories.size()};
  std::string first;
  for (const auto& [object, history] : histories) {
    anySucceeded = anySucceeded || std::ranges::any_of(history.calls, &AtomicCall::succeeded);
    const std::string error = atomicError(function.operation, type, history);
    if (!error.empty() && ++size.wrong == 1) first = fmt::format("{}, object {}: {}", check, object, error);
  }
  if (size.wrong > 0) return journal::fail(size, first, function.name + ": wrong values");
  if (function.operation == Operation::compareWeak && !anySucceeded) {
    journal::fail(Failure::plain(check + ": no call succeeded"));
  }
}

// Tells reproducers what was wrong. `lasts` has the objects' final values, and `returns` what their calls
// returned.
void traceFaults(Operation operation, const Scalar& type, const std::map<size_t, AtomicHistory>& histories,
                 trace::Bytes lasts, trace::Bytes returns) {
  for (const auto& [object, history] : histories) {
    if (atomicError(operation, type, history).empty()) continue;
    const auto right = finalValue(operation, type, history);
    if (right && *right != history.last) return trace::rejectValue(type, lasts, object, *right);
    trace::rejectBytes(lasts, "");
    trace::rejectBytes(returns, "");
  }
}

void checkContention(const Contention& contention, const BuiltKernel& built) {
  const Scalar type = scalarOnDevice(contention.type);
  // For a reproducer, each object gets one call, whose results are then the same in every run.
  const size_t items = trace::cutting ? 8 : contendingGroups(contention, built.thorough) * kAtomicGroupItems;
  std::vector<Bits> in;
  std::vector<Bits> firsts;
  for (const AtomicFunction& function : contention.functions) {
    const auto rows = atomicOperands(function.operation, type, items);
    for (const auto& row : rows) in.insert(in.end(), row.begin(), row.end());
    firsts.insert(firsts.end(), rows.back().begin(), rows.back().end());
  }
  const Column allIn = built.place.padded(packed(type, in), 3 * items);
  Column objects = built.place.padded(packed(type, firsts), items);
  Column out = built.place.padded(poisoned(type, 5 * firsts.size()), 5 * items);
  auto slots = poisoned<cl_uint>(items);
  built.launch()
      .global(items)
      .local(std::min(items, kAtomicGroupItems))
      .run(objects.bytes, out.bytes, slots, allIn.bytes);
  if (built.onlyLaunches) return;

  for (size_t f = 0; f < contention.functions.size(); ++f) {
    const AtomicFunction& function = contention.functions[f];
    const size_t row = built.place.firstRow + f;
    for (const bool inLocal : {false, true}) {
      const bool spans = spansGroups(contention, function, inLocal);
      const Column& lasts = inLocal ? out : objects;
      const size_t lastAt = (inLocal ? 5 * row + 4 : row) * items;
      const size_t returnedAt = (5 * row + (inLocal ? 2 : 0)) * items;
      std::map<size_t, AtomicHistory> histories;
      for (size_t item = 0; item < items; ++item) {
        const size_t object = (spans ? 0 : item - item % kAtomicGroupItems) + slots[item] % kAtomicGroupItems;
        AtomicHistory& history = histories[object];
        history.first = firsts[f * items + object];
        history.last = lasts[lastAt + object];
        history.calls.push_back({in[3 * f * items + item], in[(3 * f + 1) * items + item],
                                 out[returnedAt + item], out[returnedAt + items + item] != 0});
      }
      if (trace::active) {
        traceFaults(function.operation, type, histories, lasts.bytesAt(lastAt, items),
                    out.bytesAt(returnedAt, 2 * items));
      }
      expectSerial(
          fmt::format("{} on a {} {}", function.name, inLocal ? "local" : "global", contention.type.object),
          function, type, histories);
    }
  }
}

}  // namespace

TableKernel contended(std::string name, const std::function<Contention()>& describe) {
  return {std::move(name), [describe] { return atomicText(describe()); },
          [describe](const BuiltKernel& built) { checkContention(describe(), built); }};
}

}  // namespace clgate::atomic
