// What the imitations of reported faults share.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "tests/faulty_driver/fault.hpp"

namespace faulty::reported {

// One value from a clGet*Info function; zero if the query fails.
template <class T>
T ask(auto query, auto object, auto... rest) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle
  if (object != nullptr) query(object, rest..., sizeof value, &value, nullptr);
  return value;
}

// A map for several threads.
template <class Key, class Value>
class Table {
 public:
  auto with(auto use) {
    const std::lock_guard lock(mutex_);
    return use(entries_);
  }
  void put(Key key, Value value) {
    with([&](auto& all) { all[key] = value; });
  }
  std::optional<Value> get(Key key) {
    return with([&](auto& all) { return all.contains(key) ? std::optional(all[key]) : std::nullopt; });
  }
  std::optional<Value> take(Key key) {
    return with([&](auto& all) {
      auto node = all.extract(key);
      return node ? std::optional(node.mapped()) : std::nullopt;
    });
  }

 private:
  std::mutex mutex_;
  std::map<Key, Value> entries_;
};

struct SvmBlock {
  const char* base;
  size_t size;
  cl_context context;
  cl_svm_mem_flags flags;
  size_t serial;
};

// Follows the live SVM allocations. Gives a function that finds the one that a pointer lies in.
inline auto watchSvm() {
  auto* blocks = new Table<const void*, SvmBlock>;
  HOOK(clSVMAlloc, [=](auto next, cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint align) {
    static std::atomic<size_t> serial;
    void* base = next(context, flags, size, align);
    if (base != nullptr) blocks->put(base, {static_cast<char*>(base), size, context, flags, ++serial});
    return base;
  });
  HOOK(clSVMFree, [=](auto next, cl_context context, void* base) {
    blocks->take(base);
    next(context, base);
  });
  HOOK(clEnqueueSVMFree, [=](auto next, cl_command_queue queue, cl_uint count, void** bases, auto... rest) {
    for (cl_uint i = 0; bases != nullptr && i < count; ++i) blocks->take(bases[i]);
    return next(queue, count, bases, rest...);
  });
  return [=](const void* pointer) {
    return blocks->with([&](auto& all) -> std::optional<SvmBlock> {
      auto after = all.upper_bound(pointer);
      if (after == all.begin()) return {};
      const SvmBlock& block = (--after)->second;
      if (pointer >= block.base + block.size) return {};
      return block;
    });
  };
}

// Calls `action` when a buffer is destroyed.
inline void atDestruction(cl_mem memory, std::function<void()> action) {
  real().clSetMemObjectDestructorCallback(
      memory,
      [](cl_mem, void* data) {
        auto* stored = static_cast<std::function<void()>*>(data);
        (*stored)();
        delete stored;
      },
      new std::function<void()>(std::move(action)));
}

}  // namespace faulty::reported
