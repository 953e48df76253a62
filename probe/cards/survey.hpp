// Reads what the machine knows of its cards, and changes nothing.
#pragma once

#include "core/records/cards.hpp"

namespace clgate::probe {

// NVIDIA's, where its library loads.
void addNvmlCards(CardSurvey& survey, const std::string& onlyAddress);
// AMD's and Intel's, from the files of their kernel modules.
void addSysfsCards(CardSurvey& survey, const std::string& onlyAddress);

}  // namespace clgate::probe
