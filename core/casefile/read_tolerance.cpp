// Reads the keys that say how an output is compared.
#include "core/casefile/readers.hpp"
#include "core/system/text.hpp"

namespace clgate::casefile {
namespace {

void readOrder(Argument& made, const Keys& keys) {
  const std::string order = keys.text("order", "fixed");
  if (order != "fixed" && order != "any") keys.reject("order", R"("order" is "fixed" or "any")");
  if (order == "fixed" && keys.has("record")) keys.reject("record", R"("record" needs order = "any")");
  if (order == "any") made.tolerance.unorderedRecord = keys.of("record").whole("record", 1, 1, INT32_MAX);
}

void readCheckedPart(Argument& made, const Keys& keys) {
  const auto part = keys.axes("checked", 0);
  if (keys.has("checked") && (part.size() != 2 || part[1] == 0))
    keys.reject("checked", R"("checked" is the first element that is compared and their count, as [0, 8])");
  if (part.empty()) return;
  made.firstChecked = part[0];
  made.checkedCount = part[1];
}

}  // namespace

void readTolerance(Argument& made, const Keys& keys) {
  if (!made.isMemory()) return;
  for (const auto key : keys.given(kToleranceKeys)) {
    if (keys.given(kExpectKeys).empty()) keys.reject(key, R"("{}" needs "expect" or "expect_file")", key);
  }
  const auto within = [&](const char* key, double most) { return keys.of(key).number(key, 0, 0, most); };
  made.tolerance = {within("ulp", 1e15), within("absolute", 1e300), within("relative", 1), within("norm", 1),
                    within("outliers", 0.5)};
  readOrder(made, keys);
  readCheckedPart(made, keys);
  if (made.tolerance.ulp > 0 && !made.type.scalar.isReal())
    keys.reject("ulp", R"({} holds whole numbers, so give "absolute" in place of "ulp")", made.type.name);
}

void checkComparedElements(const Argument& made, const Keys& keys) {
  const uint64_t compared = made.checkedBytes() / made.type.bytes();
  if (made.firstChecked + compared > made.count)
    keys.reject("checked", "\"checked\" ends past the last of {}", counted(made.count, "element"));
  if (made.checkedCount > 0 && made.expected.isGiven() && made.expected.count != compared) {
    keys.reject(keys.given(kExpectKeys).at(0), R"("{}" has {}, and "checked" has {})",
                keys.given(kExpectKeys).at(0), counted(made.expected.count, "element"), compared);
  }
  if (const size_t record = made.tolerance.unorderedRecord; record > 0 && compared % record != 0)
    keys.reject("record", "\"record\" does not go evenly into {}", counted(compared, "element"));
}

}  // namespace clgate::casefile
