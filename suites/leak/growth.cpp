#include "suites/leak/growth.hpp"

#include <malloc.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "core/records/measurements.hpp"
#include "fixtures/journal/journal.hpp"

namespace clgate::leak_cases {
namespace {

constexpr int kGrowthWindows = 6;

double entriesOf(const char* folder) {
  return static_cast<double>(std::distance(std::filesystem::directory_iterator(folder), {}));
}

std::map<std::string, double> holdings() {
  // Otherwise a leak would first fill the room that earlier cases freed.
  malloc_trim(0);
  double pages = 0;
  double residentPages = 0;
  if (!(std::ifstream("/proc/self/statm") >> pages >> residentPages))
    notRun("/proc/self/statm cannot be read");
  return {{measured::kMemoryGrowth, residentPages * static_cast<double>(sysconf(_SC_PAGESIZE))},
          {measured::kDescriptorGrowth, entriesOf("/proc/self/fd")},
          {measured::kThreadGrowth, entriesOf("/proc/self/task")}};
}

}  // namespace

void watchGrowth(size_t cycles, const std::function<void()>& cycle) {
  const auto window = [&] {
    for (size_t done = 0; done < cycles; ++done) cycle();
    return holdings();
  };
  auto before = window();
  journal::measure(measured::kCycles, static_cast<double>(cycles));
  for (int done = 0; done < kGrowthWindows; ++done) {
    const auto after = window();
    for (const auto& [what, amount] : after) journal::measure(what, amount - before.at(what));
    before = after;
  }
}

}  // namespace clgate::leak_cases
