#include "suites/api/error_table.hpp"

namespace clgate::api_cases {
namespace {

struct PipeArguments : ValidObjects {
  using ValidObjects::ValidObjects;
  cl_mem_flags flags = 0;
  cl_uint packetSize = 4;
  cl_uint packets = 16;
  std::vector<cl_pipe_properties> properties;
};

void createPipe(PipeArguments& a) {
  clCreatePipe(a.context, a.flags, a.packetSize, a.packets,
               a.properties.empty() ? nullptr : a.properties.data(), nullptr);
}

void pipeCreation(ErrorRows& rows) {
  rows.of<PipeArguments>(
          "clCreatePipe", [](auto&) { require("pipes"); }, createPipe)
      .without("pipes", CL_INVALID_OPERATION)
      .with({
          {"context_null/loader", CL_INVALID_CONTEXT, [](auto& a) { a.context = nullptr; }},
          {"flags_unknown", CL_INVALID_VALUE, [](auto& a) { a.flags = kUnknownBit; }},
          {"flags_not_for_pipes", CL_INVALID_VALUE, [](auto& a) { a.flags = CL_MEM_ALLOC_HOST_PTR; }},
          {"property_unknown", CL_INVALID_VALUE,
           [](auto& a) {
             a.properties = {kUnknownName, 1, 0};
           }},
          {"packet_size_zero", CL_INVALID_PIPE_SIZE, [](auto& a) { a.packetSize = 0; }},
          {"packet_size_past_limit", CL_INVALID_PIPE_SIZE,
           [](auto& a) { a.packetSize = device().info<cl_uint>(CL_DEVICE_PIPE_MAX_PACKET_SIZE) + 1; }},
          {"packets_zero", CL_INVALID_PIPE_SIZE, [](auto& a) { a.packets = 0; }},
      });
}

struct SamplerArguments : ValidObjects {
  using ValidObjects::ValidObjects;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
  cl_sampler_properties lastName = CL_SAMPLER_NORMALIZED_COORDS;
  cl_sampler_properties lastValue = CL_FALSE;
};

void createSamplerFromList(SamplerArguments& a) {
  const std::array<cl_sampler_properties, 7> list{
      CL_SAMPLER_ADDRESSING_MODE, a.addressing, CL_SAMPLER_FILTER_MODE, a.filter, a.lastName, a.lastValue};
  clCreateSamplerWithProperties(a.context, list.data(), nullptr);
}

const ErrorConditions<SamplerArguments> kSamplerConditions{
    {"context_null/loader", CL_INVALID_CONTEXT, [](auto& a) { a.context = nullptr; }},
    {"addressing_mode_unknown", CL_INVALID_VALUE, [](auto& a) { a.addressing = kUnknownName; }},
    {"filter_mode_unknown", CL_INVALID_VALUE, [](auto& a) { a.filter = kUnknownName; }},
};

void samplerCreation(ErrorRows& rows) {
  const auto withImages = [](SamplerArguments&) { require("images"); };
  rows.of<SamplerArguments>(
          "clCreateSampler", withImages,
          [](auto& a) { clCreateSampler(a.context, CL_FALSE, a.addressing, a.filter, nullptr); })
      .with(kSamplerConditions)
      .without("images", CL_INVALID_OPERATION);
  rows.of<SamplerArguments>("clCreateSamplerWithProperties", withImages, createSamplerFromList)
      .with(kSamplerConditions)
      .without("images", CL_INVALID_OPERATION)
      .with({
          {"property_unknown", CL_INVALID_VALUE, [](auto& a) { a.lastName = kUnknownName; }},
          {"property_twice", CL_INVALID_VALUE,
           [](auto& a) {
             a.lastName = CL_SAMPLER_FILTER_MODE;
             a.lastValue = a.filter;
           }},
      });
}

struct FormatListArguments : ValidObjects {
  using ValidObjects::ValidObjects;
  cl_mem_flags flags = CL_MEM_READ_ONLY;
  cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D;
  cl_uint capacity = 1;
};

void listFormats(FormatListArguments& a) {
  clGetSupportedImageFormats(a.context, a.flags, a.type, a.capacity, static_cast<cl_image_format*>(a.host()),
                             nullptr);
}

void formatListing(ErrorRows& rows) {
  rows.of<FormatListArguments>(
          "clGetSupportedImageFormats", [](auto&) { require("images"); }, listFormats)
      .with({
          {"context_null/loader", CL_INVALID_CONTEXT, [](auto& a) { a.context = nullptr; }},
          {"flags_unknown", CL_INVALID_VALUE, [](auto& a) { a.flags |= kUnknownBit; }},
          {"type_unknown", CL_INVALID_VALUE, [](auto& a) { a.type = kUnknownName; }},
          {"capacity_zero", CL_INVALID_VALUE, [](auto& a) { a.capacity = 0; }},
      });
}

CLGATE_SUITE(PipeAndSamplerErrors, TableCase<ErrorRow>,
             errorTable({pipeCreation, samplerCreation, formatListing}));
TEST_P(PipeAndSamplerErrors, Call) { provoke(row()); }

}  // namespace
}  // namespace clgate::api_cases
