// Shared virtual memory, in each grain that the device offers.
#include "fixtures/objects/memory/svm.hpp"

#include <atomic>

#include "fixtures/journal/named_checks.hpp"
#include "fixtures/objects/events.hpp"
#include "suites/memory/new_object.hpp"
#include "suites/suite.hpp"

namespace clgate::memory {
namespace {

constexpr size_t kSvmBytes = 8192 + 131;
constexpr auto kSvmRanges =
    std::to_array<Range>({{0, kSvmBytes}, {0, 1}, {kSvmBytes - 1, 1}, {3, 4093}, {256, 1024}, {4090, 13}});

CLGATE_SUITE(MemorySvm, TableCase<Grain>,
             Matrix("memory/svm/{row}/{case}").rows(std::array{kCoarse, kFine, kSystem}));

TEST_P(MemorySvm, Memcpy) {
  Model model;
  const ModelSvm svm = makeSvm(model, row(), kSvmBytes);
  const ModelSvm other = makeSvm(model, row(), kSvmBytes);
  for (const cl_bool blocking : {CL_TRUE, CL_FALSE}) {
    for (const Range& range : kSvmRanges) {
      writeSvm(svm, range, blocking);
      readSvm(svm, range, blocking);
      copySvm(svm, range, other, kSvmBytes - range.size);
    }
  }
  // Ranges that touch do not overlap.
  copySvm(svm, {5, 1000}, svm, 1005);
}

TEST_P(MemorySvm, Fill) {
  Model model;
  const ModelSvm svm = makeSvm(model, row(), kSvmBytes);
  for (size_t pattern = 1; pattern <= 128; pattern *= 2) {
    fillSvm(svm, {0, kSvmBytes / pattern * pattern}, pattern);
    fillSvm(svm, {3 * pattern, 37 * pattern}, pattern);
  }
}

TEST_P(MemorySvm, Map) {
  Model model;
  const ModelSvm svm = makeSvm(model, row(), kSvmBytes);
  for (const cl_map_flags flags :
       {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION}) {
    for (const Range& range : kSvmRanges) {
      writeSvm(svm, range);
      mapSvm(svm, range, flags, range.offset % 2 == 0 ? CL_TRUE : CL_FALSE);
    }
  }
}

TEST_P(MemorySvm, KernelArgument) {
  Model model;
  const ModelSvm from = makeSvm(model, row(), kSvmBytes);
  const ModelSvm to = makeSvm(model, row(), kSvmBytes);
  for (const Range& range : kSvmRanges) {
    if (row().isFine()) {
      storeSvm(from, range);
    } else {
      mapSvm(from, range, CL_MAP_WRITE);
    }
    mixSvm(from, range, to, range.offset / 2);
  }
}

TEST_P(MemorySvm, IndirectPointers) {
  constexpr size_t kWords = 16;
  Model model;
  const std::array targets{makeSvm(model, row(), kSvmBytes), makeSvm(model, row(), kSvmBytes)};
  model.begin("a kernel that follows pointers", "to words of both allocations");
  std::vector<const void*> addresses;
  std::vector<cl_uint> before;
  for (size_t i = 0; i < kWords; ++i) {
    const ModelSvm& target = targets.at(i % 2);
    const size_t offset = i * 129 * sizeof(cl_uint);
    addresses.push_back(target.at(offset));
    before.push_back((*reinterpret_cast<cl_uint*>(target.expected + offset))++);
  }
  const cl::Buffer table(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, kWords * sizeof(void*),
                         addresses.data());
  const cl::Buffer seen(context(), CL_MEM_READ_WRITE, kWords * sizeof(cl_uint));
  cl::Kernel follow(program("memory/indirect.cl").handle, "follow");
  follow.setArg(0, seen);
  follow.setArg(1, table);
  if (row().system) {
    const cl_bool allowed = CL_TRUE;
    must(clSetKernelExecInfo(follow(), CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof allowed, &allowed));
  } else {
    // The start of one allocation, and the middle of the other.
    must(clSetKernelExecInfo(follow(), CL_KERNEL_EXEC_INFO_SVM_PTRS, 2 * sizeof(void*), addresses.data()));
  }
  queue().enqueueNDRangeKernel(follow, cl::NullRange, kWords);
  model.end();
  auto values = poisoned<cl_uint>(kWords);
  queue().enqueueReadBuffer(seen, CL_TRUE, 0, kWords * sizeof(cl_uint), values.data());
  EXPECT_THAT(values, HasValues(before, "the words that the kernel read"));
}

CLGATE_SUITE(MemorySvmAllocation, TableCase<Grain>,
             Matrix("memory/svm/{row}/{case}").rows(std::array{kCoarse, kFine}));

TEST_P(MemorySvmAllocation, Alignment) {
  require(row().capability);
  const cl_uint largestType = device().has("int64") ? sizeof(cl_long16) : sizeof(cl_int16);
  // All are kept, so that a lucky address is not handed out again.
  std::vector<Block> kept;
  for (const cl_mem_flags access : {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY}) {
    for (cl_uint asked = 0; asked <= largestType; asked = std::max(1U, 2 * asked)) {
      kept.push_back(ownSvm(allocateSvm(access | row().flags, 24, asked)));
      const cl_uint alignment = asked == 0 ? largestType : asked;
      if (reinterpret_cast<uintptr_t>(kept.back().get()) % alignment == 0) continue;
      journal::fail(
          {.message = fmt::format("clSVMAlloc with alignment {} gave {}, which is no multiple of {}", asked,
                                  fmt::ptr(kept.back().get()), alignment),
           .signature = "clSVMAlloc: misaligned"});
    }
  }
  // Freeing NULL does nothing.
  clSVMFree(context()(), nullptr);
}

TEST_P(MemorySvmAllocation, Migrate) {
  Model model;
  const ModelSvm svm = makeSvm(model, row(), kSvmBytes);
  const ModelSvm other = makeSvm(model, row(), kSvmBytes);
  for (const auto& ranges : {std::vector<Range>{}, {{0, 0}}, {{128, 1000}, {4096, 4096}}}) {
    for (const cl_mem_migration_flags flags : {CL_MIGRATE_MEM_OBJECT_HOST, 0}) {
      mixSvm(other, {0, kSvmBytes}, svm, 0);
      migrateSvm(svm, ranges, flags);
    }
  }
}

TEST_P(MemorySvmAllocation, BufferOverIt) {
  Model model;
  const ModelSvm svm = makeSvm(model, row(), kSvmBytes);
  const ModelBuffer buffer = makeBufferOver(svm);
  writeBuffer(buffer, {7, 5000});
  writeSvm(svm, {4000, 3000});
  mixBuffers(makeBuffer(model, {1024}), {0, 1024}, buffer, 11);
  mapBuffer(buffer, {{100, 900}}, CL_MAP_READ | CL_MAP_WRITE);
}

TEST_P(MemorySvmAllocation, BufferQueries) {
  Model model;
  const ModelBuffer buffer = makeBufferOver(makeSvm(model, row(), kSvmBytes));
  expectNewObject(buffer.handle(), {.type = CL_MEM_OBJECT_BUFFER,
                                    .flags = buffer.flags,
                                    .size = kSvmBytes,
                                    .host = buffer.host,
                                    .usesSvm = true});
}

TEST_P(MemorySvmAllocation, SubBufferQueries) {
  Model model;
  const ModelBuffer part = makeSubBuffer(makeBufferOver(makeSvm(model, row(), kSvmBytes)), {0, 100});
  Info(clGetMemObjectInfo, part.handle())
      .expectUnsigned<cl_bool>(CLGATE_INFO(CL_MEM_USES_SVM_POINTER), CL_TRUE);
}

// The commands before the free still have the memory.
TEST_P(MemorySvmAllocation, EnqueueFree) {
  Model model;
  const ModelSvm svm = makeSvm(model, row(), kSvmBytes);
  model.begin("clEnqueueSVMFree", "of two allocations, after copies through them");
  std::array freed{allocateSvm(row().flags, 1000), allocateSvm(row().flags, 1000)};
  uint8_t* start = svm.shared.get();
  must(clEnqueueSVMMemcpy(queue()(), CL_FALSE, freed[0], start, 1000, 0, nullptr, nullptr));
  must(clEnqueueSVMMemcpy(queue()(), CL_FALSE, freed[1], freed[0], 1000, 0, nullptr, nullptr));
  must(clEnqueueSVMMemcpy(queue()(), CL_FALSE, start + 2000, freed[1], 1000, 0, nullptr, nullptr));
  must(clEnqueueSVMFree(queue()(), freed.size(), freed.data(), nullptr, nullptr, 0, nullptr, nullptr));
  std::memcpy(svm.expected + 2000, svm.expected, 1000);
  model.end();
}

struct FreeCalls {
  cl_command_queue queue = nullptr;
  std::vector<void*> pointers;
  std::atomic<int> count = 0;
};

TEST_P(MemorySvmAllocation, EnqueueFreeWithCallback) {
  require(row().capability);
  // The callback only takes note, so these stay the case's to free.
  const std::array owned{ownSvm(allocateSvm(row().flags, 100)), ownSvm(allocateSvm(row().flags, 200))};
  const std::vector<void*> pointers{owned[0].get(), owned[1].get()};
  // Never freed: a late callback may outlive the case.
  auto* calls = new FreeCalls;
  const auto note = [](cl_command_queue from, cl_uint count, void** given, void* data) {
    auto* noted = static_cast<FreeCalls*>(data);
    noted->queue = from;
    noted->pointers.assign(given, given + count);
    ++noted->count;
  };
  auto list = pointers;
  must(clEnqueueSVMFree(queue()(), list.size(), list.data(), note, calls, 0, nullptr, nullptr));
  // The list may be reused as soon as the call returns.
  list.assign(list.size(), nullptr);
  queue().finish();
  pollFor(std::chrono::seconds(5), [&] { return calls->count > 0; });
  const int count = calls->count;
  if (!kFreeCallbackRunsOnce.expect(count == 1, fmt::format("{} calls", count))) return;
  kFreeCallbackGetsQueue.expect(calls->queue == queue()());
  kFreeCallbackGetsPointers.expect(calls->pointers == pointers);
}

CLGATE_SUITE(MemorySvmAtomics, Case, Matrix("memory/svm/fine/atomics"));

// Neither side waits for the other, and no addition may be lost.
TEST_P(MemorySvmAtomics, HostAndKernelAddToOneCounter) {
  constexpr cl_uint kAdditions = 20000;
  require("svm_fine_buffer");
  require("svm_atomics");
  if (device().version >= 300) require("__opencl_c_atomic_scope_all_devices");
  const Source source{R"(kernel void add(global atomic_uint* counter) {
    atomic_fetch_add_explicit(counter, 1u, memory_order_relaxed, memory_scope_all_svm_devices);
  })"};
  cl::Kernel add(program(source, {{"add", 1}}, newerLanguage()).handle, "add");
  const Block shared =
      ownSvm(allocateSvm(CL_MEM_READ_WRITE | kFine.flags | CL_MEM_SVM_ATOMICS, sizeof(cl_uint)));
  auto* counter = new (shared.get()) std::atomic<cl_uint>(0);
  must(clSetKernelArgSVMPointer(add(), 0, counter));
  queue().enqueueNDRangeKernel(add, cl::NullRange, kAdditions);
  queue().flush();
  for (cl_uint i = 0; i < kAdditions; ++i) counter->fetch_add(2);
  queue().finish();
  kSharedCounterKeepsAdditions.expect(*counter == 3 * kAdditions,
                                      fmt::format("{}, expected {}", counter->load(), 3 * kAdditions));
}

}  // namespace
}  // namespace clgate::memory
