#include "gate/capture/probes.hpp"

#include <random>

#include "core/system/inspect.hpp"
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

bool forbidFusing(CaseProgram& unit) {
  if (!unit.source) return false;
  unit.sourceFile += ".unfused";
  if (!isThere(unit.sourceFile))
    writeAtomically(unit.sourceFile, "#pragma OPENCL FP_CONTRACT OFF\n" + *unit.source);
  std::ranges::for_each(unit.linked, forbidFusing);
  return true;
}

}  // namespace

std::vector<KernelCase> probesOf(const KernelCase& subject, const SourceHints& hints) {
  std::vector<KernelCase> probes;
  if (!hints.usesReals) return probes;
  const auto add = [&](const char* ending, const std::function<bool(KernelCase&)>& change) {
    KernelCase probe = subject;
    probe.name += ending;
    probe.paths.resize(1);
    if (change(probe)) probes.push_back(std::move(probe));
  };
  add("-nudged", [&](KernelCase& probe) { return nudgeInputs(probe, hints); });
  add("-unfused", [](KernelCase& probe) { return forbidFusing(probe.program); });
  return probes;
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
