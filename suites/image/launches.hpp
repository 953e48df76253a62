// One kernel on many images. The host waits once for them all, as each wait is long on a GPU that workers
// share.
#pragma once

#include "suites/image/image_parameter.hpp"

namespace clgate::image {

// A kernel that has `image`, and its launch's own parts of the uint4 buffers `out` and `in`. With a sampler
// from the host it also has `sampler` and ImageLaunch::whole.
KernelText imageKernelText(const ImageParameter& parameter, const std::string& body,
                           bool hostSampler = false);

struct ImageLaunch {
  size_t items;
  // `out` is as long.
  std::vector<RawColour> in;
  // Gets `out`, and the image's bytes after all its launches.
  std::function<void(std::span<const RawColour>, const std::vector<uint8_t>&)> check;
  cl::Sampler sampler;
  // The coordinates are to be integers.
  cl_int whole = 0;
};

struct ImageChoice {
  // As for randomPixels().
  bool filterable = false;
  size_t oneFormatIn = 1;
};

// The images live until the last check. Ends the case as unsupported where the device lists no format for the
// parameter.
void launchOnImages(const ImageParameter& parameter, const ImageChoice& choice, const BuiltKernel& built,
                    const std::function<std::vector<ImageLaunch>(const TestImage&)>& launchesFor);

}  // namespace clgate::image
