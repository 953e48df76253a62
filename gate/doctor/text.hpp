// The doctor's findings, for people and for programs.
#pragma once

#include <string>

#include "core/records/run_record.hpp"

namespace clgate::doctor {

struct Examination;
struct ProgramExamination;

// Its last line is HEALTHY or BROKEN, with the main reason.
std::string examinationText(const Examination& examination);
std::string examinationJson(const Examination& examination);
std::string examinationText(const ProgramExamination& examination);
std::string examinationJson(const ProgramExamination& examination);

// A few lines for a run's summary. Empty where the doctor did not examine the machine.
std::string summaryOf(const RunRecord& run);

}  // namespace clgate::doctor
