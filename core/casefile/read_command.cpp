// Reads the keys of a case that runs a command.
#include "core/casefile/output_pattern.hpp"
#include "core/casefile/readers.hpp"

namespace clgate::casefile {
namespace {

void readWords(Command& made, const Keys& keys) {
  made.words = keys.of("command").texts("command");
  const bool isList = !keys.of("command").items("command").shape.empty();
  if (!isList || made.words.empty() || made.words[0].empty())
    keys.reject("command", R"("command" is a list of the program and its arguments, which no shell reads)");
}

std::map<std::string, std::string> variablesUnder(const char* key, const Keys& keys) {
  std::map<std::string, std::string> variables;
  for (const std::string& setting : keys.of(key).texts(key)) {
    const size_t equals = setting.find('=');
    if (equals == 0 || equals == std::string::npos)
      keys.reject(key, R"("{}" is a list of settings, such as ["MODE=fast"])", key);
    variables[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  return variables;
}

void readWritten(Command& made, const Keys& keys) {
  for (const fs::path written : keys.of("writes").texts("writes")) {
    const fs::path inside = (written / "").lexically_normal().parent_path();
    if (inside.empty() || inside.is_absolute() || *inside.begin() == "..")
      keys.reject("writes", R"("writes" names files and folders inside the command's folder)");
    made.written.push_back(inside);
  }
}

}  // namespace

Argument recordedText() { return {.name = "output", .type = {kTextType}, .isRecorded = true}; }

void readCommand(KernelCase& made, const Keys& keys, const fs::path& folder, Problems& problems) {
  Command& command = made.command.emplace();
  problems.attempt([&] { readWords(command, keys); });
  problems.attempt([&] { command.environment = variablesUnder("environment", keys); });
  problems.attempt([&] { command.defaults = variablesUnder("defaults", keys); });
  problems.attempt([&] { readWritten(command, keys); });
  problems.attempt([&] { command.folder = fs::absolute(folder / keys.text("folder", ".")); });
  problems.attempt([&] { command.isOptional = keys.of("optional").flag("optional"); });
  problems.attempt([&] {
    const std::string expected = keys.text("expect_output", "");
    if (expected == "baseline") return made.arguments.push_back(recordedText());
    keys.at("expect_output", [&] { return holdsMatch("", expected); });
    command.pattern = expected;
  });
}

}  // namespace clgate::casefile
