#include "gate/store/run_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <unordered_set>

#include "core/records/json.hpp"
#include "core/system/text.hpp"
#include "gate/store/findings_without_impact.hpp"
#include "gate/store/gzip.hpp"
#include "gate/store/sizes_in_messages.hpp"
#include "gate/verdict/finding_list.hpp"

namespace clgate {
namespace {

// Refuses deep and wide documents before any of them is built.
class ShapeCheck : public nlohmann::json_sax<Json> {
  bool enter() {
    keysAtDepth_.push_back(0);
    if (keysAtDepth_.size() <= kMostRunDepth) return true;
    throw std::invalid_argument(fmt::format("it nests deeper than the limit of {} levels", kMostRunDepth));
  }
  bool leave() {
    keysAtDepth_.pop_back();
    return true;
  }

  bool start_object(size_t) override { return enter(); }
  bool start_array(size_t) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool key(string_t&) override {
    if (++keysAtDepth_.back() <= kMostRunKeys) return true;
    throw std::invalid_argument(fmt::format("an object has more than the limit of {} keys", kMostRunKeys));
  }
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool parse_error(size_t, const std::string&, const Json::exception& error) override {
    throw std::invalid_argument("it is truncated, or not JSON: " + firstLine(error.what(), 200));
  }

  std::vector<size_t> keysAtDepth_;
};

void checkCases(const DeviceRecord& device) {
  std::unordered_set<std::string_view> ids;
  for (const CaseRecord& record : device.cases) {
    if (!ids.insert(record.id).second)
      throw std::invalid_argument("it holds the case " + record.id + " twice");
    for (const auto& [kept, hex] : record.kept) {
      if (hex.size() % 2 == 0 && hex.find_first_not_of("0123456789abcdef") == std::string::npos) continue;
      throw std::invalid_argument("the bytes that " + record.id + " kept are not hexadecimal");
    }
  }
}

// Findings name their device by its key.
void makeKeysDistinct(std::vector<DeviceRecord>& devices) {
  std::unordered_set<std::string> keys{""};
  for (DeviceRecord& device : devices) {
    while (!keys.insert(device.key).second) device.key += fmt::format("#{}", keys.size());
  }
}

}  // namespace

fs::path runFileOf(const fs::path& place) {
  std::error_code absent;
  const fs::path file = fs::is_directory(place, absent) ? place / kRunFile : place;
  const fs::path compressed = file.string() + kGzipEnding;
  return !fs::exists(file, absent) && fs::exists(compressed, absent) ? compressed : file;
}

void checkRunFormat(const Json& json) {
  if (!json.contains("format") || !json["format"].is_number_integer() || json["format"] < 1 ||
      !json.contains("devices")) {
    throw std::invalid_argument("it is not a clgate run, which has a format number and devices");
  }
  if (json["format"] > kRunFormat) {
    throw std::invalid_argument(fmt::format("it has the newer format {}, and this clgate reads up to {}",
                                            dump(json["format"]), kRunFormat));
  }
}

bool holdsRunOf(const fs::path& folder, const fs::path& place) {
  std::error_code absent;
  return fs::equivalent(runFileOf(place), runFileOf(folder / kRunFile), absent);
}

void checkIsNotBaseline(const fs::path& out, const fs::path& baseline) {
  if (!out.empty() && holdsRunOf(out, baseline)) {
    throw std::runtime_error(out.string() + " holds the baseline; give another --out");
  }
}

RunRecord loadRun(const fs::path& place) {
  const fs::path file = runFileOf(place);
  const std::string text = GzipReader(file, kMostRunMegabytes).readAll();
  try {
    ShapeCheck shape;
    Json::sax_parse(text, static_cast<nlohmann::json_sax<Json>*>(&shape));
    const Json json = parseJson(text);
    checkRunFormat(json);
    auto run = json.get<RunRecord>();
    std::ranges::for_each(run.devices, checkCases);
    makeKeysDistinct(run.devices);
    for (DeviceRecord& device : run.devices) std::ranges::for_each(device.cases, readSizesFromMessage);
    if (!run.judgement.findings.empty() && !json["findings"][0].contains("impact")) completeFindings(run);
    sortFindings(run.judgement.findings);
    return run;
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("cannot use {}: {}", file.string(), error.what()));
  }
}

RunRecord loadBaseline(const fs::path& place) {
  RunRecord run = loadRun(place);
  if (!run.finished) {
    throw std::runtime_error(fmt::format("{} is unfinished, so it cannot be a baseline ({})", place.string(),
                                         firstLine(run.judgement.reason, 200)));
  }
  return run;
}

std::string runText(const RunRecord& run) { return dump(run, 1) + "\n"; }

}  // namespace clgate
