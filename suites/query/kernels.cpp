// Kernels tell what their source declares.
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::query_cases {
namespace {

const Program& described() {
  return program("query/described.cl", "", runtimeVersion() >= 120 ? "-cl-kernel-arg-info" : "");
}

Info groupInfo(const cl::Kernel& made) { return Info(clGetKernelWorkGroupInfo, made(), device().id); }

CLGATE_SUITE(KernelQuery, Case, Matrix("query/kernel/{case}"));

TEST_P(KernelQuery, Origin) {
  const cl::Kernel made(described().handle, "signature");
  const Info info(clGetKernelInfo, made());
  info.expectText(CLGATE_INFO(CL_KERNEL_FUNCTION_NAME), "signature");
  info.expect<cl_uint>(CLGATE_INFO(CL_KERNEL_NUM_ARGS), 8);
  info.expect<cl_context>(CLGATE_INFO(CL_KERNEL_CONTEXT), context()());
  info.expect<cl_program>(CLGATE_INFO(CL_KERNEL_PROGRAM), described().handle());
  EXPECT_THAT(info.value<cl_uint>(CLGATE_INFO(CL_KERNEL_REFERENCE_COUNT)),
              OrFail(Gt(0U), "a kernel has no reference"));
}

TEST_P(KernelQuery, Attributes) {
  requireVersion(120);
  const cl::Kernel made(described().handle, "fixed_group");
  std::string text = Info(clGetKernelInfo, made()).text(CLGATE_INFO(CL_KERNEL_ATTRIBUTES));
  std::erase(text, ' ');
  expectRule(text.find("reqd_work_group_size(4,2,1)") != std::string::npos,
             "CL_KERNEL_ATTRIBUTES lacks a declared attribute", '"' + text + '"');
}

TEST_P(KernelQuery, WorkGroup) {
  const cl::Kernel made(described().handle, "plain");
  const Info info = groupInfo(made);
  const auto name = CLGATE_INFO(CL_KERNEL_WORK_GROUP_SIZE);
  const auto size = info.value<size_t>(name);
  expectRule(size >= 1 && size <= device().info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE),
             "CL_KERNEL_WORK_GROUP_SIZE is outside the device's range", std::to_string(size));
  // A kernel of one device needs none named.
  Info(clGetKernelWorkGroupInfo, made(), cl_device_id{}).expect<size_t>(name, size);
  info.expectList<size_t>(CLGATE_INFO(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), {0, 0, 0});
  EXPECT_THAT(info.value<size_t>(CLGATE_INFO(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)),
              OrFail(Gt(0U), "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE is 0"));
  info.value<cl_ulong>(CLGATE_INFO(CL_KERNEL_PRIVATE_MEM_SIZE));
}

TEST_P(KernelQuery, RequiredGroupSize) {
  const cl::Kernel made(described().handle, "fixed_group");
  groupInfo(made).expectList<size_t>(CLGATE_INFO(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), {4, 2, 1});
  auto out = poisoned<cl_uint>(48);
  kernel(described(), "fixed_group").global(8, 6).local(4, 2).run(out);
  EXPECT_THAT(out, HasValues([](size_t) { return 42; }));
}

TEST_P(KernelQuery, LocalMemory) {
  cl::Kernel made(described().handle, "tiled");
  const auto expectAtLeast = [&](cl_ulong least, const std::string& part) {
    const auto bytes = groupInfo(made).value<cl_ulong>(CLGATE_INFO(CL_KERNEL_LOCAL_MEM_SIZE));
    EXPECT_THAT(bytes, OrFail(Ge(least), "CL_KERNEL_LOCAL_MEM_SIZE leaves out " + part));
  };
  expectAtLeast(512, "a local array");
  made.setArg(1, cl::Local(256));
  expectAtLeast(768, "a local argument");
}

cl_int askSubGroups(cl_kernel made, const std::vector<size_t>* input, cl_uint name, size_t size, void* value,
                    size_t* returned) {
  return clGetKernelSubGroupInfo(made, device().id, name, input->size() * sizeof(size_t),
                                 input->empty() ? nullptr : input->data(), size, value, returned);
}

size_t subGroupNumber(const cl::Kernel& made, InfoName name, const std::vector<size_t>& input = {}) {
  return Info(askSubGroups, made(), &input).value<size_t>(name);
}

TEST_P(KernelQuery, SubGroups) {
  require("sub_groups");
  requireVersion(210);
  const cl::Program counting = built(unbuiltProgram(R"(
      #ifdef cl_khr_subgroups
      #pragma OPENCL EXTENSION cl_khr_subgroups : enable
      #endif
      kernel void count(global uint* out) {
        if (get_local_linear_id() != 0) return;
        out[0] = get_max_sub_group_size();
        out[1] = get_num_sub_groups();
      })"),
                                     newerLanguage());
  const cl::Kernel made(counting, "count");
  const auto countName = CLGATE_INFO(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE);
  for (const std::vector<size_t>& local : {std::vector<size_t>{64, 1}, {8, 6}}) {
    auto seen = poisoned<cl_uint>(2);
    Launch(counting, "count").global(local[0], local[1]).local(local[0], local[1]).run(seen);
    const std::array asked{subGroupNumber(made, CLGATE_INFO(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE), local),
                           subGroupNumber(made, countName, local)};
    EXPECT_THAT(seen, HasValues([&](size_t i) { return asked[i]; },
                                "the kernel's sub-group size and count against the queries"));
  }
  EXPECT_THAT(subGroupNumber(made, CLGATE_INFO(CL_KERNEL_MAX_NUM_SUB_GROUPS)),
              OrFail(Gt(0U), "CL_KERNEL_MAX_NUM_SUB_GROUPS is 0"));
  EXPECT_THAT(subGroupNumber(made, CLGATE_INFO(CL_KERNEL_COMPILE_NUM_SUB_GROUPS)),
              OrFail(Eq(0U), "CL_KERNEL_COMPILE_NUM_SUB_GROUPS is set, though the source sets none"));
  const std::vector<size_t> wanted{1};
  std::vector<size_t> local(3);
  must(askSubGroups(made(), &wanted, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 3 * sizeof(size_t),
                    local.data(), nullptr));
  expectRule(local[0] > 0 && local[1] == 1 && local[2] == 1 && subGroupNumber(made, countName, local) == 1,
             "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT does not give that count",
             fmt::format("{} for one sub-group", fmt::join(local, "x")));
}

struct DeclaredArgument {
  const char* name;
  cl_uint index;
  const char* type;
  cl_kernel_arg_address_qualifier address;
  cl_kernel_arg_type_qualifier qualifiers = CL_KERNEL_ARG_TYPE_NONE;
  cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
};

void expectDeclared(const cl::Kernel& made, const DeclaredArgument& argument) {
  const Info info(clGetKernelArgInfo, made(), argument.index);
  info.expectText(CLGATE_INFO(CL_KERNEL_ARG_NAME), argument.name);
  info.expectText(CLGATE_INFO(CL_KERNEL_ARG_TYPE_NAME), argument.type);
  info.expect<cl_uint>(CLGATE_INFO(CL_KERNEL_ARG_ADDRESS_QUALIFIER), argument.address);
  info.expect<cl_uint>(CLGATE_INFO(CL_KERNEL_ARG_ACCESS_QUALIFIER), argument.access);
  info.expect<cl_bitfield>(CLGATE_INFO(CL_KERNEL_ARG_TYPE_QUALIFIER), argument.qualifiers);
}

const std::vector<DeclaredArgument> kDeclaredArguments{
    {"plain_pointer", 0, "float*", CL_KERNEL_ARG_ADDRESS_GLOBAL},
    {"input", 1, "int*", CL_KERNEL_ARG_ADDRESS_GLOBAL,
     CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT},
    {"table", 2, "uchar4*", CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_TYPE_CONST},
    {"counter", 3, "uint*", CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_TYPE_VOLATILE},
    {"count", 4, "ushort", CL_KERNEL_ARG_ADDRESS_PRIVATE},
    {"wide", 5, "float8", CL_KERNEL_ARG_ADDRESS_PRIVATE},
    {"pair", 6, "Pair", CL_KERNEL_ARG_ADDRESS_PRIVATE},
    {"pairs", 7, "Pair*", CL_KERNEL_ARG_ADDRESS_GLOBAL},
};

CLGATE_SUITE(ArgumentQuery, TableCase<DeclaredArgument>,
             Matrix("query/argument/{row}").rows(kDeclaredArguments));

TEST_P(ArgumentQuery, IsAsDeclared) {
  requireVersion(120);
  expectDeclared(cl::Kernel(described().handle, "signature"), row());
}

CLGATE_SUITE(ImageArgumentQuery, Case, Matrix("query/argument/{case}"));

TEST_P(ImageArgumentQuery, ImagesAndSampler) {
  requireVersion(120);
  require("images");
  const cl::Kernel made(
      built(unbuiltProgram("kernel void images(image3d_t in, write_only image2d_t out, sampler_t how) {}"),
            "-cl-kernel-arg-info"),
      "images");
  expectDeclared(made,
                 {"in", 0, "image3d_t", CL_KERNEL_ARG_ADDRESS_GLOBAL, 0, CL_KERNEL_ARG_ACCESS_READ_ONLY});
  expectDeclared(made,
                 {"out", 1, "image2d_t", CL_KERNEL_ARG_ADDRESS_GLOBAL, 0, CL_KERNEL_ARG_ACCESS_WRITE_ONLY});
  expectDeclared(made, {"how", 2, "sampler_t", CL_KERNEL_ARG_ADDRESS_PRIVATE});
}

}  // namespace
}  // namespace clgate::query_cases
