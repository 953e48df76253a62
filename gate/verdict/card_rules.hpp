// What the evidence of a card means for the verdict: the table in docs/cards.md.
#pragma once

#include "gate/verdict/case_rules.hpp"

namespace clgate {

// For waivers. No case has this id.
inline constexpr const char* kCardErrorsId = "card/errors";

// The detail of each gives the figures, and then the next step.
std::vector<Ruling> ruleOnCard(const JudgingBasis& basis);

// Why the card, and not the driver, may have made this case slow; empty where nothing shows that.
std::string hindranceOf(const JudgingBasis& basis, const std::string& id);
// Why the baseline's times may be too long to show a slowdown; empty where nothing shows that.
std::string baselineHindranceOf(const JudgingBasis& basis);

// Few of the results of a case of card/ are wrong. A driver's fault would spoil them all alike.
bool pointsAtTheCard(const CaseRecord& record);

}  // namespace clgate
