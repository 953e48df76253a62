// Every valid sampler, from both functions, tells its state and samples by it.
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::context_cases {
namespace {

struct SamplerState {
  std::string name;
  cl_addressing_mode addressing;
  cl_filter_mode filter;
  cl_bool normalized;
};

std::vector<SamplerState> samplerStates() {
  std::vector<SamplerState> states;
  for (const auto& [name, mode] : {std::pair<std::string, cl_uint>{"none", CL_ADDRESS_NONE},
                                   {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                                   {"clamp", CL_ADDRESS_CLAMP},
                                   {"repeat", CL_ADDRESS_REPEAT},
                                   {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}}) {
    states.push_back({name + "/nearest/normalized", mode, CL_FILTER_NEAREST, CL_TRUE});
    states.push_back({name + "/linear/normalized", mode, CL_FILTER_LINEAR, CL_TRUE});
    if (mode == CL_ADDRESS_REPEAT || mode == CL_ADDRESS_MIRRORED_REPEAT) continue;
    states.push_back({name + "/nearest/pixels", mode, CL_FILTER_NEAREST, CL_FALSE});
    states.push_back({name + "/linear/pixels", mode, CL_FILTER_LINEAR, CL_FALSE});
  }
  return states;
}

constexpr int kPictureSide = 4;

// -1 for the border.
int addressed(int at, cl_addressing_mode mode) {
  const int inPeriod = (at % (2 * kPictureSide) + 2 * kPictureSide) % (2 * kPictureSide);
  if (mode == CL_ADDRESS_REPEAT) return inPeriod % kPictureSide;
  if (mode == CL_ADDRESS_MIRRORED_REPEAT) return std::min(inPeriod, 2 * kPictureSide - 1 - inPeriod);
  const int nearest = std::clamp(at, 0, kPictureSide - 1);
  return mode == CL_ADDRESS_CLAMP && nearest != at ? -1 : nearest;
}

// The picture's pixels count from 1.
double sampled(const SamplerState& state, double x, double y) {
  const auto pixel = [&](double column, double line) {
    const int i = addressed(static_cast<int>(std::floor(column)), state.addressing);
    const int j = addressed(static_cast<int>(std::floor(line)), state.addressing);
    return i < 0 || j < 0 ? 0 : 1 + j * kPictureSide + i;
  };
  if (state.filter == CL_FILTER_NEAREST) return pixel(x, y);
  const double right = x - 0.5 - std::floor(x - 0.5);
  const double down = y - 0.5 - std::floor(y - 0.5);
  return std::lerp(std::lerp(pixel(x - 0.5, y - 0.5), pixel(x + 0.5, y - 0.5), right),
                   std::lerp(pixel(x - 0.5, y + 0.5), pixel(x + 0.5, y + 0.5), right), down);
}

void expectSamples(const cl::Sampler& made, const SamplerState& state) {
  Image<cl_float> picture{{CL_RGBA, CL_FLOAT}, kPictureSide, kPictureSide, {}};
  for (int i = 1; i <= kPictureSide * kPictureSide; ++i) picture.values.insert(picture.values.end(), 4, i);
  // A quarter of a pixel from every edge and centre. Without an addressing mode, the outside is undefined.
  const auto along = state.addressing == CL_ADDRESS_NONE
                         ? std::vector{0.75F, 1.25F, 1.75F, 2.25F, 2.75F, 3.25F}
                         : std::vector{-5.25F, -0.25F, 1.25F, 2.75F, 3.75F, 6.25F};
  const float scale = state.normalized != 0 ? 1.0F / kPictureSide : 1;
  std::vector<cl_float> points;
  for (const float y : along) {
    for (const float x : along) points.insert(points.end(), {x * scale, y * scale});
  }
  auto out = poisoned<cl_float>(points.size() / 2);
  kernel("context/sample.cl")
      .global(out.size())
      .run(out, std::as_const(points), std::as_const(picture), made);
  // The specification gives filtering no precision. A wrong pixel or weight is off by far more.
  EXPECT_THAT(
      out,
      HasValues([&](size_t i) { return sampled(state, along[i % along.size()], along[i / along.size()]); },
                "sample", state.filter == CL_FILTER_LINEAR ? 0.1 : 0));
}

void expectSampler(cl_sampler created, const SamplerState& state,
                   const std::vector<cl_sampler_properties>& list) {
  const cl::Sampler made(must(created));
  const Info info(clGetSamplerInfo, made());
  info.expect<cl_context>(CLGATE_INFO(CL_SAMPLER_CONTEXT), context()());
  info.expect<cl_bool>(CLGATE_INFO(CL_SAMPLER_NORMALIZED_COORDS), state.normalized);
  info.expect<cl_addressing_mode>(CLGATE_INFO(CL_SAMPLER_ADDRESSING_MODE), state.addressing);
  info.expect<cl_filter_mode>(CLGATE_INFO(CL_SAMPLER_FILTER_MODE), state.filter);
  EXPECT_THAT(info.value<cl_uint>(CLGATE_INFO(CL_SAMPLER_REFERENCE_COUNT)),
              OrFail(Gt(0U), "a sampler has no reference"));
  if (runtimeVersion() >= 300) info.expectList(CLGATE_INFO(CL_SAMPLER_PROPERTIES), list);
  expectSamples(made, state);
}

CLGATE_SUITE(Samplers, TableCase<SamplerState>, Matrix("context/sampler/{case}/{row}").rows(samplerStates()));

TEST_P(Samplers, FromArguments) {
  require("images");
  expectSampler(clCreateSampler(context()(), row().normalized, row().addressing, row().filter, nullptr),
                row(), {});
}

TEST_P(Samplers, FromList) {
  require("images");
  const std::vector<cl_sampler_properties> list{CL_SAMPLER_FILTER_MODE,
                                                row().filter,
                                                CL_SAMPLER_NORMALIZED_COORDS,
                                                row().normalized,
                                                CL_SAMPLER_ADDRESSING_MODE,
                                                row().addressing,
                                                0};
  expectSampler(clCreateSamplerWithProperties(context()(), list.data(), nullptr), row(), list);
}

CLGATE_SUITE(SamplerDefaults, Case, Matrix("context/sampler/defaults/{case}"));

const SamplerState kDefaultSampler{"", CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, CL_TRUE};

TEST_P(SamplerDefaults, NoList) {
  require("images");
  expectSampler(clCreateSamplerWithProperties(context()(), nullptr, nullptr), kDefaultSampler, {});
}

TEST_P(SamplerDefaults, EmptyList) {
  require("images");
  const std::vector<cl_sampler_properties> list{0};
  expectSampler(clCreateSamplerWithProperties(context()(), list.data(), nullptr), kDefaultSampler, list);
}

}  // namespace
}  // namespace clgate::context_cases
