#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/casefile/kernel_case.hpp"
#include "core/casefile/npy.hpp"
#include "core/system/text.hpp"

namespace clgate::casefile {
namespace {

constexpr size_t kLineWidth = 100;

// Empty for a NaN, whose bits no literal keeps.
std::string literalOf(Bits value, const Scalar& scalar) {
  if (scalar.isNan(value)) return "";
  if (!scalar.isReal())
    return fmt::format(fmt::runtime(scalar.integer(value) > INT64_MAX ? "\"{}\"" : "{}"),
                       scalar.integer(value));
  // A file's number is read as a double first.
  const std::string shortest = fmt::format("{}", static_cast<float>(scalar.real(value)));
  const bool isExact = scalar.nearest(std::strtod(shortest.c_str(), nullptr)) == value;
  const std::string text = isExact ? shortest : fmt::format("{}", scalar.real(value));
  return text.find_first_of(".ei") == std::string::npos ? text + ".0" : text;
}

// Empty where the values need a file.
std::string literalOf(const Bytes& data, const Type& type) {
  if (type.isBytes() && data.size() > 1) {
    const std::vector<uint8_t> bytes(data.begin(), data.end());
    return fmt::format("\"{:02x}\"", fmt::join(bytes, ""));
  }
  std::vector<std::string> values;
  while (values.size() < data.size() / type.bytes() * type.width)
    values.push_back(literalOf(type.get(data, values.size()), type.scalar));
  if (std::ranges::count(values, "") > 0) return "";
  return values.size() == 1 ? values[0] : fmt::format("[{}]", fmt::join(values, ", "));
}

class CaseWriter {
 public:
  CaseWriter(const KernelCase& subject, const fs::path& folder)
      : subject_(subject), stem_(fs::absolute(folder / subject.name).lexically_normal()) {}

  void write(const std::string& remark) {
    fs::create_directories(stem_.parent_path());
    for (const std::string& line : splitAt(printable(remark), '\n')) toml_ += "# " + line + "\n";
    if (!subject_.needs.empty()) addTexts("requires", subject_.needs);
    if (subject_.seconds) add("timeout", *subject_.seconds);
    if (subject_.isPrivate) add("private", true);
    if (subject_.command) {
      addCommand(*subject_.command);
    } else {
      addKernels();
    }
    writeAtomically(stem_.string() + ".toml", toml_);
  }

 private:
  void add(std::string_view key, const auto& value) { toml_ += fmt::format("{} = {}\n", key, value); }
  void addText(std::string_view key, std::string_view text) { add(key, tomlQuoted(text)); }

  void addTexts(std::string_view key, std::vector<std::string> texts) {
    for (std::string& text : texts) text = tomlQuoted(text);
    const std::string line = fmt::format("[{}]", fmt::join(texts, ", "));
    add(key, line.size() <= kLineWidth ? line : fmt::format("[\n  {},\n]", fmt::join(texts, ",\n  ")));
  }

  // Long ones as a list, which the reader joins with spaces.
  void addOptions(const std::string& options) {
    if (options.size() <= kLineWidth) return addText("options", options);
    std::vector<std::string> lines;
    for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = options.find(" -", start + kLineWidth / 2);
      lines.push_back(options.substr(start, end - start));
    }
    addTexts("options", lines);
  }

  void addFile(std::string_view key, const std::string& ending, std::string_view bytes) {
    writeAtomically(stem_.string() + ending, bytes);
    addText(key, stem_.filename().string() + ending);
  }

  // False, and adds nothing, unless the file is in the case's folder or below it.
  bool addIfInFolder(std::string_view key, const fs::path& file) {
    const fs::path relative = file.lexically_normal().lexically_relative(stem_.parent_path());
    if (relative.empty() || *relative.begin() == "..") return false;
    addText(key, relative.string());
    return true;
  }

  void addCommand(const Command& command) {
    addTexts("command", command.words);
    addText("folder", command.folder.string());
    if (!command.written.empty()) addTexts("writes", command.written);
    for (const auto& [key, variables] :
         {std::pair{"environment", command.environment}, {"defaults", command.defaults}}) {
      std::vector<std::string> settings;
      for (const auto& [variable, value] : variables)
        settings.push_back(fmt::format("{}={}", variable, value));
      if (!settings.empty()) addTexts(key, settings);
    }
    if (command.isOptional) add("optional", true);
    if (!command.pattern.empty()) addText("expect_output", command.pattern);
    if (!subject_.arguments.empty()) addText("expect_output", "baseline");
  }

