// Pipes: what one kernel writes, a later one reads.
#include "fixtures/journal/named_checks.hpp"
#include "suites/memory/new_object.hpp"
#include "suites/suite.hpp"

namespace clgate::memory {
namespace {

// Not in kernels/, whose files are OpenCL C 1.2.
constexpr const char* kPipeKernels = R"(
kernel void put(write_only pipe uint to, global const uint* values, global int* codes) {
  const uint value = values[get_global_id(0)];
  codes[get_global_id(0)] = write_pipe(to, &value);
}

kernel void take(read_only pipe uint from, global uint* values, global int* codes) {
  uint value = 0;
  codes[get_global_id(0)] = read_pipe(from, &value);
  values[get_global_id(0)] = value;
}

kernel void count(read_only pipe uint from, global uint* counts) {
  counts[0] = get_pipe_num_packets(from);
  counts[1] = get_pipe_max_packets(from);
}

kernel void put_reserved(write_only pipe uint4 to, global const uint4* values, uint packets) {
  const reserve_id_t reserved = reserve_write_pipe(to, packets);
  if (!is_valid_reserve_id(reserved)) return;
  for (uint i = packets; i-- > 0;) {
    const uint4 value = values[i];
    write_pipe(to, reserved, i, &value);
  }
  commit_write_pipe(to, reserved);
}

kernel void take_reserved(read_only pipe uint4 from, global uint4* values, uint packets) {
  const reserve_id_t reserved = reserve_read_pipe(from, packets);
  if (!is_valid_reserve_id(reserved)) return;
  for (uint i = 0; i < packets; ++i) {
    uint4 value;
    if (read_pipe(from, reserved, i, &value) == 0) values[i] = value;
  }
  commit_read_pipe(from, reserved);
}
)";

constexpr cl_uint kPipePackets = 96;
constexpr cl_mem_flags kPipeFlags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;

// 0 stands for the same flags. A driver that refuses them by name still has its pipes tested.
cl::Memory makePipe(cl_uint packetSize, cl_mem_flags flags = 0) {
  require("pipes");
  return cl::Memory(must(clCreatePipe(context()(), flags, packetSize, kPipePackets, nullptr, nullptr)),
                    false);
}

Launch pipeKernel(const std::string& name) {
  const KernelSignatures kernels{
      {"put", 3}, {"take", 3}, {"count", 2}, {"put_reserved", 3}, {"take_reserved", 3}};
  return kernel(program(Source{kPipeKernels}, kernels, newerLanguage()), name);
}

void putPackets(const cl::Memory& pipe, const std::vector<cl_uint>& values) {
  auto codes = poisoned<cl_int>(values.size());
  pipeKernel("put").global(values.size()).run(pipe, values, codes);
  EXPECT_THAT(codes, HasValues(std::vector<cl_int>(codes.size()), "the results of write_pipe"));
}

// Sorted, as work-items take their turns in any order.
std::vector<cl_uint> takePackets(const cl::Memory& pipe, size_t count) {
  auto values = poisoned<cl_uint>(count);
  auto codes = poisoned<cl_int>(count);
  pipeKernel("take").global(count).run(pipe, values, codes);
  EXPECT_THAT(codes, HasValues(std::vector<cl_int>(count), "the results of read_pipe"));
  std::ranges::sort(values);
  return values;
}

CLGATE_SUITE(MemoryPipe, Case, Matrix("memory/pipe/{case}"));

TEST_P(MemoryPipe, Queries) {
  const cl::Memory pipe = makePipe(12, kPipeFlags);
  expectNewObject(pipe(), {CL_MEM_OBJECT_PIPE, kPipeFlags, size_t{12} * kPipePackets});
  const Info info(clGetPipeInfo, pipe());
  info.expectUnsigned<cl_uint>(CLGATE_INFO(CL_PIPE_PACKET_SIZE), 12);
  info.expectUnsigned<cl_uint>(CLGATE_INFO(CL_PIPE_MAX_PACKETS), kPipePackets);
  if (runtimeVersion() >= 300) info.expectList<cl_pipe_properties>(CLGATE_INFO(CL_PIPE_PROPERTIES), {});
}

TEST_P(MemoryPipe, FillAndDrain) {
  const cl::Memory pipe = makePipe(sizeof(cl_uint));
  // The second round wraps around the pipe's storage.
  for (const cl_uint first : {1000, 5000}) {
    putPackets(pipe, iota(kPipePackets, first));
    EXPECT_THAT(takePackets(pipe, kPipePackets), HasValues(iota(kPipePackets, first), "the packets"));
  }
}

TEST_P(MemoryPipe, FirstInFirstOut) {
  const cl::Memory pipe = makePipe(sizeof(cl_uint));
  for (const cl_uint value : {30, 10, 20}) putPackets(pipe, {value});
  for (const cl_uint value : {30, 10, 20})
    EXPECT_THAT(takePackets(pipe, 1), HasValues(std::vector{value}, "the oldest packet"));
}

TEST_P(MemoryPipe, EmptyRefusesRead) {
  const cl::Memory pipe = makePipe(sizeof(cl_uint));
  auto values = poisoned<cl_uint>(1);
  std::vector<cl_int> codes{0};
  pipeKernel("take").run(pipe, values, codes);
  EXPECT_THAT(codes[0], OrFail(Lt(0), kEmptyPipeRefusesRead));
}

TEST_P(MemoryPipe, PacketCounts) {
  const cl::Memory pipe = makePipe(sizeof(cl_uint));
  putPackets(pipe, {7});
  putPackets(pipe, {8});
  auto counts = poisoned<cl_uint>(2);
  pipeKernel("count").run(pipe, counts);
  EXPECT_THAT(counts, HasValues(std::vector{cl_uint{2}, kPipePackets},
                                "get_pipe_num_packets and get_pipe_max_packets"));
}

TEST_P(MemoryPipe, Reservations) {
  constexpr cl_uint kReserved = 8;
  const cl::Memory pipe = makePipe(sizeof(cl_uint4));
  const auto values = iota<cl_uint>(size_t{4} * kReserved, 100);
  auto taken = poisoned<cl_uint>(values.size());
  pipeKernel("put_reserved").run(pipe, values, kReserved);
  pipeKernel("take_reserved").run(pipe, taken, kReserved);
  EXPECT_THAT(taken, HasValues(values, "the packets"));
}

}  // namespace
}  // namespace clgate::memory
