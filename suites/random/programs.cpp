#include "suites/random/programs.hpp"

#include "fixtures/kernel/installed_modules.hpp"
#include "fixtures/random/kernel/tree/features.hpp"
#include "fixtures/random/kernel/tree/printer.hpp"
#include "suites/suite.hpp"

namespace clgate::random_cases {
namespace {

using random_kernel::Kernel;

// Kernels that go into one program.
struct KernelSet {
  std::vector<std::string> needs;
  std::string text;
  KernelSignatures kernels;
  int language = 0;

  void add(const Kernel& kernel) {
    for (const std::string& need : needsOf(kernel)) {
      if (std::ranges::count(needs, need) == 0) needs.push_back(need);
    }
    text += kernelText(kernel);
    kernels[kernel.entry().name] = kernel.entry().parameters.size();
    language = kernel.language;
  }

  std::string source() const { return pragmasFor(needs) + text; }
  SourceForIl sourceForIl() const {
    // Still unoptimized, but -O0 would also forbid the driver to inline any helper.
    return {source(), language,
            language == 200 || std::ranges::count(needs, "__opencl_c_generic_address_space") > 0,
            "-O2 -Xclang -disable-llvm-passes -Xclang -disable-lifetime-markers"};
  }
};

// The last shared program's id and device, and for each of its kernels, how to get it again.
std::string sharedProgramId;
std::map<std::string, std::function<const Program&()>> sharedPrograms;

std::string sharingKey(const random::RandomId& id) {
  return batchOf(id).front().text() + device().record.key;
}

std::vector<const Kernel*> kernelsBeside(uint64_t seed) {
  std::vector<const Kernel*> kernels;
  for (const random::RandomId& id : random::batchOf({seed})) {
    if (!id.isProgram) kernels.push_back(&kernelOf(id.seed).kernel);
  }
  return kernels;
}

bool hasAll(const auto& needs) {
  return std::ranges::all_of(needs, [](const std::string& need) { return device().has(need); });
}

// The same kernel, without the forms of which clang and llvm-spirv can make an invalid module: a loop with a
// hint, a scalar's choice between two constant vectors, and a constant array inside an initializer.
Kernel translatable(Kernel kernel) {
  using namespace random_kernel;
  const auto hideConstant = [](Node& value) {
    Node* first = &value;
    while (first->kind == Kind::list) first = &first->parts.front();
    const Node unknown{.kind = Kind::workItem, .type = intType(), .which = kLocalSize, .values = {0}};
    *first = {Kind::comma, first->type, {unknown, *first}};
  };
  for (Function& function : kernel.functions) {
    forEachNode(function.body, [&](Node& node) {
      if (node.kind == Kind::loop) node.which = 0;
      if (node.kind == Kind::conditional && node.type->isVector() && node[0].type->isScalar())
        hideConstant(node[1]);
      for (Node& part : node.parts) {
        if (node.kind == Kind::list && part.type->isArray()) hideConstant(part);
      }
    });
  }
  return kernel;
}

// A module declares its capabilities as a whole, so kernels that need other ones go into another.
std::vector<KernelSet> modulesBeside(uint64_t seed) {
  std::map<std::set<std::string>, KernelSet> byNeeds;
  for (const Kernel* kernel : kernelsBeside(seed)) {
    auto needs = needsOf(*kernel);
    needs.erase("int64");
    needs.erase("full_profile");
    byNeeds[needs].add(translatable(*kernel));
  }
  std::vector<KernelSet> modules;
  for (auto& [needs, module] : byNeeds) modules.push_back(std::move(module));
  return modules;
}

std::string optionsForIl(uint64_t seed) { return kernelOf(seed).kernel.isOptimized ? "" : "-cl-opt-disable"; }

// A worker that kept every program would take gigabytes.
void forgetPrograms() {
  sharedPrograms.clear();
  releasePrograms();
}

}  // namespace

const random_kernel::SolvedKernel& kernelOf(uint64_t seed) {
  static std::map<uint64_t, random_kernel::SolvedKernel> kept;
  if (!kept.empty() && random::programOf(kept.begin()->first) != random::programOf(seed)) kept.clear();
  if (!kept.contains(seed)) kept[seed] = random_kernel::generate(seed);
  return kept[seed];
}

void buildSharedProgram(const random::RandomId& id) {
  forgetPrograms();
  const Kernel& first = kernelOf(id.seed).kernel;
  require("OpenCL C " + versionText(std::max(first.language, 110)));
  std::vector<KernelSet> parts = id.isIl ? modulesBeside(id.seed) : std::vector<KernelSet>(1);
  for (const Kernel* kernel : kernelsBeside(id.seed)) {
    if (!id.isIl && hasAll(needsOf(*kernel))) parts[0].add(*kernel);
  }
  decltype(sharedPrograms) built;
  for (const KernelSet& part : parts) {
    if (!hasAll(part.needs)) continue;
    std::function<const Program&()> get = [source = Source{part.source()}, kernels = part.kernels,
                                           options = buildOptions(first)]() -> const Program& {
      return program(source, kernels, options);
    };
    if (id.isIl) {
      get = [module = installedModule(part.sourceForIl()),
             options = optionsForIl(id.seed)]() -> const Program& { return program(module, options); };
    }
    get();
    for (const auto& [name, parameters] : part.kernels) built[name] = get;
  }
  if (!journal::entries().failures.empty()) return;
  sharedPrograms = std::move(built);
  sharedProgramId = sharingKey(id);
}

const Program& ownProgram(const casefile::KernelCase& subject) {
  std::ranges::for_each(subject.needs, require);
  forgetPrograms();
  return program(Source{*subject.program.source}, {{subject.name, subject.steps[0].arguments.size()}},
                 subject.program.options);
}

const Program& programFor(const random::RandomId& id, const casefile::KernelCase& subject) {
  std::ranges::for_each(subject.needs, require);
  if (sharedProgramId == sharingKey(id) && sharedPrograms.contains(subject.name))
    return sharedPrograms[subject.name]();
  if (!id.isIl) return ownProgram(subject);
  const auto modules = modulesBeside(id.seed);
  const auto own =
      std::ranges::find_if(modules, [&](const KernelSet& it) { return it.kernels.contains(subject.name); });
  std::ranges::for_each(own->needs, require);
  return program(withOneKernel(installedModule(own->sourceForIl()), subject.name), optionsForIl(id.seed));
}

void writeSourcesForIl(const std::filesystem::path& folder) {
  for (uint64_t seed = 0; seed < random::kGateSeeds; seed += random::kSeedsPerProgram) {
    for (const KernelSet& module : modulesBeside(seed)) writeSourceForIl(module.sourceForIl(), folder);
  }
}

}  // namespace clgate::random_cases
