// Where the specification says what a case checks.
#include <span>

#include "core/system/text.hpp"
#include "gate/repro/bug_report.hpp"

namespace clgate::repro {
namespace {

struct Section {
  const char* pattern;
  const char* title;
};

// Of the API specification, by function. The first match counts.
constexpr auto kFunctionSections = std::to_array<Section>({
    {"clGetPlatform*", "Querying Platform Info"},
    {"clGetExtension*", "Extension Function Pointers"},
    {"clCreateSubDevices", "Partitioning a Device"},
    {"clRe*Device", "Partitioning a Device"},
    {"clGetDevice*", "Querying Devices"},
    {"clGetHostTimer", "Querying Devices"},
    {"*Context*", "Contexts"},
    {"*CommandQueue*", "Command-Queues"},
    {"clSetKernel*", "Setting Kernel Arguments"},
    {"*SVM*", "Shared Virtual Memory"},
    {"clCreate*Buffer*", "Creating Buffer Objects"},
    {"clCreateImage*", "Creating Image Objects"},
    {"clGetSupportedImageFormats", "Querying List of Supported Image Formats"},
    {"clGetImageInfo", "Image Object Queries"},
    {"clEnqueueCopy*To*", "Copying Between Image and Buffer Objects"},
    {"clEnqueueFillBuffer", "Filling Buffer Objects"},
    {"clEnqueueFillImage", "Filling Image Objects"},
    {"clEnqueueMapBuffer", "Mapping Buffer Objects"},
    {"clEnqueueMapImage", "Mapping Image Objects"},
    {"clEnqueue*Buffer*", "Reading, Writing and Copying Buffer Objects"},
    {"clEnqueue*Image", "Reading, Writing and Copying Image Objects"},
    {"*Pipe*", "Pipes"},
    {"clGetMemObjectInfo", "Memory Object Queries"},
    {"*MemObject*", "Memory Objects"},
    {"*Sampler*", "Sampler Objects"},
    {"clCreateProgram*", "Creating Program Objects"},
    {"clBuildProgram", "Building Program Executables"},
    {"clCompileProgram", "Separate Compilation and Linking of Programs"},
    {"clLinkProgram", "Separate Compilation and Linking of Programs"},
    {"clGetProgram*", "Program Object Queries"},
    {"clUnload*", "Unloading the OpenCL Compiler"},
    {"clGetKernel*", "Kernel Object Queries"},
    {"clEnqueue*Kernel", "Executing Kernels"},
    {"clEnqueueTask", "Executing Kernels"},
    {"*Kernel*", "Kernel Objects"},
    {"*Program*", "Program Objects"},
    {"clGetEventProfilingInfo", "Profiling Operations on Memory Objects and Kernels"},
    {"clEnqueue*", "Markers, Barriers and Waiting for Events"},
    {"*Event*", "Event Objects"},
    {"*", "Flush and Finish"},
});

// By case id, for wrong results.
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

std::string titleFor(std::span<const Section> sections, const std::string& subject) {
  return std::ranges::find_if(sections, [&](const Section& it) { return globMatches(it.pattern, subject); })
      ->title;
}

}  // namespace

std::string specificationSection(const CaseRecord& record, const std::optional<Fault>& fault) {
  if (!record.known_issue.spec.empty()) return record.known_issue.spec;
  std::string function = record.rule.substr(0, record.rule.find(':'));
  if (function.empty() && fault && (fault->call != 0 || fault->function.starts_with("clGet"))) {
    function = fault->function;
  }
  if (function.empty()) return titleFor(kAreaSections, record.id);
  return "OpenCL API: " + titleFor(kFunctionSections, function) + ": " + function;
}

}  // namespace clgate::repro
