#include "suites/api/error_table.hpp"

namespace clgate::api_cases {
namespace {

// Source, a binary, IL, or the names of built-in kernels.
struct ProgramInput : ValidObjects {
  using ValidObjects::ValidObjects;
  std::string bytes;
  const char* start = nullptr;
  const char** starts = &start;
  size_t length = 0;
  const size_t* lengths = &length;
  cl_uint count = 1;
  const cl_device_id* devices = &device;
  cl_int status = checked::kUnwrittenCode;

  void use(std::string given) {
    bytes = std::move(given);
    start = bytes.c_str();
    length = bytes.size();
  }
};

void sourceInput(ProgramInput& a) { a.use("kernel void nothing() {}"); }
void binaryInput(ProgramInput& a) { a.use(binaryOf(cl::Program(a.sharedProgram(), true))); }

void useModule(ProgramInput& a, const Module& module) { a.use(std::string(bytesOf(module))); }

void ilInput(ProgramInput& a) { useModule(a, forDevice(embeddedModule("api/plain.cl"))); }

void builtInInput(ProgramInput& a) {
  const std::string names = queryText(clGetDeviceInfo, a.device, CL_DEVICE_BUILT_IN_KERNELS);
  a.use(names.empty() ? "absent" : names.substr(0, names.find(';')));
  if (names.empty()) a.alsoAccepted = {CL_INVALID_VALUE};
}

void createFromBinaryInput(ProgramInput& a) {
  clCreateProgramWithBinary(a.context, a.count, a.devices, a.lengths,
                            reinterpret_cast<const unsigned char**>(a.starts), &a.status, nullptr);
}

void createFromIlInput(ProgramInput& a) { clCreateProgramWithIL(a.context, a.start, a.length, nullptr); }

void useTextAsBinary(ProgramInput& a) {
  a.use(std::string(256, 'x'));
  // A binary may be an intermediate form that only the build reads: see program/binary/text_is_refused.
  a.maySucceed = true;
  a.sideEffect = [&a] {
    return a.status == CL_INVALID_BINARY ? "" : "did not give CL_INVALID_BINARY as the binary's status";
  };
}

void requireNoIl() {
  if (!device().record.capabilities.offers.at("il_versions").empty()) unsupported("the lack of SPIR-V");
}

const ErrorConditions<ProgramInput> kInputConditions{
    {"context_null/loader", CL_INVALID_CONTEXT, [](auto& a) { a.context = nullptr; }},
    {"input_null", CL_INVALID_VALUE, [](auto& a) { a.start = nullptr; }},
};

const ErrorConditions<ProgramInput> kInputListConditions{
    {"count_zero", CL_INVALID_VALUE, [](auto& a) { a.count = 0; }},
    {"input_list_null", CL_INVALID_VALUE, [](auto& a) { a.starts = nullptr; }},
};

const ErrorConditions<ProgramInput> kInputDeviceConditions{
    {"devices_null", CL_INVALID_VALUE, [](auto& a) { a.devices = nullptr; }},
    {"device_null", CL_INVALID_DEVICE, [](auto& a) { a.device = nullptr; }},
    {"device_outside_context", CL_INVALID_DEVICE, [](auto& a) { a.device = a.secondDevice; },
     ContextKind::withoutSecondDevice},
};

void programCreation(ErrorRows& rows) {
  rows.of<ProgramInput>(
          "clCreateProgramWithSource", sourceInput,
          [](auto& a) { clCreateProgramWithSource(a.context, a.count, a.starts, a.lengths, nullptr); })
      .with(kInputConditions)
      .with(kInputListConditions);
  rows.of("clCreateProgramWithBinary", binaryInput, createFromBinaryInput)
      .with(kInputConditions)
      .with(kInputListConditions)
      .with(kInputDeviceConditions)
      .with({
          {"lengths_null", CL_INVALID_VALUE, [](auto& a) { a.lengths = nullptr; }},
          {"length_zero", CL_INVALID_VALUE, [](auto& a) { a.length = 0; }},
          {"not_a_binary", CL_INVALID_BINARY, useTextAsBinary},
      });
  rows.of("clCreateProgramWithIL", ilInput, createFromIlInput)
      .with(kInputConditions)
      .with({
          {"length_zero", CL_INVALID_VALUE, [](auto& a) { a.length = 0; }},
          {"not_il", CL_INVALID_VALUE, [](auto& a) { a.use(std::string(256, 'x')); }},
      });
  rows.ofInvalid<ProgramInput>("clCreateProgramWithIL", nullptr, createFromIlInput)
      .with({{"no_il", CL_INVALID_OPERATION, [](auto& a) {
                requireNoIl();
                useModule(a, embeddedModule("api/plain.cl"));
              }}});
  // Most devices have no built-in kernel, and so no unbroken call.
  rows.ofInvalid<ProgramInput>(
          "clCreateProgramWithBuiltInKernels", builtInInput,
          [](auto& a) { clCreateProgramWithBuiltInKernels(a.context, a.count, a.devices, a.start, nullptr); })
      .with(kInputConditions)
      .with(kInputDeviceConditions)
      .with({
          {"count_zero", CL_INVALID_VALUE, [](auto& a) { a.count = 0; }},
          {"name_unknown", CL_INVALID_VALUE, [](auto& a) { a.use("absent"); }},
      });
}

struct ConstantArguments : ValidObjects {
  using ValidObjects::ValidObjects;
  cl_program owner = nullptr;
  cl_uint id = 7;
  size_t size = sizeof(cl_uint);
  const void* value = host();
};

void programWithConstant(ConstantArguments& a) {
  require("compiler");
  a.owner = a.keep(createFromModule(context(), embeddedModule("api/one_constant.spvasm")));
}

void setConstant(ConstantArguments& a) { clSetProgramSpecializationConstant(a.owner, a.id, a.size, a.value); }

void specializationConstants(ErrorRows& rows) {
  rows.of("clSetProgramSpecializationConstant", programWithConstant, setConstant)
      .with({
          {"program_null/loader", CL_INVALID_PROGRAM, [](auto& a) { a.owner = nullptr; }},
          {"program_from_source", CL_INVALID_PROGRAM, [](auto& a) { a.owner = a.unbuiltProgram(); }},
          {"id_unknown", CL_INVALID_SPEC_ID, [](auto& a) { a.id = 8; }},
          {"size_wrong", CL_INVALID_VALUE, [](auto& a) { a.size = 8; }},
          {"value_null", CL_INVALID_VALUE, [](auto& a) { a.value = nullptr; }},
      });
  rows.ofInvalid<ConstantArguments>("clSetProgramSpecializationConstant", nullptr, setConstant)
      .with({{"no_il", {CL_INVALID_OPERATION, CL_INVALID_PROGRAM}, [](auto& a) {
                requireNoIl();
                a.owner = a.unbuiltProgram();
              }}});
}

CLGATE_SUITE(ProgramCreationErrors, TableCase<ErrorRow>,
             errorTable({programCreation, specializationConstants}));
TEST_P(ProgramCreationErrors, Call) { provoke(row()); }

}  // namespace
}  // namespace clgate::api_cases
