"""Sweeps find a fault in a single argument, say how accurate each function is, and show what drifts."""

import pytest
from conftest import APPROVED, BLOCKED, NO_VERDICT, Machine, need

# Each takes another of our own routines, or another rule for its results.
FUNCTIONS = "add|divide|sqrt|remquo|fract|nextafter|ldexp|pow|expm1|asinh|tan|sinpi|atan2|erfc|tgamma"
# Only the whole sweep comes to this float. The sample has every power of two.
RARE, COMMON = "0x1.3a5c72p+1f", "0x1p+5f"
ONLY = "@(sweep/exp/float/*|sweep/log/float/*)"


def gives(function, argument, wrong, kind="float"):
    return f"function_gives={kind}:{function}:a == {argument} ? {wrong} : RIGHT"


def worst_errors(result):
    return {key: case["accuracy"].get("worst_ulp") for key, case in result.cases.items() if "accuracy" in case}


def test_one_wrong_argument_needs_the_whole_sweep_and_is_named(machine):
    fault = gives("fabs", RARE, "RIGHT * 1.000001f")
    sampled = machine.run(only="sweep/fabs/float/*", fault=fault)
    assert sampled.status == APPROVED, sampled
    assert "--exhaustive" in sampled.cases["sweep/fabs/float/full"]["message"]

    # The time limit is for one launch. The waiver spares the retries.
    policy = machine.write("policy.toml", '[[waiver]]\ncases = ["sweep/*"]\nreason = "planted"\n')
    options = ("--exhaustive", "--case-timeout", "5", "--policy", policy)
    whole = machine.run(*options, only="sweep/fabs/float/*", fault=fault)
    message = whole.cases["sweep/fabs/float/full"]["message"]
    assert "fabs on float: 1 of 4294967296 values wrong, by up to 10 ulp; fabs(0x1.3a5c72p+1 " in message
    baseline = machine.run(only="sweep/fabs/float/*", fault="driver_version=1")
    assert machine.clgate("compare", baseline.out, whole.out).status == BLOCKED

    repro = machine.clgate("repro", whole.out, "sweep/fabs/float/full", "--out", "repro", fault=fault)
    assert "The fault reproduced" in repro.stdout, repro
    assert len((machine.folder / "repro/repro.c").read_text().splitlines()) < 100


@pytest.mark.parametrize(
    "case, fault, shown",
    [
        ("sin/float", gives("sin", COMMON, "RIGHT + 0x1p-21f"), "near miss: sin on float: 1 of 131072 values wrong"),
        ("log/float", gives("log", "-2", "0"), "log on float: 1 of 131072 values wrong; log(-0x1p+1 (-2)) is 0"),
        ("ceil/float", gives("ceil", "-0.5f", "0.0f"), "sign of zero: ceil on float: 1 of 131072 values wrong"),
        ("atan/float", gives("atan", "INFINITY", "1"), "edge case: atan on float: 1 of 131072 values wrong"),
        ("exp/double", "function_gives=double:exp:a > 3 && a < 3.5 ? RIGHT * (1 + 0x1p-49) : RIGHT", "near miss: exp"),
        ("exp/double", gives("exp", "-INFINITY", "1", "double"), "edge case: exp on double: 1 of 131072 values wrong"),
        ("half_exp2/float", "function_gives=float:half_exp2:a > -126 && a < -125 ? 0 : RIGHT", "half_exp2(-0x1.f"),
        ("half_exp/float", "function_gives=float:half_exp:as_uint(a) >> 16 == 49 ? 42 : RIGHT", "subnormal: half_exp"),
        ("pown/float", "function_gives=float:pown:b == 0 && a > 1e6f && a < 1e9f ? 42 : RIGHT", ", 0) is 0x1.5p+5"),
        ("convert_int/float", gives("convert_int_rte", "0.5f", "1"), "convert_int_rte(0x1p-1 (0.5)) is 1, expected 0"),
        ("convert_float/uint", gives("convert_float_rtz", "1U << 31", "0", "uint"), "convert_float_rtz(2147483648)"),
    ],
)
@pytest.mark.parametrize("device", ["", "is_a_card,"])
def test_the_screen_finds_a_fault_of_each_kind(machine, case, fault, shown, device):
    result = machine.run("--fail-fast", only=f"sweep/{case}/sample", fault=device + fault)
    assert result.status == BLOCKED, result
    assert shown in result.cases[f"sweep/{case}/sample"]["message"]


