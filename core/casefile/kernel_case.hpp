// A kernel case as a value: a program, its arguments, its launches, and what they must give. A user's file is
// read into one (docs/your-kernels.md), the suite's own cases build one (fixtures/kernel/launch.hpp), and
// fixtures/kernel/executor.hpp runs both.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "core/casefile/comparison.hpp"
#include "core/casefile/data.hpp"
#include "core/system/names.hpp"
#include "core/values/image_type.hpp"
#include "core/values/nd_range.hpp"
#include "core/values/spirv_module.hpp"

namespace clgate::casefile {

enum class Kind { buffer, scalar, local, image, sampler };

inline constexpr std::array kKindNames{"buffer", "scalar", "local", "image", "sampler"};

// The shared virtual memory that a buffer is made of.
enum class Svm { none, coarse, fine };

constexpr auto namesOf(Svm) { return std::array{"none", "coarse", "fine"}; }

struct SamplerOption {
  const char* name;
  uint32_t code;
};

inline const std::vector<SamplerOption> kAddressingModes{{"none", CL_ADDRESS_NONE},
                                                         {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                                                         {"clamp", CL_ADDRESS_CLAMP},
                                                         {"repeat", CL_ADDRESS_REPEAT},
                                                         {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}};
inline const std::vector<SamplerOption> kFilterModes{{"nearest", CL_FILTER_NEAREST},
                                                     {"linear", CL_FILTER_LINEAR}};

struct Argument {
  Kind kind = Kind::buffer;
  // The user's, or "argument 0".
  std::string name;
  Type type;
  // Of elements or pixels.
  uint64_t count = 0;
  Data initial;
  Data expected;
  // expect = "baseline".
  bool isRecorded = false;
  // expect = "unchanged".
  bool staysUnchanged = false;
  // A buffer that is created read-only, and must keep its initial values.
  bool isReadOnly = false;
  Tolerance tolerance;
  // The elements that are compared; all of them where the count is 0.
  uint64_t firstChecked = 0;
  uint64_t checkedCount = 0;

  // The kernel takes the buffer as a pointer to another type.
  bool isCast = false;
  // A buffer that is passed as NULL.
  bool isNull = false;
  Svm svm = Svm::none;
  // Of a sub-buffer, a pointer into SVM or an image of a buffer: the index of the argument whose memory it
  // uses, and where in that it starts, in bytes.
  std::optional<size_t> whole;
  uint64_t origin = 0;
  // Other arguments use its memory.
  bool hasParts = false;
  // A scalar whose `initial` has one element for each launch that is given it.
  bool isSeries = false;

  ImageType image;
  std::vector<size_t> size;

  uint32_t addressing = 0;
  uint32_t filter = 0;
  bool normalized = false;

  uint64_t bytes() const { return count * type.bytes(); }
  bool isMemory() const { return kind == Kind::buffer || kind == Kind::image; }
  bool ownsMemory() const { return isMemory() && !isNull && !whole; }
  bool isChecked() const { return isRecorded || staysUnchanged || expected.isGiven(); }
  uint64_t checkedBytes() const { return checkedCount == 0 ? bytes() : checkedCount * type.bytes(); }
  // Of an image: its size, with 1 on the axes that it lacks.
  Triple region() const {
    Triple all{1, 1, 1};
    std::ranges::copy(size, all.begin());
    return all;
  }
  Comparison comparison() const { return {type, tolerance}; }
};

struct CaseProgram;

// One launch.
struct Step : NdRange {
  std::string kernel;
  // For each of the kernel's parameters, an index into the case's arguments.
  std::vector<size_t> arguments;
  size_t repeat = 1;
  // Null for the case's own.
  std::shared_ptr<const CaseProgram> program;
};

// What is known of a kernel's parameter; empty where nothing is.
struct Parameter {
  std::set<Kind> kinds;
  // Of a value, or of what a pointer points to.
  std::optional<Type> type;
  bool isConstant = false;
  std::string imageType;
  bool readsImage = false;
  bool writesImage = false;
  std::string name;
};

using Parameters = std::map<std::string, std::vector<Parameter>>;

// As text, and back.
std::string textOf(const std::vector<Parameter>& parameters);
std::vector<Parameter> parametersIn(const std::string& text);

struct SpirvFile {
  Module words;
  Parameters kernels;
  // The device's capabilities that the module's own stand for.
  std::vector<std::string> needs;
};

struct CaseProgram {
  // With its headers put in. Either may be null.
  std::shared_ptr<const std::string> source;
  std::shared_ptr<const SpirvFile> module;
  std::string options;
  // Further units, each of which is compiled alone.
  std::vector<CaseProgram> linked;
  std::string linkOptions;
  // Where one file holds all of it. A case that is written then names that file, and not a copy.
  fs::path sourceFile;
  fs::path moduleFile;
  // By which a baseline knows the source: one of its text, and one of the headers that macros name or that
  // the driver may read itself. Empty without source.
  std::string sourceDigest;
  std::string headersDigest;

  bool needsLinker() const { return !linked.empty() || !linkOptions.empty(); }
  // The names of the build paths that it can take.
  std::vector<std::string> paths() const {
    if (needsLinker()) return {"link", "binary"};
    if (!source) return {"binary", "il"};
    if (!module) return {"source", "link", "binary"};
    return {"source", "link", "binary", "il"};
  }
};

// A program that runs in the place of a kernel.
struct Command {
  std::vector<std::string> words;
  fs::path folder;
  // What it would write in that folder. It then runs in one that has links to all the rest.
  std::vector<std::string> written;
  std::map<std::string, std::string> environment;
  // For the variables that are not set where it runs.
  std::map<std::string, std::string> defaults;
  // A regular expression, or empty.
  std::string pattern;
  // A machine may lack the program.
  bool isOptional = false;
};

struct KernelCase {
  // The id between "user/" and the build path.
  std::string name;
  CaseProgram program;
  // Empty for all that the program can take.
  std::vector<std::string> paths;
  // Its case has no program and no steps. Where its output is recorded, that is the only argument.
  std::optional<Command> command;
  std::vector<std::string> needs;
  // Takes the place of the run's limit for a case.
  std::optional<double> seconds;
  // No value of its data is shown in a report.
  bool isPrivate = false;
  // Its steps then only name kernels.
  bool onlyBuilds = false;
  std::vector<Argument> arguments;
  std::vector<Step> steps;

  uint64_t bytes() const {
    uint64_t total = 0;
    for (const Argument& argument : arguments) total += argument.whole ? 0 : argument.bytes();
    return total;
  }

  const CaseProgram& programOf(const Step& step) const { return step.program ? *step.program : program; }
};

// The argument that stands for the output of a command.
Argument recordedText();

// Throws where the file is not a valid module of OpenCL kernels.
SpirvFile readModule(const fs::path& file);

// Each way in which the step does not fit its kernel's parameters.
std::vector<std::string> misfits(const KernelCase& kernelCase, const Step& step, const Parameters& kernels);

// The text, made fit for the name of a file, a case or an argument: up to 100 letters, digits, _ and -.
std::string plainName(std::string text);

struct LoadedCases {
  // Those that have no problem.
  std::vector<KernelCase> cases;
  std::vector<std::string> problems;
};

// Every .toml file in the folder and below it, but for hidden ones.
LoadedCases readCaseFolder(const fs::path& folder);

// Writes `<name>.toml` into the folder, with the program and the data (as .npy) in files beside it. A file
// that is in the folder already is named, and not copied. Each line of `remark` becomes a comment.
void writeCase(const KernelCase& subject, const fs::path& folder, const std::string& remark = "");

}  // namespace clgate::casefile
