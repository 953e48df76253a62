#include "suites/user/catalog.hpp"

#include <fmt/format.h>

#include "core/records/lack.hpp"
#include "core/records/user_cases.hpp"
#include "suites/suite.hpp"
#include "suites/user/command.hpp"
#include "suites/user/observation.hpp"
#include "suites/user/programs.hpp"
#include "suites/user/recording.hpp"
#include "suites/user/run.hpp"

namespace clgate::user {
namespace {

// Many workers with such a case each could exhaust the host or the device.
constexpr uint64_t kMostSharedBytes = 128 << 20;

std::vector<KernelCase> loadedCases;

std::vector<BuildPath> pathsOf(const KernelCase& subject) {
  std::vector<BuildPath> paths;
  if (subject.command) return paths;
  for (const std::string& path : subject.paths.empty() ? subject.program.paths() : subject.paths)
    paths.push_back(fromName<BuildPath>(path));
  return paths;
}

struct UserRow {
  const KernelCase* subject;
  std::string name = subject->name;
  // Neighbours with one program go to one worker, which builds it once.
  std::string batch = subject->command ? name : identityOf(subject->program);
  std::vector<BuildPath> paths = pathsOf(*subject);
  // An application takes the machine to be its own.
  bool exclusive = subject->command || subject->bytes() > kMostSharedBytes;
  std::optional<double> timeLimit = subject->seconds;

  // The one that is timed, and that warns where the case cannot run.
  BuildPath mainPath() const {
    return paths.size() > 1 && paths[0] == BuildPath::binary ? paths[1] : paths[0];
  }
};

std::vector<UserRow> userRows(bool ofCommands) {
  std::vector<UserRow> rows;
  for (const KernelCase& subject : loadedCases) {
    if (subject.command.has_value() == ofCommands) rows.push_back({&subject});
  }
  return rows;
}

void runExplaining(bool warnsOfLack, const std::function<void()>& run) {
  try {
    run();
  } catch (const std::invalid_argument& error) {
    notRun(error.what());
  } catch (const std::system_error& error) {
    notRun(error.what());
  } catch (const testing::AssertionException&) {
    // Among the suite's many unsupported cases, nobody would notice that their own never ran.
    const std::string lack = journal::entries().missingFeature;
    if (lack.empty() || !warnsOfLack) throw;
    journal::warn(isLackOfHost(lack) ? "not tested, for want of " + lack
                                     : "not tested, as the device does not advertise " + lack);
    throw;
  }
}

CLGATE_SUITE(UserKernel, TableCase<UserRow>,
             Matrix("user/{row}/{path}").rows(userRows(false)).tier(Tier::smoke).numberedNames());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(UserKernel);

TEST_P(UserKernel, MeetsItsExpectations) {
  const bool isMainPath = GetParam().path == row().mainPath();
  runExplaining(isMainPath, [&] {
    if (!observeIfAsked(*row().subject, GetParam().id, GetParam().path))
      runCase(*row().subject, GetParam().id, GetParam().path, isMainPath);
  });
}

CLGATE_SUITE(UserCommand, TableCase<UserRow>,
             Matrix("user/{row}/command").rows(userRows(true)).tier(Tier::smoke).numberedNames());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(UserCommand);

TEST_P(UserCommand, WorksOnTheDevice) {
  runExplaining(true, [&] { runCommandCase(*row().subject, GetParam().id); });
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
