// Reads one case file, with its variants.
#include <fmt/ranges.h>

#include "core/casefile/readers.hpp"
#include "core/functions/device_queries.hpp"
#include "core/system/text.hpp"

namespace clgate::casefile {
namespace {

// Of arguments and of variants.
constexpr size_t kMostTables = 1024;
constexpr size_t kMostLaunches = 10000;
constexpr int64_t kMostRepeats = 100000;
constexpr uint64_t kMostCaseGigabytes = 16;
constexpr int kMostWorkItemBits = 40;
constexpr size_t kMostNameBytes = 256;

const Words kKernelKeys{"source",       "spirv",      "kernel",      "options", "link",
                        "link_options", "paths",      "global",      "local",   "offset",
                        "args",         "build_only", "launch_only", "arg",     "launch"};

Words caseKeys(std::string_view further) {
  Words keys = kKernelKeys;
  keys.insert(keys.end(), kCommandKeys.begin(), kCommandKeys.end());
  keys.insert(keys.end(), {"requires", "timeout", "private", further});
  return keys;
}

std::vector<TomlTable> limitedTables(const TomlTable& owner, const char* key, size_t most = kMostTables) {
  auto tables = owner.tables(key);
  if (tables.size() > most)
    owner.reject(key, fmt::format("more than the limit of {} [[{}]] tables", most, key));
  return tables;
}

template <class Table>
bool namesProgram(const Table& keys) {
  return keys.has("source") || keys.has("spirv");
}

bool expectsSomething(const Keys& argument) { return argument.has("expect") || argument.has("expect_file"); }

std::string nameIn(const TomlTable& table, const char* key, const char* fallback = nullptr) {
  std::string text = table.text(key, fallback);
  if (text.size() > kMostNameBytes || !isFitForId(text) || text.find('/') != std::string::npos)
    table.reject(
        key, fmt::format("\"{}\" must be up to {} bytes, without slashes, braces or control characters", key,
                         kMostNameBytes));
  return text;
}

// A misspelt feature would leave the case untested on every device.
void checkCapabilityName(const std::string& capability) {
  for (const char* pattern :
       {"cl_?*", "cles_?*", "__opencl_c_?*", "OpenCL C [1-9].[0-9]", "SPIR-V_1.[0-9]"}) {
    if (globMatches(pattern, capability)) return;
  }
  const auto features = featureNames();
  if (std::ranges::count(features, capability) == 0) rejectChoice(capability, "feature", features);
}

class CaseReader {
 public:
  CaseReader(const fs::path& file, Problems& problems)
      : file_(TomlTable::load(file, kMostCaseFileMegabytes)),
        folder_(file.parent_path()),
        problems_(problems) {}

  std::vector<KernelCase> readAll(const std::string& caseName) {
    problems_.allowOnly(file_, caseKeys("variant"));
    std::vector<KernelCase> cases;
    const auto add = [&](const std::string& fullName, const TomlTable* variant) {
      KernelCase made{.name = fullName};
      if (problems_.attempt([&] { read(made, variant); })) cases.push_back(std::move(made));
    };
    std::vector<TomlTable> variants;
    problems_.attempt([&] { variants = limitedTables(file_, "variant"); });
    if (variants.empty()) add(caseName, nullptr);
    std::set<std::string> names;
    for (const TomlTable& variant : variants) {
      problems_.allowOnly(variant, caseKeys("name"));
      problems_.attempt([&] {
        const std::string own = nameIn(variant, "name");
        if (!names.insert(own).second)
          variant.reject("name", fmt::format("two variants are named \"{}\"", own));
        add(fmt::format("{}/{}", caseName, own), &variant);
      });
    }
    return cases;
  }

