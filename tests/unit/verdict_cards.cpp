#include "core/records/card_survey.hpp"
#include "core/records/lack.hpp"
#include "core/records/measurements.hpp"
#include "tests/unit/runs.hpp"

namespace clgate {
namespace {

using Figures = std::map<std::string, double>;
using Throttles = std::set<std::string>;

// With quiet readings before the run, as the timed cases begin, and after.
RunRecord runOnCard(const std::vector<CaseRecord>& cases = {sampleCase(pass)}) {
  RunRecord run = runWith(cases);
  run.devices[0].uuid = "0123";
  CardEvidence& evidence = run.devices[0].card.emplace(CardEvidence{.source = "NVML"});
  for (const char* moment : {"before", "timing", "after"}) {
    const Figures figures{{card::kSeconds, 10.0 * static_cast<double>(evidence.readings.size())}};
    evidence.readings.push_back({moment, figures, Throttles{}, std::map<std::string, uint64_t>{}});
  }
  return run;
}

std::vector<CardReading>& readingsIn(RunRecord& run) { return run.devices[0].card.value().readings; }

RunRecord withFigure(RunRecord run, const char* name, const std::array<double, 3>& values) {
  for (size_t i = 0; i < values.size(); ++i) readingsIn(run)[i].figures[name] = values.at(i);
  return run;
}

RunRecord throttled(RunRecord run, const char* reason, size_t moment = 2) {
  readingsIn(run)[moment].throttles = Throttles{reason};
  return run;
}

RunRecord shared(RunRecord run, std::initializer_list<size_t> moments = {0, 1, 2}) {
  for (const size_t moment : moments) readingsIn(run)[moment].processes = {{{"4242", 1 << 30}}};
  return run;
}

RunRecord taking(double seconds, const std::string& id = "speed/arithmetic/fp32",
                 const std::string& unit = "operation") {
  CaseRecord record = sampleCase(pass, "", id);
  record.measurements = {{"seconds_per_" + unit, {seconds, seconds, seconds}}};
  record.kept[id + ":inputs"] = "00";
  return runOnCard({record});
}

std::string firstCause(const RunRecord& baseline, const RunRecord& now) {
  return judge(&baseline, now, {}).findings.at(0).cause;
}

TEST(CardErrors, BlockWhereUncorrectedOnesAreNew) {
  const RunRecord during = withFigure(runOnCard(), card::kUncorrected, {0, 0, 1});
  EXPECT_EQ(ruled(nullptr, during), "blocked faulty_card");
  EXPECT_EQ(ruled(installed(runOnCard()), installed(during)), "blocked faulty_card");
  EXPECT_THAT(judge(nullptr, during, {}).reason, testing::StartsWith("the card is the suspect"));
  EXPECT_EQ(ruled(nullptr, withFigure(runOnCard(), card::kUncorrected, {2, 2, 2})), "approved warning");
  EXPECT_EQ(ruled(nullptr, withFigure(runOnCard(), card::kCorrected, {2, 2, 9})), "approved warning");
  EXPECT_EQ(ruled(nullptr, withFigure(runOnCard(), card::kCorrected, {9, 9, 9})), "approved");
  EXPECT_EQ(ruled(nullptr, during, {.waivers = {{.cases = {"card/errors"}, .reason = "known"}}}),
            "approved waived");
}

TEST(CardErrors, SinceTheBaselineCountOnlyOnItsOwnCard) {
  const RunRecord before = withFigure(runOnCard(), card::kUncorrectedEver, {1, 1, 1});
  RunRecord now = withFigure(runOnCard(), card::kUncorrectedEver, {3, 3, 3});
  EXPECT_EQ(ruled(before, now), "blocked faulty_card");
  EXPECT_EQ(ruled(now, now), "approved");
  EXPECT_EQ(ruled(runOnCard(), now), "approved");
  now.host.name = "another container";
  EXPECT_EQ(ruled(before, now), "blocked faulty_card");
  now.devices[0].uuid = "4567";
  EXPECT_EQ(ruled(before, now), "approved");

  RunRecord ofOneCard = before;
  ofOneCard.untested_devices = {sampleDevice("b")};
  ofOneCard.untested_devices[0].uuid = "4567";
  now.devices.push_back(before.devices[0]);
  now.devices[1].key = "b";
  EXPECT_EQ(ruled(ofOneCard, now), "approved");
}

TEST(CardErrors, ComeBeforeTheFailuresThatTheyMayExplain) {
  const RunRecord now = withFigure(runOnCard({sampleCase(fail)}), card::kUncorrected, {0, 1, 1});
  EXPECT_EQ(ruled(runOnCard(), now), "blocked faulty_card regressed");
}

TEST(CardEvidence, ThatIsMissingIsShownAndBlocksNothing) {
  RunRecord unseen = runOnCard();
  readingsIn(unseen).clear();
  EXPECT_EQ(ruled(runOnCard(), unseen), "approved warning");
}

TEST(SlowCards, HaveNoVerdictWhereTheyAreThrottledOrShared) {
  EXPECT_EQ(ruled(taking(1), taking(3)), "blocked slower");
  for (const char* reason : {card::kHeat, card::kPower, card::kHardware, card::kClockSetting}) {
    EXPECT_EQ(ruled(taking(1), throttled(taking(3), reason)), "none noisy warning");
    EXPECT_EQ(firstCause(taking(1), throttled(taking(3), reason)),
              std::string("speed is not judged: the card was throttled by ") + reason);
    EXPECT_EQ(ruled(taking(1), throttled(taking(1), reason)), "approved warning");
  }
  EXPECT_EQ(firstCause(taking(1), shared(taking(100))),
            "speed is not judged: the card was shared with another process");
  EXPECT_EQ(ruled(installed(taking(1)), installed(shared(taking(3)))), "none noisy warning");
  const auto own = [](double seconds) { return taking(seconds, "user/a/source", measured::kRun); };
  EXPECT_EQ(ruled(own(1), shared(own(9))), "none noisy warning");
}

TEST(SlowCards, AreKnownByTheTimeThatTheyWereHeldDown) {
  EXPECT_EQ(ruled(taking(1), withFigure(taking(3), card::kHeatSeconds, {0, 0, 5})), "none noisy warning");
  EXPECT_EQ(ruled(taking(1), withFigure(taking(3), card::kPowerSeconds, {0, 9, 9.1})), "blocked slower");
}

TEST(SlowCards, AreKnownToBeSharedWhereNoProcessIsListed) {
  EXPECT_EQ(ruled(taking(1), withFigure(taking(3), card::kBusyPercent, {90, 90, 90})), "none noisy");
  EXPECT_EQ(ruled(taking(1), withFigure(taking(3), card::kBusyPercent, {0, 90, 90})), "blocked slower");
}

TEST(SlowCards, AreExcusedByALimitThatIsTighterThanTheBaselines) {
  const auto limited = [](double seconds, double clock) {
    return withFigure(throttled(taking(seconds), card::kClockSetting), card::kClock, {clock, clock, clock});
  };
  EXPECT_EQ(ruled(limited(1, 1500), limited(3, 500)), "none noisy warning");
}

TEST(SlowCards, AreNotExcusedByWhatEndedEarlierOrHeldInTheBaselineToo) {
  EXPECT_EQ(ruled(taking(1), throttled(taking(3), card::kHeat, 0)), "blocked slower");
  EXPECT_EQ(ruled(taking(1), shared(taking(3), {0})), "blocked slower warning");
  EXPECT_EQ(ruled(throttled(taking(1), card::kClockSetting), throttled(taking(3), card::kClockSetting)),
            "blocked slower");
}

TEST(SlowCards, InTheBaselineCouldHideASlowdown) {
  EXPECT_EQ(ruled(throttled(taking(1), card::kHeat), taking(1)), "none noisy");
  EXPECT_EQ(ruled(installed(throttled(taking(1), card::kHeat)), installed(taking(1))), "approved");
  EXPECT_EQ(ruled(withFigure(shared(taking(1)), card::kBusyPercent, {90, 90, 90}), taking(1)), "none noisy");
  EXPECT_EQ(ruled(shared(taking(1)), taking(1)), "approved");
}

TEST(SlowCards, WithANarrowLinkExcuseTransfersAlone) {
  const auto linked = [](double seconds, double lanes, const std::string& id) {
    return withFigure(taking(seconds, id, "byte"), card::kLanes, {lanes, lanes, lanes});
  };
  EXPECT_EQ(ruled(linked(1, 16, "speed/transfer_to_device"), linked(4, 4, "speed/transfer_to_device")),
            "none noisy");
  EXPECT_EQ(ruled(linked(1, 16, "speed/memory_bandwidth"), linked(4, 4, "speed/memory_bandwidth")),
            "blocked slower");
}

TEST(CardCases, WithFewWrongResultsBlockWhateverTheBaseline) {
  CaseRecord few = sized(1);
  few.id = "card/units/float";
  EXPECT_EQ(ruledOnOwnDriver({sampleCase(pass)}, {sampleCase(pass), few}), "blocked faulty_card");
  EXPECT_EQ(ruledOnOwnDriver({few}, {few}), "blocked faulty_card");
  CaseRecord all = few;
  all.sizes[0].wrong = all.sizes[0].total;
  EXPECT_EQ(ruledOnOwnDriver({sampleCase(pass)}, {sampleCase(pass), all}), "approved failed");
  few.tries = {fail, pass, pass};
  EXPECT_EQ(ruledOnOwnDriver({sampleCase(pass, "", few.id)}, {few}), "blocked faulty_card");
}

TEST(CardSurveys, AreMatchedByUuidOrByAnAddressThatFitsOneCard) {
  const CardSurvey survey{
      {{"NVML", "aa", "0000:01:00.0"}, {"amdgpu", "", "0001:01:00.0"}, {"amdgpu", "", "0001:02:00.0"}}};
  EXPECT_EQ(cardOf({.uuid = "aa", .pci_address = "0001:01:00.0"}, survey), survey.cards.data());
  EXPECT_EQ(cardOf({.uuid = "bb", .pci_address = "0001:01:00.0"}, survey), &survey.cards[1]);
  EXPECT_EQ(cardOf({.pci_address = "02:00.0"}, survey), &survey.cards[2]);
  EXPECT_EQ(cardOf({.pci_address = "01:00.0"}, survey), nullptr);
  EXPECT_EQ(cardOf({}, survey), nullptr);
}

RunRecord swept(const std::set<size_t>& changedRanges = {}, Outcome outcome = pass) {
  CaseRecord record = sampleCase(outcome, "wrong values", "sweep/sin/float/full");
  Accuracy& accuracy = record.accuracy.emplace(Accuracy{.calls = 1 << 20, .bound_ulp = 4, .worst_ulp = 1.5});
  for (size_t range = 0; range < 2 * sweep::kRangesOfASign; ++range)
    accuracy.digests += changedRanges.contains(range) ? "b " : "a ";
  return runWith({record});
}

RunRecord notSwept(const char* lack) {
  CaseRecord record = sampleCase(unsupported, "", "sweep/sin/float/full");
  record.cause = lack;
  return runWith({record});
}

TEST(Drift, IsShownWithItsFunctionAndRanges) {
  EXPECT_EQ(ruled(swept(), swept()), "approved");
  EXPECT_EQ(ruled(swept(), swept({7})), "approved drifted");
  EXPECT_EQ(
      firstCause(swept(), swept({0, 8, 9, 14, 15, 21})),
      "sin of float changed within its bound, for arguments from 0 to 2^-64, 2 to 64, 2^64 to inf, 0 to "
      "-2^-64, -0.5 to -1");
  EXPECT_EQ(ruled(swept(), swept({7}, fail)), "blocked regressed");
  EXPECT_EQ(ruled(swept({}, fail), swept({7}, fail)), "approved drifted unchanged");
}

TEST(Drift, BlocksWhereThePolicyAsksForTheSameBits) {
  EXPECT_EQ(ruled(swept(), swept({7}), {.sameBits = {"sweep/sin/*"}}), "blocked drifted");
  EXPECT_EQ(ruled(swept(), swept(), {.sameBits = {"*"}}), "approved");
  EXPECT_EQ(ruled(notSwept(kQuickCard), swept(), {.sameBits = {"*"}}), "none incomparable");
  EXPECT_EQ(ruled(swept(), swept({7}), {.sameBits = {"sin"}}), "none incomparable drifted");
}

TEST(WholeSweeps, ThatTheBaselineHadAreNoLostCapability) {
  EXPECT_EQ(ruled(swept(), notSwept(kQuickCard)), "none not_run");
  EXPECT_EQ(ruled(swept(), notSwept(kSoundScreen)), "none not_run");
  EXPECT_EQ(ruled(runWith({}), notSwept(kSoundScreen)), "none incomparable");
  EXPECT_EQ(ruled(notSwept(kSoundScreen), notSwept(kSoundScreen)), "approved");
  EXPECT_EQ(ruled(swept(), notSwept(kExhaustiveRun)), "approved not_run");
}

}  // namespace
}  // namespace clgate
