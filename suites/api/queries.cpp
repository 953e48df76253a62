#include "suites/api/error_table.hpp"

namespace clgate::api_cases {
namespace {

struct QueryArguments : ValidObjects {
  explicit QueryArguments(ContextKind contextKind) : ValidObjects(contextKind) {
    value.fill(kPoison);
    sideEffect = [this] {
      const bool intact =
          std::all_of(value.begin() + size, value.end(), [](cl_uchar byte) { return byte == kPoison; });
      return intact ? "" : "wrote past the size that it was given";
    };
  }

  void* object = nullptr;
  cl_uint name = 0;
  alignas(8) std::array<cl_uchar, 256> value{};
  size_t size = 128;
  // The answer has at least this size.
  size_t needed = 0;
  cl_uint index = 0;
  size_t group = 1;
  const size_t* input = &group;
  size_t inputSize = sizeof(size_t);

  void ask(void* about, cl_uint what, size_t bytes) {
    object = about;
    name = what;
    needed = bytes;
  }

  cl_kernel mark() { return kernelOf(sharedProgram(), "mark"); }
};

using QueryConditions = ErrorConditions<QueryArguments>;

template <class Object, class Name>
void callQuery(cl_int (*getInfo)(Object, Name, size_t, void*, size_t*), QueryArguments& a) {
  getInfo(static_cast<Object>(a.object), a.name, a.size, a.value.data(), nullptr);
}

template <class Object, class Name>
void callQuery(cl_int (*getInfo)(Object, cl_device_id, Name, size_t, void*, size_t*), QueryArguments& a) {
  getInfo(static_cast<Object>(a.object), a.device, a.name, a.size, a.value.data(), nullptr);
}

template <auto getInfo>
void askWith(QueryArguments& a) {
  callQuery(getInfo, a);
}

void askArgumentInfo(QueryArguments& a) {
  clGetKernelArgInfo(static_cast<cl_kernel>(a.object), a.index, a.name, a.size, a.value.data(), nullptr);
}

void askSubGroupInfo(QueryArguments& a) {
  clGetKernelSubGroupInfo(static_cast<cl_kernel>(a.object), a.device, a.name, a.inputSize, a.input, a.size,
                          a.value.data(), nullptr);
}

void aboutSubGroups(QueryArguments& a) {
  a.ask(a.mark(), CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof(size_t));
  a.size = sizeof(size_t);
}

const QueryConditions kQueryConditions{
    {"name_unknown", CL_INVALID_VALUE, [](auto& a) { a.name = kUnknownName; }},
    {"size_too_small", CL_INVALID_VALUE, [](auto& a) { a.size = a.needed - 1; }},
};

const QueryConditions kForeignDevice{
    {"device_outside_context", CL_INVALID_DEVICE, [](auto& a) { a.device = a.secondDevice; },
     ContextKind::withoutSecondDevice},
};

// `invalid` is the function's code for an object that is not valid.
FunctionCases<QueryArguments> infoQuery(ErrorRows& rows, const char* function, cl_int invalid,
                                        void (*call)(QueryArguments&), void (*setUp)(QueryArguments&)) {
  return rows.of(function, setUp, call)
      .with(kQueryConditions)
      .with({{"object_null/loader", invalid, [](auto& a) { a.object = nullptr; }}});
}

void platformQueries(ErrorRows& rows) {
  // What a NULL platform means is up to the implementation.
  rows.of<QueryArguments>(
          "clGetPlatformInfo",
          [](auto& a) { a.ask(device().platform, CL_PLATFORM_PROFILE, sizeof "FULL_PROFILE"); },
          askWith<clGetPlatformInfo>)
      .with(kQueryConditions);
  infoQuery(rows, "clGetDeviceInfo", CL_INVALID_DEVICE, askWith<clGetDeviceInfo>,
            [](auto& a) { a.ask(a.device, CL_DEVICE_TYPE, 8); });
  infoQuery(rows, "clGetContextInfo", CL_INVALID_CONTEXT, askWith<clGetContextInfo>,
            [](auto& a) { a.ask(a.context, CL_CONTEXT_DEVICES, sizeof(void*)); });
  infoQuery(rows, "clGetCommandQueueInfo", CL_INVALID_COMMAND_QUEUE, askWith<clGetCommandQueueInfo>,
            [](auto& a) { a.ask(a.queue, CL_QUEUE_PROPERTIES, 8); })
      .with({{"size_of_host_queue", CL_INVALID_COMMAND_QUEUE, [](auto& a) {
                requireVersion(200);
                a.name = CL_QUEUE_SIZE;
              }}});
}

void memoryQueries(ErrorRows& rows) {
  const QueryConditions ofBuffer{
      {"object_is_buffer", CL_INVALID_MEM_OBJECT, [](auto& a) { a.object = a.buffer(); }}};
  infoQuery(rows, "clGetMemObjectInfo", CL_INVALID_MEM_OBJECT, askWith<clGetMemObjectInfo>,
            [](auto& a) { a.ask(a.buffer(), CL_MEM_FLAGS, 8); });
  infoQuery(rows, "clGetImageInfo", CL_INVALID_MEM_OBJECT, askWith<clGetImageInfo>, [](auto& a) {
    a.ask(a.image(), CL_IMAGE_FORMAT, 8);
  }).with(ofBuffer);
  infoQuery(rows, "clGetPipeInfo", CL_INVALID_MEM_OBJECT, askWith<clGetPipeInfo>,
            [](auto& a) { a.ask(a.pipe(), CL_PIPE_PACKET_SIZE, 4); })
      .with(ofBuffer)
      .without("pipes", CL_INVALID_MEM_OBJECT, [](auto& a) { a.ask(a.buffer(), CL_PIPE_PACKET_SIZE, 4); });
  infoQuery(rows, "clGetSamplerInfo", CL_INVALID_SAMPLER, askWith<clGetSamplerInfo>,
            [](auto& a) { a.ask(a.sampler(), CL_SAMPLER_FILTER_MODE, 4); });
}

void programQueries(ErrorRows& rows) {
  infoQuery(rows, "clGetProgramInfo", CL_INVALID_PROGRAM, askWith<clGetProgramInfo>,
            [](auto& a) { a.ask(a.unbuiltProgram(), CL_PROGRAM_NUM_DEVICES, 4); })
      .with({
          {"kernel_count_before_build", CL_INVALID_PROGRAM_EXECUTABLE,
           [](auto& a) { a.name = CL_PROGRAM_NUM_KERNELS; }},
          {"kernel_names_before_build", CL_INVALID_PROGRAM_EXECUTABLE,
           [](auto& a) { a.name = CL_PROGRAM_KERNEL_NAMES; }},
      });
  infoQuery(rows, "clGetProgramBuildInfo", CL_INVALID_PROGRAM, askWith<clGetProgramBuildInfo>,
            [](auto& a) { a.ask(a.unbuiltProgram(), CL_PROGRAM_BUILD_STATUS, 4); })
      .with(kForeignDevice)
      .with({{"device_null", CL_INVALID_DEVICE, [](auto& a) { a.device = nullptr; }}});
}

void kernelQueries(ErrorRows& rows) {
  infoQuery(rows, "clGetKernelInfo", CL_INVALID_KERNEL, askWith<clGetKernelInfo>,
            [](auto& a) { a.ask(a.mark(), CL_KERNEL_FUNCTION_NAME, sizeof "mark"); });
  infoQuery(rows, "clGetKernelArgInfo", CL_INVALID_KERNEL, askArgumentInfo, [](auto& a) {
    a.ask(a.mark(), CL_KERNEL_ARG_NAME, sizeof "out");
  }).with({{"index_past_last", CL_INVALID_ARG_INDEX, [](auto& a) { a.index = 2; }}});
  infoQuery(rows, "clGetKernelWorkGroupInfo", CL_INVALID_KERNEL, askWith<clGetKernelWorkGroupInfo>,
            [](auto& a) { a.ask(a.mark(), CL_KERNEL_WORK_GROUP_SIZE, sizeof(size_t)); })
      .with(kForeignDevice)
      .with({{"global_size_of_ordinary_kernel", CL_INVALID_VALUE,
              [](auto& a) { a.name = CL_KERNEL_GLOBAL_WORK_SIZE; }}});
  infoQuery(rows, "clGetKernelSubGroupInfo", CL_INVALID_KERNEL, askSubGroupInfo,
            [](auto& a) {
              require("sub_groups");
              requireVersion(210);
              aboutSubGroups(a);
            })
      .with(kForeignDevice)
      .without("sub_groups", CL_INVALID_OPERATION, aboutSubGroups)
      .with({
          {"input_null", CL_INVALID_VALUE, [](auto& a) { a.input = nullptr; }},
          {"input_size_zero", CL_INVALID_VALUE, [](auto& a) { a.inputSize = 0; }},
          {"input_size_uneven", CL_INVALID_VALUE, [](auto& a) { a.inputSize -= 1; }},
      });
}

cl_event profiledEvent(QueryArguments& a, cl_event after = nullptr) {
  return a.commandEvent(a.hostQueue(a.device, CL_QUEUE_PROFILING_ENABLE), after);
}

void eventQueries(ErrorRows& rows) {
  infoQuery(rows, "clGetEventInfo", CL_INVALID_EVENT, askWith<clGetEventInfo>,
            [](auto& a) { a.ask(a.commandEvent(a.queue), CL_EVENT_COMMAND_TYPE, 4); });
  infoQuery(rows, "clGetEventProfilingInfo", CL_INVALID_EVENT, askWith<clGetEventProfilingInfo>,
            [](auto& a) { a.ask(profiledEvent(a), CL_PROFILING_COMMAND_END, 8); })
      .with({
          {"queue_without_profiling", CL_PROFILING_INFO_NOT_AVAILABLE,
           [](auto& a) { a.object = a.commandEvent(a.queue); }},
          {"command_not_complete", CL_PROFILING_INFO_NOT_AVAILABLE,
           [](auto& a) { a.object = profiledEvent(a, a.userEvent(CL_SUBMITTED)); }},
          {"user_event", CL_PROFILING_INFO_NOT_AVAILABLE,
           [](auto& a) { a.object = a.userEvent(CL_COMPLETE); }},
      });
}

CLGATE_SUITE(QueryErrors, TableCase<ErrorRow>,
             errorTable({platformQueries, memoryQueries, programQueries, kernelQueries, eventQueries}));
TEST_P(QueryErrors, Call) { provoke(row()); }

}  // namespace
}  // namespace clgate::api_cases
