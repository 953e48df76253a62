#include "core/casefile/data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>
#include <fstream>
#include <numeric>

#include "core/casefile/keys.hpp"
#include "core/casefile/npy.hpp"
#include "core/system/text.hpp"
#include "core/values/split_mix.hpp"

namespace clgate::casefile {
namespace {

std::string shownItem(const TomlItem& item) {
  return firstLine(std::visit([](const auto& value) { return fmt::format("{}", value); }, item.value), 60);
}

// TOML's own integers end at 2^63 - 1, so larger ones come in quotes.
std::optional<Wide> wholeOfText(std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  const int base = text.starts_with("0x") ? 16 : 10;
  text.remove_prefix(base == 16 ? 2 : 0);
  uint64_t magnitude = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), magnitude, base);
  if (result.ec != std::errc() || result.ptr != text.data() + text.size()) return std::nullopt;
  return negative ? -Wide{magnitude} : Wide{magnitude};
}

std::optional<Wide> wholeOf(const TomlItem& item) {
  if (const auto* whole = std::get_if<int64_t>(&item.value)) return *whole;
  if (const auto* text = std::get_if<std::string>(&item.value)) return wholeOfText(*text);
  // From 2^53 up, digits may have been lost already.
  const double real = std::get<double>(item.value);
  if (real == std::trunc(real) && std::abs(real) < 0x1p53) return static_cast<Wide>(real);
  return std::nullopt;
}

bool isNpy(const fs::path& file) { return globMatchesAnyCase("*.npy", file.filename()); }

// With an axis for the parts of a complex number or a struct.
std::vector<uint64_t> valueShape(const NpyHeader& header, const Type& type) {
  if (type.isBytes()) return {header.dataBytes};
  const auto wanted = numpyName(type.scalar);
  for (const NpyField& field : header.fields) {
    const auto held = numpyName(field.kind, field.bytes);
    if (held != wanted)
      throwInvalid("it holds {}, and {} needs {}{}", held, type.name, wanted, numpyHint(held));
  }
  auto shape = header.shape;
  if (header.fields.size() > 1) shape.push_back(header.fields.size());
  return shape;
}

// PyOpenCL keeps a float3 in four values, as a device does.
bool holdsPadding(const std::vector<uint64_t>& shape, const Type& type) {
  return type.width != type.stride && shape.size() > 1 && shape.back() == type.stride;
}

Bytes withPadding(const Bytes& dense, const Type& type) {
  const size_t used = type.width * type.scalar.bytes();
  Bytes padded(dense.size() / used * type.bytes(), '\0');
  for (size_t i = 0; i < dense.size() / used; ++i)
    std::memcpy(&padded[i * type.bytes()], &dense[i * used], used);
  return padded;
}

Bytes loadFile(const Data& data, const Type& type) {
  const uint64_t held = describeFile(data.file, type).count;
  if (data.isPadded ? held > data.count : held != data.count)
    throwInvalid("{} has changed during the run", data.file.string());
  std::ifstream stream(data.file, std::ios::binary);
  Bytes values = isNpy(data.file) ? readNpyData(stream, readNpyHeader(stream))
                                  : readFile(data.file, kMostArgumentMegabytes);
  if (values.size() != held * type.bytes()) values = withPadding(values, type);
  values.resize(data.count * type.bytes());
  return values;
}

Bits generated(const Data& data, const Scalar& scalar, uint64_t nth) {
  const Number& first = data.first;
  const Number& second = data.second;
  if (data.origin == Data::Origin::ramp) {
    return scalar.isReal() ? scalar.nearest(first.real + static_cast<double>(nth) * second.real)
                           : scalar.wrapped(first.whole + nth * second.whole);
  }
  const uint64_t random = splitMix64(data.seed, nth);
  if (!scalar.isReal()) return scalar.wrapped(first.whole + random % (second.whole - first.whole + 1));
  return scalar.nearest(first.real +
                        static_cast<double>(random >> 11) * 0x1p-53 * (second.real - first.real));
}

}  // namespace

