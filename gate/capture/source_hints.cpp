#include "gate/capture/source_hints.hpp"

#include <spirv/unified1/spirv.hpp>

#include "core/casefile/source_lines.hpp"
#include "core/system/text.hpp"

namespace clgate::capture {
namespace {

using Lexemes = std::vector<std::string_view>;

// Words, numbers and single signs. A directive ends like a statement.
Lexemes lexemesOf(std::string_view code) {
  const auto isInWord = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
  };
  Lexemes found;
  for (bool isDirective = false; !code.empty();) {
    const size_t length = std::max<size_t>(std::ranges::find_if_not(code, isInWord) - code.begin(), 1);
    isDirective = isDirective || code[0] == '#';
    if (code[0] == '\n' && std::exchange(isDirective, false)) found.emplace_back(";");
    if (std::isspace(static_cast<unsigned char>(code[0])) == 0) found.push_back(code.substr(0, length));
    code.remove_prefix(length);
  }
  return found;
}

bool startsKernel(std::string_view word) { return word == "kernel" || word == "__kernel"; }

// Keeps them all where no kernel has that name, as when a macro makes it.
Lexemes withoutOtherKernels(const Lexemes& all, std::string_view kernel) {
  Lexemes kept;
  bool isFound = false;
  for (auto at = all.begin(); at != all.end();) {
    if (!startsKernel(*at)) {
      kept.push_back(*at++);
      continue;
    }
    const auto body = std::find_if(at, all.end(), [](auto sign) { return sign == "{" || sign == ";"; });
    auto end = body;
    for (int depth = 0; end != all.end() && !startsKernel(*end) && (end == body || depth > 0); ++end)
      depth += static_cast<int>(*end == "{") - static_cast<int>(*end == "}");
    const bool isOurs = std::count(at, body, kernel) > 0;
    isFound = isFound || isOurs;
    // A kernel may call another.
    const auto opening = std::find(std::find(at, body, "void"), body, "(");
    if (isOurs || opening == body || std::ranges::count(all, *(opening - 1)) > 1)
      kept.insert(kept.end(), at, end);
    at = end;
  }
  return isFound ? kept : all;
}

void readText(SourceHints& hints, const std::string& text, const std::string& kernel) {
  const std::string code = casefile::codeOf(text);
  std::string before = ";";
  for (const std::string_view lexeme : withoutOtherKernels(lexemesOf(code), kernel)) {
    const auto is = [&, word = std::string(lexeme)](const char* pattern) {
      return globMatches(pattern, word);
    };
    const bool isStatement =
        before == ";" || before == "{" || before == "}" || before == ")" || before == "else";
    hints.usesDoubles |= lexeme.find("double") != std::string::npos;
    hints.usesReals |= lexeme.find("float") != std::string::npos || lexeme.starts_with("half") ||
                       lexeme.starts_with("read_imagef");
    hints.allowsCoarseMath |= lexeme.starts_with("native_") || lexeme.starts_with("half_");
    hints.usesResultOfAtomic |= lexeme.starts_with("atom") && !isStatement &&
                                is("atom?(ic)_?(fetch_)@(inc|dec|add|sub|xchg|exchange)*");
    before = lexeme;
  }
}

void readSpirv(SourceHints& hints, const Module& module) {
  for (const SpirvInstruction& it : instructionsOf(module)) {
    hints.usesReals |= it.opcode == spv::OpTypeFloat;
    hints.usesDoubles |= it.opcode == spv::OpTypeFloat && it.words[2] == 64;
    hints.usesResultOfAtomic |= it.opcode == spv::OpAtomicExchange ||
                                (it.opcode >= spv::OpAtomicIIncrement && it.opcode <= spv::OpAtomicISub);
  }
}

void readUnit(SourceHints& hints, const casefile::CaseProgram& unit, const std::string& kernel) {
  if (unit.source) readText(hints, unit.options + ";\n" + *unit.source, kernel);
  if (!unit.source) readSpirv(hints, unit.module->words);
  hints.allowsCoarseMath |=
      globMatches("*-cl-@(fast-relaxed-math|unsafe-math-optimizations)*", unit.options + unit.linkOptions);
}

}  // namespace

SourceHints hintsOf(const casefile::CaseProgram& program, const std::string& kernel) {
  SourceHints hints;
  readUnit(hints, program, kernel);
  for (const casefile::CaseProgram& unit : program.linked) readUnit(hints, unit, kernel);
  hints.usesReals |= hints.usesDoubles;
  return hints;
}

}  // namespace clgate::capture
