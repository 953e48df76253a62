#include "gate/capture/kernel_cases.hpp"

#include <fmt/format.h>

#include <cmath>
#include <future>
#include <iostream>
#include <list>

#include "core/casefile/readers.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/text.hpp"
#include "gate/capture/probes.hpp"
#include "gate/capture/tolerance.hpp"
#include "gate/capture/typing.hpp"
#include "gate/supervise/interrupt.hpp"

namespace clgate::capture {
namespace {

using casefile::Bytes;
using casefile::KernelCase;
using watch::Seen;

// A draft on its way to becoming a case.
struct Candidate {
  SeenKernel* kernel;
  KernelCase subject;
  SourceHints hints;
  std::vector<CaseRecord> repeats;
  std::vector<CaseRecord> probes;
  bool hasReorderedRepeat = false;
};

using Candidates = std::list<Candidate>;

// Those of the lowest ranks that differ from each other.
void addBestDrafts(Candidates& candidates, SeenKernel& kernel, const std::map<int, std::string>& drafts,
                   const CaseFolder& folder, size_t most) {
  std::set<std::string> texts;
  std::optional<SourceHints> hints;
  for (const auto& [rank, draft] : drafts) {
    const fs::path file = folder.path() / (draft + ".toml");
    if (texts.size() == most || !texts.insert(readFile(file, casefile::kMostCaseFileMegabytes)).second)
      continue;
    casefile::Problems problems;
    for (KernelCase& read : casefile::readCaseFile(file, draft, problems)) {
      read.isPrivate = true;
      if (!hints) hints = hintsOf(read.program, kernel.name);
      candidates.push_back({&kernel, read, *hints});
    }
    for (const std::string& problem : problems.list())
      kernel.obstacles.insert(firstLine(problem.substr(
          problem.starts_with(file.string()) ? problem.find(": ", file.string().size()) + 2 : 0)));
  }
}

// Takes the candidates of one device through workers that describe the kernels, and then run them.
class DeviceReplay {
 public:
  DeviceReplay(Candidates candidates, const Replayer& replayer, const CaseFolder& folder)
      : candidates_(std::move(candidates)), replayer_(replayer), folder_(folder) {
    // A worker keeps only its latest programs.
    candidates_.sort(
        [](const Candidate& one, const Candidate& other) { return programKey(one) < programKey(other); });
  }

  void run() {
    describe();
    replay();
    for (Candidate& candidate : candidates_) keep(candidate);
  }

 private:
  static std::string programKey(const Candidate& candidate) {
    const auto& program = candidate.subject.program;
    return program.sourceFile.string() + program.moduleFile.string() + program.options;
  }

  // `step` throws std::runtime_error to leave a candidate out.
  void sift(const std::function<void(Candidate&)>& step) {
    candidates_.remove_if([&](Candidate& candidate) {
      try {
        step(candidate);
        return false;
      } catch (const std::runtime_error& obstacle) {
        candidate.kernel->obstacles.insert(obstacle.what());
        return true;
      }
    });
  }

  void describe() {
    folder_.removeCases();
    std::vector<PlannedCase> plan;
    for (const Candidate& candidate : candidates_) addToPlan(plan, candidate.subject, folder_);
    const Replayed records = replayer_.run(plan, user::kObserveParameters);
    sift([&](Candidate& candidate) {
      const CaseRecord& record = records.at(idOf(candidate.subject, candidate.subject.paths[0]));
      if (record.outcome != Outcome::pass) throw std::runtime_error(whyNotPassed(record));
      const std::string parameters = keptIn(record, user::kObserveParameters);
      if (!parameters.empty()) applyParameters(candidate.subject, casefile::parametersIn(parameters));
      describingSeconds_[programKey(candidate)] += record.seconds;
    });
  }

  void replay() {
    folder_.removeCases();
    std::vector<PlannedCase> plan;
    std::vector<PlannedCase> probePlan;
    for (Candidate& candidate : candidates_) {
      addToPlan(plan, candidate.subject, folder_);
      for (const KernelCase& probe : probesOf(candidate.subject, candidate.hints)) {
        addToPlan(probePlan, probe, folder_);
        candidate.probes.push_back({probePlan.back().id});
      }
    }
    // A card may give a context to only one process at a time.
    const auto start = [&](const std::vector<PlannedCase>& cases) {
      return std::async(replayer_.device().type == "cpu" ? std::launch::async : std::launch::deferred,
                        [&] { return replayer_.run(cases, user::kObserveOutputs); });
    };
    // A second process shows outputs that depend on addresses, or on what memory held before.
    std::array workers{start(plan), start(plan), start(probePlan)};
    for (const Replayed& records : {workers[0].get(), workers[1].get()})
      sift([&](Candidate& candidate) { addRepeats(candidate, records); });
    const Replayed probed = workers[2].get();
    sift([&](Candidate& candidate) {
      for (CaseRecord& probe : candidate.probes) probe = probed.at(probe.id);
      const bool hasFailed = std::erase_if(candidate.probes, [](const CaseRecord& probe) {
                               return probe.outcome != Outcome::pass;
                             }) > 0;
      if (hasFailed && wasInterrupted()) throw std::runtime_error(whyNotPassed({}));
      if (candidate.probes.empty() || candidate.probes[0].id.find(kReorderedProbe) == std::string::npos)
        return;
      candidate.repeats.push_back(candidate.probes[0]);
      candidate.hasReorderedRepeat = true;
    });
  }

