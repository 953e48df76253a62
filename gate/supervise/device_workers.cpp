#include "gate/supervise/device_workers.hpp"

#include <fmt/ranges.h>

#include "core/records/protocol.hpp"
#include "gate/report/wording.hpp"
#include "gate/vendors/vendors.hpp"

namespace clgate {

DeviceWorkers::DeviceWorkers(LiveRun& live, DeviceRecord& device, const DeviceRecord* before,
                             const RunSettings& settings, const PrivateCaches& caches,
                             const CaseLedger& ledger)
    : live_(live),
      device_(device),
      before_(before),
      settings_(settings),
      caches_(caches),
      ledger_(ledger),
      label_(deviceLabel(live.run, device)) {}

void DeviceWorkers::retire(Worker& worker) {
  auto exit = worker.finish(settings_.caseLimit);
  const std::scoped_lock lock(live_.mutex);
  if (!exit) return;
  if (!worstExit_ || worstExit_->outcome == Outcome::pass) worstExit_ = exit;
  for (const std::string& signature : exit->signatures) {
    if (std::ranges::count(worstExit_->signatures, signature) == 0)
      worstExit_->signatures.push_back(signature);
  }
}

WorkerSetup DeviceWorkers::setupWith(const Environment& environment) const {
  WorkerSetup setup{.deviceKey = device_.key, .environment = environment};
  setup.environment.insert(settings_.environment.begin(), settings_.environment.end());
  setup.environment[protocol::kNeighboursVariable] = fmt::format("{}", fmt::join(neighbours_, " "));
  for (const Vendor& vendor : vendors()) {
    const auto& quick = vendor.quickContexts;
    if (quick && device_.platform == quick->platform) setup.quickContexts[quick->variable] = quick->value;
  }
  const bool isSeen = device_.card && !device_.card->readings.empty();
  const auto free = isSeen ? device_.card->readings.back().figure(card::kFreeBytes) : std::nullopt;
  setup.environment[card::kFreeVariable] = free ? std::to_string(*free) : "";
  if (before_ != nullptr) {
    setup.kept.emplace();
    for (const CaseRecord& record : before_->cases)
      setup.kept->insert(record.kept.begin(), record.kept.end());
  }
  setup.onBegin = [this](const std::string& id) {
    const std::scoped_lock lock(live_.mutex);
    live_.currentDevice = label_;
    live_.currentCase = id;
  };
  setup.onOffers = [this](const Offers& offers) {
    const std::scoped_lock lock(live_.mutex);
    for (const auto& [kind, names] : offers) device_.capabilities.offers[kind] = names;
  };
  setup.forecast = ledger_.forecast();
  setup.isExcused = std::bind_front(&CaseLedger::excuses, &ledger_);
  return setup;
}

}  // namespace clgate
