"""run, accept, upgrade, run --baseline. tests/unit has the verdict's rules one by one."""

import json
import shutil

import pytest
from conftest import APPROVED, BLOCKED, NO_VERDICT, ONE_CASE, Machine, earlier_runs


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    """Made on another machine, and copied here as one file."""
    elsewhere = Machine(tmp_path_factory.mktemp("elsewhere"))
    copy = shutil.copy(elsewhere.accepted() / "run.json", tmp_path_factory.mktemp("copied") / "approved.json")
    shutil.rmtree(elsewhere.folder)
    return copy


def known_issue(machine, signature="index3d *: wrong values", extra=""):
    return machine.write(
        "issues.toml",
        f"""[[issue]]
        title = "Planted"
        spec = "Executing Kernels"
        drivers = [{{ platform = "*", from = "1", to = "9999" }}]
        cases = ["*"]
        outcomes = ["fail", "crash"]
        signatures = ["{signature}"]
        {extra}""",
    )


def test_an_upgrade_that_only_renames_is_approved(machine, baseline):
    result = machine.run("--baseline", baseline, only=ONE_CASE, fault="device_name=Renamed,driver_version=99.1")
    assert result.status == APPROVED and "-> 99.1" in result.stdout, result


@pytest.mark.parametrize(
    "fault, kind, cause",
    [
        ("wrong_value", "regressed", "wrong values"),
        ("without_extension=cl_khr_byte_addressable_store", "lost", "no longer offered: cl_khr_byte_addressable_store"),
        ("without_images", "lost", "images, image format"),
        ("without_last_image_format", "lost", "no longer offered: image format 1d "),
    ],
)
def test_run_and_compare_block_alike(machine, baseline, fault, kind, cause):
    result = machine.run("--baseline", baseline, "--known-issues", known_issue(machine), only=ONE_CASE, fault=fault)
    assert result.status == BLOCKED, result
    assert any(finding["kind"] == kind and cause in finding["cause"] for finding in result.findings())
    compared = machine.clgate("compare", baseline, result.out)
    assert (compared.status, compared.last_line) == (BLOCKED, result.last_line)


def test_a_baselines_failure_blocks_only_when_it_changes(machine):
    baseline = machine.accepted(fault="wrong_value")
    same = machine.run("--baseline", baseline, only=ONE_CASE, fault="wrong_value")
    assert same.status == APPROVED and "1 failing on both" in same.stdout and "tries" not in same.cases[ONE_CASE]
    assert machine.run("--baseline", baseline, only=ONE_CASE, fault="kernel_never_runs").status == BLOCKED
    grown = machine.run("--baseline", baseline, only=ONE_CASE, fault="eight_wrong_values")
    assert grown.status == BLOCKED and "8 of 8 are wrong, and 1 of 8 in the baseline" in grown.stdout, grown
    assert "1 fixed" in machine.run("--baseline", baseline, only=ONE_CASE).stdout


def test_a_known_issue_keeps_its_outcome_and_excuses_nothing_else(machine):
    options = "--known-issues", known_issue(machine)
    known = machine.run(*options, only=ONE_CASE, fault="wrong_value")
    case = known.cases[ONE_CASE]
    assert known.status == APPROVED and "Planted" in known.stdout
    assert case["outcome"] == "fail" and case["known_issue"]["spec"] == "Executing Kernels" and "tries" not in case
    assert machine.run(*options, "--strict", only=ONE_CASE, fault="wrong_value").status == BLOCKED
    assert machine.run(*options, only=ONE_CASE, fault="wrong_value,write_past_end").status == BLOCKED


def test_a_known_issue_reaches_only_as_far_as_it_says(machine):
    options = "--known-issues", known_issue(machine, extra="most_wrong = 0.2\nmost_ulp = 1")
    known = machine.run(*options, only=ONE_CASE, fault="wrong_value")
    size = known.cases[ONE_CASE]["sizes"][0]
    assert known.status == APPROVED and (size["wrong"], size["total"], size["error"]["ulp"]) == (1, 8, 1), known
    wider = machine.run(*options, only=ONE_CASE, fault="eight_wrong_values")
    assert wider.status == BLOCKED and 'beyond the known issue "Planted"' in wider.stdout, wider


@pytest.mark.parametrize("call, status", [("clEnqueueNDRangeKernel", APPROVED), ("clEnqueueCopyBuffer", BLOCKED)])
def test_a_known_crash_names_its_call(machine, call, status):
    issues = known_issue(machine, "crash: SIGSEGV", f'calls = ["{call}"]')
    assert machine.run("--known-issues", issues, only=ONE_CASE, fault="crash").status == status


