#include "core/casefile/read_data.hpp"

#include <cmath>

#include "core/casefile/readers.hpp"
#include "core/system/hex.hpp"

namespace clgate::casefile {
namespace {

Bytes bytesOfHexText(std::string digits) {
  std::erase_if(digits, [](unsigned char letter) { return std::isspace(letter) != 0; });
  if (digits.empty() || digits.size() % 2 != 0 ||
      digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
    throwInvalid("bytes in quotes are pairs of hexadecimal digits, such as \"0100 803f\"");
  return bytesOfHex(digits);
}

}  // namespace

void DataReader::checkLimit(std::string_view key, Wide count) const {
  if (count * type_.bytes() <= Wide{kMostArgumentMegabytes} << 20) return;
  keys_.reject(key, "{} elements of {} are more than the limit of {} MB for an argument", count, type_.name,
               kMostArgumentMegabytes);
}

Number DataReader::number(std::string_view key, const TomlItem& item, const Scalar& scalar) const {
  try {
    return numberOf(item, scalar);
  } catch (const std::invalid_argument& error) {
    keys_.of(key).reject(item, fmt::format("\"{}\": {}", key, error.what()));
  }
}

Number DataReader::single(const char* key, const Scalar& scalar, Number fallback) const {
  if (!keys_.has(key)) return fallback;
  const TomlItems list = keys_.of(key).items(key);
  if (!list.shape.empty()) keys_.reject(key, "\"{}\" must be one number", key);
  return number(key, list.items.front(), scalar);
}

Data DataReader::listed(std::string_view key) const {
  const Type& type = type_;
  TomlItems list = keys_.of(key).items(key);
  Data data{.origin = key == "fill" ? Data::Origin::fill : Data::Origin::listed};
  const auto* text = list.shape.empty() ? std::get_if<std::string>(&list.items.front().value) : nullptr;
  if (text != nullptr && type.isBytes()) {
    data.bytes = keys_.at(key, [&] { return bytesOfHexText(*text); });
    data.count = data.bytes.size();
    return data;
  }
  if (key == "fill" && list.shape.empty()) list = {std::vector(type.width, list.items.front()), {type.width}};
  data.shape = list.shape;
  data.count = keys_.at(key, [&] { return elementsIn(list.shape, type); });
  data.bytes.resize(data.count * type.bytes());
  // One problem for each line that has any.
  uint32_t badLine = 0;
  for (size_t nth = 0; nth < list.items.size(); ++nth) {
    const TomlItem& item = list.items[nth];
    const auto store = [&] {
      type.set(data.bytes, nth, bitsOf(number(key, item, type.scalar), type.scalar));
    };
    if (item.line != badLine && !problems_.attempt(store)) badLine = item.line;
  }
  return data;
}

Data DataReader::inFile(std::string_view key) const {
  const fs::path file = folder_ / keys_.text(key);
  Data data = keys_.at(key, [&] { return describeFile(file, type_); });
  checkLimit(key, data.count);
  return data;
}

Data DataReader::seededData() const {
  const Scalar& scalar = type_.scalar;
  Data data{.origin = Data::Origin::seeded,
            .seed = static_cast<uint64_t>(single("seed", kUlong, {}).whole),
            .first = single("min", scalar, scalar.isReal() ? Number{} : Number{scalar.lowest()}),
            .second = single("max", scalar, scalar.isReal() ? Number{.real = 1} : Number{scalar.highest()})};
  const double span = data.second.real - data.first.real;
  if (data.first.whole > data.second.whole || span < 0 || !std::isfinite(span))
    keys_.reject(keys_.has("min") ? "min" : "max",
                 R"("min" must not be above "max", and the range must be finite)");
  return data;
}

void checkRamp(const Argument& argument, const Keys& keys) {
  const Data& data = argument.initial;
  const Scalar& scalar = argument.type.scalar;
  if (data.origin != Data::Origin::ramp) return;
  const uint64_t steps = data.count * argument.type.width - 1;
  const Wide last = data.first.whole + steps * data.second.whole;
  const double lastReal = data.first.real + static_cast<double>(steps) * data.second.real;
  if (scalar.isReal() ? !std::isfinite(scalar.real(scalar.nearest(lastReal)))
                      : last < scalar.lowest() || last > scalar.highest())
    keys.reject("start", "the last of these {} values is out of range for {}", steps + 1, scalar.name);
}

}  // namespace clgate::casefile
