// Enough groups of work with known answers to load every compute unit, with each group's results checked.
#include "fixtures/tables/math_kernels.hpp"
#include "suites/suite.hpp"

namespace clgate::card_cases {
namespace {

using Words = std::vector<cl_uint>;

constexpr cl_uint kKindsOfGroup = 8;
constexpr size_t kLeastGroups = 2048;
// More than any card keeps resident at once.
constexpr size_t kGroupsOfAUnit = 32;
constexpr size_t kCounters = 16;
constexpr size_t kLaunches = 3;
constexpr size_t kShownGroups = 4;

template <class Real, class Unsigned>
cl_uint realsOf(cl_uint sum, cl_uint rounds) {
  const auto bitsOf = [](Real x) { return std::bit_cast<Unsigned>(x); };
  const auto folded = [&](Real x) { return static_cast<cl_uint>(bitsOf(x) ^ uint64_t{bitsOf(x)} >> 32); };
  const auto betweenOneAndTwo = [&](Unsigned bits) {
    return std::bit_cast<Real>((bits & (bitsOf(2) - bitsOf(1) - 1)) | bitsOf(1));
  };
  Real x = betweenOneAndTwo(sum);
  Real y = betweenOneAndTwo(static_cast<cl_uint>(~sum));
  for (cl_uint round = 0; round < rounds; ++round) {
    const Real total = x + y;
    const Real fused = std::fma(x, total, y);
    sum = sum * 33 + folded(x * y) + folded(fused);
    y = betweenOneAndTwo(bitsOf(total) + sum);
    x = betweenOneAndTwo(bitsOf(fused));
  }
  return sum;
}

cl_uint integersOf(cl_uint x, cl_uint rounds) {
  cl_uint y = ~x;
  for (cl_uint round = 0; round < rounds; ++round) {
    x = x * 0x2545f491U + std::rotl(y, 7);
    y = (y + static_cast<cl_uint>(uint64_t{x} * 0x85ebca6bU >> 32)) ^ x >> (y & 15);
  }
  return x ^ y;
}

Words localMemoryOf(Words sums, cl_uint rounds, cl_uint words) {
  for (cl_uint round = 0; round < rounds; ++round) {
    const Words before = sums;
    for (size_t item = 0; item < sums.size(); ++item) {
      const cl_uint other = before[(item + size_t{37} * round + 1) % sums.size()];
      for (cl_uint word = 0; word < words; ++word)
        sums[item] = sums[item] * 33 + other * (2 * word + 1) + round;
    }
  }
  return sums;
}

Words atomicsOf(const Words& seeds, cl_uint rounds) {
  std::array<cl_uint, kCounters> near{};
  std::array<cl_uint, kCounters> far{};
  for (cl_uint x : seeds) {
    for (cl_uint round = 0; round < rounds; ++round) {
      x = x * 0x2545f491U + 1;
      near.at(x >> 28) ^= x;
      far.at(x >> 24 & 15) += x;
    }
  }
  Words sums(seeds.size());
  for (size_t item = 0; item < sums.size(); ++item) {
    for (size_t i = item % kCounters; i < kCounters; i += sums.size())
      sums[item] += near.at(i) + 33 * far.at(i);
  }
  return sums;
}

// One kernel of kernels/card/units.cl, on all of the card.
class Load {
 public:
  Load(const char* kernelName, cl_uint roundsOnACard, const char* defines = "-DFP64=0")
      : name_(kernelName),
        program_(program("card/units.cl", defines)),
        rounds(isCpu() ? std::max(roundsOnACard / 64, 2U) : roundsOnACard),
        groups(std::max(kLeastGroups, kGroupsOfAUnit * device().info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS))),
        size(std::min({size_t{isCpu() ? 64U : 256U}, largestGroupOf(cl::Kernel(program_.handle, kernelName)),
                       static_cast<size_t>(device().record.capabilities.limits.at("work_item_size_0"))})) {}

  // `resultsOf` takes the seeds of a group's work-items. `more` are the kernel's own arguments.
  void check(const std::function<Words(Words)>& resultsOf, const auto&... more) const {
    const Words expected = expectedFrom(resultsOf);
    std::vector<std::set<size_t>> wrongByLaunch;
    std::string shown;
    while (wrongByLaunch.size() < kLaunches) {
      auto out = poisoned<cl_uint>(groups * size);
      launch(out, more...);
      wrongByLaunch.push_back(wrongGroups(out, expected, shown));
      notify(&Observer::progressMade);
      // A reproducer needs one launch.
      if (trace::active && !shown.empty()) break;
    }
    report(wrongByLaunch, shown);
  }

  void checkEach(cl_uint (*resultOf)(cl_uint, cl_uint)) const {
    check([&](Words seeds) {
      for (cl_uint& seed : seeds) seed = resultOf(seed, rounds);
      return seeds;
    });
  }

