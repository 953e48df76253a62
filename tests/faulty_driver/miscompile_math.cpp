// Built-in functions of real numbers, each wrong for one type, width, value or option.
#include "tests/faulty_driver/fault.hpp"

namespace faulty {
namespace {

// In the kernel of this name, puts `more` after the first `code`.
void appendInKernel(const std::string& kernel, const std::string& code, const std::string& more) {
  rewriteSource([=](std::string source) {
    const size_t at = source.find(code, source.find(kernel + "("));
    return at == std::string::npos ? source : source.insert(at + code.size(), more);
  });
}

FAULT(hypot_float4_overflows) {
  appendInKernel("test_hypot_float", "float4 r;\n    r = hypot(a, b);", "r = sqrt(a * a + b * b);");
}

FAULT(tanh_loses_sign_of_zero) { appendInKernel("test_tanh_float", "r = tanh(a);", "r = a == 0 ? 0 : r;"); }

FAULT(expm1_double8_is_inaccurate) {
  appendInKernel("test_expm1_double", "double8 r;\n    r = expm1(a);", "r *= 1 + 0x1p-50;");
}

FAULT(modf_float3_stores_floor_in_local_memory) {
  appendInKernel("test_modf_float", "localScratch; *p = (float3)(77); r = modf(a, p);", "*p = floor(a);");
}

FAULT(cos_is_sin_under_fast_math) {
  appendInKernel("test_cos_float_fast_relaxed", "r = cos(a);", "r = sin(a);");
}

FAULT(pi_has_single_precision) { appendInKernel("test_constants_double", "(double)(M_PI", "_F"); }

FAULT(max_float16_with_scalar_is_min) {
  appendInKernel("test_max_float", "b_in[item * 16]; float16 r;\n    r = max(a, b);", "r = min(a, b);");
}

FAULT(dot_float4_drops_w) { appendInKernel("test_dot_float", "dot(p.xyzw, q.xyzw)", " - p.w * q.w"); }

}  // namespace
}  // namespace faulty
