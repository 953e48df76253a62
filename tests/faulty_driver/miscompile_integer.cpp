// Miscompilations of integer functions, operators, conversions, loads and stores.
#include "tests/faulty_driver/miscompile_call.hpp"

namespace faulty {
namespace {

FAULT(mul_hi_long3_is_unsigned) {
  miscompileCall("mul_hi_long", "long3*)(r_out", "mul_hi(a, b)",
                 "as_long3(mul_hi(as_ulong3(a), as_ulong3(b)))");
}

FAULT(clz_of_zero_is_short) {
  miscompileCall("clz_ushort", "ushort8*)(r_out", "clz(a)", "clz(a | (ushort)1)");
}

FAULT(vector_shift_lacks_modulo) {
  miscompileCall("shift_uchar", "uchar16*)(r_out", "a << b", "b > (uchar)7 ? (uchar16)0 : a << b");
}

FAULT(vector_true_is_one) { miscompileCall("isnan_float", "int2*)(r_out", "isnan(a)", "-isnan(a)"); }

FAULT(any_misses_last_lane) {
  miscompileCall("any_char", "const char16 a", "any(a)", "any(a.s0123456789abcdee)");
}

FAULT(shuffle2_swaps_sources) {
  miscompileCall("shuffle2_short", "short8 r;", "shuffle2(a, b,", "shuffle2(b, a,");
}

FAULT(tie_rounds_away) {
  miscompileCall("float_to_int", "", "convert_int4_sat_rte(b)", "convert_int4_sat(round(b))");
}

FAULT(reinterpretation_converts) { miscompileCall("uint_as_float", "", "as_float8(a)", "convert_float8(a)"); }

FAULT(local_half_store_truncates) {
  miscompileCall("vstore_half_float", "",
                 "vstore_half2_rtn(*(global const float2*)values, offset, localPointer)",
                 "vstore_half2_rtz(*(global const float2*)values, offset, localPointer)");
}

// The fourth lane lands on a neighbour, well inside the buffer.
FAULT(vstore3_writes_four) {
  miscompileCall("vstore_short", "", "vstore3(*(global const short3*)values, offset, globalPointer)",
                 "vstore4(*(global const short4*)values, 0, globalPointer + 3 * offset)");
}

}  // namespace
}  // namespace faulty
