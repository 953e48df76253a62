// Loads that fill a kernel's arguments with values, pointers or pipes.
#include "suites/limit/loads.hpp"
#include "suites/suite.hpp"

namespace clgate::limit_cases {
namespace {

// The words in each of many small buffers.
constexpr size_t kBufferWords = 4;

// `pointer` is the arguments' type, and `prefix` starts their names.
void addSmallBuffers(LoadedKernel& loaded, const std::string& check, const std::string& pointer,
                     const std::string& prefix, size_t count) {
  std::string code;
  std::vector<cl_uint> sums(kBufferWords);
  for (size_t k = 0; k < count; ++k) {
    std::array<cl_uint, kBufferWords> words{};
    for (size_t i = 0; i < kBufferWords; ++i) {
      words[i] = scramble(k, loaded.arguments.size() + i);
      sums[i] += weighted(k, words[i]);
    }
    loaded.addMemory(
        fmt::format("{} {}{}", pointer, prefix, k),
        cl::Buffer(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof words, words.data()));
    code += fmt::format("  sum += weighted({0}, {1}{0}[id % {2}]);\n", k, prefix, kBufferWords);
  }
  loaded.parts.push_back({check, "", code, repeating(sums)});
}

template <class T>
void addTypedValue(LoadedKernel& loaded, const std::string& declaration, T value) {
  loaded.addValue(declaration, std::as_bytes(std::span(&value, 1)), sizeof value);
}

}  // namespace

void loadStructArgument(LoadedKernel& loaded, size_t bytes) {
  // Only constant indexes: for any other, a compiler may copy the whole struct into each work-item.
  constexpr size_t kReads = 48;
  std::vector<cl_uint> words(std::max<size_t>((bytes - std::min(bytes, loaded.argumentBytes)) / 4, 1));
  for (size_t i = 0; i < words.size(); ++i) words[i] = scramble(i, 21);
  loaded.programScope += fmt::format("typedef struct {{ uint words[{}]; }} Block;\n", words.size());
  loaded.addValue("Block block", std::as_bytes(std::span(words)), sizeof(cl_uint));
  std::string code;
  cl_uint sum = 0;
  for (size_t i = 0; i <= kReads; ++i) {
    const size_t at = (words.size() - 1) * i / kReads;
    code += fmt::format("  sum += weighted({}, block.words[{}]);\n", i, at);
    sum += weighted(i, words[at]);
  }
  loaded.parts.push_back({"a struct argument", "", code, repeating({sum})});
}

// Of mixed sizes, so that there is padding between them.
void loadValueArguments(LoadedKernel& loaded, size_t count) {
  std::string code;
  cl_uint sum = 0;
  for (size_t k = 0; k < count; ++k) {
    const std::string name = fmt::format("value{}", k);
    cl_uint value = scramble(k, 22);
    std::string read = name;
    if (k % 5 == 0) {
      addTypedValue(loaded, "uint " + name, value);
    } else if (k % 5 == 1) {
      addTypedValue(loaded, "uchar " + name, static_cast<cl_uchar>(value &= 0xFF));
    } else if (k % 5 == 2) {
      addTypedValue(loaded, "uint2 " + name, std::array<cl_uint, 2>{value - 5, 5});
      read = fmt::format("{0}.x + {0}.y", name);
    } else if (k % 5 == 3) {
      addTypedValue(loaded, "ushort " + name, static_cast<cl_ushort>(value &= 0xFFFF));
    } else {
      addTypedValue(loaded, "float " + name, static_cast<cl_float>(value &= 0xFFFFF));
      read = "(uint)" + name;
    }
    code += fmt::format("  sum += weighted({}, {});\n", k, read);
    sum += weighted(k, value);
  }
  loaded.parts.push_back({"many value arguments", "", code, repeating({sum})});
}

void loadBufferArguments(LoadedKernel& loaded, size_t count) {
  addSmallBuffers(loaded, "many buffer arguments", "global const uint*", "buffer", count);
}

void loadConstantArguments(LoadedKernel& loaded, size_t count) {
  const size_t left = count - std::min(count - 1, loaded.constantArguments);
  addSmallBuffers(loaded, "many constant arguments", "constant uint*", "constants", left);
  loaded.constantArguments += left;
}

// Three bytes and a vector take turns, so the driver must align each vector. An address that is not aligned
// spoils the sum.
void loadLocalArguments(LoadedKernel& loaded, size_t count) {
  std::string before = "  if (local_id == 0) {\n";
  std::string after;
  cl_uint sum = 0;
  for (size_t k = 0; k < count; ++k) {
    if (k % 2 == 0) {
      loaded.addLocal(fmt::format("local uchar* small{}", k), 3);
      before += fmt::format("    small{0}[2] = {0} + turn;\n", k);
      after += fmt::format("  sum += weighted({0}, small{0}[2]);\n", k);
      sum += weighted(k, (k + kLastTurn) & 0xFF);
    } else {
      loaded.addLocal(fmt::format("local uint4* small{}", k), sizeof(cl_uint4));
      before += fmt::format("    *small{0} = (uint4)({0} + turn);\n", k);
      after +=
          fmt::format("  sum += weighted({0}, small{0}[0].x + small{0}[0].w) + (size_t)small{0} % 16;\n", k);
      sum += weighted(k, 2 * (k + kLastTurn));
    }
  }
  loaded.parts.push_back({"many local arguments", before + "  }", after, repeating({sum})});
}

void loadPipeArguments(LoadedKernel& loaded, size_t count) {
  loaded.needsNewerLanguage = true;
  loaded.programScope += R"(
kernel void drain(read_only pipe uint from, global uint* out) {
  uint packet;
  for (int i = 0; i < 2; ++i) if (read_pipe(from, &packet) == 0) out[i] = packet;
}
)";
  std::vector<cl::Memory> pipes;
  std::string code = "  if (id == items - 1) {\n    uint packet;\n";
  for (size_t k = 0; k < count; ++k) {
    pipes.emplace_back(must(clCreatePipe(context()(), 0, sizeof(cl_uint), kLastTurn, nullptr, nullptr)),
                       false);
    loaded.addMemory(fmt::format("write_only pipe uint pipe{}", k), pipes.back());
    code += fmt::format("    packet = scramble({0}, turn);\n    write_pipe(pipe{0}, &packet);\n", k);
  }
  const auto drainEach = [pipes](const cl::Program& made) {
    for (size_t k = 0; k < pipes.size(); ++k) {
      auto packets = poisoned<cl_uint>(kLastTurn);
      Launch(made, "drain").run(pipes[k], packets);
      EXPECT_THAT(packets, HasValues([&](size_t i) { return scramble(k, i + 1); }, "many pipe arguments"));
    }
  };
  loaded.parts.push_back({.afterBarrier = code + "  }", .checkObjects = drainEach});
}

}  // namespace clgate::limit_cases
