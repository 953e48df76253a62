"""A fault at a limit fails its case. A legal refusal passes, and blocks only where the baseline could use more."""

import pytest
from conftest import APPROVED, BLOCKED, Machine, need

LOCAL = "limit/alone/local_argument/source"
FAULTS = [
    ("largest_group_refused_with_local_memory", "limit/pair/group/local_argument", "CL_INVALID_WORK_GROUP_SIZE"),
    ("group_depth_has_6_bits", "limit/group/z", "the largest group: "),
    ("local_size_never_shrinks", "limit/query/local_set_again/source", "do not go back when its arguments do"),
    ("clone_is_the_original", "limit/query/local_of_clone", "local memory of a clone: "),
    ("rebuild_skipped", "limit/query/after_rebuild", "CL_KERNEL_COMPILE_WORK_GROUP_SIZE: wrong value"),
    ("fifteen_samplers", "limit/alone/samplers/source", "many samplers: "),
    ("last_argument_word_lost", "limit/alone/argument_bytes/source", "a struct argument: "),
    ("image_row_has_12_bits", "limit/image/2d/height/pixels", "the pixels that a kernel reads: "),
    ("widest_image_refused", "limit/image/1d/width/sizes", "CL_INVALID_IMAGE_SIZE"),
    ("read_only_sub_buffer_starts_at_zero", "limit/alignment/constant", "widest_constant: "),
    ("sub_group_count_is_short", "limit/sub_group/in_largest_group", "the sub-groups against the queries: "),
    ("largest_packet_refused", "limit/pipe/packet_size", "CL_INVALID_PIPE_SIZE"),
]


def any_of(rows):
    return f"@({'|'.join(row[1] for row in rows)})"


@pytest.fixture(scope="module")
def faulty_cases(tmp_path_factory):
    """One run with all the faults, which do not meet. The waiver saves the retries."""
    machine = Machine(tmp_path_factory.mktemp("faulty"))
    policy = machine.write("policy.toml", '[[waiver]]\ncases = ["limit/*"]\nreason = "planted"\n')
    return machine.run("--policy", policy, only=any_of(FAULTS), fault=",".join(row[0] for row in FAULTS)).cases


@pytest.mark.parametrize("case_id, message", [row[1:] for row in FAULTS], ids=[row[0] for row in FAULTS])
def test_a_fault_at_a_limit_fails_its_case(faulty_cases, case_id, message):
    need(faulty_cases[case_id]["outcome"] != "unsupported", f"a driver that supports {case_id}")
    assert faulty_cases[case_id]["outcome"] == "fail"
    assert message in faulty_cases[case_id]["message"]


def test_a_limit_that_is_refused_at_every_share_blocks(machine):
    result = machine.run("--fail-fast", only=LOCAL, fault="local_memory_usable=1")
    assert result.status == BLOCKED, result
    assert "CL_OUT_OF_RESOURCES" in result.cases[LOCAL]["message"]


def test_a_build_that_is_refused_at_the_limit_is_tried_with_less(machine):
    record = machine.run(only="limit/pipe/reservations", fault="no_resources_for_build=-DCOUNT=256").cases[
        "limit/pipe/reservations"
    ]
    need(record["outcome"] != "unsupported", "a driver with pipes")
    assert record["outcome"] == "pass" and "reservations: use of all of the limit" not in record["shows"]


SHRINKS = [
    ("local_memory_usable=80", LOCAL, "local_argument: use of"),
    ("kernel_groups_halved", "limit/alone/group/source", "a CL_KERNEL_WORK_GROUP_SIZE of"),
    ("printf_loses_line={last_line}", "limit/alone/printf/source", "printf: use of all"),
    (
        "staged_local_size_counted_twice",
        "limit/query/local_counted_once/source",
        "CL_KERNEL_LOCAL_MEM_SIZE within 1 KiB",
    ),
]


def test_a_limit_that_shrinks_blocks_and_one_that_grows_does_not(machine):
    larger = machine.run(only=any_of(SHRINKS))
    last_line = larger.run["devices"][0]["capabilities"]["limits"]["printf_bytes"] // 256 - 1
    faults = ",".join(row[0] for row in SHRINKS).format(last_line=last_line)
    smaller = machine.run(only=any_of(SHRINKS), fault=faults)
    assert (larger.status, smaller.status) == (APPROVED, APPROVED), (larger, smaller)
    assert machine.clgate("compare", larger.out, smaller.out).status == BLOCKED
    assert machine.clgate("compare", smaller.out, larger.out).status == APPROVED

    findings = machine.run("--baseline", larger.out, only=any_of(SHRINKS), fault=faults).findings()
    lost = {case_id: finding["cause"] for finding in findings for case_id in finding["cases"]}
    for _, case_id, cause in SHRINKS:
        assert cause in lost[case_id]


def test_a_limit_that_follows_free_memory_does_not_block(machine):
    cases = "@(limit/buffer/constant|limit/alone/constant_buffer/source|limit/image/1d_buffer/width/pixels)"
    baseline = machine.run(only=cases, fault="limits_from_free_memory=131072")
    result = machine.run("--baseline", baseline.out, only=cases, fault="limits_from_free_memory=102400")
    assert result.status == APPROVED, result
    assert len({case_id for case_id in result.ids("pass") if case_id.startswith("limit/")}) == 3
