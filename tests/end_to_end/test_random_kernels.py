"""Random kernels in the gate, under `fuzz`, and under `repro`."""

import re

import pytest
from conftest import APPROVED, BLOCKED, NO_VERDICT, Machine

AREA = "random/kernel/1/"
FIRST_PROGRAM = f"@({AREA}@([0-9]|1[0-9]|program/0)/source)"
AVERAGING_SEEDS = (9000015, 9000023)
# The larger of the two operands, in the place of their average.
WRONG_AVERAGE = r"source_filter=sed 's/\bhadd(/max(/g'"


def fuzz(machine, out, *arguments, **options):
    result = machine.clgate("fuzz", "--out", out, *arguments, **options)
    result.out = machine.folder / out
    return result


def kernels(ids):
    return sorted(case_id for case_id in ids if re.fullmatch(rf"{AREA}\d+/\w+", case_id))


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """A machine, and a run in which fuzzing has met the planted fault."""
    machine = Machine(tmp_path_factory.mktemp("fuzz"))
    seeds = "|".join(map(str, AVERAGING_SEEDS))
    only = f"@({AREA}@({seeds})/*)"
    return machine, fuzz(machine, "found", "--seed", 9_000_000, "--filter", only, "--reduce", 200, fault=WRONG_AVERAGE)


def test_the_tiers_hold_their_seeds_on_every_path(machine):
    for tier, seeds in (("gate", 400), ("nightly", 5000)):
        ids = kernels(machine.clgate("cases", "--tier", tier, "--filter", "random/*").stdout.split())
        assert len({case_id.split("/")[3] for case_id in ids}) == seeds
        assert {case_id.split("/")[4] for case_id in ids} == {"source", "link", "binary", "il"}


def test_a_kernel_that_crashes_the_compiler_costs_only_itself(machine):
    clean = machine.run(only=FIRST_PROGRAM)
    faulty = machine.run("--baseline", clean.out, only=FIRST_PROGRAM, fault="source_crashes_with=random_7(")
    assert faulty.status == BLOCKED, faulty
    assert clean.ids("pass") - faulty.ids("pass") == {f"{AREA}7/source", f"{AREA}program/0/source"}


def test_a_kernel_is_unsupported_only_where_it_needs_what_the_device_lacks(machine):
    clean, without = machine.run(only=FIRST_PROGRAM), machine.run(only=FIRST_PROGRAM, fault="without_images")
    lost = clean.ids("pass") - without.ids("pass")
    assert 0 < len(lost) < 10
    assert {without.cases[case_id]["cause"] for case_id in lost} == {"images"}


def test_fuzzing_ends_in_time_and_starts_with_the_baselines_seeds(machine):
    first = fuzz(machine, "first", "--seconds", 2, "--seed", 9_000_000)
    assert first.status == APPROVED, first
    assert "random/*" in first.last_line and "/2 s, " in first.stderr
    second = fuzz(machine, "second", "--seconds", 0.01, "--jobs", 1, "--seed", 8_000_000, "--baseline", first.out)
    assert second.status == APPROVED, second
    seeds = {case_id for case_id in second.cases if case_id.startswith("random/")}
    assert seeds and seeds <= set(first.cases)


@pytest.mark.parametrize("arguments", [("--filter", "math/*"), ("--seconds", "0"), ("--seed", "-1"), ("--seed", "x")])
def test_fuzzing_refuses_bad_options(machine, arguments):
    result = fuzz(machine, "out", *arguments)
    assert result.status == NO_VERDICT, result
    assert arguments[0].lstrip("-") in result.last_line


def test_failures_that_reduce_to_the_same_features_are_one_finding(found):
    _, result = found
    assert result.status == BLOCKED, result
    [finding] = result.findings()
    assert finding["cause"] == "a random kernel gives wrong values, reduced to: hadd"
    assert len(finding["cases"]) == len(AVERAGING_SEEDS)


def test_a_failure_of_fuzzing_is_an_ordinary_case(found):
    machine, result = found
    case_id = kernels(result.ids("fail"))[0]
    assert machine.run(only=case_id, fault=WRONG_AVERAGE).ids("fail") == {case_id}
    assert machine.run(only=case_id).status == APPROVED
    again = machine.run("--baseline", result.out, only="random/kernel/1/9??????/*", fault=WRONG_AVERAGE)
    assert again.status == APPROVED, again
    assert again.ids("fail") == result.ids("fail")


def test_repro_writes_a_small_program_and_a_case(found):
    machine, result = found
    written = machine.clgate("repro", result.out, kernels(result.ids("fail"))[0], "--out", "repro", fault=WRONG_AVERAGE)
    assert written.status == 0 and "The fault reproduced" in written.stdout, written
    assert "The features that remain: `hadd`" in (machine.folder / "repro/report.md").read_text()
    [source] = (machine.folder / "repro/case").glob("*.cl")
    assert len(source.read_text().splitlines()) <= 10
    assert machine.run("--cases", "repro/case", only="user/*/source", fault=WRONG_AVERAGE).status == BLOCKED
    assert machine.run("--cases", "repro/case", only="user/*/source").status == APPROVED


def test_a_crash_is_reduced_too(machine):
    fault = "source_crashes_with=hadd("
    crashed = machine.run(only=f"{AREA}{AVERAGING_SEEDS[0]}/*", fault=fault)
    written = machine.clgate("repro", crashed.out, kernels(crashed.ids("crash"))[0], "--out", "repro", fault=fault)
    assert re.search(r"Reduced the kernel to \d lines, with these features: .*hadd", written.stdout), written
