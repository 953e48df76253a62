// A kernel case as a value: a program, its arguments, its launches, and what they must give. A user's file is
// read into one (docs/your-kernels.md), the suite's own cases build one (fixtures/kernel/launch.hpp), and
// fixtures/kernel/executor.hpp runs both.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "core/casefile/comparison.hpp"
#include "core/casefile/data.hpp"
#include "core/values/image_type.hpp"
#include "core/values/nd_range.hpp"
#include "core/values/spirv_module.hpp"

namespace clgate::casefile {

enum class Kind { buffer, scalar, local, image, sampler };

inline constexpr std::array kKindNames{"buffer", "scalar", "local", "image", "sampler"};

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
  // A buffer that is created read-only, and must keep its initial values.
  bool isReadOnly = false;
  Tolerance tolerance;

  ImageType image;
  std::vector<size_t> size;

  uint32_t addressing = 0;
  uint32_t filter = 0;
  bool normalized = false;

  uint64_t bytes() const { return count * type.bytes(); }
  bool isMemory() const { return kind == Kind::buffer || kind == Kind::image; }
  bool isChecked() const { return isRecorded || expected.isGiven(); }
  Comparison comparison() const { return {type, tolerance}; }
};

// One launch.
struct Step : NdRange {
  std::string kernel;
  // For each of the kernel's parameters, an index into the case's arguments.
  std::vector<size_t> arguments;
  size_t repeat = 1;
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
};

using Parameters = std::map<std::string, std::vector<Parameter>>;

struct SpirvFile {
  Module words;
  Parameters kernels;
  // The device's capabilities that the module's own stand for.
  std::vector<std::string> needs;
};

struct KernelCase {
  // The id between "user/" and the build path.
  std::string name;
  // With its headers put in. Either may be null.
  std::shared_ptr<const std::string> source;
  std::shared_ptr<const SpirvFile> module;
  // The digest of the headers that the driver may read itself; empty without source.
  std::string headersLeft;
  std::string options;
  std::vector<std::string> needs;
  // Its steps then only name kernels.
  bool onlyBuilds = false;
  std::vector<Argument> arguments;
  std::vector<Step> steps;

  uint64_t bytes() const {
    uint64_t total = 0;
    for (const Argument& argument : arguments) total += argument.bytes();
    return total;
  }
};

// Throws where the file is not a valid module of OpenCL kernels.
SpirvFile readModule(const fs::path& file);

// Each way in which the step does not fit its kernel's parameters.
std::vector<std::string> misfits(const KernelCase& kernelCase, const Step& step, const Parameters& kernels);

struct LoadedCases {
  // Those that have no problem.
  std::vector<KernelCase> cases;
  std::vector<std::string> problems;
};

// Every .toml file in the folder and below it, but for hidden ones.
LoadedCases readCaseFolder(const fs::path& folder);

// Writes `<name>.toml` into the folder, with the program and the data (as .npy) in files beside it.
void writeCase(const KernelCase& subject, const fs::path& folder);

}  // namespace clgate::casefile
