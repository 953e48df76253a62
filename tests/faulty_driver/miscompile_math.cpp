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

// In sweeps, such as "float:sin:a == 3 ? 0 : RIGHT": what that function gives for that type.
FAULT(function_gives) {
  const size_t typeEnd = argument.find(':');
  const size_t nameEnd = argument.find(':', typeEnd + 1);
  const std::string type = argument.substr(0, typeEnd);
  const std::string call = argument.substr(typeEnd + 1, nameEnd - typeEnd - 1) + "(a";
  rewriteSource([=](std::string source) {
    const std::string wrong = argument.substr(nameEnd + 1);
    const size_t start = source.find(" = " + call, source.find(" const " + type + " a = "));
    if (start == std::string::npos) return source;
    const size_t value = source.find(call, start);
    const size_t length = source.find(';', value) - value;
    return source.replace(value, length, replaced(wrong, "RIGHT", source.substr(value, length)));
  });
}

FAULT(dot_float4_drops_w) { miscompileCall("dot_float", "", "dot(p.xyzw, q.xyzw)", "dot(p.xyz, q.xyz)"); }

}  // namespace
}  // namespace faulty
