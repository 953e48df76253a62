#include "probe/walk.hpp"

#include <fmt/format.h>

#include <array>
#include <random>

namespace clgate::probe {
namespace {

constexpr size_t kWorkItems = 64;
constexpr size_t kMostLogBytes = 4096;

void CL_CALLBACK printNotice(const char* notice, const void*, size_t, void*) {
  std::fprintf(stderr, "%s\n", notice);
}

cl_context makeContext(const Platform& platform, cl_device_id device) {
  const cl_icd_dispatch& table = *platform.table;
  if (CLGATE_ENTRY(table, clGetDeviceInfo).value<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_FALSE)
    fail("the device reports that it is not available", CL_DEVICE_NOT_AVAILABLE);
  const std::array<cl_context_properties, 3> properties{
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform.id), 0};
  return CLGATE_ENTRY(table, clCreateContext).create(properties.data(), 1U, &device, printNotice, nullptr);
}

cl_kernel buildKernel(const cl_icd_dispatch& table, cl_context context, cl_device_id device, cl_uint salt) {
  if (CLGATE_ENTRY(table, clGetDeviceInfo).value<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE)
    fail("the device reports no compiler");
  const std::string source = fmt::format(
      "kernel void one_line(global uint* out) {{ out[get_global_id(0)] = {}u + get_global_id(0); }}", salt);
  const char* text = source.c_str();
  cl_program program = CLGATE_ENTRY(table, clCreateProgramWithSource).create(context, 1U, &text, nullptr);
  const cl_int code = CLGATE_ENTRY(table, clBuildProgram).attempt(program, 1U, &device, "", nullptr, nullptr);
  if (code != CL_SUCCESS) {
    const std::string log =
        CLGATE_ENTRY(table, clGetProgramBuildInfo).text(program, device, CL_PROGRAM_BUILD_LOG);
    const bool isBlank = log.find_first_not_of(" \t\r\n") == std::string::npos;
    fail(refusal("clBuildProgram", code) + (isBlank ? " with an empty log" : ""), code,
         log.substr(0, kMostLogBytes));
  }
  return CLGATE_ENTRY(table, clCreateKernel).create(program, "one_line");
}

void launch(const cl_icd_dispatch& table, cl_context context, cl_command_queue queue, cl_kernel kernel,
            cl_uint salt) {
  std::array<cl_uint, kWorkItems> values{};
  values.fill(salt - 1);
  cl_mem buffer =
      CLGATE_ENTRY(table, clCreateBuffer)
          .create(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof values, values.data());
  CLGATE_ENTRY(table, clSetKernelArg).must(kernel, 0U, sizeof(void*), &buffer);
  CLGATE_ENTRY(table, clEnqueueNDRangeKernel)
      .must(queue, kernel, 1U, nullptr, &kWorkItems, nullptr, 0U, nullptr, nullptr);
  CLGATE_ENTRY(table, clEnqueueReadBuffer)
      .must(queue, buffer, CL_TRUE, size_t{0}, sizeof values, values.data(), 0U, nullptr, nullptr);
  for (cl_uint i = 0; i < kWorkItems; ++i) {
    if (values.at(i) != salt + i)
      fail("a one-line kernel gives wrong values", 0,
           fmt::format("[{}] is {}, expected {}", i, values.at(i), salt + i));
  }
}

}  // namespace

void walk(const Platform& platform, cl_device_id device) {
  const cl_icd_dispatch& table = *platform.table;
  const cl_uint salt = std::random_device()();
  announceLink(Link::context);
  cl_context context = makeContext(platform, device);
  announceLink(Link::queue);
  cl_command_queue queue =
      CLGATE_ENTRY(table, clCreateCommandQueue).create(context, device, cl_command_queue_properties{0});
  announceLink(Link::compiler);
  cl_kernel kernel = buildKernel(table, context, device, salt);
  announceLink(Link::launch);
  launch(table, context, queue, kernel, salt);
}

}  // namespace clgate::probe
