#include "suites/user/catalog.hpp"

#include <fmt/format.h>

#include "core/records/lack.hpp"
#include "core/records/user_cases.hpp"
#include "suites/suite.hpp"
#include "suites/user/recording.hpp"
#include "suites/user/run.hpp"

namespace clgate::user {
namespace {

// Many workers with such a case each could exhaust the host or the device.
constexpr uint64_t kMostSharedBytes = 128 << 20;

std::vector<KernelCase> loadedCases;

std::vector<BuildPath> pathsOf(const KernelCase& subject) {
  using enum BuildPath;
  if (!subject.source) return {binary, il};
  return subject.module ? std::vector{source, link, binary, il} : kPathsWithoutIl;
}

struct UserRow {
  const KernelCase* subject;
  std::string name = subject->name;
  std::string batch = subject->name;
  std::vector<BuildPath> paths = pathsOf(*subject);
  bool exclusive = subject->bytes() > kMostSharedBytes;
};

std::vector<UserRow> userRows() {
  std::vector<UserRow> rows;
  for (const KernelCase& subject : loadedCases) rows.push_back({&subject});
  return rows;
}

CLGATE_SUITE(UserKernel, TableCase<UserRow>,
             Matrix("user/{row}/{path}").rows(userRows()).tier(Tier::smoke).numberedNames());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(UserKernel);

TEST_P(UserKernel, MeetsItsExpectations) {
  const KernelCase& subject = *row().subject;
  try {
    runCase(subject, GetParam().id, GetParam().path);
  } catch (const std::invalid_argument& error) {
    notRun(error.what());
  } catch (const std::system_error& error) {
    notRun(error.what());
  } catch (const testing::AssertionException&) {
    // Among the suite's many unsupported cases, nobody would notice that their own kernel never ran.
    const std::string lack = journal::entries().missingFeature;
    if (!lack.empty() && GetParam().path == (subject.source ? BuildPath::source : BuildPath::il))
      journal::warn(lack == kFreeHostMemory ? "not tested, as the host has too little free memory"
                                            : "not tested, as the device does not advertise " + lack);
    throw;
  }
}

}  // namespace

std::vector<std::string> loadCases() {
  const fs::path folder = folderIn(kCasesVariable);
  if (folder.empty()) return {};
  LoadedCases read = readCaseFolder(folder);
  loadedCases = std::move(read.cases);
  return read.problems;
}

}  // namespace clgate::user
