#include "core/records/random_cases.hpp"

#include <fmt/format.h>

#include <charconv>

namespace clgate {

bool mayHaveFaultedDevice(const CaseRecord& record) {
  if (!isRandomCase(record.id) || record.outcome != Outcome::fail || failsToBuild(record)) return false;
  if (!isGraphCase(record.id)) return record.sizes.size() < record.signatures.size();
  return std::ranges::any_of(record.signatures, [](const std::string& signature) {
    return signature.ends_with(random::kGraphCutShort);
  });
}

}  // namespace clgate

namespace clgate::random {
namespace {
constexpr std::string_view kProgramPart = "program/";
}  // namespace

const char* pathOf(uint64_t seed) {
  const uint64_t turn = programOf(seed) % 9;
  return turn == 2 ? "link" : turn == 6 ? "binary" : "source";
}

std::string RandomId::text() const {
  if (isGraph) return fmt::format("{}{}", kCommandsArea, seed);
  return fmt::format("{}{}{}/{}", kKernelArea, isProgram ? kProgramPart : "", seed,
                     isIl ? "il" : pathOf(seed));
}

std::string RandomId::standIn() const {
  return isGraph ? fmt::format("{}*", kCommandsArea)
                 : fmt::format("{}*/{}", kKernelArea, isIl ? "il" : pathOf(seed));
}

std::optional<Tier> RandomId::tier() const {
  if (seed < (isGraph ? kGateGraphs : isIl ? kGateIlSeeds : kGateSeeds)) return Tier::gate;
  if (seed < (isGraph ? kNightlyGraphs : isIl ? kGateSeeds : kNightlySeeds)) return Tier::nightly;
  return std::nullopt;
}

std::optional<RandomId> parseRandomId(std::string_view id) {
  const bool isGraph = isGraphCase(id);
  if (!isGraph && !id.starts_with(kKernelArea)) return std::nullopt;
  std::string_view rest = id.substr((isGraph ? kCommandsArea : kKernelArea).size());
  RandomId parsed{
      .isIl = id.ends_with("/il"), .isProgram = rest.starts_with(kProgramPart), .isGraph = isGraph};
  if (parsed.isProgram) rest.remove_prefix(kProgramPart.size());
  std::from_chars(rest.begin(), rest.end(), parsed.seed);
  const bool exists = parsed.seed <= (parsed.isIl ? kGateSeeds - 1 : kLastSeed) &&
                      (!parsed.isProgram || parsed.seed % kSeedsPerProgram == 0);
  return exists && parsed.text() == id ? std::optional(parsed) : std::nullopt;
}

std::vector<RandomId> batchOf(const RandomId& id) {
  const uint64_t first = programOf(id.seed) * kSeedsPerProgram;
  std::vector<RandomId> all;
  if (!id.isGraph) all.push_back({first, id.isIl, true});
  for (uint64_t each = first; each < first + kSeedsPerProgram; ++each)
    all.push_back({each, id.isIl, false, id.isGraph});
  return all;
}

}  // namespace clgate::random
