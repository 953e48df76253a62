// The extensions whose functions only some of a sub-group call: votes, ballots, arithmetic and clusters.
#include "fixtures/tables/collectives.hpp"

namespace clgate::sub_group_cases {
namespace {

using Answer = std::optional<Bits>;

// A ballot that all members have, in each of its four uints.
constexpr const char* kBallotWord = "(common * 0x10001u ^ 0xA5C396E0u)";

bool hasVote(const TeamMember& member, size_t lane) {
  return ((member.common * 0x10001U ^ 0xA5C396E0U) >> lane % 32 & 1) != 0;
}

std::vector<size_t> votesBelow(const TeamMember& member, size_t end) {
  std::vector<size_t> lanes;
  for (size_t lane = 0; lane < end; ++lane) {
    if (hasVote(member, lane)) lanes.push_back(lane);
  }
  return lanes;
}

// The 32 bits of a mask of lanes that this component holds.
Answer maskWord(const TeamMember& member, const std::function<bool(size_t)>& isSet) {
  Bits word = 0;
  for (size_t bit = 0; bit < 32; ++bit) {
    const size_t lane = 32 * member.component + bit;
    if (lane < member.largestTeam && isSet(lane)) word |= Bits{1} << bit;
  }
  return word;
}

template <class Order>
CollectiveCall maskCall(const std::string& order) {
  const auto expected = [](const TeamMember& member) {
    return maskWord(member, [&](size_t lane) { return Order()(lane, member.lane); });
  };
  const std::string function = "get_sub_group_" + order + "_mask";
  return {function, function + "()", expected, TeamValues::any, 4};
}

Answer castBallot(const TeamMember& member) {
  return maskWord(member, [&](size_t lane) {
    return hasVote(member, lane) && std::ranges::binary_search(member.callers, lane);
  });
}

template <bool last>
Answer outermostVote(const TeamMember& member) {
  const auto lanes = votesBelow(member, member.largestTeam);
  return lanes.empty() ? Answer() : last ? lanes.back() : lanes.front();
}

CollectiveCall reading(const std::string& name, const char* rest, Answer (*expected)(const TeamMember&)) {
  return {"sub_group_" + name, "sub_group_" + name + "((uint4)" + kBallotWord + rest, expected};
}

const CollectiveCall kBitCount = reading("ballot_bit_count", ")", [](const TeamMember& member) -> Answer {
  return votesBelow(member, member.largestTeam).size();
});

Collective ballotCollective(const CollectiveCall& call) {
  return {Team::subGroup, withSlots(call.function, {{"get_", ""}, {"sub_group_", ""}}), kUint, {call}};
}

std::vector<CollectiveCall> ballotCalls() {
  return {
      {"sub_group_ballot", std::string("sub_group_ballot(") + kBallotWord + " & 1u << lane % 32)", castBallot,
       TeamValues::any, 4},
      reading("inverse_ballot", ") != 0",
              [](const TeamMember& member) -> Answer { return hasVote(member, member.lane); }),
      reading("ballot_bit_extract", ", PART(own, size)) != 0",
              [](const TeamMember& member) -> Answer {
                return hasVote(member, TeamMember::part(member.own, member.values.size()));
              }),
      reading("ballot_inclusive_scan", ")",
              [](const TeamMember& member) -> Answer { return votesBelow(member, member.lane + 1).size(); }),
      reading("ballot_exclusive_scan", ")",
              [](const TeamMember& member) -> Answer { return votesBelow(member, member.lane).size(); }),
      reading("ballot_find_lsb", ")", outermostVote<false>),
      reading("ballot_find_msb", ")", outermostVote<true>),
      maskCall<std::equal_to<>>("eq"),
      maskCall<std::greater_equal<>>("ge"),
      maskCall<std::greater<>>("gt"),
      maskCall<std::less_equal<>>("le"),
      maskCall<std::less<>>("lt"),
  };
}

std::vector<CollectiveCall> broadcastCalls() {
  std::vector<CollectiveCall> calls;
  for (const int width : {1, 2, 3, 4, 8, 16}) {
    calls.push_back({"sub_group_non_uniform_broadcast",
                     "sub_group_non_uniform_broadcast(x, PART(common, size))", broadcastValue,
                     TeamValues::any, width});
  }
  calls.push_back({"sub_group_broadcast_first", "sub_group_broadcast_first(x)",
                   [](const TeamMember& member) { return member.values[member.callers.front()]; }});
  return calls;
}

const CollectiveCall kElection{"sub_group_elect", "sub_group_elect() != 0", [](const TeamMember& member) {
                                 return Bits{member.lane == member.callers.front()};
                               }};

Answer callersAgree(const TeamMember& member) {
  const auto isOwn = [&](size_t lane) { return member.values[lane] == member.values[member.lane]; };
  if (!std::ranges::all_of(member.callers, isOwn)) return 0;
  return member.type.bitsOf(1);
}

const CollectiveCall kAgreement{"sub_group_non_uniform_all_equal", "sub_group_non_uniform_all_equal(x) != 0",
                                callersAgree, TeamValues::alike};

// The gate tier has each function at one type. All types would take a CPU's compiler as long as the rest of
// this area.
KernelTable nonUniformTable() {
  KernelTable table;
  const auto add = [&](const std::string& extension, Collective collective, bool hasOneType = false) {
    const bool inGate = hasOneType || collective.type == kInt;
    collective.name.insert(0, "non_uniform/");
    collective.diverges = true;
    addCollective(table, inGate ? extension : extension + "_other_types",
                  {.needs = {"__opencl_c_subgroups", "cl_khr_subgroup_" + extension}, .language = 200},
                  std::move(collective), inGate ? Tier::gate : Tier::nightly);
  };
  for (const Collective& vote : voteCollectives(Team::subGroup, "sub_group_non_uniform_"))
    add("non_uniform_vote", vote);
  add("non_uniform_vote", {Team::subGroup, "elect", kInt, {kElection}});
  for (const CollectiveCall& call : ballotCalls()) add("ballot", ballotCollective(call), true);
  // Last and alone, as it crashes some drivers, and the kernels after a crash are built one by one.
  Collective bitCount = ballotCollective(kBitCount);
  bitCount.standsAlone = true;
  add("ballot", bitCount, true);
  for (const Scalar& type : kScalarTypes) {
    add("non_uniform_vote", {Team::subGroup, "all_equal", type, {kAgreement}});
    add("ballot", {Team::subGroup, "broadcast", type, broadcastCalls()});
    add("clustered_reduce", foldingCollective(Team::subGroup, "sub_group_", kClusteredReduce, type, true));
    for (const FoldKind& kind : kReduceAndScans) {
      add("non_uniform_arithmetic",
          foldingCollective(Team::subGroup, "sub_group_non_uniform_", kind, type, true));
    }
  }
  return table;
}

CLGATE_SUITE(NonUniformSubGroups, KernelTableCase, kernelTable("sub_group", nonUniformTable()));
TEST_P(NonUniformSubGroups, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::sub_group_cases
