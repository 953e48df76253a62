"""Each miscompiled kernel blocks against a clean baseline, is named, and fails no other case."""

from typing import NamedTuple

import pytest
from conftest import APPROVED, BLOCKED, Machine, Result, need


class Planted(NamedTuple):
    fault: str
    case: str
    # Each of the case's signatures holds it.
    named: str


# fmt: off
FAULTS = [Planted(*row) for row in [
    ("atomic_min_of_uint_loses_the_top_bit", "atomic/atomic_min/uint/source", "atomic_min on a"),
    ("atom_inc_of_long_returns_the_new_value", "atomic/atom_inc/long/source", "atom_inc on a"),
    ("strong_comparison_always_succeeds", "atomic/atomic_compare_exchange_strong/int/source", "exchange_strong"),
    ("fence_loses_the_message", "atomic/mem_fence/source", "mem_fence: the message behind a flag"),
    ("num_groups_of_a_further_axis_is_zero", "work_item/get_num_groups/further_axes/source", "get_num_groups(4u)"),
    ("exclusive_max_scan_starts_at_zero", "work_group/scan_exclusive/int/source", "scan_exclusive_max of int"),
    ("sub_group_broadcast_drops_the_high_half", "sub_group/broadcast/ulong/source", "sub_group_broadcast of ulong"),
    ("strided_copy_of_short3_drops_the_last", "async/strided_copy/short/source", "to local memory of short3"),
    ("printf_of_uchar8_is_hexadecimal", "printf/type/uchar/source", 'printf("%v8hhu"'),
    ("image_border_is_the_edge", "image/source_sampler/2d/int/unnormalized/source", "with clamp nearest"),
    ("image_write_wraps", "image/write/2d_array/uint/source", "write_imageui to 2d_array"),
    ("image_depth_is_the_height", "image/query/3d/read_only/source", "get_image_depth of 3d"),
    ("ushort8_loses_a_lane_in_a_call", "sync/live/ushort/source", "ushort8 across a barrier in a call"),
    ("switch_misses_int_min", "language/control/sparse_switch/source", "sparse_switch"),
    ("packed_attribute_is_ignored", "language/struct/layout/source", "sizeof tight"),
    ("double_literal_has_float_precision", "language/literal/double/source", "1.0000000000000002"),
    ("image_macro_is_missing", "language/macros/cl1.2", "__IMAGE_SUPPORT__"),
    ("fast_math_leaks", "language/option/fast_relaxed_math", "in a build after one with -cl-fast-relaxed-math"),
    ("smod_is_srem", "spirv/signed_arithmetic/il", "OpSMod"),
    ("rotate_by_7_drops_a_bit", "app/sha256/source", "sha256"),
    ("ulong_carry_is_lost_at_zero", "app/modmul/ulong/source", "modmul"),
    ("double_rsqrt_has_float_precision", "app/nbody/fp64/source", "nbody"),
]]
# fmt: on
# These have the same faults' text in their source, at another type.
NEIGHBOURS = {"app/modmul/uint/source", "app/nbody/fp32/source"}
FILTER = f"@({'|'.join(NEIGHBOURS | {planted.case for planted in FAULTS})})"


@pytest.fixture(scope="module")
def runs(tmp_path_factory: pytest.TempPathFactory) -> tuple[Result, Result]:

    machine = Machine(tmp_path_factory.mktemp("kernels"))
    clean = machine.run(only=FILTER)
    assert clean.status == APPROVED, clean
    faults = ",".join(planted.fault for planted in FAULTS)
    return clean, machine.run("--baseline", clean.out, only=FILTER, fault=faults)


def test_only_the_miscompiled_cases_fail(runs: tuple[Result, Result]) -> None:
    clean, faulty = runs
    assert faulty.status == BLOCKED, faulty
    assert clean.ids("pass") - faulty.ids("pass") <= {planted.case for planted in FAULTS}
    assert NEIGHBOURS <= faulty.ids("pass")


@pytest.mark.parametrize("planted", FAULTS, ids=[planted.fault for planted in FAULTS])
def test_fault_blocks_and_is_named(runs: tuple[Result, Result], planted: Planted) -> None:
    clean, faulty = runs
    need(planted.case in clean.ids("pass"), f"a driver that passes {planted.case} in CLGATE_TEST_DRIVER")
    case = faulty.cases[planted.case]
    assert case["outcome"] == "fail"
    assert all(planted.named in signature for signature in case["signatures"]), case["signatures"]
    assert any(planted.case in finding.get("cases", []) for finding in faulty.findings())


ATOMICS = "@(atomic/@(program/core|atomic_@(sub|min|max|xor)/*int)/source)"
SUB_GROUPS = "@(sub_group/@(program/core|@(reduce|broadcast)/*long)/source)"


@pytest.mark.parametrize(
    ("only", "fault", "case"),
    [
        (ATOMICS, "atomic_min_of_uint_loses_the_top_bit", "atomic/atomic_min/uint/source"),
        (SUB_GROUPS, "sub_group_broadcast_drops_the_high_half", "sub_group/broadcast/ulong/source"),
    ],
)
def test_a_wrong_call_in_a_shared_kernel_fails_its_own_case(machine, only, fault, case):
    result = machine.run(only=only, fault=fault)
    need(case not in result.ids("unsupported"), f"a driver that runs {case} in CLGATE_TEST_DRIVER")
    assert result.ids("fail", "crash") == {case}
    # The first try has the shared kernel, and the others the case's own.
    assert result.cases[case]["tries"] == ["fail"] * 3


def test_a_crash_in_a_shared_kernel_is_not_put_down_to_its_other_calls(machine):
    result = machine.run(only=ATOMICS, fault="atomic_xor_aborts")
    crashing = {f"atomic/{name}/source" for name in ("program/core", "atomic_xor/int", "atomic_xor/uint")}
    assert result.ids("fail", "crash") == crashing
    assert "atomic/atomic_sub/int/source" in result.ids("pass")