 private:
  // Each launch gets copies of its own, as a kernel may change them.
  void launch(Words& out, auto... more) const {
    kernel(program_, name_).global(groups * size).local(size).run(out, kKindsOfGroup, rounds, more...);
  }

  Words expectedFrom(const std::function<Words(Words)>& resultsOf) const {
    std::vector<Words> ofKinds;
    for (size_t kind = 0; kind < kKindsOfGroup; ++kind) {
      Words seeds(size);
      for (size_t item = 0; item < size; ++item) seeds[item] = (kind * size + item + 1) * 0x9e3779b1U;
      ofKinds.push_back(resultsOf(seeds));
    }
    Words expected(groups * size);
    for (size_t i = 0; i < expected.size(); ++i)
      expected[i] = ofKinds[i / size % kKindsOfGroup][i % size] + i / size;
    return expected;
  }

  // The first launch with wrong groups describes a few in `shown`.
  std::set<size_t> wrongGroups(const Words& out, const Words& expected, std::string& shown) const {
    std::set<size_t> wrong;
    const bool describes = shown.empty();
    for (size_t i = 0; i < out.size(); ++i) {
      if (out[i] == expected[i] || !wrong.insert(i / size).second) continue;
      if (!describes || wrong.size() > kShownGroups) continue;
      shown += fmt::format("; work-item {} of group {} gives {:#x}, expected {:#x}", i % size, i / size,
                           out[i], expected[i]);
    }
    if (!wrong.empty())
      trace::rejectValues(
          {std::as_bytes(std::span(out)), std::as_bytes(std::span(expected)), sizeof(cl_uint)});
    return wrong;
  }

  void report(const std::vector<std::set<size_t>>& wrongByLaunch, const std::string& shown) const {
    std::vector<size_t> counts;
    for (const auto& wrong : wrongByLaunch) counts.push_back(wrong.size());
    const size_t most = std::ranges::max(counts);
    if (most == 0) return;
    const bool repeats =
        std::ranges::count(wrongByLaunch, wrongByLaunch.front()) == std::ssize(wrongByLaunch);
    // Groups of one kind get the same values, and run all over the card.
    std::set<size_t> kinds;
    for (const size_t group : wrongByLaunch.front()) kinds.insert(group % kKindsOfGroup);
    size_t ofThoseKinds = 0;
    for (size_t group = 0; group < groups; ++group) ofThoseKinds += kinds.count(group % kKindsOfGroup);
    const bool followsValues = repeats && most == ofThoseKinds && groups >= 2 * kKindsOfGroup;
    const char* reading = 2 * most >= groups ? "so many point at the driver"
                          : followsValues    ? "all that have the same values, which points at the driver"
                          : repeats
                              ? "the same each time, which may be the card or the driver: try another card"
                              : "not the same each time, so the card is the suspect";
    journal::fail({name_ + ": wrong groups", most, followsValues && 2 * most < groups ? most : groups},
                  fmt::format("{}: {} of {} groups wrong; in {} launches {}: {}{}", name_, most, groups,
                              counts.size(), fmt::join(counts, ", "), reading, shown));
  }

  std::string name_;
  const Program& program_;

 public:
  const cl_uint rounds;
  const size_t groups;
  // Of a group.
  const size_t size;
};

void requireRoundingToNearest(const Scalar& type) {
  if (math::deviceArithmetic(type).roundsToZero) unsupported("rounding to nearest");
}

CLGATE_SUITE(Units, Case, Matrix("card/units/{case}"));

TEST_P(Units, Integer) { Load("integers", 1024).checkEach(integersOf); }

TEST_P(Units, Float) {
  requireRoundingToNearest(kFloat);
  Load("reals", 1024).checkEach(realsOf<float, uint32_t>);
}

TEST_P(Units, Double) {
  require("fp64");
  Load("reals", 1024, "-DFP64=1").checkEach(realsOf<double, uint64_t>);
}

TEST_P(Units, LocalMemory) {
  const Load load("local_memory", 32);
  // The groups that share a unit then fill most of its local memory.
  const auto bytes =
      std::min<size_t>(device().info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) / 2, isCpu() ? 2 << 10 : 16 << 10);
  const auto words = static_cast<cl_uint>(std::max<size_t>(bytes / sizeof(cl_uint) / load.size, 1));
  load.check([&](const Words& seeds) { return localMemoryOf(seeds, load.rounds, words); },
             Local<cl_uint>{words * load.size}, words);
}

TEST_P(Units, Atomics) {
  requireVersion(110);
  const Load load("atomics", 64);
  load.check([&](const Words& seeds) { return atomicsOf(seeds, load.rounds); },
             Words(load.groups * kCounters));
}

}  // namespace
}  // namespace clgate::card_cases
