#include "fixtures/device/image_formats.hpp"
#include "suites/api/error_table.hpp"

namespace clgate::api_cases {
namespace {

struct MemoryArguments : ValidObjects {
  using ValidObjects::ValidObjects;

  cl_mem_flags flags = 0;
  void* hostPointer = nullptr;
  size_t size = kBytes;
  std::array<cl_mem_properties, 3> properties{};
  cl_image_format format = kFormat;
  const cl_image_format* formatPointer = &format;
  cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, kImageSide, kImageSide, 2};
  const cl_image_desc* shapePointer = &shape;

  // Of a sub-buffer, or of an image that is made from a buffer.
  cl_mem parent = nullptr;
  cl_buffer_create_type regionType = CL_BUFFER_CREATE_TYPE_REGION;
  cl_buffer_region region{0, 64};
  const cl_buffer_region* regionPointer = &region;

  void useHost(cl_mem_flags with) {
    flags = with;
    hostPointer = host();
  }

  void derive(cl_mem_flags ofParent, cl_mem_flags ofChild) {
    parent = buffer(ofParent);
    flags = ofChild;
  }

  void usePitches(size_t row, size_t slice) {
    useHost(CL_MEM_COPY_HOST_PTR);
    shape.image_row_pitch = row;
    shape.image_slice_pitch = slice;
  }

