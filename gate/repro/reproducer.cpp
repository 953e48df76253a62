#include "gate/repro/reproducer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>
#include <map>
#include <sstream>
#include <utility>

#include "cmake/embedded.hpp"
#include "core/system/text.hpp"

namespace clgate::repro {
namespace {

using trace::Entry;
using trace::Kind;
using Names = std::set<std::string>;

constexpr size_t kCommentWidth = 200;

// Leaves out string literals, since a kernel's text is no use of a variable.
void addNamesIn(const std::string& code, Names& names) {
  std::string word;
  bool inString = false;
  for (size_t at = 0; at <= code.size(); ++at) {
    const auto letter = static_cast<unsigned char>(code[at]);
    if (!inString && (std::isalnum(letter) != 0 || letter == '_')) {
      word += code[at];
      continue;
    }
    names.insert(std::exchange(word, ""));
    if (letter == '"') inString = !inString;
    if (letter == '\\') ++at;
  }
}

bool startsWithAny(const std::string& text, std::initializer_list<const char*> starts) {
  return std::ranges::any_of(starts, [&](const char* start) { return text.starts_with(start); });
}

// A backslash, or its trigraph, at the end would draw the next line into the comment.
std::string comment(const std::string& text) {
  std::string line = firstLine(text, kCommentWidth);
  line.erase(line.find_last_not_of(" \t\\/") + 1);
  for (size_t at = 0; (at = line.find("??", at)) != std::string::npos;) line.insert(++at, " ");
  return "// " + line + "\n";
}

// Each part of the skeleton starts with "//: " and the names that call for it.
std::string skeletonFor(Names used) {
  const std::string_view skeleton = embeddedFiles().at("repro.c");
  std::string text;
  used.insert("main");
  for (size_t end = skeleton.size(); end > 0;) {
    const size_t start = skeleton.rfind("//: ", end - 1);
    const size_t body = skeleton.find('\n', start) + 1;
    std::istringstream wanted{std::string(skeleton.substr(start + 4, body - start - 4))};
    const std::string part(skeleton.substr(body, end - body));
    end = start;
    if (std::none_of(std::istream_iterator<std::string>(wanted), {},
                     [&](const std::string& name) { return used.contains(name); })) {
      continue;
    }
    addNamesIn(part, used);
    text.insert(0, part);
  }
  return text;
}

std::string anyOf(const std::vector<std::string>& codes) {
  return fmt::format("code == {}", fmt::join(codes, " || code == "));
}

class Composer {
 public:
  Composer(const Entries& entries, const Fault& fault, const Style& style)
      : entries_(entries), fault_(fault), style_(style) {
    for (const Entry& entry : entries) {
      if (entry.kind == Kind::returned) returned_[entry.call] = &entry;
      if (entry.kind == Kind::tolerated || entry.kind == Kind::demanded) rules_[entry.call] = &entry;
    }
  }

  // From the end backwards, so that it is known what the later lines use.
  Reproducer compose() {
    keep(ending());
    for (size_t at = fault_.end; at-- > 0;) {
      const Entry& entry = entries_[at];
      if (!isNeeded(entry) || isOverruled(entry)) continue;
      if (!entry.file.empty()) made_.files.insert(entry.file);
      keep(entry.kind == Kind::call ? callText(entry) : entry.text);
    }
    if (!fault_.atExit && fault_.check == Check::crash) keep("atexit(exited);");
    for (const std::string& line : style_.heading) made_.source += comment(line);
    made_.source += skeletonFor(used_) + (data_.empty() ? "" : "\n") + data_;
    made_.source += "\nint main(void) {\n" + body_ + "}\n";
    return made_;
  }

 private:
  bool endsProcess() const { return fault_.check == Check::crash || fault_.check == Check::hang; }

  // Which objects exist can decide how a call must be refused, or a query answered.
  bool mayDropObjects() const {
    if (!style_.lean || fault_.check == Check::sameAnswers || fault_.function.starts_with("clGet"))
      return false;
    return !rules_.contains(fault_.call) && !fault_.atExit;
  }

  bool isDispensable(const Entry& call) const {
    if (call.call == fault_.call) return false;
    if (!fault_.covers(call)) return true;
    if (call.function.starts_with("clGet")) return style_.lean && fault_.check != Check::sameAnswers;
    // A release flushes a queue, and a program cannot be built again while it has a kernel.
    if (!mayDropObjects() || call.function.find("CommandQueue") != std::string::npos ||
        startsWithAny(call.function, {"clRetainKernel", "clReleaseKernel"})) {
      return false;
    }
    return startsWithAny(call.function,
                         {"clCreate", "clRetain", "clRelease", "clBuild", "clCompile", "clLink"});
  }

  bool isNeeded(const Entry& entry) const {
    const bool isUsed =
        std::ranges::any_of(entry.subjects, [&](const std::string& name) { return used_.contains(name); });
    if (entry.kind == Kind::declaration) return isUsed;
    if (entry.kind == Kind::call) return isUsed || !isDispensable(entry);
    if (!fault_.covers(entry)) return false;
    if (entry.kind == Kind::premise) return !endsProcess();
    if (entry.kind == Kind::comparison) return fault_.check == Check::comparison;
    if (entry.kind == Kind::rejected) return fault_.check == Check::rejected;
    if (entry.kind == Kind::answer || entry.kind == Kind::likeness) return fault_.check == Check::sameAnswers;
    return entry.kind == Kind::statement;
  }

