// Small applications on integers and images, whose results are exact.
#include "fixtures/device/image_formats.hpp"
#include "suites/app/montgomery.hpp"
#include "suites/app/philox.hpp"
#include "suites/app/sha256.hpp"
#include "suites/suite.hpp"

namespace clgate::app {
namespace {

CLGATE_SUITE(ExactApp, Case, Matrix("app/{case}/{path}"));

// Every length up to two blocks and a little, and so every way to pad.
TEST_P(ExactApp, Sha256) {
  constexpr cl_uint kMessages = 132;
  std::vector<cl_uint> starts{0};
  for (cl_uint length = 0; length < kMessages; ++length) starts.push_back(starts.back() + length);
  const auto text = seeded<cl_uchar>(starts.back(), 0, 255);
  auto digests = poisoned<cl_uint>(8 * kMessages);
  kernel("app/sha256.cl").global(kMessages).run(digests, text, std::as_const(starts));
  std::vector<cl_uint> expected;
  for (size_t i = 0; i < kMessages; ++i) {
    std::ranges::copy(sha256({text.begin() + starts[i], text.begin() + starts[i + 1]}),
                      std::back_inserter(expected));
  }
  EXPECT_THAT(digests, HasValues(expected));
}

// Seeded words, after `edge` zeros and as many words of ones.
std::vector<cl_uint> wordsAfterEdges(size_t count, size_t edge) {
  auto words = seeded<cl_uint>(count, 0, UINT32_MAX, edge);
  std::fill_n(std::fill_n(words.begin(), edge, 0), edge, UINT32_MAX);
  return words;
}

TEST_P(ExactApp, Philox) {
  constexpr size_t kStreams = 250;
  const auto counters = wordsAfterEdges(4 * kStreams, 4);
  const auto keys = wordsAfterEdges(2 * kStreams, 2);
  auto out = poisoned<cl_uint>(counters.size());
  kernel("app/philox.cl").global(kStreams).run(out, counters, keys);
  EXPECT_THAT(out, HasValues([&](size_t i) {
                Counter counter{};
                std::copy_n(&counters[i / 4 * 4], 4, counter.begin());
                return philox(counter, keys[i / 4 * 2], keys[i / 4 * 2 + 1])[i % 4];
              }));
}

constexpr int kPhotoWidth = 37;
constexpr int kPhotoHeight = 21;
constexpr int kPhotoPixels = kPhotoWidth * kPhotoHeight;

std::array<int, 9> windowAround(const std::vector<int>& levels, int pixel) {
  std::array<int, 9> window{};
  for (int i = 0; i < 9; ++i) {
    window[i] = levels[std::clamp(pixel / kPhotoWidth + i / 3 - 1, 0, kPhotoHeight - 1) * kPhotoWidth +
                       std::clamp(pixel % kPhotoWidth + i % 3 - 1, 0, kPhotoWidth - 1)];
  }
  return window;
}

std::vector<cl_uchar> edgesOf(const std::vector<cl_uchar>& photo) {
  std::vector<int> grey;
  for (size_t i = 0; i < photo.size(); i += 4) {
    grey.push_back((77 * photo[i] + 150 * photo[i + 1] + 29 * photo[i + 2] + 128) / 256);
  }
  std::vector<int> smooth;
  for (int pixel = 0; pixel < kPhotoPixels; ++pixel) {
    auto window = windowAround(grey, pixel);
    std::ranges::sort(window);
    smooth.push_back(window[4]);
  }
  std::vector<cl_uchar> edges;
  for (int pixel = 0; pixel < kPhotoPixels; ++pixel) {
    const auto slope = [window = windowAround(smooth, pixel)](const std::array<int, 9>& weights) {
      return std::abs(std::inner_product(weights.begin(), weights.end(), window.begin(), 0));
    };
    const int across = slope({-1, 0, 1, -2, 0, 2, -1, 0, 1});
    const int down = slope({-1, -2, -1, 0, 0, 0, 1, 2, 1});
    for (const int channel : {across + down, across, down, 255}) edges.push_back(std::min(channel, 255));
  }
  return edges;
}

// The images between the stages never leave the device.
TEST_P(ExactApp, ImagePipeline) {
  requireFormat({CL_RGBA, CL_SIGNED_INT16}, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE);
  const Image<cl_uchar> photo{
      {CL_RGBA, CL_UNORM_INT8}, kPhotoWidth, kPhotoHeight, seeded<cl_uchar>(4 * kPhotoPixels, 0, 255)};
  const cl::Image2D grey(context(), CL_MEM_READ_WRITE, {CL_RGBA, CL_SIGNED_INT16}, kPhotoWidth, kPhotoHeight);
  const cl::Image2D smooth(context(), CL_MEM_READ_WRITE, {CL_RGBA, CL_SIGNED_INT16}, kPhotoWidth,
                           kPhotoHeight);
  Image<cl_uchar> edges{
      {CL_RGBA, CL_UNSIGNED_INT8}, kPhotoWidth, kPhotoHeight, poisoned<cl_uchar>(4 * kPhotoPixels)};
  std::vector<cl_uint> histogram(16);
  const Program& stages = program("app/image_pipeline.cl");
  kernel(stages, "to_grey").global(kPhotoWidth, kPhotoHeight).run(grey, photo);
  kernel(stages, "median").global(kPhotoWidth, kPhotoHeight).run(smooth, grey);
  kernel(stages, "sobel").global(kPhotoWidth, kPhotoHeight).run(edges, histogram, smooth);

  const auto expected = edgesOf(photo.values);
  std::vector<cl_uint> counts(histogram.size());
  for (size_t i = 0; i < expected.size(); i += 4) ++counts[expected[i] / 16];
  EXPECT_THAT(edges.values, HasValues(expected, "the pipeline's edges"));
  EXPECT_THAT(histogram, HasValues(counts, "the pipeline's histogram"));
}

// Most limbs are 0, 1 or all ones, so that carries run far, and sums wrap to exactly 0.
BigNumber carryProneNumber(std::mt19937& engine, size_t limbWords) {
  BigNumber number{};
  uint32_t kind = 0;
  for (size_t i = 0; i < kBigNumberBits / 32; ++i) {
    const bool startsLimb = i % limbWords == 0;
    if (startsLimb) kind = engine() % 6;
    number[i] = kind == 0 ? 0 : kind == 1 ? uint32_t{startsLimb} : kind < 4 ? UINT32_MAX : engine();
  }
  return number;
}

template <class Limb>
void appendLimbs(std::vector<Limb>& limbs, const BigNumber& number) {
  for (size_t bit = 0; bit < kBigNumberBits; bit += 32) {
    const size_t shift = bit % (8 * sizeof(Limb));
    if (shift == 0) limbs.push_back(0);
    limbs.back() |= Limb{number[bit / 32]} << shift;
  }
}

template <class Limb>
void expectModularProducts() {
  require("int64");
  constexpr size_t kProducts = 100;
  constexpr size_t kTop = kBigNumberBits / 32 - 1;
  std::mt19937 engine(1);
  std::array<std::vector<Limb>, 3> operands;
  std::vector<Limb> expected;
  for (size_t i = 0; i < kProducts; ++i) {
    BigNumber m = carryProneNumber(engine, sizeof(Limb) / 4);
    m[0] |= 1;
    m[kTop] |= 0x80000000;
    const auto below = [&](bool largest) {
      BigNumber number = carryProneNumber(engine, sizeof(Limb) / 4);
      number[kTop] = std::min(number[kTop], m[kTop] - 1);
      return largest ? combined(m, -1, {1}) : number;
    };
    const BigNumber a = i == 1 ? BigNumber{} : below(i % 5 == 0);
    const BigNumber b = below(i % 7 == 0);
    appendLimbs(operands[0], a);
    appendLimbs(operands[1], b);
    appendLimbs(operands[2], m);
    appendLimbs(expected, montgomeryProduct(a, b, m));
  }
  auto out = poisoned<Limb>(expected.size());
  const auto& [a, b, m] = std::as_const(operands);
  kernel(program("app/modmul.cl", fmt::format("-DBITS={}", 8 * sizeof(Limb))))
      .global(kProducts)
      .run(out, a, b, m);
  EXPECT_THAT(out, HasValues(expected));
}

CLGATE_SUITE(ModularProduct, Case, Matrix("app/modmul/{case}/{path}"));

TEST_P(ModularProduct, Uint) { expectModularProducts<cl_uint>(); }
TEST_P(ModularProduct, Ulong) { expectModularProducts<cl_ulong>(); }

}  // namespace
}  // namespace clgate::app
