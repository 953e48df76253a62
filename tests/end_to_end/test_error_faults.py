"""Faults in how a driver refuses calls, and what `clgate coverage` makes of a run."""

import json

import pytest
from conftest import APPROVED, BLOCKED, NO_VERDICT, Machine

EMPTY = "clCreateBuffer/size_zero"
FAULTS = [
    ("empty_buffer_wrong_code", EMPTY, "CL_INVALID_VALUE (-30) for size_zero, expected CL_INVALID_BUFFER_SIZE (-61)"),
    ("empty_buffer_unlisted_code", EMPTY, "a violation: the specification does not list it for clCreateBuffer"),
    ("refused_buffer_returned", EMPTY, "returned an object with CL_INVALID_BUFFER_SIZE"),
    ("refusal_without_errcode", "clCreateKernel/name_null", "errcode_ret must be written"),
    ("overlapping_copy_accepted", "clEnqueueCopyBuffer/overlap", "CL_SUCCESS (0) for overlap"),
    ("refused_write_is_partly_done", "clEnqueueWriteBuffer/range_past_end", "failed, yet changed a buffer"),
    ("refused_read_clears_host", "clEnqueueReadBuffer/host_no_access", "failed, yet changed host memory"),
    ("refused_write_clears_image", "clEnqueueWriteImage/host_read_only", "failed, yet changed an image"),
    ("refused_fill_returns_event", "clEnqueueFillBuffer/pattern_size_3", "failed, yet returned an event"),
    ("refused_query_overruns", "clGetMemObjectInfo/size_too_small", "wrote past the size that it was given"),
    ("refused_argument_is_kept", "clSetKernelArg/scalar_too_large", "failed, yet changed an argument"),
    ("failed_build_has_no_status", "clBuildProgram/syntax_error", "did not set the build status"),
    ("every_fill_refused", "clEnqueueFillBuffer/unbroken", "CL_INVALID_VALUE (-30) for a valid call"),
]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return Machine(tmp_path_factory.mktemp("clean")).run(only="api/*")


@pytest.mark.parametrize("fault, case, message", FAULTS, ids=[row[0] for row in FAULTS])
def test_a_wrong_refusal_blocks(machine, clean, fault, case, message):
    case = f"api/{case}"
    assert clean.status == APPROVED and clean.cases[case]["outcome"] == "pass", clean
    result = machine.run("--baseline", clean.out, only=case, fault=fault)
    assert result.status == BLOCKED, result
    assert message in result.cases[case]["message"]
    assert any(case in finding.get("cases", []) for finding in result.findings())


def coverage(machine, run):
    [device] = json.loads(machine.clgate("coverage", run, "--json").stdout)["devices"]
    return {pair["rule"]: pair for pair in device["pairs"]}, device["totals"]


def test_every_driver_pair_has_a_case(machine, clean):
    _, totals = coverage(machine, clean.out)
    assert totals["driver"]["no_case"] == 0


def test_coverage_follows_the_records(machine):
    run = machine.run(only="api/clCreateBuffer/[cs][oi][nz][te][e_][xz]*", fault="empty_buffer_wrong_code")
    assert run.cases[f"api/{EMPTY}"]["rule"] == "clCreateBuffer:CL_INVALID_BUFFER_SIZE"
    pairs, totals = coverage(machine, run.out)
    assert pairs["clCreateBuffer:CL_INVALID_BUFFER_SIZE"]["state"] == "wrong"
    assert pairs["clCreateBuffer:CL_INVALID_CONTEXT"]["state"] == "provoked"
    assert pairs["clCreateBuffer:CL_INVALID_HOST_PTR"]["state"] == "no_case"
    assert len(pairs) == sum(total["pairs"] for total in totals.values()) == 705
    text = machine.clgate("coverage", run.out / "run.json")
    assert text.status == 0
    assert "driver: 1 of 269 tried (0 provoked, 1 wrong)" in text.stdout
    assert "loader: 1 of 101 tried (1 provoked, 0 wrong)" in text.stdout


def test_the_loader_does_not_answer_for_the_driver(machine):
    pairs, totals = coverage(machine, machine.run(only="api/clGetImageInfo/object_null/loader").out)
    pair = pairs["clGetImageInfo:CL_INVALID_MEM_OBJECT"]
    assert (pair["state"], pair["loader"]["state"]) == ("no_case", "provoked")
    assert totals["driver"]["tried"] == 0


@pytest.mark.parametrize(
    "case, fault, rule, state",
    [
        ("clBuildProgram/no_compiler", "", "clBuildProgram:CL_COMPILER_NOT_AVAILABLE", "not_possible"),
        ("clEnqueueReadBuffer/range_past_end", "no_sub_buffers", "clEnqueueReadBuffer:CL_INVALID_VALUE", "not_reached"),
    ],
)
def test_a_call_that_was_not_made_is_not_tried(machine, case, fault, rule, state):
    pairs, totals = coverage(machine, machine.run(only=f"api/{case}", fault=fault).out)
    assert pairs[rule]["state"] == state and pairs[rule]["driver"]["reason"]
    assert not any(total["tried"] for total in totals.values())


def test_coverage_needs_a_run(machine):
    assert machine.clgate("coverage", machine.folder).status == NO_VERDICT


def test_an_error_case_that_no_longer_applies_is_no_loss(machine):
    old = machine.run(only="api/clBuildProgram/[ns][oy]*")
    run = old.run
    for case in run["devices"][0]["cases"]:
        if case["id"] == "api/clBuildProgram/no_compiler":
            case["outcome"] = "pass"
    result = machine.clgate("compare", machine.write("old.json", json.dumps(run)), old.out)
    assert result.status == APPROVED, result


def test_every_function_with_codes_has_cases(machine, clean):
    pairs, _ = coverage(machine, clean.out)
    with_codes = {rule.split(":")[0] for rule in pairs}
    with_cases = {case.split("/")[1] for case in machine.clgate("cases", "--filter", "api/*").stdout.split()}
    assert with_codes - with_cases == {"clUnloadPlatformCompiler"}
