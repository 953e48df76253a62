// Jobs that pass each kind of argument.
#include "tests/application/application.hpp"

namespace application {
namespace {

void passBuffers(const Setting& it) {
  const cl::Program program = it.build(R"(
    typedef struct { int a; char b; } Pair;
    kernel void odd_arguments(global int* out, global int* absent, global int* unset, long zero, local int* pair, Pair p) {
      pair[0] = p.a;
      out[0] = (absent == 0) + 2 * (unset == 0) + zero + pair[0] * p.b;
    }
    kernel void twice(global int* to, global const int* from) { to[get_global_id(0)] += from[get_global_id(0)]; })");
  struct Pair {
    cl_int a;
    cl_int b;
  };
  cl::Buffer data = it.counting(4096);
  it.launch(program, "odd_arguments", 1, data, cl::Buffer(), cl::Local(sizeof(void*)), cl_long{0},
            cl::Local(8), Pair{5, 7});
  it.launch(program, "twice", 64, data, data);
  const cl_buffer_region first{4096, 1024};
  const cl_buffer_region second{8192, 1024};
  it.launch(program, "twice", 256, data.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &first),
            data.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &second));
  it.launch(program, "twice", 128, data, it.counting(128, CL_MEM_HOST_NO_ACCESS));
  it.show("buffers", data);
}

void passImages(const Setting& it) {
  const cl::Program program = it.build(R"(
    kernel void from_row(global int* out, read_only image1d_buffer_t row) {
      out[get_global_id(0)] = read_imagei(row, (int)get_global_id(0)).y;
    }
    kernel void shift(write_only image2d_t out, read_only image2d_t in, sampler_t how) {
      int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(out, at, read_imagef(in, how, at + 1));
    })");
  const cl::Buffer out = it.counting(16);
  const cl::Buffer pixels = it.counting(64);
  it.launch(program, "from_row", 16, out,
            cl::Image1DBuffer(it.context, CL_MEM_READ_ONLY, {CL_RGBA, CL_SIGNED_INT32}, 16, pixels));
  it.show("row", out);
  std::vector<cl_uchar> bytes(8 * 4 * 4);
  std::iota(bytes.begin(), bytes.end(), 0);
  const cl::ImageFormat format{CL_RGBA, CL_UNORM_INT8};
  const cl::Image2D in(it.context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS, format, 8, 4, 0,
                       bytes.data());
  const cl::Image2D shifted(it.context, CL_MEM_WRITE_ONLY, format, 8, 4);
  it.launch(program, "shift", {8, 4}, shifted, in,
            cl::Sampler(it.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST));
  it.queue.finish();
}

void passSvm(const Setting& it) {
  const cl::Program program = it.build(
      std::string(kAddSource) + "kernel void follow(global ulong* list) { *(global int*)list[0] = 1; }");
  auto* memory = static_cast<cl_int*>(clSVMAlloc(it.context(), CL_MEM_READ_WRITE, 64, 0));
  std::array<cl_int, 16> values{1, 2, 3, 4, 5, 6};
  clEnqueueSVMMemcpy(it.queue(), CL_TRUE, memory, values.data(), sizeof values, 0, nullptr, nullptr);
  it.launch(program, "add", 4, memory + 2, 10);
  const cl_int* target = memory + 8;
  clEnqueueSVMMemcpy(it.queue(), CL_TRUE, memory, &target, sizeof(void*), 0, nullptr, nullptr);
  it.launch(program, "follow", 1, memory);
  it.queue.finish();
  clSVMFree(it.context(), memory);
}

}  // namespace

Jobs argumentJobs() { return {{"buffers", passBuffers}, {"images", passImages}, {"svm", passSvm}}; }

}  // namespace application
