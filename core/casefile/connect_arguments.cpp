// Settles what depends on several of a case's arguments, or on its launches.
#include "core/casefile/readers.hpp"
#include "core/system/text.hpp"

namespace clgate::casefile {
namespace {

constexpr uint64_t kMostSeriesLength = 10'000'000;

void connectPart(KernelCase& made, size_t index, const std::vector<Keys>& allKeys) {
  const Keys& keys = allKeys[index];
  Argument& part = made.arguments[index];
  const size_t owner = indexOfArgument(made, keys.text("part_of"), keys, "part_of");
  Argument& whole = made.arguments[owner];
  if (whole.kind != Kind::buffer || whole.isNull || allKeys[owner].has("part_of"))
    keys.reject("part_of", "\"{}\" must be a buffer with memory of its own", whole.name);
  if (part.kind == Kind::image && whole.svm != Svm::none)
    keys.reject("part_of", "an image cannot be part of SVM");
  if (Wide{part.origin} + part.bytes() > whole.bytes()) {
    keys.reject("part_of", "{} bytes from byte {} on end past the {} of \"{}\"", part.bytes(), part.origin,
                whole.bytes(), whole.name);
  }
  part.whole = owner;
  whole.hasParts = true;
}

void connectSeries(KernelCase& made, size_t index, const Keys& keys) {
  Argument& scalar = made.arguments[index];
  uint64_t launches = 0;
  for (const Step& step : made.steps)
    launches += std::ranges::count(step.arguments, index) > 0 ? step.repeat : 0;
  if (launches == 0 || launches > kMostSeriesLength)
    keys.reject("scalar", "a scalar that changes must be given to 1 to {} launches", kMostSeriesLength);
  if (scalar.initial.origin == Data::Origin::listed && scalar.initial.count != launches) {
    keys.reject("values", R"("values" has {}, and needs one for each of the {} launches that are given it)",
                counted(scalar.initial.count, "element"), launches);
  }
  scalar.initial.count = launches;
  checkRamp(scalar, keys);
}

}  // namespace

size_t indexOfArgument(const KernelCase& made, const std::string& wanted, const Keys& keys, const char* key) {
  Words names;
  for (const Argument& argument : made.arguments) names.emplace_back(argument.name);
  const auto found = std::ranges::find(names, wanted);
  if (found == names.end()) keys.at(key, [&] { rejectChoice(wanted, "argument name", names); });
  return found - names.begin();
}

void connectArguments(KernelCase& made, const std::vector<Keys>& keys, Problems& problems) {
  for (size_t index = 0; index < keys.size(); ++index) {
    if (keys[index].has("part_of")) problems.attempt([&] { connectPart(made, index, keys); });
    if (made.arguments[index].isSeries) problems.attempt([&] { connectSeries(made, index, keys[index]); });
  }
}

}  // namespace clgate::casefile
