// The narrowest waivers that would lift what stands between a run and its approval.
#pragma once

#include "core/records/run_record.hpp"
#include "gate/policy/policy.hpp"

namespace clgate {

struct WaiverDraft {
  // Each has an empty reason, and stands beside the finding that it lifts.
  std::vector<std::pair<const Finding*, Waiver>> waivers;
  // Those that no waiver lifts.
  std::vector<const Finding*> remaining;
};

WaiverDraft draftWaivers(const RunRecord& run);

}  // namespace clgate
