"""Each miscompiled real function blocks against a clean baseline, is named, and fails no other case."""

import pytest
from conftest import APPROVED, BLOCKED, Machine

# The fault, its case, the signature that alone may appear, and a part of the message.
FAULTS = [
    ("hypot_float4_overflows", "math/hypot/float", "hypot on float4", "ulp, and the bound is 4 ulp"),
    ("tanh_loses_sign_of_zero", "math/tanh/float", "sign of zero: tanh on float", "tanh(-0) is 0, expected -0"),
    ("expm1_double8_is_inaccurate", "math/expm1/double", "expm1 on double8", "ulp, and the bound is 3 ulp"),
    ("modf_float3_stores_floor_in_local_memory", "math/modf/float", "modf to local memory on float3", "stored result"),
    ("cos_is_sin_under_fast_math", "math/cos/float/fast_relaxed", "cos on float", "an absolute error of 0.000488"),
    ("pi_has_single_precision", "math/constants/double", "M_PI", "expected 0x1.921fb54442d18p+1"),
    ("max_float16_with_scalar_is_min", "common/max/float", "max with a scalar on float16", "correct rounding"),
    ("dot_float4_drops_w", "geometric/dot/float", "dot on float4", "an absolute error of"),
]
CASES = [f"{row[1]}/source" for row in FAULTS]
# A filter is one glob. This one takes, at each place, the letters that the cases have there.
FILTER = "".join(f"[{''.join(set(letters))}]" for letters in zip(*CASES, strict=False)) + "*"


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("math"))
    clean = machine.run(only=FILTER)
    assert clean.status == APPROVED, clean
    assert set(CASES) <= clean.ids("pass")

    result = machine.run("--baseline", clean.out, only=FILTER, fault=",".join(row[0] for row in FAULTS))
    assert result.status == BLOCKED, result
    assert clean.ids("pass") - result.ids("pass") == set(CASES)
    return result


@pytest.mark.parametrize("fault, subject, check, message", FAULTS, ids=[row[0] for row in FAULTS])
def test_fault_is_named(faulty, fault, subject, check, message):
    case = faulty.cases[f"{subject}/source"]
    assert all(f"{check}: wrong value" in signature for signature in case["signatures"])
    assert message in case["message"]
    assert any(case["id"] in finding.get("cases", []) for finding in faulty.findings())
