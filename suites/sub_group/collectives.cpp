// The sub-group functions of the core, and of the extensions that OpenCL 3.1 requires.
#include "fixtures/tables/collectives.hpp"

namespace clgate::sub_group_cases {
namespace {

using Result = std::optional<Bits>;

Result fromLane(const TeamMember& member, size_t lane) {
  return lane < member.values.size() ? Result(member.values[lane]) : std::nullopt;
}

Result fromOwnChoice(const TeamMember& member) {
  return member.values[TeamMember::part(member.own, member.values.size())];
}
Result fromBelow(const TeamMember& member) {
  return member.values[member.lane - TeamMember::part(member.own, member.lane + 1)];
}

Result fromAbove(const TeamMember& member) {
  return member.values[member.lane + TeamMember::part(member.own, member.values.size() - member.lane)];
}

Result rotated(const TeamMember& member, size_t cluster) {
  const size_t first = member.lane - member.lane % cluster;
  return fromLane(member, first + (member.lane + TeamMember::part(member.common, cluster)) % cluster);
}

Collective subGroupBroadcast(const std::string& name, const Scalar& type, const std::vector<int>& widths) {
  Collective broadcast{Team::subGroup, name, type};
  for (const int width : widths) {
    broadcast.calls.push_back({"sub_group_broadcast", "sub_group_broadcast(x, PART(common, size))",
                               broadcastValue, TeamValues::any, width});
  }
  return broadcast;
}

// By extension. The shuffles name only lanes that exist, and a cluster is no larger than the sub-groups.
const std::map<std::string, std::vector<CollectiveCall>> kExchanges{
    {"shuffle",
     {{"sub_group_shuffle", "sub_group_shuffle(x, PART(own, size))", fromOwnChoice},
      {"sub_group_shuffle_xor", "sub_group_shuffle_xor(x, lane ^ PART(own, size))", fromOwnChoice}}},
    {"shuffle_relative",
     {{"sub_group_shuffle_up", "sub_group_shuffle_up(x, PART(own, lane + 1))", fromBelow},
      {"sub_group_shuffle_down", "sub_group_shuffle_down(x, PART(own, size - lane))", fromAbove}}},
    {"rotate",
     {{"sub_group_rotate", "sub_group_rotate(x, (int)PART(common, largest))",
       [](const TeamMember& member) { return rotated(member, member.largestTeam); }},
      {"sub_group_clustered_rotate",
       "largest < 4 ? x : sub_group_clustered_rotate(x, (int)PART(common, 4), 4u)",
       [](const TeamMember& member) { return rotated(member, member.largestTeam < 4 ? 1 : 4); }}}},
};

KernelTable subGroupTable() {
  KernelTable table;
  const auto add = [&](const std::string& extension, const Collective& collective) {
    const bool core = extension.empty();
    // A rotation needs an extension of SPIR-V.
    const ProgramSettings settings{
        .needs = {"__opencl_c_subgroups", core ? "" : "cl_khr_subgroup_" + extension},
        .language = 200,
        .hasIl = extension != "rotate"};
    addCollective(table, core ? "core" : extension, settings, collective);
  };
  for (const Collective& vote : voteCollectives(Team::subGroup, "sub_group_")) add("", vote);
  for (const Scalar& type : kScalarTypes) {
    const char* home = type.bits < 32 && !type.isReal() ? "extended_types" : "";
    for (const Collective& collective : arithmeticCollectives(Team::subGroup, type)) add(home, collective);
    add(home, subGroupBroadcast("broadcast", type, {1}));
    add("extended_types", subGroupBroadcast("broadcast_vectors", type, {2, 3, 4, 8, 16}));
    for (const auto& [extension, calls] : kExchanges)
      add(extension, {Team::subGroup, extension, type, calls});
  }
  return table;
}

CLGATE_SUITE(SubGroupFunctions, KernelTableCase, kernelTable("sub_group", subGroupTable()));
TEST_P(SubGroupFunctions, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::sub_group_cases
