#include "suites/memory/deletion.hpp"

#include <fmt/format.h>

#include <mutex>
#include <thread>

#include "fixtures/api/checked.hpp"
#include "fixtures/device/contexts.hpp"
#include "fixtures/journal/journal.hpp"

namespace clgate::memory {

struct Deletion::Calls {
  cl_mem object = nullptr;
  std::mutex mutex;
  // A digit for each callback that ran, or "?" for one that was given another handle.
  std::string order;

  std::string soFar() {
    const std::scoped_lock lock(mutex);
    return order;
  }
};

Deletion::Deletion(const cl::Memory& object) : calls_(std::make_shared<Calls>()) {
  requireVersion(110);
  calls_->object = object();
  struct Registration {
    std::shared_ptr<Calls> calls;
    char digit;
  };
  const auto note = [](cl_mem deleted, void* data) {
    const auto& registration = *static_cast<Registration*>(data);
    const std::scoped_lock lock(registration.calls->mutex);
    registration.calls->order += deleted == registration.calls->object ? registration.digit : '?';
  };
  for (const char digit : {'1', '2', '3'}) {
    // Never freed: a driver may call late, or twice.
    must(clSetMemObjectDestructorCallback(object(), note, new Registration{calls_, digit}));
  }
}

bool Deletion::hasBegun() const { return !calls_->soFar().empty(); }

void Deletion::expectNotYet(const std::string& reason) const {
  if (hasBegun()) abandon(Failure::plain("a destructor callback ran " + reason));
}

void Deletion::expectDone() const {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  while (calls_->soFar().size() < 3 && std::chrono::steady_clock::now() < deadline) {
    // A driver may delete objects only when it is next called.
    queue().finish();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  const std::string order = calls_->soFar();
  if (order.empty()) {
    journal::fail(Failure::plain("no destructor callback ran after the last release"));
  } else if (order != "321") {
    journal::fail(
        {.message = fmt::format("the destructor callbacks ran in the order {}, expected 321", order),
         .signature = "the destructor callbacks: wrong order or handle"});
  }
}

QueueHold::QueueHold() {
  if (!device().has("native_kernels")) return;
  holds_ = true;
  // It gives up in the end, as a driver may run it within a call of ours.
  const auto wait = [](void* argument) {
    std::atomic<bool>& holds = **static_cast<std::atomic<bool>**>(argument);
    for (int nap = 0; nap < 5000 && holds; ++nap) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    holds = false;
  };
  std::atomic<bool>* flag = &holds_;
  must(clEnqueueNativeKernel(queue()(), wait, static_cast<void*>(&flag), sizeof(void*), 0, nullptr, nullptr,
                             0, nullptr, nullptr));
}

QueueHold::~QueueHold() { open(); }

void QueueHold::open() {
  holds_ = false;
  clFinish(queue()());
}

}  // namespace clgate::memory
