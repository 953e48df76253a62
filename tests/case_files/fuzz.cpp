// Seeded mutations of valid input. A parser must refuse each with a message, or give something consistent.
// CLGATE_FUZZ_ROUNDS asks for more than the usual number.
#include <random>
#include <sstream>

#include "core/casefile/npy.hpp"
#include "core/casefile/source_text.hpp"
#include "tests/case_files/scratch.hpp"

namespace clgate::casefile {
namespace {

using Texts = std::vector<std::string>;

class Fuzz : public Scratch {
 protected:
  // `read` returns whether it accepted the input. Both answers must be common, or the fuzzing is shallow.
  void fuzz(int usualRounds, const Texts& seeds, const Texts& tokens,
            const std::function<bool(const std::string&)>& read) {
    const char* asked = std::getenv("CLGATE_FUZZ_ROUNDS");
    const int rounds = asked == nullptr ? usualRounds : std::stoi(asked);
    for (const std::string& seed : seeds) ASSERT_TRUE(read(seed)) << seed;
    int accepted = 0;
    for (int round = 0; round < rounds && !HasFailure(); ++round) {
      const std::string input = mutated(seeds[below(seeds.size())], tokens);
      SCOPED_TRACE(input);
      accepted += read(input) ? 1 : 0;
    }
    EXPECT_GT(accepted, rounds / 50);
    EXPECT_LT(accepted, rounds - rounds / 50);
  }

 private:
  size_t below(size_t bound) { return engine_() % bound; }

  std::string mutated(std::string text, const Texts& tokens) {
    for (size_t edits = 1 + below(3); edits > 0 && !text.empty(); --edits) {
      const size_t at = below(text.size());
      const size_t digit = text.find_first_of("0123456789", at);
      const size_t kind = below(6);
      if (kind == 0) text[at] = static_cast<char>(below(256));
      if (kind == 1) text.erase(at, 1 + below(8));
      if (kind == 2) text.insert(at, text.substr(below(text.size()), below(24)));
      if (kind == 3) text.insert(at, tokens[below(tokens.size())]);
      if (kind == 4 && digit != std::string::npos) text.replace(digit, 1, tokens[below(tokens.size())]);
      if (kind == 5) text.insert(text.rfind('\n', at) + 1, tokens[below(tokens.size())]);
    }
    return text;
  }

