#include "gate/fleet/outline.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/records/json.hpp"
#include "core/system/text.hpp"
#include "gate/store/run_file.hpp"

namespace clgate::fleet {
namespace {

// Builds the document, but with a tally in the place of each device's or finding's list of cases.
class CaseTallyParser {
 public:
  explicit CaseTallyParser(Json& document) : document_(document) {}

  bool null() { return scalar(nullptr); }
  bool boolean(bool value) { return scalar(value); }
  bool number_integer(int64_t value) { return scalar(value); }
  bool number_unsigned(uint64_t value) { return scalar(value); }
  bool number_float(double value, const std::string&) { return scalar(value); }
  bool binary(Json::binary_t&) { return true; }

  bool string(std::string& text) {
    if (tallying_ && depth_ == kListDepth && count_ == 0) first_ = text;
    if (tallying_ && depth_ == kListDepth + 1 && atOutcome_)
      ++outcomes_.at(static_cast<size_t>(fromName<Outcome>(text)));
    return scalar(text);
  }

  bool key(std::string& text) {
    if (tallying_) {
      atOutcome_ = std::string_view(text) == "outcome";
    } else if (open_.back()->size() < kMostRunKeys) {
      key_ = text;
    } else {
      throw std::invalid_argument(fmt::format("an object has more than the limit of {} keys", kMostRunKeys));
    }
    return true;
  }

  bool start_object(size_t) { return enter(Json::value_t::object); }
  bool start_array(size_t) {
    if (tallying_ || depth_ != kListDepth - 1 || key_ != "cases") return enter(Json::value_t::array);
    enter(Json::value_t::object);
    tallying_ = true;
    count_ = 0;
    first_.clear();
    outcomes_ = {};
    return true;
  }

  bool end_object() { return leave(); }
  bool end_array() {
    if (tallying_ && depth_ == kListDepth) {
      tallying_ = false;
      *open_.back() = {{"count", count_}, {"first", first_}, {"outcomes", outcomes_}};
    }
    return leave();
  }

  bool parse_error(size_t, const std::string&, const Json::exception& error) {
    throw std::invalid_argument("it is truncated, or not JSON: " + firstLine(error.what(), 200));
  }

 private:
  // The run, its devices, a device, its cases.
  static constexpr size_t kListDepth = 4;

  Json& place(Json value) {
    if (open_.empty()) return document_ = std::move(value);
    Json& parent = *open_.back();
    return parent.is_array() ? parent.emplace_back(std::move(value)) : parent[key_] = std::move(value);
  }

  bool scalar(const auto& value) {
    if (!tallying_) place(Json(value));
    if (tallying_ && depth_ == kListDepth) ++count_;
    return true;
  }

  bool enter(Json::value_t type) {
    if (!tallying_) open_.push_back(&place(Json(type)));
    if (tallying_ && depth_ == kListDepth) ++count_;
    atOutcome_ = false;
    if (++depth_ <= kMostRunDepth) return true;
    throw std::invalid_argument(fmt::format("it nests deeper than the limit of {} levels", kMostRunDepth));
  }

  bool leave() {
    if (!tallying_) open_.pop_back();
    --depth_;
    return true;
  }

