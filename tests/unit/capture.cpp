#include <gmock/gmock.h>

#include <cfloat>
#include <random>

#include "gate/capture/command_case.hpp"
#include "gate/capture/tolerance.hpp"

namespace clgate::capture {
namespace {

using casefile::Argument;
using casefile::Bytes;

template <class T>
Bytes bytesFrom(const std::function<T(size_t)>& value, size_t count = 1000) {
  std::vector<T> values;
  while (values.size() < count) values.push_back(value(values.size()));
  return {reinterpret_cast<const char*>(values.data()), count * sizeof(T)};
}

// The argument as it is checked, once it has held zeros and then `output`.
Argument tunedFor(const char* type, const Bytes& output, const std::vector<Bytes>& rerounded = {}) {
  Argument argument{.type = casefile::parseType(type)};
  argument.count = output.size() / argument.type.bytes();
  chooseExpectation(argument, {Bytes(output.size(), '\0'), {output}, rerounded},
                    {.usesReals = true, .usesDoubles = true});
  return argument;
}

bool accepts(const Argument& tuned, const Bytes& output, const Bytes& reference) {
  return tuned.comparison().difference(output, reference).text.empty();
}

SourceHints hintsIn(const std::string& source, const std::string& options = "") {
  return hintsOf({.source = std::make_shared<std::string>(source), .options = options}, "k");
}

TEST(CapturedTypes, AreGuessedFromTheValues) {
  std::mt19937 random(1);
  const auto typeOf = [](const Bytes& output) { return tunedFor("bytes", output).type.name; };
  EXPECT_EQ(typeOf(bytesFrom<float>([](size_t i) { return std::sin(i); })), "float");
  EXPECT_EQ(typeOf(bytesFrom<float>([](size_t i) { return i; })), "float");
  EXPECT_EQ(typeOf(bytesFrom<float>([](size_t) { return 0.3; })), "float");
  EXPECT_EQ(typeOf(bytesFrom<double>([](size_t i) { return std::sin(i); })), "double");
  EXPECT_EQ(typeOf(bytesFrom<double>([](size_t i) { return i; })), "double");
  EXPECT_EQ(typeOf(bytesFrom<int>([](size_t i) { return i * i; })), "bytes");
  EXPECT_EQ(typeOf(bytesFrom<uint8_t>([&](size_t) { return random(); })), "bytes");
  EXPECT_EQ(typeOf(bytesFrom<uint8_t>([&](size_t) { return 60 + random() % 10; })), "bytes");
}

TEST(CapturedTolerances, KeepAStructsIntegersExact) {
  struct Particle {
    float x;
    int id;
  };
  const auto particles = [](float factor, int shift) {
    return bytesFrom<Particle>([=](size_t i) {
      return Particle{factor * std::sin(static_cast<float>(i)), static_cast<int>(i) + shift};
    });
  };
  const Argument tuned = tunedFor("bytes", particles(1, 0));
  EXPECT_TRUE(accepts(tuned, particles(1.000001F, 0), particles(1, 0)));
  EXPECT_FALSE(accepts(tuned, particles(1, 1), particles(1, 0)));
}

TEST(CapturedTolerances, WidenToWhatRoundingDoesAndNoFurther) {
  const auto wave = [](float noise) {
    return bytesFrom<float>([=](size_t i) { return std::sin(i) + noise * std::cos(7 * i); });
  };
  EXPECT_FALSE(accepts(tunedFor("float", wave(0)), wave(5e-4), wave(0)));
  const Argument sensitive = tunedFor("float", wave(0), {wave(1e-4)});
  EXPECT_TRUE(accepts(sensitive, wave(5e-4), wave(0)));
  EXPECT_FALSE(accepts(sensitive, wave(1e-2), wave(0)));
  EXPECT_FALSE(tunedFor("float", wave(0), {wave(0.1)}).isChecked());
}

TEST(CapturedTolerances, AreNotWidenedBySentinels) {
  for (const float miss : {FLT_MAX, 1e10F}) {
    const auto distances = [&](float factor) {
      return bytesFrom<float>([=](size_t i) { return i % 4 == 0 ? factor * std::sin(i) : miss; });
    };
    EXPECT_FALSE(accepts(tunedFor("float", distances(1)), distances(1.001), distances(1)));
  }
}

TEST(CapturedTolerances, LetAFewValuesAtAThresholdFlip) {
  const auto mask = [](size_t flipped) {
    return bytesFrom<int>([=](size_t i) { return i % 2 == 0 || i < 2 * flipped; });
  };
  EXPECT_FALSE(accepts(tunedFor("int", mask(0)), mask(1), mask(0)));
  const Argument tuned = tunedFor("int", mask(0), {mask(1)});
  EXPECT_TRUE(accepts(tuned, mask(5), mask(0)));
  EXPECT_FALSE(accepts(tuned, mask(50), mask(0)));
}

TEST(SourceHints, FollowCallsAndMacrosFromTheKernel) {
  const std::string others =
      "float unused(float x);\nint take(global int* p) { return atomic_inc(p); }\n#define NEXT(p) "
      "atomic_add(p, 1)\n";
  const auto hints = [&](const std::string& body) {
    return hintsIn(others + "kernel void k(global int* p) {" + body + "}");
  };
  EXPECT_FALSE(hints("if (p[1] < 2) atomic_inc(p); /* float */").usesResultOfAtomic);
  EXPECT_FALSE(hints("p[0] = 1; /* float */").usesReals);
  for (const char* body : {"p[take(p)] = 1;", "p[NEXT(p)] = 1;", "int i = (int)atomic_inc(p);"})
    EXPECT_TRUE(hints(body).usesResultOfAtomic) << body;
  EXPECT_TRUE(hintsIn("kernel void k(global T* p) {}", "-D T=double").usesDoubles);
}

TEST(ApplicationName, PassesOverInterpreters) {
  EXPECT_EQ(applicationName({"env", "A=1", "/usr/bin/python3.11", "-u", "my job/fit.py"}), "fit");
  EXPECT_EQ(applicationName({"sh", "-c", "a b"}), "sh");
}

}  // namespace
}  // namespace clgate::capture
