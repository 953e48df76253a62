// Kernels whose index fits 32 bits, though the address that it gives does not. A compiler that works out the
// byte offset in 32 bits goes wrong, and it may do so for only one way of addressing.
#include "suites/scale/far_memory.hpp"
#include "suites/suite.hpp"

namespace clgate::scale_cases {
namespace {

using namespace memory;

// Statements that exchange `*carried` with `words[index]`. The index is a multiple of 12, and `count`, the
// number of words, is even.
struct Addressing {
  const char* name;
  const char* statements;
};

constexpr auto kAddressings = std::to_array<Addressing>({
    {"uint_index", "SWAP(words[index]);"},
    {"int_index_of_vector", "SWAP(((global uint4*)words)[(int)index / 4].x);"},
    {"negative_index", "global uint* end = words + count; SWAP(end[(int)index - (int)count]);"},
    {"struct_member", "SWAP(((global Record*)words)[index / 12].members[count % 2]);"},
    {"row_and_column", "SWAP(((global uint(*)[1000])words)[index / 1000][index % 1000]);"},
    {"constant_index", "if (index == PAST) SWAP(words[PAST]); else SWAP(words[index]);"},
    {"walking_pointer",
     "global uint* p = words + index % 0x4000000; uint left = index; "
     "for (; left >= 0x4000000; left -= 0x4000000) p += 0x4000000; SWAP(*p);"},
    {"pointer_difference",
     "global uchar* volatile p = (global uchar*)(words + index); "
     "if (p > (global uchar*)(words + 4096)) SWAP(words[(p - (global uchar*)words) / 4]);"},
    {"vload_vstore", "uint3 v = vload3(index / 3, words); SWAP(v.x); vstore3(v, index / 3, words);"},
    {"atomic", "*carried = atomic_xchg(words + index, *carried);"},
    {"async_copy",
     "local uint tile[2]; tile[1] = *carried; barrier(CLK_LOCAL_MEM_FENCE); "
     "event_t e = async_work_group_copy(tile, words + index, 1, 0); wait_group_events(1, &e); "
     "e = async_work_group_copy(words + index, tile + 1, 1, 0); wait_group_events(1, &e); *carried = "
     "tile[0];"},
});

constexpr cl_uint wordIndexAfter(size_t bytes) { return bytes / sizeof(cl_uint) / 12 * 12 + 24; }
constexpr std::array kFarWords{wordIndexAfter(k2GiB), wordIndexAfter(k4GiB)};

const Program& addressingKernels() {
  std::string text =
      fmt::format("#define PAST {}u\n", kFarWords.back()) +
      "#define SWAP(place) do { uint old = place; place = *carried; *carried = old; } while (0)\n"
      "typedef struct { uint members[11]; uint last; } Record;\n";
  KernelSignatures signatures;
  for (const auto& [name, statements] : kAddressings) {
    text += fmt::format(
        "kernel void by_{}(global uint* words, global uint* carried, uint index, uint count) {{ {} }}\n",
        name, statements);
    signatures[fmt::format("by_{}", name)] = 4;
  }
  return program(Source{text}, signatures);
}

CLGATE_SUITE(FarAddress, TableCase<Addressing>,
             Matrix("scale/offset/kernel/{row}").rows(kAddressings).demands(Demand::muchMemory));

TEST_P(FarAddress, ExchangesWord) {
  std::vector<Range> places;
  for (const size_t index : kFarWords) places.push_back({index * sizeof(cl_uint), sizeof(cl_uint)});
  Model model;
  const ModelBuffer far = farBuffer(model, places);
  const ModelBuffer carried = makeBuffer(model, {sizeof(cl_uint)});
  for (const cl_uint index : kFarWords) {
    model.begin("a kernel", fmt::format("word {}", index));
    kernel(addressingKernels(), fmt::format("by_{}", row().name))
        .local(1)
        .with(far.handle, carried.handle, index, static_cast<cl_uint>(far.size / sizeof(cl_uint)))
        .enqueue({queue()()});
    std::swap_ranges(carried.expected, carried.expected + carried.size,
                     far.expected + index * sizeof(cl_uint));
    model.end();
  }
}

}  // namespace
}  // namespace clgate::scale_cases
