// Every kind and size of argument reaches the kernel.
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/events.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::launch_cases {
namespace {

struct ElementType {
  std::string name;
  size_t size;
};

const std::vector<ElementType> kElementTypes{{"char", 1},  {"uchar", 1}, {"short", 2}, {"ushort", 2},
                                             {"int", 4},   {"uint", 4},  {"long", 8},  {"ulong", 8},
                                             {"float", 4}, {"double", 8}};

CLGATE_SUITE(
    ValueArguments, TableCase<ElementType>,
    Matrix("launch/value/{row}/{path}").rows(kElementTypes).paths({BuildPath::source, BuildPath::il}));

TEST_P(ValueArguments, EveryWidth) {
  const bool fp64 = row().name == "double";
  require(fp64 ? "fp64" : "int64");
  requireLimit("argument_bytes", 64 * row().size);
  cl::Kernel passing(program("launch/values.cl", fp64 ? "-DFP64=1" : "-DFP64=0").handle,
                     ("pass_" + row().name).c_str());
  // No such byte makes a NaN or a denormal.
  const auto sent = seeded<cl_uchar>(34 * row().size, 0x81, 0xFE);
  auto received = poisoned<cl_uchar>(sent.size());
  const cl::Buffer out(context(), CL_MEM_COPY_HOST_PTR, received.size(), received.data());
  passing.setArg(0, out);
  passing.setArg(1, cl_char{1});
  passing.setArg(4, cl_char{2});
  size_t at = 0;
  for (const auto& [index, width] : {std::pair{2, 1}, {3, 16}, {5, 3}, {6, 2}, {7, 8}, {8, 4}}) {
    passing.setArg(index, (width == 3 ? 4 : width) * row().size, &sent[at]);
    at += width * row().size;
  }
  queue().enqueueNDRangeKernel(passing, cl::NullRange, {1}, {1});
  queue().enqueueReadBuffer(out, CL_TRUE, 0, received.size(), received.data());
  EXPECT_THAT(received, HasValues(sent, "the bytes of the arguments"));
}

CLGATE_SUITE(StructArguments, Case, Matrix("launch/struct/{case}/{path}"));

Launch structKernel(const std::string& name) {
  require("int64");
  return kernel("launch/structs.cl", name);
}

TEST_P(StructArguments, Small) {
  const struct {
    cl_int whole = 7;
    cl_float part = 8;
  } mixed;
  auto out = poisoned<cl_int>(9);
  structKernel("small_structs")
      .run(out, cl_char{1}, std::array<cl_uchar, 3>{2, 3, 4}, std::array{5.0F, 6.0F}, mixed, cl_int{9});
  EXPECT_THAT(out, HasValues(iota<cl_int>(9, 1)));
}

TEST_P(StructArguments, PaddedAndNested) {
  struct Padded {
    cl_char first;
    cl_long wide;
    cl_short last;
  };
  const struct {
    cl_char tag = 2;
    alignas(16) std::array<cl_int, 4> vector{3, 4, 5, 6};
    std::array<Padded, 2> inner{{{7, cl_long{8} << 32, 9}, {10, cl_long{11} << 32, 12}}};
  } nested;
  auto out = poisoned<cl_int>(13);
  structKernel("padded_structs").run(out, cl_char{1}, nested, cl_short{13});
  EXPECT_THAT(out, HasValues(iota<cl_int>(13, 1)));
}

TEST_P(StructArguments, LargeAndPrivate) {
  std::array<cl_int, 50> large{};
  std::iota(large.begin(), large.end(), 100);
  auto out = poisoned<cl_int>(large.size());
  structKernel("large_struct").global(out.size()).run(out, large);
  EXPECT_THAT(out, HasValues(iota<cl_int>(out.size(), 101)));
}

constexpr const char* kPointers = "launch/pointers.cl";

// A buffer of zeros, and the kernel `put` with it as the first argument.
struct Slots {
  std::vector<cl_int> values = std::vector<cl_int>(8);
  cl::Buffer buffer{context(), CL_MEM_COPY_HOST_PTR, 8 * sizeof(cl_int), values.data()};
  cl::Kernel entry;

  explicit Slots(const char* name = "put") : entry(program(kPointers).handle, name) {
    entry.setArg(0, buffer);
  }

  void expect(std::vector<cl_int> start, const std::string& check) {
    queue().enqueueReadBuffer(buffer, CL_TRUE, 0, 8 * sizeof(cl_int), values.data());
    start.resize(values.size());
    EXPECT_THAT(values, HasValues(start, check));
  }
};

void launchOnce(const cl::Kernel& entry, const std::vector<cl::Event>& waits = {}) {
  queue().enqueueNDRangeKernel(entry, cl::NullRange, {1}, {1}, &waits);
}

CLGATE_SUITE(OtherArguments, Case, Matrix("launch/argument/{case}"));

TEST_P(OtherArguments, NullBuffers) {
  Slots slots("is_null");
  slots.entry.setArg(1, slots.buffer);
  cl_mem none = nullptr;
  must(clSetKernelArg(slots.entry(), 1, sizeof(void*), nullptr));
  must(clSetKernelArg(slots.entry(), 2, sizeof(void*), &none));
  launchOnce(slots.entry);
  slots.expect({1, 1}, "null buffers");
}

TEST_P(OtherArguments, SameBufferTwice) {
  Slots slots("aliased");
  slots.entry.setArg(1, slots.buffer);
  launchOnce(slots.entry);
  slots.expect({5, 6}, "one buffer as two arguments");
}

TEST_P(OtherArguments, ConstantBuffers) {
  const auto a = iota<cl_int>(6, 0);
  const auto b = iota<cl_int>(6, 1);
  const auto c = iota<cl_int>(6, 2);
  const auto d = iota<cl_int>(6, 3);
  auto out = poisoned<cl_int>(6);
  kernel(kPointers, "constants").global(6).run(out, a, b, c, d);
  EXPECT_THAT(out, HasValues([](size_t i) { return 3210 + 1111 * i; }));
}

TEST_P(OtherArguments, SeveralLocals) {
  auto out = poisoned<cl_int>(15);
  kernel(kPointers, "locals")
      .global(15)
      .local(5)
      .run(out, Local<cl_uchar>{5}, Local<cl_int4>{5}, Local<cl_short>{5});
  EXPECT_THAT(out, HasValues([](size_t i) { return (i + 1) % 5 * 1111; }));
}

TEST_P(OtherArguments, LargeLocal) {
  // A driver may keep some local memory for itself.
  const cl_uint count =
      std::min<cl_ulong>(device().info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE), 65536) * 3 / 4 / sizeof(cl_uint);
  auto out = poisoned<cl_uint>(16);
  kernel(kPointers, "large_local").global(16).local(4).run(out, Local<cl_uint>{count}, count);
  EXPECT_THAT(out, HasValues([&](size_t i) { return count * (count - 1) / 2 + count * (i / 4); }));
}

TEST_P(OtherArguments, AsManyAsEveryDeviceTakes) {
  require("full_profile");
  std::string parameters;
  std::string stores;
  for (int i = 0; i < 127; ++i) {
    parameters += fmt::format(", ulong a{}", i);
    stores += fmt::format("out[{0}] = a{0};\n", i);
  }
  cl::Kernel many(built(unbuiltProgram(
                      fmt::format("kernel void many(global ulong* out{}) {{ {} }}", parameters, stores))),
                  "many");
  const auto sent = seeded<cl_ulong>(127, 1, INT64_MAX);
  auto received = poisoned<cl_ulong>(sent.size());
  const cl::Buffer out(context(), CL_MEM_COPY_HOST_PTR, sent.size() * sizeof(cl_ulong), received.data());
  many.setArg(0, out);
  for (size_t i = 0; i < sent.size(); ++i) many.setArg(i + 1, sent[i]);
  launchOnce(many);
  queue().enqueueReadBuffer(out, CL_TRUE, 0, sent.size() * sizeof(cl_ulong), received.data());
  EXPECT_THAT(received, HasValues(sent, "128 arguments"));
}

TEST_P(OtherArguments, TakenWhenEnqueued) {
  Slots slots;
  Latch latch;
  cl_int value = 7;
  slots.entry.setArg(2, value);
  value = 0;
  for (cl_int at = 0; at < 3; ++at) {
    slots.entry.setArg(1, at);
    launchOnce(slots.entry, {latch.event()});
  }
  slots.entry.setArg(2, value);
  latch.open();
  slots.expect({7, 7, 7}, "arguments that changed after their launch was enqueued");
}

TEST_P(OtherArguments, BelongToOneKernelObject) {
  std::array<Slots, 2> slots;
  for (cl_int i = 0; i < 2; ++i) {
    slots[i].entry.setArg(1, i);
    slots[i].entry.setArg(2, 5 + i);
  }
  for (const Slots& each : slots) launchOnce(each.entry);
  slots[0].expect({5}, "the first kernel object");
  slots[1].expect({0, 6}, "the second kernel object");
}

CLGATE_SUITE(Clones, Case, Matrix("launch/clone/{case}"));

TEST_P(Clones, HasArgumentsOfItsOwn) {
  requireVersion(210);
  Slots slots;
  slots.entry.setArg(1, cl_int{0});
  slots.entry.setArg(2, cl_int{4});
  cl::Kernel clone(must(clCloneKernel(slots.entry(), nullptr)));
  Info(clGetKernelInfo, clone()).expectText(CLGATE_INFO(CL_KERNEL_FUNCTION_NAME), "put");
  Info(clGetKernelInfo, clone())
      .expect<cl_program>(CLGATE_INFO(CL_KERNEL_PROGRAM), program(kPointers).handle());
  slots.entry.setArg(1, cl_int{1});
  launchOnce(clone);
  clone.setArg(1, cl_int{2});
  clone.setArg(2, cl_int{9});
  launchOnce(slots.entry);
  queue().finish();
  slots.entry = cl::Kernel();
  launchOnce(clone);
  slots.expect({4, 4, 9}, "a kernel and its clone");
}

TEST_P(Clones, KeepsLocalSizes) {
  requireVersion(210);
  Slots slots("locals");
  slots.entry.setArg(1, cl::Local(5));
  slots.entry.setArg(2, cl::Local(5 * sizeof(cl_int4)));
  slots.entry.setArg(3, cl::Local(5 * sizeof(cl_short)));
  const cl::Kernel clone(must(clCloneKernel(slots.entry(), nullptr)));
  queue().enqueueNDRangeKernel(clone, cl::NullRange, {5}, {5});
  slots.expect({1111, 2222, 3333, 4444}, "a clone with local arguments");
}

}  // namespace
}  // namespace clgate::launch_cases
