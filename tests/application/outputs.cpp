// Jobs whose outputs may rightly change with the driver.
#include <cmath>

#include "tests/application/application.hpp"

namespace application {
namespace {

// The second kernel takes its floats as bytes, as OpenCV's do.
void computeReals(const Setting& it) {
  const cl::Program program = it.build(R"(
    kernel void blend(global float* out, global const float* in) {
      float x = in[get_global_id(0)];
      out[get_global_id(0)] = x / 3.0f + x * x;
    }
    kernel void hidden(global uchar* out, global const float* in) {
      float x = in[get_global_id(0)];
      ((global float*)out)[get_global_id(0)] = x / 3.0f + x * x;
    })");
  std::vector<float> values(1024);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = std::sin(static_cast<float>(i)) * (i == 5 ? 1e4F : 1);
  const cl::Buffer out = it.bufferOf(std::vector<float>(values.size()));
  it.launch(program, "blend", values.size(), out, it.bufferOf(values));
  it.launch(program, "hidden", values.size(), it.bufferOf(std::vector<float>(values.size())),
            it.bufferOf(values));
  it.queue.finish();
}

void appendAndLeak(const Setting& it) {
  const cl::Program program = it.build(R"(
    kernel void append(global int* list, global int* count, global int* placed) {
      int value = get_global_id(0);
      placed[value] = -value;
      if (value % 3 == 0) list[atomic_inc(count)] = value;
    }
    kernel void address(global ulong* place, global int* steady) { place[0] = (ulong)steady; steady[0] = 42; })");
  it.launch(program, "append", 12, it.counting(16), it.bufferOf<cl_int>({0}), it.counting(12));
  it.launch(program, "address", 1, it.counting(2), it.counting(1));
  it.queue.finish();
}

// Both repeat on a CPU, by luck. OpenCV's Canny reads such a word at the edge of its tile.
void misuseLocalMemory(const Setting& it) {
  const cl::Program program = it.build(R"(
    kernel void stale(global int* out, volatile local int* tile) { out[get_global_id(0)] = tile[9]; }
    kernel void race(global int* out, volatile local int* tile) {
      tile[0] = get_local_id(0);
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = tile[0];
    })");
  it.launch(program, "stale", 4, it.counting(4), cl::Local(64));
  cl::Kernel race(program, "race");
  const cl::Buffer out = it.counting(4);
  race.setArg(0, out);
  race.setArg(1, cl::Local(64));
  it.queue.enqueueNDRangeKernel(race, cl::NullRange, 4, 4);
  it.queue.finish();
}

// The second launch finds its own results, and a step of sin() is many of the noise.
void drawTwice(const Setting& it) {
  const cl::Program program = it.build(R"(
    typedef struct { float x, y; } Point;
    kernel void ring(global Point* out, global float* noise) {
      int i = get_global_id(0);
      out[i] = (Point){cos(i * 0.1f), sin(i * 0.1f)};
      float grown = sin(i * 12.9898f) * 43758.5453f;
      noise[i] = grown - floor(grown);
    })");
  const cl::Buffer points = it.bufferOf(std::vector<float>(512));
  for (int round = 0; round < 2; ++round) it.launch(program, "ring", 256, points, it.counting(256));
  it.queue.finish();
}

}  // namespace

Jobs outputJobs() {
  return {{"reals", computeReals},
          {"ring", drawTwice},
          {"stale", misuseLocalMemory},
          {"unsteady", appendAndLeak}};
}

}  // namespace application
