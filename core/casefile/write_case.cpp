#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/casefile/kernel_case.hpp"
#include "core/casefile/npy.hpp"

namespace clgate::casefile {
namespace {

class CaseWriter {
 public:
  CaseWriter(const KernelCase& subject, const fs::path& folder)
      : subject_(subject), stem_(folder / subject.name) {}

  void write() {
    fs::create_directories(stem_.parent_path());
    if (subject_.source) addFile("source", ".cl", *subject_.source);
    if (subject_.module) addFile("spirv", ".spv", bytesOf(subject_.module->words));
    if (!subject_.options.empty()) addText("options", subject_.options);
    if (!subject_.needs.empty()) addTexts("requires", subject_.needs);
    if (subject_.onlyBuilds) {
      add("build_only", true);
      for (const Step& step : subject_.steps) addText("kernel", step.kernel);
    } else {
      for (size_t index = 0; index < subject_.arguments.size(); ++index) addArgument(index);
      for (const Step& step : subject_.steps) addStep(step);
    }
    writeAtomically(stem_.string() + ".toml", toml_);
  }

 private:
  void add(std::string_view key, const auto& value) { toml_ += fmt::format("{} = {}\n", key, value); }
  void addText(std::string_view key, std::string_view text) { add(key, tomlQuoted(text)); }

  void addTexts(std::string_view key, std::vector<std::string> texts) {
    for (std::string& text : texts) text = tomlQuoted(text);
    add(key, fmt::format("[{}]", fmt::join(texts, ", ")));
  }

  void addFile(std::string_view key, const std::string& ending, std::string_view bytes) {
    writeAtomically(stem_.string() + ending, bytes);
    addText(key, stem_.filename().string() + ending);
  }

  void addData(std::string_view key, size_t index, const Data& data) {
    const Argument& argument = subject_.arguments[index];
    const Type& type = argument.type;
    std::vector<uint64_t> shape(argument.size.rbegin(), argument.size.rend());
    if (shape.empty()) shape.push_back(argument.count);
    if (type.stride > 1) shape.push_back(type.stride);
    addFile(key, fmt::format(".{}{}.npy", index, key == "file" ? "" : ".expected"),
            npyHeader(numpyKind(type.scalar), type.scalar.bytes(), shape) + load(data, type));
  }

  void addArgument(size_t index) {
    const Argument& argument = subject_.arguments[index];
    toml_ += "\n[[arg]]\n";
    addText("name", argument.name);
    if (argument.kind == Kind::sampler) {
      addText("sampler",
              std::ranges::find(kAddressingModes, argument.addressing, &SamplerOption::code)->name);
      addText("filter", std::ranges::find(kFilterModes, argument.filter, &SamplerOption::code)->name);
      return add("normalized", argument.normalized);
    }
    if (argument.kind == Kind::image) {
      addText("image", argument.image.name);
      addText("format", argument.type.name);
      add("size", argument.size);
    } else {
      addText(kKindNames.at(static_cast<size_t>(argument.kind)), argument.type.name);
      if (argument.kind != Kind::scalar) add("count", argument.count);
    }
    if (argument.initial.isGiven()) addData("file", index, argument.initial);
    if (argument.isRecorded) addText("expect", "baseline");
    if (argument.expected.isGiven()) addData("expect_file", index, argument.expected);
    if (argument.isReadOnly)
      addText("expect_file", fmt::format("{}.{}.npy", stem_.filename().string(), index));
    const auto [ulp, absolute, relative] = argument.tolerance;
    for (const auto& [key, allowed] :
         {std::pair{"ulp", ulp}, {"absolute", absolute}, {"relative", relative}}) {
      if (allowed > 0) add(key, allowed);
    }
  }

  void addStep(const Step& step) {
    toml_ += "\n[[launch]]\n";
    addText("kernel", step.kernel);
    add("global", step.global);
    if (!step.local.empty()) add("local", step.local);
    if (!step.offset.empty()) add("offset", step.offset);
    if (step.repeat > 1) add("repeat", step.repeat);
    std::vector<std::string> names;
    for (const size_t index : step.arguments) names.push_back(subject_.arguments[index].name);
    addTexts("args", names);
  }

  const KernelCase& subject_;
  // The files' names start with it.
  fs::path stem_;
  std::string toml_;
};

}  // namespace

void writeCase(const KernelCase& subject, const fs::path& folder) { CaseWriter(subject, folder).write(); }

}  // namespace clgate::casefile
