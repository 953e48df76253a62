#include "gate/verdict/causes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_map>

#include "core/records/random_cases.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"
#include "gate/policy/failure_bounds.hpp"
#include "gate/verdict/impact.hpp"

namespace clgate {
namespace {

// Cases that try one thing in several forms, and whose checks each have a name of their own.
struct CaseFamily {
  const char* ids;
  const char* wrongResults;
};

constexpr auto kCaseFamilies = std::to_array<CaseFamily>({
    {"@(sync/@(mirror|flow|live)/*|language/found/*barrier*)", "values are wrong across barriers"},
    {"random/kernel/*", "a random kernel gives wrong values"},
});

// Each is a set of words that differ only in a type, a width or a build path. T stands for a type, N for a
// width.
constexpr auto kVariantWords = std::to_array<std::string_view>({
    "T|fp16|fp32|fp64",
    "as_T",
    "convert_T",
    "convert_T_sat",
    "vloadN",
    "vstoreN",
    "vload?(a)_halfN",
    "vstore?(a)_halfN",
    "shuffle?(2)",
    // In a format of printf.
    "*([0-9])v@(2|3|4|8|16)?(hh|hl|h|l)[diouxfeg]",
    "[123]d?(_array|_buffer|_from_buffer)",
    "?(_cl_)read_image@(f|h|i|ui)",
    "?(_cl_)write_image@(f|h|i|ui)",
    "cl@(Build|Compile|Link)Program",
});
constexpr size_t kMostVariants = 3;
constexpr std::string_view kMoreVariants = "|...";

std::string variantGlob(std::string_view words) {
  const std::string width = "?(2|3|4|8|16)";
  std::string glob;
  for (const char letter : words) {
    glob += letter == 'T'   ? "@(?(u)@(char|short|int|long)|half|float|double)" + width
            : letter == 'N' ? width
                            : std::string(1, letter);
  }
  return "@(" + glob + ")";
}

// Its place in kVariantWords, or their number.
size_t variantSetOf(const std::string& word) {
  thread_local std::unordered_map<std::string, size_t> known;
  const auto [entry, isNew] = known.try_emplace(word, 0);
  while (isNew && entry->second < kVariantWords.size() &&
         !globMatches(variantGlob(kVariantWords.at(entry->second)), word))
    ++entry->second;
  return entry->second;
}

// A word or a list of variants, or else one character between them.
struct CausePiece {
  std::string text;
  size_t variantSet = kVariantWords.size();
};

std::vector<CausePiece> piecesOf(std::string_view cause) {
  const auto inWord = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '|';
  };
  std::vector<CausePiece> pieces;
  while (!cause.empty()) {
    size_t length = std::max<size_t>(std::ranges::find_if_not(cause, inWord) - cause.begin(), 1);
    if (cause.substr(length - 1).starts_with(kMoreVariants)) length += kMoreVariants.size() - 1;
    const std::string text(cause.substr(0, length));
    pieces.push_back({text, variantSetOf(text.substr(0, text.find('|')))});
    cause.remove_prefix(length);
  }
  return pieces;
}

std::string joinedVariants(const std::string& one, const std::string& other) {
  std::vector<std::string> all = splitAt(one, '|');
  for (const std::string& variant : splitAt(other, '|')) {
    if (std::ranges::count(all, variant) == 0) all.push_back(variant);
  }
  const bool hasMore = std::erase(all, "...") > 0 || all.size() > kMostVariants;
  all.resize(std::min(all.size(), kMostVariants));
  return fmt::format("{}{}", fmt::join(all, "|"), hasMore ? kMoreVariants : "");
}

// Any kernel can end so, for any reason, so the text does not tell two faults apart.
bool saysLittle(const CaseRecord& record, const std::string& cause) {
  if (record.outcome != Outcome::fail) {
    return onlyWaits(record.last_call) ||
           globMatches("@(clEnqueueNDRangeKernel|cl@(Build|Compile|Link)Program)", record.last_call);
  }
  if (isUserCase(record.id)) return cause.find("user/") == std::string::npos;
  return cause.starts_with(kBuildFailureCause) &&
         !anyGlobMatches({"*error: *", "*ptxas fatal*", "*Invalid *", "*find symbol*"}, cause);
}

std::string reducedFeatures(const std::string& cause) {
  return cause.substr(std::min(cause.find(random::kReducedTo), cause.size()));
}

}  // namespace

std::string leadingSignature(const CaseRecord& now, const CaseRecord* before) {
  const auto signatures = newSignatures(now, before);
  const auto wrong = std::ranges::find_if(signatures, [&](const auto& it) { return isWrongResult(now, it); });
  if (wrong != signatures.end()) return *wrong;
  return signatures.empty() ? "" : signatures.front();
}

std::string causeOf(const CaseRecord& record, const CaseRecord* before) {
  std::string cause = record.cause;
  if (cause.empty()) cause = record.message.empty() ? name(record.outcome) : firstLine(record.message);
  if (!isFailure(record.outcome) || record.signatures.empty() || runsWhateverTheFilter(record.id))
    return cause;
  const std::string leading = leadingSignature(record, before);
  for (const CaseFamily& family : kCaseFamilies) {
    if (globMatches(family.ids, record.id) && isWrongResult(record, leading))
      return family.wrongResults + reducedFeatures(cause);
  }
  // The record's own cause is that of its first failure.
  if (leading != record.signatures.front()) cause = leading + reducedFeatures(cause);
  // A graph goes on with the objects of its command, which are of many kinds for one fault.
  if (const size_t call = cause.find(" in cl");
      isGraphCase(record.id) && record.outcome != Outcome::fail && call != std::string::npos)
    cause = cause.substr(0, cause.find_first_of(" ,", call + 4)) + reducedFeatures(cause);
  if (!saysLittle(record, cause)) return cause;
  if (isUserCase(record.id))
    return fmt::format("{}, in {}", cause, record.id.substr(0, record.id.find('/', 5)));
  return fmt::format("{}, in {} cases", cause, areaOf(record.id));
}

std::string causeKey(const std::string& cause) {
  // A user's names only look like types.
  if (cause.find("user/") != std::string::npos) return cause;
  std::string key;
  for (const CausePiece& piece : piecesOf(cause))
    key += piece.variantSet < kVariantWords.size() ? fmt::format("\n{}\n", piece.variantSet) : piece.text;
  return key;
}

std::string joinedCauses(const std::string& one, const std::string& other) {
  if (one == other) return one;
  const auto ours = piecesOf(one);
  const auto theirs = piecesOf(other);
  std::string joined;
  for (size_t i = 0; i < ours.size(); ++i) {
    const bool varies = i < theirs.size() && ours[i].variantSet < kVariantWords.size();
    joined += varies ? joinedVariants(ours[i].text, theirs[i].text) : ours[i].text;
  }
  return joined;
}

}  // namespace clgate
