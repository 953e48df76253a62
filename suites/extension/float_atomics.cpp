// cl_ext_float_atomics. All values are whole numbers that the type holds exactly, so the order of additions
// does not change a sum.
#include <CL/cl_half.h>

#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

constexpr size_t kAtomicItems = 256;
constexpr size_t kAtomicGroup = 32;

struct AtomicReal {
  const char* name;
  const char* feature;
  size_t bytes;
  InfoName query;
  // Where sums start: so large that a narrower type would lose the operands.
  double start;

  std::vector<cl_uchar> encode(const std::vector<double>& values) const {
    std::vector<cl_uchar> stored(values.size() * bytes);
    for (size_t i = 0; i < values.size(); ++i) {
      const auto single = static_cast<cl_float>(values[i]);
      const cl_half half = cl_half_from_float(single, CL_HALF_RTE);
      const void* narrow = bytes == sizeof half ? static_cast<const void*>(&half) : &single;
      std::memcpy(&stored[i * bytes], bytes == sizeof(double) ? &values[i] : narrow, bytes);
    }
    return stored;
  }
  std::vector<double> decode(const std::vector<cl_uchar>& stored) const {
    std::vector<double> values(stored.size() / bytes);
    for (size_t i = 0; i < values.size(); ++i) {
      const auto load = [&](auto value) {
        std::memcpy(&value, &stored[i * bytes], sizeof value);
        return value;
      };
      values[i] = bytes == 2 ? cl_half_to_float(load(cl_half{})) : bytes == 4 ? load(0.0F) : load(0.0);
    }
    return values;
  }
  cl_bitfield capabilities() const { return deviceInfo().value<cl_bitfield>(query); }
};

constexpr auto kAtomicReals = std::to_array<AtomicReal>({
    {"half", "fp16", 2, {0x4233, "CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT"}, 100},
    {"float", "fp32", 4, {0x4231, "CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT"}, 0x1p22},
    {"double", "fp64", 8, {0x4232, "CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT"}, 0x1p50},
});

// The index is that of the capability's bit for global memory; local memory's is 16 higher.
constexpr std::array kAtomicFamilies{"load_store", "add", "min_max"};
constexpr size_t kLoadStoreFamily = 0;
constexpr size_t kAddFamily = 1;
constexpr size_t kMinMaxFamily = 2;

cl_bitfield familyBit(size_t family, bool isLocal) { return cl_bitfield{1} << (family + (isLocal ? 16 : 0)); }

struct AtomicPlace {
  std::string name;
  AtomicReal type;
  bool isLocal;

  // In global memory, work-items of every group share an object, and objects are neighbours.
  size_t objectOf(size_t item) const { return isLocal ? item / kAtomicGroup * 2 + item % 2 : item % 4; }
  size_t objects() const { return isLocal ? kAtomicItems / kAtomicGroup * 2 : 4; }
};

std::vector<AtomicPlace> atomicPlaces() {
  std::vector<AtomicPlace> places;
  for (const AtomicReal& type : kAtomicReals) {
    places.push_back({fmt::format("{}/global", type.name), type, false});
    places.push_back({fmt::format("{}/local", type.name), type, true});
  }
  return places;
}

// `which` chooses between the two functions of a family.
constexpr const char* kAtomicSource = R"(
kernel void update(global REAL* objects, global REAL* returned, global const REAL* operands, int which) {
  const size_t i = get_global_id(0);
#if IS_LOCAL
#define ORDER memory_order_relaxed, memory_scope_work_group
  local REAL pair[2];
  if (get_local_id(0) < 2) pair[i % 2] = objects[get_group_id(0) * 2 + i % 2];
  barrier(CLK_LOCAL_MEM_FENCE);
  volatile local ATOMIC* object = (volatile local ATOMIC*)&pair[i % 2];
#else
#define ORDER memory_order_relaxed, memory_scope_device
  volatile global ATOMIC* object = (volatile global ATOMIC*)&objects[i % 4];
#endif
  const REAL operand = operands[i];
#if FAMILY == 0
  if (which == 0) {
    returned[i] = atomic_exchange_explicit(object, operand, ORDER);
  } else {
    atomic_store_explicit(object, operand, ORDER);
    returned[i] = atomic_load_explicit(object, ORDER);
  }
#elif FAMILY == 1
  returned[i] = which == 0 ? atomic_fetch_add_explicit(object, operand, ORDER) : atomic_fetch_sub_explicit(object, operand, ORDER);
#else
  returned[i] = which == 0 ? atomic_fetch_max_explicit(object, operand, ORDER) : atomic_fetch_min_explicit(object, operand, ORDER);
#endif
#if IS_LOCAL
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) < 2) objects[get_group_id(0) * 2 + i % 2] = pair[i % 2];
#endif
})";

