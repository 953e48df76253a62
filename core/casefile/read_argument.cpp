// Reads one [[arg]] table.
#include <fmt/ranges.h>

#include "core/casefile/read_data.hpp"
#include "core/casefile/readers.hpp"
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
      problems_.attempt([&] { readTolerance(made_, keys_); });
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
      data_.checkLimit("count", count);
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
    data_.checkLimit("size", pixels);
    made_.count = static_cast<uint64_t>(pixels);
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
      made_.initial = data_.inFile(key);
      made_.initial.isPadded = keys_.of("padded").flag("padded");
    } else if (key == "seed") {
      made_.initial = data_.seededData();
    } else if (key == "start") {
      made_.initial = {.origin = Origin::ramp,
                       .first = data_.single("start", scalar, {}),
                       .second = data_.single("step", scalar.isReal() ? kDouble : kLong, {1, 1})};
    } else if (!key.empty()) {
      made_.initial = data_.listed(key);
    } else if (made_.kind == Kind::scalar) {
      keys_.reject("scalar", "a scalar needs a \"value\"");
    }
  }

  void readExpected() {
    const auto key = oneOf(kExpectKeys);
    if (key == "expect_file") made_.expected = data_.inFile(key);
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
    made_.expected = data_.listed(key);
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
    checkComparedElements(made_, keys_);
  }

  const Keys keys_;
  const fs::path folder_;
  Problems& problems_;
  Argument made_;
  const DataReader data_{keys_, folder_, made_.type, problems_};
};

}  // namespace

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
