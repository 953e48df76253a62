#include "core/system/process.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>

#include "core/system/descriptor.hpp"
#include "core/system/scratch_folder.hpp"

namespace clgate {
namespace {

constexpr Seconds kAmpleTime{60};

bool neverStop() { return false; }

TEST(ChildProcess, GetsItsFolderVariablesAndDescriptors) {
  const ScratchFolder folder("clgate process ");
  writeAtomically(folder.path() / "input", "here");
  const Descriptor output(open((folder.path() / "output").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  ChildProcess child({.command = {"sh", "-c", "echo $(cat input) $CHANGED ${HOME-unset}; exit 3"},
                      .changes = {{"CHANGED", "changed"}},
                      .without = {"HOME"},
                      .descriptors = {{STDOUT_FILENO, output.get()}},
                      .folder = folder.path()});
  EXPECT_EQ(child.wait(kAmpleTime, neverStop), W_EXITCODE(3, 0));
  EXPECT_EQ(readFile(folder.path() / "output", 1), "here changed unset\n");
}

TEST(ChildProcess, IsKilledAtItsLimit) {
  ChildProcess child({.command = {"sleep", "600"}});
  EXPECT_EQ(child.wait(Seconds(0.1), neverStop), std::nullopt);
  EXPECT_EQ(child.finish(), W_EXITCODE(0, SIGKILL));
}

TEST(ChildProcess, IsKilledWhenTheCallerStops) {
  ChildProcess child({.command = {"sleep", "600"}});
  EXPECT_EQ(child.wait(kAmpleTime, [] { return true; }), std::nullopt);
  EXPECT_TRUE(child.hasExited());
}

TEST(ChildProcess, ReportsAMissingProgram) {
  EXPECT_THROW(ChildProcess({.command = {"clgate-no-such-program"}}), std::system_error);
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  ChildProcess elsewhere({.command = {"clgate-no-such-program"},
                          .descriptors = {{STDERR_FILENO, nowhere.get()}},
                          .folder = "/"});
  EXPECT_EQ(elsewhere.wait(kAmpleTime, neverStop), W_EXITCODE(kExitNotFound, 0));
}

}  // namespace
}  // namespace clgate