def test_a_known_crash_that_does_not_strike_is_not_blamed_on_the_exit(machine):
    assert "at process exit" in machine.run(only=ONE_CASE, fault="damages_heap").last_line
    options = "--known-issues", known_issue(machine, "crash: SIGSEGV", "varies = true")
    result = machine.run(*options, only="kernel/index3d/*", fault="damages_heap")
    assert result.status == APPROVED and {ONE_CASE, "process/exit"} <= result.ids("pass"), result
    assert machine.run(*options, only=ONE_CASE, fault="exit_crash").status == BLOCKED


@pytest.mark.parametrize("upgrade, status", [("", APPROVED), (",driver_version=99.1", BLOCKED)])
def test_a_baselines_crash_that_does_not_strike_is_not_blamed_on_the_exit(machine, upgrade, status):
    baseline = machine.accepted(fault="crash")
    assert machine.run("--baseline", baseline, only=ONE_CASE, fault="damages_heap" + upgrade).status == status


def test_nothing_excuses_a_health_case(machine):
    policy = machine.write("policy.toml", '[[waiver]]\ncases = "*"\nreason = "everything"')
    options = "--policy", policy, "--known-issues", known_issue(machine, "*")
    sick = machine.run(*options, only=ONE_CASE, fault="missing_compiler")
    assert sick.status == BLOCKED and machine.clgate("compare", sick.out, sick.out).status == BLOCKED
    refused = machine.clgate("accept", sick.out, "--out", "baseline")
    assert refused.status == NO_VERDICT and "health" in refused.last_line
    assert not (machine.folder / "baseline").exists()


def test_a_waived_failure_is_marked(machine, baseline):
    text = f'\ufeff[[waiver]]\r\ncases = ["{ONE_CASE}"]\r\nreason = "unused here"\r\nexpires = 2999-01-01\r\n'
    options = "--baseline", baseline, "--policy", machine.write("policy.toml", text)
    result = machine.run(*options, only=ONE_CASE, fault="wrong_value")
    assert result.status == APPROVED, result
    assert (result.cases[ONE_CASE]["outcome"], result.cases[ONE_CASE]["waiver"]) == ("fail", "unused here")


@pytest.mark.parametrize("fault, outcome", [("wrong_value", "fail"), ("crash", "crash"), ("hang", "timeout")])
@pytest.mark.parametrize("upgrade, status", [(",driver_version=99.1", BLOCKED), ("", NO_VERDICT)])
def test_a_newly_intermittent_failure_blocks_only_a_changed_driver(machine, baseline, fault, outcome, upgrade, status):
    machine.schedule("x")
    result = machine.run("--baseline", baseline, "--case-timeout", 3, only=ONE_CASE, fault=fault + upgrade)
    assert result.status == status and result.run["findings"][0]["kind"] == "intermittent", result
    assert result.cases[ONE_CASE]["tries"][:2] == [outcome, "pass"]


def test_an_intermittent_baseline_blocks_only_on_every_try(machine):
    machine.schedule("x")
    baseline = machine.accepted(fault="crash")
    machine.schedule("xxxx")
    assert machine.run("--baseline", baseline, only=ONE_CASE, fault="crash").status == APPROVED
    machine.schedule("x" * 20)
    assert machine.run("--baseline", baseline, only=ONE_CASE, fault="crash").status == BLOCKED


def test_a_changed_driver_needs_the_baselines_binaries(machine, baseline):
    arguments, only = ("--baseline", baseline), f"@(cache/offer/built|{ONE_CASE})"
    same = machine.run(*arguments, only=only)
    assert same.status == APPROVED and "the baseline kept nothing" in same.stdout, same
    changed = machine.run(*arguments, only=only, fault="driver_version=99.1")
    assert changed.status == NO_VERDICT and "no cached binaries" in changed.last_line, changed


def test_a_case_that_the_baseline_never_ran_blocks_only_a_changed_driver(machine):
    shared = "sync/rotate/source"
    baseline = machine.accepted(only=shared)
    for upgrade, status in ("", APPROVED), (",driver_version=99.1", BLOCKED):
        result = machine.run("--baseline", baseline, only=f"@({shared}|{ONE_CASE})", fault="wrong_value" + upgrade)
        assert result.ids("fail") == {ONE_CASE} and result.status == status, result


def test_compare_keeps_what_the_run_was_told_to_expect(machine, baseline):
    result = machine.run("--expect-device", "gpu", only=ONE_CASE)
    compared = machine.clgate("compare", baseline, result.out)
    assert compared.status == BLOCKED and 'matching "gpu"' in compared.last_line, compared


