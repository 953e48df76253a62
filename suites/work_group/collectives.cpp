// The work-group collective functions.
#include "fixtures/tables/collectives.hpp"

namespace clgate::work_group_cases {
namespace {

// It has a form for each number of dimensions.
Collective workGroupBroadcast(const Scalar& type) {
  const std::string call = withSlots(
      "get_work_dim() == 1 ? work_group_broadcast(x, (size_t)$FROM)"
      " : get_work_dim() == 2 ? work_group_broadcast(x, $FROM % $X, $FROM / $X)"
      " : work_group_broadcast(x, $FROM % $X, $FROM / $X % $Y, $FROM / $X / $Y)",
      {{"$FROM", "PART(common, size)"}, {"$X", "get_local_size(0)"}, {"$Y", "get_local_size(1)"}});
  return {
      Team::workGroup, "broadcast", type, {{"work_group_broadcast", call, broadcastValue}}, {{70}, {10, 7}}};
}

KernelTable workGroupTable() {
  const ProgramSettings settings{.needs = {"__opencl_c_work_group_collective_functions"}, .language = 200};
  KernelTable table;
  const auto add = [&](const Collective& collective) { addCollective(table, "core", settings, collective); };
  std::ranges::for_each(voteCollectives(Team::workGroup, "work_group_"), add);
  for (const Scalar& type : kScalarTypes) {
    if (type.bits < 32 && !type.isReal()) continue;
    add(workGroupBroadcast(type));
    std::ranges::for_each(arithmeticCollectives(Team::workGroup, type), add);
  }
  return table;
}

CLGATE_SUITE(WorkGroupFunctions, KernelTableCase, kernelTable("work_group", workGroupTable()));
TEST_P(WorkGroupFunctions, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::work_group_cases