 private:
  void read(KernelCase& made, const TomlTable* variant) {
    const Keys keys = variant == nullptr ? Keys(file_) : Keys(file_).under(*variant);
    problems_.attempt([&] { readNeeds(made, keys); });
    problems_.attempt([&] { made.isPrivate = keys.of("private").flag("private"); });
    problems_.attempt([&] {
      if (keys.has("timeout")) made.seconds = keys.of("timeout").number("timeout", 0, 0.01, 86400);
    });
    const bool isCommand = keys.has("command");
    for (const auto key : keys.given(isCommand ? kKernelKeys : kCommandKeys))
      problems_.add(fmt::format(R"({}: "{}" {} "command")", keys.where(key), key,
                                isCommand ? "does not go with" : "needs"));
    if (isCommand) return readCommand(made, keys, folder_, problems_);

    const auto launches = limitedTables(keys.of("launch"), "launch", kMostLaunches);
    // Where each launch has a program of its own, the first one's stands for the case.
    const bool launchesHaveAll = !launches.empty() && std::ranges::all_of(launches, namesProgram<TomlTable>);
    if (!namesProgram(keys) && !launchesHaveAll)
      problems_.add(keys.where("") + R"(: a case needs "source" or "spirv", or a "command")");
    const Keys programKeys = !namesProgram(keys) && launchesHaveAll ? keys.under(launches[0]) : keys;
    const bool programIsSound = problems_.attempt([&] { made.program = programs_.read(programKeys); });
    if (programIsSound) problems_.attempt([&] { readPaths(made, keys); });
    problems_.attempt([&] { made.onlyBuilds = keys.of("build_only").flag("build_only"); });
    if (made.onlyBuilds) return readBuildOnly(made, keys);

    std::vector<Keys> argumentKeys;
    const bool argumentsAreSound = problems_.attempt([&] { argumentKeys = readArguments(made, variant); });
    if (!keys.of("launch_only").flag("launch_only") && std::ranges::none_of(argumentKeys, expectsSomething)) {
      problems_.add(keys.where("") +
                    R"(: the case checks no output: give an argument "expect" or "expect_file", )"
                    "or say build_only = true or launch_only = true");
    }
    const bool stepsAreSound = problems_.attempt([&] {
      if (launches.empty()) readStep(made, keys, nullptr, argumentsAreSound);
      for (const TomlTable& launch : launches)
        problems_.attempt([&] { readStep(made, keys.under(launch), &launch, argumentsAreSound); });
    });
    if (stepsAreSound && argumentsAreSound) connectArguments(made, argumentKeys, problems_);
    if (stepsAreSound && argumentsAreSound) checkAllAreUsed(made, keys);
    if (made.bytes() > kMostCaseGigabytes << 30)
      keys.reject("", "the arguments are more than the limit of {} GB for a case", kMostCaseGigabytes);
  }

  static void readPaths(KernelCase& made, const Keys& keys) {
    made.paths = keys.of("paths").texts("paths");
    const auto possible = made.program.paths();
    if (keys.has("paths") && made.paths.empty()) keys.reject("paths", "\"paths\" names no build path");
    for (const std::string& path : made.paths) {
      if (std::ranges::count(possible, path) == 0 || std::ranges::count(made.paths, path) > 1)
        keys.reject("paths", "the paths of this program are {}, each once", fmt::join(possible, ", "));
    }
  }

  void readNeeds(KernelCase& made, const Keys& keys) {
    made.needs = keys.of("requires").texts("requires");
    for (const std::string& capability : made.needs)
      problems_.attempt([&] { keys.at("requires", [&] { checkCapabilityName(capability); }); });
  }

  void readBuildOnly(KernelCase& made, const Keys& keys) {
    for (const auto key : keys.given({"arg", "launch"}))
      problems_.add(fmt::format("{}: a case with build_only launches nothing, so it has no [[{}]]",
                                keys.where(key), key));
    if (!keys.has("kernel")) return;
    made.steps.push_back({.kernel = nameIn(keys.of("kernel"), "kernel")});
    checkAgainstModule(made, made.steps.back(), keys);
  }

  // TOML gives a key at the end of the file to the last table.
  void checkArgumentKeys(const TomlTable& table) {
    Words known = argumentKeys();
    for (const auto key : Keys(table).given(caseKeys("variant"))) {
      if (std::ranges::count(known, key) > 0) continue;
      problems_.add(fmt::format("{}: \"{}\" belongs to the case, so it goes before the first [[arg]]",
                                table.where(key), key));
      known.push_back(key);
    }
    problems_.allowOnly(table, known);
  }

  // All the arguments get their names, even where some have problems.
  std::vector<Keys> readArguments(KernelCase& made, const TomlTable* variant) {
    std::vector<Keys> tables;
    for (const TomlTable& table : limitedTables(file_, "arg")) {
      checkArgumentKeys(table);
      Argument named{.name = fmt::format("argument {}", tables.size())};
      problems_.attempt([&] { named.name = nameIn(table, "name", named.name.c_str()); });
      if (std::ranges::count(made.arguments, named.name, &Argument::name) > 0)
        problems_.add(fmt::format("{}: two arguments are named \"{}\"", table.where("name"), named.name));
      made.arguments.push_back(named);
      tables.emplace_back(table);
    }
    for (const TomlTable& change :
         variant == nullptr ? std::vector<TomlTable>{} : limitedTables(*variant, "arg")) {
      problems_.allowOnly(change, argumentKeys());
      problems_.attempt([&] {
        Keys& changed = tables[indexOfArgument(made, change.text("name"), Keys(change), "name")];
        changed = changedArgument(changed, change);
      });
    }
    for (size_t i = 0; i < tables.size(); ++i) {
      Argument argument = readArgument(tables[i], folder_, problems_);
      argument.name = made.arguments[i].name;
      made.arguments[i] = std::move(argument);
    }
    return tables;
  }