def test_a_run_that_tested_nothing_has_no_verdict(machine):
    result = machine.run(only="image/window_level/*", fault="without_images")
    assert result.status == NO_VERDICT and "nothing was tested" in result.last_line, result


def test_compare_does_not_write_over_the_old_run(machine):
    old = machine.run(only="health/*").out
    assert "holds the baseline" in machine.clgate("compare", old, old, "--out", old).last_line


def test_fail_fast_blocks_and_is_no_baseline(machine):
    result = machine.run("--fail-fast", "--tier", "smoke", only="kernel/*", fault="wrong_value")
    assert result.status == BLOCKED and result.ids("fail") == {ONE_CASE} and len(result.ids("not_run")) == 8
    assert result.cases[ONE_CASE]["tries"] == ["fail"] * 3
    assert machine.clgate("accept", result.out, "--out", "baseline").status == NO_VERDICT
    assert "unfinished" in machine.run("--baseline", result.out).last_line


@pytest.mark.parametrize(
    "arguments, status",
    [
        (["--expect-device", "CARD*:1", "--expect-driver", "7.*"], APPROVED),
        (["--expect-device", "card*:2"], BLOCKED),
        (["--expect-device", "gpu"], BLOCKED),
        (["--expect-device", "*H100*", "--device", "*H100*"], BLOCKED),
        (["--expect-driver", "8.*"], BLOCKED),
    ],
)
def test_expectations(machine, arguments, status):
    assert machine.run(*arguments, only="health/*", fault="device_name=Card,driver_version=7.1").status == status


def test_the_baselines_binaries_are_refused_or_right(machine):
    options = "--baseline", machine.accepted(only="cache/*/built")
    for fault, status in [("", APPROVED), ("binaries_refused", APPROVED), ("binaries_misread", BLOCKED)]:
        result = machine.run(*options, only="cache/offer/built", fault=fault)
        assert result.status == status, result
        assert ("binaries are refused" in result.stdout) == (fault == "binaries_refused")


def test_runs_with_nothing_in_common_give_no_verdict(machine, baseline):
    result = machine.run("--baseline", baseline, only="kernel/index3d/fp32/link")
    assert result.status == NO_VERDICT and "no case in common" in result.last_line and "1 left out" in result.stdout


def test_a_baseline_is_never_overwritten_by_a_run(machine):
    baseline = machine.accepted()
    first = (baseline / "run.json").read_bytes()
    assert machine.run(only=ONE_CASE, out=baseline).status == NO_VERDICT
    machine.accepted()
    assert earlier_runs(baseline) == [first]


def test_accept_drops_no_case_or_device_unless_told_to(machine):
    baseline = machine.accepted()
    first = (baseline / "run.json").read_text()
    other = json.loads(first)
    other["devices"][0].update(name="Card", type="gpu", platform="Other", platform_vendor="Other", uuid="1")
    narrower = machine.run(only="health/*").out
    for run, dropped in (narrower, ONE_CASE), (machine.write("other.json", json.dumps(other)), "the device "):
        refused = machine.clgate("accept", run, "--out", baseline)
        assert refused.status == NO_VERDICT and dropped in refused.stderr and "--replace" in refused.last_line
        assert (baseline / "run.json").read_text() == first
    assert machine.clgate("accept", narrower, "--out", baseline, "--replace").status == 0
    assert ONE_CASE not in (baseline / "run.json").read_text()


def edited(text, **fields):
    return json.dumps({**json.loads(text), **fields})


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (None, "No such file"),
        (lambda text: "", "truncated"),
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: '{"results": []}', "not a clgate run"),
        (lambda text: "[1, 2]", "not a clgate run"),
        (lambda text: edited(text, format=2), "newer format 2"),
        (lambda text: edited(text, devices=[{"name": "x"}]), "devices: driver_version is missing"),
        (lambda text: text.replace('"pass"', '"passed"'), 'outcome: "passed" is not one of'),
        (lambda text: text.replace("health/queue/by_type", "health/queue/alone"), "twice"),
        (lambda text: "[" * 1000000, "limit of 32 levels"),
    ],
)
def test_a_bad_baseline_is_refused_before_any_case(machine, baseline, spoil, cause):
    if spoil:
        machine.write("bad.json", spoil(baseline.read_text()))
    result = machine.run("--baseline", "bad.json")
    assert result.status == NO_VERDICT and cause in result.last_line and "bad.json" in result.last_line, result
    assert not result.out.exists()


def test_an_oversized_baseline_is_not_read(machine):
    with open(machine.folder / "huge.json", "wb") as sparse:
        sparse.truncate(1 << 32)
    assert "limit of 256 MB" in machine.run("--baseline", "huge.json").last_line
