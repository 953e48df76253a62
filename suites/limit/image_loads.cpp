// Loads that fill a kernel's arguments with images or samplers. Each image is one short row of its own
// values.
#include "fixtures/device/image_formats.hpp"
#include "suites/limit/loads.hpp"
#include "suites/suite.hpp"

namespace clgate::limit_cases {
namespace {

constexpr size_t kRowPixels = 8;
constexpr size_t kChannels = 4;
constexpr cl_image_format kWordPixels{CL_RGBA, CL_UNSIGNED_INT32};

// Every channel of the pixel holds it.
cl_uint firstValue(size_t image, size_t x) { return scramble(image, 30 + x); }

cl::Memory rowImage(size_t image, cl_mem_flags access) {
  std::array<cl_uint, kRowPixels * kChannels> values{};
  for (size_t i = 0; i < values.size(); ++i) values[i] = firstValue(image, i / kChannels);
  const cl_image_desc description = k2d.description({kRowPixels, 1, 1});
  return cl::Memory(must(clCreateImage(context()(), access | CL_MEM_COPY_HOST_PTR, &kWordPixels, &description,
                                       values.data(), nullptr)),
                    false);
}

void addReadImage(LoadedKernel& loaded) {
  const size_t k = loaded.readImages++;
  loaded.addMemory(fmt::format("read_only image2d_t source{}", k), rowImage(k, CL_MEM_READ_ONLY));
}

// The last work-items store `pixel` in each image. It is OpenCL C, in which {0} is the image's number.
void addWrittenImages(LoadedKernel& loaded, const std::string& qualifier, size_t count, const char* pixel,
                      cl_uint (*expected)(size_t image, size_t x)) {
  std::vector<cl::Memory> images;
  std::string code = fmt::format("  for (int x = items - 1 - id; x < {}; x += items) {{\n", kRowPixels);
  for (size_t k = 0; k < count; ++k) {
    images.push_back(rowImage(k, qualifier == "write_only" ? CL_MEM_WRITE_ONLY : CL_MEM_READ_WRITE));
    loaded.addMemory(fmt::format("{} image2d_t target{}", qualifier, k), images.back());
    code += fmt::format("    write_imageui(target{}, (int2)(x, 0), {});\n", k,
                        fmt::format(fmt::runtime(pixel), k));
  }
  const auto readEach = [=](const cl::Program&) {
    constexpr size_t kValues = kRowPixels * kChannels;
    std::vector<cl_uint> values(count * kValues);
    for (size_t k = 0; k < count; ++k) {
      must(clEnqueueReadImage(queue()(), images[k](), CL_TRUE, Triple{}.data(),
                              Triple{kRowPixels, 1, 1}.data(), 0, 0, &values[k * kValues], 0, nullptr,
                              nullptr));
    }
    EXPECT_THAT(values, HasValues([&](size_t i) { return expected(i / kValues, i % kValues / kChannels); },
                                  "many " + qualifier + " images"));
  };
  loaded.parts.push_back({.afterBarrier = code + "  }", .checkObjects = readEach});
}

struct SamplerMode {
  cl_addressing_mode addressing;
  bool normalized;
  // What it reads at x = 1.3125, which is the middle of the pixel 10 where it is normalized.
  size_t pixel;
};

// Without CL_ADDRESS_CLAMP, for which a driver may use up further samplers.
constexpr auto kSamplerModes = std::to_array<SamplerMode>({{CL_ADDRESS_CLAMP_TO_EDGE, false, 1},
                                                           {CL_ADDRESS_CLAMP_TO_EDGE, true, 7},
                                                           {CL_ADDRESS_REPEAT, true, 2},
                                                           {CL_ADDRESS_MIRRORED_REPEAT, true, 5}});

}  // namespace

void loadReadImages(LoadedKernel& loaded, size_t count) {
  std::string code = fmt::format("  const int2 at = (int2)(id % {}, 0);\n", kRowPixels);
  std::vector<cl_uint> sums(kRowPixels);
  for (size_t k = 0; k < count; ++k) {
    addReadImage(loaded);
    code += fmt::format("  sum += weighted({0}, read_imageui(source{0}, at).w);\n", k);
    for (size_t x = 0; x < kRowPixels; ++x) sums[x] += weighted(k, firstValue(k, x));
  }
  loaded.parts.push_back({"many read_only images", "", code, repeating(sums)});
}

void loadWriteImages(LoadedKernel& loaded, size_t count) {
  addWrittenImages(loaded, "write_only", count, "(uint4)(scramble({0}, x) + turn)",
                   [](size_t image, size_t x) { return scramble(image, x) + kLastTurn; });
}

void loadReadWriteImages(LoadedKernel& loaded, size_t count) {
  requireFormat(kWordPixels, CL_MEM_OBJECT_IMAGE2D, CL_MEM_KERNEL_READ_AND_WRITE);
  loaded.needsNewerLanguage = true;
  addWrittenImages(
      loaded, "read_write", count, "read_imageui(target{0}, (int2)(x, 0)) + {0}u + 1u",
      [](size_t image, size_t x) -> cl_uint { return firstValue(image, x) + kLastTurn * (image + 1); });
}

void loadSamplers(LoadedKernel& loaded, size_t count) {
  if (loaded.readImages == 0) addReadImage(loaded);
  std::string code;
  cl_uint sum = 0;
  for (size_t k = 0; k < count; ++k) {
    // The modes follow no period, so a sampler that is taken for another shows.
    const SamplerMode& mode = kSamplerModes[scramble(k, 0) >> 30];
    const size_t image = k % loaded.readImages;
    loaded.addSampler(fmt::format("sampler_t sampler{}", k),
                      sampler(mode.addressing, CL_FILTER_NEAREST, mode.normalized));
    code += fmt::format(
        "  sum += weighted({0}, read_imageui(source{1}, sampler{0}, (float2)(1.3125f, 0.5f)).x);\n", k,
        image);
    sum += weighted(k, firstValue(image, mode.pixel));
  }
  loaded.parts.push_back({"many samplers", "", code, repeating({sum})});
}

}  // namespace clgate::limit_cases
