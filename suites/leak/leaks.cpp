#include "fixtures/objects/growth.hpp"
#include "fixtures/objects/launch_counter.hpp"
#include "suites/suite.hpp"

namespace clgate::leak_cases {
namespace {

void launchOnce(const cl::Program& built, const cl::CommandQueue& on) {
  LaunchCounter counter(built, on);
  cl::Event launched;
  counter.enqueue(&launched);
  launched.wait();
  counter.check();
}

CLGATE_SUITE(Leak, Case, Matrix("leak/{case}").demands(Demand::freshProcess));

// Each cycle makes and releases a buffer, a kernel and an event.
TEST_P(Leak, Launches) {
  const cl::Program& built = program("measure/count.cl").handle;
  watchGrowth(250, [&] { launchOnce(built, queue()); });
}

TEST_P(Leak, Queues) {
  const cl::Program& built = program("measure/count.cl").handle;
  watchGrowth(25, [&] { launchOnce(built, cl::CommandQueue(context(), cl::Device(device().id))); });
}

// A build or a context takes a tenth of a second or more.
CLGATE_SUITE(SlowLeak, Case, Matrix("leak/{case}").tier(Tier::nightly).demands(Demand::freshProcess));

TEST_P(SlowLeak, Programs) {
  watchGrowth(5, [] { launchOnce(buildFromSource(context(), embeddedSource("measure/count.cl")), queue()); });
}

TEST_P(SlowLeak, Contexts) {
  watchGrowth(3, [] {
    const cl::Context own = newContext();
    launchOnce(buildFromSource(own, embeddedSource("measure/count.cl")),
               cl::CommandQueue(own, cl::Device(device().id)));
  });
}

}  // namespace
}  // namespace clgate::leak_cases
