#include "suites/suite.hpp"
#include "suites/sweep/screen.hpp"

namespace clgate::sweep_cases {
namespace {

// A pair of floats takes about this many operations for each of a double.
constexpr double kCostOfPairs = 8;

double secondsOfChains(const char* kernelName) {
  constexpr size_t kItems = 1 << 18;
  const cl::CommandQueue timed(context(), cl::Device(device().id), CL_QUEUE_PROFILING_ENABLE);
  const cl::Buffer out(context(), CL_MEM_WRITE_ONLY, kItems * sizeof(cl_float));
  cl::Kernel chains(program("sweep/chains.cl").handle, kernelName);
  chains.setArg(0, out);
  return std::min({secondsOfLaunch(timed, chains, kItems), secondsOfLaunch(timed, chains, kItems),
                   secondsOfLaunch(timed, chains, kItems)});
}

}  // namespace

bool hasQuickDoubles() {
  if (!device().has("fp64") || isCpu()) return device().has("fp64");
  static std::map<std::string, bool> byDevice;
  const std::string& key = device().record.key;
  if (!byDevice.contains(key)) {
    const HelperCalls helperCalls;
    const bool isQuick =
        secondsOfChains("chains_of_double") < kCostOfPairs * secondsOfChains("chains_of_float");
    byDevice[key] = isQuick;
  }
  return byDevice.at(key);
}

}  // namespace clgate::sweep_cases
