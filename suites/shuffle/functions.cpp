// shuffle and shuffle2 from each width to each, and vec_step.
#include "fixtures/tables/whole_vector.hpp"

namespace clgate::shuffle_cases {
namespace {

// Compilers turn a shuffle with a constant mask into other instructions. This one has bits to ignore.
constexpr Bits constantMask(int lane) { return 13 * lane + 3; }

std::vector<VectorForm> shuffleForms(const Scalar& type, int sources) {
  const std::string function = sources == 1 ? "shuffle" : "shuffle2";
  const std::string start = fmt::format("r = {}({}, ", function, sources == 1 ? "a" : "a, b");
  std::vector<VectorForm> forms;
  for (const int from : {2, 4, 8, 16}) {
    const auto picked = [=](const Lanes& in, Bits mask) {
      return (mask / from % sources == 0 ? in.a : in.b)[mask % from];
    };
    for (const int to : {2, 4, 8, 16}) {
      forms.push_back({fmt::format("{} to {} lanes", function, to), start + "mask);", from, to,
                       [=](const Lanes& in, int lane) { return picked(in, in.mask[lane]); }});
    }
    std::vector<Bits> constants;
    for (int lane = 0; lane < from; ++lane) constants.push_back(constantMask(lane));
    forms.push_back(
        {function + " with a constant mask",
         fmt::format("{}({})({}));", start, unsignedOf(type).vector(from), fmt::join(constants, ", ")), from,
         from, [=](const Lanes& in, int lane) { return picked(in, constantMask(lane)); }});
  }
  return forms;
}

std::vector<VectorForm> sizeForms(const Scalar& type) {
  std::vector<VectorForm> forms;
  for (const int width : {1, 2, 3, 4, 8, 16}) {
    const Bits step = width == 3 ? 4 : width;
    forms.push_back({"vec_step and sizeof",
                     fmt::format("r = (int4)(vec_step(a), vec_step({0}), (int)sizeof(a), (int)sizeof({0}));",
                                 type.vector(width)),
                     width, 4,
                     [=](const Lanes&, int lane) { return lane < 2 ? step : step * type.bytes(); }});
  }
  return forms;
}

KernelTable shuffleTable() {
  KernelTable table;
  for (const Scalar& type : kScalarTypes) {
    const char* family = type.bits < 32 ? "narrow_lanes" : "lanes";
    const auto add = [&](const TableKernel& generated) {
      addKernel(table, family, {type}, {.preamble = kNoVectorizing}, generated);
    };
    add(wholeVector(rowName("shuffle", type), type, type, [=] { return shuffleForms(type, 1); }));
    add(wholeVector(rowName("shuffle2", type), type, type, [=] { return shuffleForms(type, 2); }));
    add(wholeVector(rowName("vec_step", type), type, kInt, [=] { return sizeForms(type); }));
  }
  return table;
}

CLGATE_SUITE(Shuffles, KernelTableCase, kernelTable("shuffle", shuffleTable()));
TEST_P(Shuffles, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::shuffle_cases
