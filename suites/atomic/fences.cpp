// Fences and ordered accesses: whoever sees a work-item's flag also sees the message that it wrote before.
// Also the initializers of atomics at program scope.
#include "suites/atomic/tables.hpp"
#include "suites/suite.hpp"

namespace clgate::atomic {
namespace {

constexpr size_t kFenceGroupItems = 64;
constexpr cl_uint kNoFlagYet = 1;

// Nobody waits. Each item looks once while the others run, and once after a barrier, when it must succeed.
constexpr const char* kMessageBody = R"(
  const size_t item = get_global_id(0), lane = get_local_id(0), items = get_global_size(0);
  local $A localFlags[64];
  local uint localMessages[64];
  $CLEAR;
  localMessages[lane] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const size_t before = (lane + 63) % 64, near = item - lane + before;
  const size_t far = $SPANS ? (item + items - 64) % items : near;
  const uint value = in[item];
  $SEND_GLOBAL
  $SEND_LOCAL
  $LOOK_FAR
  $LOOK_LOCAL
  barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
  $LOOK_NEAR
)";

// Both use `flag`, `message` and $SPACE. One sends `value`, and the other sets `got` if the flag is up.
struct Handover {
  std::string name;
  std::string send;
  std::string receive;
  bool spansGroups = false;
  bool legacy = false;
  std::vector<std::string> features;
};

// OpenCL C 1.x gives a plain access no meaning beside another item's write, so the message is atomic too.
Handover byLegacyFences(const std::string& name, const std::string& release, const std::string& acquire) {
  return {name, "atomic_xchg(message, value); " + release + "($SPACE); atomic_xchg(flag, 1u);",
          "if (atomic_or(flag, 0u) != 0) { " + acquire + "($SPACE); got = atomic_or(message, 0u); }", false,
          true};
}

Handover byFences(const std::string& release, const std::string& acquire, const std::string& scope) {
  const auto fence = [&](const std::string& order) {
    return fmt::format("atomic_work_item_fence($SPACE, memory_order_{}, memory_scope_{});", order, scope);
  };
  const std::string relaxed = "memory_order_relaxed, memory_scope_" + scope;
  return {.name = fmt::format("atomic_work_item_fence/{}/{}", release, scope),
          .send = fmt::format("*message = value; {} atomic_store_explicit(flag, 1u, {});", fence(release),
                              relaxed),
          .receive = fmt::format("if (atomic_load_explicit(flag, {}) != 0) {{ {} got = *message; }}", relaxed,
                                 fence(acquire))};
}

Handover byAccesses(const std::string& release, const std::string& acquire, const std::string& scope) {
  return {.name = fmt::format("handover/{}/{}", release, scope),
          .send = fmt::format(
              "*message = value; atomic_store_explicit(flag, 1u, memory_order_{}, memory_scope_{});", release,
              scope),
          .receive = fmt::format(
              "if (atomic_load_explicit(flag, memory_order_{}, memory_scope_{}) != 0) got = *message;",
              acquire, scope)};
}

std::vector<Handover> handovers() {
  std::vector<Handover> all{byLegacyFences("mem_fence", "mem_fence", "mem_fence"),
                            byLegacyFences("write_and_read_mem_fence", "write_mem_fence", "read_mem_fence")};
  for (const std::string scope : {"work_group", "device"}) {
    const auto add = [&](Handover handover, const std::string& orderFeature) {
      handover.spansGroups = scope == "device";
      if (!orderFeature.empty()) handover.features.push_back("atomic_order_" + orderFeature);
      if (handover.spansGroups) handover.features.emplace_back("atomic_scope_device");
      all.push_back(std::move(handover));
    };
    add(byFences("release", "acquire", scope), "");
    add(byFences("acq_rel", "acq_rel", scope), "");
    add(byFences("seq_cst", "seq_cst", scope), "seq_cst");
    add(byAccesses("release", "acquire", scope), "acq_rel");
    add(byAccesses("seq_cst", "seq_cst", scope), "seq_cst");
  }
  return all;
}

KernelText handoverText(const Handover& handover) {
  const auto on = [](bool inLocal, const std::string& index, const std::string& statement) {
    return withSlots(
        inLocal
            ? "{ volatile local $A* flag = localFlags + $I; local uint* message = localMessages + $I; $DO }"
            : "{ volatile global $A* flag = flags + $I; global uint* message = messages + $I; $DO }",
        {{"$I", index},
         {"$DO", statement},
         {"$SPACE", inLocal ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE"}});
  };
  const auto look = [&](size_t row) {
    return fmt::format("uint got = {}; {} out[{} * items + item] = got;", kNoFlagYet, handover.receive, row);
  };
  const bool c11 = !handover.legacy;
  const std::string flagType = c11 ? "atomic_uint" : "uint";
  return {{"global uint* out", "global " + flagType + "* flags", "global uint* messages",
           "global const uint* in"},
          withSlots(kMessageBody,
                    {{"$CLEAR", c11 ? "atomic_init(localFlags + lane, 0u)" : "localFlags[lane] = 0"},
                     {"$SPANS", handover.spansGroups ? "true" : "false"},
                     {"$SEND_GLOBAL", on(false, "item", handover.send)},
                     {"$SEND_LOCAL", on(true, "lane", handover.send)},
                     {"$LOOK_FAR", on(false, "far", look(0))},
                     {"$LOOK_LOCAL", on(true, "before", look(1))},
                     {"$LOOK_NEAR", on(false, "near", look(2))},
                     {"$A", flagType}})};
}

void checkHandover(const Handover& handover, const BuiltKernel& built) {
  const size_t items = (built.thorough ? 1024 : 32) * kFenceGroupItems;
  const auto in = iota<cl_uint>(items, 1000);
  auto out = poisoned<cl_uint>(3 * items);
  std::vector<cl_uint> flags(items);
  std::vector<cl_uint> messages(items);
  built.launch().global(items).local(kFenceGroupItems).run(out, flags, messages, in);
  const auto expected = [&](size_t i) {
    const size_t row = i / items;
    const size_t item = i % items;
    if (row < 2 && out[i] == kNoFlagYet) return kNoFlagYet;
    if (row == 0 && handover.spansGroups) return in[(item + items - kFenceGroupItems) % items];
    return in[item - item % kFenceGroupItems + (item + kFenceGroupItems - 1) % kFenceGroupItems];
  };
  EXPECT_THAT(out, HasValues(expected, handover.name + ": the message behind a flag"));
}

KernelBatch initializerBatch() {
  // The flag is left clear, as the program may run again.
  const auto text = [] {
    return KernelText{{"global int* out"}, R"(
  out[0] = atomic_load_explicit(&answer, memory_order_relaxed, memory_scope_work_group);
  out[1] = atomic_flag_test_and_set_explicit(&guard, memory_order_relaxed, memory_scope_work_group);
  out[2] = atomic_flag_test_and_set_explicit(&guard, memory_order_relaxed, memory_scope_work_group);
  atomic_flag_clear_explicit(&guard, memory_order_relaxed, memory_scope_work_group);
)"};
  };
  const auto check = [](const BuiltKernel& built) {
    auto out = poisoned<cl_int>(3);
    built.launch().run(out);
    EXPECT_THAT(out, HasValues(std::vector{-42, 0, 1}, "ATOMIC_VAR_INIT and ATOMIC_FLAG_INIT"));
  };
  return {"initializers",
          {.needs = {"__opencl_c_program_scope_global_variables"},
           .language = 200,
           .preamble = "global atomic_int answer = ATOMIC_VAR_INIT(-42);\n"
                       "global atomic_flag guard = ATOMIC_FLAG_INIT;\n"},
          {{"initializers", text, check}}};
}

}  // namespace

void addFences(KernelTable& table) {
  table.push_back(initializerBatch());
  for (const Handover& handover : handovers()) {
    const TableKernel entry = tableKernel(handover.name, handoverText, checkHandover, handover);
    if (handover.legacy) {
      addKernel(table, "core", {}, {}, entry);
    } else {
      addC11Kernel(table, handover.features, kUint, entry);
    }
  }
}

}  // namespace clgate::atomic
