#include "suites/user/programs.hpp"

#include <fmt/format.h>

#include "core/system/text.hpp"
#include "fixtures/api/checked.hpp"
#include "fixtures/device/contexts.hpp"
#include "fixtures/journal/observer.hpp"
#include "fixtures/kernel/build.hpp"

namespace clgate::user {
namespace {

CompiledUnit unitOf(const CaseProgram& unit) {
  if (unit.source) return {{*unit.source}, nullptr, unit.options};
  std::ranges::for_each(unit.module->needs, require);
  return {{}, &unit.module->words, unit.options};
}

// Source does not go through program(), which must be told all of its kernels.
cl::Program buildAnew(const CaseProgram& wanted, BuildPath path) {
  const cl::Context& primary = sharedContext(WhichContext::primary);
  if (path != BuildPath::link && !wanted.needsLinker())
    return buildFromSource(primary, {*wanted.source}, wanted.options);
  std::vector units{unitOf(wanted)};
  for (const CaseProgram& unit : wanted.linked) units.push_back(unitOf(unit));
  return compileAndLink(primary, units, wanted.linkOptions);
}

// Such variables would carry one case's results into the next.
bool hasProgramVariables(const CaseProgram& wanted, const cl::Program& made) {
  const bool languageHasThem =
      globMatches("*-cl-std=CL[23C]*", wanted.options) || !wanted.linked.empty() || !wanted.source;
  if (!languageHasThem || runtimeVersion() < 200) return false;
  const UncheckedCalls unchecked;
  const HelperCalls helperCalls;
  return query<size_t>(clGetProgramBuildInfo, made(), device().id,
                       CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) > 0;
}

// An application's kernels often share one program that is slow to build.
cl::Program builtOrRecent(const CaseProgram& wanted, BuildPath path) {
  bool isNew = false;
  const cl::Program made = recentProgram(name(path) + identityOf(wanted), [&] {
    isNew = true;
    return buildAnew(wanted, path);
  });
  return !isNew && hasProgramVariables(wanted, made) ? buildAnew(wanted, path) : made;
}

}  // namespace

std::string identityOf(const CaseProgram& program) {
  std::string all =
      fmt::format("{}\n{}\n{}\n{}\n{}", program.sourceDigest, program.headersDigest, program.options,
                  program.linkOptions, program.module ? digest(bytesOf(program.module->words)) : "");
  for (const CaseProgram& unit : program.linked) all += identityOf(unit);
  return digest(all);
}

cl::Program builtOnPath(const CaseProgram& program, BuildPath path) {
  if (program.module && !program.needsLinker() && (path == BuildPath::il || !program.source)) {
    std::ranges::for_each(program.module->needs, require);
    const BuildPath own = buildPath();
    setBuildPath(path == BuildPath::binary ? path : BuildPath::il);
    cl::Program made = clgate::program(program.module->words, program.options).handle;
    setBuildPath(own);
    return made;
  }
  if (path != BuildPath::binary) return builtOrRecent(program, path);
  return buildFromBinary(context(), binaryOf(builtOrRecent(program, BuildPath::source)));
}

}  // namespace clgate::user
