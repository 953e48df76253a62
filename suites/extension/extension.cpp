#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

constexpr const char* kTallySource = R"(
kernel void advance(global uint* values, uint operand, uint rounds) {
  uint value = values[get_global_id(0)];
  for (uint round = 0; round < rounds; ++round) value = (value ^ value >> 7) * 3 + operand;
  values[get_global_id(0)] = value;
})";

}  // namespace

std::string revisionText(cl_version version) {
  return fmt::format("{}.{}.{}", CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version),
                     CL_VERSION_PATCH(version));
}

std::optional<cl_version> advertisedRevision(const std::string& extension) {
  if (device().version < 300 && !device().has("cl_khr_extended_versioning")) return {};
  const HelperCalls helperCalls;
  for (const auto& [version, name] :
       queryAll<cl_name_version>(clGetDeviceInfo, device().id, CL_DEVICE_EXTENSIONS_WITH_VERSION)) {
    if (extension == std::string_view(name, strnlen(name, sizeof name))) return version;
  }
  return {};
}

cl_version requireRevision(const std::string& extension, cl_version first, cl_version last) {
  require(extension);
  const cl_version advertised = advertisedRevision(extension).value_or(0);
  if (advertised < first || advertised > last) {
    unsupported(
        fmt::format("{} in a revision from {} to {}", extension, revisionText(first), revisionText(last)));
  }
  return advertised;
}

std::string newestLanguageOption(int atLeast) {
  for (const int version : {310, 300, 200, 120, 110}) {
    if (version >= atLeast && device().has("OpenCL C " + versionText(version)))
      return "-cl-std=CL" + versionText(version);
  }
  unsupported(fmt::format("OpenCL C {} or later", versionText(atLeast)));
}

std::set<std::string> definedMacros(const std::vector<std::string>& names, const std::string& options,
                                    const std::string& prologue) {
  std::string text = prologue + "kernel void macros(global int* defined) {\n";
  for (size_t i = 0; i < names.size(); ++i)
    text += fmt::format("defined[{0}] = 0;\n#ifdef {1}\ndefined[{0}] = 1;\n#endif\n", i, names[i]);
  auto defined = poisoned<cl_int>(names.size());
  kernel(program(Source{text + "}"}, {{"macros", 1}}, options)).run(defined);
  std::set<std::string> found;
  for (size_t i = 0; i < names.size(); ++i) {
    if (defined[i] != 0 && defined[i] != 1) abandon(Failure::plain("macros: values never written"));
    if (defined[i] == 1) found.insert(names[i]);
  }
  return found;
}

void expectFeatureMacros(const std::map<std::string, bool>& features) {
  std::vector<std::string> names;
  for (const auto& feature : features) names.push_back(feature.first);
  const auto defined = definedMacros(names, newestLanguageOption(300));
  for (const auto& [name, isOffered] : features) {
    expectRule(defined.contains(name) == isOffered,
               "the macro " + name + " disagrees with the device's capability bits");
    expectRule(device().has(name) == isOffered,
               "CL_DEVICE_OPENCL_C_FEATURES disagrees with the capability bits about " + name);
  }
}

void expectRefusal(cl_int code, cl_int expected, const std::string& condition, Where where) {
  tolerate({code});
  trace::demandCodes({expected});
  expectRule(code == expected,
             fmt::format("{} instead of {} for {}", codeName(code), codeName(expected), condition), "",
             where);
}

Tally::Tally()
    : expected(seeded<cl_uint>(kItems, 0, UINT32_MAX)),
      buffer(context(), CL_MEM_COPY_HOST_PTR, kItems * sizeof(cl_uint), expected.data()) {}

cl::Kernel Tally::kernelFor(cl_uint operand, cl_uint rounds) const {
  return kernel(program(Source{kTallySource}, {{"advance", 3}})).with(buffer, operand, rounds).prepared();
}

void Tally::expectStep(cl_uint operand, cl_uint rounds, size_t first, size_t count) {
  for (cl_uint& value : std::span(expected).subspan(first, count)) {
    for (cl_uint round = 0; round < rounds; ++round) value = (value ^ value >> 7) * 3 + operand;
  }
}

cl::Event Tally::step(const cl::CommandQueue& on, cl_uint operand, cl_uint rounds,
                      const std::vector<cl::Event>& waits) {
  expectStep(operand, rounds);
  cl::Event done;
  on.enqueueNDRangeKernel(launched.emplace_back(kernelFor(operand, rounds)), cl::NullRange, kItems,
                          cl::NullRange, &waits, &done);
  return done;
}

void Tally::check(const std::string& what, Where where) const {
  auto actual = poisoned<cl_uint>(kItems);
  queue().enqueueReadBuffer(buffer, CL_TRUE, 0, kItems * sizeof(cl_uint), actual.data());
  EXPECT_THAT(actual, HasValues(expected, what, where));
}

}  // namespace clgate::extension_cases
