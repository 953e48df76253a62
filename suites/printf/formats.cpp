// printf, checked by what reaches the worker's standard output.
#include <fnmatch.h>

#include "fixtures/objects/captured_output.hpp"
#include "fixtures/tables/kernel_table.hpp"
#include "fixtures/trace/kernel_results.hpp"
#include "suites/suite.hpp"

namespace clgate::printf_cases {
namespace {

struct Print {
  std::string format;
  std::string arguments;
  // A pattern for fnmatch(), which has @(either|or) where the specification leaves a choice.
  std::string expected;
  // The line's number gets a call of its own, so that the conversion starts its format.
  bool startsFormat = false;
};

struct PrintCase {
  const char* name;
  std::vector<Print> prints;
};

// No value lies half way between two results.
// clang-format off
const std::vector<PrintCase> kPrintCases{
    {"text", {{"plain text", "", "plain text"}, {"100%%", "", "100%"}, {R"(a\tb\"c\x41)", "", "a\tb\"cA"},
              {"%d, %s and %c", R"(1, "two", '3')", "1, two and 3"}}},
    {"excess_arguments", {{"%d", "1, 2, 3", "1"}}},
    {"signed", {{"%d", "0", "0"}, {"%i", "-42", "-42"}, {"%d", "INT_MAX", "2147483647"},
                {"%d", "INT_MIN", "-2147483648"}, {"%hhd", "(char)-128", "-128"}, {"%hd", "(short)-32768", "-32768"}}},
    {"unsigned", {{"%u", "UINT_MAX", "4294967295"}, {"%o", "511u", "777"}, {"%x", "0xBEEF0001u", "beef0001"},
                  {"%X", "0xBEEF0001u", "BEEF0001"}, {"%hhx", "(uchar)255", "ff"}, {"%ho", "(ushort)65535", "177777"}}},
    {"integer_flags", {{"%+d", "7", "+7"}, {"% d", "7", " 7"}, {"%+ d", "7", "+7"}, {"%-5d", "-7", "-7   "},
                       {"%05d", "-7", "-0007"}, {"%-05d", "7", "7    "}, {"%#x", "255u", "0xff"},
                       {"%#X", "255u", "0XFF"}, {"%#o", "8u", "010"}, {"%#x", "0u", "0"}, {"%#06x", "255u", "0x00ff"}}},
    {"integer_widths", {{"%6d", "-42", "   -42"}, {"%2d", "12345", "12345"}, {"%.4d", "-42", "-0042"},
                        {"%7.4u", "42u", "   0042"}, {"%07.4d", "42", "   0042"}, {"%.0d", "0", ""},
                        {"%-7.3x", "10u", "00a    "}}},
    {"fixed", {{"%f", "1.5f", "1.500000"}, {"%F", "-0.25f", "-0.250000"}, {"%.2f", "3.14159f", "3.14"},
               {"%.1f", "9.96f", "10.0"}, {"%.0f", "2.75f", "3"}, {"%f", "16777216.0f", "16777216.000000"},
               {"%.1f", "-0.0f", "-0.0"}}},
    {"exponent", {{"%e", "1536.0f", "1.536000e+03"}, {"%E", "-0.015625f", "-1.562500E-02"}, {"%e", "0.0f", "0.000000e+00"},
                  {"%.2e", "9.999f", "1.00e+01"}, {"%.0e", "3e20f", "3e+20"}}},
    {"general", {{"%g", "1.5f", "1.5"}, {"%g", "100000.0f", "100000"}, {"%g", "1000000.0f", "1e+06"},
                 {"%G", "0x1p-16f", "1.52588E-05"}, {"%g", "0x1p-12f", "0.000244141"}, {"%.3g", "1234.0f", "1.23e+03"},
                 {"%g", "0.0f", "0"}, {"%#g", "1.5f", "1.50000"}}},
    {"hexadecimal", {{"%.2a", "1.5f", "0x@(1.80p+0|3.00p-1|6.00p-2|c.00p-3)"},
                     {"%.2A", "-0.75f", "-0X@(1.80P-1|3.00P-2|6.00P-3|C.00P-4)"},
                     {"%a", "1024.0f", "0x@(1?(.*(0))p+10|2?(.*(0))p+9|4?(.*(0))p+8|8?(.*(0))p+7)"}}},
    {"real_flags", {{"%+.1f", "1.5f", "+1.5"}, {"% .1f", "1.5f", " 1.5"}, {"%8.2f", "-1.5f", "   -1.50"},
                    {"%-8.2f", "1.5f", "1.50    "}, {"%08.2f", "-1.5f", "-0001.50"}, {"%#.0f", "3.0f", "3."},
                    {"%12.2e", "1.5f", "    1.50e+00"}}},
    {"infinity_and_nan", {{"%f", "INFINITY", "inf?(inity)"}, {"%e", "-INFINITY", "-inf?(inity)"},
                          {"%F", "INFINITY", "INF?(INITY)"}, {"%f", "NAN", "?(-)nan*"}, {"%G", "NAN", "?(-)NAN*"}}},
    {"character", {{"%c", "'x'", "x"}, {"%3c", "'x'", "  x"}, {"%-3c", "'x'", "x  "}, {"%c", "256 + 'A'", "A"}}},
    {"string", {{"%s", R"("word")", "word"}, {"%6s", R"("word")", "  word"}, {"%-6s", R"("word")", "word  "},
                {"%.2s", R"("word")", "wo"}, {"%s", R"("%d")", "%d"}, {"%s%s", R"("a", "b")", "ab"}}},
    {"empty_string", {{"%s", R"("")", ""}}},
    {"pointer", {{"%p", "(global const void*)in", "?*"}}},
    {"vector_flags", {{"%#v4hhx", "(uchar4)(250, 251, 252, 253)", "0xfa,0xfb,0xfc,0xfd"},
                      {"%4v2hld", "(int2)(1, -20)", "   1, -20"}, {"%+v3hd", "(short3)(1, -2, 0)", "+1,-2,+0"},
                      {"%.1v2hle", "(float2)(1.5f, -200.0f)", "1.5e+00,-2.0e+02"},
                      {"%v2hlg", "(float2)(1.5f, 0.25f)", "1.5,0.25"},
                      {"%d %v2hlo %d", "1, (uint2)(8, 9), 2", "1 10,11 2"}}},
};
// clang-format on

// Each print gets a line of its own, as "3<text>".
KernelText printText(const std::string& inputType, const std::vector<Print>& prints) {
  std::string body;
  for (size_t i = 0; i < prints.size(); ++i) {
    const Print& print = prints[i];
    body += fmt::format("  printf(\"{}<{}{}>\\n\"{}{});\n", i, print.startsFormat ? "\");\n  printf(\"" : "",
                        print.format, print.arguments.empty() ? "" : ", ", print.arguments);
  }
  return {{"global const " + inputType + "* in"}, body};
}

void checkPrints(const std::vector<Print>& prints, const std::vector<std::byte>& in,
                 const BuiltKernel& built) {
  const std::string output = "\n" + capturedOutput([&] { built.launch().run(in); });
  for (size_t i = 0; i < prints.size(); ++i) {
    const Print& print = prints[i];
    const std::string number = fmt::format("\n{}<", i);
    const size_t at = output.find(number);
    const size_t start = at + number.size() - 1;
    const std::string line = at == std::string::npos ? fmt::format("no line that starts with {}< in {:?}", i,
                                                                   output.substr(1, 300))
                                                     : output.substr(start, output.find('\n', start) - start);
    if (fnmatch(("<" + print.expected + ">").c_str(), line.c_str(), FNM_EXTMATCH) == 0) continue;
    const auto call =
        fmt::format("printf(\"{}\"{}{})", print.format, print.arguments.empty() ? "" : ", ", print.arguments);
    trace::rejectPrintedLine(fmt::format("{}<{}>", i, print.expected));
    journal::fail({.message = fmt::format("{} printed {}, expected <{}>", call, line, print.expected),
                   .signature = call + ": wrong text"});
  }
}

TableKernel printKernel(const std::string& name, const std::vector<Print>& prints) {
  return {
      name, [=] { return printText("int", prints); },
      [=](const BuiltKernel& built) { checkPrints(prints, std::vector<std::byte>(sizeof(cl_int)), built); }};
}

// Sixteen values from a buffer. Each real one has an exact text, and a double's needs more than a float's
// bits.
std::vector<Bits> printedValues(const Scalar& type) {
  auto values = ordinaryValues(type, 16, 1);
  for (size_t i = 0; type.isReal() && i < values.size(); ++i) {
    values[i] = type.nearest((i % 2 == 0 ? 1 : -1) *
                             (1.125 * static_cast<double>(i + 1) + (type.bits == 64 ? 1e9 : 0)));
  }
  if (!type.isReal())
    std::ranges::copy(std::array{type.topBit(), type.mask(), type.topBit() - 1}, values.begin());
  return values;
}

std::vector<Print> printsAtEachWidth(const Scalar& type) {
  const std::string length = type.bits == 8 ? "hh" : type.bits == 16 ? "h" : type.bits == 32 ? "hl" : "l";
  const char* conversion = type.isReal() ? "f" : type.isSigned() ? "d" : "u";
  const char* precision = type.isReal() ? ".3" : "";
  std::vector<std::string> texts;
  for (const Bits value : printedValues(type)) {
    texts.push_back(type.isReal() ? fmt::format("{:.3f}", type.real(value))
                                  : fmt::format("{}", type.integer(value)));
  }
  const bool scalarHasLength = !type.isReal() && type.bits != 32;
  std::vector<Print> prints{
      {fmt::format("%{}{}{}", precision, scalarHasLength ? length : "", conversion), "in[0]", texts[0]}};
  for (const int width : {2, 3, 4, 8, 16}) {
    prints.push_back({fmt::format("%{}v{}{}{}", precision, width, length, conversion),
                      fmt::format("vload{}(0, in)", width),
                      fmt::format("{}", fmt::join(std::span(texts).first(width), ","))});
  }
  return prints;
}

// A driver that mishandles the text before a vector is still held to the vector itself.
std::vector<Print> vectorsFirst(const Scalar& type) {
  auto prints = printsAtEachWidth(type);
  prints.erase(prints.begin());
  for (Print& print : prints) print.startsFormat = true;
  return prints;
}

void checkReturnValue(const BuiltKernel& built) {
  auto out = poisoned<cl_int>(2);
  capturedOutput([&] { built.launch().run(out); });
  EXPECT_THAT(out, HasValues(std::vector{0, 0}, "the value that printf returns"));
}

// The items' texts may be mixed in any way, so only the characters are counted.
void checkManyItems(const BuiltKernel& built) {
  constexpr size_t kItems = 96;
  const auto in = iota<cl_int>(kItems, 950);
  std::string expected;
  for (const cl_int value : in) expected += fmt::format("{};\n", value);
  const std::string output = capturedOutput([&] { built.launch().global(kItems).local(32).run(in); });
  if (std::ranges::is_permutation(output, expected)) return;
  trace::rejectPrintedLetters(expected);
  journal::fail({.message = fmt::format("printf in {} work-items printed {} characters, which are not the {} "
                                        "expected; they start with: {:.60}",
                                        kItems, output.size(), expected.size(), output),
                 .signature = "printf in many work-items: wrong text"});
}

KernelTable printfTable() {
  const ProgramSettings settings{.language = 120, .preamble = kNoVectorizing};
  KernelTable table;
  for (const PrintCase& entry : kPrintCases)
    addKernel(table, "formats", {}, settings, printKernel(entry.name, entry.prints));
  const auto addTyped = [&](const char* batch, const std::string& folder, auto printsOf) {
    for (const Scalar& type : kScalarTypes) {
      addKernel(table, batch, {type}, settings,
                {folder + type.name, [=] { return printText(type.name, printsOf(type)); },
                 [=](const BuiltKernel& built) {
                   checkPrints(printsOf(type), packed(type, printedValues(type)).bytes, built);
                 }});
    }
  };
  addTyped("formats", "type/", printsAtEachWidth);
  const auto addText = [&](const char* name, const KernelText& text, void (*check)(const BuiltKernel&)) {
    addKernel(table, "formats", {}, settings, {name, [=] { return text; }, check});
  };
  addText("return_value",
          {{"global int* out"}, R"(out[0] = printf("text\n"); out[1] = printf("%d %d\n", 10, 20);)"},
          checkReturnValue);
  addText("many_items", {{"global const int* in"}, R"(printf("%d;\n", in[get_global_id(0)]);)"},
          checkManyItems);
  addKernel(table, "cl3.1", {},
            {.needs = {"OpenCL C 3.1"}, .language = 120, .options = "-cl-std=CL3.1", .hasIl = false},
            printKernel("size_and_difference", {{"%zu", "(size_t)4000000000u", "4000000000"},
                                                {"%zx", "(size_t)-1", "ffffffff?(ffffffff)"},
                                                {"%td", "(ptrdiff_t)-5", "-5"}}));
  addTyped("vector_first", "vector_first/", vectorsFirst);
  return table;
}

CLGATE_SUITE(Printf, KernelTableCase, kernelTable("printf", printfTable()));
TEST_P(Printf, Kernel) { runKernel(); }

}  // namespace
}  // namespace clgate::printf_cases
