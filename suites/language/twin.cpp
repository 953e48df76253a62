#include "suites/language/twin.hpp"

#include "core/values/host_data.hpp"
#include "core/values/operands.hpp"
#include "fixtures/kernel/compare.hpp"
#include "fixtures/trace/judges.hpp"

namespace clgate::language {
namespace {

void checkTwin(const std::string& name, uint (*onHost)(uint, uint), const BuiltKernel& built) {
  std::vector<uint> pairs;
  for (const Tuple& operands : operandsFor({kUint, kUint}, built.thorough ? 20000 : 500)) {
    pairs.insert(pairs.end(), operands.begin(), operands.begin() + 2);
  }
  auto out = poisoned<uint>(pairs.size() / 2);
  built.launch().global(out.size()).run(out, std::as_const(pairs));
  Mismatches mismatches(name, out.size());
  for (size_t i = 0; i < out.size(); ++i) {
    const uint a = pairs[2 * i];
    const uint b = pairs[2 * i + 1];
    if (out[i] == onHost(a, b)) continue;
    mismatches.add(i, std::as_bytes(std::span(&out[i], 1)), errorOf(out[i], onHost(a, b)), [&] {
      return fmt::format("with a = {} and b = {} is {}, expected {}", a, b, out[i], onHost(a, b));
    });
    trace::rejectValue(kUint, std::as_bytes(std::span(out)), i, onHost(a, b));
  }
  mismatches.report();
}

}  // namespace

TableKernel twin(const std::string& name, const char* block, uint (*onHost)(uint, uint)) {
  const auto text = [block] {
    return KernelText{{"global uint* out", "global const uint2* in"},
                      fmt::format("uint a = in[get_global_id(0)].x, b = in[get_global_id(0)].y, r = 0;\n"
                                  "{}\nout[get_global_id(0)] = r;",
                                  block)};
  };
  return {name, text, [name, onHost](const BuiltKernel& built) { checkTwin(name, onHost, built); }};
}

}  // namespace clgate::language
