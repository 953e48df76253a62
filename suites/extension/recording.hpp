// A command buffer whose commands are also applied to the host model, each time that it is replayed.
#pragma once

#include "fixtures/objects/memory/images.hpp"
#include "fixtures/objects/memory/svm.hpp"
#include "suites/extension/command_buffer.hpp"

namespace clgate::extension_cases {

// The host memory that a recording call is given is overwritten as soon as the call returns.
class Recording {
 public:
  // `subject` names what is recorded, for the signatures of failures.
  Recording(memory::Model& model, std::string subject, cl_command_queue_properties properties = 0)
      : model_(model), subject_(std::move(subject)), queue_(properties), commands_(queue_) {}

  SyncPoint copy(const memory::ModelBuffer& from, memory::Range range, const memory::ModelBuffer& to,
                 size_t toOffset, const Placement& at = {});
  SyncPoint copyRect(const memory::ModelBuffer& from, const Layout& inFrom, const memory::ModelBuffer& to,
                     const Layout& inTo, const Triple& region, const Placement& at = {});
  SyncPoint fill(const memory::ModelBuffer& buffer, memory::Range range, size_t patternSize,
                 const Placement& at = {});
  // Like memory::mixBuffers.
  SyncPoint mix(const memory::ModelBuffer& from, memory::Range range, const memory::ModelBuffer& to,
                size_t toOffset, const Placement& at = {});
  SyncPoint barrier(const Placement& at = {}) { return commands_.barrier(at); }

  // The images have the format memory::kRgbaBytes.
  void copy(const memory::ModelImage& from, const memory::Box& box, const memory::ModelImage& to,
            const Triple& toOrigin);
  void copy(const memory::ModelImage& from, const memory::Box& box, const memory::ModelBuffer& to,
            size_t offset);
  void copy(const memory::ModelBuffer& from, size_t offset, const memory::ModelImage& to,
            const memory::Box& box);
  void fill(const memory::ModelImage& image, const memory::Box& box);

  void copy(const memory::ModelSvm& from, memory::Range range, const memory::ModelSvm& to, size_t toOffset);
  void fill(const memory::ModelSvm& svm, memory::Range range, size_t patternSize);

  // Finalizes it, and replays it three times. `change` gives the objects other contents between the replays.
  void replayAround(const std::function<void()>& change);

 private:
  // Gives `record` a random pattern, which each replay then repeats over `target`.
  SyncPoint recordFill(uint8_t* target, size_t size, size_t patternSize,
                       const std::function<SyncPoint(const void*)>& record);

  memory::Model& model_;
  std::string subject_;
  ReplayQueue queue_;
  CommandBuffer commands_;
  std::vector<std::function<void()>> effects_;
};

}  // namespace clgate::extension_cases
