// cl_khr_command_buffer_mutable_dispatch: an update changes what it names, from the next replay on, and
// nothing else.
#include "suites/extension/command_buffer.hpp"
#include "suites/extension/launch_probes.hpp"

namespace clgate::extension_cases {
namespace {

constexpr InfoName kUpdatableFieldsQuery{0x12B0, "CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR"};
constexpr cl_properties kUpdatableFields = 0x12B1;
constexpr cl_bitfield kOffsetField = 1 << 0;
constexpr cl_bitfield kGlobalSizeField = 1 << 1;
constexpr cl_bitfield kLocalSizeField = 1 << 2;
constexpr cl_bitfield kArgumentsField = 1 << 3;
constexpr cl_bitfield kExecInfoField = 1 << 4;

// Also the layout of an item of execution information, whose name takes the place of the index.
struct NewArgument {
  cl_uint index;
  size_t size;
  const void* value;
};

// cl_mutable_dispatch_config_khr, as it is since revision 0.9.2.
struct DispatchUpdate {
  CommandHandle command;
  cl_uint argumentCount = 0;
  cl_uint svmArgumentCount = 0;
  cl_uint execInfoCount = 0;
  cl_uint dimensions = 0;
  const NewArgument* arguments = nullptr;
  const NewArgument* svmArguments = nullptr;
  const NewArgument* execInfos = nullptr;
  const size_t* offset = nullptr;
  const size_t* global = nullptr;
  const size_t* local = nullptr;
};

cl_int getMutableCommandInfo(CommandHandle of, cl_uint name, size_t size, void* value, size_t* returned) {
  return ExtensionFunction<decltype(getMutableCommandInfo)>{"clGetMutableCommandInfoKHR"}(of, name, size,
                                                                                          value, returned);
}

// Gives the properties of a launch in which these fields can be updated.
std::vector<cl_properties> requireFields(cl_bitfield fields) {
  requireRevision("cl_khr_command_buffer_mutable_dispatch", revision(0, 9, 2), revision(0, 9, 5));
  const auto offered = deviceInfo().value<cl_bitfield>(kUpdatableFieldsQuery);
  if ((fields & ~offered) != 0) unsupported(fmt::format("updates of the fields {:#x} of a launch", fields));
  return {kUpdatableFields, fields, 0};
}

class MutableCommands {
 public:
  explicit MutableCommands(cl_bitfield fields, bool isSimultaneous = false)
      : launchProperties(requireFields(fields)),
        commands(own, isSimultaneous ? simultaneousUseProperties(kMutable)
                                     : std::vector<cl_properties>{kCommandBufferFlags, kMutable, 0}) {}

  CommandHandle launch(const cl::Kernel& kernel, const NdRange& range = {.global = {Tally::kItems}}) {
    CommandHandle command = nullptr;
    commands.launch(kernel, {}, range, &command, launchProperties);
    if (command == nullptr) abandon(Failure::plain("clCommandNDRangeKernelKHR gave no mutable handle"));
    return command;
  }
  cl_int tryUpdate(const std::vector<DispatchUpdate>& updates) const {
    // The type of a launch's update is 0.
    const std::vector<cl_uint> types(updates.size());
    std::vector<const void*> list;
    for (const DispatchUpdate& update : updates) list.push_back(&update);
    return ExtensionFunction<cl_int(CommandBufferHandle, cl_uint, const cl_uint*, const void**)>{
        "clUpdateMutableCommandsKHR"}(commands.handle(), list.size(), types.data(), list.data());
  }
  void update(const DispatchUpdate& one) const { must(tryUpdate({one})); }
  // The value is gone by the time of the next replay.
  template <class T>
  void setArgument(CommandHandle command, cl_uint index, T value) const {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle
    const NewArgument argument{index, sizeof(T), &value};
    update({.command = command, .argumentCount = 1, .arguments = &argument});
    explicit_bzero(&value, argument.size);
  }
  void replay() { commands.replay(own); }

