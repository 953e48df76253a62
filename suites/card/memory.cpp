// Address and pattern tests of the card's memory, on the card.
#include "core/records/lack.hpp"
#include "core/records/measurements.hpp"
#include "core/system/host.hpp"
#include "core/system/inspect.hpp"
#include "fixtures/objects/refusal.hpp"
#include "suites/suite.hpp"

namespace clgate::card_cases {
namespace {

// A launch over a block takes a slow card a twentieth of a second.
constexpr uint64_t kMostBlockBytes = 256 << 20;
constexpr uint64_t kLeastBlockBytes = 1 << 20;
// A CPU device's memory is the host's, and filling a share of it would take most of a run.
constexpr uint64_t kCpuBytes = 1 << 30;
constexpr size_t kShownWords = 4;

struct Pattern {
  const char* name;
  cl_uint step;
  cl_uint flip;

  // No two blocks agree where the words differ, so that one which overlaps another shows.
  cl_uint startOf(size_t block) const { return step == 0 ? 0x55555555 : block * 0x85ebca6bU; }
  cl_uint wordAt(size_t block, cl_uint place) const { return (startOf(block) + place * step) ^ flip; }
};

constexpr std::array kPatterns{Pattern{"addresses", 1, 0},
                               Pattern{"inverted addresses", 1, ~0U},
                               Pattern{"0101", 0, 0},
                               Pattern{"1010", 0, ~0U},
                               Pattern{"noise", 0x9e3779b1U, 0},
                               Pattern{"inverted noise", 0x9e3779b1U, ~0U}};

// As in kernels/card/memory.cl.
struct BlockReport {
  struct Word {
    cl_uint place;
    cl_uint value;
  };
  cl_uint wrong;
  cl_uint unused;
  std::array<Word, 15> listed;
};

class MemoryTest {
 public:
  explicit MemoryTest(uint64_t bytes) : program_(program("card/memory.cl")) {
    const uint64_t most = std::min(kMostBlockBytes, device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    const uint64_t count = (bytes + most - 1) / most;
    blockBytes_ = bytes / count / kLeastBlockBytes * kLeastBlockBytes;
    unlessOutOfResources(kFreeCardMemory, [&] {
      while (blocks_.size() < count) blocks_.emplace_back(context(), CL_MEM_READ_WRITE, blockBytes_);
      // Most drivers allocate at the first use.
      fillAll(0);
    });
  }

  void run() {
    const uint64_t words = blocks_.size() * blockBytes_ / sizeof(cl_uint);
    journal::measure(measured::kBytesTested, static_cast<double>(words * sizeof(cl_uint)));
    for (size_t pass = 0; pass < kPatterns.size() && mostWrong_ < words / 2; ++pass) {
      if (pass > 0) fillAll(pass);
      checkAll(pass);
    }
    if (mostWrong_ == 0) return;
    std::string shown;
    for (size_t i = 0; const auto& [byte, seen] : wrongWords_) {
      if (i++ == kShownWords) break;
      shown += fmt::format("; the word at byte {:#x} {}, and is wrong in {} of {} patterns", byte,
                           seen.front(), seen.size(), kPatterns.size());
    }
    const uint64_t wrong = std::max<uint64_t>(mostWrong_, wrongWords_.size());
    journal::fail(
        {"the card's memory: wrong words", wrong, words},
        fmt::format("the card's memory: {} of {} words wrong, {}{}", wrong, words,
                    wrong < words / 2 ? "so the card is the suspect" : "which points at the driver", shown));
  }

 private:
  cl_uint canaryOf(size_t pass) const { return blockBytes_ / sizeof(cl_uint) - 1 - 5 * pass; }

  void launchOnAll(const char* kernelName, const Pattern& pattern,
                   const std::function<void(Launch&, cl_uint block)>& addRest) const {
    Launch launch = kernel(program_, kernelName);
    launch.global(blockBytes_ / sizeof(cl_uint4));
    for (cl_uint block = 0; block < blocks_.size(); ++block) {
      launch.at(0).with(blocks_[block], pattern.startOf(block), pattern.step, pattern.flip);
      addRest(launch, block);
      launch.enqueue({queue()()});
    }
    queue().finish();
    notify(&Observer::progressMade);
  }

  void fillAll(size_t pass) const {
    launchOnAll("fill", kPatterns.at(pass), [&](Launch& fill, cl_uint) { fill.with(canaryOf(pass)); });
  }

  void checkAll(size_t pass) {
    std::vector<BlockReport> reports(blocks_.size());
    const size_t bytes = reports.size() * sizeof(BlockReport);
    const cl::Buffer onCard(context(), CL_MEM_COPY_HOST_PTR, bytes, reports.data());
    launchOnAll("check", kPatterns.at(pass),
                [&](Launch& check, cl_uint block) { check.with(onCard, block); });
    queue().enqueueReadBuffer(onCard, CL_TRUE, 0, bytes, reports.data());
    uint64_t wrong = 0;
    for (size_t block = 0; block < reports.size(); ++block) wrong += noteWrong(reports[block], block, pass);
    mostWrong_ = std::max(mostWrong_, wrong);
  }

  // Gives the number of wrong words, without the canary.
  uint64_t noteWrong(const BlockReport& report, size_t block, size_t pass) {
    if (report.wrong == 0) abandon(Failure::plain("a check of memory missed a word that was written wrong"));
    const Pattern& pattern = kPatterns.at(pass);
    uint64_t wrong = report.wrong - 1;
    for (const auto [place, value] :
         std::span(report.listed).first(std::min<size_t>(report.wrong, report.listed.size()))) {
      const bool isCanary = place == canaryOf(pass);
      const cl_uint expected = pattern.wordAt(block, place) ^ (isCanary ? ~0U : 0);
      if (isCanary && value == expected) continue;
      wrong = std::max<uint64_t>(wrong, 1);
      wrongWords_[block * blockBytes_ + uint64_t{place} * sizeof value].push_back(
          fmt::format("is {:#010x}, expected {:#010x} ({})", value, expected, pattern.name));
      trace::rejectBytes(std::as_bytes(std::span(&report.wrong, 1)), "");
    }
    return wrong;
  }

  const Program& program_;
  uint64_t blockBytes_ = 0;
  std::vector<cl::Buffer> blocks_;
  // In one pass.
  uint64_t mostWrong_ = 0;
  // By their place in all the blocks.
  std::map<uint64_t, std::vector<std::string>> wrongWords_;
};

double numberIn(const char* name) { return std::strtod(variable(name).value_or("").c_str(), nullptr); }

// Never what others hold: neither on the card, nor of a host's memory that the device shares.
void testShare(double share, uint64_t mostOnACpu) {
  requireVersion(110);
  const auto all = device().info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  const double wanted = share * static_cast<double>(isCpu() ? std::min(all, mostOnACpu) : all);
  double room =
      variable(card::kFreeVariable).value_or("").empty() ? wanted : 0.95 * numberIn(card::kFreeVariable);
  if (device().record.shares_host_memory) room = std::max(share, 0.5) * static_cast<double>(freeHostBytes());
  if (room < wanted / 4 || std::min(room, wanted) < 2 * kLeastBlockBytes) unsupported(kFreeCardMemory);
  if (room < 0.9 * wanted)
    journal::warn("a test of the card's memory took less than its share, as no more was free");
  MemoryTest(static_cast<uint64_t>(std::min(room, wanted))).run();
}

CLGATE_SUITE(Memory, Case, Matrix("card/memory/{case}").exclusive());

TEST_P(Memory, Quarter) { testShare(0.25, kCpuBytes); }

TEST_P(Memory, Drained) {
  if (numberIn(card::kShareVariable) <= 0) unsupported(kCardMemoryPolicy);
  testShare(numberIn(card::kShareVariable), UINT64_MAX);
}

CLGATE_SUITE(MoreMemory, Case, Matrix("card/memory/{case}").tier(Tier::nightly).exclusive());

TEST_P(MoreMemory, Half) { testShare(0.5, kCpuBytes); }

}  // namespace
}  // namespace clgate::card_cases
