#include "fixtures/objects/captured_output.hpp"

#include <unistd.h>

#include <thread>
#include <vector>

#include <gtest/gtest.h>

namespace clgate {
namespace {

// A CPU driver prints from all of its threads at once.
TEST(CapturedOutput, KeepsWhatSeveralThreadsWrite) {
  constexpr size_t kThreads = 4;
  constexpr size_t kWrites = 50000;
  const auto print = [] {
    for (size_t i = 0; i < kWrites; ++i) ASSERT_EQ(write(STDOUT_FILENO, "x", 1), 1);
  };
  const std::string output = capturedOutput([&] {
    std::vector<std::jthread> threads(kThreads);
    for (std::jthread& thread : threads) thread = std::jthread(print);
  });
  EXPECT_EQ(output.size(), kThreads * kWrites);
}

}  // namespace
}  // namespace clgate
