"""Faults in queries, launches, events, programs and lifetimes block against a clean baseline."""

import pytest
from conftest import APPROVED, BLOCKED, Machine, need

# query/, context/, launch/, event/, program/ and lifetime/.
RUNTIME_AREAS = "[qcelp][uovair][enufo][rtneg]*"
FAULTS = [
    ("type_alignment_small", "query/device/min_data_type_align_size", "is below the minimum: 16"),
    ("queue_properties_narrow", "query/queue/from_bits/plain", "CL_QUEUE_PROPERTIES: wrong size: 4 bytes, expected 8"),
    ("argument_const_lost", "query/argument/input", "CL_KERNEL_ARG_TYPE_QUALIFIER: wrong value"),
    ("sampler_not_mirrored", "context/sampler/from_arguments/mirrored_repeat/nearest/normalized", "values wrong"),
    ("groups_in_16_bits", "launch/range/many_groups_z", "the work-item functions"),
    ("large_argument_cut", "launch/value/long/source", "64 of 272 values wrong"),
    ("clone_is_the_original", "launch/clone/has_arguments_of_its_own", "a kernel and its clone"),
    ("copy_waits_for_first_event", "event/wait_list/copy_buffer/in_order", "the command did not wait"),
    ("barrier_forgets_list", "event/wait_list/barrier/in_order", "the command did not wait"),
    ("late_callback_lost", "event/callback/complete/set_after", "the callback did not run"),
    ("profiling_in_microseconds", "event/clock/time_between_commands", "disagrees with the host's clock"),
    ("rebuild_skipped", "program/rebuild/other_options", "a second build: wrong result: 1, expected 2"),
    ("library_refused", "program/link/library", "CL_INVALID_LINKER_OPTIONS (-67) for a valid call"),
    ("short_constant_ignored", "program/specialization/short", "[2] is 2, expected 49602"),
    ("sampler_release_ignored", "lifetime/count/sampler", "CL_SAMPLER_REFERENCE_COUNT: wrong value"),
    ("context_destructor_early", "lifetime/destructor/context", "a context was destroyed while it had a buffer"),
]


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    result = Machine(tmp_path_factory.mktemp("clean")).run(only=RUNTIME_AREAS)
    assert result.status == APPROVED, result
    return result


@pytest.mark.parametrize("fault, case_id, message", FAULTS, ids=[row[0] for row in FAULTS])
def test_a_runtime_fault_blocks(machine, baseline, fault, case_id, message):
    need(baseline.cases[case_id]["outcome"] != "unsupported", f"a driver that supports {case_id}")
    assert baseline.cases[case_id]["outcome"] == "pass"
    result = machine.run("--baseline", baseline.out, "--fail-fast", only=case_id, fault=fault)
    assert result.status == BLOCKED, result
    assert result.ids("fail") == {case_id}
    assert message in result.cases[case_id]["message"]


def test_an_empty_build_log_warns_alone_and_blocks_against_a_baseline_with_one(machine, baseline):
    case_id = "program/failed/build"
    alone = machine.run(only=case_id, fault="build_log_empty")
    assert alone.status == APPROVED, alone
    assert alone.cases[case_id]["warnings"] == ["a failed build has an empty log, which is legal"]

    result = machine.run("--baseline", baseline.out, only=case_id, fault="build_log_empty")
    assert result.status == BLOCKED, result
    assert "a build log for a failed build" in result.last_line
