// A case that is written out reads back as the same case.
#include "tests/case_files/scratch.hpp"

namespace clgate::casefile {
namespace {

class Written : public Scratch {
 protected:
  KernelCase readOnlyCase(const fs::path& folder) const {
    const LoadedCases loaded = readCaseFolder(folder_ / folder);
    EXPECT_THAT(loaded.problems, testing::IsEmpty());
    return loaded.cases.at(0);
  }

  KernelCase writtenAndRead(const KernelCase& subject) const {
    writeCase(subject, folder_ / "written");
    return readOnlyCase("written");
  }
};

auto fieldsOf(const Argument& it) {
  const auto bytes = [&](const Data& data) { return data.isGiven() ? load(data, it.type) : "none"; };
  return std::tuple(it.kind, it.name, it.type.name, it.count, bytes(it.initial), bytes(it.expected),
                    it.isRecorded, it.comparison().text(), it.image.name, it.size, it.addressing, it.filter,
                    it.normalized);
}

auto fieldsOf(const Step& it) {
  return std::tuple(it.kernel, it.global, it.local, it.offset, it.arguments, it.repeat);
}

TEST_F(Written, KeepsEveryKindOfArgumentAndLaunch) {
  write("given/k.cl", "kernel void k() {}\n");
  write("given/k.toml", R"(source = "k.cl"
options = '-DTEXT="a\b" -DN=1'
requires = ["fp64", "OpenCL C 1.2"]
arg = [
  {name = 'say "é"', buffer = "float3", count = 5, seed = 7, expect = "baseline", ulp = 2, absolute = 1e-30},
  {name = "b", buffer = "ulong", values = ["18446744073709551615", 1], expect = [3, 4], relative = 0.5},
  {name = "c", buffer = "half2", count = 3},
  {name = "d", scalar = "double", value = -0.0},
  {name = "e", scalar = "short3", value = [1, -2, 3]},
  {name = "f", scalar = "bytes", value = "0100 803f"},
  {name = "g", local = "int4", count = 9},
  {name = "h", image = "3d", format = "CL_RG/CL_UNORM_INT16", size = [4, 3, 2], start = 0},
  {name = "i", image = "1d", format = "CL_RGB/CL_UNORM_SHORT_565", size = [3], expect = [1, 2, 3]},
  {name = "j", sampler = "repeat", filter = "linear", normalized = true},
]
launch = [
  {kernel = "k", global = [8, 2], local = [4, 1], offset = [0, 3], repeat = 3},
  {kernel = "other", global = [5], args = ["j", "b"]},
]
)");
  const KernelCase given = readOnlyCase("given");
  const KernelCase read = writtenAndRead(given);
  EXPECT_EQ(std::tie(read.name, read.program.options, read.needs),
            std::tie(given.name, given.program.options, given.needs));
  EXPECT_THAT(*read.program.source, testing::HasSubstr(*given.program.source));
  ASSERT_EQ(read.arguments.size(), 10U);
  for (size_t i = 0; i < read.arguments.size(); ++i)
    EXPECT_EQ(fieldsOf(read.arguments[i]), fieldsOf(given.arguments[i]));
  ASSERT_EQ(read.steps.size(), 2U);
  for (size_t i = 0; i < read.steps.size(); ++i) EXPECT_EQ(fieldsOf(read.steps[i]), fieldsOf(given.steps[i]));
}

TEST_F(Written, ExpectsAReadOnlyBufferToKeepItsValues) {
  const std::array<uint8_t, 3> host{'a', 'b', 'c'};
  const Argument input{
      .name = "in",
      .type = parseType("uchar"),
      .count = host.size(),
      .initial = {.origin = Data::Origin::borrowed, .borrowed = std::as_bytes(std::span(host))},
      .isReadOnly = true};
  const KernelCase read = writtenAndRead({.name = "k",
                                          .program = {std::make_shared<std::string>("kernel void k() {}\n")},
                                          .arguments = {input},
                                          .steps = {{{.global = {1}}, "k", {0}}}});
  EXPECT_EQ(load(read.arguments.at(0).initial, input.type), "abc");
  EXPECT_TRUE(read.arguments.at(0).staysUnchanged);
}

TEST_F(Written, KeepsACaseThatOnlyBuilds) {
  write("given/k.cl", "kernel void k() {}\n");
  write("given/k.toml", "source = \"k.cl\"\nkernel = \"k\"\nbuild_only = true\n");
  const KernelCase read = writtenAndRead(readOnlyCase("given"));
  EXPECT_TRUE(read.onlyBuilds);
  EXPECT_EQ(read.steps.at(0).kernel, "k");
}

}  // namespace
}  // namespace clgate::casefile