  Json& document_;
  std::vector<Json*> open_;
  std::string key_;
  size_t depth_ = 0;
  bool tallying_ = false;
  bool atOutcome_ = false;
  size_t count_ = 0;
  std::string first_;
  std::array<size_t, namesOf(Outcome{}).size()> outcomes_{};
};

std::string textAt(const Json& object, const char* key, const char* absent = "") {
  return oneLine(object.value(key, absent));
}

CardOutline cardFrom(const Json& device) {
  const Json& tally = device.at("cases");
  const auto outcomes = tally.at("outcomes").get<std::vector<size_t>>();
  if (std::accumulate(outcomes.begin(), outcomes.end(), size_t{0}) != tally.at("count").get<size_t>())
    throw std::invalid_argument("a case has no outcome");
  return {.key = textAt(device, "key"),
          .name = oneLine(device.at("name").get<std::string>()),
          .platform = textAt(device, "platform"),
          .driver = oneLine(device.at("driver_version").get<std::string>()),
          .pciAddress = textAt(device, "pci_address"),
          .passed = outcomes.at(static_cast<size_t>(Outcome::pass)),
          .notRun = outcomes.at(static_cast<size_t>(Outcome::not_run))};
}

FindingOutline findingFrom(const Json& finding) {
  const Json tally = finding.value("cases", Json::object());
  FindingOutline read{.kind = textAt(finding, "kind"),
                      .effect = fromName<Verdict>(textAt(finding, "effect")),
                      .device = textAt(finding, "device"),
                      .cause = textAt(finding, "cause"),
                      .detail = firstLine(finding.value("detail", "")),
                      .cases = tally.value("count", size_t{0}),
                      .firstCase = textAt(tally, "first")};
  // Figures differ on every machine, so they stay in the detail alone.
  if ((read.kind == "slower" || read.kind == "leaking") && read.cause == read.detail)
    read.cause = read.cause.substr(0, read.cause.find(": "));
  return read;
}

std::string selectionFrom(const Json& run) {
  std::string text = textAt(run, "tier", "unknown") + " tier";
  if (const auto filter = textAt(run, "filter", "*"); filter != "*")
    text += fmt::format(", narrowed by the filter \"{}\"", filter);
  if (const auto pattern = textAt(run, "device_pattern", "*"); pattern != "*")
    text += fmt::format(", only the devices \"{}\"", pattern);
  return text;
}

// Empty where nothing in the run speaks against an approval.
std::string objectionTo(const Outline& run) {
  if (!run.finished) return "it is unfinished";
  if (run.cards.empty()) return "it tested no device";
  for (const CardOutline& card : run.cards) {
    if (card.notRun > 0) return counted(card.notRun, "case") + " did not run";
    if (card.passed == 0) return "no case passed on " + card.name;
  }
  for (const FindingOutline& finding : run.findings) {
    if (finding.effect != Verdict::approved) return "it holds the finding: " + finding.cause;
  }
  return "";
}

Outline outlineFrom(const Json& json) {
  checkRunFormat(json);
  Outline run{.verdict = fromName<Verdict>(json.at("verdict").get<std::string>()),
              .reason = textAt(json, "reason", "the run gives no reason"),
              .host = textAt(json.value("host", Json::object()), "name"),
              .started = textAt(json, "started"),
              .selection = selectionFrom(json),
              .installation = json.value("installation", Installation{})};
  run.finished = json.value("finished", run.verdict != Verdict::none) && !json.value("interrupted", false);
  for (const Json& device : json.at("devices").get_ref<const Json::array_t&>())
    run.cards.push_back(cardFrom(device));
  if (json.contains("findings")) {
    for (const Json& finding : json["findings"].get_ref<const Json::array_t&>())
      run.findings.push_back(findingFrom(finding));
  }
  if (const auto objection = objectionTo(run); run.verdict == Verdict::approved && !objection.empty()) {
    run.verdict = Verdict::none;
    run.reason = "the run is marked as approved, but " + objection;
  }
  return run;
}

}  // namespace

Outline readOutline(const fs::path& file) {
  // This also refuses a pipe, which would be waited for without end.
  std::error_code unreadable;
  const auto bytes = fs::file_size(file, unreadable);
  if (unreadable) throw std::system_error(unreadable, "cannot read " + file.string());
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw std::system_error(errno, std::generic_category(), "cannot read " + file.string());
  try {
    if (bytes > kMostRunMegabytes << 20)
      throw std::invalid_argument(fmt::format("it is larger than the limit of {} MB", kMostRunMegabytes));
    Json json;
    CaseTallyParser parser(json);
    Json::sax_parse(stream, &parser);
    return outlineFrom(json);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("cannot use {}: {}", file.string(), error.what()));
  }
}

std::string oneLine(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return firstLine(text, 2000);
}

}  // namespace clgate::fleet
