#include "suites/memory/answers.hpp"

#include <fmt/format.h>

#include "fixtures/device/contexts.hpp"
#include "fixtures/objects/info.hpp"
#include "fixtures/trace/trace.hpp"

namespace clgate::memory {
namespace {

void expectAnswer(const Info& info, const Answer& answer) {
  const auto bytes = info.bytes({answer.parameter, answer.name}, 1, answer.size);
  if (!bytes) return;
  uint64_t value = 0;
  bytes->copy(reinterpret_cast<char*>(&value), sizeof value);
  if (value == answer.value || (answer.isMinimum && value > answer.value)) return;
  trace::rejectAnswer(trace::bytesAt(&answer.value, answer.size), answer.size, answer.isMinimum);
  expectRule(false, fmt::format("{}: wrong value", answer.name),
             fmt::format("it is {0} ({0:#x}), expected {1}{2} ({2:#x})", value,
                         answer.isMinimum ? "at least " : "", answer.value));
}

}  // namespace

Answer Answer::orMore(bool allowed) const {
  Answer least = *this;
  least.isMinimum = allowed;
  return least;
}

void expectAnswers(InfoFunction getInfo, cl_mem object, const std::vector<Answer>& answers) {
  for (const Answer& answer : answers) {
    if (runtimeVersion() >= answer.since) expectAnswer(Info(getInfo, object), answer);
  }
}

void expectMade(cl_mem object, const Made& made) {
  expectAnswers(clGetMemObjectInfo, object,
                {MEMORY_ANSWER(CL_MEM_TYPE, 100, cl_mem_object_type, made.type),
                 MEMORY_ANSWER(CL_MEM_FLAGS, 100, cl_mem_flags, made.flags),
                 MEMORY_ANSWER(CL_MEM_SIZE, 100, size_t, made.size).orMore(made.type != CL_MEM_OBJECT_BUFFER),
                 MEMORY_ANSWER(CL_MEM_HOST_PTR, 100, void*, made.host),
                 MEMORY_ANSWER(CL_MEM_MAP_COUNT, 100, cl_uint, 0),
                 MEMORY_ANSWER(CL_MEM_REFERENCE_COUNT, 100, cl_uint, 1).orMore(),
                 MEMORY_ANSWER(CL_MEM_CONTEXT, 100, void*, context()()),
                 MEMORY_ANSWER(CL_MEM_ASSOCIATED_MEMOBJECT, 110, void*, made.parent),
                 MEMORY_ANSWER(CL_MEM_OFFSET, 110, size_t, made.offset),
                 MEMORY_ANSWER(CL_MEM_USES_SVM_POINTER, 200, cl_bool, made.usesSvm),
                 {CL_MEM_PROPERTIES, "CL_MEM_PROPERTIES", 300,
                  made.withProperties ? sizeof(cl_mem_properties) : 0, 0}});
}

}  // namespace clgate::memory