// What the work-items that share one object gave it and got back, and what it held in the end.
struct ObjectHistory {
  std::vector<double> operands;
  std::vector<double> returned;
  double last;
};

std::vector<std::string> extensionsFor(const AtomicReal& type) {
  if (type.bytes == 2) return {"cl_ext_float_atomics", "fp16"};
  if (type.bytes == 4) return {"cl_ext_float_atomics"};
  return {"cl_ext_float_atomics", "fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"};
}

// What the device lacks for these functions; empty where it has them.
std::string lackOfAtomics(const AtomicPlace& place, size_t family) {
  auto needs = extensionsFor(place.type);
  if (!place.isLocal && device().version >= 300) needs.emplace_back("__opencl_c_atomic_scope_device");
  for (const std::string& need : needs) {
    if (!device().has(need)) return need;
  }
  const bool isOffered = (place.type.capabilities() & familyBit(family, place.isLocal)) != 0;
  return isOffered ? "" : fmt::format("atomic {} of {}", kAtomicFamilies[family], place.name);
}

std::vector<ObjectHistory> runAtomics(const AtomicPlace& place, size_t family, cl_int which, double start,
                                      const std::vector<double>& operands) {
  if (const std::string lack = lackOfAtomics(place, family); !lack.empty()) unsupported(lack);
  const AtomicReal& type = place.type;
  const std::string options = fmt::format("{0} -DREAL={1} -DATOMIC=atomic_{1} -DIS_LOCAL={2:d} -DFAMILY={3}",
                                          newestLanguageOption(200), type.name, place.isLocal, family);
  auto objects = type.encode(std::vector(place.objects(), start));
  auto returned = poisoned<cl_uchar>(kAtomicItems * type.bytes);
  const auto given = type.encode(operands);
  kernel(program(Source{pragmasFor(extensionsFor(type)) + kAtomicSource}, {{"update", 4}}, options))
      .global(kAtomicItems)
      .local(kAtomicGroup)
      .run(objects, returned, given, which);

  std::vector<ObjectHistory> histories;
  for (const double last : type.decode(objects)) histories.push_back({.last = last});
  const auto results = type.decode(returned);
  for (size_t i = 0; i < kAtomicItems; ++i) {
    histories[place.objectOf(i)].operands.push_back(operands[i]);
    histories[place.objectOf(i)].returned.push_back(results[i]);
  }
  return histories;
}

// In any order of the calls, each takes the value that the one before it left. So what the calls returned,
// with the last value, is what they left, with the first.
void expectSomeOrder(const std::vector<ObjectHistory>& histories, double start, const std::string& function,
                     const std::function<double(double held, double operand)>& apply) {
  std::vector<double> lasts;
  std::vector<double> rightLasts;
  bool isExplained = true;
  for (const ObjectHistory& history : histories) {
    std::vector<double> taken = history.returned;
    taken.push_back(history.last);
    std::vector<double> left{start};
    for (size_t i = 0; i < history.operands.size(); ++i)
      left.push_back(apply(history.returned[i], history.operands[i]));
    isExplained = isExplained && std::ranges::is_permutation(taken, left);
    lasts.push_back(history.last);
    rightLasts.push_back(std::accumulate(history.operands.begin(), history.operands.end(), start, apply));
  }
  if (function != "atomic_exchange") {
    EXPECT_THAT(lasts, HasValues(rightLasts, function));
  }
  expectRule(isExplained, function + ": no order of the calls explains what they returned");
}

CLGATE_SUITE(ExtensionFloatAtomic, TableCase<AtomicPlace>,
             Matrix("extension/cl_ext_float_atomics/{case}/{row}").rows(atomicPlaces()));

TEST_P(ExtensionFloatAtomic, AddAndSub) {
  const auto operands = seeded<double>(kAtomicItems, -9, 20);
  const double start = row().type.start;
  expectSomeOrder(runAtomics(row(), kAddFamily, 0, start, operands), start, "atomic_fetch_add", std::plus());
  expectSomeOrder(runAtomics(row(), kAddFamily, 1, start, operands), start, "atomic_fetch_sub", std::minus());
}

