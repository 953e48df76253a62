#include "gate/capture/source_hints.hpp"

#include <spirv/unified1/spirv.hpp>

#include "core/casefile/source_lines.hpp"
#include "core/casefile/source_text.hpp"
#include "core/system/text.hpp"

namespace clgate::capture {
namespace {

using Lexemes = std::vector<std::string>;

// Words, numbers and single signs.
Lexemes lexemesOf(std::string_view code) {
  Lexemes found;
  while (!code.empty()) {
    const size_t length =
        std::max<size_t>(std::ranges::find_if_not(code, casefile::isWordLetter) - code.begin(), 1);
    if (std::isspace(static_cast<unsigned char>(code[0])) == 0) found.emplace_back(code.substr(0, length));
    code.remove_prefix(length);
  }
  return found;
}

// A program's functions and macros by their names, and under "" all the rest.
class Definitions {
 public:
  void read(const std::string& text) {
    for (const std::string& line : splitAt(casefile::codeOf(text), '\n')) {
      const Lexemes lexemes = lexemesOf(line);
      if (lexemes.size() > 2 && lexemes[0] == "#" && lexemes[1] == "define") addMacro(lexemes);
      if (lexemes.empty() || lexemes[0] == "#") continue;
      for (const std::string& lexeme : lexemes) take(lexeme);
    }
    // The branches of an #if may open more braces than they close.
    add("", std::exchange(open_, {}));
    depth_ = 0;
  }

  // All of them where there is no such function, as when a macro makes it.
  Lexemes reachedFrom(const std::string& function) const {
    Lexemes reached{function, ""};
    if (!byName_.contains(function)) {
      for (const auto& entry : byName_) reached.push_back(entry.first);
    }
    std::set<std::string> taken;
    for (size_t next = 0; next < reached.size(); ++next) {
      const auto found = byName_.find(reached[next]);
      if (found != byName_.end() && taken.insert(found->first).second)
        reached.insert(reached.end(), found->second.begin(), found->second.end());
    }
    return reached;
  }

 private:
  void add(const std::string& name, const Lexemes& body) {
    Lexemes& known = byName_[name];
    known.insert(known.end(), body.begin(), body.end());
  }

  // A macro that starts with a call may stand for its result, so its body gets an "=".
  void addMacro(const Lexemes& line) {
    Lexemes body(line.begin() + 3, line.end());
    const auto closing = std::ranges::find(body, ")");
    body.insert(closing != body.end() && body[0] == "(" ? closing + 1 : body.begin(), "=");
    add(line[2], body);
  }

  void take(const std::string& lexeme) {
    open_.push_back(lexeme);
    depth_ = std::max(0, depth_ + static_cast<int>(lexeme == "{") - static_cast<int>(lexeme == "}"));
    if (depth_ > 0 || (lexeme != ";" && lexeme != "}")) return;
    // A function, or its prototype, goes under each name that its head puts before a parenthesis.
    const auto head = std::ranges::find_if(
        open_, [](const std::string& sign) { return sign == "{" || sign == ";" || sign == "="; });
    const bool isFunction = head != open_.begin() && *head != "=" && head[-1] == ")" && open_[0] != "typedef";
    int parentheses = 0;
    for (auto at = open_.begin(); isFunction && at != head; ++at) {
      parentheses += static_cast<int>(*at == "(") - static_cast<int>(*at == ")");
      if (parentheses == 0 && at[1] == "(" && *at != "__attribute__") add(*at, open_);
    }
    if (!isFunction) add("", open_);
    open_.clear();
  }

  std::map<std::string, Lexemes> byName_;
  // Of the declaration that is being read.
  Lexemes open_;
  int depth_ = 0;
};

// As in "(int)atomic_inc(p)", where "if (a < b) atomic_inc(p)" drops the result.
bool followsCast(const Lexemes& lexemes, size_t at) {
  return at >= 4 && lexemes[at - 1] == ")" && lexemes[at - 3] == "(" && lexemes[at - 4] != "if";
}

void noteLexemes(SourceHints& hints, const Lexemes& lexemes) {
  bool hasOpenLoop = false;
  bool mayPoll = false;
  for (size_t at = 0; at < lexemes.size(); ++at) {
    const auto is = [&](const char* pattern) { return globMatches(pattern, lexemes[at]); };
    const bool isNew = hints.words.insert(lexemes[at]).second;
    if (!isNew && !lexemes[at].starts_with("atom")) continue;
    hints.mayDependOnSchedule |= is("@(*sub_group*|work_group_*|*_linear_id|get_enqueued_local_size)");
    hints.usesLocalMemory |= is("@(local|__local)");
    hasOpenLoop |= is("@(while|goto)");
    mayPoll |= is("@(atom_*|atomic_*|volatile)");
    hints.usesDoubles |= is("*double*");
    hints.usesReals |= is("@(*float*|*half?([0-9]|16)|read_image[fh]|vloada_half*)");
    hints.allowsCoarseMath |= is("@(native|half)_*");
    const bool isStatement =
        at > 0 && globMatches("@([;{}]|else|\\))", lexemes[at - 1]) && !followsCast(lexemes, at);
    hints.usesResultOfAtomic |=
        !isStatement && is("@(atom|atomic|atomic_fetch)_@(inc|dec|add|sub|xchg|exchange)*");
  }
  hints.mayDependOnSchedule |= hasOpenLoop && mayPoll;
}

void noteModule(SourceHints& hints, const Module& module) {
  for (const SpirvInstruction& it : instructionsOf(module)) {
    hints.usesReals |= it.opcode == spv::OpTypeFloat;
    hints.usesDoubles |= it.opcode == spv::OpTypeFloat && it.words[2] == 64;
    hints.usesResultOfAtomic |= it.opcode == spv::OpAtomicExchange ||
                                (it.opcode >= spv::OpAtomicIIncrement && it.opcode <= spv::OpAtomicISub);
  }
}

}  // namespace

SourceHints hintsOf(const casefile::CaseProgram& program, const std::string& kernel) {
  SourceHints hints;
  Definitions definitions;
  std::vector units{program};
  units.insert(units.end(), program.linked.begin(), program.linked.end());
  for (const casefile::CaseProgram& unit : units) {
    for (const std::string& macro : casefile::splitOptions(unit.options, "").definitions)
      definitions.read("#define " + macro);
    if (unit.source) definitions.read(*unit.source);
    if (!unit.source) noteModule(hints, unit.module->words);
    hints.allowsCoarseMath |= globMatches("@(*-cl-fast-relaxed-math*|*-cl-unsafe-math-optimizations*)",
                                          unit.options + unit.linkOptions);
  }
  noteLexemes(hints, definitions.reachedFrom(kernel));
  hints.usesReals |= hints.usesDoubles;
  return hints;
}

}  // namespace clgate::capture
