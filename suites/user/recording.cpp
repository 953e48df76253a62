#include "suites/user/recording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/records/user_cases.hpp"
#include "core/system/hex.hpp"
#include "core/system/text.hpp"
#include "fixtures/journal/journal.hpp"
#include "suites/user/programs.hpp"

namespace clgate::user {
namespace {

std::string keptBefore(const std::string& key) {
  return keptByBaseline && keptByBaseline->contains(key) ? keptByBaseline->at(key) : "";
}

void keepDigest(const std::string& key, const std::string& hex) { journal::keep(key, bytesOfHex(hex)); }

std::string describedData(const Argument& argument) {
  const Data& data = argument.initial;
  if (data.origin == Data::Origin::listed || data.origin == Data::Origin::file)
    return digest(load(data, argument.type));
  return fmt::format("{} {} {} {} {:a} {} {:a}", static_cast<int>(data.origin), digest(data.bytes), data.seed,
                     data.first.whole, data.first.real, data.second.whole, data.second.real);
}

// All that decides the outputs, and nothing else: not places, expectations or tolerances. Baselines hold it,
// so a change here voids every recording.
std::string digestOfInputs(const KernelCase& subject) {
  if (const auto& command = subject.command)
    return digest(fmt::format("{}\n{}", fmt::join(command->words, "\n"), command->environment));
  const CaseProgram& program = subject.program;
  std::string all = program.options + "\n" + program.sourceDigest;
  if (program.module) all += digest(bytesOf(program.module->words));
  if (program.needsLinker()) all += identityOf(program);
  for (const Argument& it : subject.arguments) {
    all += fmt::format("\n{} {} {} {} {} {} {} {} {}", static_cast<int>(it.kind), it.type.name, it.count,
                       it.image.name, fmt::join(it.size, ","), it.addressing, it.filter, it.normalized,
                       describedData(it));
    if (it.isNull || it.svm != Svm::none || it.whole || it.isSeries || it.checkedCount > 0) {
      all += fmt::format(" {} {} {} {} {} {} {}", it.isNull, name(it.svm), it.whole.value_or(SIZE_MAX),
                         it.origin, it.isSeries, it.firstChecked, it.checkedCount);
    }
  }
  for (const Step& step : subject.steps) {
    all += fmt::format("\n{} {};{};{};{};{}", step.kernel, fmt::join(step.global, ","),
                       fmt::join(step.local, ","), fmt::join(step.offset, ","),
                       fmt::join(step.arguments, ","), step.repeat);
    if (step.program) all += identityOf(*step.program);
  }
  return digest(all);
}

}  // namespace

fs::path folderIn(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

Recording::Recording(const KernelCase& subject, std::string id)
    : subject_(subject), id_(std::move(id)), inputs_(digestOfInputs(subject)) {
  keepDigest(inputsKey(id_), inputs_);
  const std::string inputsBefore = keptBefore(inputsKey(id_));
  keepDigest(headersKey(id_), subject.program.headersDigest);
  const bool hasChanged = inputsBefore != inputs_ || headersChanged();
  std::string outdated;
  for (size_t i = 0; i < subject.arguments.size(); ++i) {
    if (!subject.arguments[i].isRecorded) continue;
    const std::string output = keptBefore(outputKey(id_) + subject.arguments[i].name);
    const fs::path file = folderIn(kRecordedVariable) / recordedFile(output);
    if (output.empty()) {
      outdated = kNothingRecorded;
    } else if (hasChanged) {
      outdated = kChangedSinceRecording;
    } else if (!fs::is_regular_file(file)) {
      lack_ = fmt::format("the baseline's recorded output is missing: copy {}/ with its run.json\n{}",
                          kRecordedFolder, file.string());
    } else {
      earlier_[i] = file;
    }
  }
  keep(earlier_);
  // Recording anew in the place of a missing file would approve an unchanged case unseen.
  if (!lack_.empty()) return;
  if (!isOn()) lack_ = outdated;
  if (isOn() && keptByBaseline && !outdated.empty()) {
    journal::warn("recorded anew, and not compared with the baseline");
  } else if (outdated.empty() && !inputsBefore.empty() && hasChanged) {
    journal::warn("the kernel or its inputs changed since the baseline");
  }
}

bool Recording::isOn() { return !folderIn(kRecordVariable).empty(); }

fs::path Recording::store(const Bytes& output) const {
  fs::path file = folderIn(kRecordVariable) / recordedFile(digest(output));
  fs::create_directories(file.parent_path());
  writeAtomically(file, output, subject_.isPrivate || subject_.command ? kOwnerAlone : kAnyone);
  return file;
}

Comparison Recording::comparisonOf(size_t argument) const {
  Comparison comparison = subject_.arguments[argument].comparison();
  comparison.hidesValues = subject_.isPrivate;
  return comparison;
}

bool Recording::headersChanged() const {
  const std::string before = keptBefore(headersKey(id_));
  return !before.empty() && before != subject_.program.headersDigest;
}

bool Recording::passedUnchanged() const { return keptBefore(passedKey(id_)) == inputs_ && !headersChanged(); }

void Recording::keep(const RecordedFiles& files) const {
  for (const auto& [index, file] : files) {
    const Argument& argument = subject_.arguments[index];
    keepDigest(outputKey(id_) + argument.name, file.stem());
    journal::keep(checkKey(id_) + argument.name, comparisonOf(index).text());
  }
}

void Recording::keepPassed() const { keepDigest(passedKey(id_), inputs_); }
void Recording::keepRefused() const { keepDigest(refusedKey(id_), inputs_); }

}  // namespace clgate::user
