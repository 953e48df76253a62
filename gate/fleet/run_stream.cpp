#include "gate/fleet/run_stream.hpp"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <charconv>

#include "gate/store/gzip.hpp"
#include "gate/store/run_file.hpp"

namespace clgate::fleet {
namespace {

// RapidJSON, which is quicker than our usual parser, names the members of these two classes.
// NOLINTBEGIN(readability-identifier-naming)
class RunBytes {
 public:
  using Ch = char;

  explicit RunBytes(const fs::path& file) : file_(file, kMostRunMegabytes) {
    refill();
    if (std::string_view(next_, end_).starts_with("\xef\xbb\xbf")) next_ += 3;
  }

  char Peek() const { return *next_; }
  char Take() {
    const char letter = *next_;
    if (++next_ >= end_) refill();
    return letter;
  }
  size_t Tell() const { return before_ + (next_ - buffer_.data()); }

  // Only for parsing in place.
  static char* PutBegin() { return nullptr; }
  static void Put(char) {}
  static size_t PutEnd(char*) { return 0; }

 private:
  void refill() {
    before_ += end_ - buffer_.data();
    next_ = buffer_.data();
    end_ = next_ + file_.read({next_, buffer_.size() - 1});
    *end_ = '\0';
  }

  GzipReader file_;
  std::vector<char> buffer_ = std::vector<char>(32 << 10);
  char* next_ = buffer_.data();
  char* end_ = next_;
  size_t before_ = 0;
};

class RunBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, RunBuilder> {
 public:
  RunBuilder(StreamedRun& run, bool endsAtStart) : run_(run), endsAtStart_(endsAtStart) {}

  bool Null() { return scalar(nullptr); }
  bool Bool(bool value) { return scalar(value); }

  bool RawNumber(const char* text, size_t length, bool) {
    if (skipsValue()) return true;
    uint64_t whole = 0;
    const auto [end, error] = std::from_chars(text, text + length, whole);
    if (end == text + length && error == std::errc()) return scalar(whole);
    double real = 0;
    std::from_chars(text, text + length, real);
    return scalar(real);
  }

  bool String(const char* text, size_t length, bool) {
    if (skipsValue()) return true;
    const std::string_view value(text, length);
    if (isInCase() && (key_ == kId || key_ == kOutcome)) {
      (key_ == kId ? id_ : outcome_) = value;
      return true;
    }
    if (isInCase() && key_ == std::string_view("cause")) {
      cause_ = value;
      return true;
    }
    scalar(value);
    const bool hasEnough = endsAtStart_ && depth_ == 1 && key_ == "started";
    return !hasEnough;
  }

  bool Key(const char* text, size_t length, bool) {
    if (skipsAt_) return true;
    key_.assign(text, length);
    if (depth_ == 1) isAmongDevices_ = key_ == "devices";
    if (isInCase() && !isWorthKeeping(key_)) skipsAt_ = depth_;
    if (open_.back()->size() < kMostRunKeys) return true;
    throw std::invalid_argument(fmt::format("an object has more than the limit of {} keys", kMostRunKeys));
  }

  bool StartObject() { return enter(Json::value_t::object); }
  bool StartArray() { return enter(Json::value_t::array); }
  bool EndObject(size_t) { return leave(); }
  bool EndArray(size_t) { return leave(); }
  // NOLINTEND(readability-identifier-naming)

 private:
  // The run, its devices, a device, its cases.
  static constexpr size_t kListDepth = 4;
  static constexpr std::string_view kId = "id";
  static constexpr std::string_view kOutcome = "outcome";

  bool isInCase() const { return isInList_ && depth_ == kListDepth + 1; }

  bool isWorthKeeping(std::string_view key) const {
    if (key == kId || key == kOutcome || key == "measurements" || key == "accuracy" || key == "tries" ||
        key == "shows")
      return true;
    if (key == "seconds" || key == "tier" || outcome_ == std::string_view("pass")) return false;
    if (outcome_ == std::string_view("unsupported")) return key == "cause";
    return key != "log" && key != "kept" && key != "warnings" && key != "locations";
  }

  bool skipsValue() {
    const bool skips = skipsAt_.has_value();
    if (skipsAt_ == depth_) skipsAt_.reset();
    return skips;
  }

  Json& place(Json value) {
    if (open_.empty()) return run_.document = std::move(value);
    if (isInList_ && depth_ == kListDepth) throw std::invalid_argument("a case has no outcome");
    Json& parent = *open_.back();
    return parent.is_array() ? parent.emplace_back(std::move(value)) : parent[key_] = std::move(value);
  }

  bool scalar(const auto& value) {
    if (!skipsValue()) place(Json(value));
    return true;
  }

  bool enter(Json::value_t type) {
    if (!skipsAt_) {
      const bool isCase = isInList_ && depth_ == kListDepth && type == Json::value_t::object;
      open_.push_back(isCase ? &case_ : &place(Json(type)));
      if (isAmongDevices_ && depth_ == kListDepth - 2) run_.cases.emplace_back();
      if (isAmongDevices_ && depth_ == kListDepth - 1)
        isInList_ = key_ == "cases" && type == Json::value_t::array;
    }
    if (++depth_ <= kMostRunDepth) return true;
    throw std::invalid_argument(fmt::format("it nests deeper than the limit of {} levels", kMostRunDepth));
  }

  bool leave() {
    if (isInCase()) finishCase();
    if (depth_-- == kListDepth) isInList_ = false;
    if (!skipsValue()) open_.pop_back();
    return true;
  }

  void finishCase() {
    if (outcome_.empty()) throw std::invalid_argument("a case has no outcome");
    const auto outcome = fromName<Outcome>(std::exchange(outcome_, ""));
    std::string cause = std::exchange(cause_, "");
    if (outcome == Outcome::pass && case_.empty()) return run_.cases.back().passed.push_back(std::move(id_));
    CaseRecord& record = run_.cases.back().others.emplace_back();
    if (!case_.empty()) {
      case_["id"] = "";
      case_["outcome"] = name(outcome);
      case_.get_to(record);
      case_.clear();
    }
    record.id = std::exchange(id_, "");
    record.outcome = outcome;
    record.cause = std::move(cause);
  }

  StreamedRun& run_;
  bool endsAtStart_;
  std::vector<Json*> open_;
  std::string key_;
  size_t depth_ = 0;
  // The depth of the key whose value is being left out.
  std::optional<size_t> skipsAt_;
  bool isAmongDevices_ = false;
  bool isInList_ = false;
  std::string id_;
  std::string outcome_;
  std::string cause_;
  // The other fields of the case.
  Json case_ = Json::object();
};

StreamedRun streamed(const fs::path& file, bool endsAtStart) {
  StreamedRun run;
  RunBytes bytes(file);
  RunBuilder builder(run, endsAtStart);
  const auto result = rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(bytes, builder);
  if (!result.IsError() || result.Code() == rapidjson::kParseErrorTermination) return run;
  throw std::invalid_argument(fmt::format("it is truncated, or not JSON: at byte {}: {}", result.Offset(),
                                          rapidjson::GetParseError_En(result.Code())));
}

}  // namespace

StreamedRun streamRun(const fs::path& file) { return streamed(file, false); }

std::string startOfRun(const fs::path& file) {
  const Json head = streamed(file, true).document;
  return head.contains("started") && head["started"].is_string() ? head["started"].get<std::string>() : "";
}

}  // namespace clgate::fleet