  static void checkRange(const KernelCase& made, const Step& step, const Keys& keys) {
    if (step.global.empty())
      keys.reject("global", "\"global\" is missing or empty: it is the size of the range");
    for (const auto& [key, sizes] : {std::pair("local", &step.local), std::pair("offset", &step.offset)}) {
      if (sizes->empty() || sizes->size() == step.global.size()) continue;
      keys.reject(key, R"("{}" has {}, and "global" has {})", key, counted(sizes->size(), "dimension"),
                  step.global.size());
    }
    Wide items = 1;
    for (const size_t size : step.global) items *= size;
    if (items > Wide{1} << kMostWorkItemBits)
      keys.reject("global", "the range is larger than the limit of 2^{} work-items", kMostWorkItemBits);
    if (std::ranges::count(made.needs, "non_uniform_groups") > 0) return;
    for (size_t axis = 0; axis < step.local.size(); ++axis) {
      if (step.global[axis] % step.local[axis] == 0) continue;
      keys.reject("local", "the local size [{}] does not divide the global size [{}]",
                  fmt::join(step.local, ", "), fmt::join(step.global, ", "));
    }
  }

  void readStep(KernelCase& made, const Keys& keys, const TomlTable* launch, bool argumentsAreSound) {
    Step step;
    const bool isNamed = problems_.attempt([&] { step.kernel = nameIn(keys.of("kernel"), "kernel"); });
    problems_.attempt([&] {
      step.global = keys.axes("global", 1);
      step.local = keys.axes("local", 1);
      step.offset = keys.axes("offset", 0);
      checkRange(made, step, keys);
    });
    if (launch != nullptr) {
      problems_.allowOnly(
          *launch, {"kernel", "global", "local", "offset", "args", "repeat", "source", "spirv", "options"});
      if (namesProgram(*launch) || launch->has("options")) readOwnProgram(step, keys, *launch);
      problems_.attempt([&] { step.repeat = launch->whole("repeat", 1, 1, kMostRepeats); });
    }
    if (!keys.has("args")) {
      while (step.arguments.size() < made.arguments.size()) step.arguments.push_back(step.arguments.size());
    } else {
      for (const std::string& wanted : keys.of("args").texts("args")) {
        if (!problems_.attempt(
                [&] { step.arguments.push_back(indexOfArgument(made, wanted, keys, "args")); }))
          argumentsAreSound = false;
      }
    }
    if (isNamed && argumentsAreSound) checkAgainstModule(made, step, keys);
    made.steps.push_back(step);
  }

  void readOwnProgram(Step& step, const Keys& keys, const TomlTable& launch) {
    step.program = std::make_shared<CaseProgram>(programs_.read(
        namesProgram(launch) ? keys.under(launch, {"source", "spirv", "link", "link_options"}) : keys));
  }

  void checkAgainstModule(const KernelCase& made, const Step& step, const Keys& keys) {
    const CaseProgram& program = made.programOf(step);
    // A unit that is linked to it may hold the kernel.
    if (!program.module || !program.linked.empty()) return;
    for (const std::string& misfit : misfits(made, step, program.module->kernels))
      problems_.add(fmt::format("{}: in {}, {}", keys.where("kernel"), keys.text("spirv"), misfit));
  }

  // An output that no kernel is given would check nothing.
  void checkAllAreUsed(const KernelCase& made, const Keys& keys) {
    std::set<size_t> used;
    for (const Step& step : made.steps) {
      for (const size_t index : step.arguments) used.insert(made.arguments[index].whole.value_or(index));
    }
    for (size_t i = 0; i < made.arguments.size(); ++i) {
      if (!made.arguments[i].isChecked() || used.contains(i)) continue;
      problems_.add(fmt::format("{}: \"{}\" is checked, but no launch is given it", keys.where("launch"),
                                made.arguments[i].name));
    }
  }

  const TomlTable file_;
  const fs::path folder_;
  Problems& problems_;
  ProgramReader programs_{folder_, problems_};
};

}  // namespace

// Braces mark the slots in the matrix's patterns.
bool isFitForId(const std::string& text) {
  return printable(text) == text && text.find_first_of("{}\n\t") == std::string::npos;
}

std::vector<KernelCase> readCaseFile(const fs::path& file, const std::string& caseName, Problems& problems) {
  std::vector<KernelCase> cases;
  problems.attempt([&] { cases = CaseReader(file, problems).readAll(caseName); });
  return cases;
}

}  // namespace clgate::casefile
