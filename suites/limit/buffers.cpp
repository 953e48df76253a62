// The largest buffers, and sub-buffers at the least alignment.
#include "fixtures/objects/memory/buffers.hpp"
#include "suites/limit/attempt.hpp"
#include "suites/suite.hpp"

namespace clgate::limit_cases {
namespace {

constexpr const char* kBufferKernels = R"(
#define KERNELS(space) \
  kernel void gather_##space(global uint* out, space const uint* words, global const ulong* places) { \
    out[get_global_id(0)] = words[places[get_global_id(0)]]; \
  } \
  kernel void widest_##space(global ulong16* out, space const ulong16* in) { \
    out[get_global_id(0)] = in[get_global_id(0)] + (ulong)((size_t)in % sizeof(ulong16)); \
  }
KERNELS(global)
KERNELS(constant)
)";

struct BufferSpace {
  std::string name;
  const char* limit;
  Tier tier;
};

const std::vector<BufferSpace> kBufferSpaces{{"global", "allocation_bytes", Tier::nightly},
                                             {"constant", "constant_buffer_bytes", Tier::gate}};

Launch bufferKernel(const std::string& name) {
  require("int64");
  const KernelSignatures kernels{
      {"gather_global", 3}, {"gather_constant", 3}, {"widest_global", 2}, {"widest_constant", 2}};
  return kernel(program(Source{kBufferKernels}, kernels), name);
}

// The first and last words, and those on both sides of each power of two.
std::vector<cl_ulong> wordsWhereIndexesWrap(size_t words) {
  std::set<cl_ulong> places{0, words - 1};
  for (size_t power = 1; power < words; power *= 2) places.insert({power - 1, power});
  return {places.begin(), places.end()};
}

CLGATE_SUITE(LargestBuffer, TableCase<BufferSpace>,
             Matrix("limit/buffer/{row}").rows(kBufferSpaces).exclusive());

TEST_P(LargestBuffer, IsReadToItsEnd) {
  Launch gather = bufferKernel("gather_" + row().name);
  useMostThatRuns("the size of a buffer", [&](const Attempt& attempt) {
    const size_t bytes = attempt.of(withinMemoryBudget(advertised(row().limit)));
    requireLargeMemory(bytes, bytes);
    const cl::Buffer buffer(clCreateBuffer(context()(), CL_MEM_READ_ONLY, bytes, nullptr, nullptr));
    must(lastCall().code);
    const auto places = wordsWhereIndexesWrap(bytes / sizeof(cl_uint));
    const auto values = iota<cl_uint>(places.size(), 1000);
    for (size_t i = 0; i < places.size(); ++i) {
      must(clEnqueueWriteBuffer(queue()(), buffer(), CL_TRUE, places[i] * sizeof(cl_uint), sizeof(cl_uint),
                                &values[i], 0, nullptr, nullptr));
    }
    auto seen = poisoned<cl_uint>(places.size());
    const GuardedBuffer out(std::as_bytes(std::span(seen)));
    const size_t items = places.size();
    must(clEnqueueNDRangeKernel(queue()(), gather.at(0).with(out.buffer(), buffer, places).prepared()(), 1,
                                nullptr, &items, nullptr, 0, nullptr, nullptr));
    out.read(std::as_writable_bytes(std::span(seen)), "the output");
    EXPECT_THAT(seen, HasValues(values, "the words of the largest buffer"));
  });
}

CLGATE_SUITE(AlignedBuffers, Case, Matrix("limit/alignment/{case}"));

// A kernel reads `bytes` as the widest vectors, from sub-buffers whose origins are aligned no better than
// they must be. An address that does not suit those vectors spoils the values.
void readSubBuffers(const std::string& space, size_t bytes, cl_mem_flags origin,
                    const std::vector<size_t>& multiples = {1, 3, 7}) {
  const size_t step = subBufferAlignment();
  const size_t words = std::max<size_t>(bytes / sizeof(cl_ulong16), 1) * 16;
  auto all = seeded<cl_ulong>(words + multiples.back() * step / sizeof(cl_ulong), 1, INT64_MAX);
  // The host's memory is then aligned for the widest vectors too.
  const size_t hostBytes = all.size() * sizeof(cl_ulong);
  const memory::Block host = memory::allocate(hostBytes);
  std::memcpy(host.get(), all.data(), hostBytes);
  cl::Buffer parent(context(), CL_MEM_READ_ONLY | origin, hostBytes, host.get());
  memory::keepUntilDeleted(parent(), host);
  for (const size_t multiple : multiples) {
    const cl_buffer_region region{multiple * step, words * sizeof(cl_ulong)};
    const cl::Buffer part = parent.createSubBuffer(CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION, &region);
    auto out = poisoned<cl_ulong>(words);
    bufferKernel("widest_" + space).global(words / 16).run(out, part);
    EXPECT_THAT(out, HasValues([&](size_t i) { return all[region.origin / sizeof(cl_ulong) + i]; }));
  }
}

TEST_P(AlignedBuffers, Global) { readSubBuffers("global", subBufferAlignment(), CL_MEM_COPY_HOST_PTR); }
TEST_P(AlignedBuffers, GlobalInHostMemory) {
  readSubBuffers("global", subBufferAlignment(), CL_MEM_USE_HOST_PTR);
}
TEST_P(AlignedBuffers, Constant) { readSubBuffers("constant", subBufferAlignment(), CL_MEM_COPY_HOST_PTR); }

// Each sub-buffer is released before the next one is made.
TEST_P(AlignedBuffers, Overlapping) {
  readSubBuffers("global", 16 * subBufferAlignment(), CL_MEM_COPY_HOST_PTR);
}

// The limit holds for the sub-buffer, though its parent is larger.
TEST_P(AlignedBuffers, LargestConstant) {
  readSubBuffers("constant", std::min<size_t>(advertised("constant_buffer_bytes"), 1 << 20),
                 CL_MEM_COPY_HOST_PTR, {3});
}

}  // namespace
}  // namespace clgate::limit_cases
