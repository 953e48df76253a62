// Asks clgate-probe what the machine knows of its cards. A sick card can hang whoever asks, so no other
// process of ours loads a vendor's management library, or reads a card's files.
#pragma once

#include "core/records/device_record.hpp"
#include "core/system/deadline.hpp"

namespace clgate {

// Never throws: what goes wrong is the survey's `problem`. Where `onlyAddress` is not empty, cards at other
// places on the bus may be left out, and so asleep.
CardSurvey surveyCards(
    Seconds limit, const std::string& onlyAddress,
    const std::function<bool()>& shouldStop = [] { return false; });

// By its UUID, or else its place on the bus. Null where the survey has no such card.
const SurveyedCard* cardOf(const DeviceRecord& device, const CardSurvey& survey);

}  // namespace clgate
