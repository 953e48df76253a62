// A team's own kernels, from the case files that --cases names.
#include "fixtures/case/case.hpp"
#include "fixtures/user/catalog.hpp"

namespace clgate {
namespace {

class UserKernel : public Case {};
INSTANTIATE_TEST_SUITE_P(, UserKernel, testing::ValuesIn(user::cells()), user::distinctCellName);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(UserKernel);

TEST_P(UserKernel, MeetsItsExpectations) { user::runCell(GetParam()); }

}  // namespace
}  // namespace clgate
