// A short use of each extension whose built-in functions another area tests in depth. Each is used under its
// pragma, as applications do.
#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

using Words = std::vector<cl_uint>;
constexpr size_t kUseItems = 64;
constexpr size_t kUseGroup = 32;

struct ShortUse {
  std::string name;
  // Statements on `x`, which is the input of work-item `i`, and `out`, which starts as zeros.
  const char* body;
  // Does for one work-item what the body does. The order of work-items does not matter to the result.
  void (*reference)(Words& out, size_t i, cl_uint x);
  int language = 110;
};

void updateLong(Words& out, size_t index, const std::function<cl_ulong(cl_ulong)>& change) {
  cl_ulong value = 0;
  std::memcpy(&value, &out[2 * index], sizeof value);
  value = change(value);
  std::memcpy(&out[2 * index], &value, sizeof value);
}

// clang-format off
const std::vector<ShortUse> kShortUses{
    {"cl_khr_byte_addressable_store", "((global uchar*)out)[i * 5 % 64] = x; ((global ushort*)out)[127 - i] = x >> 8;",
     [](Words& out, size_t i, cl_uint x) {
       const auto middle = static_cast<cl_ushort>(x >> 8);
       reinterpret_cast<cl_uchar*>(out.data())[i * 5 % 64] = x;
       std::memcpy(reinterpret_cast<cl_uchar*>(out.data()) + 2 * (127 - i), &middle, sizeof middle);
     }},
    {"cl_khr_global_int32_base_atomics", "atom_add(&out[i % 3], x); atom_dec(&out[3]);",
     [](Words& out, size_t i, cl_uint x) { out[i % 3] += x; --out[3]; }},
    {"cl_khr_global_int32_extended_atomics", "atom_max(&out[i % 3], x); atom_xor(&out[3], x);",
     [](Words& out, size_t i, cl_uint x) { out[i % 3] = std::max(out[i % 3], x); out[3] ^= x; }},
    {"cl_khr_local_int32_base_atomics", "IN_LOCAL_MEMORY(atom_sub(&cell, x));",
     [](Words& out, size_t i, cl_uint x) { out[i / kUseGroup] -= x; }},
    {"cl_khr_local_int32_extended_atomics", "IN_LOCAL_MEMORY(atom_max(&cell, x));",
     [](Words& out, size_t i, cl_uint x) { out[i / kUseGroup] = std::max(out[i / kUseGroup], x); }},
    {"cl_khr_int64_base_atomics", "atom_add((global ulong*)out + i % 3, (ulong)x << 9);",
     [](Words& out, size_t i, cl_uint x) { updateLong(out, i % 3, [=](cl_ulong sum) { return sum + (cl_ulong{x} << 9); }); }},
    {"cl_khr_int64_extended_atomics", "atom_max((global ulong*)out + i % 3, upsample(x, ~x));",
     [](Words& out, size_t i, cl_uint x) {
       updateLong(out, i % 3, [=](cl_ulong most) { return std::max(most, cl_ulong{x} << 32 | ~x); });
     }},
    // Exact in half, and in double, but not in anything narrower.
    {"cl_khr_fp16", "const half2 h = (half2)(x & 31, x >> 27); out[i] = h.x * h.y + (half)1024;",
     [](Words& out, size_t i, cl_uint x) { out[i] = (x & 31) * (x >> 27) + 1024; }},
    {"cl_khr_fp64", "out[i] = fma((double)x, 0x1p20, (double)i) - (double)(x - x % 4) * 0x1p20;",
     [](Words& out, size_t i, cl_uint x) { out[i] = (x % 4 << 20) + i; }},
    {"cl_khr_extended_bit_ops",
     "out[i] = bitfield_insert(bit_reverse(x), as_uint(bitfield_extract_signed(x, (uint)i % 20, 5u)), 8u, 12u);",
     [](Words& out, size_t i, cl_uint x) {
       for (int bit = 0; bit < 32; ++bit) out[i] |= (x >> bit & 1) << (31 - bit);
       const cl_uint field = ((x >> i % 20 & 31) ^ 16) - 16;
       out[i] = (out[i] & ~0xFFF00U) | (field << 8 & 0xFFF00);
     }, 200},
    {"cl_khr_integer_dot_product", "out[i] = dot_acc_sat_4x8packed_us_int(x, ~x, -7);",
     [](Words& out, size_t i, cl_uint x) {
       out[i] = -7;
       for (int shift = 0; shift < 32; shift += 8)
         out[i] += static_cast<cl_uchar>(x >> shift) * static_cast<cl_char>(~x >> shift);
     }, 200},
};
// clang-format on

