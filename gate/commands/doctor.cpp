#include <iostream>

#include "gate/commands/commands.hpp"
#include "gate/doctor/examination.hpp"
#include "gate/doctor/program.hpp"
#include "gate/doctor/text.hpp"

namespace clgate {
namespace {

int printExamination(const auto& examination, bool asJson) {
  std::cout << (asJson ? doctor::examinationJson(examination) : doctor::examinationText(examination))
            << std::flush;
  return static_cast<int>(examination.isHealthy() ? Verdict::approved : Verdict::blocked);
}

}  // namespace

int doctorCommand(bool asJson, double timeout) {
  return printExamination(doctor::examine(timeout > 0 ? Seconds(timeout) : doctor::kUsualLimit), asJson);
}

int programDoctorCommand(const std::vector<std::string>& command, bool asJson, double timeout) {
  return printExamination(
      doctor::examineProgram(command, timeout > 0 ? std::optional(Seconds(timeout)) : std::nullopt), asJson);
}

}  // namespace clgate
