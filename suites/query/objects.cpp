// Contexts, queues and programs tell what they were made from.
#include "fixtures/device/neighbours.hpp"
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::query_cases {
namespace {

CLGATE_SUITE(ContextQuery, Case, Matrix("query/context/{case}"));

void expectOneDeviceContext(const cl::Context& made) {
  const Info info(clGetContextInfo, made());
  info.expect<cl_uint>(CLGATE_INFO(CL_CONTEXT_NUM_DEVICES), 1);
  info.expectList(CLGATE_INFO(CL_CONTEXT_DEVICES), std::vector{device().id});
  const auto properties = platformProperties();
  info.expectList(CLGATE_INFO(CL_CONTEXT_PROPERTIES), std::vector(properties.begin(), properties.end()));
  EXPECT_THAT(info.value<cl_uint>(CLGATE_INFO(CL_CONTEXT_REFERENCE_COUNT)),
              OrFail(Gt(0U), "a context has no reference"));
}

TEST_P(ContextQuery, OfOneDevice) { expectOneDeviceContext(context()); }

TEST_P(ContextQuery, IgnoresRepeatedDevice) {
  expectOneDeviceContext(newContext({device().id, device().id}));
}

TEST_P(ContextQuery, FromType) {
  const auto type = typeForAllItsDevices();
  const auto ignore = [](const char*, const void*, size_t, void*) {};
  const auto properties = platformProperties();
  const cl::Context made(must(clCreateContextFromType(properties.data(), type, ignore, nullptr, nullptr)));
  const Info info(clGetContextInfo, made());
  info.expectList(CLGATE_INFO(CL_CONTEXT_PROPERTIES), std::vector(properties.begin(), properties.end()));
  const auto members = info.list<cl_device_id>(CLGATE_INFO(CL_CONTEXT_DEVICES),
                                               info.value<cl_uint>(CLGATE_INFO(CL_CONTEXT_NUM_DEVICES)));
  expectRule(!members.empty(), "a context made from a type has no device");
  for (cl_device_id member : members) {
    EXPECT_THAT((query<cl_device_type>(clGetDeviceInfo, member, CL_DEVICE_TYPE) & type),
                OrFail(Ne(0U), "a context made from a type has a device of another"));
  }
}

struct QueueMode {
  const char* name;
  cl_command_queue_properties properties;
};

constexpr std::array kQueueModes{
    QueueMode{"plain", 0}, QueueMode{"profiling", CL_QUEUE_PROFILING_ENABLE},
    QueueMode{"out_of_order", CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE},
    QueueMode{"both", CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}};

void expectHostQueue(cl_command_queue_properties properties, const std::vector<cl_queue_properties>& list,
                     const std::function<cl_command_queue()>& create) {
  if ((properties & ~device().info<cl_bitfield>(CL_DEVICE_QUEUE_PROPERTIES)) != 0) unsupported("such queues");
  const cl::CommandQueue made(must(create()));
  const Info info(clGetCommandQueueInfo, made());
  info.expect<cl_context>(CLGATE_INFO(CL_QUEUE_CONTEXT), context()());
  info.expect<cl_device_id>(CLGATE_INFO(CL_QUEUE_DEVICE), device().id);
  info.expect<cl_bitfield>(CLGATE_INFO(CL_QUEUE_PROPERTIES), properties);
  EXPECT_THAT(info.value<cl_uint>(CLGATE_INFO(CL_QUEUE_REFERENCE_COUNT)),
              OrFail(Gt(0U), "a queue has no reference"));
  if (runtimeVersion() >= 300) info.expectList(CLGATE_INFO(CL_QUEUE_PROPERTIES_ARRAY), list);
}

CLGATE_SUITE(QueueQuery, TableCase<QueueMode>, Matrix("query/queue/{case}/{row}").rows(kQueueModes));

TEST_P(QueueQuery, FromBits) {
  expectHostQueue(row().properties, {},
                  [] { return clCreateCommandQueue(context()(), device().id, row().properties, nullptr); });
}

TEST_P(QueueQuery, FromList) {
  const std::vector<cl_queue_properties> list{CL_QUEUE_PROPERTIES, row().properties, 0};
  const auto create = [](const cl_queue_properties* given) {
    return clCreateCommandQueueWithProperties(context()(), device().id, given, nullptr);
  };
  expectHostQueue(row().properties, list, [&] { return create(list.data()); });
  if (row().properties == 0) expectHostQueue(0, {}, [&] { return create(nullptr); });
}

CLGATE_SUITE(DefaultQueueQuery, Case, Matrix("query/queue/{case}"));

// The specification gives the answer only for a device without queues of its own.
TEST_P(DefaultQueueQuery, NoDefaultOnDevice) {
  requireVersion(300);
  if (device().has("device_queues")) unsupported("host queues alone");
  Info(clGetCommandQueueInfo, queue()())
      .expect<cl_command_queue>(CLGATE_INFO(CL_QUEUE_DEVICE_DEFAULT), nullptr);
}

CLGATE_SUITE(ProgramQuery, Case, Matrix("query/program/{case}"));

void expectProgramOwners(const cl::Program& made) {
  const Info info(clGetProgramInfo, made());
  info.expect<cl_context>(CLGATE_INFO(CL_PROGRAM_CONTEXT), context()());
  info.expect<cl_uint>(CLGATE_INFO(CL_PROGRAM_NUM_DEVICES), 1);
  info.expectList(CLGATE_INFO(CL_PROGRAM_DEVICES), std::vector{device().id});
  EXPECT_THAT(info.value<cl_uint>(CLGATE_INFO(CL_PROGRAM_REFERENCE_COUNT)),
              OrFail(Gt(0U), "a program has no reference"));
}

TEST_P(ProgramQuery, BeforeBuild) {
  const std::string text = answerText("1");
  const cl::Program made = createFromText(context(), text);
  expectProgramOwners(made);
  const Info info(clGetProgramInfo, made());
  info.expectText(CLGATE_INFO(CL_PROGRAM_SOURCE), text);
  if (runtimeVersion() >= 210) info.bytes(CLGATE_INFO(CL_PROGRAM_IL), 1, 0);
  const Info build = buildInfo(made);
  build.expect<cl_build_status>(CLGATE_INFO(CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE);
  build.expectText(CLGATE_INFO(CL_PROGRAM_BUILD_OPTIONS), "");
  build.expectText(CLGATE_INFO(CL_PROGRAM_BUILD_LOG), "");
  if (runtimeVersion() < 120) return;
  build.expect<cl_program_binary_type>(CLGATE_INFO(CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_NONE);
}

TEST_P(ProgramQuery, NoBinaryBeforeBuild) {
  const cl::Program made = answerProgram("1");
  Info(clGetProgramInfo, made()).expect<size_t>(CLGATE_INFO(CL_PROGRAM_BINARY_SIZES), 0);
}

TEST_P(ProgramQuery, AfterBuild) {
  require("compiler");
  const std::string text = answerText("VALUE", "kernel void second(global int* out) { *out = 2; }");
  const std::string options = "-D VALUE=1 -cl-mad-enable";
  const cl::Program made = built(createFromText(context(), text), options);
  expectProgramOwners(made);
  const Info info(clGetProgramInfo, made());
  const Info build = buildInfo(made);
  info.expectText(CLGATE_INFO(CL_PROGRAM_SOURCE), text);
  EXPECT_THAT(info.value<size_t>(CLGATE_INFO(CL_PROGRAM_BINARY_SIZES)),
              OrFail(Gt(0U), "a built program has no binary"));
  build.expect<cl_build_status>(CLGATE_INFO(CL_PROGRAM_BUILD_STATUS), CL_BUILD_SUCCESS);
  build.expectText(CLGATE_INFO(CL_PROGRAM_BUILD_OPTIONS), options);
  build.text(CLGATE_INFO(CL_PROGRAM_BUILD_LOG));
  if (runtimeVersion() < 120) return;
  build.expect<cl_program_binary_type>(CLGATE_INFO(CL_PROGRAM_BINARY_TYPE),
                                       CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  info.expect<size_t>(CLGATE_INFO(CL_PROGRAM_NUM_KERNELS), 2);
  const std::string names = info.text(CLGATE_INFO(CL_PROGRAM_KERNEL_NAMES));
  expectRule(names == "answer;second" || names == "second;answer", "CL_PROGRAM_KERNEL_NAMES is wrong", names);
  if (runtimeVersion() < 220) return;
  info.expect<cl_bool>(CLGATE_INFO(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT), CL_FALSE);
  info.expect<cl_bool>(CLGATE_INFO(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT), CL_FALSE);
}

TEST_P(ProgramQuery, GlobalVariables) {
  requireVersion(200);
  const auto name = CLGATE_INFO(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
  if (device().version >= 300 && !device().has("__opencl_c_program_scope_global_variables")) {
    return buildInfo(program("event/work.cl").handle).expect<size_t>(name, 0);
  }
  const cl::Program made =
      built(answerProgram("++counts[get_global_id(0)]", "global int counts[100];"), newerLanguage());
  expectAnswer(made, 1, "a first launch");
  expectAnswer(made, 2, "a second launch");
  const auto bytes = buildInfo(made).value<size_t>(name);
  expectRule(bytes >= 400, "program variables take less than their size",
             fmt::format("{} of 400 bytes", bytes));
}

TEST_P(ProgramQuery, FromIl) {
  requireVersion(210);
  const Module module = forDevice(embeddedModule("event/work.cl"));
  const cl::Program made = createFromModule(context(), module);
  expectProgramOwners(made);
  Info(clGetProgramInfo, made()).expectList(CLGATE_INFO(CL_PROGRAM_IL), module);
  buildInfo(made).expect<cl_build_status>(CLGATE_INFO(CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE);
}

}  // namespace
}  // namespace clgate::query_cases