std::vector<AtomicPlace> halfPlaces() {
  auto places = atomicPlaces();
  std::erase_if(places, [](const AtomicPlace& it) { return it.type.bytes != sizeof(cl_half); });
  return places;
}

// suites/atomic/ has these functions for the other types, as they are not the extension's.
CLGATE_SUITE(ExtensionHalfAtomic, TableCase<AtomicPlace>,
             Matrix("extension/cl_ext_float_atomics/{case}/{row}").rows(halfPlaces()));

TEST_P(ExtensionHalfAtomic, LoadStoreExchange) {
  const auto operands = iota<double>(kAtomicItems, 1);
  expectSomeOrder(runAtomics(row(), kLoadStoreFamily, 0, -1, operands), -1, "atomic_exchange",
                  [](double, double operand) { return operand; });
  for (const ObjectHistory& history : runAtomics(row(), kLoadStoreFamily, 1, -1, operands)) {
    const auto wasStored = [&](double value) { return listHas(history.operands, value); };
    expectRule(wasStored(history.last) && std::ranges::all_of(history.returned, wasStored),
               "atomic_load gives a value that atomic_store did not store");
  }
}

CLGATE_SUITE(ExtensionFloatAtomicTypes, Case, Matrix("extension/cl_ext_float_atomics/{case}"));

// A driver that compares the bits as integers gets negative values wrong. This is one case for all types, as
// there are drivers on which each of these functions hangs.
TEST_P(ExtensionFloatAtomicTypes, MinAndMax) {
  auto places = atomicPlaces();
  std::erase_if(places, [](const AtomicPlace& it) { return !lackOfAtomics(it, kMinMaxFamily).empty(); });
  if (places.empty()) unsupported("atomic min_max of floating-point values");
  for (const AtomicPlace& place : places) {
    for (const int highest : {900, -1}) {
      const auto operands = seeded<double>(kAtomicItems, -900, highest);
      expectSomeOrder(runAtomics(place, kMinMaxFamily, 0, -700, operands), -700,
                      "atomic_fetch_max of " + place.name,
                      [](double held, double operand) { return std::max(held, operand); });
      expectSomeOrder(runAtomics(place, kMinMaxFamily, 1, 5, operands), 5,
                      "atomic_fetch_min of " + place.name,
                      [](double held, double operand) { return std::min(held, operand); });
    }
  }
}

TEST_P(ExtensionFloatAtomicTypes, FeaturesAgreeWithQueries) {
  require("cl_ext_float_atomics");
  std::map<std::string, bool> features;
  for (const AtomicReal& type : kAtomicReals) {
    const cl_bitfield offered = type.capabilities();
    for (size_t family = type.bytes == 2 ? kLoadStoreFamily : kAddFamily; family <= kMinMaxFamily; ++family) {
      for (const bool isLocal : {false, true}) {
        const auto name = fmt::format("__opencl_c_ext_{}_{}_atomic_{}", type.feature,
                                      isLocal ? "local" : "global", kAtomicFamilies[family]);
        features[name] = (offered & familyBit(family, isLocal)) != 0;
      }
    }
  }
  expectFeatureMacros(features);
}

// So many work-items that groups run side by side, where an addition that is not atomic loses some.
TEST_P(ExtensionFloatAtomicTypes, NoAdditionIsLost) {
  constexpr size_t kItems = 1 << 14;
  constexpr int kRounds = 16;
  const AtomicPlace place{"float/global", kAtomicReals[1], false};
  if (const std::string lack = lackOfAtomics(place, kAddFamily); !lack.empty()) unsupported(lack);
  const Source source{pragmasFor(extensionsFor(place.type)) + R"(
kernel void add_halves(global atomic_float* sum, int rounds) {
  for (int round = 0; round < rounds; ++round)
    atomic_fetch_add_explicit(sum, 0.5f, memory_order_relaxed, memory_scope_device);
})"};
  std::vector<cl_float> sum(1);
  kernel(program(source, {{"add_halves", 2}}, newestLanguageOption(200)))
      .global(kItems)
      .local(kAtomicGroup)
      .run(sum, kRounds);
  EXPECT_THAT(sum, HasValues([](size_t) { return 0.5 * kItems * kRounds; }));
}

}  // namespace
}  // namespace clgate::extension_cases
