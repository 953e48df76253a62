// A kernel's image parameter, and the images that are passed to it. One kernel serves every listed format
// that suits its parameter.
#pragma once

#include "fixtures/objects/memory/images.hpp"
#include "fixtures/reference/image/sampling.hpp"
#include "fixtures/tables/kernel_table.hpp"

namespace clgate::image {

// An image type of OpenCL C.
struct KernelImageType {
  // Such as "2d_array_depth", for image2d_array_depth_t.
  std::string name;
  // The images that such an argument takes.
  std::vector<ImageType> apiTypes;
  bool depth = false;

  size_t axes() const { return apiTypes[0].axes; }
  bool isArray() const { return apiTypes[0].isArray(); }
  bool takesSampler() const { return !apiTypes[0].fromBuffer; }
};

enum class Access { readOnly, writeOnly, readWrite };

struct ImageParameter {
  KernelImageType type;
  // The float, half, int or uint in which the kernel reads and writes colours. Unset where it only queries.
  std::optional<Scalar> component;
  Access access;

  // Such as "2d/float", or "2d/read_only" without a component.
  std::string name() const;
  bool isInteger() const { return !component->isReal(); }
  // Such as "read_imagef".
  std::string function(const char* verb) const;
  // Each image type and format of the device that can be passed to it.
  std::vector<memory::ImageSpec> listedImages() const;

  // OpenCL C for the argument `image`. Coordinates have four components, and colours are a uint4's bits.
  std::string declaration() const;
  std::string read(const std::string& coordinates, const std::string& sampler = "") const;
  std::string write(const std::string& coordinates, const std::string& colour) const;

  // Adds the kernel to the batch that is named after `batch` and the extensions that this parameter needs.
  void addTo(KernelTable& table, std::string batch, ProgramSettings settings, TableKernel entry) const;
};

std::vector<KernelImageType> kernelImageTypes();
// Each type of image with each type of component that it can hold.
std::vector<ImageParameter> imageParameters(Access access);

struct TestImage {
  const ImageParameter& parameter;
  memory::ModelImage made;
  // Its first contents, row by row.
  std::vector<uint8_t> bytes;

  size_t pixels() const { return bytes.size() / made.pixel.bytes; }
  // Such as "2d CL_RGBA/CL_FLOAT".
  std::string name() const;
  std::array<cl_int, 4> coordinatesOf(size_t pixel) const;
  SampledImage sampledImage(const std::vector<uint8_t>& contents) const;
};

using RawColour = std::array<cl_uint, 4>;

// Compares what read() gave with what it may give. `where(i)` describes the coordinates.
void expectTexels(const std::string& check, const ImageParameter& parameter,
                  std::span<const RawColour> actual, const std::function<Texel(size_t)>& expected,
                  const std::function<std::string(size_t)>& where);

}  // namespace clgate::image
