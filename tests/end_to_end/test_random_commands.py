"""Random graphs of commands in the gate, under `fuzz`, and under `repro`."""

import re
import subprocess

import pytest
from conftest import APPROVED, BLOCKED, Machine

AREA = "random/commands/1/"
# Each has copies, and a fill that waits for a user event.
SOME = f"@({AREA}@(0|3|21|27|46|48|50|69|92))"
FREE = "a graph whose commands are right one by one: "
SHORT_COPY = "copy_from_offset_is_short"


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """A machine, and its run without a planted fault."""
    machine = Machine(tmp_path_factory.mktemp("graphs"))
    return machine, machine.run(only=SOME)


def new_signatures(clean, fault, only=SOME):
    """Of each graph that passes without the fault."""
    machine, before = clean
    faulty = machine.run(only=only, fault=fault)
    assert faulty.status == BLOCKED, faulty
    failing = before.ids("pass") & faulty.ids("fail", "crash")
    return faulty, {case: faulty.cases[case]["signatures"] for case in failing}


def test_the_tiers_hold_their_graphs(machine):
    for tier, graphs in (("gate", 400), ("nightly", 3000)):
        assert machine.clgate("cases", "--tier", tier, "--filter", f"{AREA}*").stdout.count(AREA) == graphs


def test_a_failure_names_its_command_and_hides_no_other(clean):
    faulty, found = new_signatures(clean, f"{SHORT_COPY},fill_waits_for_nothing")
    copy = re.compile("clEnqueueCopyBuffer from .*: wrong bytes")
    assert all(it.startswith(FREE) or copy.fullmatch(it) for each in found.values() for it in each)
    held = FREE + "clEnqueueFillBuffer did not wait for a user event"
    failures = [faulty.cases[case]["signatures"] for case in faulty.ids("fail")]
    assert any(held in each and any(map(copy.fullmatch, each)) for each in failures)


def test_a_crash_names_its_command(clean):
    _, found = new_signatures(clean, "copy_rect_crashes")
    assert found
    assert all(each[0].startswith("crash: SIGABRT in clEnqueueCopyBufferRect from ") for each in found.values())


def test_a_call_that_waits_for_a_user_event_does_not_hang_the_graph(clean):
    faulty, found = new_signatures(clean, "fill_blocks_for_its_wait_list", only=f"{AREA}27")
    assert not faulty.ids("timeout")
    assert [FREE + "clEnqueueFillBuffer does not return while a user event is not set"] in found.values()


def test_repro_reduces_a_graph_to_a_program_that_a_right_driver_passes(clean):
    machine, _ = clean
    faulty, [case] = new_signatures(clean, SHORT_COPY, only=f"{AREA}69")
    written = machine.clgate("repro", faulty.out, case, "--out", "repro", fault=SHORT_COPY)
    assert re.search(r"Reduced the graph to \d steps, with: clEnqueueCopyBuffer\.", written.stdout), written
    assert "The fault reproduced" in written.stdout, written
    folder = machine.folder / "repro"
    assert "clEnqueueCopyBuffer from " in (folder / "report.md").read_text()
    subprocess.run(["cc", "repro.c", "-lOpenCL", "-lm"], cwd=folder, check=True)
    assert subprocess.run(["./a.out"], cwd=folder, env=machine.environment(), check=False).returncode == 0


def test_fuzzing_goes_through_further_graphs(machine):
    options = ("--seed", 9_000_000, "--filter", f"{AREA}900000?")
    assert machine.clgate("fuzz", "--out", "old", "--seconds", 1, *options).status == APPROVED
    faulty = machine.clgate("fuzz", "--out", "new", "--seconds", 60, "--fail-fast", *options, fault=SHORT_COPY)
    assert faulty.status == BLOCKED and "clEnqueueCopyBuffer" in faulty.last_line, faulty


def test_the_report_lists_extensions_without_a_case(clean):
    _, run = clean
    [device] = run.run["devices"]
    listed = set(device.get("extensions_without_cases", []))
    assert "cl_khr_fp64" not in listed
    assert listed >= {name for name in device["capabilities"]["offers"]["extensions"] if name.startswith("cl_intel_")}
