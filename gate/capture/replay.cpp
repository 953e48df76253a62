#include "gate/capture/replay.hpp"

#include <fmt/format.h>

#include "core/records/protocol.hpp"
#include "core/records/user_cases.hpp"
#include "core/system/hex.hpp"
#include "core/system/text.hpp"
#include "gate/report/privacy.hpp"
#include "gate/supervise/discovery.hpp"
#include "gate/supervise/private_caches.hpp"
#include "gate/verdict/user_cases.hpp"

namespace clgate::capture {

std::string idOf(const casefile::KernelCase& subject, const std::string& path) {
  return fmt::format("user/{}/{}", subject.name, path);
}

void addToPlan(std::vector<PlannedCase>& plan, const casefile::KernelCase& subject,
               const CaseFolder& folder) {
  writeCase(subject, folder.path());
  if (subject.command) plan.push_back({idOf(subject, kCommandPath)});
  for (const std::string& path : subject.paths) plan.push_back({idOf(subject, path)});
}

std::string keptIn(const CaseRecord& record, const std::string& key) {
  return bytesOfHex(keptUnder(&record, key));
}

Replayer::Replayer(const CaseFolder& folder, const watch::SeenDevice& seen, Seconds limit)
    : folder_(folder), limit_(limit) {
  // The application may have had a loader or vendor files of its own.
  if (!seen.library.empty())
    environment_ = watch::onlyDrivers({seen.library}, folder.scratch() / digest(seen.library));
  const DeviceList list = DeviceDiscovery(environment_).await(limit);
  const auto found = std::ranges::find_if(list.devices, [&](const DeviceRecord& it) {
    return it.platform == seen.platform && it.name == seen.name;
  });
  if (found == list.devices.end())
    throw std::runtime_error(
        fmt::format("clgate itself does not get {}; see `clgate doctor`", firstLine(seen.name)));
  device_ = *found;
  environment_.insert({{user::kCasesVariable, folder.path()},
                       {user::kRecordedVariable, ""},
                       {user::kRecordVariable, folder.scratch() / user::kRecordedFolder},
                       {protocol::kTierVariable, name(Tier::smoke)}});
}

Replayed Replayer::run(const std::vector<PlannedCase>& plan, const char* observed) const {
  const PrivateCaches caches;
  WorkerSetup setup{.deviceKey = device_.key, .environment = environment_};
  setup.environment.merge(caches.environment());
  setup.environment[user::kObserveVariable] = observed;
  Worker worker(setup);
  Replayed records;
  for (const PlannedCase& planned : plan) {
    CaseRecord record = worker.runOne(planned, limit_);
    withholdUserText(record);
    // A kernel that fails may have written anywhere.
    if (record.outcome == Outcome::fail) worker.finish(limit_);
    records[planned.id] = std::move(record);
  }
  return records;
}

std::vector<casefile::Bytes> Replayer::outputsIn(const CaseRecord& record, size_t argument) const {
  std::vector<casefile::Bytes> outputs;
  for (const std::string& line :
       splitAt(keptIn(record, user::kObservedOutput + std::to_string(argument)), '\n'))
    outputs.push_back(line.empty() ? ""
                                   : casefile::loadRecorded(folder_.scratch() / user::kRecordedFolder /
                                                            user::recordedFile(line)));
  return outputs;
}

}  // namespace clgate::capture
