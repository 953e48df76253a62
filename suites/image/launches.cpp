#include "suites/image/launches.hpp"

#include <deque>

#include "core/values/host_data.hpp"
#include "fixtures/api/checked.hpp"
#include "fixtures/device/contexts.hpp"

namespace clgate::image {
namespace {

// All sides differ, and none is a power of two.
constexpr Triple kImageExtent{7, 5, 3};
constexpr Triple kImageOrigin{};

struct ImageInUse {
  ImageInUse(const ImageParameter& parameter, const memory::ImageSpec& kind, bool filterable)
      : model({.label = formatName(kind.format.pixel.format), .checking = memory::Checking::onRequest}),
        image{parameter,
              memory::makeImage(model, {.type = kind.type, .format = kind.format, .extent = kImageExtent})} {
    const Triple& extent = image.made.extent;
    image.bytes = randomPixels(kind.format.pixel, extent[0] * extent[1] * extent[2], filterable);
    afterwards.resize(image.bytes.size());
  }

  // It only makes the image, and compares nothing.
  memory::Model model;
  TestImage image;
  std::vector<ImageLaunch> launches;
  std::vector<uint8_t> afterwards;
};

void enqueueOn(ImageInUse& used, Launch& shared, cl_uint& first) {
  const memory::ModelImage& made = used.image.made;
  must(clEnqueueWriteImage(queue()(), made.handle(), CL_FALSE, kImageOrigin.data(), made.extent.data(), 0, 0,
                           used.image.bytes.data(), 0, nullptr, nullptr));
  shared.at(2).with(made.handle);
  for (const ImageLaunch& launch : used.launches) {
    shared.at(3).with(first);
    if (launch.sampler() != nullptr) shared.with(launch.sampler, launch.whole);
    shared.global(launch.items).enqueue({queue()()});
    first += launch.in.size();
  }
  if (used.image.parameter.access == Access::readOnly) return;
  must(clEnqueueReadImage(queue()(), made.handle(), CL_FALSE, kImageOrigin.data(), made.extent.data(), 0, 0,
                          used.afterwards.data(), 0, nullptr, nullptr));
}

void launchAndCheck(std::deque<ImageInUse>& images, const BuiltKernel& built) {
  std::vector<RawColour> in;
  for (const ImageInUse& used : images) {
    for (const ImageLaunch& launch : used.launches) in.insert(in.end(), launch.in.begin(), launch.in.end());
  }
  auto out = poisoned<RawColour>(in.size());
  const GuardedBuffer results(std::as_writable_bytes(std::span(out)));
  const cl::Buffer inputs(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, in.size() * sizeof(RawColour),
                          in.data());
  Launch shared = built.launch();
  shared.with(results.buffer(), inputs);
  {
    // Also after a failed call, since the transfers use the images' host memory.
    const std::unique_ptr<_cl_command_queue, decltype(&clFinish)> finishing(queue()(), clFinish);
    cl_uint first = 0;
    for (ImageInUse& used : images) enqueueOn(used, shared, first);
  }
  results.read(std::as_writable_bytes(std::span(out)), built.place.kernelName + ": argument 0");
  size_t first = 0;
  for (const ImageInUse& used : images) {
    for (const ImageLaunch& launch : used.launches) {
      launch.check(std::span(out).subspan(first, launch.in.size()), used.afterwards);
      first += launch.in.size();
    }
  }
}

}  // namespace

KernelText imageKernelText(const ImageParameter& parameter, const std::string& body, bool hostSampler) {
  KernelText text{{"global uint4* out", "global const uint4* in", parameter.declaration(), "uint first"},
                  "  out += first, in += first;\n" + body};
  if (hostSampler) text.parameters.insert(text.parameters.end(), {"sampler_t sampler", "int whole"});
  return text;
}

void launchOnImages(const ImageParameter& parameter, const ImageChoice& choice, const BuiltKernel& built,
                    const std::function<std::vector<ImageLaunch>(const TestImage&)>& launchesFor) {
  const auto kinds = parameter.listedImages();
  if (kinds.empty()) unsupported("an image format for " + parameter.name());
  std::deque<ImageInUse> images;
  for (size_t i = 0; i < kinds.size(); i += choice.oneFormatIn) {
    // A short reproducer has one image.
    std::optional<HelperCalls> round;
    if (trace::cutting) round.emplace();
    ImageInUse& used = images.emplace_back(parameter, kinds[i], choice.filterable);
    used.launches = launchesFor(used.image);
    if (!round && i + choice.oneFormatIn < kinds.size()) continue;
    launchAndCheck(images, built);
    images.clear();
  }
}

}  // namespace clgate::image
