// A small OpenCL application for the tests of `clgate capture`. Its arguments name the jobs that it does.
#pragma once

#include <CL/opencl.hpp>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>

namespace application {

struct Setting {
  cl::Device device;
  cl::Context context{device};
  cl::CommandQueue queue{context, device};

  cl::Program build(const std::string& source, const std::string& options = "") const {
    const char* text = source.c_str();
    cl::Program program(clCreateProgramWithSource(context(), 1, &text, nullptr, nullptr));
    program.build(options.c_str());
    return program;
  }

  template <class T>
  cl::Buffer bufferOf(std::vector<T> values, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
    return {context, flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data()};
  }

  // 1, 2, 3 and so on.
  cl::Buffer counting(size_t count, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
    std::vector<cl_int> values(count);
    std::iota(values.begin(), values.end(), 1);
    return bufferOf(values, flags);
  }

  void launch(const cl::Program& program, const char* name, const cl::NDRange& range,
              const auto&... arguments) const {
    cl::Kernel kernel(program, name);
    cl_uint index = 0;
    (kernel.setArg(index++, arguments), ...);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, range);
  }

  // Prints the sum of its words.
  void show(const char* label, const cl::Buffer& buffer) const {
    std::vector<cl_uint> words(buffer.getInfo<CL_MEM_SIZE>() / sizeof(cl_uint));
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, words.size() * sizeof(cl_uint), words.data());
    std::cout << label << " " << std::accumulate(words.begin(), words.end(), 0U) << std::endl;
  }
};

using Jobs = std::map<std::string, std::function<void(const Setting&)>>;

inline constexpr const char* kAddSource =
    "kernel void add(global int* data, int more) { data[get_global_id(0)] += more; }";

Jobs argumentJobs();
Jobs programJobs();
Jobs outputJobs();

}  // namespace application
