// Source in pieces, headers, libraries, binaries, callbacks, and builds that fail.
#include "fixtures/objects/answer_program.hpp"
#include "fixtures/objects/events.hpp"
#include "fixtures/objects/info.hpp"
#include "suites/suite.hpp"

namespace clgate::program_cases {
namespace {

void expectBinaryType(const cl::Program& made, cl_program_binary_type type) {
  buildInfo(made).expect<cl_program_binary_type>(CLGATE_INFO(CL_PROGRAM_BINARY_TYPE), type);
}

void expectBuildStatus(const cl::Program& made, cl_build_status status) {
  buildInfo(made).expect<cl_build_status>(CLGATE_INFO(CL_PROGRAM_BUILD_STATUS), status);
}

// Together they answer 42.
cl::Program callerObject() { return compiled(answerProgram("twice(21)", "int twice(int value);")); }
cl::Program calleeObject() {
  return compiled(unbuiltProgram("int twice(int value) { return FACTOR * value; }"), "-D FACTOR=2");
}

CLGATE_SUITE(Sources, Case, Matrix("program/source/{case}"));

TEST_P(Sources, InPieces) {
  require("compiler");
  const std::string rest = answerText("VALUE");
  // A piece may end inside a token, and a length of 0 stands for a terminated string.
  std::array pieces{"#define VAnot this", "LUE 1", "23\n#error nor this", rest.c_str()};
  const std::array<size_t, 4> lengths{10, 0, 3, rest.size()};
  const cl::Program made(
      must(clCreateProgramWithSource(context()(), 4, pieces.data(), lengths.data(), nullptr)));
  Info(clGetProgramInfo, made()).expectText(CLGATE_INFO(CL_PROGRAM_SOURCE), "#define VALUE 123\n" + rest);
  expectAnswer(built(made), 123, "source in pieces");
}

TEST_P(Sources, CopiedWhenGiven) {
  require("compiler");
  std::string text = answerText("11", "// Windows line endings\r\n#define UNUSED \\\r\n  1\r");
  const cl::Program made = createFromText(context(), text);
  std::ranges::fill(text, '?');
  expectAnswer(built(made), 11, "source whose memory was reused");
}

CLGATE_SUITE(Linking, Case, Matrix("program/link/{case}"));

TEST_P(Linking, NestedHeaders) {
  const Source source{
      "#include \"outer.h\"\n" + answerText("OUTER"),
      {{"outer.h", "#include \"inner.h\"\n#define OUTER (INNER + 1)\n"}, {"inner.h", "#define INNER 40\n"}}};
  expectAnswer(compileAndLink(context(), source), 41, "a header that includes another");
}

TEST_P(Linking, HeaderInFolder) {
  const Source source{"#include \"lib/deep.h\"\n" + answerText("DEEP"),
                      {{"lib/deep.h", "#define DEEP 43\n"}}};
  expectAnswer(compileAndLink(context(), source), 43, "a header whose name has a folder");
}

TEST_P(Linking, FirstHeaderOfOneName) {
  require("linker");
  const std::array headers{createFromText(context(), "#define WHICH 1\n"),
                           createFromText(context(), "#define WHICH 2\n")};
  const std::array handles{headers[0](), headers[1]()};
  std::array names{"which.h", "which.h"};
  const cl::Program object = answerProgram("WHICH", "#include \"which.h\"");
  must(clCompileProgram(object(), 1, &device().id, "", 2, handles.data(), names.data(), nullptr, nullptr));
  expectAnswer(linked({object}), 1, "two headers of one name");
}

TEST_P(Linking, TwoObjects) {
  const cl::Program callee = calleeObject();
  expectBinaryType(callee, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  expectBuildStatus(callee, CL_BUILD_SUCCESS);
  buildInfo(callee).expectText(CLGATE_INFO(CL_PROGRAM_BUILD_OPTIONS), "-D FACTOR=2");
  const cl::Program whole = linked({callerObject(), callee});
  expectBinaryType(whole, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  expectBuildStatus(whole, CL_BUILD_SUCCESS);
  expectAnswer(whole, 42, "two objects");
}

TEST_P(Linking, Library) {
  const cl::Program library = linked({calleeObject()}, "-create-library");
  expectBinaryType(library, CL_PROGRAM_BINARY_TYPE_LIBRARY);
  expectAnswer(linked({callerObject(), library}), 42, "an object and a library");
}

TEST_P(Linking, LibraryWithLinkOptions) {
  const cl::Program library = linked({calleeObject()}, "-create-library -enable-link-options");
  expectAnswer(linked({library, callerObject()}, "-cl-fast-relaxed-math -cl-denorms-are-zero"), 42,
               "link options");
}

cl::Program reloaded(const cl::Program& original) {
  const std::string binary = binaryOf(original);
  const size_t size = binary.size();
  const auto* start = reinterpret_cast<const unsigned char*>(binary.data());
  cl_int status = CL_INVALID_BINARY;
  cl::Program loaded(
      must(clCreateProgramWithBinary(context()(), 1, &device().id, &size, &start, &status, nullptr)));
  expectRule(status == CL_SUCCESS, "binary_status is not set for a binary that was accepted");
  return loaded;
}

CLGATE_SUITE(Binaries, Case, Matrix("program/binary/{case}"));

TEST_P(Binaries, ExecutableTwiceOver) {
  const cl::Program once = built(reloaded(built(answerProgram("VALUE"), "-D VALUE=51")), "-D VALUE=51");
  if (runtimeVersion() >= 120) expectBinaryType(once, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  expectAnswer(built(reloaded(once), "-D VALUE=51"), 51, "the binary of a program from a binary");
}

TEST_P(Binaries, TextIsRefused) {
  const std::vector<unsigned char> text(256, 'x');
  const unsigned char* start = text.data();
  const size_t size = text.size();
  const UncheckedCalls unchecked;
  const cl::Program loaded(
      clCreateProgramWithBinary(context()(), 1, &device().id, &size, &start, nullptr, nullptr));
  expectRule(
      loaded() == nullptr || clBuildProgram(loaded(), 1, &device().id, "", nullptr, nullptr) != CL_SUCCESS,
      "text is loaded and built as a program binary");
}

TEST_P(Binaries, Object) {
  const cl::Program object = reloaded(calleeObject());
  expectBinaryType(object, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  expectAnswer(linked({callerObject(), object}), 42, "a reloaded object");
}

TEST_P(Binaries, Library) {
  const cl::Program library = reloaded(linked({calleeObject()}, "-create-library"));
  expectBinaryType(library, CL_PROGRAM_BINARY_TYPE_LIBRARY);
  expectAnswer(linked({callerObject(), library}), 42, "a reloaded library");
}

void expectBuildCall(const CallbackLog& log, const cl::Program& made, cl_build_status status) {
  // A build in the background may take far longer than a callback may.
  while (query<cl_build_status>(clGetProgramBuildInfo, made(), device().id, CL_PROGRAM_BUILD_STATUS) ==
         CL_BUILD_IN_PROGRESS) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  const cl_int seen = log.await(1, made(), "the build callback").front().status;
  EXPECT_THAT(seen, OrFail(Eq(status), "the build callback sees the wrong status"));
}

CLGATE_SUITE(BuildCallbacks, Case, Matrix("program/callback/{case}"));

TEST_P(BuildCallbacks, Build) {
  auto& log = CallbackLog::create();
  const cl::Program made = answerProgram("61");
  must(clBuildProgram(made(), 1, &device().id, "", CallbackLog::onBuild, log.tagged()));
  expectBuildCall(log, made, CL_BUILD_SUCCESS);
  expectAnswer(made, 61, "a build with a callback");
}

TEST_P(BuildCallbacks, FailedBuild) {
  auto& log = CallbackLog::create();
  const cl::Program made = answerProgram("undeclared");
  clBuildProgram(made(), 1, &device().id, "", CallbackLog::onBuild, log.tagged());
  tolerate({CL_BUILD_PROGRAM_FAILURE});
  expectBuildCall(log, made, CL_BUILD_ERROR);
}

TEST_P(BuildCallbacks, CompileAndLink) {
  require("linker");
  auto& compileLog = CallbackLog::create();
  auto& linkLog = CallbackLog::create();
  const cl::Program object = answerProgram("62");
  must(clCompileProgram(object(), 1, &device().id, "", 0, nullptr, nullptr, CallbackLog::onBuild,
                        compileLog.tagged()));
  expectBuildCall(compileLog, object, CL_BUILD_SUCCESS);
  const cl::Program whole(must(clLinkProgram(context()(), 1, &device().id, "", 1, &object(),
                                             CallbackLog::onBuild, linkLog.tagged(), nullptr)));
  expectBuildCall(linkLog, whole, CL_BUILD_SUCCESS);
  expectAnswer(whole, 62, "a link with a callback");
}

void expectRefusal(cl_int code) {
  const Call& call = lastCall();
  expectRule(call.code != CL_SUCCESS, fmt::format("{} accepts a wrong program", call.name()));
  tolerate({code});
}

void expectFailureReport(const cl::Program& made, const std::string& step) {
  expectBuildStatus(made, CL_BUILD_ERROR);
  if (buildInfo(made).text(CLGATE_INFO(CL_PROGRAM_BUILD_LOG)).find_first_not_of(" \t\r\n") ==
      std::string::npos) {
    journal::warn(fmt::format("a failed {} has an empty log, which is legal", step));
  } else {
    journal::show("a build log for a failed " + step);
  }
}

CLGATE_SUITE(FailedBuilds, Case, Matrix("program/failed/{case}"));

TEST_P(FailedBuilds, Build) {
  const cl::Program made = answerProgram("1 +* ;");
  clBuildProgram(made(), 1, &device().id, "-D KEPT=1", nullptr, nullptr);
  expectRefusal(CL_BUILD_PROGRAM_FAILURE);
  expectFailureReport(made, "build");
  buildInfo(made).expectText(CLGATE_INFO(CL_PROGRAM_BUILD_OPTIONS), "-D KEPT=1");
}

TEST_P(FailedBuilds, Compilation) {
  require("linker");
  const cl::Program made = answerProgram("1", "#error on purpose");
  clCompileProgram(made(), 1, &device().id, "", 0, nullptr, nullptr, nullptr, nullptr);
  expectRefusal(CL_COMPILE_PROGRAM_FAILURE);
  expectFailureReport(made, "compilation");
}

TEST_P(FailedBuilds, Link) {
  const cl::Program object = callerObject();
  const cl::Program made(
      clLinkProgram(context()(), 1, &device().id, "", 1, &object(), nullptr, nullptr, nullptr));
  expectRefusal(CL_LINK_PROGRAM_FAILURE);
  if (made() != nullptr) expectFailureReport(made, "link");
}

struct Specialization {
  const char* name;
  // Its SpecId, and its place in the output.
  cl_uint id;
  size_t size;
  uint64_t bits;
};

constexpr std::array kSpecializations{Specialization{"bool", 0, 1, 1},
                                      Specialization{"char", 1, 1, 0xC1},
                                      Specialization{"short", 2, 2, 0xC1C2},
                                      Specialization{"int", 3, 4, 0xC1C2C3C4},
                                      Specialization{"long", 4, 8, 0xC1C2C3C4C5C6C7C8},
                                      Specialization{"float", 5, 4, 0xC1C2C3C4}};

void expectSpecialized(std::span<const Specialization> constants) {
  requireVersion(220);
  require("int64");
  const cl::Program made = createFromModule(context(), embeddedModule("program/specialized.spvasm"));
  std::vector<cl_ulong> expected{0, 1, 2, 3, 4, 0x3F800000};
  for (const Specialization& constant : constants) {
    // The last value counts, and is copied.
    for (uint64_t bits : {uint64_t{0}, constant.bits}) {
      must(clSetProgramSpecializationConstant(made(), constant.id, constant.size, &bits));
    }
    expected[constant.id] = constant.bits;
  }
  auto out = poisoned<cl_ulong>(expected.size());
  Launch(built(made), "specialized").run(out);
  EXPECT_THAT(out, HasValues(expected));
}

CLGATE_SUITE(OneConstant, TableCase<Specialization>,
             Matrix("program/specialization/{row}").rows(kSpecializations));

TEST_P(OneConstant, LeavesTheOthers) { expectSpecialized({&row(), 1}); }

CLGATE_SUITE(Constants, Case, Matrix("program/specialization/{case}"));

TEST_P(Constants, None) { expectSpecialized({}); }

TEST_P(Constants, All) { expectSpecialized(kSpecializations); }

}  // namespace
}  // namespace clgate::program_cases