def test_a_fault_shows_beside_thousands_of_another_kind(machine):
    fault = f"function_gives=float:floor:a == {COMMON} ? 31 : a > 0 && a < 1 ? -0.0f : RIGHT"
    case = machine.run(only="sweep/floor/float/sample", fault=fault).cases["sweep/floor/float/sample"]
    sizes = {size["signature"]: size["wrong"] for size in case["sizes"]}
    assert sizes["floor on float: wrong values"] == 1
    assert sizes["sign of zero: floor on float: wrong values"] == 127 * 256 - 1


@pytest.mark.parametrize("device", ["", "without_doubles"])
def test_our_routines_agree_with_mpfr(machine, device):
    result = machine.run(only=f"@(sweep/@({FUNCTIONS})/*/sample)", fault=device)
    assert not [case["warnings"] for case in result.cases.values() if "warnings" in case]
    errors = worst_errors(result)
    assert errors["sweep/add/float/sample"] == 0.5
    assert 0.5 < errors["sweep/tgamma/float/sample"] <= 16
    assert ("sweep/tgamma/double/sample" in errors) == (not device)


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    return Machine(tmp_path_factory.mktemp("before")).run(only=ONLY)


def test_a_change_within_the_bound_is_shown_and_blocks_by_policy(machine, before):
    fault = "driver_version=99," + gives("log", COMMON, "as_float(as_int(RIGHT) + 1)")
    result = machine.run("--baseline", before.out, only=ONLY, fault=fault)
    assert result.status == APPROVED, result
    assert "log of float changed within its bound, for arguments from 8 to 64" in result.stdout
    assert "exp of float" not in result.stdout
    assert result.run["changes"][0]["baseline_errors"] == worst_errors(before)
    policy = machine.write("policy.toml", 'same_bits = ["sweep/*"]\n')
    assert machine.clgate("compare", before.out, result.out, "--policy", policy).status == BLOCKED
    assert machine.clgate("compare", before.out, before.out, "--policy", policy).status == APPROVED


def test_both_forms_of_the_kernel_make_the_same_calls(machine):
    only = "sweep/divide/double/sample"
    staged, fused = (machine.run(only=only, fault=fault).cases[only]["accuracy"] for fault in ("", "is_a_card"))
    assert staged == fused


def test_a_slow_card_takes_the_sample_and_says_so(machine):
    result = machine.run(only="sweep/tgamma/float/*", fault="is_a_card")
    assert result.status == APPROVED, result
    assert result.ids("unsupported") == {"sweep/tgamma/float/full"}
    assert "would take too long over some whole sweeps" in result.stdout


def test_an_unsound_screen_accuses_nobody_and_withholds_an_approval(machine, before):
    fault = "driver_version=99,source_misread=if (!rules.is_rounded) return score;=>return 0;"
    result = machine.run("--baseline", before.out, only=ONLY, fault=fault)
    assert result.status == NO_VERDICT, result
    assert not result.findings()
    assert "the screen of exp/float is unsound" in result.stdout


def test_calls_that_are_left_out_show(machine):
    fault = "source_misread=step < steps;=>step + 1 < steps;"
    result = machine.run("--fail-fast", only="sweep/exp/float/sample", fault=fault)
    assert result.status == BLOCKED, result
    assert "left calls out" in result.last_line


def test_a_function_that_does_not_build_fails_no_other(machine):
    result = machine.run(
        only="@(sweep/program/conversions_int|sweep/*/int/*)", fault=gives("convert_long", "1", "?", "int")
    )
    assert result.ids("fail") == {"sweep/program/conversions_int", "sweep/convert_long/int/sample"}


def test_every_half_is_tried_where_halves_are_offered(machine):
    need("fp16" in machine.device()["capabilities"]["offers"]["features"], "a driver with cl_khr_fp16")
    result = machine.run(only="sweep/cos/half/full", fault=gives("cos", "(half)1.2345f", "(half)0", "half"))
    assert "cos on half: 1 of 65536 values wrong" in result.cases["sweep/cos/half/full"]["message"]
