// Every work-item of a range runs once, and knows where it is. Also the other ways to launch.
#include "fixtures/objects/events.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::launch_cases {
namespace {

struct Range {
  const char* name;
  std::vector<size_t> global;
  // The driver chooses where it is empty.
  std::vector<size_t> local;
  std::vector<size_t> offset;
};

constexpr size_t kItemFields = 24;
// More than 16 bits count, which is a GPU's own limit in two of the dimensions.
constexpr size_t kManyGroups = 66001;

const std::vector<Range> kRanges{
    {"1d", {60}, {12}},
    {"2d", {12, 10}, {4, 2}},
    {"3d", {6, 10, 9}, {2, 5, 3}},
    {"1d_offset", {60}, {12}, {1001}},
    {"2d_offset", {12, 10}, {4, 2}, {0, 7}},
    {"3d_offset", {6, 10, 9}, {2, 5, 3}, {3, 70000, 11}},
    {"offset_past_32_bits", {60}, {12}, {(size_t{1} << 32) - 30}},
    {"1d_driver_groups", {1009}, {}, {5}},
    {"3d_driver_groups", {14, 9, 5}},
    {"many_groups_x", {kManyGroups, 1, 1}, {1, 1, 1}},
    {"many_groups_y", {1, kManyGroups, 1}, {1, 1, 1}},
    {"many_groups_z", {1, 1, kManyGroups}, {1, 1, 1}},
    {"1d_uneven", {61}, {12}},
    {"3d_uneven", {7, 4, 11}, {2, 5, 3}, {1, 2, 3}},
};

size_t product(const std::vector<size_t>& sizes) {
  return std::reduce(sizes.begin(), sizes.end(), size_t{1}, std::multiplies());
}

std::vector<cl_uint> modelOf(Range range) {
  const size_t dimensions = range.global.size();
  range.global.resize(3, 1);
  range.local.resize(3, 1);
  range.offset.resize(3, 0);
  auto fields = poisoned<cl_uint>(product(range.global) * kItemFields);
  for (size_t item = 0; item < fields.size() / kItemFields; ++item) {
    cl_uint* field = &fields[item * kItemFields];
    for (size_t axis = 0, rest = item; axis < 3; rest /= range.global[axis++]) {
      const size_t global = range.global[axis];
      const size_t local = range.local[axis];
      const size_t at = rest % global;
      field[axis] = at + range.offset[axis];
      field[3 + axis] = at % local;
      field[6 + axis] = at / local;
      field[9 + axis] = std::min(local, global - at / local * local);
      field[12 + axis] = (global + local - 1) / local;
      field[15 + axis] = global;
      field[18 + axis] = range.offset[axis];
    }
    field[21] = dimensions;
    field[22] = (item % range.global[0] + range.offset[0]) >> 32;
    ++field[23];
  }
  return fields;
}

// The kernel with its output.
struct Items {
  std::vector<cl_uint> fields;
  cl::Buffer out;
  cl::Kernel entry;

  explicit Items(size_t count, const std::string& options = "", const char* name = "describe_item")
      : fields(poisoned<cl_uint>(count * kItemFields)),
        out(context(), CL_MEM_COPY_HOST_PTR, fields.size() * sizeof(cl_uint), fields.data()),
        entry(program("launch/range.cl", "", options).handle, name) {
    entry.setArg(0, out);
    entry.setArg(1, static_cast<cl_uint>(count));
  }

  size_t largestGroup() const { return largestGroupOf(entry); }

