// Loads that fill an address space, or the buffer of printf.
#include "suites/limit/loads.hpp"
#include "suites/suite.hpp"

namespace clgate::limit_cases {
namespace {

size_t wordsIn(size_t bytes) { return std::max<size_t>(bytes / sizeof(cl_uint), 1); }

size_t localWordsLeft(const LoadedKernel& loaded, size_t bytes) {
  return wordsIn(bytes - std::min(bytes, loaded.localBytes));
}

// Each group writes every word, and reads them from the other end. `seed` tells one tile from another.
KernelPart tilePart(const std::string& check, const std::string& tile, size_t words, size_t seed) {
  const std::string everyWord = fmt::format("  for (uint i = local_id; i < {}; i += group_items)", words);
  return {check, fmt::format("{} {}[i] = scramble(i, 8 * group + {}) + turn;", everyWord, tile, seed),
          fmt::format("{} sum += weighted(i, {}[{} - i]);", everyWord, tile, words - 1),
          [=](const Grid& grid) {
            std::vector<cl_uint> sums(grid.items);
            for (size_t group = 0; group < grid.items / grid.groupItems; ++group) {
              cl_uint* const ofGroup = &sums[group * grid.groupItems];
              for (size_t i = 0; i < words; ++i)
                ofGroup[i % grid.groupItems] +=
                    weighted(i, scramble(words - 1 - i, 8 * group + seed) + kLastTurn);
            }
            return sums;
          }};
}

void addLocalArray(LoadedKernel& loaded, size_t words) {
  KernelPart& part = loaded.parts.emplace_back(tilePart("a local array", "tile", words, 0));
  part.beforeBarrier.insert(0, fmt::format("  local uint tile[{}];\n", words));
  loaded.localBytes += words * sizeof(cl_uint);
}

void addLocalArgument(LoadedKernel& loaded, size_t words, size_t number) {
  const std::string tile = fmt::format("tile{}", number);
  loaded.addLocal("local uint* " + tile, words * sizeof(cl_uint));
  loaded.parts.push_back(tilePart("a local argument", tile, words, number));
}

// The work-items read every word of `array` between them.
KernelPart readingPart(const std::string& check, const std::string& array, std::vector<cl_uint> words) {
  const std::string code =
      fmt::format("  for (uint i = id; i < {}; i += items) sum += weighted(i, {}[i]);", words.size(), array);
  return {check, "", code, [words = std::move(words)](const Grid& grid) {
            std::vector<cl_uint> sums(grid.items);
            for (size_t i = 0; i < words.size(); ++i) sums[i % grid.items] += weighted(i, words[i]);
            return sums;
          }};
}

std::vector<cl_uint> scrambledWords(size_t count, size_t seed) {
  std::vector<cl_uint> words(count);
  for (size_t i = 0; i < count; ++i) words[i] = scramble(i, seed);
  return words;
}

}  // namespace

void loadLocalArray(LoadedKernel& loaded, size_t bytes) {
  addLocalArray(loaded, localWordsLeft(loaded, bytes));
}

void loadLocalArgument(LoadedKernel& loaded, size_t bytes) {
  addLocalArgument(loaded, localWordsLeft(loaded, bytes), 1);
}

void loadLocalArrayAndArguments(LoadedKernel& loaded, size_t bytes) {
  const size_t words = localWordsLeft(loaded, bytes);
  addLocalArray(loaded, std::max<size_t>(words / 2, 1));
  addLocalArgument(loaded, std::max<size_t>(words / 8, 1), 1);
  addLocalArgument(loaded, localWordsLeft(loaded, bytes), 2);
}

void loadConstantBuffer(LoadedKernel& loaded, size_t bytes) {
  auto words = scrambledWords(wordsIn(bytes), 11);
  loaded.addMemory("constant uint* constants", cl::Buffer(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                                          words.size() * sizeof(cl_uint), words.data()));
  ++loaded.constantArguments;
  loaded.parts.push_back(readingPart("a constant buffer", "constants", std::move(words)));
}

void loadConstantTable(LoadedKernel& loaded, size_t bytes) {
  // Most of it is zero, which keeps the source short.
  constexpr size_t kGivenWords = 200;
  std::vector<cl_uint> words(wordsIn(bytes));
  for (size_t i = 0; i <= kGivenWords; ++i) words[(words.size() - 1) * i / kGivenWords] = scramble(i, 12);
  loaded.programScope += fmt::format("constant uint table[{}] = {{", words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] != 0) loaded.programScope += fmt::format("[{}] = {}u,\n", i, words[i]);
  }
  loaded.programScope += "};\n";
  ++loaded.constantArguments;
  loaded.parts.push_back(readingPart("a constant table", "table", std::move(words)));
}

void loadPrivateArray(LoadedKernel& loaded, size_t bytes) {
  constexpr size_t kReads = 16;
  const size_t words = wordsIn(bytes);
  const size_t step = words / kReads + 1;
  loaded.privateBytes += bytes;
  // Enough that work-items all over a GPU hold their arrays at once.
  if (device().record.type != "cpu") loaded.groups = std::max(loaded.groups, 2 * advertised("compute_units"));
  loaded.parts.push_back(
      {"a private array",
       fmt::format("  uint kept[{0}];\n  for (uint i = 0; i < {0}; ++i) kept[i] = scramble(i, id) + turn;",
                   words),
       fmt::format("  for (uint i = 0; i < {}; ++i) sum += weighted(i, kept[(id + turn + i * {}) % {}]);",
                   kReads, step, words),
       [=](const Grid& grid) {
         std::vector<cl_uint> sums(grid.items);
         for (size_t id = 0; id < grid.items; ++id) {
           for (size_t i = 0; i < kReads; ++i)
             sums[id] += weighted(i, scramble((id + kLastTurn + i * step) % words, id) + kLastTurn);
         }
         return sums;
       }});
}

// The first launch writes it from the other end, and the second reads it.
void loadGlobalVariable(LoadedKernel& loaded, size_t bytes) {
  const size_t words = wordsIn(bytes);
  loaded.needsNewerLanguage = true;
  loaded.programScope += fmt::format("global uint stored[{}];\n", words);
  KernelPart part = readingPart("a variable at program scope", "stored", scrambledWords(words, 13));
  part.beforeBarrier = fmt::format(
      "  if (turn == 1) for (uint i = id; i < {0}; i += items) stored[{0} - 1 - i] = scramble({0} - 1 - i, "
      "13);",
      words);
  part.afterBarrier.insert(0, "  if (turn == 2)");
  part.checkObjects = [=](const cl::Program& made) {
    EXPECT_THAT(
        query<size_t>(clGetProgramBuildInfo, made(), device().id,
                      CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE),
        OrFail(Ge(words * sizeof(cl_uint)), "CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE is too small"));
  };
  loaded.parts.push_back(std::move(part));
}

// One group prints it all, as a driver may empty its buffer after each group.
void loadPrintf(LoadedKernel& loaded, size_t bytes) {
  constexpr size_t kLineBytes = 256;
  const std::string filling(kLineBytes - std::strlen("01234567\n"), '.');
  const size_t lines = std::max<size_t>(bytes / kLineBytes, 1);
  for (size_t i = 0; i < lines; ++i) loaded.printed += fmt::format("{:08x}{}\n", scramble(i, 14), filling);
  loaded.parts.push_back(
      {.afterBarrier = fmt::format("  if (group == 1) for (uint i = local_id; i < {}; i += group_items)\n"
                                   "    printf(\"%08x{}\\n\", scramble(i, 14));",
                                   lines, filling)});
}

}  // namespace clgate::limit_cases
