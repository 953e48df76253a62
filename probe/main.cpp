// clgate-probe: the child that meets the loader, the drivers and the cards (core/records/probe_protocol.hpp).
#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/records/json.hpp"
#include "core/records/probe_protocol.hpp"
#include "core/records/protocol.hpp"
#include "probe/cards/survey.hpp"
#include "probe/walk.hpp"

namespace clgate::probe {
namespace {

using namespace probe_protocol;

void* openLibrary(Link link, const std::string& file, int mode) {
  announceLink(link);
  noteCall("dlopen", false);
  void* library = dlopen(file.c_str(), mode);
  if (library == nullptr) fail(dlerror());
  noteCall("dlopen", true);
  link_map* loaded = nullptr;
  dlinfo(library, RTLD_DI_LINKMAP, &loaded);
  tell({{"opened", std::filesystem::weakly_canonical(loaded->l_name).string()}});
  return library;
}

void tellPlatforms(const std::vector<Platform>& platforms) {
  Json described = Json::array();
  for (const Platform& platform : platforms) described.push_back(describe(platform));
  tell({{"platforms", described}, {"cxx_runtime", dlopen(kCxxRuntime, RTLD_LAZY | RTLD_NOLOAD) != nullptr}});
}

void takeSteps(const std::vector<std::string>& words) {
  void* loader = nullptr;
  void* latest = nullptr;
  std::vector<Platform> platforms;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& step = words[at];
    if (step == kLoader) {
      latest = loader = openLibrary(Link::loader, "libOpenCL.so.1", RTLD_NOW | RTLD_GLOBAL);
    } else if (step == kOpen || step == kOpenNow) {
      latest = openLibrary(Link::library, words.at(++at), step == kOpen ? RTLD_LAZY : RTLD_NOW);
    } else if (step == kList) {
      platforms = at == 1 && latest == loader ? listThroughLoader(loader) : listDriver(latest);
      tellPlatforms(platforms);
    } else if (step == kWalk) {
      const size_t platform = std::stoul(words.at(++at));
      const size_t device = std::stoul(words.at(++at));
      if (platform >= platforms.size() || device >= platforms[platform].devices.size())
        fail("the device was listed once, and not a second time");
      walk(platforms[platform], platforms[platform].devices[device]);
    } else {
      throw std::runtime_error("no step is named " + step);
    }
  }
}

int tellCards(const std::string& onlyAddress) {
  CardSurvey survey;
  addNvmlCards(survey, onlyAddress);
  addSysfsCards(survey, onlyAddress);
  const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
  for (SurveyedCard& found : survey.cards) found.reading.figures[card::kSeconds] = now.count();
  return dprintf(protocol::kChannelFd, "%s", dump(survey).c_str()) > 0 ? 0 : 1;
}

}  // namespace
}  // namespace clgate::probe

int main(int argc, char** argv) try {
  if (argc == 3 && argv[1] == std::string_view(clgate::probe_protocol::kCards))
    return clgate::probe::tellCards(argv[2]);
  clgate::probe::connectToDoctor();
  clgate::probe::takeSteps({argv + 1, argv + argc});
  clgate::probe::finish();
} catch (const std::exception& error) {
  std::fprintf(stderr, "clgate-probe: %s\n", error.what());
  return 2;
}
