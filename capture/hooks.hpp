// A hook stands in one entry of a dispatch table, and is given the table that leads on to the driver. The
// library's own calls go through that table too, so no hook sees them.
#pragma once

#include <CL/cl_icd.h>

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "core/functions/query.hpp"

namespace clgate::capture {

using Table = cl_icd_dispatch;

// One for each driver in a process, and one for the layer.
inline constexpr size_t kMostTables = 8;
inline std::array<Table, kMostTables> nextTables{};

// Puts itself into `table`, unless nextTables[slot] lacks its function.
using Hook = std::function<void(Table& table, size_t slot)>;
using Hooks = std::vector<Hook>;

// No failure of ours may reach the program.
void quietly(const std::function<void()>& work) noexcept;

template <auto Entry, class Handler, size_t Slot, class Result, class... Arguments>
Result enterHook(Arguments... arguments) {
  return Handler{}(nextTables[Slot], arguments...);
}

// `Handler` is a lambda without captures. It takes the next table and the call's arguments, and makes the
// call.
template <auto Entry, class Handler>
Hook replacing(Handler /*handler*/) {
  return [](Table& table, size_t slot) {
    if (nextTables.at(slot).*Entry == nullptr) return;
    [&]<size_t... Slots, class Result, class... Arguments>(std::index_sequence<Slots...>,
                                                           Result(*&entry)(Arguments...)) {
      entry = std::array{&enterHook<Entry, Handler, Slots, Result, Arguments...>...}.at(slot);
    }
    (std::make_index_sequence<kMostTables>(), table.*Entry);
  };
}

// After a call that succeeded, `Observer` gets the next table, the call's result and its arguments.
template <auto Entry, class Observer>
Hook after(Observer /*observer*/) {
  return replacing<Entry>([](const Table& next, auto... arguments) {
    const auto result = (next.*Entry)(arguments...);
    const bool succeeded = std::is_pointer_v<decltype(result)> == static_cast<bool>(result);
    if (succeeded) quietly([&] { Observer{}(next, result, arguments...); });
    return result;
  });
}

// Before a call, `Observer` gets its arguments.
template <auto Entry, class Observer>
Hook before(Observer /*observer*/) {
  return replacing<Entry>([](const Table& next, auto... arguments) {
    quietly([&] { Observer{}(arguments...); });
    return (next.*Entry)(arguments...);
  });
}

}  // namespace clgate::capture
