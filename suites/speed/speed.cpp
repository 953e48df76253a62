// Each case checks the work that it times. The work depends on the device alone, so that runs compare.
#include "fixtures/objects/launch_counter.hpp"
#include "suites/speed/timing.hpp"
#include "suites/suite.hpp"

namespace clgate::speed_cases {
namespace {

constexpr size_t kTimedLaunches = 100;
constexpr cl_int kChainSteps = 4096;
constexpr size_t kOperationsInStep = 16;
// A copy that can fit the host's last cache is three times as quick whenever other tenants leave it alone.
constexpr size_t kHostMebibytes = 64;

// More than the device's caches hold, and little of its memory.
size_t timedWords(size_t mebibytes) {
  const uint64_t room = std::bit_floor(device().info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 16);
  return std::min<uint64_t>(mebibytes << 20, room) / sizeof(cl_uint);
}

cl::Buffer bufferWith(const std::vector<cl_uint>& words) {
  return {context(), CL_MEM_COPY_HOST_PTR, words.size() * sizeof(cl_uint),
          const_cast<cl_uint*>(words.data())};
}

template <class T>
std::vector<T> firstOf(const cl::Buffer& buffer, size_t count) {
  auto values = poisoned<T>(count);
  queue().enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(T), values.data());
  return values;
}

void runAndWait(Launch& launch, size_t items) {
  launch.global(items).enqueue({queue()()});
  queue().finish();
}

CLGATE_SUITE(Speed, Case, Matrix("speed/{case}").exclusive());

TEST_P(Speed, LaunchLatency) {
  LaunchCounter counter;
  timeEach("launch", kTimedLaunches, [&] {
    for (size_t i = 0; i < kTimedLaunches; ++i) counter.enqueueAndWait();
  });
  counter.check();
}

TEST_P(Speed, QueuedLaunches) {
  LaunchCounter counter;
  timeEach("launch", kTimedLaunches, [&] {
    for (size_t i = 0; i < kTimedLaunches; ++i) counter.enqueue();
    queue().finish();
  });
  counter.check();
}

TEST_P(Speed, TransferToDevice) {
  const auto words = iota<cl_uint>(timedWords(kHostMebibytes));
  const size_t bytes = words.size() * sizeof(cl_uint);
  const cl::Buffer buffer(context(), CL_MEM_READ_WRITE, bytes);
  timeEach("byte", bytes, [&] {
    queue().enqueueWriteBuffer(buffer, CL_FALSE, 0, bytes, words.data());
    queue().finish();
  });
  EXPECT_THAT(firstOf<cl_uint>(buffer, words.size()), HasValues(words, "a timed write"));
}

TEST_P(Speed, TransferFromDevice) {
  const auto words = iota<cl_uint>(timedWords(kHostMebibytes));
  const size_t bytes = words.size() * sizeof(cl_uint);
  const cl::Buffer buffer = bufferWith(words);
  auto read = poisoned<cl_uint>(words.size());
  timeEach("byte", bytes, [&] { queue().enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, read.data()); });
  EXPECT_THAT(read, HasValues(words, "a timed read"));
}

TEST_P(Speed, MemoryBandwidth) {
  const auto words = iota<cl_uint>(timedWords(isCpu() ? kHostMebibytes : 128));
  const cl::Buffer from = bufferWith(words);
  const cl::Buffer to(context(), CL_MEM_READ_WRITE, words.size() * sizeof(cl_uint));
  Launch stream = kernel("measure/stream.cl", "stream");
  stream.with(to, from);
  const size_t items = affordable(words.size() / 4, [&](size_t some) { runAndWait(stream, some); });
  timeEach("byte", 2 * items * sizeof(cl_uint4), [&] { runAndWait(stream, items); });
  EXPECT_THAT(firstOf<cl_uint>(to, 4 * items), HasValues([](size_t i) { return i + 1; }, "stream"));
}

// With the first launch, as some drivers leave most of the work until then.
TEST_P(Speed, Build) {
  int serial = 0;
  timeEach("build", 1, [&] {
    Source fresh = embeddedSource("measure/count.cl");
    fresh.text += fmt::format("typedef int timed_build_{};\n", ++serial);
    LaunchCounter counter(buildFromSource(context(), fresh), queue());
    counter.enqueue();
    counter.check();
  });
}

CLGATE_SUITE(RealSpeed, RealCase, Matrix("speed/{case}/{row}").rows(kPrecisions).exclusive());

TEST_P(RealSpeed, Arithmetic) {
  withReal([]<class Real>(Real) {
    const size_t usual =
        device().info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS) * size_t{isCpu() ? 512U : 16384U};
    const cl::Buffer out(context(), CL_MEM_WRITE_ONLY, usual * sizeof(Real));
    Launch chains = realKernel("measure/chains.cl", "chains");
    chains.with(out, Real{1}, kChainSteps);
    const size_t items = affordable(usual, [&](size_t some) { runAndWait(chains, some); });
    timeEach("operation", items * kChainSteps * kOperationsInStep, [&] { runAndWait(chains, items); });
    EXPECT_THAT(firstOf<Real>(out, items),
                HasValues([](size_t i) { return 28 + 8 * (i % 2 + kChainSteps); }, "chains"));
  });
}

}  // namespace
}  // namespace clgate::speed_cases
