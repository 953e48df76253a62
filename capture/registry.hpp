#pragma once

#include <map>
#include <mutex>
#include <optional>

namespace clgate::capture {

// What is known of each of a program's objects of one kind. Any thread may use it.
//
// An entry outlives its object, and is replaced when the driver gives its handle to another.
template <class Handle, class State>
class Registry {
 public:
  // Never destroyed, as a program may call OpenCL while it exits.
  static Registry& instance() {
    static auto& only = *new Registry;
    return only;
  }

  void put(Handle handle, State state) {
    const std::scoped_lock lock(mutex_);
    states_.insert_or_assign(handle, std::move(state));
  }

  std::optional<State> find(Handle handle) const {
    const std::scoped_lock lock(mutex_);
    const auto found = states_.find(handle);
    return found == states_.end() ? std::nullopt : std::optional(found->second);
  }

  // `use` gets the whole map, and must not call OpenCL.
  auto with(const auto& use) {
    const std::scoped_lock lock(mutex_);
    return use(states_);
  }

 private:
  mutable std::mutex mutex_;
  std::map<Handle, State> states_;
};

}  // namespace clgate::capture
