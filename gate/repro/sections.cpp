// Where the specification says what a case checks.
#include "core/functions/functions.hpp"
#include "core/system/text.hpp"
#include "gate/repro/bug_report.hpp"

namespace clgate::repro {
namespace {

struct Section {
  const char* pattern;
  const char* title;
};

// By case id, for wrong results. The first match counts.
constexpr auto kAreaSections = std::to_array<Section>({
    {"math/*", "OpenCL C: Math Functions; Relative Error as ULPs"},
    {"integer/*", "OpenCL C: Integer Functions"},
    {"common/*", "OpenCL C: Common Functions"},
    {"geometric/*", "OpenCL C: Geometric Functions"},
    {"relational/*", "OpenCL C: Relational Functions"},
    {"convert/*", "OpenCL C: Explicit Conversions"},
    {"reinterpret/*", "OpenCL C: Reinterpreting Data as Another Type"},
    {"operator/*", "OpenCL C: Operators"},
    {"load_store/*", "OpenCL C: Vector Data Load and Store Functions"},
    {"shuffle/*", "OpenCL C: Miscellaneous Vector Functions"},
    {"atomic/*", "OpenCL C: Atomic Functions"},
    {"async/*", "OpenCL C: Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch"},
    {"printf/*", "OpenCL C: printf"},
    {"sub_group/*", "OpenCL C: Sub-Group Functions"},
    {"work_group/*", "OpenCL C: Work-group Collective Functions"},
    {"work_item/*", "OpenCL C: Work-Item Functions"},
    {"sync/*", "OpenCL C: Synchronization Functions"},
    {"image/*", "OpenCL C: Image Read and Write Functions"},
    {"spirv/*", "OpenCL SPIR-V Environment; SPIR-V: Instructions"},
    {"language/option*", "OpenCL API: Compiler Options"},
    {"extension/*", "OpenCL API: the extension that the case's id names"},
    {"launch/*", "OpenCL API: Setting Kernel Arguments; Executing Kernels"},
    {"memory/image/*", "OpenCL API: Image Objects"},
    {"memory/svm/*", "OpenCL API: Shared Virtual Memory"},
    {"memory/pipe*", "OpenCL API: Pipes"},
    {"memory/*", "OpenCL API: Buffer Objects"},
    {"event/*", "OpenCL API: Event Objects"},
    {"program/*", "OpenCL API: Program Objects"},
    {"cache/*", "OpenCL API: Creating Program Objects"},
    {"context/sampler/*", "OpenCL API: Sampler Objects"},
    {"context/*", "OpenCL API: Contexts"},
    {"query/*", "OpenCL API: Querying Devices"},
    {"lifetime/*", "OpenCL API: Shared OpenCL Objects; Multiple Host Threads"},
    {"*", "OpenCL C: The OpenCL C Programming Language"},
});

}  // namespace

std::string specificationSection(const CaseRecord& record, const std::optional<Fault>& fault) {
  if (!record.known_issue.spec.empty()) return record.known_issue.spec;
  std::string function = record.rule.substr(0, record.rule.find(':'));
  if (function.empty() && fault && (fault->call != 0 || fault->function.starts_with("clGet"))) {
    function = fault->function;
  }
  if (!function.empty()) return "OpenCL API: " + std::string(apiFunction(function).section) + ": " + function;
  const auto matches = [&](const Section& it) { return globMatches(it.pattern, record.id); };
  return std::ranges::find_if(kAreaSections, matches)->title;
}

}  // namespace clgate::repro
