// Gathers rulings into findings: one for each cause, the worst first.
#pragma once

#include "gate/verdict/capability_changes.hpp"
#include "gate/verdict/case_rules.hpp"

namespace clgate {

// What a ruling is about. Each may be null, and must outlive the list.
struct RulingSubject {
  const DeviceRecord* device = nullptr;
  const CaseRecord* record = nullptr;
  const CaseRecord* before = nullptr;
  // Whether the record's message tells of the ruling, as it does not of a slowdown.
  bool showsMessage = false;
};

class FindingList {
 public:
  void add(const Ruling& ruling, const RulingSubject& subject = {});
  // For a case that only the baseline holds.
  void addAbsent(const Ruling& ruling, const DeviceRecord& device, const CaseRecord& before);
  // `waiver` may be null.
  void addLoss(const CapabilityChange& change, const DeviceRecord& device, const Waiver* waiver);

  bool has(Verdict effect) const;
  bool hasUsed(const Waiver& waiver) const { return usedWaivers_.contains(&waiver); }
  std::vector<Finding> inOrder() const;

 private:
  struct Member {
    Ruling ruling;
    RulingSubject subject;
    std::string id;
    Impact impact = Impact::none;
    std::optional<CapabilityChange> loss;
  };

  void addMember(Member member);
  static const Member& exampleOf(const std::vector<Member>& members);
  static std::string causeOfAll(const std::vector<Member>& members);
  static Finding findingOf(const std::vector<Member>& members);

  std::vector<std::vector<Member>> groups_;
  std::map<std::tuple<FindingKind, Verdict, std::string>, size_t> groupAt_;
  std::set<const Waiver*> usedWaivers_;
};

// What blocks comes first, and then what withholds the verdict.
int rankOf(Verdict effect);
// By that rank, and then by impact.
void sortFindings(std::vector<Finding>& findings);

// Gives the finding that impact, or only the potential for it where the finding does not block.
void setImpact(Finding& finding, Impact impact);

}  // namespace clgate
