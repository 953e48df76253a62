// Each work-item function, for every kind of argument: the range's axes, those that it does not use, and
// those that no range has. launch/range covers the kinds of range.
#include "fixtures/tables/kernel_table.hpp"
#include "suites/suite.hpp"

namespace clgate::work_item_cases {
namespace {

// A work-item's place on one axis. Those that the range lacks have the specification's defaults.
struct Axis {
  size_t global = 1;
  size_t local = 1;
  size_t offset = 0;
  size_t at = 0;

  size_t groupSize() const { return std::min(local, global - at / local * local); }
};

struct Item {
  const NdRange& range;
  size_t index;

  Axis axis(cl_uint number) const {
    if (number >= range.global.size()) return {};
    size_t rest = index;
    for (cl_uint before = 0; before < number; ++before) rest /= range.global[before];
    return {range.global[number], range.local[number], range.offset[number], rest % range.global[number]};
  }
};

struct AxisFunction {
  const char* name;
  size_t (*expected)(const Axis&);
  int language = 110;
};

const std::vector<AxisFunction> kAxisFunctions{
    {"get_global_size", [](const Axis& axis) { return axis.global; }},
    {"get_global_id", [](const Axis& axis) { return axis.offset + axis.at; }},
    {"get_global_offset", [](const Axis& axis) { return axis.offset; }},
    {"get_local_size", [](const Axis& axis) { return axis.groupSize(); }},
    {"get_local_id", [](const Axis& axis) { return axis.at % axis.local; }},
    {"get_num_groups", [](const Axis& axis) { return (axis.global + axis.local - 1) / axis.local; }},
    {"get_group_id", [](const Axis& axis) { return axis.at / axis.local; }},
    {"get_enqueued_local_size", [](const Axis& axis) { return axis.local; }, 200},
};

size_t localLinearId(const Item& item) {
  size_t id = 0;
  for (const cl_uint number : {2U, 1U, 0U}) {
    const Axis axis = item.axis(number);
    id = id * axis.groupSize() + axis.at % axis.local;
  }
  return id;
}

struct ItemCall {
  std::string expression;
  // Names it in signatures.
  std::string label;
  std::function<size_t(const Item&)> expected;
};

const std::vector<NdRange> kItemRanges{
    {{24}, {8}, {5}}, {{6, 10}, {3, 2}, {7, 1000}}, {{4, 9, 10}, {2, 3, 5}, {11, 70000, 13}}};
const NdRange kUnevenRange{{7, 4, 11}, {2, 3, 5}, {1, 2, 3}};
const std::vector<cl_uint> kAxisArguments{0, 1, 2, 3, 4, UINT32_MAX};

// The guard keeps a wrong answer from becoming a stray write.
constexpr const char* kItemBody = R"(
  size_t item = get_global_id(0) - get_global_offset(0);
  if (get_work_dim() > 1) item += (get_global_id(1) - get_global_offset(1)) * get_global_size(0);
  if (get_work_dim() > 2) item += (get_global_id(2) - get_global_offset(2)) * get_global_size(0) * get_global_size(1);
  if (item >= items) return;
)";

void checkItems(const std::vector<ItemCall>& calls, const NdRange& range, const BuiltKernel& built) {
  const HelperCalls helperCalls;
  const size_t items = range.items();
  Column out = poisoned(kUint, calls.size() * items);
  built.launch(range).run(out.bytes, kAxisArguments, static_cast<cl_uint>(items));
  for (size_t row = 0; row < calls.size(); ++row) {
    ColumnCheck check(out, fmt::format("{} over {}", calls[row].label, shownRange(range)), items);
    for (size_t index = 0; index < items; ++index) {
      check.expect(row * items + index, calls[row].expected({range, index}), index, std::identity());
    }
    check.report();
  }
}

void addItemKernel(KernelTable& table, const std::string& name, int language,
                   const std::vector<ItemCall>& calls, bool furtherAxes = false) {
  const auto ranges = furtherAxes ? std::vector{kItemRanges.back()} : kItemRanges;
  const auto text = [=] {
    std::string body = kItemBody;
    for (size_t row = 0; row < calls.size(); ++row) {
      body += fmt::format("  out[{} * items + item] = {};\n", row, calls[row].expression);
    }
    return KernelText{{"global uint* out", "global const uint* axes", "uint items"}, body};
  };
  const auto check = [=](const BuiltKernel& built) {
    for (const NdRange& range : ranges) checkItems(calls, range, built);
    if (language == 200 && device().has("non_uniform_groups")) checkItems(calls, kUnevenRange, built);
  };
  // SPIR-V has a vector of three values for each function.
  const auto batch =
      fmt::format("{}{}", language == 200 ? "cl2.0" : "core", furtherAxes ? "_further_axes" : "");
  addKernel(table, batch, {}, {.language = language, .hasIl = !furtherAxes}, {name, text, check});
}

// Compilers treat an argument that is no constant apart.
std::vector<ItemCall> callsOf(const AxisFunction& function, size_t firstArgument) {
  std::vector<ItemCall> calls;
  for (size_t i = firstArgument; i < firstArgument + 3; ++i) {
    const cl_uint number = kAxisArguments[i];
    const auto expected = [=](const Item& item) { return function.expected(item.axis(number)); };
    const std::string constant = fmt::format("{}({}u)", function.name, number);
    calls.push_back({constant, constant, expected});
    calls.push_back({fmt::format("{}(axes[{}])", function.name, i),
                     fmt::format("{}(a variable that holds {})", function.name, number), expected});
  }
  return calls;
}

KernelTable workItemTable() {
  KernelTable table;
  for (const AxisFunction& function : kAxisFunctions) {
    const std::string name = function.name;
    addItemKernel(table, name + "/three_axes", function.language, callsOf(function, 0));
    addItemKernel(table, name + "/further_axes", function.language, callsOf(function, 3), true);
  }
  const auto addPlain = [&](const std::string& name, int language, size_t (*expected)(const Item&)) {
    addItemKernel(table, name, language, {{name + "()", name + "()", expected}});
  };
  addPlain("get_work_dim", 110, [](const Item& item) { return item.range.global.size(); });
  addPlain("get_global_linear_id", 200, [](const Item& item) { return item.index; });
  addPlain("get_local_linear_id", 200, localLinearId);
  return table;
}

CLGATE_SUITE(WorkItemFunctions, KernelTableCase, kernelTable("work_item", workItemTable()));
TEST_P(WorkItemFunctions, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::work_item_cases
