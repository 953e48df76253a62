"""The cases of extensions pass where the extension works, and name each planted fault."""

import fnmatch

import pytest
from conftest import APPROVED, BLOCKED, Machine, need

FAULTS = [
    ("extension_function_missing=clCommandFillImageKHR", "command_buffer/listing", "without clCommandFillImageKHR"),
    ("extension_macro_missing=cl_khr_fp64", "fp64/pragma_and_macro", "the macro cl_khr_fp64 is not defined"),
    ("atom_max_is_signed", "global_int32_extended_atomics/use", "values wrong"),
    ("replay_ignores_wait_list", "command_buffer/waits_for_user_event/in_order", "a command buffer did not wait"),
    ("replay_ignores_other_queue", "command_buffer/substitute_queue/in_order", "CL_EVENT_COMMAND_QUEUE"),
    ("only_first_replay_runs", "command_buffer/graph/in_order/seed_1", "a later replay of a graph: wrong bytes"),
    ("only_first_update_is_applied", "command_buffer_mutable_dispatch/several_launches_in_one_call", "values wrong"),
    ("suggested_local_size_is_one", "suggested_local_work_size/large", "is not the one that a launch gets"),
    ("image_of_sub_buffer_starts_at_parent", "image2d_from_buffer/buffer_to_image/sub_buffer", "wrong bytes"),
    ("float_atomic_max_is_min", "float_atomics/min_and_max", "atomic_fetch_max of"),
    ("float_atomic_add_returns_new_value", "float_atomics/add_and_sub/float/local", "no order of the calls"),
    ("kernel_clock_stands_still", "kernel_clock/advances/device", "the clock stands still"),
]

# Extensions that the faulty driver adds to the real one: their cases, a fault, and a case that shows it.
IMITATED = [
    (
        "offers_queue_hints",
        "@(priority_hints|throttle_hints|create_command_queue)/*",
        "hint_ends_list",
        "priority_hints/use",
    ),
    ("offers_semaphores", "*semaphore*", "waits_are_skipped", "semaphore/waits_for_held_signal"),
    ("offers_mipmaps", "mipmap*/2d_array", "last_level_is_aliased", "mipmap_image/read_write/2d_array"),
]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    cases = "|".join(case for _, case, _ in FAULTS)
    return Machine(tmp_path_factory.mktemp("clean")).run(only=f"@(extension/cl_???_@({cases}))")


@pytest.mark.parametrize("fault, case, message", FAULTS, ids=[row[0] for row in FAULTS])
def test_fault_blocks(machine, clean, fault, case, message):
    (case,) = fnmatch.filter(clean.cases, f"extension/cl_???_{case}")
    need(clean.cases[case]["outcome"] != "unsupported", f"a driver in CLGATE_TEST_DRIVER that can run {case}")
    assert clean.cases[case]["outcome"] == "pass"

    result = machine.run(only=case, fault=fault)
    assert result.status == BLOCKED, result
    assert message in result.cases[case]["message"]


@pytest.mark.parametrize("offer, glob, fault, case", IMITATED, ids=[row[0] for row in IMITATED])
def test_imitated_extension(machine, offer, glob, fault, case):
    sound = machine.run(only=f"@(extension/cl_khr_{glob})", fault=offer)
    assert sound.status == APPROVED, sound
    assert not sound.ids("unsupported", "fail")

    result = machine.run(only=f"extension/cl_khr_{case}", fault=f"{offer}={fault}")
    assert result.status == BLOCKED, result
    assert result.ids("fail") == {f"extension/cl_khr_{case}"}
