#include "suites/process/exit.hpp"

#include "fixtures/case/case.hpp"
#include "fixtures/case/result.hpp"

namespace clgate::process_cases {

CaseRecord runExitCase() {
  journal::clear();
  releaseShared();
  return recordOf({.id = std::string(kProcessExitCase), .tier = Tier::smoke}, journal::entries(),
                  testing::TestResult());
}

}  // namespace clgate::process_cases
