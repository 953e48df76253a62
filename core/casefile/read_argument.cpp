// Reads one [[arg]] table.
#include <fmt/ranges.h>

#include <cmath>

#include "core/casefile/readers.hpp"
#include "core/system/hex.hpp"
#include "core/system/text.hpp"

namespace clgate::casefile {
namespace {

using Origin = Data::Origin;

Words joinedWords(const std::vector<Words>& groups) {
  Words all;
  for (const Words& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

const Words kKindKeys(kKindNames.begin(), kKindNames.end());
const Words kOriginKeys{"values", "value", "file", "fill", "seed", "start"};
const Words kExpectKeys{"expect", "expect_file"};
const Words kToleranceKeys{"ulp", "absolute", "relative", "norm", "outliers", "order", "record", "checked"};
const Words kPartKeys{"part_of", "origin"};
const Words kMemoryKeys = joinedWords(
    {{"values", "file", "fill", "seed", "min", "max", "start", "step"}, kExpectKeys, kToleranceKeys});
// In the order of Kind.
const std::vector<Words> kKeysOfKind{
    joinedWords({{"count", "cast", "null", "svm", "padded"}, kPartKeys, kMemoryKeys}),
    {"value", "file", "values", "start", "step"},
    {"count"},
    joinedWords({{"format", "size"}, kPartKeys, kMemoryKeys}),
    {"filter", "normalized"}};

Bytes bytesOfHexText(std::string digits) {
  std::erase_if(digits, [](unsigned char letter) { return std::isspace(letter) != 0; });
  if (digits.empty() || digits.size() % 2 != 0 ||
      digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
    throwInvalid("bytes in quotes are pairs of hexadecimal digits, such as \"0100 803f\"");
  return bytesOfHex(digits);
}

class ArgumentReader {
 public:
  ArgumentReader(Keys keys, fs::path folder, Problems& problems)
      : keys_(std::move(keys)), folder_(std::move(folder)), problems_(problems) {}

  Argument read() {
    if (!problems_.attempt([&] { readKind(); })) return made_;
    rejectOtherKinds();
    if (made_.kind == Kind::sampler) {
      readSampler();
    } else if (problems_.attempt([&] {
                 readType();
                 readPlace();
               }) &&
               !made_.isNull) {
      bool isSound = problems_.attempt([&] { readInitial(); });
      isSound = problems_.attempt([&] { readExpected(); }) && isSound;
      // Without its data, an image may lack its size too.
      if (isSound || !keys_.given({"size", "count"}).empty())
        isSound = problems_.attempt([&] { readSize(); }) && isSound;
      problems_.attempt([&] { readTolerance(); });
      if (isSound) problems_.attempt([&] { settleCount(); });
    }
    return made_;
  }

 private:
  const char* kindKey() const { return kKindNames.at(static_cast<size_t>(made_.kind)); }
  const Words& ownKeys() const { return kKeysOfKind.at(static_cast<size_t>(made_.kind)); }

  // Empty where none is given.
  std::string_view oneOf(const Words& choices) const {
    Words given = keys_.given(choices);
    std::erase_if(given, [&](auto key) { return std::ranges::count(ownKeys(), key) == 0; });
    if (given.size() > 1) keys_.reject(given[1], "give only one of \"{}\"", fmt::join(given, "\" and \""));
    return given.empty() ? "" : given.front();
  }

  template <class Row>
  Row choice(const char* key, const std::vector<Row>& rows, const char* what,
             const char* fallback = nullptr) const {
    const std::string text = keys_.text(key, fallback);
    return keys_.at(key, [&] { return chosen(rows, text, what); });
  }

  void readKind() {
    const Words given = keys_.given(kKindKeys);
    if (given.size() != 1)
      keys_.reject("", "an argument has exactly one of the keys {}", fmt::join(kKindKeys, ", "));
    made_.kind = static_cast<Kind>(std::ranges::find(kKindKeys, given[0]) - kKindKeys.begin());
  }

  void rejectOtherKinds() {
    for (const auto key : keys_.given(joinedWords(kKeysOfKind))) {
      if (std::ranges::count(ownKeys(), key) > 0) continue;
      problems_.add(fmt::format(R"({}: "{}" does not go with "{}"; the nearest valid key is "{}")",
                                keys_.where(key), key, kindKey(), nearest(key, ownKeys())));
    }
  }

  void readSampler() {
    problems_.attempt([&] { made_.filter = choice("filter", kFilterModes, "filter", "nearest").code; });
    problems_.attempt([&] {
      made_.addressing = choice("sampler", kAddressingModes, "addressing mode").code;
      made_.normalized = keys_.of("normalized").flag("normalized");
      if (!made_.normalized &&
          (made_.addressing == CL_ADDRESS_REPEAT || made_.addressing == CL_ADDRESS_MIRRORED_REPEAT))
        keys_.reject("sampler", "a sampler that repeats needs normalized = true");
    });
  }

  void readType() {
    const char* key = made_.kind == Kind::image ? "format" : kindKey();
    const std::string text = keys_.text(key);
    made_.type =
        keys_.at(key, [&] { return made_.kind == Kind::image ? parseImageFormat(text) : parseType(text); });
  }

  // The argument that `part_of` names is looked up with the whole case at hand.
  void readPlace() {
    if (!made_.isMemory()) return;
    made_.isCast = keys_.of("cast").flag("cast");
    made_.isNull = keys_.of("null").flag("null");
    made_.origin = keys_.of("origin").whole("origin", 0, 0, INT64_MAX);
    if (keys_.has("svm")) made_.svm = keys_.at("svm", [&] { return fromName<Svm>(keys_.text("svm")); });
    if (keys_.has("origin") && !keys_.has("part_of")) keys_.reject("origin", R"("origin" needs "part_of")");
    if (keys_.has("padded") && !(keys_.has("file") && keys_.has("count")))
      keys_.reject("padded", R"("padded" needs "file" and "count")");
    if (!made_.isNull && !keys_.has("part_of")) return;
    for (const auto key :
         keys_.given(joinedWords({kMemoryKeys, {"svm"}, made_.isNull ? kPartKeys : Words{}}))) {
      keys_.reject(key, "\"{}\" does not go with {}", key,
                   made_.isNull ? "a null buffer" : R"("part_of"; give it to the whole buffer)");
    }
  }

  void checkLimit(std::string_view key, Wide count) const {
    if (count * made_.type.bytes() <= Wide{kMostArgumentMegabytes} << 20) return;
    keys_.reject(key, "{} elements of {} are more than the limit of {} MB for an argument", count,
                 made_.type.name, kMostArgumentMegabytes);
  }

  // Empty where no array has an axis for each of the image's.
  std::vector<size_t> sizeOfImageData() const {
    for (const Data* data : {&made_.initial, &made_.expected}) {
      auto shape = data->shape;
      if (data->origin == Origin::fill) continue;
      if (made_.type.width > 1 && !shape.empty()) shape.pop_back();
      if (shape.size() == made_.image.axes) return {shape.rbegin(), shape.rend()};
    }
    return {};
  }

  void readSize() {
    if (made_.kind != Kind::image) {
      const int64_t count = keys_.of("count").whole("count", 0, 1, INT64_MAX);
      checkLimit("count", count);
      made_.count = count;
      return;
    }
    std::vector types(kImageTypes.begin(), kImageTypes.end());
    std::erase_if(types, [](const ImageType& type) { return type.name == k2dFromBuffer.name; });
    made_.image = choice("image", types, "kind of image");
    if (keys_.has("part_of") && !made_.image.fromBuffer)
      keys_.reject("part_of", "of the images, only a 1d_buffer can be part of a buffer");
    made_.size = keys_.has("size") ? keys_.axes("size", 1) : sizeOfImageData();
    if (made_.size.size() != made_.image.axes)
      keys_.reject("size", "a {} image needs a \"size\" of {}, the width first", made_.image.name,
                   counted(made_.image.axes, "number"));
    Wide pixels = 1;
    for (const size_t side : made_.size) pixels *= side;
    checkLimit("size", pixels);
    made_.count = static_cast<uint64_t>(pixels);
  }

  Number number(std::string_view key, const TomlItem& item, const Scalar& scalar) const {
    try {
      return numberOf(item, scalar);
    } catch (const std::invalid_argument& error) {
      keys_.of(key).reject(item, fmt::format("\"{}\": {}", key, error.what()));
    }
  }

  Number single(const char* key, const Scalar& scalar, Number fallback) const {
    if (!keys_.has(key)) return fallback;
    const TomlItems list = keys_.of(key).items(key);
    if (!list.shape.empty()) keys_.reject(key, "\"{}\" must be one number", key);
    return number(key, list.items.front(), scalar);
  }

  Data listed(std::string_view key) const {
    const Type& type = made_.type;
    TomlItems list = keys_.of(key).items(key);
    Data data{.origin = key == "fill" ? Origin::fill : Origin::listed};
    const auto* text = list.shape.empty() ? std::get_if<std::string>(&list.items.front().value) : nullptr;
    if (text != nullptr && type.isBytes()) {
      data.bytes = keys_.at(key, [&] { return bytesOfHexText(*text); });
      data.count = data.bytes.size();
      return data;
    }
    if (key == "fill" && list.shape.empty())
      list = {std::vector(type.width, list.items.front()), {type.width}};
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

  Data inFile(std::string_view key) const {
    const fs::path file = folder_ / keys_.text(key);
    Data data = keys_.at(key, [&] { return describeFile(file, made_.type); });
    checkLimit(key, data.count);
    return data;
  }

  Data seededData() const {
    const Scalar& scalar = made_.type.scalar;
    Data data{
        .origin = Origin::seeded,
        .seed = static_cast<uint64_t>(single("seed", kUlong, {}).whole),
        .first = single("min", scalar, scalar.isReal() ? Number{} : Number{scalar.lowest()}),
        .second = single("max", scalar, scalar.isReal() ? Number{.real = 1} : Number{scalar.highest()})};
    const double span = data.second.real - data.first.real;
    if (data.first.whole > data.second.whole || span < 0 || !std::isfinite(span))
      keys_.reject(keys_.has("min") ? "min" : "max",
                   R"("min" must not be above "max", and the range must be finite)");
    return data;
  }

  void readInitial() {
    const auto key = oneOf(kOriginKeys);
    const Scalar& scalar = made_.type.scalar;
    for (const auto detail : keys_.given({"min", "max", "step"})) {
      const char* owner = detail == "step" ? "start" : "seed";
      if (key != owner) keys_.reject(detail, R"("{}" needs "{}")", detail, owner);
    }
    made_.isSeries = made_.kind == Kind::scalar && (key == "values" || key == "start");
    if (made_.isSeries && made_.type.isBytes())
      keys_.reject(key, "only a number or a vector can change with each launch");
    if (key == "file") {
      made_.initial = inFile(key);
      made_.initial.isPadded = keys_.of("padded").flag("padded");
    } else if (key == "seed") {
      made_.initial = seededData();
    } else if (key == "start") {
      made_.initial = {.origin = Origin::ramp,
                       .first = single("start", scalar, {}),
                       .second = single("step", scalar.isReal() ? kDouble : kLong, {1, 1})};
    } else if (!key.empty()) {
      made_.initial = listed(key);
    } else if (made_.kind == Kind::scalar) {
      keys_.reject("scalar", "a scalar needs a \"value\"");
    }
  }

  void readExpected() {
    const auto key = oneOf(kExpectKeys);
    if (key == "expect_file") made_.expected = inFile(key);
    if (key != "expect") return;
    const TomlItems list = keys_.of(key).items(key);
    const auto* text = list.shape.empty() ? std::get_if<std::string>(&list.items.front().value) : nullptr;
    made_.isRecorded = text != nullptr && *text == "baseline";
    made_.staysUnchanged = text != nullptr && *text == "unchanged";
    if (made_.staysUnchanged && keys_.given(kOriginKeys).empty())
      keys_.reject(key, R"(expect = "unchanged" needs data, such as "values" or "file")");
    if (made_.isRecorded || made_.staysUnchanged) return;
    if (text != nullptr && !made_.type.isBytes())
      keys_.reject(
          key,
          R"("expect" is a list of values, "baseline" or "unchanged"; a file is given as "expect_file")");
    made_.expected = listed(key);
  }

  void readTolerance() {
    if (!made_.isMemory()) return;
    for (const auto key : keys_.given(kToleranceKeys)) {
      if (keys_.given(kExpectKeys).empty()) keys_.reject(key, R"("{}" needs "expect" or "expect_file")", key);
    }
    const auto within = [&](const char* key, double most) { return keys_.of(key).number(key, 0, 0, most); };
    made_.tolerance = {within("ulp", 1e15), within("absolute", 1e300), within("relative", 1),
                       within("norm", 1), within("outliers", 0.5)};
    readOrder();
    readCheckedPart();
    if (made_.tolerance.ulp > 0 && !made_.type.scalar.isReal())
      keys_.reject("ulp", R"({} holds whole numbers, so give "absolute" in place of "ulp")", made_.type.name);
  }

  void readOrder() {
    const std::string order = keys_.text("order", "fixed");
    if (order != "fixed" && order != "any") keys_.reject("order", R"("order" is "fixed" or "any")");
    if (order == "fixed" && keys_.has("record")) keys_.reject("record", R"("record" needs order = "any")");
    if (order == "any") made_.tolerance.unorderedRecord = keys_.of("record").whole("record", 1, 1, INT32_MAX);
  }

  void readCheckedPart() {
    const auto part = keys_.axes("checked", 0);
    if (keys_.has("checked") && (part.size() != 2 || part[1] == 0))
      keys_.reject("checked",
                   R"("checked" is the first element that is compared and their count, as [0, 8])");
    if (part.empty()) return;
    made_.firstChecked = part[0];
    made_.checkedCount = part[1];
  }

  void checkComparedElements() const {
    const uint64_t compared = made_.checkedBytes() / made_.type.bytes();
    if (made_.firstChecked + compared > made_.count)
      keys_.reject("checked", "\"checked\" ends past the last of {}", counted(made_.count, "element"));
    if (made_.checkedCount > 0 && made_.expected.isGiven() && made_.expected.count != compared) {
      keys_.reject(oneOf(kExpectKeys), R"("{}" has {}, and "checked" has {})", oneOf(kExpectKeys),
                   counted(made_.expected.count, "element"), compared);
    }
    if (const size_t record = made_.tolerance.unorderedRecord; record > 0 && compared % record != 0)
      keys_.reject("record", "\"record\" does not go evenly into {}", counted(compared, "element"));
  }

  // Rows and columns that are swapped have the right count.
  void checkImageShape(std::string_view key, const Data& data) const {
    std::vector<uint64_t> wanted(made_.size.rbegin(), made_.size.rend());
    if (made_.type.width > 1) wanted.push_back(made_.type.width);
    auto sides = wanted;
    auto given = data.shape;
    std::erase(sides, 1);
    std::erase(given, 1);
    const bool listsPixels = given.size() == 2 && made_.type.width > 1 && given[1] == made_.type.width;
    if (given.size() <= 1 || given == sides || listsPixels) return;
    keys_.reject(key, "\"{}\" has the shape ({}), and this image needs ({})", key,
                 fmt::join(data.shape, ", "), fmt::join(wanted, ", "));
  }

  void checkGenerator() const {
    const Data& data = made_.initial;
    if (data.origin == Origin::fill && made_.bytes() % data.bytes.size() != 0)
      keys_.reject("fill", "\"fill\" does not go evenly into {}", counted(made_.count, "element"));
    checkRamp(made_, keys_);
  }

  // The first key that tells the count sets it, and the others must agree.
  void settleCount() {
    std::string_view setter = made_.kind == Kind::image ? "size" : "count";
    if (made_.kind == Kind::scalar && !made_.type.isBytes()) {
      made_.count = 1;
      setter = "scalar";
    }
    if (made_.isSeries) return;
    const auto settle = [&](std::string_view key, const Data& data) {
      if (data.origin != Origin::listed && data.origin != Origin::file) return;
      if (made_.kind == Kind::image) checkImageShape(key, data);
      if (made_.count == 0) {
        made_.count = data.count;
        setter = key;
      }
      if (data.count == made_.count || (data.isPadded && data.count < made_.count)) return;
      keys_.reject(key, R"("{}" has {} of {}, and "{}" has {})", key, counted(data.count, "element"),
                   made_.type.name, setter, made_.count);
    };
    problems_.attempt([&] { settle(oneOf(kOriginKeys), made_.initial); });
    if (!keys_.has("checked")) problems_.attempt([&] { settle(oneOf(kExpectKeys), made_.expected); });
    if (made_.count == 0) keys_.reject(kindKey(), "the argument's size is unknown: give a \"count\"");
    made_.initial.count = made_.count;
    checkGenerator();
    checkComparedElements();
  }

  const Keys keys_;
  const fs::path folder_;
  Problems& problems_;
  Argument made_;
};

}  // namespace

void checkRamp(const Argument& argument, const Keys& keys) {
  const Data& data = argument.initial;
  const Scalar& scalar = argument.type.scalar;
  if (data.origin != Origin::ramp) return;
  const uint64_t steps = data.count * argument.type.width - 1;
  const Wide last = data.first.whole + steps * data.second.whole;
  const double lastReal = data.first.real + static_cast<double>(steps) * data.second.real;
  if (scalar.isReal() ? !std::isfinite(scalar.real(scalar.nearest(lastReal)))
                      : last < scalar.lowest() || last > scalar.highest())
    keys.reject("start", "the last of these {} values is out of range for {}", steps + 1, scalar.name);
}

Keys changedArgument(const Keys& original, const TomlTable& change) {
  const Keys changed(change);
  Words dropped;
  const auto dropFor = [&](const Words& causes, const Words& others) {
    if (!changed.given(causes).empty()) dropped = joinedWords({dropped, others});
  };
  dropFor(kKindKeys, kKindKeys);
  dropFor(kOriginKeys, kOriginKeys);
  dropFor(kExpectKeys, kExpectKeys);
  dropFor({"values", "file"}, {"count"});
  dropFor(kOriginKeys, {"padded"});
  dropFor({"values", "file", "fill", "start"}, {"min", "max"});
  dropFor({"value", "values", "file", "fill", "seed"}, {"step"});
  return original.under(change, dropped);
}

Argument readArgument(const Keys& keys, const fs::path& folder, Problems& problems) {
  return ArgumentReader(keys, folder, problems).read();
}

Words argumentKeys() { return joinedWords({{"name"}, kKindKeys, joinedWords(kKeysOfKind)}); }

}  // namespace clgate::casefile
