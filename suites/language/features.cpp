// Each advertised language version and feature works. Other cases have these features:
//   generic_address_space            language/generic
//   program_scope_global_variables   language/global
//   pipes                            memory/pipe
//   device_enqueue                   context/queue/default_on_device
#include "fixtures/device/image_formats.hpp"
#include "suites/language/kernels.hpp"
#include "suites/suite.hpp"

namespace clgate::language {
namespace {

struct Addition {
  int firstVersion;
  KnownValue known;
  // OpenCL C 3.0 made it optional.
  bool onlyIn2 = false;
};

const std::vector<Addition> kAdditions{
    {110, {"((int3)(1, 2, 3) * (int)one).z", 3}},
    {110, {"shuffle((int2)(5, 6), (uint2)(one, 0)).x", 6}},
    {110, {"clamp(9 * (int)one, 2, 7) + get_global_offset(0)", 7}},
    {110, {"atomic_add(scratch, 4), atomic_inc(scratch)", 4}},
    {110, {"__LINE__ > 0 && vec_step(float3) == 4", 1}},
    {120, {"popcount(0xF0F * one)", 8}},
    {120, {"twice(given[one])", 202}},
    {120, {"__func__[one]", 'e'}},
    {200, {"ctz(48 * one)", 4}},
    {200, {"work_group_barrier(CLK_LOCAL_MEM_FENCE), get_global_linear_id() + get_local_linear_id()", 0}},
    {200,
     {"atomic_load_explicit((global atomic_uint*)scratch, memory_order_relaxed, memory_scope_work_group)",
      5}},
    {200, {"work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group), *scratch", 5}},
    {200, {"scratch != NULL", 1}},
    {200, {"to_global((uint*)scratch) == scratch", 1}, true},
    {200, {"counter = 6, work_group_reduce_add(counter)", 6}, true},
    {200, {"^(uint x) { return x + one; }(8)", 9}, true},
    {300, {"((uint4)(1, 2, 3, 4) * one).abgr.g", 3}},
    {300, {"SECOND(7, 8, 9)", 8}},
    {310, {"get_sub_group_size() + sub_group_broadcast(given[one], 0)", 102}},
};

constexpr const char* kAdditionsPreamble = R"(
#if __OPENCL_C_VERSION__ >= 120
static uint twice(uint x) { return 2 * x; }
#endif
#if __OPENCL_C_VERSION__ == 200
global uint counter;
#endif
#if __OPENCL_C_VERSION__ >= 300
#define SECOND(first, second, ...) second
#endif
)";

KernelBatch versionBatch(int version) {
  std::vector<KnownValue> list;
  for (const Addition& addition : kAdditions) {
    if (addition.firstVersion <= version && (!addition.onlyIn2 || version == 200))
      list.push_back(addition.known);
  }
  const std::string number = versionText(version);
  return {"cl" + number,
          {.needs = {"OpenCL C " + number},
           .options = "-cl-std=CL" + number,
           .preamble = kAdditionsPreamble,
           .hasIl = false},
          {knownValues("version/cl" + number, kUint, "", list)}};
}

// SPIR-V has capabilities in place of these macros.
KernelBatch featureBatch(const std::string& feature, const TableKernel& use) {
  const std::string macro = "__opencl_c_" + feature;
  return {feature, {.needs = {"OpenCL C 3.0", macro}, .language = 200, .hasIl = false}, {use}};
}

KernelBatch featureValues(const std::string& feature, const std::vector<KnownValue>& list) {
  return featureBatch(feature, knownValues("feature/" + feature, kUint, "", list));
}

KernelBatch atomicFeature(const std::string& feature, const char* order, const char* scope) {
  return featureValues(
      feature,
      {{fmt::format(
            "atomic_fetch_add_explicit((global atomic_uint*)scratch, 7, memory_order_{}, memory_scope_{})",
            order, scope),
        0},
       {"*scratch", 7}});
}

// The kernel adds 1 to an image of 2x2x2 or 4x2 pixels, or to a copy of it.
KernelBatch imageFeature(const std::string& feature, cl_mem_object_type type, const KernelText& text) {
  const auto check = [feature, type, inPlace = text.parameters.size() == 1](const BuiltKernel& built) {
    constexpr cl_image_format kFormat{CL_RGBA, CL_UNSIGNED_INT32};
    requireFormat(kFormat, type, inPlace ? CL_MEM_KERNEL_READ_AND_WRITE : CL_MEM_READ_WRITE);
    const auto size =
        type == CL_MEM_OBJECT_IMAGE3D ? std::array<size_t, 3>{2, 2, 2} : std::array<size_t, 3>{4, 2, 1};
    const auto imageOf = [&](std::vector<cl_uint> values) {
      const cl_image_desc shape{
          .image_type = type, .image_width = size[0], .image_height = size[1], .image_depth = size[2]};
      return cl::Memory(must(clCreateImage(context()(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &kFormat,
                                           &shape, values.data(), nullptr)),
                        false);
    };
    auto out = poisoned<cl_uint>(32);
    const cl::Memory from = imageOf(iota<cl_uint>(32));
    const cl::Memory to = inPlace ? from : imageOf(out);
    Launch launch = built.launch().with(to);
    if (!inPlace) launch.with(from);
    launch.global(size[0], size[1], size[2]).run();
    constexpr std::array<size_t, 3> kOrigin{};
    must(clEnqueueReadImage(queue()(), to(), CL_TRUE, kOrigin.data(), size.data(), 0, 0, out.data(), 0,
                            nullptr, nullptr));
    EXPECT_THAT(out, HasValues(iota<cl_uint>(32, 1), "__opencl_c_" + feature));
  };
  return featureBatch(feature, {"feature/" + feature, [text] { return text; }, check});
}

KernelTable featureTable() {
  const std::string in2d = "int2 at = (int2)(get_global_id(0), get_global_id(1));\n";
  const std::string in3d = "int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);\n";
  const std::string copy = "write_imageui(to, at, read_imageui(from, at) + 1);";
  return {
      versionBatch(110),
      versionBatch(120),
      versionBatch(200),
      versionBatch(300),
      versionBatch(310),
      featureValues("fp64", {{"(0x1p40 + 3 * one) - 0x1p40", 3}, {"sqrt((double2)(49.0 * one)).y", 7}}),
      featureValues("int64", {{"(0xFFFFFFFFUL + one) * 5 >> 32", 5}, {"clz((ulong)one)", 63}}),
      atomicFeature("atomic_order_acq_rel", "acq_rel", "work_group"),
      atomicFeature("atomic_order_seq_cst", "seq_cst", "work_group"),
      atomicFeature("atomic_scope_device", "relaxed", "device"),
      atomicFeature("atomic_scope_all_devices", "relaxed", "all_devices"),
      featureValues("subgroups", {{"get_num_sub_groups()", 1}, {"sub_group_reduce_add(given[one])", 101}}),
      featureValues("work_group_collective_functions",
                    {{"work_group_scan_inclusive_add(given[one])", 101}, {"work_group_any(one == 0)", 0}}),
      featureValues("integer_dot_product_input_4x8bit",
                    {{"dot((uchar4)(1, 2, 3, 200), (uchar4)(2 * one))", 412}}),
      featureValues("integer_dot_product_input_4x8bit_packed",
                    {{"dot_4x8packed_uu_uint(0x010203C8, 0x02020202 * one)", 412}}),
      imageFeature("images", CL_MEM_OBJECT_IMAGE2D,
                   {{"write_only image2d_t to", "read_only image2d_t from"}, in2d + copy}),
      imageFeature("3d_image_writes", CL_MEM_OBJECT_IMAGE3D,
                   {{"write_only image3d_t to", "read_only image3d_t from"}, in3d + copy}),
      imageFeature("read_write_images", CL_MEM_OBJECT_IMAGE2D,
                   {{"read_write image2d_t to"}, in2d + "write_imageui(to, at, read_imageui(to, at) + 1);"}),
  };
}

CLGATE_SUITE(LanguageFeatures, KernelTableCase, kernelTable("language", featureTable()));
TEST_P(LanguageFeatures, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::language
