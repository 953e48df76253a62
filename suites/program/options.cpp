// Build options as applications write them, and builds of one program with other options.
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::program_cases {
namespace {

struct OptionUse {
  const char* name;
  std::string options;
  const char* expression;
  cl_int expected;
  const char* capability = "compiler";
  int firstVersion = 100;
};

std::string manyDefines() {
  std::string options;
  for (int i = 0; i < 500; ++i) options += fmt::format("-D SETTING_NUMBER_{0}={0} ", i);
  return options;
}

const std::vector<OptionUse> kOptionUses{
    {"defines", "-D BARE -D SPACED=20 -DJOINED=300 -D EMPTY=", "BARE + SPACED + JOINED EMPTY", 321},
    {"define_expression", "-D SUM=(1<<4)-(2==2)*3 -D TYPE=uint4 -D REAL=-2.5e+0f",
     "(SUM) + sizeof(TYPE) + (int)(2 * REAL)", 24},
    {"spare_spaces", "   -D A=1    -D  B=2  ", "A + B", 3},
    {"many_defines", manyDefines(), "SETTING_NUMBER_1 + SETTING_NUMBER_499", 500},
    {"fast_math", "-cl-fast-relaxed-math", "__FAST_RELAXED_MATH__ + (int)fmax(get_global_id(0), 4.5f)", 5},
    {"math_flags",
     "-cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero -cl-finite-math-only "
     "-cl-unsafe-math-optimizations",
     "(int)((get_global_id(0) + 2.0f) * 3.0f + 1.5f)", 7},
    {"single_precision_constant", "-cl-single-precision-constant", "sizeof(1.0)", 4},
    {"exact_divide_sqrt", "-cl-fp32-correctly-rounded-divide-sqrt",
     "as_int(1.0f / (get_global_id(0) + 3.0f))", 0x3EAAAAAB, "fp32_exact_divide_sqrt"},
    {"no_optimization", "-cl-opt-disable -Werror", "min(9, 8 + (int)get_global_id(0))", 8},
    {"no_warnings", "-w", "1 << 2 + 1", 8},
    {"debug", "-g", "4", 4, "compiler", 200},
    {"debug_and_uniform", "-g -cl-uniform-work-group-size", "2", 2, "compiler", 200},
    {"no_sub_group_progress", "-cl-no-subgroup-ifp", "3", 3, "compiler", 210},
    {"cl1.1", "-cl-std=CL1.1", "CL_VERSION_1_1", 110, "OpenCL C 1.1"},
    {"cl1.2", "-cl-std=CL1.2", "__OPENCL_C_VERSION__", 120, "OpenCL C 1.2"},
    {"cl2.0", "-cl-std=CL2.0", "__OPENCL_C_VERSION__", 200, "OpenCL C 2.0"},
    {"cl3.0", "-cl-std=CL3.0", "__OPENCL_C_VERSION__", 300, "OpenCL C 3.0"},
    {"cl3.1", "-cl-std=CL3.1", "__OPENCL_C_VERSION__", 310, "OpenCL C 3.1"},
};

CLGATE_SUITE(Options, TableCase<OptionUse>, Matrix("program/option/{row}").rows(kOptionUses));

TEST_P(Options, TakesEffect) {
  require(row().capability);
  requireVersion(row().firstVersion);
  expectAnswer(built(answerProgram(row().expression), row().options), row().expected, "the options");
}

constexpr const char* kIncludeValue = "#include \"value.h\"";

CLGATE_SUITE(OtherOptions, Case, Matrix("program/option/{case}"));

TEST_P(OtherOptions, DefaultLanguage) {
  require("OpenCL C 1.2");
  const cl::Program made = answerProgram("__OPENCL_C_VERSION__");
  must(clBuildProgram(made(), 0, nullptr, nullptr, nullptr, nullptr));
  expectAnswer(made, 120, "the language version without options");
}

TEST_P(OtherOptions, IncludeFolders) {
  const std::array<IncludeFolder, 2> folders;
  folders[0].write("value.h", "#include \"more.h\"\n#define VALUE (20 + MORE)");
  folders[1].write("more.h", "#define MORE 9");
  expectAnswer(built(answerProgram("VALUE", kIncludeValue), folders[0].option() + ' ' + folders[1].option()),
               29, "headers from two folders");
}

TEST_P(OtherOptions, QuotedIncludeFolder) {
  const IncludeFolder folder("clgate include");
  folder.write("value.h", "#define VALUE 29");
  expectAnswer(built(answerProgram("VALUE", kIncludeValue), folder.option()), 29, "a header");
}

CLGATE_SUITE(Rebuilds, Case, Matrix("program/rebuild/{case}"));

TEST_P(Rebuilds, OtherOptions) {
  const cl::Program made = answerProgram("VALUE");
  built(made, "-D VALUE=1");
  expectAnswer(built(made, "-D VALUE=2"), 2, "a second build");
  buildInfo(made).expectText(CLGATE_INFO(CL_PROGRAM_BUILD_OPTIONS), "-D VALUE=2");
}

// Compiler caches have left the options, or the headers, out of their keys.
TEST_P(Rebuilds, SameSourceOtherOptions) {
  for (const int value : {3, 4}) {
    expectAnswer(built(answerProgram("CHOICE"), fmt::format("-D CHOICE={}", value)), value,
                 "the same source again");
  }
}

TEST_P(Rebuilds, ChangedHeader) {
  const IncludeFolder folder;
  for (const int value : {5, 600}) {
    folder.write("value.h", fmt::format("#define VALUE {}", value));
    expectAnswer(built(answerProgram("VALUE", kIncludeValue), folder.option()), value, "a changed header");
  }
}

TEST_P(Rebuilds, AfterFailure) {
  const cl::Program made = answerProgram("LATER");
  clBuildProgram(made(), 1, &device().id, "", nullptr, nullptr);
  tolerate({CL_BUILD_PROGRAM_FAILURE});
  expectAnswer(built(made, "-D LATER=7"), 7, "a build after a failed one");
  buildInfo(made).expect<cl_build_status>(CLGATE_INFO(CL_PROGRAM_BUILD_STATUS), CL_BUILD_SUCCESS);
}

TEST_P(Rebuilds, AfterUnloadingCompiler) {
  const cl::Program earlier = built(answerProgram("81"));
  must(clUnloadCompiler());
  if (device().platformVersion >= 120) must(clUnloadPlatformCompiler(device().platform));
  expectAnswer(earlier, 81, "a program from before the compiler was unloaded");
  expectAnswer(built(answerProgram("82")), 82, "a build after the compiler was unloaded");
}

}  // namespace
}  // namespace clgate::program_cases