constexpr const char* kUseSource = R"(
#define IN_LOCAL_MEMORY(statement)        \
  local uint cell;                        \
  if (get_local_id(0) == 0) cell = 0;     \
  barrier(CLK_LOCAL_MEM_FENCE);           \
  statement;                              \
  barrier(CLK_LOCAL_MEM_FENCE);           \
  if (get_local_id(0) == 0) out[get_group_id(0)] = cell
kernel void use(global uint* out, global const uint* in) {
  const size_t i = get_global_id(0);
  const uint x = in[i];
)";

CLGATE_SUITE(ExtensionShortUse, TableCase<ShortUse>, Matrix("extension/{row}/{case}").rows(kShortUses));

TEST_P(ExtensionShortUse, Use) {
  require(row().name);
  const auto in = seeded<cl_uint>(kUseItems, 0, UINT32_MAX);
  Words out(kUseItems);
  Words expected(kUseItems);
  for (size_t i = 0; i < kUseItems; ++i) row().reference(expected, i, in[i]);
  const Source source{pragmasFor({row().name}) + kUseSource + row().body + "}"};
  const std::string options = row().language > 110 ? newestLanguageOption(row().language) : "";
  kernel(program(source, {{"use", 2}}, options)).global(kUseItems).local(kUseGroup).run(out, in);
  EXPECT_THAT(out, HasValues(expected, row().name));
}

struct SubGroupUse {
  std::string name;
  // Of `lane` and `size`, in the sub-group, and `v`, which is laneValue(lane).
  const char* expression;
  cl_uint (*reference)(cl_uint lane, cl_uint size);
};

cl_uint laneValue(cl_uint lane) { return lane * 7 + 3; }

cl_uint sumOfLanes(cl_uint first, cl_uint end, cl_uint step = 1) {
  cl_uint sum = 0;
  for (cl_uint lane = first; lane < end; lane += step) sum += laneValue(lane);
  return sum;
}

// clang-format off
const std::vector<SubGroupUse> kSubGroupUses{
    {"cl_khr_subgroups", "sub_group_scan_inclusive_add(v) + sub_group_broadcast(v, size - 1)",
     [](cl_uint lane, cl_uint size) { return sumOfLanes(0, lane + 1) + laneValue(size - 1); }},
    {"cl_khr_subgroup_extended_types", "sub_group_reduce_add((ushort)v) + sub_group_broadcast((uint2)(5, v), size - 1).y",
     [](cl_uint, cl_uint size) { return sumOfLanes(0, size) + laneValue(size - 1); }},
    {"cl_khr_subgroup_non_uniform_vote",
     "lane % 2 == 1 ? (sub_group_elect() != 0) + 2 * (sub_group_non_uniform_all(lane % 2) != 0) : 9",
     [](cl_uint lane, cl_uint) { return lane % 2 == 0 ? 9U : lane == 1 ? 3U : 2U; }},
    {"cl_khr_subgroup_ballot", "sub_group_ballot_inclusive_scan(sub_group_ballot(lane % 3 == 0))",
     [](cl_uint lane, cl_uint) { return lane / 3 + 1; }},
    {"cl_khr_subgroup_non_uniform_arithmetic", "lane % 2 == 1 ? sub_group_non_uniform_reduce_add(v) : 9",
     [](cl_uint lane, cl_uint size) { return lane % 2 == 1 ? sumOfLanes(1, size, 2) : 9; }},
    {"cl_khr_subgroup_shuffle", "sub_group_shuffle(v, size - 1 - lane)",
     [](cl_uint lane, cl_uint size) { return laneValue(size - 1 - lane); }},
    {"cl_khr_subgroup_shuffle_relative", "select(sub_group_shuffle_up(v, 1u), 9u, (uint)(lane == 0))",
     [](cl_uint lane, cl_uint) { return lane == 0 ? 9 : laneValue(lane - 1); }},
    {"cl_khr_subgroup_clustered_reduce", "size % 2 == 0 ? sub_group_clustered_reduce_add(v, 2u) : 9",
     [](cl_uint lane, cl_uint size) { return size % 2 == 0 ? laneValue(lane) + laneValue(lane ^ 1) : 9; }},
    // A lane of a sub-group that is not full might be given an undefined value.
    {"cl_khr_subgroup_rotate", "size == get_max_sub_group_size() ? sub_group_rotate(v, 3) : (lane + 3) % size * 7 + 3",
     [](cl_uint lane, cl_uint size) { return laneValue((lane + 3) % size); }},
};
// clang-format on