  void addKernels() {
    const CaseProgram& program = subject_.program;
    addUnit(program, false);
    if (!program.linkOptions.empty()) addText("link_options", program.linkOptions);
    if (!subject_.paths.empty()) addTexts("paths", subject_.paths);
    const auto isChecked = [](const Argument& argument) {
      return argument.isChecked() || argument.isReadOnly;
    };
    if (subject_.onlyBuilds) {
      add("build_only", true);
      for (const Step& step : subject_.steps) addText("kernel", step.kernel);
    } else if (std::ranges::none_of(subject_.arguments, isChecked)) {
      add("launch_only", true);
    }
    for (const CaseProgram& unit : program.linked) {
      toml_ += "\n[[link]]\n";
      addUnit(unit, true);
    }
    if (subject_.onlyBuilds) return;
    for (size_t index = 0; index < subject_.arguments.size(); ++index) addArgument(index);
    for (const Step& step : subject_.steps) addStep(step);
  }

  // `isFurther`: it would inherit the options of the case's own.
  void addUnit(const CaseProgram& unit, bool isFurther) {
    const std::string number = isFurther ? fmt::format(".{}", ++furtherUnits_) : "";
    if (!addIfInFolder("source", unit.sourceFile) && unit.source)
      addFile("source", number + ".cl", *unit.source);
    if (!addIfInFolder("spirv", unit.moduleFile) && unit.module)
      addFile("spirv", number + ".spv", bytesOf(unit.module->words));
    if (isFurther || !unit.options.empty()) addOptions(unit.options);
  }

  void addData(std::string_view key, size_t index, const Data& data) {
    if (addIfInFolder(key, data.file)) {
      if (data.isPadded) add("padded", true);
      return;
    }
    const Argument& argument = subject_.arguments[index];
    const Type& type = argument.type;
    const Bytes values = load(data, type);
    std::vector<uint64_t> shape(argument.size.rbegin(), argument.size.rend());
    if (shape.empty() || values.size() != argument.bytes()) shape = {values.size() / type.bytes()};
    if (type.stride > 1) shape.push_back(type.stride);
    addFile(key, fmt::format(".{}{}.npy", index, key == "file" ? "" : ".expected"),
            npyHeader(numpyKind(type.scalar), type.scalar.bytes(), shape) + values);
  }

  void addInitial(size_t index) {
    const Argument& argument = subject_.arguments[index];
    const Data& data = argument.initial;
    const bool isFill = data.origin == Data::Origin::fill;
    std::string literal;
    if (isFill)
      literal =
          data.bytes.find_first_not_of('\0') == Bytes::npos ? "0" : literalOf(data.bytes, argument.type);
    if (argument.kind == Kind::scalar) literal = literalOf(load(data, argument.type), argument.type);
    if (literal.empty()) return addData("file", index, data);
    add(isFill ? "fill" : (argument.isSeries ? "values" : "value"), literal);
  }

  void addExpectation(size_t index) {
    const Argument& argument = subject_.arguments[index];
    const Tolerance& within = argument.tolerance;
    if (argument.isRecorded) addText("expect", "baseline");
    if (argument.staysUnchanged || argument.isReadOnly) addText("expect", "unchanged");
    if (argument.expected.isGiven()) addData("expect_file", index, argument.expected);
    if (argument.checkedCount > 0) add("checked", std::array{argument.firstChecked, argument.checkedCount});
    for (const auto& [key, allowed] : {std::pair{"ulp", within.ulp},
                                       {"absolute", within.absolute},
                                       {"relative", within.relative},
                                       {"norm", within.norm},
                                       {"outliers", within.outliers}}) {
      if (allowed > 0) add(key, allowed);
    }
    if (within.unorderedRecord > 0) addText("order", "any");
    if (within.unorderedRecord > 1) add("record", within.unorderedRecord);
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
      if (argument.isNull) return add("null", true);
      if (argument.kind != Kind::scalar) add("count", argument.count);
    }
    if (argument.isCast) add("cast", true);
    if (argument.svm != Svm::none) addText("svm", name(argument.svm));
    if (argument.whole) {
      addText("part_of", subject_.arguments[*argument.whole].name);
      add("origin", argument.origin);
    }
    if (argument.initial.isGiven()) addInitial(index);
    addExpectation(index);
  }

  void addStep(const Step& step) {
    toml_ += "\n[[launch]]\n";
    if (step.program) addUnit(*step.program, true);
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
  size_t furtherUnits_ = 0;
};

}  // namespace

std::string plainName(std::string text) {
  text.resize(std::clamp<size_t>(text.size(), 1, 100));
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return text;
}

void writeCase(const KernelCase& subject, const fs::path& folder, const std::string& remark) {
  CaseWriter(subject, folder).write(remark);
}

}  // namespace clgate::casefile
