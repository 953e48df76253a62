// Source as front ends and code generators write it.
#include "suites/suite.hpp"

namespace clgate::language {
namespace {

// Each of its kernels changes every value of one buffer.
std::string mappingKernel(const std::string& name, const std::string& body) {
  return fmt::format(
      "kernel void {}(global uint* data) {{\nuint x = data[get_global_id(0)];\n{}\ndata[get_global_id(0)] = "
      "x;\n}}\n",
      name, body);
}

void expectMaps(const Program& made, const std::string& name, const std::string& check,
                const std::function<cl_uint(cl_uint)>& expected) {
  const auto in = seeded<cl_uint>(256, 0, UINT32_MAX);
  auto data = in;
  kernel(made, name).global(data.size()).run(data);
  EXPECT_THAT(data, HasValues([&](size_t i) { return expected(in[i]); }, check));
}

void expectBodyMaps(const std::string& preamble, const std::string& body, const std::string& check,
                    const std::function<cl_uint(cl_uint)>& expected) {
  expectMaps(program(Source{preamble + mappingKernel("generated", body)}, {{"generated", 1}}), "", check,
             expected);
}

// As a template's instance is named.
std::string mangled(size_t length) {
  std::string name = "ZTSN7library6detail";
  while (name.size() < length) name += "13kernel_for_eachINS_5rangeILi3EEE";
  return name.substr(0, length);
}

Matrix generatedMatrix(const std::string& pattern) {
  return Matrix(pattern).paths(kPathsWithoutIl).otherPathsFrom(Tier::nightly);
}

CLGATE_SUITE(GeneratedSource, Case, generatedMatrix("language/generated/{case}/{path}"));

// Longer than a file's name can be. They differ early, as only the first 63 letters need be significant.
TEST_P(GeneratedSource, LongKernelNames) {
  const std::string first = 'a' + mangled(600);
  const std::string second = 'b' + mangled(600);
  const Program& made = program(Source{mappingKernel(first, "x += 1;") + mappingKernel(second, "x *= 3;")},
                                {{first, 1}, {second, 1}});
  expectMaps(made, first, "the first long name", [](cl_uint x) { return x + 1; });
  expectMaps(made, second, "the second long name", [](cl_uint x) { return x * 3; });
}

TEST_P(GeneratedSource, LongIdentifiers) {
  const std::string stem = mangled(2000);
  expectBodyMaps(fmt::format("constant uint {0}c[] = {{5, 7}};\nconstant uint {0}d[] = {{11, 13}};\n"
                             "uint {0}f(uint x) {{ return x * {0}c[x % 2]; }}\nuint {0}g(uint x) {{ return x "
                             "+ {0}d[x % 2]; }}\n",
                             stem),
                 fmt::format("uint {0}u = {0}f(x), {0}v = {0}g(x);\nx = {0}u ^ {0}v;", stem),
                 "long identifiers",
                 [](cl_uint x) { return x % 2 == 0 ? (x * 5) ^ (x + 11) : (x * 7) ^ (x + 13); });
}

// As many as the device takes, at 8 bytes for each.
TEST_P(GeneratedSource, ManyArguments) {
  const size_t count = std::min<size_t>(device().info<size_t>(CL_DEVICE_MAX_PARAMETER_SIZE) / 8, 255) - 1;
  constexpr std::array kTypes{"uchar", "global const uint*", "ushort", "float", "uint"};
  std::string text = "kernel void generated(global uint* out";
  std::string body;
  for (size_t i = 0; i < count; ++i) {
    text += fmt::format(", {} a{}", kTypes.at(i % 5), i);
    body += fmt::format("out[{0}] = {1}a{0};\n", i, i % 5 == 1 ? "*" : "");
  }
  auto out = poisoned<cl_uint>(count);
  Launch launch =
      kernel(program(Source{text + ") {\n" + body + "}\n"}, {{"generated", count + 1}})).with(out);
  std::vector<std::vector<cl_uint>> buffers(count);
  const auto pass = [&](const auto& value) { launch.with(value); };
  for (size_t i = 0; i < count; ++i) {
    if (i % 5 == 0) pass(static_cast<cl_uchar>(i));
    if (i % 5 == 1) pass(buffers[i] = std::vector{static_cast<cl_uint>(i)});
    if (i % 5 == 2) pass(static_cast<cl_ushort>(i));
    if (i % 5 == 3) pass(static_cast<cl_float>(i));
    if (i % 5 == 4) pass(static_cast<cl_uint>(i));
  }
  launch.run();
  EXPECT_THAT(out, HasValues(iota<cl_uint>(count), "many arguments"));
}

// The sizes in the next three cases are within C99's translation limits.
TEST_P(GeneratedSource, ManyHelperArguments) {
  constexpr cl_uint kCount = 127;
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  std::string sum;
  for (cl_uint i = 0; i < kCount; ++i) {
    parameters.push_back(fmt::format("{} a{}", i % 3 == 0 ? "uchar" : "uint", i));
    arguments.push_back(fmt::format("x ^ {}", i));
    sum += fmt::format("sum = 3 * sum + a{};\n", i);
  }
  expectBodyMaps(
      fmt::format("uint helper({}) {{\nuint sum = 0;\n{}return sum;\n}}\n", fmt::join(parameters, ", "), sum),
      fmt::format("x = helper({});", fmt::join(arguments, ", ")), "a function of many arguments",
      [](cl_uint x) {
        cl_uint total = 0;
        for (cl_uint i = 0; i < kCount; ++i) total = 3 * total + (i % 3 == 0 ? (x ^ i) % 256 : x ^ i);
        return total;
      });
}

TEST_P(GeneratedSource, DeepNesting) {
  constexpr cl_uint kDepth = 50;
  std::string calls = "uint level0(uint x) { return x; }\n";
  std::string blocks;
  for (cl_uint i = 1; i <= kDepth; ++i) {
    calls += fmt::format("uint level{0}(uint x) {{ return level{1}(x ^ x >> 7) + {0}; }}\n", i, i - 1);
    blocks += fmt::format("if (x % 53 != {0}) {{ x = x * 5 + {0};\n", i);
  }
  expectBodyMaps(calls, fmt::format("{}{}\nx = level{}(x);", blocks, std::string(kDepth, '}'), kDepth),
                 "deep blocks and calls", [](cl_uint x) {
                   for (cl_uint i = 1; i <= kDepth && x % 53 != i; ++i) x = x * 5 + i;
                   for (cl_uint i = 1; i <= kDepth; ++i) x ^= x >> 7;
                   return x + kDepth * (kDepth + 1) / 2;
                 });
}

TEST_P(GeneratedSource, LargeSwitch) {
  constexpr cl_uint kCases = 80;
  std::string cases;
  for (cl_uint i = 0; i < kCases; ++i)
    cases += fmt::format("case {}: x = (x >> {}) + {}; break;\n", i, i % 13, i * i);
  expectBodyMaps("", fmt::format("switch (x % 89) {{\n{}}}", cases), "a switch of many cases", [](cl_uint x) {
    const cl_uint i = x % 89;
    return i < kCases ? (x >> i % 13) + i * i : x;
  });
}

struct SourceSize {
  const char* name;
  cl_uint kernels;
  cl_uint statements;
  Tier tier;
};

constexpr std::array kSourceSizes{SourceSize{"large", 48, 500, Tier::gate},
                                  SourceSize{"huge", 500, 4000, Tier::nightly}};

// A binary holds machine code for every kernel, which would take some drivers minutes.
CLGATE_SUITE(SizedSource, TableCase<SourceSize>,
             generatedMatrix("language/generated/{case}/{row}/{path}")
                 .rows(kSourceSizes)
                 .paths({BuildPath::source, BuildPath::link}));

TEST_P(SizedSource, ManyKernels) {
  Source source;
  KernelSignatures kernels;
  for (cl_uint i = 0; i < row().kernels; ++i) {
    source.text += mappingKernel(fmt::format("k{}", i), fmt::format("x += {};", i + 1));
    kernels[fmt::format("k{}", i)] = 1;
  }
  const Program& made = program(source, kernels);
  for (const cl_uint i : {1U, 10U, row().kernels - 1}) {
    expectMaps(made, fmt::format("k{}", i), "one of many kernels", [i](cl_uint x) { return x + i + 1; });
  }
}

struct Operation {
  const char* text;
  cl_uint (*apply)(cl_uint old, cl_uint a, cl_uint b);
};

// Each can be undone, so a wrong value is never lost.
constexpr auto kOperations = std::to_array<Operation>({
    {"v{0} += v{1} ^ v{2};\n", [](cl_uint old, cl_uint a, cl_uint b) { return old + (a ^ b); }},
    {"v{0} ^= v{1} * v{2} >> 5;\n", [](cl_uint old, cl_uint a, cl_uint b) { return old ^ (a * b >> 5); }},
    {"v{0} -= v{1} << 9 | v{2} >> 23;\n",
     [](cl_uint old, cl_uint a, cl_uint b) { return old - (a << 9 | b >> 23); }},
    {"if (v{1} < v{2}) v{0} = ~v{0};\n",
     [](cl_uint old, cl_uint a, cl_uint b) { return a < b ? ~old : old; }},
});

// More values are live throughout than a processor has registers.
TEST_P(SizedSource, OneKernel) {
  constexpr cl_uint kLive = 80;
  const auto choices = seeded<cl_uint>(3 * row().statements, 1, kLive - 1);
  const auto eachStatement = [&](const auto& visit) {
    for (cl_uint i = 0; i < row().statements; ++i) {
      visit(kOperations.at(choices[3 * i] % kOperations.size()), i % kLive, (i + choices[3 * i + 1]) % kLive,
            (i + choices[3 * i + 2]) % kLive);
    }
  };
  std::string body;
  for (cl_uint i = 0; i < kLive; ++i) body += fmt::format("uint v{0} = x * {1} + {0};\n", i, 2 * i + 1);
  eachStatement([&](const Operation& operation, cl_uint to, cl_uint a, cl_uint b) {
    body += fmt::format(fmt::runtime(operation.text), to, a, b);
  });
  for (cl_uint i = 0; i < kLive; ++i) body += fmt::format("x = x * 33 + v{};\n", i);

  expectBodyMaps("", body, "one very large kernel", [&](cl_uint x) {
    std::array<cl_uint, kLive> v{};
    for (cl_uint i = 0; i < kLive; ++i) v[i] = x * (2 * i + 1) + i;
    eachStatement([&](const Operation& operation, cl_uint to, cl_uint a, cl_uint b) {
      v[to] = operation.apply(v[to], v[a], v[b]);
    });
    for (const cl_uint value : v) x = x * 33 + value;
    return x;
  });
}

}  // namespace
}  // namespace clgate::language
