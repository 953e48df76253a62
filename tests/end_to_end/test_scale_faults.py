"""Each planted fault that shows only at scale fails its case, and is named."""

import pytest
from conftest import Machine, need

FAULTS = [
    ("row_pitch_has_32_bits", "offset/rect/row_pitch_past_32_bits/read_write", "ReadBufferRect: wrong bytes"),
    ("copy_size_has_32_bits", "size/buffer/past_32_bits/two_objects", "a copy: wrong bytes in the object"),
    ("fill_of_64_kib_is_short", "size/to_2_mib/fill_bytes", "size 65536"),
    ("groups_in_y_have_16_bits", "range/groups/65536_y", "how often each group ran: 2 of 131072 values wrong"),
    ("marker_waits_for_64_events", "wait_list/marker", "did not wait for its whole list"),
    ("write_behind_64_events_is_lost", "wait_list/write", "a transfer with a long wait list"),
    ("fill_ring_overflows", "chain/4200/waiting_fills", "[4095] is 0, expected 4095"),
    ("sub_buffer_table_is_full", "live/4200/sub_buffers", "what live sub-buffers hold"),
    ("event_holds_256_callbacks", "callback/on_one_event", "how often each callback ran"),
    ("kernel_references_have_16_bits", "references/kernel/beyond_two_bytes", "retains are lost"),
    ("racing_copy_is_lost", "threads/short/transfers_on_one_queue", "what threads wrote, copied and read"),
    ("argument_version_has_16_bits", "counter/argument_changes_between_launches", "after many changes"),
    ("options_end_at_4_kib", "list/build_options", "CL_BUILD_PROGRAM_FAILURE"),
    ("timestamps_have_32_bits", "clock/past_32_bits", "the END time of a launch parts from the host's clock"),
]


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """No fault disturbs another's case, so one run has them all. The waiver spares it the retries."""
    machine = Machine(tmp_path_factory.mktemp("scale"))
    policy = machine.write("policy.toml", '[[waiver]]\ncases = ["scale/*"]\nreason = "Planted"\n')
    only = "@(" + "|".join(f"scale/{case}" for _, case, _ in FAULTS) + ")"
    return machine.run("--policy", policy, only=only, fault=",".join(fault for fault, _, _ in FAULTS)).cases


@pytest.mark.parametrize("case, message", [row[1:] for row in FAULTS], ids=[row[0] for row in FAULTS])
def test_fault_fails_its_case(cases, case, message):
    record = cases[f"scale/{case}"]
    need(record["outcome"] != "unsupported", f"a host and a driver that can run scale/{case}")
    assert record["outcome"] == "fail"
    assert message in record["message"]
