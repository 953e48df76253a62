// Calls that take a list, with one far longer than usual. scale/wait_list has those of events.
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/events.hpp"
#include "fixtures/objects/memory/svm.hpp"
#include "suites/scale/ledger.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

constexpr cl_uint kListed = 300;

CLGATE_SUITE(LongLists, Case, Matrix("scale/list/{case}"));

TEST_P(LongLists, MigratedBuffers) {
  requireVersion(120);
  std::vector<Ledger> ledgers(kListed);
  std::vector<cl::Memory> buffers;
  for (const Ledger& ledger : ledgers) buffers.push_back(ledger.buffer());
  cl_uint value = 0;
  for (const cl_mem_migration_flags flags : {CL_MIGRATE_MEM_OBJECT_HOST, 0}) {
    for (Ledger& ledger : ledgers) ledger.enqueue(++value, {queue()()});
    queue().enqueueMigrateMemObjects(buffers, flags);
  }
  std::vector<cl_uint> found;
  for (const Ledger& ledger : ledgers) found.push_back(firstWordOf(ledger.buffer()));
  EXPECT_THAT(found, HasValues([&](size_t i) { return ledgers[i].expected()[0]; }, "migrated buffers"));
}

// The kernel reaches them only through a table, so the driver knows them only from the list.
TEST_P(LongLists, IndirectSvmPointers) {
  require("svm");
  if (device().info<cl_uint>(CL_DEVICE_ADDRESS_BITS) != 8 * sizeof(void*))
    unsupported("pointers of the host's size");
  const char* source =
      "typedef struct { global uint* word; } Entry;\n"
      "kernel void gather(global uint* out, global const Entry* table) {\n"
      "  out[get_global_id(0)] = *table[get_global_id(0)].word;\n}";
  std::vector<memory::Block> allocations;
  std::vector<void*> pointers;
  for (cl_uint i = 0; i < kListed; ++i) {
    pointers.push_back(memory::allocateSvm(CL_MEM_READ_WRITE, sizeof i));
    allocations.push_back(memory::ownSvm(pointers.back()));
    must(clEnqueueSVMMemcpy(queue()(), CL_TRUE, pointers.back(), &i, sizeof i, 0, nullptr, nullptr));
  }
  const size_t bytes = pointers.size() * sizeof(void*);
  const memory::Block table = memory::ownSvm(memory::allocateSvm(CL_MEM_READ_WRITE, bytes));
  must(clEnqueueSVMMemcpy(queue()(), CL_TRUE, table.get(), pointers.data(), bytes, 0, nullptr, nullptr));
  auto out = poisoned<cl_uint>(kListed);
  Launch gather = kernel(program(Source{source}, {{"gather", 2}}));
  gather.global(kListed).with(out, SvmPointer{table.get()});
  must(clSetKernelExecInfo(gather.prepared()(), CL_KERNEL_EXEC_INFO_SVM_PTRS, bytes, pointers.data()));
  gather.run();
  EXPECT_THAT(out, HasValues(std::identity()));
}

TEST_P(LongLists, FreedSvmPointers) {
  require("svm");
  std::vector<void*> pointers(kListed);
  for (void*& pointer : pointers) pointer = memory::allocateSvm(CL_MEM_READ_WRITE, 64);
  // A driver may call back after the case has ended.
  auto& log = CallbackLog::create();
  const auto note = [](cl_command_queue, cl_uint count, void** given, void* tag) {
    for (cl_uint i = 0; i < count; ++i) CallbackLog::onRelease(given[i], tag);
  };
  must(clEnqueueSVMFree(queue()(), kListed, pointers.data(), note, log.tagged(), 0, nullptr, nullptr));
  queue().finish();
  eventually([&] { return log.entries().size() >= kListed; });
  expectRule(std::ranges::equal(log.entries(), pointers, {}, &CallbackLog::Entry::object),
             "the callback that frees was given other pointers");
  for (void* pointer : pointers) clSVMFree(context()(), pointer);
}

// Each string adds to the answer, and together they are more than a megabyte.
TEST_P(LongLists, SourceStrings) {
  require("compiler");
  constexpr cl_int kStrings = 66000;
  std::vector<std::string> strings{"enum { kFirst"};
  for (cl_int i = 1; i < kStrings; ++i) strings.push_back(fmt::format(", kOneOfMany{}\n", i));
  strings.push_back(", kLast };\n" + answerText("kLast"));
  std::vector<const char*> starts;
  for (const std::string& text : strings) starts.push_back(text.c_str());
  const cl::Program made(
      must(clCreateProgramWithSource(context()(), starts.size(), starts.data(), nullptr, nullptr)));
  expectAnswer(built(made), kStrings, "a program of many strings");
}

// Code generators pass their parameters so, in several kilobytes.
TEST_P(LongLists, BuildOptions) {
  std::string options;
  std::string sum = "0";
  for (cl_uint i = 1; i <= kListed; ++i) {
    options += fmt::format(" -D PARAMETER_NUMBER_{0}={0}", i);
    sum += fmt::format(" + PARAMETER_NUMBER_{}", i);
  }
  expectAnswer(built(answerProgram(sum), options), kListed * (kListed + 1) / 2,
               "a program with many options");
}

}  // namespace
}  // namespace clgate::scale_cases
