// `clgate coverage`: which pairs of a function and an error code a run has tried (docs/api-errors.md).
#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "core/functions/functions.hpp"
#include "core/records/json.hpp"
#include "core/system/text.hpp"
#include "gate/commands/commands.hpp"
#include "gate/store/run_file.hpp"

namespace clgate {
namespace {

// Of a case. A pair has the first of these that one of its cases has.
enum class PairState { wrong, provoked, not_reached, not_possible, no_case };

constexpr auto namesOf(PairState) {
  return std::array{"wrong", "provoked", "not reached", "not possible", "no case"};
}

// What either the driver or the loader answered to a pair's cases.
struct PairAnswers {
  PairState state = PairState::no_case;
  // Why it is not provoked.
  std::string reason;
  std::vector<std::string> cases;
};

struct PairCoverage {
  std::string_view function;
  std::string rule;
  HowProvoked howProvoked;
  PairAnswers driver;
  PairAnswers loader;

  // The answers of the one that the pair is about. Only those count.
  const PairAnswers& counted() const { return howProvoked == HowProvoked::loader ? loader : driver; }
  const PairAnswers& uncounted() const { return howProvoked == HowProvoked::loader ? driver : loader; }
};

using StateCounts = std::array<size_t, namesOf(PairState{}).size()>;

PairState stateOfCase(const CaseRecord& record) {
  if (record.outcome == Outcome::pass) return PairState::provoked;
  if (record.outcome == Outcome::unsupported) return PairState::not_possible;
  if (record.outcome == Outcome::not_run) return PairState::not_reached;
  if (record.outcome != Outcome::fail) return PairState::wrong;
  // A failure in the steps before the call says nothing about the pair.
  const std::string function = record.rule.substr(0, record.rule.find(':'));
  const bool aboutCall = std::ranges::any_of(record.signatures, [&](const std::string& signature) {
    return signature.substr(0, signature.find_first_of(": ")) == function;
  });
  return aboutCall ? PairState::wrong : PairState::not_reached;
}

void addCaseToPair(PairCoverage& pair, const CaseRecord& record) {
  PairAnswers& answers = record.id.ends_with(kLoaderCaseSuffix) ? pair.loader : pair.driver;
  answers.cases.push_back(record.id);
  const PairState state = stateOfCase(record);
  if (state >= answers.state) return;
  answers.state = state;
  answers.reason = firstLine(record.message);
}

std::vector<PairCoverage> pairsOf(const DeviceRecord& device) {
  std::vector<PairCoverage> pairs;
  for (const ApiFunction& function : apiFunctions()) {
    for (const ListedCode& code : function.codes) {
      if (code.howProvoked == HowProvoked::noncore) continue;
      PairCoverage& pair =
          pairs.emplace_back(PairCoverage{.function = function.name,
                                          .rule = fmt::format("{}:{}", function.name, codeName(code.value)),
                                          .howProvoked = code.howProvoked});
      for (const CaseRecord& record : device.cases) {
        if (record.rule == pair.rule) addCaseToPair(pair, record);
      }
    }
  }
  std::ranges::sort(pairs, {},
                    [](const PairCoverage& it) { return std::tie(it.howProvoked, it.function, it.rule); });
  return pairs;
}

struct PairTotals {
  StateCounts counts{};
  size_t pairs = 0;

  size_t of(PairState state) const { return counts.at(static_cast<size_t>(state)); }
  size_t tried() const { return of(PairState::provoked) + of(PairState::wrong); }
};

std::map<HowProvoked, PairTotals> totalsOf(const std::vector<PairCoverage>& pairs) {
  std::map<HowProvoked, PairTotals> totals;
  for (const PairCoverage& pair : pairs) {
    ++totals[pair.howProvoked].counts.at(static_cast<size_t>(pair.counted().state));
    ++totals[pair.howProvoked].pairs;
  }
  return totals;
}

void printCoverage(const DeviceRecord& device) {
  const auto pairs = pairsOf(device);
  std::cout << fmt::format("{}, driver {}\n", firstLine(device.name), firstLine(device.driver_version));
  for (const PairCoverage& pair : pairs) {
    std::string line =
        fmt::format("  {:<10}  {:<12}  {}", name(pair.howProvoked), name(pair.counted().state), pair.rule);
    if (!pair.uncounted().cases.empty()) {
      line += fmt::format("  [{}: {}]", pair.howProvoked == HowProvoked::loader ? "driver" : "loader",
                          name(pair.uncounted().state));
    }
    if (!pair.counted().reason.empty()) line += "  " + pair.counted().reason;
    std::cout << line << "\n";
  }
  for (const auto& [howProvoked, total] : totalsOf(pairs)) {
    using enum PairState;
    std::cout << fmt::format(
        "{}: {} of {} tried ({} provoked, {} wrong), {} not possible on this device, {} not reached, {} "
        "without a case\n",
        name(howProvoked), total.tried(), total.pairs, total.of(provoked), total.of(wrong),
        total.of(not_possible), total.of(not_reached), total.of(no_case));
  }
}

std::string stateKey(PairState state) {
  std::string key = name(state);
  std::ranges::replace(key, ' ', '_');
  return key;
}

Json answersJson(const PairAnswers& answers) {
  return {{"state", stateKey(answers.state)}, {"reason", answers.reason}, {"cases", answers.cases}};
}

Json coverageJson(const DeviceRecord& device) {
  const auto pairs = pairsOf(device);
  Json json{{"name", device.name}, {"driver_version", device.driver_version}};
  for (const auto& [howProvoked, total] : totalsOf(pairs)) {
    Json& counts = json["totals"][name(howProvoked)] = {{"pairs", total.pairs}, {"tried", total.tried()}};
    for (size_t state = 0; state < total.counts.size(); ++state) {
      counts[stateKey(static_cast<PairState>(state))] = total.counts.at(state);
    }
  }
  for (const PairCoverage& pair : pairs) {
    json["pairs"].push_back({{"rule", pair.rule},
                             {"reach", name(pair.howProvoked)},
                             {"state", stateKey(pair.counted().state)},
                             {"driver", answersJson(pair.driver)},
                             {"loader", answersJson(pair.loader)}});
  }
  return json;
}

}  // namespace

int coverageCommand(const std::string& place, bool asJson) {
  const RunRecord run = loadRun(place);
  if (run.devices.empty()) throw std::runtime_error(place + " tested no device");
  if (asJson) {
    Json json;
    for (const DeviceRecord& device : run.devices) json["devices"].push_back(coverageJson(device));
    std::cout << dump(json, 1) << "\n";
  } else {
    std::ranges::for_each(run.devices, printCoverage);
  }
  return 0;
}

}  // namespace clgate
