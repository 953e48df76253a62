"""Each miscompiled built-in blocks against a clean baseline, is named, and fails no other case."""

import pytest
from conftest import APPROVED, BLOCKED, Machine

# By fault: its case, what each of its signatures must hold, and a part of the message.
FAULTS = {
    "hypot_float4_overflows": ("math/hypot/float", "hypot on float4:", "ulp, and the bound is 4 ulp"),
    "asinh_loses_sign_of_zero": ("math/asinh/float", "sign of zero: asinh on float:", "asinh(-0) is 0, expected -0"),
    "expm1_double8_is_inaccurate": ("math/expm1/double", "expm1 on double8:", "ulp, and the bound is 3 ulp"),
    "modf_float3_stores_floor_in_local_memory": ("math/modf/float", "modf to local memory on float3:", "stored result"),
    "cos_is_sin_under_fast_math": ("math/cos/float/fast_relaxed", "cos on float:", "an absolute error of 0.000488"),
    "pi_has_single_precision": ("math/constants/double", "M_PI:", "expected 0x1.921fb54442d18p+1"),
    "max_float16_with_scalar_is_min": ("common/max/float", "max with a scalar on float16:", "correct rounding"),
    "dot_float4_drops_w": ("geometric/dot/float", "dot on float4:", "an absolute error of"),
    "mul_hi_long3_is_unsigned": ("integer/mul_hi/long", "mul_hi on long3:", "mul_hi(1, -1) is 0, expected -1"),
    "clz_of_zero_is_short": ("integer/clz/ushort", "clz on ushort8:", "clz(0) is 15, expected 16"),
    "vector_shift_lacks_modulo": ("operator/shift/uchar", "operator<< on uchar16:", "(1, 255) is 0, expected 128"),
    "vector_true_is_one": ("relational/isnan/float", "isnan on float2:", "isnan(nan) is 1, expected -1"),
    "any_misses_last_lane": ("relational/any/char", "any of char16:", "is 0, expected 1"),
    "shuffle2_swaps_sources": ("shuffle/shuffle2/short", "shuffle2 to 8 lanes of short2:", "mask = ("),
    "tie_rounds_away": ("convert/float_to_int", "convert_int_sat_rte on float4:", "(0.5)) is 1, expected 0"),
    "reinterpretation_converts": ("reinterpret/uint_as_float", "as_float on uint8:", "expected the bits 0x1,"),
    "local_half_store_truncates": ("load_store/vstore_half/float", "vstore_half2_rtn of float2 in local", "became"),
    "vstore3_writes_four": ("load_store/vstore/short", "vstore3 of short3 in global", "a neighbour was written"),
}
CASES = {f"{subject}/source" for subject, _, _ in FAULTS.values()}
# The same functions at other types, which the faults must leave alone.
NEIGHBOURS = {"math/hypot/double/source", "integer/mul_hi/ulong/source"}


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("built_ins"))
    only = f"@({'|'.join(CASES | NEIGHBOURS)})"
    clean = machine.run(only=only)
    assert clean.status == APPROVED, clean
    assert CASES | NEIGHBOURS <= clean.ids("pass")

    result = machine.run("--baseline", clean.out, only=only, fault=",".join(FAULTS))
    assert result.status == BLOCKED, result
    assert clean.ids("pass") - result.ids("pass") == CASES
    return result


@pytest.mark.parametrize("fault", FAULTS)
def test_fault_blocks_and_is_named(faulty, fault):
    subject, check, message = FAULTS[fault]
    case = faulty.cases[f"{subject}/source"]
    assert case["signatures"] and all(check in signature for signature in case["signatures"])
    assert message in case["message"]
    assert [finding["kind"] for finding in faulty.findings() if case["id"] in finding["cases"]] == ["regressed"]
