#include "gate/capture/probes.hpp"

#include <fmt/format.h>

#include <random>

#include "core/casefile/source_lines.hpp"
#include "core/system/inspect.hpp"
#include "core/system/text.hpp"
#include "gate/capture/tolerance.hpp"
#include "gate/capture/typing.hpp"

namespace clgate::capture {
namespace {

using namespace casefile;

// Empty for an argument that holds no reals.
std::optional<Type> realTypeOf(const Argument& argument, const Bytes& data, const SourceHints& hints) {
  return argument.type.scalar.isReal() ? argument.type : guessRealType(argument, data, {}, hints);
}

// A value with few digits may be a count or an index, and is left. A flip of the last bit never takes a value
// past a whole number.
bool nudge(Bytes& data, const Type& type) {
  std::minstd_rand coin;  // NOLINT(cert-msc32-c,cert-msc51-cpp): captures should repeat
  bool hasChanged = false;
  for (size_t nth = 0; nth < data.size() / type.bytes() * type.width; ++nth) {
    const Bits value = type.get(data, nth);
    const Bits lastDigits = value & (type.scalar == kHalf ? 0x6 : 0xfe);
    if (lastDigits == 0 || !looksReal(value, type.scalar) || coin() % 4 == 0) continue;
    type.set(data, nth, value ^ 1);
    hasChanged = true;
  }
  return hasChanged;
}

bool nudgeInputs(KernelCase& probe, const SourceHints& hints) {
  bool hasChanged = false;
  for (Argument& argument : probe.arguments) {
    if (!argument.ownsMemory() || argument.initial.origin != Data::Origin::file) continue;
    Bytes data = load(argument.initial, argument.type);
    const auto type = realTypeOf(argument, data, hints);
    if (!type || !nudge(data, *type)) continue;
    argument.initial = {.origin = Data::Origin::listed, .count = argument.count, .bytes = std::move(data)};
    hasChanged = true;
  }
  return hasChanged;
}

// By the name of a built-in function, what a macro in its place has: "(x) body".
using Wrappers = std::map<std::string, std::string>;

// Each result moves by one step, toward the whole number next to it and so never past one.
Wrappers movedResults() {
  Wrappers wrappers;
  const auto add = [&](const std::string& function, const char* parameters) {
    wrappers[function] =
        fmt::format("({1}) ({{ __auto_type clgate_r = {0}({1}); nextafter(clgate_r, trunc(clgate_r)); }})",
                    function, parameters);
  };
  for (const std::string& function : splitAt(
           "sin cos tan sinpi cospi asin acos atan sinh cosh tanh exp exp2 exp10 expm1 log log2 log10 log1p "
           "sqrt rsqrt cbrt erf erfc native_sin native_cos native_exp native_log native_sqrt native_rsqrt",
           ' '))
    add(function, "x");
  for (const char* function : {"pow", "powr", "atan2", "hypot", "native_divide"}) add(function, "x, y");
  return wrappers;
}

// The last work-item does the work of the first, in the range and in its group alike.
Wrappers reversedIds() {
  return {{"get_global_id", "(d) (2 * get_global_offset(d) + get_global_size(d) - 1 - get_global_id(d))"},
          {"get_local_id", "(d) (get_local_size(d) - 1 - get_local_id(d))"},
          {"get_group_id", "(d) (get_num_groups(d) - 1 - get_group_id(d))"}};
}

// A driver's own header may define these names as macros, so the source's uses of them are renamed.
std::string wrapped(const std::string& source, const Wrappers& wrappers) {
  std::string text;
  for (const auto& [function, macro] : wrappers)
    text += fmt::format("#define clgate_{}{}\n", function, macro);
  for (auto at = source.begin(); at != source.end();) {
    const auto end = std::max(std::find_if_not(at, source.end(), isWordLetter), at + 1);
    const auto next = std::find_if(end, source.end(), [](char letter) { return letter != ' '; });
    if (next != source.end() && *next == '(' && wrappers.contains({at, end})) text += "clgate_";
    text.append(std::exchange(at, end), end);
  }
  return text;
}

bool rewrite(CaseProgram& unit, std::string_view ending,
             const std::function<std::string(const std::string&)>& edit) {
  if (!unit.source) return false;
  unit.sourceFile += ending;
  if (!isThere(unit.sourceFile)) writeAtomically(unit.sourceFile, edit(*unit.source));
  return std::ranges::all_of(unit.linked, [&](CaseProgram& other) { return rewrite(other, ending, edit); });
}

}  // namespace

std::vector<KernelCase> probesOf(const KernelCase& subject, const SourceHints& hints) {
  std::vector<KernelCase> probes;
  const auto add = [&](std::string_view ending, const std::function<bool(KernelCase&)>& change) {
    KernelCase probe = subject;
    probe.name += ending;
    probe.paths.resize(1);
    if (change(probe)) probes.push_back(std::move(probe));
  };
  const auto addRewritten = [&](std::string_view ending, const auto& edit) {
    add(ending, [&](KernelCase& probe) { return rewrite(probe.program, ending, edit); });
  };
  // What it requires is groups of different sizes.
  if ((hints.usesResultOfAtomic || hints.usesLocalMemory) && !hints.mayDependOnSchedule &&
      subject.needs.empty())
    addRewritten(kReorderedProbe, [](const std::string& source) { return wrapped(source, reversedIds()); });
  if (!hints.usesReals) return probes;
  add("-nudged", [&](KernelCase& probe) { return nudgeInputs(probe, hints); });
  addRewritten("-unfused",
               [](const std::string& source) { return "#pragma OPENCL FP_CONTRACT OFF\n" + source; });
  const Wrappers moved = movedResults();
  if (std::ranges::any_of(moved, [&](const auto& wrapper) { return hints.words.contains(wrapper.first); }))
    addRewritten("-moved", [&](const std::string& source) { return wrapped(source, moved); });
  return probes;
}

void undoNudges(const Argument& argument, const Bytes& reference, std::vector<Bytes>& outputs,
                const SourceHints& hints) {
  if (outputs.empty()) return;
  const Bytes initial = load(argument.initial, argument.type);
  Bytes nudged = initial;
  const auto type = realTypeOf(argument, initial, hints);
  if (!type || !nudge(nudged, *type)) return;
  for (Bytes& output : outputs) {
    for (size_t nth = 0; nth < initial.size() / type->bytes() * type->width; ++nth) {
      if (type->get(reference, nth) == type->get(initial, nth) &&
          type->get(output, nth) == type->get(nudged, nth))
        type->set(output, nth, type->get(initial, nth));
    }
  }
}

double typicalInputOf(const KernelCase& subject, const std::set<size_t>& written, const SourceHints& hints) {
  double largest = 0;
  for (size_t index = 0; index < subject.arguments.size(); ++index) {
    const Argument& argument = subject.arguments[index];
    if (!argument.ownsMemory() || written.contains(index)) continue;
    const Bytes data = load(argument.initial, argument.type);
    if (const auto type = realTypeOf(argument, data, hints))
      largest = std::max(largest, typicalMagnitude(data, *type));
  }
  return largest;
}

}  // namespace clgate::capture
