// cl_ext_buffer_device_address: a buffer keeps one address, which kernels can be given and can follow.
#include "suites/extension/extension.hpp"

namespace clgate::extension_cases {
namespace {

constexpr cl_mem_properties kPrivateAddress = 0x5000;
constexpr cl_kernel_exec_info kDevicePointers = 0x5002;
constexpr ExtensionFunction<cl_int(cl_kernel, cl_uint, cl_ulong)> kSetDevicePointer{
    "clSetKernelArgDevicePointerEXT"};
constexpr size_t kTallyBytes = Tally::kItems * sizeof(cl_uint);

// Earlier revisions were drafts with other constants.
void requireAddresses() {
  requireRevision("cl_ext_buffer_device_address", revision(1, 0, 0), revision(1, 0, 2));
}

cl::Buffer addressedBuffer(size_t bytes, void* contents) {
  const std::array<cl_mem_properties, 3> properties{kPrivateAddress, CL_TRUE, 0};
  return cl::Buffer(must(clCreateBufferWithProperties(context()(), properties.data(), CL_MEM_COPY_HOST_PTR,
                                                      bytes, contents, nullptr)));
}

Tally addressedTally() {
  Tally tally;
  tally.buffer = addressedBuffer(kTallyBytes, tally.expected.data());
  return tally;
}

cl_ulong addressOf(const cl::Buffer& buffer) {
  const auto address =
      Info(clGetMemObjectInfo, buffer()).value<cl_ulong>({0x5001, "CL_MEM_DEVICE_ADDRESS_EXT"});
  if (address == 0) abandon(Failure::plain("a buffer has no device address"));
  return address;
}

void namePointers(const cl::Kernel& kernel, const std::vector<cl_ulong>& addresses) {
  must(clSetKernelExecInfo(kernel(), kDevicePointers, addresses.size() * sizeof(cl_ulong), addresses.data()));
}

CLGATE_SUITE(ExtensionAddress, Case, Matrix("extension/cl_ext_buffer_device_address/{case}"));

TEST_P(ExtensionAddress, StaysTheSame) {
  requireAddresses();
  Tally tally = addressedTally();
  const cl_ulong address = addressOf(tally.buffer);
  tally.step(queue(), 1);
  queue().enqueueMigrateMemObjects({tally.buffer}, CL_MIGRATE_MEM_OBJECT_HOST);
  tally.step(queue(), 2);
  tally.check("a buffer with an address");
  EXPECT_THAT(addressOf(tally.buffer), OrFail(Eq(address), "a buffer's device address has changed"));
}

// The host writes between the launches, so a driver has to know which buffer the pointer is in.
TEST_P(ExtensionAddress, ArgumentInsideBuffer) {
  constexpr size_t kFirst = 5;
  constexpr size_t kCount = 32;
  requireAddresses();
  Tally tally = addressedTally();
  Tally replaced;
  const cl::Kernel advance = replaced.kernelFor(3);
  must(kSetDevicePointer(advance(), 0, addressOf(tally.buffer) + kFirst * sizeof(cl_uint)));
  for (uint64_t seed = 2; seed <= 3; ++seed) {
    tally.expected = seeded<cl_uint>(Tally::kItems, 0, UINT32_MAX, seed);
    queue().enqueueWriteBuffer(tally.buffer, CL_TRUE, 0, kTallyBytes, tally.expected.data());
    queue().enqueueNDRangeKernel(advance, cl::NullRange, kCount);
    tally.expectStep(3, 1, kFirst, kCount);
    tally.check("a device pointer as an argument");
  }
  replaced.check("the buffer that a device pointer replaced");
}

TEST_P(ExtensionAddress, SubBuffer) {
  requireAddresses();
  const size_t origin = subBufferAlignment();
  Tally tally;
  std::vector<cl_uint> contents(origin / sizeof(cl_uint));
  contents.insert(contents.end(), tally.expected.begin(), tally.expected.end());
  cl::Buffer parent = addressedBuffer(origin + kTallyBytes, contents.data());
  const cl_buffer_region region{origin, kTallyBytes};
  tally.buffer = parent.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  const cl::Kernel advance = tally.kernelFor(3);
  must(kSetDevicePointer(advance(), 0, addressOf(parent) + origin));
  queue().enqueueNDRangeKernel(advance, cl::NullRange, Tally::kItems);
  tally.expectStep(3);
  tally.check("a sub-buffer at its parent's address plus its origin");
}

TEST_P(ExtensionAddress, PointersInMemory) {
  requireAddresses();
  requireLimit("address_bits", 64);
  std::array tallies{addressedTally(), addressedTally()};
  const std::vector addresses{addressOf(tallies[0].buffer), addressOf(tallies[1].buffer)};
  const Source source{R"(
kernel void follow(global const ulong* addresses) {
  ((global uint*)addresses[get_global_id(1)])[get_global_id(0)] += get_global_id(1) + 1;
})"};
  Launch launch = kernel(program(source, {{"follow", 1}}));
  namePointers(launch.with(addresses).prepared(), addresses);
  launch.global(Tally::kItems, tallies.size()).run();
  for (size_t i = 0; i < tallies.size(); ++i) {
    for (cl_uint& value : tallies[i].expected) value += i + 1;
    tallies[i].check("device pointers that a kernel reads from memory");
  }
}

}  // namespace
}  // namespace clgate::extension_cases