  // A further path on which the case fails is dropped.
  void addRepeats(Candidate& candidate, const Replayed& records) {
    for (const std::string& path : std::vector(candidate.subject.paths)) {
      const CaseRecord& record = records.at(idOf(candidate.subject, path));
      if (record.outcome == Outcome::pass) {
        candidate.repeats.push_back(record);
        double& longest = longestSeconds_[programKey(candidate)];
        longest = std::max(longest, record.seconds);
      } else if (path == candidate.subject.paths[0]) {
        throw std::runtime_error(whyNotPassed(record));
      } else {
        std::erase(candidate.subject.paths, path);
      }
    }
  }

  std::vector<Bytes> distinctOutputs(const std::vector<CaseRecord>& records, size_t index) const {
    std::vector<Bytes> outputs;
    for (const CaseRecord& record : records) {
      for (Bytes& output : replayer_.outputsIn(record, index)) {
        if (std::ranges::count(outputs, output) == 0) outputs.push_back(std::move(output));
      }
    }
    return outputs;
  }

  void keep(Candidate& candidate) {
    KernelCase& subject = candidate.subject;
    candidate.hints.usesDoubles &= replayer_.device().capabilities.has("fp64");
    std::set<size_t> written;
    for (size_t index = 0; index < subject.arguments.size(); ++index) {
      if (keptIn(candidate.repeats[0], user::kObservedOutput + std::to_string(index)) != "\n")
        written.insert(index);
    }
    const double typicalInput = typicalInputOf(subject, written, candidate.hints);
    KeptCase kept;
    for (size_t index = 0; index < subject.arguments.size(); ++index) {
      casefile::Argument& argument = subject.arguments[index];
      if (!argument.ownsMemory()) continue;
      OutputSamples samples{load(argument.initial, argument.type), distinctOutputs(candidate.repeats, index),
                            distinctOutputs(candidate.probes, index), typicalInput,
                            candidate.hasReorderedRepeat};
      std::ranges::replace(samples.repeats, Bytes(), samples.initial);
      std::ranges::replace(samples.rerounded, Bytes(), samples.initial);
      undoNudges(argument, samples.repeats[0], samples.rerounded, candidate.hints);
      const std::string remark = chooseExpectation(argument, samples, candidate.hints);
      if (!remark.empty()) kept.remarks.push_back(fmt::format("{} {}", argument.name, remark));
    }
    // Any of a program's cases may be the one that has to build it.
    subject.seconds =
        timeLimitFor(describingSeconds_[programKey(candidate)] + longestSeconds_[programKey(candidate)]);
    kept.subject = subject;
    candidate.kernel->cases.push_back(std::move(kept));
  }

  Candidates candidates_;
  const Replayer& replayer_;
  const CaseFolder& folder_;
  std::map<std::string, double> describingSeconds_;
  std::map<std::string, double> longestSeconds_;
};

}  // namespace

std::optional<double> timeLimitFor(double seconds) {
  using user::kUsualTimeLimit;
  constexpr double kRoom = 8;
  return kRoom * seconds > kUsualTimeLimit
             ? std::optional(kUsualTimeLimit * std::ceil(kRoom * seconds / kUsualTimeLimit))
             : std::nullopt;
}

std::string whyNotPassed(const CaseRecord& record) {
  if (record.outcome == Outcome::not_run && wasInterrupted()) return "the replay was interrupted";
  // The id is that of a draft.
  const std::string message = firstLine(record.message);
  return "the replay fails: " + (isUserCase(message) ? message.substr(message.find(' ') + 1) : message);
}

std::vector<SeenKernel> replayDrafts(const std::vector<watch::Sighting>& sightings, const CaseFolder& folder,
                                     const ReplayLimits& limits) {
  std::vector<SeenKernel> kernels;
  std::map<std::string, size_t> places;
  std::map<size_t, std::map<int, std::string>> drafts;
  for (const watch::Sighting& sighting : sightings) {
    if (sighting.kernelId.empty()) continue;
    const auto [place, isNew] = places.try_emplace(sighting.kernelId, kernels.size());
    if (isNew) kernels.push_back({sighting.kernel, sighting.device});
    if (sighting.what == Seen::left_out) kernels[place->second].obstacles.insert(firstLine(sighting.text));
    if (sighting.what == Seen::draft) drafts[place->second][sighting.rank] = sighting.text;
  }
  std::map<watch::SeenDevice, Candidates> byDevice;
  for (const auto& [place, ranked] : drafts)
    addBestDrafts(byDevice[kernels[place].device], kernels[place], ranked, folder, limits.launches);
  for (const auto& [device, candidates] : byDevice) {
    try {
      std::cerr << fmt::format("clgate: replaying {} on {}\n", counted(candidates.size(), "case"),
                               firstLine(device.name));
      DeviceReplay(candidates, Replayer(folder, device, limits.time), folder).run();
    } catch (const std::runtime_error& obstacle) {
      for (const Candidate& candidate : candidates) candidate.kernel->obstacles.insert(obstacle.what());
    }
  }
  for (SeenKernel& kernel : kernels) {
    if (kernel.cases.empty() && kernel.obstacles.empty())
      kernel.obstacles = {"the program ended before its launch began"};
  }
  return kernels;
}

}  // namespace clgate::capture
