// The image query functions, for every image type, access qualifier and listed format.
#include "fixtures/trace/kernel_results.hpp"
#include "suites/image/tables.hpp"
#include "suites/suite.hpp"

namespace clgate::image {
namespace {

struct ImageQuery {
  const char* function;
  std::string expression;
  std::function<size_t(const memory::ModelImage&)> expected;
};

// The CLK_ names correspond to the API's CL_ names, but need not have their values.
std::string translation(const char* function, const auto& rows) {
  std::map<cl_uint, const char*> suffixes;
  for (const auto& row : rows) suffixes[row.code] = row.name + std::strlen("CL_");
  std::string text = fmt::format("int {}(int value) {{\n", function);
  for (const auto& [code, suffix] : suffixes) {
    text += fmt::format("#ifdef CLK_{0}\n  if (value == CLK_{0}) return {1};\n#endif\n", suffix, code);
  }
  return text + "  return value;\n}\n";
}

std::vector<ImageQuery> queriesOf(const KernelImageType& type) {
  std::vector<ImageQuery> queries{
      {"get_image_channel_order", "api_order(get_image_channel_order(image))",
       [](const memory::ModelImage& image) { return image.pixel.format.image_channel_order; }},
      {"get_image_channel_data_type", "api_type(get_image_channel_data_type(image))",
       [](const memory::ModelImage& image) { return image.pixel.format.image_channel_data_type; }}};
  const auto addSide = [&](const char* function, const std::string& component, size_t axis) {
    queries.push_back({function, function + ("(image)" + component),
                       [=](const memory::ModelImage& image) { return axis < 3 ? image.extent[axis] : 0; }});
  };
  const size_t sides = type.axes() - (type.isArray() ? 1 : 0);
  constexpr std::array kSides{"get_image_width", "get_image_height", "get_image_depth"};
  for (size_t axis = 0; axis < sides; ++axis) addSide(kSides[axis], "", axis);
  for (size_t axis = 0; axis < 2 * (sides - 1); ++axis)
    addSide("get_image_dim", fmt::format(".s{}", axis), axis);
  if (type.isArray()) addSide("get_image_array_size", "", sides);
  return queries;
}

KernelText queryKernelText(const ImageParameter& parameter) {
  std::string body;
  size_t place = 0;
  for (const ImageQuery& asked : queriesOf(parameter.type)) {
    body += fmt::format("  out[{}].x = {};\n", place++, asked.expression);
  }
  return imageKernelText(parameter, body);
}

void expectImageAnswers(const TestImage& image, const std::vector<ImageQuery>& queries,
                        std::span<const RawColour> out) {
  for (size_t i = 0; i < queries.size(); ++i) {
    const size_t expected = queries[i].expected(image.made);
    if (out[i][0] == expected) continue;
    Mismatches mismatches(fmt::format("{} of {}", queries[i].function, image.name()), 1);
    mismatches.add(i, std::as_bytes(std::span(out[i]).first(1)), errorOf(out[i][0], expected), [&] {
      return fmt::format("{} is {:#x}, expected {:#x}", queries[i].expression, out[i][0], expected);
    });
    trace::rejectValue(kUint, std::as_bytes(out), 4 * i, expected);
    mismatches.report();
  }
}

void checkQueries(const ImageParameter& parameter, const BuiltKernel& built) {
  const auto queries = queriesOf(parameter.type);
  // The gate tier asks about every format once.
  const bool everyFormat = built.thorough || parameter.type.depth || parameter.name() == "2d/read_only";
  const auto launchesFor = [&](const TestImage& image) {
    const auto check = [&](auto out, const auto&) { expectImageAnswers(image, queries, out); };
    return std::vector<ImageLaunch>{{1, std::vector<RawColour>(queries.size()), check}};
  };
  launchOnImages(parameter, {.oneFormatIn = everyFormat ? 1U : 16U}, built, launchesFor);
}

}  // namespace

std::string queryPreamble() {
  return translation("api_order", channelOrders()) + translation("api_type", channelTypes());
}

void addQueryKernels(KernelTable& table, const ProgramSettings& common) {
  for (const Access access : {Access::readOnly, Access::writeOnly, Access::readWrite}) {
    for (const KernelImageType& type : kernelImageTypes()) {
      const ImageParameter parameter{type, std::nullopt, access};
      parameter.addTo(table, "common", common,
                      tableKernel("query/" + parameter.name(), queryKernelText, checkQueries, parameter));
    }
  }
}

}  // namespace clgate::image
