// The types of image. Coordinates are the API's: the layer of a 1D array is the second one.
#pragma once

#include <string_view>

#include <CL/cl.h>

#include "core/values/regions.hpp"

namespace clgate {

struct ImageType {
  std::string_view name;
  cl_mem_object_type code = 0;
  // The coordinates that it uses, with the layer.
  size_t axes = 0;
  // The device's limit on each of them (core/functions/device_queries.hpp), unless it is made from a buffer.
  std::array<const char*, 3> limits{};
  bool fromBuffer = false;

  bool isArray() const { return name.ends_with("array"); }
  // The layers of a 1D array count as slices.
  bool hasSlices() const { return axes == 3 || isArray(); }
  bool hasRows() const { return axes == 3 || code == CL_MEM_OBJECT_IMAGE2D; }

  // With 0, or 1, on the axes that it lacks.
  Triple origin(const Triple& at) const { return {at[0], axes > 1 ? at[1] : 0, axes > 2 ? at[2] : 0}; }
  Triple region(const Triple& size) const {
    return {size[0], axes > 1 ? size[1] : 1, axes > 2 ? size[2] : 1};
  }

  cl_image_desc description(const Triple& extent) const {
    return {.image_type = code,
            .image_width = extent[0],
            .image_height = hasRows() ? extent[1] : 0,
            .image_depth = code == CL_MEM_OBJECT_IMAGE3D ? extent[2] : 0,
            .image_array_size = isArray() ? extent[axes - 1] : 0};
  }
};

inline constexpr ImageType k1d{"1d", CL_MEM_OBJECT_IMAGE1D, 1, {"image2d_width"}};
inline constexpr ImageType k1dBuffer{"1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, {}, true};
inline constexpr ImageType k1dArray{
    "1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, {"image2d_width", "image_array_size"}};
inline constexpr ImageType k2d{"2d", CL_MEM_OBJECT_IMAGE2D, 2, {"image2d_width", "image2d_height"}};
inline constexpr ImageType k2dFromBuffer{"2d_from_buffer", CL_MEM_OBJECT_IMAGE2D, 2, {}, true};
inline constexpr ImageType k2dArray{
    "2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3, {"image2d_width", "image2d_height", "image_array_size"}};
inline constexpr ImageType k3d{
    "3d", CL_MEM_OBJECT_IMAGE3D, 3, {"image3d_width", "image3d_height", "image3d_depth"}};

inline constexpr std::array kImageTypes{k1d, k1dBuffer, k1dArray, k2d, k2dFromBuffer, k2dArray, k3d};
// One for each cl_mem_object_type: a 2D image is the same to the API and to kernels, whatever it is made
// from.
inline constexpr std::array kDistinctImageTypes{k1d, k1dBuffer, k1dArray, k2d, k2dArray, k3d};

}  // namespace clgate
