// Values of each type, at every width at once, that work-items hold across barriers.
#include <sstream>

#include "fixtures/tables/kernel_table.hpp"
#include "suites/suite.hpp"

namespace clgate::sync_cases {
namespace {

constexpr size_t kHolders = 20;
constexpr size_t kHolderGroups = 3;
constexpr size_t kAllHolders = kHolders * kHolderGroups;

struct Held {
  Scalar type;
  std::vector<int> widths{1, 2, 3, 4, 8, 16};
};

// A copy of `pattern` for each width, in which '@' is the vector's type and '#' is the width.
std::vector<std::string> atEachWidth(const Held& held, const std::string& pattern) {
  std::vector<std::string> copies;
  for (const int width : held.widths) {
    copies.push_back(withSlots(pattern, {{"@", held.type.vector(width)}, {"#", std::to_string(width)}}));
  }
  return copies;
}

// Repeats each line that has a '#' for every width.
std::string widened(const Held& held, const std::string& text) {
  std::string result;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const bool repeats = line.find('#') != std::string::npos;
    result += fmt::format("{}\n", fmt::join(repeats ? atEachWidth(held, line) : std::vector{line}, "\n"));
  }
  return result;
}

std::string tradeFunction(const Held& held) {
  return widened(held, fmt::format("void trade_{}(", held.type.name) + R"(
    @ given#, @* got#,
    bool waits) {
  if (waits) barrier(CLK_LOCAL_MEM_FENCE);
  *got# = given#;
})");
}

