// What the readers of a folder, of a case file and of an argument need of each other.
#pragma once

#include "core/casefile/kernel_case.hpp"
#include "core/casefile/keys.hpp"

namespace clgate::casefile {

inline constexpr size_t kMostCaseFileMegabytes = 8;

// The file's case, or one for each of its variants; without those that have a problem.
std::vector<KernelCase> readCaseFile(const fs::path& file, const std::string& caseName, Problems& problems);

// Whether text can be part of a case id.
bool isFitForId(const std::string& text);

// The keys of an [[arg]] that a [[variant.arg]] changes. Other data replaces the old, and so does another
// expectation.
Keys changedArgument(const Keys& original, const TomlTable& change);

// Adds every problem that it finds, and then gives what it could read. Files are relative to `folder`.
Argument readArgument(const Keys& keys, const fs::path& folder, Problems& problems);

inline const Words kExpectKeys{"expect", "expect_file"};
inline const Words kToleranceKeys{"ulp",      "absolute", "relative", "norm",
                                  "outliers", "order",    "record",   "checked"};
void readTolerance(Argument& made, const Keys& keys);
// Once the argument's count is known.
void checkComparedElements(const Argument& made, const Keys& keys);

// Throws where evenly spaced values leave the range of their type.
void checkRamp(const Argument& argument, const Keys& keys);

// Settles what depends on several arguments, or on the launches: parts of buffers, and scalars that change.
// `keys` has those of each argument.
void connectArguments(KernelCase& made, const std::vector<Keys>& keys, Problems& problems);

// The place of the argument that the text under `key` names.
size_t indexOfArgument(const KernelCase& made, const std::string& wanted, const Keys& keys, const char* key);

// Reads the keys of a program. A file's variants and launches share what is alike.
class ProgramReader {
 public:
  ProgramReader(fs::path folder, Problems& problems) : folder_(std::move(folder)), problems_(problems) {}

  // "source", "spirv" and "options".
  CaseProgram readUnit(const Keys& keys);
  // Those, and what is linked to them.
  CaseProgram read(const Keys& keys);

 private:
  std::string optionsIn(const Keys& keys, const char* key) const;
  void readSource(CaseProgram& made, const Keys& keys);
  void readSpirv(CaseProgram& made, const Keys& keys);

  const fs::path folder_;
  Problems& problems_;
  std::map<std::pair<std::vector<fs::path>, std::string>, CaseProgram> sources_;
  std::map<fs::path, std::shared_ptr<const SpirvFile>> modules_;
};

// The keys that only a case with a command has.
inline const Words kCommandKeys{"command",     "expect_output", "folder",  "writes",
                                "environment", "defaults",      "optional"};
void readCommand(KernelCase& made, const Keys& keys, const fs::path& folder, Problems& problems);

// Every key that some kind of argument has.
Words argumentKeys();

}  // namespace clgate::casefile
