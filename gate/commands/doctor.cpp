#include <iostream>

#include "gate/commands/commands.hpp"
#include "gate/doctor/examination.hpp"
#include "gate/doctor/text.hpp"

namespace clgate {

int doctorCommand(bool asJson, double timeout) {
  const doctor::Examination examination =
      doctor::examine(timeout > 0 ? Seconds(timeout) : doctor::kUsualLimit);
  std::cout << (asJson ? doctor::examinationJson(examination) : doctor::examinationText(examination))
            << std::flush;
  return static_cast<int>(examination.isHealthy() ? Verdict::approved : Verdict::blocked);
}

}  // namespace clgate