  // A kernel's argument from a part that is left out, where the next launch gets another.
  bool isOverruled(const Entry& entry) {
    if (entry.kind != Kind::call) return false;
    if (startsWithAny(entry.function, {"clEnqueueNDRange", "clEnqueueTask", "clCloneKernel"}))
      argumentsSet_.clear();
    if (entry.function != "clSetKernelArg") return false;
    const std::string kernelAndIndex = entry.text.substr(0, entry.text.find(',', entry.text.find(',') + 1));
    return !argumentsSet_.insert(kernelAndIndex).second && !fault_.covers(entry);
  }

  std::string callText(const Entry& call) const {
    std::string plain = (call.result.empty() ? "" : call.result + " = ") + call.text + ";";
    const std::string withCode = call.result.empty() ? "code = " + plain : plain;
    if (call.call == fault_.call && fault_.check == Check::hang) return watched(plain);
    if (!returned_.contains(call.call) || !call.isChecked) return plain;
    if (call.call == fault_.call) {
      return call.result.empty() ? withCode
                                 : "code = 1;  // no OpenCL code, should the call not set one\n" + plain;
    }
    const auto& got = returned_.at(call.call)->codes;
    const Entry* rule = rules_.contains(call.call) ? rules_.at(call.call) : nullptr;
    if (fault_.check == Check::sameAnswers && rule != nullptr)
      return withCode + "\nSAME(" + anyOf(got) + ");";
    if (got.at(0) != "CL_SUCCESS")
      return withCode + "\nNEED(" + anyOf(rule == nullptr ? got : rule->codes) + ");";
    if (rule != nullptr && rule->kind == Kind::tolerated && !rule->codes.empty()) {
      return fmt::format("{}\nif ({}) FINISH(0, \"OK: the driver refuses, as it may\\n\");\nOK(code);",
                         withCode, anyOf(rule->codes));
    }
    // Another driver's answer may need more room, which only the checks after it can judge.
    if (call.function.starts_with("clGet")) return plain;
    return call.result.empty() ? "OK(" + call.text + ");" : plain + " OK(code);";
  }

  std::string watched(const std::string& statement) const {
    return fmt::format("signal(SIGALRM, watchdog), alarm({});\n{}", style_.hangSeconds, statement);
  }

  std::string codeCheck() const {
    std::vector<std::string> right{"CL_SUCCESS"};
    if (rules_.contains(fault_.call)) {
      const Entry& rule = *rules_.at(fault_.call);
      if (rule.kind == Kind::demanded) right.clear();
      right.insert(right.end(), rule.codes.begin(), rule.codes.end());
    }
    const std::string& explanation = returned_.at(fault_.call)->text;
    return fmt::format("if ({}) FINISH(0, \"OK\\n\");\n{}", anyOf(right),
                       explanation.empty() ? "" : explanation + "\n") +
           verdict(fmt::format(R"("FAULT: {} returned %d, expected {}\n", code)", fault_.function,
                               fmt::join(right, " or ")));
  }

  std::string verdict(const std::string& message) const {
    const bool hasPremises =
        std::any_of(entries_.begin(), entries_.begin() + fault_.end, [&](const Entry& it) {
          return (it.kind == Kind::premise || it.kind == Kind::likeness) && isNeeded(it);
        });
    const char* doubt = "if (unlike) FINISH(2, \"CANNOT TELL: this device differs in %s\\n\", unlike);\n";
    return fmt::format("{}FINISH(1, {});", hasPremises ? doubt : "", message);
  }

  std::string ending() const {
    if (fault_.atExit)
      return fault_.check == Check::hang && fault_.call == 0 ? watched("return 0;") : "return 0;";
    if (fault_.check == Check::code) return codeCheck();
    if (fault_.check == Check::comparison) {
      return "if (wrong == 0) FINISH(0, \"OK\\n\");\n" + verdict(R"("FAULT: %zu wrong\n", wrong)");
    }
    if (!endsProcess())
      return verdict(R"("FAULT: %s\n", )" + trace::cString(firstLine(fault_.message, kCommentWidth)));
    return fault_.check == Check::hang
               ? R"(FINISH(0, "OK\n");)"
               : "sleep(1);  // the driver's own threads may be what crashes\nFINISH(0, \"OK\\n\");";
  }

  void keep(const std::string& text) {
    addNamesIn(text, used_);
    if (text.starts_with("static ")) {
      data_.insert(0, text + "\n");
      return;
    }
    std::string indented;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) indented += "  " + line + "\n";
    body_.insert(0, indented);
  }

  const Entries& entries_;
  const Fault& fault_;
  const Style& style_;
  std::map<uint64_t, const Entry*> returned_;
  std::map<uint64_t, const Entry*> rules_;
  Names used_;
  Names argumentsSet_;
  std::string data_;
  std::string body_;
  Reproducer made_;
};

}  // namespace

Reproducer compose(const Entries& entries, const Fault& fault, const Style& style) {
  return Composer(entries, fault, style).compose();
}

}  // namespace clgate::repro