// A buffer holds each item's input, and then its two results. Drivers take long over each access to a wide
// vector, so the arguments choose which barriers the same few values cross.
constexpr const char* kHoldingBody = R"(
  local @ ring#[ITEMS];
  const uint me = get_local_id(0), all = get_global_size(0);
  data# += get_global_id(0);
  @ own# = *data#, got#, sum#, spare#;

  ring#[me] = own#;
  barrier(CLK_LOCAL_MEM_FENCE);
  got# = ring#[ITEMS - 1 - me], sum# = got# + own#;
  barrier(CLK_LOCAL_MEM_FENCE);
  ring#[me] = got#;
  if (get_group_id(0) < branching_groups) {
    barrier(CLK_LOCAL_MEM_FENCE);
    got# = own#;
  }
  for (uint turn = 0; turn < turns; ++turn) {
    barrier(CLK_LOCAL_MEM_FENCE);
    spare# = got#, got# = own#, own# = spare#;
  }
  if (calls != 0) {
    TRADE(
        own#, &got#,
        true);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  data#[all] = got#;
  data#[2 * all] = sum# - own# + ring#[(me + 1) % ITEMS];)";

constexpr size_t kHeldResults = 2;

struct Route {
  const char* name;
  cl_uint branchingGroups = 0;
  // Odd, or none.
  cl_uint turns = 0;
  cl_uint calls = 0;
};

constexpr std::array kRoutes{Route{"after arithmetic"}, Route{"in a branch", 2}, Route{"in a loop", 0, 3},
                             Route{"in a call", 0, 0, 1}};

// For each result, the items of the group whose inputs add up to it.
std::array<std::vector<size_t>, kHeldResults> contributors(const Route& route, size_t group, size_t me) {
  const size_t opposite = kHolders - 1 - me;
  const bool swapped = route.turns != 0;
  const bool replaced = swapped || group < route.branchingGroups || route.calls != 0;
  return {{{replaced ? me : opposite}, {swapped ? me : opposite, kHolders - 1 - (me + 1) % kHolders}}};
}

// Whole numbers that are as large as they can be while the sum of two is exact.
class HeldValues {
 public:
  HeldValues(const Scalar& type, int width, uint64_t seed) : width_(width), stride_(width == 3 ? 4 : width) {
    const int64_t most = (int64_t{1} << ((type.isReal() ? type.precision : type.bits) - 2)) - 1;
    inputs_ = seeded<int64_t>(kAllHolders * stride_, type.kind == Scalar::Kind::unsignedInteger ? 0 : -most,
                              most, seed + width);
    std::vector<Bits> encoded;
    for (const int64_t input : inputs_) encoded.push_back(type.bitsOf(input));
    buffer = packed(type, encoded, kHeldResults * encoded.size());
  }

  void check(const Route& route) const {
    ColumnCheck results(buffer, fmt::format("{} across a barrier {}", buffer.type.vector(width_), route.name),
                        kHeldResults * kAllHolders * width_);
    for (size_t slot = 0; slot < kHeldResults * kAllHolders; ++slot) {
      const size_t item = slot % kAllHolders;
      const auto from = contributors(route, item / kHolders, item % kHolders).at(slot / kAllHolders);
      for (int lane = 0; lane < width_; ++lane) {
        int64_t sum = 0;
        for (const size_t other : from) sum += inputs_[(item - item % kHolders + other) * stride_ + lane];
        results.expect(
            (kAllHolders + slot) * stride_ + lane, buffer.type.bitsOf(sum), slot,
            [&](const std::string& difference) { return fmt::format("lane {} {}", lane, difference); });
      }
    }
    results.report();
  }

  Column buffer{};

 private:
  int width_;
  size_t stride_;
  std::vector<int64_t> inputs_;
};

void checkHolding(const Held& held, const BuiltKernel& built) {
  requireLimit("local_memory_bytes", 8192);
  for (uint64_t round = 0; round < (built.thorough ? 8U : 1U); ++round) {
    for (const Route& route : kRoutes) {
      std::vector<HeldValues> widths;
      for (const int width : held.widths) widths.emplace_back(held.type, width, 100 * round);
      Launch launch = built.launch();
      for (HeldValues& values : widths) launch.with(values.buffer.bytes);
      launch.global(kAllHolders).local(kHolders).run(route.branchingGroups, route.turns, route.calls);
      for (const HeldValues& values : widths) values.check(route);
    }
    if (!journal::entries().failures.empty()) return;
  }
}

KernelText holdingText(const Held& held) {
  auto parameters = atEachWidth(held, "global @* data#");
  parameters.insert(parameters.end(), {"uint branching_groups", "uint turns", "uint calls"});
  return {parameters,
          fmt::format("#undef TRADE\n#define TRADE trade_{}{}", held.type.name, widened(held, kHoldingBody))};
}

// A CPU's compiler takes five times as long to vectorize these, which is left to the nightly tier. In the
// gate tier, it vectorizes the other cases of this area.
KernelBatch holdingBatch(const std::string& suffix, const std::vector<Scalar>& types, Tier tier) {
  const std::string group = tier == Tier::gate ? "live" : "live_vectorized";
  const auto preamble =
      fmt::format("{}#define ITEMS {}\n", tier == Tier::gate ? kNoVectorizing : "", kHolders);
  KernelBatch batch{.name = group + suffix,
                    .settings = {.needs = {types.front().needs}, .preamble = preamble},
                    .tier = tier};
  for (const Scalar& type : types) {
    Held held{type};
    // Vectorizing char3 for AVX-512 takes a compiler many minutes, which the specification does not forbid.
    if (tier != Tier::gate && type.bits == 8) std::erase(held.widths, 3);
    batch.settings.preamble += tradeFunction(held);
    batch.kernels.push_back(tableKernel(rowName(group, type), holdingText, checkHolding, held));
  }
  return batch;
}

KernelTable holdingTable() {
  KernelTable table;
  for (const Tier tier : {Tier::gate, Tier::nightly}) {
    table.insert(table.end(), {holdingBatch("", {kChar, kUchar, kShort, kUshort, kInt, kUint, kFloat}, tier),
                               holdingBatch("_int64", {kLong, kUlong}, tier),
                               holdingBatch("_fp16", {kHalf}, tier), holdingBatch("_fp64", {kDouble}, tier)});
  }
  return table;
}

CLGATE_SUITE(HeldAcrossBarriers, KernelTableCase, kernelTable("sync", holdingTable()));
TEST_P(HeldAcrossBarriers, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::sync_cases
