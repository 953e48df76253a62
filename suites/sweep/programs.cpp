#include "suites/sweep/programs.hpp"

#include "suites/suite.hpp"

namespace clgate::sweep_cases {
namespace {

cl::Program builtFor(const std::vector<const Sweep*>& sweeps, bool isStaged) {
  const auto key = fmt::format("{} sweeps from {} {}", sweeps.size(), sweeps.front()->name, isStaged);
  return recentProgram(key, [&] { return buildFromSource(context(), {programText(sweeps, isStaged)}); });
}

// The sweeps of the last batch whose program this worker built. Any other is built alone, so that one which
// the compiler cannot take fails no others.
std::vector<const Sweep*> builtTogether;
std::string builtTogetherOn;

}  // namespace

std::string lackFor(const Sweep& sweep) {
  for (const std::string& need : sweep.needs) {
    if (!need.empty() && !device().has(need)) return need;
  }
  return device().has("int64") ? "" : "int64";
}

void buildTogether(const std::vector<Sweep>& batch) {
  builtTogether.clear();
  std::vector<const Sweep*> offered;
  for (const Sweep& sweep : batch) {
    if (lackFor(sweep).empty()) offered.push_back(&sweep);
  }
  if (offered.empty()) unsupported(lackFor(batch.front()));
  builtFor(offered, isCpu());
  builtTogether = offered;
  builtTogetherOn = device().record.key;
}

ScreenProgram programFor(const Sweep& sweep, bool isLong) {
  const bool isStaged = isCpu() && !isLong;
  const auto place = std::ranges::find(builtTogether, &sweep);
  if (isStaged != isCpu() || place == builtTogether.end() || builtTogetherOn != device().record.key)
    return {builtFor({&sweep}, isStaged), isStaged};
  return {builtFor(builtTogether, isStaged), isStaged, static_cast<cl_uint>(place - builtTogether.begin())};
}

}  // namespace clgate::sweep_cases
