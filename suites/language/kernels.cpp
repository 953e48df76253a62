#include "suites/language/kernels.hpp"

#include "core/values/host_data.hpp"

namespace clgate::language {

TableKernel knownValues(const std::string& name, const Scalar& type, const std::string& setUp,
                        const std::vector<KnownValue>& list) {
  const auto text = [=] {
    KernelText made{{fmt::format("global {}* out", type.name), "uint one", "global uint* scratch",
                     "constant uint* given"},
                    setUp};
    for (size_t i = 0; i < list.size(); ++i)
      made.body += fmt::format("\nout[{}] = ({});", i, list[i].expression);
    return made;
  };
  const auto check = [=](const BuiltKernel& built) {
    Column out = poisoned(type, list.size());
    std::vector<cl_uint> scratch(64);
    const auto given = iota<cl_uint>(64, 100);
    built.launch().global(1).run(out.bytes, cl_uint{1}, scratch, given);
    for (size_t i = 0; i < list.size(); ++i) {
      const Bits expected = type.bitsOf(list[i].expected);
      if (out[i] == expected) continue;
      failValue(out, i, expected, name + ": " + list[i].expression,
                name + ": wrong value of " + list[i].expression, name + ": wrong values");
    }
  };
  return {name, text, check};
}

TableKernel blockAsOnHost(const std::string& name, const char* block, uint (*onHost)(uint, uint)) {
  const auto text = [block] {
    return KernelText{{"global uint* out", "global const uint2* in"},
                      fmt::format("uint a = in[get_global_id(0)].x, b = in[get_global_id(0)].y, r = 0;\n"
                                  "{}\nout[get_global_id(0)] = r;",
                                  block)};
  };
  const auto check = [=](const BuiltKernel& built) {
    const auto tuples = operandsFor({kUint, kUint}, built.thorough ? 20000 : 500);
    std::vector<uint> pairs;
    for (const Tuple& in : tuples) pairs.insert(pairs.end(), in.begin(), in.begin() + 2);
    Column out = poisoned(kUint, tuples.size());
    built.launch().global(tuples.size()).run(out.bytes, std::as_const(pairs));
    ColumnCheck results(out, name, tuples.size());
    for (size_t i = 0; i < tuples.size(); ++i) {
      results.expect(i, onHost(tuples[i][0], tuples[i][1]), i, [&](const std::string& difference) {
        return fmt::format("with a = {} and b = {} {}", tuples[i][0], tuples[i][1], difference);
      });
    }
    results.report();
  };
  return {name, text, check};
}

}  // namespace clgate::language