  // One dimension past its limit, and the others as small as can be.
  void exceed(size_t cl_image_desc::*dimension, cl_device_info limit) {
    shape.image_width = shape.image_height = 1;
    shape.*dimension = clgate::device().info<size_t>(limit) + 1;
  }
};

using MemoryConditions = ErrorConditions<MemoryArguments>;

void plainBuffer(MemoryArguments&) {}
void parentBuffer(MemoryArguments& a) { a.parent = a.buffer(); }

template <cl_mem_object_type type>
void imageOfType(MemoryArguments& a) {
  a.flags = CL_MEM_READ_ONLY;
  requireFormat(a.format, a.shape.image_type = type, a.flags);
}

void chooseSolid(MemoryArguments& a) { imageOfType<CL_MEM_OBJECT_IMAGE3D>(a); }
void chooseImageOfBuffer(MemoryArguments& a) { imageOfType<CL_MEM_OBJECT_IMAGE1D_BUFFER>(a); }

void useUnlistedFormat(MemoryArguments& a) {
  const auto listed = supportedFormats(a.shape.image_type, a.flags);
  for (const cl_image_format& valid : std::to_array<cl_image_format>({{CL_RGB, CL_UNORM_INT_101010},
                                                                      {CL_RGB, CL_UNORM_SHORT_555},
                                                                      {CL_RA, CL_SIGNED_INT32},
                                                                      {CL_ARGB, CL_SNORM_INT8},
                                                                      {CL_INTENSITY, CL_SNORM_INT16}})) {
    a.format = valid;
    if (std::ranges::none_of(listed, [&](const auto& one) { return formatName(one) == formatName(valid); }))
      return;
  }
  unsupported("the lack of some image format");
}

const MemoryConditions kFlagConditions{
    {"flags_unknown", CL_INVALID_VALUE, [](auto& a) { a.flags |= kUnknownBit; }},
    {"read_only_and_write_only", CL_INVALID_VALUE,
     [](auto& a) { a.flags = CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY; }},
    {"read_write_and_read_only", CL_INVALID_VALUE,
     [](auto& a) { a.flags = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY; }},
    {"read_write_and_write_only", CL_INVALID_VALUE,
     [](auto& a) { a.flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY; }},
    {"host_read_only_and_write_only", CL_INVALID_VALUE,
     [](auto& a) { a.flags |= CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY; }},
    {"host_read_only_and_no_access", CL_INVALID_VALUE,
     [](auto& a) { a.flags |= CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS; }},
};

const MemoryConditions kAllocationConditions{
    {"context_null/loader", CL_INVALID_CONTEXT, [](auto& a) { a.context = nullptr; }},
    {"use_and_allocate_host_memory", CL_INVALID_VALUE,
     [](auto& a) { a.useHost(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR); }},
    {"use_and_copy_host_memory", CL_INVALID_VALUE,
     [](auto& a) { a.useHost(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR); }},
    {"use_null_host_pointer", CL_INVALID_HOST_PTR, [](auto& a) { a.flags |= CL_MEM_USE_HOST_PTR; }},
    {"copy_null_host_pointer", CL_INVALID_HOST_PTR, [](auto& a) { a.flags |= CL_MEM_COPY_HOST_PTR; }},
    {"host_pointer_without_flag", CL_INVALID_HOST_PTR, [](auto& a) { a.useHost(a.flags); }},
};

const MemoryConditions kBufferSizeConditions{
    {"size_zero", CL_INVALID_BUFFER_SIZE, [](auto& a) { a.size = 0; }},
    {"size_past_limit", CL_INVALID_BUFFER_SIZE,
     [](auto& a) {
       a.size = device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1;
       // Before 3.0, implementations "may" refuse it.
       a.maySucceed = runtimeVersion() < 300;
     }},
    {"size_past_svm_allocation", CL_INVALID_BUFFER_SIZE,
     [](auto& a) {
       requireVersion(310);
       a.flags = CL_MEM_USE_HOST_PTR;
       a.hostPointer = a.svm();
       a.size += 4;
     }},
};

const MemoryConditions kPropertyConditions{
    {"property_unknown", CL_INVALID_PROPERTY,
     [](auto& a) {
       a.properties = {kUnknownName, 1};
     }},
};

const MemoryConditions kInheritanceConditions{
    {"reads_write_only_parent", CL_INVALID_VALUE,
     [](auto& a) { a.derive(CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY); }},
    {"writes_read_only_parent", CL_INVALID_VALUE,
     [](auto& a) { a.derive(CL_MEM_READ_ONLY, CL_MEM_READ_WRITE); }},
    {"host_reads_write_only_parent", CL_INVALID_VALUE,
     [](auto& a) { a.derive(CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY); }},
    {"host_writes_read_only_parent", CL_INVALID_VALUE,
     [](auto& a) { a.derive(CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY); }},
    {"host_reads_no_access_parent", CL_INVALID_VALUE,
     [](auto& a) { a.derive(CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY); }},
    {"allocates_host_memory", CL_INVALID_VALUE,
     [](auto& a) { a.derive(CL_MEM_READ_WRITE, CL_MEM_ALLOC_HOST_PTR); }},
};

// No device supports a format that is not valid, and a descriptor with a bad size is not valid.
constexpr ExpectedCodes kBadFormat{CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED};
constexpr ExpectedCodes kBadImageSize{CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR};

const MemoryConditions kImageCreationConditions{
    {"format_null", CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, [](auto& a) { a.formatPointer = nullptr; }},
    {"channel_order_unknown", kBadFormat, [](auto& a) { a.format.image_channel_order = kUnknownName; }},
    {"channel_type_unknown", kBadFormat, [](auto& a) { a.format.image_channel_data_type = kUnknownName; }},
    {"channel_type_not_for_order", kBadFormat,
     [](auto& a) {
       a.format = {CL_RGBA, CL_UNORM_SHORT_565};
     }},
    {"format_not_listed", CL_IMAGE_FORMAT_NOT_SUPPORTED, useUnlistedFormat},
    {"width_zero", kBadImageSize, [](auto& a) { a.shape.image_width = 0; }},
    {"height_zero", kBadImageSize, [](auto& a) { a.shape.image_height = 0; }},
    {"row_pitch_without_host_pointer", kBadImageSize, [](auto& a) { a.shape.image_row_pitch = 64; }},
    {"row_pitch_too_small", kBadImageSize, [](auto& a) { a.usePitches(28, 0); }},
    {"row_pitch_not_whole_pixels", kBadImageSize, [](auto& a) { a.usePitches(34, 0); }},
};

const MemoryConditions kFlatImageConditions{
    {"width_past_limit", kBadImageSize,
     [](auto& a) { a.exceed(&cl_image_desc::image_width, CL_DEVICE_IMAGE2D_MAX_WIDTH); }},
    {"height_past_limit", kBadImageSize,
     [](auto& a) { a.exceed(&cl_image_desc::image_height, CL_DEVICE_IMAGE2D_MAX_HEIGHT); }},
};

const MemoryConditions kSolidImageConditions{
    {"depth_zero", kBadImageSize, [](auto& a) { a.shape.image_depth = 0; }},
    {"width_past_limit", kBadImageSize,
     [](auto& a) { a.exceed(&cl_image_desc::image_width, CL_DEVICE_IMAGE3D_MAX_WIDTH); }},
    {"depth_past_limit", kBadImageSize,
     [](auto& a) { a.exceed(&cl_image_desc::image_depth, CL_DEVICE_IMAGE3D_MAX_DEPTH); }},
    {"slice_pitch_too_small", kBadImageSize, [](auto& a) { a.usePitches(32, 224); }},
    {"slice_pitch_not_whole_rows", kBadImageSize, [](auto& a) { a.usePitches(32, 260); }},
};

const MemoryConditions kDescriptorConditions{
    {"descriptor_null", CL_INVALID_IMAGE_DESCRIPTOR, [](auto& a) { a.shapePointer = nullptr; }},
    {"type_unknown", CL_INVALID_IMAGE_DESCRIPTOR, [](auto& a) { a.shape.image_type = kUnknownName; }},
    {"layers_past_limit", kBadImageSize,
     [](auto& a) {
       imageOfType<CL_MEM_OBJECT_IMAGE2D_ARRAY>(a);
       a.exceed(&cl_image_desc::image_array_size, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
     }},
};

void bufferCreation(ErrorRows& rows) {
  rows.of<MemoryArguments>(
          "clCreateBuffer", plainBuffer,
          [](auto& a) { clCreateBuffer(a.context, a.flags, a.size, a.hostPointer, nullptr); })
      .with(kFlagConditions)
      .with(kAllocationConditions)
      .with(kBufferSizeConditions);
  rows.of<MemoryArguments>("clCreateBufferWithProperties", plainBuffer,
                           [](auto& a) {
                             clCreateBufferWithProperties(a.context, a.properties.data(), a.flags, a.size,
                                                          a.hostPointer, nullptr);
                           })
      .with(kFlagConditions)
      .with(kAllocationConditions)
      .with(kBufferSizeConditions)
      .with(kPropertyConditions);
  rows.of<MemoryArguments>(
          "clCreateSubBuffer", parentBuffer,
          [](auto& a) { clCreateSubBuffer(a.parent, a.flags, a.regionType, a.regionPointer, nullptr); })
      .with(kInheritanceConditions)
      .with({
          {"parent_null/loader", CL_INVALID_MEM_OBJECT, [](auto& a) { a.parent = nullptr; }},
          {"parent_is_sub_buffer", CL_INVALID_MEM_OBJECT, [](auto& a) { a.parent = a.innerBuffer(); }},
          {"type_unknown", CL_INVALID_VALUE, [](auto& a) { a.regionType = kUnknownName; }},
          {"region_null", CL_INVALID_VALUE, [](auto& a) { a.regionPointer = nullptr; }},
          {"region_past_end", CL_INVALID_VALUE, [](auto& a) { a.region.size = ValidObjects::kBytes + 1; }},
          {"region_wraps", CL_INVALID_VALUE,
           [](auto& a) {
             a.region = {0 - subBufferAlignment(), subBufferAlignment() + 4};
           }},
          {"size_zero", CL_INVALID_BUFFER_SIZE, [](auto& a) { a.region.size = 0; }},
          {"origin_misaligned", CL_MISALIGNED_SUB_BUFFER_OFFSET,
           [](auto& a) { a.region.origin = std::min(subBufferAlignment(), ValidObjects::kBytes) / 2; }},
      });
}

void createDescribedImage(MemoryArguments& a) {
  a.shape.buffer = a.parent;
  clCreateImage(a.context, a.flags, a.formatPointer, a.shapePointer, a.hostPointer, nullptr);
}

void createImageWithProperties(MemoryArguments& a) {
  a.shape.buffer = a.parent;
  clCreateImageWithProperties(a.context, a.properties.data(), a.flags, a.formatPointer, a.shapePointer,
                              a.hostPointer, nullptr);
}

void createFlatImage(MemoryArguments& a) {
  clCreateImage2D(a.context, a.flags, a.formatPointer, a.shape.image_width, a.shape.image_height,
                  a.shape.image_row_pitch, a.hostPointer, nullptr);
}

void createSolidImage(MemoryArguments& a) {
  clCreateImage3D(a.context, a.flags, a.formatPointer, a.shape.image_width, a.shape.image_height,
                  a.shape.image_depth, a.shape.image_row_pitch, a.shape.image_slice_pitch, a.hostPointer,
                  nullptr);
}

void imageCreation(ErrorRows& rows) {
  using Step = void (*)(MemoryArguments&);
  const auto any = [&](const char* function, Step call, Step setUp = imageOfType<CL_MEM_OBJECT_IMAGE2D>) {
    return rows.of(function, setUp, call)
        .with(kFlagConditions)
        .with(kAllocationConditions)
        .with(kImageCreationConditions)
        .without("images", {CL_INVALID_OPERATION, CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_SIZE});
  };
  const auto described = [&](const char* function, Step call) {
    return any(function, call)
        .with(kFlatImageConditions)
        .with(kDescriptorConditions)
        .with(kSolidImageConditions, "3d_", chooseSolid)
        .with(kInheritanceConditions, "of_buffer_", chooseImageOfBuffer);
  };
  described("clCreateImage", createDescribedImage);
  described("clCreateImageWithProperties", createImageWithProperties).with(kPropertyConditions);
  any("clCreateImage2D", createFlatImage).with(kFlatImageConditions);
  any("clCreateImage3D", createSolidImage, chooseSolid)
      .with(kSolidImageConditions)
      .with({{"depth_one", CL_INVALID_IMAGE_SIZE, [](auto& a) { a.shape.image_depth = 1; }}});
}

CLGATE_SUITE(MemoryObjectErrors, TableCase<ErrorRow>, errorTable({bufferCreation, imageCreation}));
TEST_P(MemoryObjectErrors, Call) { provoke(row()); }

}  // namespace
}  // namespace clgate::api_cases
