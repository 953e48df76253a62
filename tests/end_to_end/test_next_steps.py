"""A new user gets from a first run to an approval with only the commands that clgate prints."""

import re
import tomllib

from conftest import APPROVED, BLOCKED, NO_VERDICT, ONE_CASE


def follow(machine, result, fault=""):
    """Pastes the last command of the next step into a shell."""
    command = re.findall(r"^ {8}(clgate .*)", result.stdout + result.stderr, re.M)[-1]
    return machine.execute("bash", "-c", f'PATH="{machine.program.parent}:$PATH"; {command}', fault=fault)


def fill_in(file):
    file.write_text(file.read_text().replace('reason = ""', 'reason = "Not used here"'))


def test_from_a_first_run_to_an_approved_update(machine):
    old, new = "driver_version=98,wrong_value", "driver_version=99,wrong_value,without_extension=cl_khr_fp64"
    first = machine.clgate("run", "--filter", ONE_CASE, fault=old)
    assert first.status == BLOCKED and re.search("no record of .* 98", first.stdout), first
    accepted = follow(machine, first)
    assert accepted.last_line.startswith("ACCEPTED")
    assert "Nothing needs doing" in follow(machine, accepted, old).stdout

    updated = follow(machine, accepted, new)
    assert updated.status == BLOCKED and "no longer offered: cl_khr_fp64" in updated.last_line
    drafted = follow(machine, updated)
    refused = follow(machine, drafted)
    assert refused.status == NO_VERDICT and re.search(r'waivers.toml:\d+: "reason"', refused.last_line)
    fill_in(machine.folder / "waivers.toml")
    approved = follow(machine, drafted)
    assert approved.status == APPROVED and "Roll the driver out" in approved.stdout
    assert len(list(machine.folder.glob("clgate-runs/*/clgate.log"))) == 3
    assert "approved is the baseline" in follow(machine, approved).last_line


def test_a_draft_keeps_the_policy_and_covers_no_other_fault(machine):
    name = 'device_name=a [*] "card"\\ \u202e'
    baseline = machine.accepted(fault=name)
    machine.write("waivers.toml", 'block_slowdown = 3\n[[waiver]]\ncases = ["speed/*"]\nreason = "Shared node"\n')
    options = "--baseline", baseline, "--policy"
    blocked = machine.run(*options, "waivers.toml", only=ONE_CASE, fault=f"{name},wrong_value,driver_version=99")
    assert follow(machine, blocked).status == 0
    draft = machine.folder / "waivers-2.toml"
    policy = tomllib.loads(draft.read_text())
    assert policy["block_slowdown"] == 3 and [it["reason"] for it in policy["waiver"]] == ["Shared node", ""]
    assert "\u202e" not in draft.read_text()
    fill_in(draft)
    for fault, status in {"wrong_value": APPROVED, "crash": BLOCKED}.items():
        again = machine.run(*options, draft, only=ONE_CASE, fault=f"{name},{fault},driver_version=99")
        assert again.status == status, again
    assert machine.run(*options, draft, only=ONE_CASE, fault=f"{name},wrong_value,driver_version=100").status == BLOCKED


def test_the_next_run_keeps_the_sites_policy(machine):
    machine.write("site.toml", '[[expect]]\ncapabilities = ["cl_khr_fp64"]\n')
    accepted = follow(machine, machine.run("--policy=site.toml", only=ONE_CASE))
    assert "the policy requires cl_khr_fp64" in follow(machine, accepted, "without_extension=cl_khr_fp64").last_line


def test_what_cannot_be_waived_is_named(machine):
    absent = machine.run("--expect-device", "gpu", only="health/*")
    result = machine.clgate("waive", absent.out)
    assert result.status == BLOCKED and "no waiver can lift this: expected 1 device" in result.stderr
    assert "clgate waive" not in absent.stdout and result.stdout == ""


def test_the_command_under_a_finding_reproduces_it(machine):
    blocked = machine.run("--baseline", machine.accepted(), only=ONE_CASE, fault="wrong_value")
    [finding] = blocked.findings()
    assert finding["impact"] == "wrong_result" and finding["command"] in blocked.stdout
    assert machine.clgate(*finding["command"].split()[1:], fault="wrong_value").status == 0
    assert (machine.folder / finding["command"].split()[-1] / "repro.c").exists()
