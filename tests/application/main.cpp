#include <unistd.h>

#include <csignal>
#include <thread>

#include "tests/application/application.hpp"

namespace application {
namespace {

void launchOften(const Setting& it) {
  const char* wanted = std::getenv("LAUNCHES");
  const cl::Buffer data = it.counting(4);
  cl::Kernel kernel(it.build(kAddSource), "add");
  kernel.setArg(0, data);
  for (int step = 0, count = wanted == nullptr ? 5000 : std::stoi(wanted); step < count; ++step) {
    kernel.setArg(1, step);
    it.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 4);
    if (step % 1000 == 999) it.queue.finish();
  }
  it.show("often", data);
}

void launchFromThreads(const Setting& it) {
  const cl::Program program = it.build(kAddSource);
  std::vector<std::jthread> threads;
  for (size_t size = 1; size <= 8; ++size) {
    threads.emplace_back([&, size] {
      const Setting own{it.device, it.context};
      const cl::Buffer data = own.counting(size);
      for (int step = 0; step < 50; ++step) own.launch(program, "add", size, data, step);
      own.queue.finish();
    });
  }
}

// The launch's input is written only after the launch has been enqueued.
void launchBehindUserEvent(const Setting& it) {
  const cl::CommandQueue queue(it.context, it.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const cl::Buffer data = it.counting(4);
  cl::UserEvent gate(it.context);
  const std::vector<cl::Event> closed{gate};
  std::vector<cl::Event> filled(1);
  queue.enqueueFillBuffer(data, 77, 0, 16, &closed, filled.data());
  cl::Kernel kernel(it.build(kAddSource), "add");
  kernel.setArg(0, data);
  kernel.setArg(1, 1);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, 4, cl::NullRange, &filled);
  gate.setStatus(CL_COMPLETE);
  queue.finish();
  it.show("gated", data);
}

// The allocator may give a released object's address to anything.
void passReleasedHandle(const Setting& it) {
  const cl::Program program =
      it.build("kernel void rebase(global int* out, ulong base) { *out = base != 0; }");
  const cl::Buffer data = it.counting(4);
  const auto address = reinterpret_cast<cl_ulong>(it.counting(4)());
  it.launch(program, "rebase", 1, data, address);
  it.show("released", data);
}

Jobs allJobs() {
  Jobs jobs{
      {"often", launchOften},
      {"threads", launchFromThreads},
      {"gated", launchBehindUserEvent},
      {"released", passReleasedHandle},
      {"name", [](const Setting& it) { std::cout << it.device.getInfo<CL_DEVICE_NAME>() << std::endl; }},
      {"crash", [](const Setting&) { std::signal(SIGSEGV, SIG_DFL), std::raise(SIGSEGV); }},
      {"wait", [](const Setting&) { pause(); }}};
  for (Jobs more : {argumentJobs(), programJobs(), outputJobs()}) jobs.merge(more);
  return jobs;
}

// The first of the type that APPLICATION_OPENCL_TYPE names, or of any.
cl::Device chooseDevice() {
  const char* type = std::getenv("APPLICATION_OPENCL_TYPE");
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(
        type != nullptr && std::string_view(type) == "gpu" ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ALL,
        &devices);
    if (!devices.empty()) return devices[0];
  }
  throw cl::Error(CL_DEVICE_NOT_FOUND, "no device");
}

}  // namespace
}  // namespace application

int main(int argc, char** argv) try {
  const application::Setting setting{application::chooseDevice()};
  for (int i = 1; i < argc; ++i) application::allJobs().at(argv[i])(setting);
  return 0;
} catch (const cl::Error& error) {
  std::cerr << error.what() << ": " << error.err() << "\n";
  return 3;
}
