// One command of every kind, each with an effect that shows whether it ran after an earlier write.
#pragma once

#include <map>
#include <vector>

#include "fixtures/kernel/launch.hpp"
#include "fixtures/objects/events.hpp"

namespace clgate::event_cases {

class CommandMemory;

struct CommandKind {
  enum Place { host, mapping, buffer, otherBuffer, image, otherImage, svm, otherSvm };
  // Whether the result is the earlier write's data or the command's own.
  enum Effect { passesOn, overwrites };

  const char* name;
  cl_command_type type;
  // Where the earlier write goes.
  Place subject;
  Place result;
  Effect effect;
  void (*enqueue)(CommandMemory&, const CommandSlot&);
  int firstVersion = 100;
};

const std::vector<CommandKind>& commandKinds();

// The memory of one command. Declare it before the queues that get its commands.
class CommandMemory {
 public:
  // Ends the case as unsupported where the device lacks the command.
  explicit CommandMemory(const CommandKind& kind);
  ~CommandMemory();
  CommandMemory(const CommandMemory&) = delete;
  CommandMemory& operator=(const CommandMemory&) = delete;

  // Neither flushes.
  cl::Event enqueueEarlierWrite(const cl::CommandQueue& target, const std::vector<cl_event>& waits);
  cl::Event enqueueCommand(const cl::CommandQueue& target, const std::vector<cl_event>& waits);
  // Once the command is complete.
  void expectResult();

 private:
  friend const std::vector<CommandKind>& commandKinds();

  void allocate(CommandKind::Place place);
  void mapAndOverwrite();
  void readMapping();
  cl_mem object(CommandKind::Place place) const { return objects_.at(place)(); }

  CommandKind kind_;
  std::vector<cl_uint> earlier_;
  std::vector<cl_uint> own_;
  std::vector<cl_uint> host_;
  std::map<CommandKind::Place, cl::Memory> objects_;
  std::map<CommandKind::Place, void*> shared_;
  std::optional<Launch> launch_;
  void* mapped_ = nullptr;
  size_t mappedPitch_;
};

}  // namespace clgate::event_cases