Number numberOf(const TomlItem& item, const Scalar& scalar) {
  const auto whole = wholeOf(item);
  if (!scalar.isReal()) {
    if (whole && *whole >= scalar.lowest() && *whole <= scalar.highest()) return {.whole = *whole};
    throwInvalid("{} is out of range for {}, which holds whole numbers from {} to {}", shownItem(item),
                 scalar.name, scalar.lowest(), scalar.highest());
  }
  const auto* written = std::get_if<double>(&item.value);
  if (written == nullptr && !whole)
    throwInvalid("\"{}\" is text; write a number without quotes", shownItem(item));
  const double real = written != nullptr ? *written : static_cast<double>(*whole);
  if (std::isfinite(real) && !std::isfinite(scalar.real(scalar.nearest(real))))
    throwInvalid("{} is out of range for {}", shownItem(item), scalar.name);
  return {.real = real};
}

Bits bitsOf(Number number, const Scalar& scalar) {
  return scalar.isReal() ? scalar.nearest(number.real) : scalar.wrapped(number.whole);
}

uint64_t elementsIn(const std::vector<uint64_t>& shape, const Type& type) {
  const uint64_t values = std::accumulate(shape.begin(), shape.end(), uint64_t{1}, std::multiplies());
  if (values == 0) throwInvalid("it holds no value");
  if ((shape.empty() ? 1 : shape.back()) % type.width == 0) return values / type.width;
  const auto held = shape.size() > 1 ? fmt::format("the shape ({}) does", fmt::join(shape, ", "))
                                     : counted(values, "value") + " would";
  throwInvalid("{} not make whole elements of {}, which has {} values", held, type.name, type.width);
}

Data describeFile(const fs::path& file, const Type& type) {
  std::error_code error;
  const uint64_t bytes = fs::file_size(file, error);
  if (error) throw std::system_error(error, "cannot read " + file.string());
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw std::system_error(errno, std::generic_category(), "cannot read " + file.string());
  Data data{.origin = Data::Origin::file, .count = bytes / type.bytes(), .file = fs::absolute(file)};
  try {
    if (isNpy(file)) {
      data.shape = valueShape(readNpyHeader(stream), type);
      auto unpadded = data.shape;
      if (holdsPadding(unpadded, type)) unpadded.back() = type.width;
      data.count = elementsIn(unpadded, type);
    } else if (globMatchesAnyCase("*.npz", file) || globMatchesAnyCase("*.csv", file) ||
               globMatchesAnyCase("*.txt", file)) {
      throwInvalid("only .npy files and raw bytes are read; write it with numpy.save");
    } else if (bytes == 0 || bytes % type.bytes() != 0) {
      throwInvalid("its {} bytes do not make whole elements of {}, which has {}", bytes, type.name,
                   type.bytes());
    }
  } catch (const std::invalid_argument& cause) {
    throwInvalid("cannot use {}: {}", file.string(), cause.what());
  }
  return data;
}

Bytes load(const Data& data, const Type& type) {
  if (data.origin == Data::Origin::listed) return data.bytes;
  if (data.origin == Data::Origin::borrowed)
    return {reinterpret_cast<const char*>(data.borrowed.data()), data.borrowed.size()};
  if (data.origin == Data::Origin::file) return loadFile(data, type);
  Bytes values(data.count * type.bytes(), '\0');
  if (data.origin == Data::Origin::fill) {
    if (data.bytes.find_first_not_of('\0') == Bytes::npos) return values;
    for (size_t at = 0; at < values.size(); at += data.bytes.size())
      std::memcpy(&values[at], data.bytes.data(), data.bytes.size());
  } else if (data.isGiven()) {
    for (uint64_t nth = 0; nth < data.count * type.width; ++nth)
      type.set(values, nth, generated(data, type.scalar, nth));
  }
  return values;
}

Bytes loadRecorded(const fs::path& file) {
  Bytes output = readFile(file, kMostArgumentMegabytes);
  if (digest(output) != file.stem().string())
    throwInvalid("the recorded output {} is damaged", file.string());
  return output;
}

}  // namespace clgate::casefile