  std::vector<cl_properties> launchProperties;
  ReplayQueue own;
  CommandBuffer commands;
};

// Buffers that are arguments must outlive the command buffer, so cases make them before it.
CLGATE_SUITE(ExtensionMutable, Case, Matrix("extension/cl_khr_command_buffer_mutable_dispatch/{case}"));

TEST_P(ExtensionMutable, Queries) {
  requireFields(0);
  const RangeProbe probe;
  const NdRange range{.global = {6, 4}, .local = {3, 2}, .offset = {1, 7}};
  probe.requireGroups(range);
  MutableCommands recorded(device().info<cl_bitfield>(kUpdatableFieldsQuery.id));
  const Info info(getMutableCommandInfo, recorded.launch(probe.kernel, range));
  recorded.commands.finalize();
  info.expect<cl_command_queue>({0x12A0, "CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR"}, recorded.own());
  info.expect<CommandBufferHandle>({0x12A1, "CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR"},
                                   recorded.commands.handle());
  info.expect<cl_command_type>({0x12AD, "CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR"}, CL_COMMAND_NDRANGE_KERNEL);
  info.expectList({0x12A2, "CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR"}, recorded.launchProperties);
  info.expect<cl_kernel>({0x12A3, "CL_MUTABLE_DISPATCH_KERNEL_KHR"}, probe.kernel());
  info.expect<cl_uint>({0x12A4, "CL_MUTABLE_DISPATCH_DIMENSIONS_KHR"}, 2);
  info.expectList({0x12A5, "CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR"}, range.offset);
  info.expectList({0x12A6, "CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR"}, range.global);
  info.expectList({0x12A7, "CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR"}, range.local);
}

// Both launches are of one kernel object, which is also enqueued in the ordinary way.
TEST_P(ExtensionMutable, ValueOfOneLaunch) {
  requireFields(kArgumentsField);
  Tally tally;
  const cl::Kernel advance = tally.kernelFor(1);
  MutableCommands recorded(kArgumentsField);
  recorded.launch(advance);
  CommandHandle second = recorded.launch(advance);
  recorded.commands.finalize();
  for (const cl_uint operand : {20, 30}) {
    recorded.setArgument(second, 1, operand);
    for (int replay = 0; replay < 2; ++replay) {
      recorded.replay();
      tally.expectStep(1);
      tally.expectStep(operand);
    }
  }
  tally.check("an updated value");
  recorded.own.enqueueNDRangeKernel(advance, cl::NullRange, Tally::kItems);
  recorded.own.finish();
  tally.expectStep(1);
  tally.check("the kernel object after an update of its launch");
}

TEST_P(ExtensionMutable, UpdatesAddUp) {
  requireFields(kArgumentsField);
  std::array<Tally, 2> tallies;
  const cl::Kernel advance = tallies[0].kernelFor(1);
  MutableCommands recorded(kArgumentsField);
  CommandHandle command = recorded.launch(advance);
  recorded.commands.finalize();
  recorded.replay();
  tallies[0].expectStep(1);
  recorded.setArgument(command, 0, tallies[1].buffer());
  recorded.setArgument(command, 1, cl_uint{5});
  recorded.replay();
  tallies[1].expectStep(5);
  recorded.setArgument(command, 2, cl_uint{3});
  recorded.replay();
  tallies[1].expectStep(5, 3);
  for (const Tally& tally : tallies) tally.check("updates of a buffer and of two values");
}

TEST_P(ExtensionMutable, SeveralLaunchesInOneCall) {
  requireFields(kArgumentsField);
  Tally tally;
  const cl::Kernel advance = tally.kernelFor(1);
  MutableCommands recorded(kArgumentsField);
  const std::array launches{recorded.launch(advance), recorded.launch(advance), recorded.launch(advance)};
  recorded.commands.finalize();
  const std::array<cl_uint, 3> values{7, 2, 9};
  const std::array arguments{NewArgument{1, sizeof(cl_uint), &values[0]},
                             NewArgument{2, sizeof(cl_uint), &values[1]},
                             NewArgument{1, sizeof(cl_uint), &values[2]}};
  must(recorded.tryUpdate({{.command = launches[2], .argumentCount = 2, .arguments = &arguments[0]},
                           {.command = launches[0], .argumentCount = 1, .arguments = &arguments[2]}}));
  recorded.replay();
  tally.expectStep(9);
  tally.expectStep(1);
  tally.expectStep(7, 2);
  tally.check("updates of two launches in one call");
}

TEST_P(ExtensionMutable, LocalAndStructArguments) {
  requireFields(kArgumentsField);
  ArgumentProbe probe;
  MutableCommands recorded(kArgumentsField);
  CommandHandle command = recorded.launch(probe.kernel, probe.range());
  recorded.commands.finalize();
  recorded.replay();
  std::iota(probe.members.begin(), probe.members.end(), 100);
  const std::array arguments{NewArgument{1, probe.tileBytes(), nullptr},
                             NewArgument{2, sizeof probe.members, &probe.members}};
  recorded.update({.command = command, .argumentCount = 2, .arguments = arguments.data()});
  recorded.replay();
  probe.check("updated local and struct arguments");
}

TEST_P(ExtensionMutable, SvmArgument) {
  requireFields(kArgumentsField);
  std::array<SvmTally, 2> tallies;
  const cl::Kernel advance = tallies[0].kernelFor(4);
  must(clSetKernelArgSVMPointer(advance(), 0, tallies[0].pointer()));
  MutableCommands recorded(kArgumentsField);
  CommandHandle command = recorded.launch(advance);
  recorded.commands.finalize();
  recorded.replay();
  const NewArgument argument{0, 0, tallies[1].pointer()};
  recorded.update({.command = command, .svmArgumentCount = 1, .svmArguments = &argument});
  recorded.replay();
  for (SvmTally& tally : tallies) {
    tally.expectStep(4);
    tally.checkSvm("an updated SVM pointer");
  }
}

// The kernel gets its pointer as a number, so only the execution information names the allocation.
TEST_P(ExtensionMutable, ExecInfo) {
  requireFields(kArgumentsField | kExecInfoField);
  requireLimit("address_bits", 64);
  std::array<SvmTally, 2> tallies;
  const Source source{
      "kernel void flip(ulong address) { ((global uint*)address)[get_global_id(0)] ^= 0x55; }"};
  void* pointer = tallies[0].pointer();
  const cl::Kernel flip =
      kernel(program(source, {{"flip", 1}})).with(reinterpret_cast<cl_ulong>(pointer)).prepared();
  must(clSetKernelExecInfo(flip(), CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof pointer, &pointer));
  MutableCommands recorded(kArgumentsField | kExecInfoField);
  CommandHandle command = recorded.launch(flip);
  recorded.commands.finalize();
  recorded.replay();
  pointer = tallies[1].pointer();
  const NewArgument allocation{CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof pointer, &pointer};
  recorded.update({.command = command, .execInfoCount = 1, .execInfos = &allocation});
  recorded.setArgument(command, 0, pointer);
  recorded.replay();
  for (SvmTally& tally : tallies) {
    for (cl_uint& value : tally.expected) value ^= 0x55;
    tally.checkSvm("updated execution information");
  }
}

// A replay that waits in the queue keeps the arguments that it was enqueued with.
TEST_P(ExtensionMutable, UpdateWhilePending) {
  requireFields(kArgumentsField);
  Tally tally;
  const cl::Kernel advance = tally.kernelFor(1);
  MutableCommands recorded(kArgumentsField, true);
  CommandHandle command = recorded.launch(advance);
  recorded.commands.finalize();
  Latch latch;
  const cl::Event first = recorded.commands.enqueue({latch.event()()});
  recorded.setArgument(command, 1, cl_uint{2});
  const cl::Event second = recorded.commands.enqueue();
  latch.open();
  recorded.own.finish();
  tally.expectStep(1);
  tally.expectStep(2);
  tally.check("an update between two pending replays");
}

// Where one update of a call is refused, none is kept.
TEST_P(ExtensionMutable, RefusedUpdateChangesNothing) {
  requireFields(kArgumentsField);
  Tally tally;
  const cl::Kernel advance = tally.kernelFor(1);
  MutableCommands recorded(kArgumentsField);
  CommandHandle command = recorded.launch(advance);
  const cl_uint operand = 2;
  const NewArgument argument{1, sizeof operand, &operand};
  const DispatchUpdate valid{.command = command, .argumentCount = 1, .arguments = &argument};
  expectRefusal(recorded.tryUpdate({valid}), CL_INVALID_OPERATION, "an update before finalizing");
  recorded.commands.finalize();
  expectRefusal(recorded.tryUpdate({valid, {.command = command, .dimensions = 1, .global = &Tally::kItems}}),
                CL_INVALID_OPERATION, "an update of a field that is not updatable");
  recorded.replay();
  tally.expectStep(1);
  tally.check("a launch after a refused update");
}

struct RangeUpdate {
  const char* name;
  cl_bitfield field;
  InfoName query;
  std::vector<size_t> NdRange::*sizes;
  const size_t* DispatchUpdate::*member;
  std::vector<std::vector<size_t>> values;
};

// clang-format off
const std::vector<RangeUpdate> kRangeUpdates{
    {"offset", kOffsetField, {0x12A5, "CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR"}, &NdRange::offset,
     &DispatchUpdate::offset, {{9, 300}, {0, 0}}},
    {"global_size", kGlobalSizeField, {0x12A6, "CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR"}, &NdRange::global,
     &DispatchUpdate::global, {{18, 10}, {3, 2}}},
    {"local_size", kLocalSizeField, {0x12A7, "CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR"}, &NdRange::local,
     &DispatchUpdate::local, {{2, 1}, {6, 4}}},
};
// clang-format on

CLGATE_SUITE(ExtensionMutableRange, TableCase<RangeUpdate>,
             Matrix("extension/cl_khr_command_buffer_mutable_dispatch/{row}").rows(kRangeUpdates));

TEST_P(ExtensionMutableRange, GrowsAndShrinks) {
  requireFields(row().field);
  const RangeProbe probe;
  NdRange range{.global = {6, 4}, .local = {3, 2}, .offset = {1, 7}};
  probe.requireGroups({.local = range.global});
  MutableCommands recorded(row().field);
  DispatchUpdate update{.command = recorded.launch(probe.kernel, range), .dimensions = 2};
  recorded.commands.finalize();
  recorded.replay();
  probe.check(range, "a range before its update");
  for (const auto& value : row().values) {
    range.*row().sizes = value;
    update.*row().member = value.data();
    recorded.update(update);
    recorded.replay();
    probe.check(range, fmt::format("an updated {}", row().name));
    Info(getMutableCommandInfo, update.command).expectList(row().query, value);
  }
}

}  // namespace
}  // namespace clgate::extension_cases
