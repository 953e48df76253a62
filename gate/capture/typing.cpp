#include "gate/capture/typing.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/values/host_data.hpp"

namespace clgate::capture {
namespace {

using namespace casefile;

bool mayBeNull(const Argument& argument) {
  const bool isZero =
      argument.kind == Kind::scalar && argument.initial.bytes.find_first_not_of('\0') == Bytes::npos;
  return argument.bytes() == sizeof(void*) && (isZero || argument.kind == Kind::local);
}

// No literal keeps the bits of a NaN.
bool holdsNan(const Bytes& value, const Type& type) {
  for (size_t nth = 0; nth < type.width; ++nth) {
    if (type.scalar.isNan(type.get(value, nth))) return true;
  }
  return false;
}

void applyParameter(Argument& argument, const Parameter& parameter, size_t position) {
  if (parameter.kinds == std::set{Kind::buffer} && mayBeNull(argument))
    argument = {.name = argument.name, .isNull = true};
  if (!parameter.kinds.empty() && !parameter.kinds.contains(argument.kind))
    throw std::runtime_error(fmt::format("argument {} is an object that an extension made", position));
  if (!parameter.type || argument.kind == Kind::image) return;
  const Type& type = *parameter.type;
  if (argument.kind == Kind::scalar &&
      (argument.bytes() != type.bytes() || holdsNan(argument.initial.bytes, type)))
    return;
  if (argument.type.isBytes()) retype(argument, type);
  argument.isCast |= !argument.type.isBytes() && argument.type.scalar != type.scalar;
}

// Its first contents do not matter, and might be those that the kernel writes again.
void poisonImage(Argument& image) {
  image.initial = {.origin = Data::Origin::fill,
                   .count = image.count,
                   .bytes = Bytes(image.type.bytes(), static_cast<char>(kPoison))};
}

void typeWholes(KernelCase& draft) {
  std::map<size_t, std::set<std::string>> typesOfParts;
  for (const Argument& part : draft.arguments) {
    if (part.whole) typesOfParts[*part.whole].insert(part.type.isBytes() ? "bytes" : part.type.scalar.name);
  }
  for (const auto& [index, types] : typesOfParts) {
    if (types.size() == 1 && draft.arguments[index].type.isBytes())
      retype(draft.arguments[index], parseType(*types.begin()));
  }
}

// The shares of the words, from `shift` on, that are reals and that are small integers. Zeros say nothing.
struct WordShares {
  double real = 0;
  double smallInteger = 0;
};

WordShares sharesOf(const Bytes& data, const Bytes& earlier, const Scalar& scalar, size_t shift,
                    size_t step) {
  const Scalar& integer = signedOf(scalar);
  WordShares counts;
  double words = 0;
  for (size_t at = shift; at + scalar.bytes() <= data.size(); at += step) {
    Bits word = 0;
    std::memcpy(&word, &data[at], scalar.bytes());
    if (word == 0 || word == scalar.topBit() ||
        (!earlier.empty() && std::memcmp(&data[at], &earlier[at], scalar.bytes()) == 0))
      continue;
    ++words;
    counts.real += looksReal(word, scalar) ? 1 : 0;
    counts.smallInteger +=
        integer.integer(word) < scalar.leastNormal() && -integer.integer(word) < scalar.leastNormal() ? 1 : 0;
  }
  return words == 0 ? counts : WordShares{counts.real / words, counts.smallInteger / words};
}

// Pixels of a middle grey look like floats too, but they do so from any byte on.
bool holdsReals(const Bytes& data, const Bytes& earlier, const Scalar& scalar) {
  const WordShares aligned = sharesOf(data, earlier, scalar, 0, scalar.bytes());
  const WordShares shifted = sharesOf(data, earlier, scalar, 1, scalar.bytes());
  const bool isFew = data.size() < 8 * scalar.bytes();
  return data.size() % scalar.bytes() == 0 && aligned.real >= 0.2 &&
         aligned.real + aligned.smallInteger >= 0.95 &&
         (shifted.real < 0.8 * aligned.real || isFew ||
          data.compare(0, data.size() - scalar.bytes(), data, scalar.bytes()) == 0);
}

}  // namespace

bool retype(Argument& argument, const Type& type) {
  if (argument.bytes() % type.bytes() != 0) return false;
  Data& data = argument.initial;
  data.count = argument.count = argument.bytes() / type.bytes();
  // A captured buffer is filled with nothing but zeros.
  if (data.origin == Data::Origin::fill) data.bytes.assign(type.bytes(), '\0');
  argument.type = type;
  return true;
}

void applyParameters(KernelCase& draft, const std::vector<Parameter>& parameters) {
  const auto& indices = draft.steps.at(0).arguments;
  if (parameters.size() != indices.size()) return;
  for (size_t position = indices.size(); position-- > 0;) {
    const Parameter& parameter = parameters[position];
    Argument& argument = draft.arguments[indices[position]];
    applyParameter(argument, parameter, position);
    if (parameter.writesImage && !parameter.readsImage && argument.ownsMemory() &&
        std::ranges::count(indices, indices[position]) == 1)
      poisonImage(argument);
    const bool isFree = std::ranges::count(draft.arguments, parameter.name, &Argument::name) == 0;
    if (parameter.name.empty() || !isFree || plainName(parameter.name) != parameter.name) continue;
    argument.name = parameter.name;
    if (argument.whole && std::ranges::count(indices, *argument.whole) == 0)
      draft.arguments[*argument.whole].name = "memory of " + parameter.name;
  }
  typeWholes(draft);
}

bool looksReal(Bits value, const Scalar& scalar) {
  const double magnitude = std::abs(scalar.real(value));
  return scalar.bits == 16 ? std::isnormal(magnitude) : magnitude > 0x1p-48 && magnitude < 0x1p40;
}

std::optional<Type> guessRealType(const Argument& buffer, const Bytes& data, const Bytes& earlier,
                                  const SourceHints& hints) {
  if (buffer.kind != Kind::buffer || buffer.type.scalar.bits != 8 || !hints.usesReals) return std::nullopt;
  // The lower halves of doubles are zeros or look like nothing, where every other float looks like one.
  if (hints.usesDoubles) {
    const WordShares lowerHalves = sharesOf(data, earlier, kFloat, 0, 8);
    if (lowerHalves.real <= 0.8 && lowerHalves.smallInteger < 0.5 && holdsReals(data, earlier, kDouble))
      return parseType("double");
  }
  return holdsReals(data, earlier, kFloat) ? std::optional(parseType("float")) : std::nullopt;
}

}  // namespace clgate::capture
