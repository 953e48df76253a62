// The numbers that our own routines need, from MPFR.
#include <gmp.h>

#include "fixtures/reference/math/exact.hpp"
#include "suites/sweep/subject.hpp"

namespace clgate::sweep_cases {
namespace {

using Computation = std::function<void(mpfr_ptr)>;

// Enough to reduce the largest double, and to begin with 64 zeros.
constexpr int kWordsOfTwoOverPi = 21;

void withNumber(const Computation& compute) {
  math::Number number(0);
  mpfr_set_prec(number, mpfr_prec_t{64} * (kWordsOfTwoOverPi + 1));
  compute(number);
}

// "high, low"
std::string pairText(const Scalar& real, const Computation& compute) {
  std::array<std::string, 2> parts;
  withNumber([&](mpfr_ptr value) {
    compute(value);
    for (std::string& part : parts) {
      const double nearest = real.real(real.nearest(mpfr_get_d(value, MPFR_RNDN)));
      part = fmt::format("{:a}{}", nearest, real == kFloat ? "f" : "");
      mpfr_sub_d(value, value, nearest, MPFR_RNDN);
    }
  });
  return parts[0] + ", " + parts[1];
}

std::string tableText(const Scalar& real, const char* name, unsigned count,
                      void (*entry)(mpfr_ptr, unsigned)) {
  std::string text = fmt::format("constant {} {}[] = {{\n", real.name, name);
  for (unsigned n = 0; n < count; ++n)
    text += pairText(real, [&](mpfr_ptr value) { entry(value, n); }) + ",\n";
  return text + "};\n";
}

void inverseFactorial(mpfr_ptr value, unsigned n) {
  mpfr_fac_ui(value, n, MPFR_RNDN);
  mpfr_ui_div(value, 1, value, MPFR_RNDN);
}

void inverseOdd(mpfr_ptr value, unsigned n) {
  mpfr_set_ui(value, 2 * n + 1, MPFR_RNDN);
  mpfr_ui_div(value, 1, value, MPFR_RNDN);
}

void erfTerm(mpfr_ptr value, unsigned n) {
  inverseFactorial(value, n);
  mpfr_div_ui(value, value, 2 * n + 1, MPFR_RNDN);
}

void erfcWeight(mpfr_ptr value, unsigned n) {
  mpfr_set_d(value, -49.0 / 256 * n * n, MPFR_RNDN);
  mpfr_exp(value, value, MPFR_RNDN);
}

// B(2k) / (2k (2k - 1)), which is -zeta(1 - 2k) / (2k - 1).
void stirlingTerm(mpfr_ptr value, unsigned n) {
  const long odd = 2L * n + 1;
  mpfr_set_prec(value, 128);
  mpfr_zeta(value, math::Number(-odd), MPFR_RNDN);
  mpfr_div_si(value, value, -odd, MPFR_RNDN);
}

void logarithmOfRootOfTwoPi(mpfr_ptr value) {
  mpfr_const_pi(value, MPFR_RNDN);
  mpfr_mul_ui(value, value, 2, MPFR_RNDN);
  mpfr_log(value, value, MPFR_RNDN);
  mpfr_div_ui(value, value, 2, MPFR_RNDN);
}

std::string twoOverPiText() {
  std::string text = "constant ulong two_over_pi[] = {0";
  withNumber([&](mpfr_ptr value) {
    mpfr_const_pi(value, MPFR_RNDN);
    mpfr_ui_div(value, 2, value, MPFR_RNDN);
    for (int word = 1; word < kWordsOfTwoOverPi; ++word) {
      mpfr_mul_2ui(value, value, 64, MPFR_RNDN);
      text += fmt::format(",\n{:#x}UL", mpfr_get_ui(value, MPFR_RNDZ));
      mpfr_frac(value, value, MPFR_RNDN);
    }
  });
  return text + "};\n";
}

std::string allConstants(const Scalar& real) {
  const auto constant = [&](const char* name, const Computation& compute) {
    return fmt::format("#define {} pair({})\n", name, pairText(real, compute));
  };
  return constant("PI", [](mpfr_ptr value) { mpfr_const_pi(value, MPFR_RNDN); }) +
         constant("LN_2", [](mpfr_ptr value) { mpfr_log_ui(value, 2, MPFR_RNDN); }) +
         constant("LN_10", [](mpfr_ptr value) { mpfr_log_ui(value, 10, MPFR_RNDN); }) +
         constant("LN_ROOT_2_PI", logarithmOfRootOfTwoPi) + twoOverPiText() +
         tableText(real, "inverse_factorials", 22, inverseFactorial) +
         tableText(real, "inverse_odds", 24, inverseOdd) + tableText(real, "erf_terms", 20, erfTerm) +
         tableText(real, "erfc_weights", 17, erfcWeight) + tableText(real, "stirling_terms", 9, stirlingTerm);
}

}  // namespace

const std::string& constantsText(const Scalar& real) {
  static std::map<std::string, std::string> byType;
  std::string& text = byType[real.name];
  if (text.empty()) text = allConstants(real);
  return text;
}

}  // namespace clgate::sweep_cases
