#include "gate/verdict/finding_list.hpp"

#include "core/records/random_cases.hpp"
#include "gate/verdict/causes.hpp"
#include "gate/verdict/impact.hpp"

namespace clgate {
namespace {

using enum FindingKind;

// One cause may make a case regress, a new one fail, and a third fail in another way.
bool isNewFailure(FindingKind kind) { return kind >= regressed && kind <= intermittent; }
bool isNamedByFailure(FindingKind kind) {
  return isNewFailure(kind) || kind == unchanged || kind == fixed || kind == improved;
}

// Devices share a cause only through their driver.
std::string reachOf(const Ruling& ruling, const DeviceRecord* device) {
  if (device == nullptr) return "";
  return ruling.kind == faulty_card ? device->key : device->platform + "\n" + device->driver_version;
}

// A case's message has a line for each failure, and the one that names the finding goes first.
std::string messageOf(const CaseRecord& record, const CaseRecord* before) {
  const std::string leading = leadingSignature(record, before);
  const size_t start = record.message.find("\n" + leading.substr(0, leading.rfind(": ")));
  if (leading.empty() || leading == record.signatures.front() || start == std::string::npos)
    return record.message;
  return record.message.substr(start + 1) + "\n" + record.message.substr(0, start);
}

auto findingRank(const Finding& finding) {
  auto width = std::ssize(finding.cases) + std::ssize(finding.capabilities);
  for (const auto& [device, cases] : finding.other_devices) width += std::ssize(cases);
  const bool isUnexplained = !finding.cases.empty() && isRandomCase(finding.cases.front());
  // What worked in the baseline comes before what failed there too, and a case with a name before a random
  // one. A warning precedes what is waived, and that precedes what is excused otherwise.
  return std::tuple(rankOf(finding.effect), finding.impact, finding.kind != warning, finding.kind != waived,
                    finding.kind, finding.potential_impact.value_or(Impact::none), isUnexplained, -width);
}

}  // namespace

void FindingList::add(const Ruling& ruling, const RulingSubject& subject) {
  addMember({ruling, subject, subject.record == nullptr ? "" : subject.record->id});
}

void FindingList::addAbsent(const Ruling& ruling, const DeviceRecord& device, const CaseRecord& before) {
  addMember({ruling, {&device}, before.id});
}

void FindingList::addLoss(const CapabilityChange& change, const DeviceRecord& device, const Waiver* waiver) {
  Ruling ruling{lost, Verdict::blocked, change.kind == "image_formats" ? "images" : change.name};
  if (waiver != nullptr) ruling = waivedBy(*waiver, {lost, Verdict::blocked, "", nullptr, change.text()});
  addMember({.ruling = ruling, .subject = {&device}, .loss = change});
}

void FindingList::addMember(Member member) {
  const Ruling& ruling = member.ruling;
  usedWaivers_.insert(ruling.waiver);
  member.impact =
      impactOf(ruling.waivedKind.value_or(ruling.kind), member.subject.record, member.subject.before);
  std::string key = ruling.cause;
  // A crash on an invalid call is a missing check, which a crash on a valid one is not.
  if (isNamedByFailure(ruling.kind))
    key = causeKey(key) + (member.impact == Impact::invalid_use ? "\ninvalid" : "");
  if (ruling.kind == lost) key = featureKey(key);
  // Each card has figures of its own.
  if (ruling.kind == warning) key += ruling.detail;
  const auto [entry, isNew] =
      groupAt_.try_emplace({isNewFailure(ruling.kind) ? regressed : ruling.kind, ruling.effect,
                            reachOf(ruling, member.subject.device) + "\n" + key},
                           groups_.size());
  if (isNew) groups_.emplace_back();
  groups_[entry->second].push_back(std::move(member));
}

bool FindingList::has(Verdict effect) const {
  return std::ranges::any_of(groups_,
                             [&](const auto& group) { return group.front().ruling.effect == effect; });
}

// The one that is easiest to read: written by hand, typical, built from source, and with the fewest values.
const FindingList::Member& FindingList::exampleOf(const std::vector<Member>& members) {
  std::map<std::string, ptrdiff_t> inArea;
  for (const Member& member : members) ++inArea[areaOf(member.id)];
  return *std::ranges::min_element(members, {}, [&](const Member& it) {
    const CaseRecord* record = it.subject.record;
    const bool isBuiltOtherwise =
        it.id.ends_with("/link") || it.id.ends_with("/binary") || it.id.ends_with("/il");
    return std::tuple(it.id.empty(), it.ruling.kind == unhealthy && !isHealthCase(it.id), it.impact,
                      it.ruling.kind, -it.ruling.figure.value_or(0), isRandomCase(it.id),
                      -inArea[areaOf(it.id)], it.id.find("/program/") != std::string::npos, isBuiltOtherwise,
                      record == nullptr || record->sizes.empty() ? 0 : record->sizes.front().total);
  });
}

std::string FindingList::causeOfAll(const std::vector<Member>& members) {
  const Ruling& first = members.front().ruling;
  std::string cause = first.cause;
  std::vector<CapabilityChange> losses;
  for (const Member& member : members) {
    if (isNamedByFailure(first.kind)) cause = joinedCauses(cause, member.ruling.cause);
    if (first.kind == lost && member.loss) losses.push_back(*member.loss);
  }
  if (!losses.empty()) return causeOfLoss(losses);
  const bool allGrew = std::ranges::all_of(members, [](const Member& it) { return it.ruling.hasGrown; });
  return allGrew ? "the failure has grown: " + cause : cause;
}

Finding FindingList::findingOf(const std::vector<Member>& members) {
  const Member& example = exampleOf(members);
  const auto keyOf = [](const Member& it) {
    return it.subject.device == nullptr ? "" : it.subject.device->key;
  };
  Finding finding{example.ruling.kind, example.ruling.effect, keyOf(example), causeOfAll(members),
                  example.ruling.detail};
  if (example.subject.showsMessage && !example.subject.record->message.empty())
    finding.detail +=
        (finding.detail.empty() ? "" : "\n") + messageOf(*example.subject.record, example.subject.before);
  if (!example.id.empty()) finding.cases = {example.id};
  std::set<std::pair<std::string, std::string>> seen{{finding.device, example.id}};
  Impact worst = Impact::none;
  for (const Member& member : members) {
    auto& cases = keyOf(member) == finding.device ? finding.cases : finding.other_devices[keyOf(member)];
    if (!member.id.empty() && seen.emplace(keyOf(member), member.id).second) cases.push_back(member.id);
    if (member.loss && std::ranges::count(finding.capabilities, member.loss->name) == 0)
      finding.capabilities.push_back(member.loss->name);
    finding.kind = std::min(finding.kind, member.ruling.kind);
    finding.figure = std::max(finding.figure, member.ruling.figure);
    worst = std::min(worst, member.impact);
  }
  setImpact(finding, worst);
  return finding;
}

std::vector<Finding> FindingList::inOrder() const {
  std::vector<Finding> findings(groups_.size());
  std::ranges::transform(groups_, findings.begin(), findingOf);
  sortFindings(findings);
  return findings;
}

int rankOf(Verdict effect) { return std::array{2, 0, 1}.at(static_cast<size_t>(effect)); }

void sortFindings(std::vector<Finding>& findings) { std::ranges::stable_sort(findings, {}, findingRank); }

void setImpact(Finding& finding, Impact impact) {
  if (finding.effect == Verdict::blocked) {
    finding.impact = impact;
  } else if (impact != Impact::none) {
    finding.potential_impact = impact;
  }
}

}  // namespace clgate
