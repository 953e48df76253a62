#include "capture/programs.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "capture/registry.hpp"
#include "capture/spool.hpp"
#include "core/casefile/source_text.hpp"
#include "core/system/inspect.hpp"
#include "core/system/json.hpp"
#include "core/system/scratch_folder.hpp"
#include "core/system/text.hpp"

namespace clgate::capture {
namespace {

using casefile::CaseProgram;

struct ProgramState {
  // At most one is set. With neither, the program came from a binary or a link, and `build` is final.
  std::shared_ptr<const std::string> source;
  std::shared_ptr<const std::string> spirv;
  bool isSpecialized = false;
  Build build{.obstacle = "its program comes from neither source nor SPIR-V"};
};

auto& programs() { return Registry<cl_program, ProgramState>::instance(); }

using Headers = std::map<std::string, std::string>;

void setId(Build& build) {
  std::string all = build.linkOptions;
  for (const CaseProgram& unit : build.units)
    all += fmt::format("\n{}{} {}", unit.sourceFile.string(), unit.moduleFile.string(), unit.options);
  build.id = digest(all);
}

// The headers are read now, as the application may remove them once the build is done.
std::string withItsHeaders(const std::string& source, const Headers& headers,
                           casefile::BuildOptions options) {
  if (source.find("include") == std::string::npos) return source;
  const ScratchFolder scratch("", scratchFolder("sources"));
  const fs::path main = scratch.path() / "the program's source";
  writeAtomically(main, source);
  for (const auto& [header, text] : headers) {
    const fs::path inside = fs::path(header).lexically_normal();
    if (inside.is_absolute() || *inside.begin() == "..")
      throw std::runtime_error("an embedded header has the name " + header);
    fs::create_directories((scratch.path() / inside).parent_path());
    writeAtomically(scratch.path() / inside, text);
  }
  options.includeFolders.insert(options.includeFolders.begin(), scratch.path());
  options.includeFolders.push_back(fs::current_path());
  return withHeaders({main}, options).text;
}

Build buildFrom(const ProgramState& state, const std::string& written, const Headers& headers) {
  Build build;
  try {
    if (state.isSpecialized) throw std::runtime_error("a case cannot set specialization constants");
    const auto options = casefile::splitOptions(written, fs::current_path());
    CaseProgram& unit = build.units.emplace_back(CaseProgram{.options = options.forDriver});
    if (state.spirv) unit.moduleFile = store(watch::kProgramsFolder, ".spv", *state.spirv);
    if (state.source)
      unit.sourceFile = store(watch::kProgramsFolder, ".cl", withItsHeaders(*state.source, headers, options));
    setId(build);
  } catch (const std::exception& error) {
    build = {.obstacle = error.what(), .id = digest(written + *(state.source ? state.source : state.spirv))};
  }
  return build;
}

// Before the call, as the driver may tell the application that the build is done before it returns.
void noteBuild(cl_program program, const char* options, const Headers& headers = {}) {
  auto state = programs().find(program);
  if (!state || (!state->source && !state->spirv)) return;
  state->build = buildFrom(*state, options == nullptr ? "" : options, headers);
  programs().put(program, *state);
}

void noteSource(cl_program made, cl_uint count, const char** strings, const size_t* lengths) {
  std::string text;
  for (cl_uint i = 0; i < count; ++i)
    text.append(strings[i],
                strnlen(strings[i], lengths == nullptr || lengths[i] == 0 ? SIZE_MAX / 2 : lengths[i]));
  programs().put(made, {.source = std::make_shared<std::string>(std::move(text))});
}

void noteSpirv(cl_program made, const void* module, size_t bytes) {
  programs().put(made, {.spirv = std::make_shared<std::string>(static_cast<const char*>(module), bytes)});
}

Build linkOf(const char* options, std::span<const cl_program> inputs) {
  Build linked{.isLinked = true};
  for (const std::string& word : splitAt(options == nullptr ? "" : options, ' ')) {
    // A library's units are linked directly.
    if (word.empty() || word == "-create-library" || word == "-enable-link-options") continue;
    linked.linkOptions += (linked.linkOptions.empty() ? "" : " ") + word;
  }
  std::string obstructedIds;
  for (cl_program input : inputs) {
    const Build part = buildOf(input);
    linked.units.insert(linked.units.end(), part.units.begin(), part.units.end());
    if (part.obstacle.empty()) continue;
    linked.obstacle = part.obstacle;
    obstructedIds += part.id;
  }
  setId(linked);
  linked.id = obstructedIds.empty() ? linked.id : digest(linked.id + obstructedIds);
  return linked;
}

fs::path originFileOf(const unsigned char* binary, size_t bytes) {
  return scratchFolder("binaries") / digest({reinterpret_cast<const char*>(binary), bytes});
}

void saveOrigins(const Table& next, cl_program program, const unsigned char* const* binaries) {
  const Build build = buildOf(program);
  Json units = Json::array();
  for (const CaseProgram& unit : build.units)
    units.push_back(Json::array({unit.sourceFile.filename(), unit.moduleFile.filename(), unit.options}));
  const std::string text =
      dump(Json::array({units, build.linkOptions, build.isLinked, build.obstacle, build.id}));
  const auto sizes = queryAll<size_t>(next.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (binaries[i] != nullptr) writeAtomically(originFileOf(binaries[i], sizes[i]), text);
  }
}

Build originOf(const unsigned char* binary, size_t bytes) {
  const fs::path file = originFileOf(binary, bytes);
  if (!isThere(file)) {
    return {.obstacle =
                "it comes from a binary that was not built during the capture; if the application caches its "
                "programs, clear that cache",
            .id = file.filename()};
  }
  const Json saved = parseJson(readFile(file, 16));
  Build build{{}, saved[1], saved[2], true, saved[3], saved[4]};
  const auto stored = [](const std::string& name) {
    return name.empty() ? fs::path() : casesFolder() / watch::kProgramsFolder / name;
  };
  for (const Json& unit : saved[0])
    build.units.push_back({.options = unit[2], .sourceFile = stored(unit[0]), .moduleFile = stored(unit[1])});
  return build;
}

// cl_khr_il_program's function is in no table, so the application is given this one in its place.
auto& ilFunctions() { return Registry<const void*, clCreateProgramWithILKHR_fn>::instance(); }
const void* tableOf(const void* object) { return *static_cast<const void* const*>(object); }

cl_program createWithIl(cl_context context, const void* module, size_t bytes, cl_int* code) {
  const auto create = context == nullptr ? std::nullopt : ilFunctions().find(tableOf(context));
  if (!create && code != nullptr) *code = CL_INVALID_CONTEXT;
  cl_program made = create ? (*create)(context, module, bytes, code) : nullptr;
  if (made != nullptr) quietly([&] { noteSpirv(made, module, bytes); });
  return made;
}

void* findExtension(const Table& next, cl_platform_id platform, const char* name) {
  void* found = next.clGetExtensionFunctionAddressForPlatform(platform, name);
  if (found == nullptr || platform == nullptr || std::string_view(name) != "clCreateProgramWithILKHR")
    return found;
  ilFunctions().put(tableOf(platform), reinterpret_cast<clCreateProgramWithILKHR_fn>(found));
  return reinterpret_cast<void*>(createWithIl);
}

}  // namespace

Build buildOf(cl_program program) { return programs().find(program).value_or(ProgramState{}).build; }

void setProgram(casefile::KernelCase& subject, const Build& build) {
  CaseProgram& program = subject.program = build.units.at(0);
  program.linked.assign(build.units.begin() + 1, build.units.end());
  program.linkOptions = build.linkOptions;
  const bool hasSource = !program.sourceFile.empty();
  subject.paths = {program.needsLinker() || (build.isLinked && hasSource) ? "link"
                                                                          : (hasSource ? "source" : "il")};
  if (build.isFromBinary) subject.paths.emplace_back("binary");
}

Hooks programHooks() {
  return {
      after<&Table::clCreateProgramWithSource>([](const Table&, cl_program made, cl_context, cl_uint count,
                                                  const char** strings, const size_t* lengths,
                                                  cl_int*) { noteSource(made, count, strings, lengths); }),
      after<&Table::clCreateProgramWithIL>([](const Table&, cl_program made, cl_context, const void* module,
                                              size_t bytes, cl_int*) { noteSpirv(made, module, bytes); }),
      after<&Table::clCreateProgramWithBinary>(
          [](const Table&, cl_program made, cl_context, cl_uint, const cl_device_id*, const size_t* lengths,
             const unsigned char** binaries,
             auto...) { programs().put(made, {.build = originOf(binaries[0], lengths[0])}); }),
      after<&Table::clCreateProgramWithBuiltInKernels>(
          [](const Table&, cl_program made, auto...) { programs().put(made, {}); }),
      after<&Table::clSetProgramSpecializationConstant>(
          [](const Table&, cl_int, cl_program program, auto...) {
            programs().with([&](auto& states) { states[program].isSpecialized = true; });
          }),
      before<&Table::clBuildProgram>([](cl_program program, cl_uint, const cl_device_id*, const char* options,
                                        auto...) { noteBuild(program, options); }),
      before<&Table::clCompileProgram>([](cl_program program, cl_uint, const cl_device_id*,
                                          const char* options, cl_uint count, const cl_program* embedded,
                                          const char** names, auto...) {
        Headers headers;
        for (cl_uint i = 0; i < count && embedded != nullptr && names != nullptr; ++i) {
          const auto header = programs().find(embedded[i]);
          if (header && header->source && names[i] != nullptr) headers.emplace(names[i], *header->source);
        }
        noteBuild(program, options, headers);
      }),
      after<&Table::clLinkProgram>([](const Table&, cl_program made, cl_context, cl_uint, const cl_device_id*,
                                      const char* options, cl_uint count, const cl_program* inputs, auto...) {
        programs().put(made, {.build = linkOf(options, {inputs, count})});
      }),
      after<&Table::clGetProgramInfo>([](const Table& next, cl_int, cl_program program, cl_program_info what,
                                         size_t, void* value, size_t*) {
        if (what == CL_PROGRAM_BINARIES && value != nullptr)
          saveOrigins(next, program, static_cast<unsigned char**>(value));
      }),
      replacing<&Table::clGetExtensionFunctionAddressForPlatform>(
          [](const Table& next, auto... all) { return findExtension(next, all...); }),
  };
}

}  // namespace clgate::capture
