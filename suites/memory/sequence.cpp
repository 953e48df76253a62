// Seeded random commands against the host model.
#include "suites/memory/random_sequence.hpp"

#include "suites/suite.hpp"

namespace clgate::memory {
namespace {

struct SequenceSeed {
  std::string name;
  Objects objects;
  uint64_t seed;
};

std::vector<SequenceSeed> sequenceSeeds(uint64_t first, uint64_t last) {
  std::vector<SequenceSeed> rows;
  for (uint64_t seed = first; seed <= last; ++seed) {
    const std::string end = "/seed_" + std::to_string(seed);
    rows.push_back({"buffers" + end, Objects::buffers, seed});
    rows.push_back({"sub_buffers" + end, Objects::subBuffers, seed});
    rows.push_back({"images" + end, Objects::images, seed});
    rows.push_back({"plain_images" + end, Objects::plainImages, seed});
    rows.push_back({"svm" + end, Objects::svm, seed});
  }
  return rows;
}

CLGATE_SUITE(MemorySequence, TableCase<SequenceSeed>,
             Matrix("memory/sequence/{row}").rows(sequenceSeeds(1, 3)));

TEST_P(MemorySequence, MatchesTheModel) { runSequence(row().objects, row().seed, 300); }

CLGATE_SUITE(MemoryLongSequence, TableCase<SequenceSeed>,
             Matrix("memory/sequence/{row}").rows(sequenceSeeds(4, 20)).tier(Tier::nightly));

TEST_P(MemoryLongSequence, MatchesTheModel) { runSequence(row().objects, row().seed, 3000); }

}  // namespace
}  // namespace clgate::memory
