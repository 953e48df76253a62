"""Proof that clgate can fail: each planted fault blocks, with a message that names it."""

import pytest
from conftest import APPROVED, BLOCKED, ONE_CASE

PATHS = ["source", "link", "binary", "il"]
FAILURES = ("fail", "crash", "timeout")


def test_without_a_fault_the_smoke_tier_approves(machine):
    result = machine.run("--tier", "smoke")
    assert result.status == APPROVED, result
    assert result.last_line.startswith("APPROVED") and machine.device()["name"] in result.last_line
    assert result.ids("pass") >= {f"kernel/index3d/{real}/{path}" for real in ("fp32", "fp64") for path in PATHS[:3]}


@pytest.mark.parametrize("fault", ["", "il_by_extension"])
def test_the_il_path_runs(machine, fault):
    machine.need_il()
    result = machine.run("--tier", "smoke", only="*/il", fault=fault)
    assert result.status == APPROVED, result
    assert result.ids("pass") >= {"image/window_level/il", "image/window_level/wrapped/il", "kernel/index3d/fp64/il"}


def test_missing_compiler_is_one_finding(machine):
    result = machine.run("--tier", "smoke", fault="missing_compiler")
    assert result.status == BLOCKED, result
    assert "kernels do not build: empty log" in result.last_line
    build, create = result.cases["health/compiler/one_line_kernel"]["message"].splitlines()
    assert "clBuildProgram returned CL_BUILD_PROGRAM_FAILURE (-11)" in build
    assert "CL_INVALID_PROGRAM_EXECUTABLE (-45), a consequence of the failed clBuildProgram" in create
    [finding] = result.findings()
    assert set(finding["cases"]) == result.ids("fail") and len(finding["cases"]) > 12
    assert sum("tries" in case for case in result.cases.values()) == 1, "one cause is confirmed once"


def test_invalid_binary_from_source_is_a_violation(machine):
    result = machine.run("--tier", "smoke", fault="fp64_invalid_binary")
    assert result.status == BLOCKED, result
    assert result.ids(*FAILURES) == {"kernel/index3d/fp64/source", "kernel/index3d/fp64/binary"}
    assert result.cases["kernel/index3d/fp64/source"]["message"].startswith(
        "clBuildProgram returned CL_INVALID_BINARY (-42), a violation: it is allowed only for a program made from "
        'a binary; options "-DFP64=1"'
    )


@pytest.mark.parametrize(
    "fault, message",
    [
        ("il_kernel_renamed", 'CL_PROGRAM_KERNEL_NAMES gives "window_level.1", expected "window_level"'),
        ("il_arguments_doubled", "CL_KERNEL_NUM_ARGS of window_level is 8, expected 4"),
        ("il_arguments_doubled=silently", "clEnqueueNDRangeKernel returned CL_INVALID_KERNEL_ARGS (-52)"),
    ],
)
def test_spirv_incident(machine, fault, message):
    machine.need_il()
    result = machine.run("--tier", "smoke", fault=fault)
    assert result.status == BLOCKED, result
    assert result.ids(*FAILURES) == {f"image/window_level/{kind}il" for kind in ("", "rgba/", "cpp/", "wrapped/")}
    assert message in result.cases["image/window_level/il"]["message"]


def test_refused_queue_blocks_whatever_the_filter(machine):
    result = machine.run("--tier", "smoke", only=ONE_CASE, fault="queue_refused")
    assert result.status == BLOCKED, result
    assert result.ids("fail") >= {f"health/queue/{context}" for context in ("alone", "whole_platform", "by_type")}
    assert "CL_INVALID_DEVICE (-33), a violation: it is allowed only for a device outside" in result.last_line


@pytest.mark.parametrize(
    "fault, outcome, message",
    [
        ("wrong_value", "fail", "index3d 2x2x2: 1 of 8 values wrong; [6] is 6.0000005, expected 6"),
        ("kernel_never_runs", "fail", "8 of 8 values wrong (never written)"),
        ("write_past_end", "fail", "index3d: argument 0 was written past its end: 1 guard bytes changed"),
        ("unlisted_code", "fail", "-9999, which is no OpenCL code, a violation: the specification does not list"),
        ("crash", "crash", "crashed with SIGSEGV in clEnqueueNDRangeKernel"),
        ("exit_zero", "crash", "called exit(0) in clEnqueueNDRangeKernel"),
        ("hang", "timeout", "hung in clEnqueueNDRangeKernel"),
    ],
)
def test_a_fault_costs_one_case(machine, fault, outcome, message):
    # The second pattern is a later case, which a new worker must still run.
    result = machine.run("--case-timeout", 3, only="[ks]*/[ir][no][dt]*[2e]/source", fault=fault)
    assert result.status == BLOCKED, result
    assert result.ids(*FAILURES, "not_run") == {ONE_CASE}
    assert result.cases["sync/rotate/source"]["outcome"] == "pass"
    case = result.cases[ONE_CASE]
    assert case["outcome"] == outcome and message in case["message"]
    assert case.get("last_call") == (None if outcome == "fail" else "clEnqueueNDRangeKernel")
