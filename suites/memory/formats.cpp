// The image formats that a device must list (Minimum List of Supported Image Formats).
#include "fixtures/device/image_formats.hpp"
#include "fixtures/journal/named_checks.hpp"
#include "suites/suite.hpp"

namespace clgate::memory {
namespace {

using Formats = std::vector<cl_image_format>;

Formats everyPair(const std::vector<cl_channel_order>& orders,
                  const std::vector<cl_channel_type>& moreTypes) {
  std::vector<cl_channel_type> types{CL_UNORM_INT8,     CL_SIGNED_INT8,   CL_SIGNED_INT16,
                                     CL_SIGNED_INT32,   CL_UNSIGNED_INT8, CL_UNSIGNED_INT16,
                                     CL_UNSIGNED_INT32, CL_HALF_FLOAT,    CL_FLOAT};
  types.insert(types.end(), moreTypes.begin(), moreTypes.end());
  Formats formats;
  for (const cl_channel_order order : orders) {
    for (const cl_channel_type type : types) formats.push_back({order, type});
  }
  return formats;
}

Formats mandatoryFormats(const ImageType& type, cl_mem_flags access) {
  if (access == CL_MEM_KERNEL_READ_AND_WRITE) return everyPair({CL_R, CL_RGBA}, {});
  const bool is2x = device().version >= 200 && device().version < 300;
  Formats formats = is2x ? everyPair({CL_R, CL_RG, CL_RGBA}, {CL_UNORM_INT16, CL_SNORM_INT8, CL_SNORM_INT16})
                         : everyPair({CL_RGBA}, {CL_UNORM_INT16});
  formats.push_back({CL_BGRA, CL_UNORM_INT8});
  if (is2x && access == CL_MEM_READ_ONLY && !type.fromBuffer) formats.push_back({CL_sRGBA, CL_UNORM_INT8});
  if ((is2x || device().has("cl_khr_depth_images")) &&
      (type.code == CL_MEM_OBJECT_IMAGE2D || type.code == CL_MEM_OBJECT_IMAGE2D_ARRAY)) {
    formats.insert(formats.end(), {{CL_DEPTH, CL_UNORM_INT16}, {CL_DEPTH, CL_FLOAT}});
  }
  return formats;
}

void expectMandatoryFormats(const ImageType& type, cl_mem_flags access) {
  requireImageType(type);
  require("full_profile");
  if (type.code == CL_MEM_OBJECT_IMAGE3D && access != CL_MEM_READ_ONLY) require("cl_khr_3d_image_writes");
  const Formats listed = supportedFormats(type.code, access);
  for (const cl_image_format& format : mandatoryFormats(type, access)) {
    if (hasFormat(listed, format)) continue;
    journal::fail(Failure::plain(formatName(format) + " is mandatory, and is not listed"));
  }
}

CLGATE_SUITE(MemoryFormats, TableCase<ImageType>,
             Matrix("memory/image/{row}/formats/{case}").rows(kDistinctImageTypes));

TEST_P(MemoryFormats, ReadOnly) { expectMandatoryFormats(row(), CL_MEM_READ_ONLY); }
TEST_P(MemoryFormats, WriteOnly) { expectMandatoryFormats(row(), CL_MEM_WRITE_ONLY); }

TEST_P(MemoryFormats, KernelReadWrite) {
  require("read_write_images");
  expectMandatoryFormats(row(), CL_MEM_KERNEL_READ_AND_WRITE);
}

TEST_P(MemoryFormats, ShortList) {
  requireImageType(row());
  const Formats all = supportedFormats(row().code, CL_MEM_READ_ONLY);
  if (all.size() < 2) unsupported("two image formats");
  Formats first(all.size());
  cl_uint count = 0;
  must(clGetSupportedImageFormats(context()(), CL_MEM_READ_ONLY, row().code, 1, first.data(), &count));
  EXPECT_THAT(count, OrFail(Eq(all.size()), kShortListCountsAllFormats));
  EXPECT_THAT(first[0].image_channel_order, OrFail(Ne(0U), kShortListIsFilled));
  EXPECT_THAT(first[1].image_channel_order, OrFail(Eq(0U), kShortListIsNotOverrun));
}

}  // namespace
}  // namespace clgate::memory
