// Built-in functions of real numbers, each wrong for one type, width, value or option.
#include "tests/faulty_driver/miscompile_call.hpp"

namespace faulty {
namespace {

FAULT(hypot_float4_overflows) {
  miscompileCall("hypot_float", "float4*)(r_out", "hypot(a, b)", "sqrt(a * a + b * b)");
}

FAULT(asinh_loses_sign_of_zero) { miscompileCall("asinh_float", "", "asinh(a)", "a == 0 ? 0 : asinh(a)"); }

FAULT(expm1_double8_is_inaccurate) {
  miscompileCall("expm1_double", "double8*)(r_out", "expm1(a)", "expm1(a) * (1 + 0x1p-50)");
}

FAULT(modf_float3_stores_floor_in_local_memory) {
  miscompileCall("modf_float", "local float3* p", "modf(a, p);", "modf(a, p); *p = floor(a);");
}

FAULT(cos_is_sin_under_fast_math) { miscompileCall("cos_float_fast_relaxed", "", "cos(a)", "sin(a)"); }

FAULT(pi_has_single_precision) { miscompileCall("constants_double", "", "(M_PI)", "(M_PI_F)"); }

FAULT(max_float16_with_scalar_is_min) {
  miscompileCall("max_float", "b_in[item * 16]", "max(a, b)", "min(a, b)");
}

FAULT(dot_float4_drops_w) { miscompileCall("dot_float", "", "dot(p.xyzw, q.xyzw)", "dot(p.xyz, q.xyz)"); }

}  // namespace
}  // namespace faulty
