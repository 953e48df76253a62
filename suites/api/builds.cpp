#include "suites/api/error_table.hpp"

namespace clgate::api_cases {
namespace {

constexpr const char* kSyntaxError = "kernel void broken( {";
constexpr const char* kUndefinedCall =
    "int absent(void); kernel void calls(global int* out) { *out = absent(); }";

struct BuildArguments : ValidObjects {
  using ValidObjects::ValidObjects;
  cl_program subject = nullptr;
  cl_uint deviceCount = 1;
  const cl_device_id* devices = &device;
  const char* options = "";
  void* userData = nullptr;
  // Headers for a compilation, or the inputs of a link.
  std::array<cl_program, 2> inputs{};
  const cl_program* inputList = nullptr;
  cl_uint inputCount = 0;
  const char* headerName = "unused.h";
  const char** headerNames = nullptr;

  void addInput(cl_program input) {
    inputs.at(inputCount++) = input;
    inputList = inputs.data();
  }

  void expectStatus(cl_build_status expected, const char* otherwise) {
    sideEffect = [=, asked = subject, on = device] {
      return query<cl_build_status>(clGetProgramBuildInfo, asked, on, CL_PROGRAM_BUILD_STATUS) == expected
                 ? ""
                 : otherwise;
    };
  }

  void useBadSource(const char* text) {
    subject = unbuiltProgram(text);
    expectStatus(CL_BUILD_ERROR, "did not set the build status to CL_BUILD_ERROR");
  }

