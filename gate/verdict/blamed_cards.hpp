#pragma once

#include "gate/verdict/card_identity.hpp"

namespace clgate {

// "on 2 of 8 devices: ...", where some cards block and others of their platform do not; otherwise empty.
// `baseline` may be null, and `gone` are its devices that the run lacks.
std::string blamedCards(const RunRecord& run, const Judgement& judgement, const RunRecord* baseline,
                        const DevicePointers& gone);

}  // namespace clgate