  const std::vector<cl_uint>& read() {
    queue().enqueueReadBuffer(out, CL_TRUE, 0, fields.size() * sizeof(cl_uint), fields.data());
    return fields;
  }
};

constexpr const char* kItemCheck = "the work-item functions (24 values an item)";

std::string optionsFor(const Range& range) {
  if (std::ranges::equal(range.local, range.global,
                         [](size_t local, size_t global) { return global % local == 0; }) ||
      range.local.empty()) {
    return "";
  }
  require("non_uniform_groups");
  return newerLanguage();
}

void expectRange(Range range) {
  if (!range.offset.empty() && range.offset[0] + range.global[0] > UINT32_MAX)
    requireLimit("address_bits", 64);
  for (size_t axis = 0; axis < range.local.size(); ++axis) {
    requireLimit(fmt::format("work_item_size_{}", axis), range.local[axis]);
  }
  Items items(product(range.global), optionsFor(range));
  if (product(range.local) > items.largestGroup()) unsupported("work-groups of that size");
  const auto orNull = [](const std::vector<size_t>& sizes) { return sizes.empty() ? nullptr : sizes.data(); };
  must(clEnqueueNDRangeKernel(queue()(), items.entry(), range.global.size(), orNull(range.offset),
                              range.global.data(), orNull(range.local), 0, nullptr, nullptr));
  const auto& fields = items.read();
  for (size_t axis = range.local.size(); axis < range.global.size(); ++axis) {
    const size_t chosen = fields[9 + axis];
    if (chosen == 0 || range.global[axis] % chosen != 0) {
      abandon({.message =
                   fmt::format("the driver's group size {} does not divide {}", chosen, range.global[axis]),
               .signature = "the driver's group size does not divide the range"});
    }
    range.local.push_back(chosen);
  }
  EXPECT_THAT(fields, HasValues(modelOf(range), kItemCheck));
}

CLGATE_SUITE(Ranges, TableCase<Range>, Matrix("launch/range/{row}").rows(kRanges));

TEST_P(Ranges, EachItemRunsOnce) { expectRange(row()); }

CLGATE_SUITE(SpecialRanges, Case, Matrix("launch/range/{case}"));

TEST_P(SpecialRanges, LargestGroup) {
  const size_t size =
      std::min<size_t>(Items(1).largestGroup(), device().record.capabilities.limits.at("work_item_size_0"));
  expectRange({"", {2 * size}, {size}});
}

TEST_P(SpecialRanges, AxisInVariable) {
  Items items(48, "", "describe_in_loop");
  queue().enqueueNDRangeKernel(items.entry, {1, 2, 3}, {4, 6, 2}, {1, 1, 1});
  EXPECT_THAT(items.read(), HasValues(modelOf({"", {4, 6, 2}, {1, 1, 1}, {1, 2, 3}}), kItemCheck));
}

TEST_P(SpecialRanges, Empty) {
  requireVersion(210);
  Items items(4);
  cl::Event launched;
  queue().enqueueNDRangeKernel(items.entry, cl::NullRange, {4, 0}, cl::NullRange, nullptr, &launched);
  expectCompletes(launched, "an empty launch");
  EXPECT_THAT(items.read(), HasValues(poisoned<cl_uint>(4 * kItemFields), "the output of an empty launch"));
}

CLGATE_SUITE(OtherLaunches, Case, Matrix("launch/{case}"));

TEST_P(OtherLaunches, Task) {
  Items items(1);
  must(clEnqueueTask(queue()(), items.entry(), 0, nullptr, nullptr));
  EXPECT_THAT(items.read(), HasValues(modelOf({"", {1}}), kItemCheck));
}

TEST_P(OtherLaunches, NativeKernel) {
  require("native_kernels");
  // The two pointers start as cl_mem handles.
  struct Block {
    void* out;
    cl_int factor;
    void* in;
  };
  const auto scale = [](void* given) {
    const Block& block = *static_cast<Block*>(given);
    for (size_t i = 0; i < 16; ++i)
      static_cast<cl_int*>(block.out)[i] = block.factor * static_cast<cl_int*>(block.in)[i];
  };
  auto values = iota<cl_int>(16);
  const cl::Buffer in(context(), CL_MEM_COPY_HOST_PTR, 16 * sizeof(cl_int), values.data());
  const cl::Buffer out(context(), CL_MEM_COPY_HOST_PTR, 16 * sizeof(cl_int), values.data());
  Block block{out(), 3, in()};
  const std::array buffers{in(), out()};
  std::array<const void*, 2> places{&block.in, &block.out};
  const FinishingQueue target;
  Latch latch;
  must(clEnqueueNativeKernel(target(), scale, &block, sizeof block, 2, buffers.data(), places.data(), 1,
                             latch.list(), nullptr));
  // The driver has its own copy.
  block.factor = 0;
  latch.open();
  target.enqueueReadBuffer(out, CL_TRUE, 0, 16 * sizeof(cl_int), values.data());
  EXPECT_THAT(values, HasValues([](size_t i) { return 3 * i; }, "the native kernel"));
}

// What a built-in kernel does is the vendor's to say, so none is run.
TEST_P(OtherLaunches, BuiltInKernels) {
  requireVersion(120);
  const auto names = splitNames(queryText(clGetDeviceInfo, device().id, CL_DEVICE_BUILT_IN_KERNELS), ';');
  if (names.empty()) unsupported("built-in kernels");
  const std::string& name = *names.begin();
  const cl::Program made(
      must(clCreateProgramWithBuiltInKernels(context()(), 1, &device().id, name.c_str(), nullptr)));
  Info(clGetProgramInfo, made()).expectText(CLGATE_INFO(CL_PROGRAM_KERNEL_NAMES), name);
  const cl::Kernel entry(made, name.c_str());
  Info(clGetKernelInfo, entry()).expectText(CLGATE_INFO(CL_KERNEL_FUNCTION_NAME), name);
  Info(clGetKernelWorkGroupInfo, entry(), device().id)
      .list<size_t>(CLGATE_INFO(CL_KERNEL_GLOBAL_WORK_SIZE), 3);
}

}  // namespace
}  // namespace clgate::launch_cases
