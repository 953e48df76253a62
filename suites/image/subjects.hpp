// The images that kernels are tried on. One kernel serves all the listed formats of a subject.
#pragma once

#include "fixtures/objects/images.hpp"
#include "fixtures/reference/texture/sampling.hpp"
#include "fixtures/tables/kernel_table.hpp"

namespace clgate::texture {

// An image type of OpenCL C.
struct Shape {
  // Such as "2d_array_depth", for image2d_array_depth_t.
  std::string name;
  // The images that such an argument takes.
  std::vector<memory::ImageType> types;
  bool depth = false;

  size_t axes() const { return types[0].axes; }
  bool layered() const { return name.find("array") != std::string::npos; }
  bool takesSampler() const { return !types[0].fromBuffer; }
};

enum class Values { real, half, signedInteger, unsignedInteger, any };
enum class Access { readOnly, writeOnly, readWrite };

struct ImageKind {
  memory::ImageType type;
  PixelFormat pixel;
};

struct Subject {
  Shape shape;
  Values values;
  Access access;

  // Such as "2d/float", or "2d/read_only" for any values.
  std::string name() const;
  bool isInteger() const { return values == Values::signedInteger || values == Values::unsignedInteger; }
  // Such as "read_imagef".
  std::string function(const char* verb) const;
  // Each image type and format of the device that it can be tried on.
  std::vector<ImageKind> listedKinds() const;
  cl_mem_flags creationFlags() const;

  // OpenCL C for the argument `image`. Coordinates have four components, and colours are a uint4's bits.
  std::string parameter() const;
  std::string read(const std::string& coordinates, const std::string& sampler = "") const;
  std::string write(const std::string& coordinates, const std::string& colour) const;

  // To the batch that is named after `batch` and the extensions that the subject needs.
  void addTo(KernelTable& table, std::string batch, ProgramSettings settings, TableKernel entry) const;
};

const std::vector<Shape>& shapes();
// Each shape with each kind of values that it can hold.
std::vector<Subject> subjects(Access access);

struct TestImage {
  const Subject& subject;
  memory::ModelImage made;
  // Its first contents, row by row.
  std::vector<uint8_t> bytes;

  size_t pixels() const { return bytes.size() / made.pixel.bytes; }
  // Such as "2d CL_RGBA/CL_FLOAT".
  std::string name() const;
  std::array<cl_int, 4> coordinatesOf(size_t pixel) const;
  Texture textureOf(const std::vector<uint8_t>& contents) const;
};

using RawColour = std::array<cl_uint, 4>;

// Compares what read() gave with what it may give. `where(i)` describes the coordinates.
void expectTexels(const std::string& check, const Subject& subject, std::span<const RawColour> actual,
                  const std::function<Texel(size_t)>& expected,
                  const std::function<std::string(size_t)>& where);

}  // namespace clgate::texture
