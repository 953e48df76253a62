// Swizzles and vector literals.
#include "fixtures/tables/exact_functions.hpp"
#include "fixtures/tables/whole_vector.hpp"

namespace clgate::operator_cases {
namespace {

using LaneList = std::vector<int>;

LaneList laneRun(int count, int first, int step = 1) {
  LaneList lanes;
  for (int i = 0; i < count; ++i) lanes.push_back(first + i * step);
  return lanes;
}

std::string spelled(const LaneList& lanes, const char* letters) {
  std::string text;
  for (const int lane : lanes) text += letters[lane];
  return text;
}

std::string numbered(const LaneList& lanes) { return "s" + spelled(lanes, "0123456789abcdef"); }

VectorForm readingForm(int width, const std::string& selector, const LaneList& lanes) {
  return {"reading ." + selector, "r = a." + selector + ";", width, static_cast<int>(lanes.size()),
          [=](const Lanes& in, int lane) { return in.a[lanes[lane]]; }};
}

// The lanes take the first lanes of b, and the others must keep their values.
VectorForm writingForm(int width, const std::string& selector, const LaneList& lanes) {
  const auto source = numbered(laneRun(static_cast<int>(lanes.size()), 0));
  return {"writing ." + selector, fmt::format("r = a; r.{} = b.{};", selector, source), width, width,
          [=](const Lanes& in, int lane) {
            const auto found = std::ranges::find(lanes, lane);
            return found == lanes.end() ? in.a[lane] : in.b[found - lanes.begin()];
          }};
}

std::vector<VectorForm> swizzleForms() {
  std::vector<VectorForm> forms;
  for (const int width : vectorWidths()) {
    const auto read = [&](const std::string& selector, const LaneList& lanes) {
      forms.push_back(readingForm(width, selector, lanes));
    };
    const auto write = [&](const std::string& selector, const LaneList& lanes) {
      forms.push_back(writingForm(width, selector, lanes));
    };
    const int half = (width + 1) / 2;
    const LaneList reversed = laneRun(width, width - 1, -1);
    const LaneList repeated{width - 1, 0, 0, width - 1, 1, 1, width / 2, 0};
    read(width <= 4 ? spelled(reversed, "xyzw") : "S" + spelled(reversed, "0123456789ABCDEF"), reversed);
    read(numbered(repeated), repeated);
    write(numbered({width - 1, 0}), {width - 1, 0});
    read("lo", laneRun(half, 0));
    read("even", laneRun(half, 0, 2));
    write("even", laneRun(half, 0, 2));
    if (width == 3) {
      // The second lane of these halves is undefined.
      read("hi.x", {2});
      read("odd.x", {1});
      continue;
    }
    read("hi", laneRun(half, half));
    read("odd", laneRun(half, 1, 2));
    write("hi", laneRun(half, half));
  }
  forms.push_back(readingForm(16, "hi.odd.lo", {9, 11}));
  forms.push_back(writingForm(16, "odd.hi", {9, 11, 13, 15}));
  return forms;
}

// A literal of parts with these widths, which take their lanes from a and b in turn.
VectorForm literalForm(const Scalar& type, const LaneList& parts) {
  std::vector<std::string> texts;
  std::vector<bool> fromB;
  for (const int part : parts) {
    const bool second = texts.size() % 2 == 1;
    texts.push_back((second ? "b." : "a.") + numbered(laneRun(part, static_cast<int>(fromB.size()))));
    fromB.insert(fromB.end(), part, second);
  }
  const auto width = static_cast<int>(fromB.size());
  return {fmt::format("a literal from {} lanes", fmt::join(parts, "+")),
          fmt::format("r = ({})({});", type.vector(width), fmt::join(texts, ", ")), width, width,
          [=](const Lanes& in, int lane) { return (fromB[lane] ? in.b : in.a)[lane]; }};
}

std::vector<VectorForm> literalForms(const Scalar& type) {
  std::vector<VectorForm> forms;
  for (const int width : vectorWidths()) {
    forms.push_back(literalForm(type, LaneList(width, 1)));
    forms.push_back({fmt::format("a literal of {} copies", width),
                     fmt::format("r = ({})(a);", type.vector(width)), 1, width,
                     [](const Lanes& in, int) { return in.a[0]; }});
  }
  for (const LaneList& parts :
       {LaneList{2, 1}, {1, 2}, {2, 2}, {1, 2, 1}, {3, 1}, {1, 3}, {4, 4}, {3, 2, 3}, {8, 8}, {1, 8, 3, 4}}) {
    forms.push_back(literalForm(type, parts));
  }
  if (type.isReal()) return forms;
  forms.push_back({"a bool cast to a vector", fmt::format("r = ({})(bool)(a & 1);", type.vector(4)), 1, 4,
                   [=](const Lanes& in, int) { return (in.a[0] & 1) != 0 ? type.mask() : 0; }});
  return forms;
}

KernelTable componentTable() {
  KernelTable table;
  for (const Scalar& type : kScalarTypes) {
    const auto add = [&](const TableKernel& entry) {
      addKernel(table, "components", {type}, {.preamble = kNoVectorizing}, entry);
    };
    add(wholeVector(rowName("swizzle", type), type, type, swizzleForms));
    add(wholeVector(rowName("literal", type), type, type, [=] { return literalForms(type); }));
  }
  return table;
}

CLGATE_SUITE(VectorComponents, KernelTableCase, kernelTable("operator", componentTable()));
TEST_P(VectorComponents, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::operator_cases
