// Jobs that make their programs in each way. Their files are in the working folder.
#include <fstream>

#include "tests/application/application.hpp"

namespace application {
namespace {

std::vector<unsigned char> bytesIn(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void addAndShow(const Setting& it, const cl::Program& program, const char* kernel) {
  const cl::Buffer data = it.counting(8);
  it.launch(program, kernel, 8, data, 3);
  it.show(kernel, data);
}

void includeThroughMacros(const Setting& it) {
  addAndShow(
      it,
      it.build("#define TEXT(x) #x\n#define PATH(x) TEXT(x)\n#include PATH(FOLDER/stride.h)\n"
               "kernel void stepped(global int* data, int more) { data[get_global_id(0)] += STEP * more; }",
               "-I . -D FOLDER=headers"),
      "stepped");
}

void linkTwoUnits(const Setting& it) {
  const cl::Program header(it.context,
                           std::string("static int own(void) { return OWN; }\nint other(void);\n"));
  const auto compiled = [&](const std::string& source, const char* options) {
    cl::Program unit(it.context, "#include \"own.h\"\n" + source);
    const char* name = "own.h";
    clCompileProgram(unit(), 0, nullptr, options, 1, &header(), &name, nullptr, nullptr);
    return unit;
  };
  addAndShow(
      it,
      cl::linkProgram(
          compiled("kernel void linked(global int* d, int n) { d[get_global_id(0)] += n * own() + other(); }",
                   "-DOWN=2"),
          compiled("int other(void) { return own(); }", "-DOWN=100")),
      "linked");
}

// The first process saves the binary, and launches nothing.
void useCache(const Setting& it) {
  const std::string path = std::string(std::getenv("XDG_CACHE_HOME")) + "/add.bin";
  const auto saved = bytesIn(path);
  if (saved.empty()) {
    const auto binary = it.build(kAddSource).getInfo<CL_PROGRAM_BINARIES>().at(0);
    std::ofstream(path, std::ios::binary) << std::string(binary.begin(), binary.end());
    return;
  }
  const cl::Program program(it.context, {it.device}, cl::Program::Binaries{saved});
  program.build();
  addAndShow(it, program, "add");
}

void useSpirv(const Setting& it) {
  const auto module = bytesIn("add.spv");
  const cl::Program program(clCreateProgramWithIL(it.context(), module.data(), module.size(), nullptr));
  program.build();
  addAndShow(it, program, "add");
}

}  // namespace

Jobs programJobs() {
  return {{"add", [](const Setting& it) { addAndShow(it, it.build(kAddSource), "add"); }},
          {"macros", includeThroughMacros},
          {"link", linkTwoUnits},
          {"cache", useCache},
          {"spirv", useSpirv}};
}

}  // namespace application
