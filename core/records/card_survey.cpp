#include "core/records/card_survey.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <nlohmann/json.hpp>

#include "core/functions/pci_address.hpp"
#include "core/records/json.hpp"
#include "core/records/probe_protocol.hpp"
#include "core/records/protocol.hpp"
#include "core/system/descriptor.hpp"
#include "core/system/process.hpp"

namespace clgate {

CardSurvey surveyCards(Seconds limit, const std::string& onlyAddress,
                       const std::function<bool()>& shouldStop) try {
  const Descriptor answer(memfd_create("cards", MFD_CLOEXEC));
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  ChildProcess probe(
      {.command = {besideClgate(probe_protocol::kProgram), probe_protocol::kCards, onlyAddress},
       .descriptors = {{STDOUT_FILENO, nowhere.get()},
                       {STDERR_FILENO, nowhere.get()},
                       {protocol::kChannelFd, answer.get()}}});
  const auto status = probe.wait(limit, shouldStop);
  if (!status) return {.problem = fmt::format("the cards gave no answer in {} s", limit.count())};
  if (*status != 0) return {.problem = "reading the cards ended with " + endingOf(*status)};
  return parseJson(readFile(fmt::format("/proc/self/fd/{}", answer.get()), 16)).get<CardSurvey>();
} catch (const std::exception& error) {
  return {.problem = error.what()};
}

const SurveyedCard* cardOf(const DeviceRecord& device, const CardSurvey& survey) {
  const SurveyedCard* atItsPlace = nullptr;
  size_t places = 0;
  for (const SurveyedCard& each : survey.cards) {
    if (!device.uuid.empty() && each.uuid == device.uuid) return &each;
    if (!mayShareSlot(each.pci_address, device.pci_address)) continue;
    atItsPlace = &each;
    ++places;
  }
  // An address without a domain may fit several cards.
  return places == 1 ? atItsPlace : nullptr;
}

}  // namespace clgate