Launch subGroupKernel(const SubGroupUse& use) {
  require(use.name);
  std::vector<std::string> extensions{use.name};
  if (device().has("cl_khr_subgroups")) {
    extensions.emplace_back("cl_khr_subgroups");
  } else {
    require("sub_groups");
  }
  const Source source{pragmasFor(extensions) + fmt::format(R"(
kernel void use(global uint* out, global uint* lanes, global uint* sizes) {{
  const uint lane = get_sub_group_local_id(), size = get_sub_group_size(), v = lane * 7 + 3;
  lanes[get_global_id(0)] = lane;
  sizes[get_global_id(0)] = size;
  out[get_global_id(0)] = {};
}})",
                                                           use.expression)};
  return kernel(program(source, {{"use", 3}}, newestLanguageOption(200)));
}

CLGATE_SUITE(ExtensionSubGroupUse, TableCase<SubGroupUse>,
             Matrix("extension/{row}/{case}").rows(kSubGroupUses));

TEST_P(ExtensionSubGroupUse, Use) {
  Words out = poisoned<cl_uint>(kUseItems);
  Words lanes = out;
  Words sizes = out;
  subGroupKernel(row()).global(kUseItems).local(kUseGroup).run(out, lanes, sizes);
  for (size_t i = 0; i < kUseItems; ++i) {
    if (lanes[i] >= sizes[i] || sizes[i] > kUseGroup)
      abandon(Failure::plain("a work-item is outside its sub-group"));
  }
  EXPECT_THAT(out, HasValues([&](size_t i) { return row().reference(lanes[i], sizes[i]); }, row().name));
}

CLGATE_SUITE(ExtensionSubGroupQuery, Case, Matrix("extension/cl_khr_subgroups/{case}"));

TEST_P(ExtensionSubGroupQuery, KernelQueries) {
  Words out = poisoned<cl_uint>(kUseItems);
  Words lanes = out;
  Words sizes = out;
  Launch launch = subGroupKernel(kSubGroupUses.front());
  launch.global(kUseItems).local(kUseGroup).run(out, lanes, sizes);
  const auto ask = [&](cl_uint name) {
    size_t answer = 0;
    must(ExtensionFunction<decltype(clGetKernelSubGroupInfo)>{"clGetKernelSubGroupInfoKHR"}(
        launch.prepared()(), device().id, name, sizeof kUseGroup, &kUseGroup, sizeof answer, &answer,
        nullptr));
    return answer;
  };
  EXPECT_THAT(ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR),
              OrFail(Ge(std::ranges::max(sizes)), "a sub-group is larger than its query says"));
  EXPECT_THAT(ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR),
              OrFail(Eq(static_cast<size_t>(std::count(lanes.begin(), lanes.begin() + kUseGroup, 0))),
                     "the number of sub-groups differs from its query"));
}

CLGATE_SUITE(ExtensionDotProduct, Case, Matrix("extension/cl_khr_integer_dot_product/{case}"));

TEST_P(ExtensionDotProduct, Queries) {
  require("cl_khr_integer_dot_product");
  const auto inputs =
      deviceInfo().value<cl_bitfield>(CLGATE_INFO(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR));
  expectRule((inputs & CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR) != 0,
             "packed dot products are not offered");
  if (advertisedRevision("cl_khr_integer_dot_product") < revision(2, 0, 0)) return;
  expectRule((inputs & CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR) != 0,
             "dot products of vectors are not offered");
  for (const InfoName name :
       {CLGATE_INFO(CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR),
        CLGATE_INFO(CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR)}) {
    expectRule(std::ranges::max(deviceInfo().list<cl_bool>(name, 6)) <= CL_TRUE,
               fmt::format("{} holds what is no cl_bool", name.text));
  }
}

}  // namespace
}  // namespace clgate::extension_cases