  void replace(cl_program another) {
    subject = another;
    sideEffect = nullptr;
  }
};

void anyProgram(BuildArguments& a) { a.subject = a.unbuiltProgram(); }

void programToBuild(BuildArguments& a) {
  require("compiler");
  anyProgram(a);
  a.expectStatus(CL_BUILD_NONE, "changed the build status");
}

void programWithHeader(BuildArguments& a) {
  require("linker");
  programToBuild(a);
  a.addInput(a.unbuiltProgram("#define UNUSED 1\n"));
  a.headerNames = &a.headerName;
}

void objectToLink(BuildArguments& a) { a.addInput(a.compiled(a.unbuiltProgram())); }

void buildSubject(BuildArguments& a) {
  clBuildProgram(a.subject, a.deviceCount, a.devices, a.options, nullptr, a.userData);
}

void compileSubject(BuildArguments& a) {
  clCompileProgram(a.subject, a.deviceCount, a.devices, a.options, a.inputCount, a.inputList, a.headerNames,
                   nullptr, a.userData);
}

void linkInputs(BuildArguments& a) {
  clLinkProgram(a.context, a.deviceCount, a.devices, a.options, a.inputCount, a.inputList, nullptr,
                a.userData, nullptr);
}

// The specification leaves open whether the build status then says that the build failed.
void useUnknownOption(BuildArguments& a) {
  a.options = "-no-such-option";
  // A build that stops at the option has also failed.
  a.alsoAccepted = {CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE, CL_LINK_PROGRAM_FAILURE};
  a.sideEffect = nullptr;
}

void attachKernel(BuildArguments& a) {
  a.kernelOf(a.built(a.subject), "nothing");
  a.expectStatus(CL_BUILD_SUCCESS, "changed the build status");
}

void useLinkedProgram(BuildArguments& a) {
  cl_program object = a.compiled(a.subject);
  a.replace(a.keep(
      cl::Program(must(clLinkProgram(a.context, 1, &a.device, "", 1, &object, nullptr, nullptr, nullptr)))));
}

void useProgramFromBinary(BuildArguments& a) {
  const cl::Program loaded = offerBinary(context(), binaryOf(cl::Program(a.sharedProgram(), true)));
  must(loaded());
  a.replace(a.keep(loaded));
}

const ErrorConditions<BuildArguments> kBuildStepConditions{
    {"devices_null", CL_INVALID_VALUE, [](auto& a) { a.devices = nullptr; }},
    {"device_count_zero", CL_INVALID_VALUE, [](auto& a) { a.deviceCount = 0; }},
    {"device_null", CL_INVALID_DEVICE, [](auto& a) { a.device = nullptr; }},
    {"device_outside_context", CL_INVALID_DEVICE, [](auto& a) { a.device = a.secondDevice; },
     ContextKind::withoutSecondDevice},
    {"user_data_without_callback", CL_INVALID_VALUE, [](auto& a) { a.userData = &a; }},
};

const ErrorConditions<BuildArguments> kSubjectConditions{
    {"program_null/loader", CL_INVALID_PROGRAM, [](auto& a) { a.subject = nullptr; }},
    {"kernel_attached", CL_INVALID_OPERATION, attachKernel},
    {"program_from_link", CL_INVALID_OPERATION, useLinkedProgram},
};

void buildSteps(ErrorRows& rows) {
  rows.of("clBuildProgram", programToBuild, buildSubject)
      .with(kBuildStepConditions)
      .with(kSubjectConditions)
      .without("compiler", CL_COMPILER_NOT_AVAILABLE, anyProgram)
      .with({
          {"option_unknown", CL_INVALID_BUILD_OPTIONS, useUnknownOption},
          {"syntax_error", CL_BUILD_PROGRAM_FAILURE, [](auto& a) { a.useBadSource(kSyntaxError); }},
          {"function_undefined", CL_BUILD_PROGRAM_FAILURE, [](auto& a) { a.useBadSource(kUndefinedCall); }},
      });
  rows.of("clCompileProgram", programWithHeader, compileSubject)
      .with(kBuildStepConditions)
      .with(kSubjectConditions)
      .without("compiler", CL_COMPILER_NOT_AVAILABLE, anyProgram)
      .with({
          {"option_unknown", CL_INVALID_COMPILER_OPTIONS, useUnknownOption},
          {"syntax_error", CL_COMPILE_PROGRAM_FAILURE, [](auto& a) { a.useBadSource(kSyntaxError); }},
          {"program_from_binary", CL_INVALID_OPERATION, useProgramFromBinary},
          {"header_count_zero", CL_INVALID_VALUE, [](auto& a) { a.inputCount = 0; }},
          {"headers_null", CL_INVALID_VALUE, [](auto& a) { a.inputList = nullptr; }},
          {"header_names_null", CL_INVALID_VALUE, [](auto& a) { a.headerNames = nullptr; }},
          {"header_other_context", CL_INVALID_CONTEXT,
           [](auto& a) { a.inputs[0] = a.other().unbuiltProgram("\n"); }},
      });
  rows.of("clLinkProgram", objectToLink, linkInputs)
      .with(kBuildStepConditions)
      .without("linker", {CL_LINKER_NOT_AVAILABLE, CL_INVALID_OPERATION},
               [](auto& a) { a.addInput(a.unbuiltProgram()); })
      .with({
          {"context_null/loader", CL_INVALID_CONTEXT, [](auto& a) { a.context = nullptr; }},
          {"input_other_context", CL_INVALID_CONTEXT,
           [](auto& a) {
             requireVersion(310);
             a.context = a.other().context;
           }},
          {"input_count_zero", CL_INVALID_VALUE, [](auto& a) { a.inputCount = 0; }},
          {"inputs_null", CL_INVALID_VALUE, [](auto& a) { a.inputList = nullptr; }},
          {"input_null", CL_INVALID_PROGRAM, [](auto& a) { a.addInput(nullptr); }},
          {"input_not_compiled", CL_INVALID_OPERATION,
           [](auto& a) { a.addInput(a.unbuiltProgram("void spare(void) {}")); }},
          {"option_unknown", CL_INVALID_LINKER_OPTIONS, useUnknownOption},
          {"function_undefined", CL_LINK_PROGRAM_FAILURE,
           [](auto& a) { a.addInput(a.compiled(a.unbuiltProgram(kUndefinedCall))); }},
      });
}

CLGATE_SUITE(BuildErrors, TableCase<ErrorRow>, errorTable({buildSteps}));
TEST_P(BuildErrors, Call) { provoke(row()); }

}  // namespace
}  // namespace clgate::api_cases