  std::mt19937_64 engine_{1};
};

std::string npyFile(const std::string& header, size_t dataBytes) {
  const auto length = static_cast<uint16_t>(header.size());
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(length & 0xff) + static_cast<char>(length >> 8) +
         header + std::string(dataBytes, 'x');
}

bool readsAsNpy(const std::string& file) {
  std::istringstream stream(file);
  try {
    const NpyHeader header = readNpyHeader(stream);
    EXPECT_LE(header.dataBytes, file.size());
    EXPECT_EQ(readNpyData(stream, header).size(), header.dataBytes);
    return true;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

const Texts kNpyHeaders{"{'descr': '>f4', 'fortran_order': True, 'shape': (2, 3, 2), }    \n",
                        "{'descr': '<c8', 'fortran_order': False, 'shape': (6L,), }\n",
                        "{'descr': [('a', '>i2', (3,)), ('', '|V2'), ('b', [('c', '>f8')])], "
                        "'fortran_order': True, 'shape': (3, 1), }\n"};
const Texts kNpyTokens{"(",
                       ")",
                       "[",
                       "]",
                       "{",
                       "'",
                       "\\",
                       ",",
                       " ",
                       "0",
                       "1",
                       "4294967296",
                       "18446744073709551615",
                       "|O",
                       std::string(99, '[')};

TEST_F(Fuzz, NpyHeaders) {
  fuzz(4000, kNpyHeaders, kNpyTokens,
       [](const std::string& header) { return readsAsNpy(npyFile(header, 48)); });
}

TEST_F(Fuzz, NpyFiles) {
  fuzz(2000, {npyFile(kNpyHeaders[0], 48), npyFile(kNpyHeaders[2], 48)}, kNpyTokens, readsAsNpy);
}

TEST_F(Fuzz, Sources) {
  write("a.h", "#pragma once\n#include \"k.cl\"\nint a;\n");
  const Texts seeds{
      "#ifndef K\n#define K\n#include \"a.h\" // \"x\n/* #include \"no.h\"\n*/ char c = '\"';\n#if "
      "0\n#include \"no.h\"\n#endif\n#endif\n"};
  const Texts tokens{"/*",
                     "*/",
                     "//",
                     "\\\n",
                     "\\",
                     "\"",
                     "'",
                     "#",
                     "\r\n",
                     "#endif\n",
                     "#include ",
                     "#include <",
                     "#include \"k.cl\"\n",
                     "\xef\xbb\xbf"};
  fuzz(1000, seeds, tokens, [&](const std::string& text) {
    try {
      EXPECT_THAT(withHeaders({write("k.cl", text)}, {}).text, testing::HasSubstr("#line 1 \"k.cl\"\n"));
      return true;
    } catch (const std::runtime_error& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("k.cl"));
      return false;
    }
  });
}

void expectLoadable(const Argument& argument) {
  if (argument.kind == Kind::sampler || argument.bytes() > 1 << 16) return;
  EXPECT_GT(argument.count, 0U);
  for (const Data* data : {&argument.initial, &argument.expected}) {
    const size_t bytes = data->isGiven() ? load(*data, argument.type).size() : argument.bytes();
    EXPECT_EQ(bytes, argument.bytes());
  }
}

TEST_F(Fuzz, CaseFiles) {
  write("k.cl", "kernel void k() {}\n");
  write("in.npy", npyFile(kNpyHeaders[0], 48));
  const std::string start =
      "source='k.cl'\nkernel='k'\noptions='-I . -DA=\"1 2\"'\nglobal=[4,2]\nlocal=[2,1]\n";
  const Texts seeds{start +
                        "[[arg]]\nbuffer='float3'\nvalues=[[1,2,3]]\nexpect=[4,5,6]\nulp=1\n[[arg]]\nscalar='"
                        "bytes'\nvalue='00 11'\n",
                    start +
                        "[[arg]]\nimage='2d'\nformat='CL_RG/"
                        "CL_FLOAT'\nsize=[3,2]\nfile='in.npy'\nexpect='baseline'\n[[arg]]\nsampler='clamp'\n",
                    start +
                        "[[arg]]\nname='a'\nbuffer='long2'\ncount=4\nseed=1\nmin=1\nmax=9\nexpect='baseline'"
                        "\n[[launch]]\nargs=['a']\n"
                        "[[variant]]\nname='v'\narg=[{name='a',start=1,step=2}]\n[[variant]]\nname='w'\narg=["
                        "{name='a',fill=[1,2]}]\n"};
  const Texts tokens{"0",
                     "3",
                     "-1",
                     "[]",
                     "[[]]",
                     "[1]",
                     "''",
                     "nan",
                     "1e308",
                     "true",
                     "9223372036854775807",
                     "'18446744073709551615'",
                     "count=2\n",
                     "fill=1\n",
                     "seed=2\n",
                     "value=1\n",
                     "expect=1\n",
                     "[[arg]]\n",
                     "[[variant]]\n",
                     "[[launch]]\n",
                     "build_only=true\n"};
  fuzz(1000, seeds, tokens, [&](const std::string& text) {
    write("c.toml", text);
    const LoadedCases read = readCaseFolder(folder_);
    EXPECT_FALSE(read.cases.empty() && read.problems.empty());
    for (const std::string& problem : read.problems)
      EXPECT_THAT(problem, testing::ContainsRegex("c\\.toml:[1-9][0-9]*: "));
    for (const KernelCase& subject : read.cases) std::ranges::for_each(subject.arguments, expectLoadable);
    return read.problems.empty();
  });
}

}  // namespace
}  // namespace clgate::casefile
