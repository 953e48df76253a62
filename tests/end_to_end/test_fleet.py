"""`clgate fleet`, `clgate status` and metrics.prom, on real runs and on copies of them under other names."""

import json
import os
import re
import shutil
import subprocess
import time

import pytest
from conftest import APPROVED, BLOCKED, BUILD, NO_VERDICT, ONE_CASE, PROJECT, Machine, need
from test_reports import HOSTILE, MARKUP, in_browser

NARROW = f'smoke tier, narrowed by the filter "{ONE_CASE}"'
LONG_AGO = "2020-01-01T00:00:00Z"


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """A machine with its own copy of the driver, and a good and a bad run."""
    machine = Machine(tmp_path_factory.mktemp("fleet"))
    machine.library = shutil.copy(BUILD / "tests/libfaulty_driver.so", machine.folder)
    (machine.vendors / "faulty.icd").write_text(f"{machine.library}\n")
    machine.good = machine.run("--tier", "smoke", "--host-name", "first", only=ONE_CASE, fault="driver_version=1")
    machine.bad = machine.run("--tier", "smoke", only=ONE_CASE, fault=f"driver_version={HOSTILE}\\,wrong_value")
    assert (machine.good.status, machine.bad.status) == (APPROVED, BLOCKED)
    return machine


def save(machine, name, result, **changes):
    """The run, as if from the host of that name."""
    (machine.folder / "runs" / name).mkdir(parents=True)
    return machine.write(f"runs/{name}/run.json", json.dumps({**result.run, "host": {"name": name}, **changes}))


def test_approved_runs_are_given_in_any_way_and_count_once(host, machine):
    for name in "abc":
        save(machine, name, host.good)
    machine.write("list", "# more\r\nruns/b/run.json\r\n\r\n./runs/../runs/c\r\n")
    machine.write("hosts", "\ufeffa\r\nB.site  # rack 2\nc\nfirst")
    for places in (["runs"], ["runs/a", "runs/b", "--runs-from", "list"], ["runs"]):
        result = machine.clgate("fleet", host.good.out, *places, "--expect-hosts", "hosts", "--out", "runs/merged")
        assert (result.status, result.last_line) == (APPROVED, f"APPROVED: 4 of 4 machines approved; {NARROW}")


def test_one_blocked_machine_blocks_in_text_json_and_html(host, machine):
    for name in "ab":
        save(machine, name, host.good, tier="gate", filter="*")
        save(machine, name + "-new", host.bad)
    save(machine, "cut", host.good, verdict="none", finished=False)
    text, data = machine.clgate("fleet", "runs", "--out", "out"), machine.clgate("fleet", "runs", "--json")
    assert text.status == data.status == BLOCKED
    assert re.fullmatch(
        r"BLOCKED: 2 of 5 machines blocked \(a-new, b-new\): .*wrong values, on every machine with this driver; "
        r"1 unfinished \(cut\); .*gate tier on 2 machines.*",
        text.last_line,
    )
    assert f"{NARROW} on 3 machines" in text.last_line and not re.search("[\033\x07\u202e]", text.stdout)

    fleet = json.loads(data.stdout)
    assert data.stdout == (machine.folder / "out/fleet.json").read_text() and fleet["verdict"] == "blocked"
    (spread,) = fleet["findings"][0]["spread"]
    assert (spread["scope"], spread["places"]) == ("every_machine", ["a-new", "b-new"])
    assert fleet["groups"][spread["group"]]["states"] == {"blocked": 2}

    script = """
        const shown = ['verdict', 'groups', 'findings'].map((id) => byId(id).innerText);
        byId('search').value = 'CUT'; byId('filters').oninput();
        return [...shown, byId('count').textContent, document.images.length];"""
    verdict, groups, findings, count, images = in_browser(machine.folder / "out/fleet.html", machine.folder, script)
    assert verdict.startswith("BLOCKED") and MARKUP in groups and "every machine with this driver" in findings
    assert (count, images) == ("1 of 5 machines", 0)


def test_a_merged_folder_that_holds_runs_is_not_passed_over(host, machine):
    save(machine, "good", host.good)
    save(machine, "rack/bad", host.bad)
    assert machine.clgate("fleet", "runs/rack", "--out", "runs/rack").status == BLOCKED
    result = machine.clgate("fleet", "runs")
    assert result.status == NO_VERDICT and "1 unreadable (runs/rack/" in result.last_line


def test_a_small_slowdown_is_one_finding_whatever_its_figures(host, machine):
    for number, name in enumerate("ab"):
        figures = f"launch latency: 1.{number} times as long"
        findings = [
            {"kind": "known", "effect": "approved", "cause": "routine"},
            {"kind": "slower", "effect": "approved", "cause": figures, "detail": figures},
        ]
        save(machine, name, host.good, findings=findings)
    result = machine.clgate("fleet", "runs")
    assert result.status == APPROVED and "routine" not in result.stdout
    assert re.search(r"2 findings .*\n +SLOWER +launch latency\n +every machine: a, b\n", result.stdout)


@pytest.mark.parametrize(
    "changes, said",
    [
        ({"verdict": "none", "finished": False}, "UNFINISHED   odd"),
        ({"verdict": "none", "reason": "nothing to compare"}, "NO VERDICT   odd: nothing to compare"),
        ({"finished": False}, "marked as approved, but it is unfinished"),
        ({"devices": []}, "it tested no device"),
        ({"devices": [{"name": "", "driver_version": "", "cases": [{"outcome": "not_run"}]}]}, "1 case did not run"),
        ({"devices": [{"name": "", "driver_version": "", "cases": [{"id": "a"}]}]}, "a case has no outcome"),
        ({"findings": [{"kind": "of_a_later_clgate", "effect": "blocked", "cause": "why"}]}, "holds the finding: why"),
        ({"format": 2}, "odd/run.json: it has the newer format 2"),
        ({"verdict": "fine"}, '"fine" is not one of'),
        ({"findings": 7}, "UNREADABLE   cannot use runs/odd/run.json"),
        ({"started": LONG_AGO}, "STALE        odd: the run is"),
        ({"host": {"name": "other"}}, "MISSING      odd"),
    ],
)
def test_a_doubtful_run_is_named_and_is_no_approval(host, machine, changes, said):
    save(machine, "good", host.good)
    save(machine, "odd", host.good, **changes)
    result = machine.clgate("fleet", "runs", "--expect-hosts", machine.write("hosts", "good\nodd\n"))
    assert result.status == NO_VERDICT and said in result.stdout and result.last_line.startswith("NO VERDICT")


def test_unreadable_runs_are_all_named_and_hide_no_block(host, machine):
    whole = save(machine, "good", host.good).read_text()
    broken = {"cut": whole[:-100], "twice": whole * 2, "empty": "", "deep": "[" * 100000, "list": "[]"}
    for name, text in broken.items():
        machine.write(f"runs/{name}.json", text)
    (machine.folder / "runs/never").mkdir()
    os.mkfifo(machine.folder / "runs/pipe.json")
    result = machine.clgate("fleet", "runs", "absent")
    named = re.findall(r"UNREADABLE +cannot \w+ (?:runs/)?(\w+)", result.stdout)
    assert result.status == NO_VERDICT and set(named) == {*broken, "never", "pipe", "absent"}
    # The same host, later, and a run with no more than the format requires.
    save(machine, "again", host.bad, host={"name": "good"}, started=LONG_AGO)
    assert machine.clgate("fleet", "runs", "--max-age", "1d").status == BLOCKED
    least = machine.write("least.json", '{"format": 1, "verdict": "blocked", "devices": []}')
    assert machine.clgate("fleet", least).status == BLOCKED


@pytest.mark.parametrize(
    "options, said",
    [
        (["--expect-hosts", "nobody"], "nobody lists nothing"),
        (["--expect-hosts", "absent"], "cannot read absent"),
        (["--expect-hosts", "range"], '"n[1-3]" is not one host'),
        (["--expect-hosts", "wide"], "wide is not UTF-8"),
        (["--max-age", "soon"], "--max-age"),
        (["--max-age=-1h"], "--max-age"),
        (["--out", "nobody/out"], "cannot write"),
    ],
)
def test_bad_usage_is_no_approval(host, machine, options, said):
    for name, text in {"nobody": "\n", "range": "first\nn[1-3]\n", "wide": "first\n".encode("utf-16")}.items():
        machine.write(name, text)
    result = machine.clgate("fleet", host.good.out, *options)
    assert result.status == NO_VERDICT and said in result.last_line


def test_status_repeats_the_verdict_without_loading_a_driver(host):
    for run in (host.good, host.bad):
        result = host.execute("env", "LD_DEBUG=files", host.program, "status", run.out, "--max-age", "1h")
        assert (result.status, result.last_line) == (run.status, run.last_line) and NARROW in result.stdout
        assert "libc.so" in result.stderr and not re.search("libOpenCL|libfaulty|clgate-suite", result.stderr)


@pytest.mark.parametrize(
    "changes, said",
    [
        ({"started": time.strftime("%FT%TZ", time.gmtime(time.time() - 7300))}, "and the limit is 90 min"),
        ({"installation": {}}, "does not record which drivers"),
        ({"finished": False}, "it is unfinished"),
    ],
)
def test_status_gives_no_verdict_for_an_old_or_doubtful_run(host, machine, changes, said):
    result = host.clgate("status", save(machine, "a", host.good, **changes), "--max-age", "1.5h")
    assert result.status == NO_VERDICT and said in result.last_line


def test_status_gives_no_verdict_once_the_driver_has_changed(host, machine):
    assert "has changed since" in machine.clgate("status", host.good.out).last_line
    before = os.stat(host.library)
    os.utime(host.library)
    results = [host.clgate("status", run.out) for run in (host.good, host.bad)]
    os.utime(host.library, ns=(before.st_atime_ns, before.st_mtime_ns))
    for result in results:
        assert result.status == NO_VERDICT and "has changed since" in result.last_line and NARROW in result.last_line


def test_a_run_records_the_libraries_that_its_driver_loads(host):
    loaded = [os.path.basename(part) for part in host.good.run["installation"] if part.startswith("loaded ")]
    assert any(re.match("libpocl|libintelocl", name) for name in loaded) and "libc.so.6" not in loaded, loaded


def test_metrics_agree_with_the_run(host):
    for result in (host.good, host.bad):
        lines = (result.out / "metrics.prom").read_text().splitlines()
        assert [line for line in lines if re.match("clgate_verdict.* 1$", line)] == [
            f'clgate_verdict{{verdict="{result.run["verdict"]}"}} 1'
        ]
        assert f'clgate_cases{{outcome="pass"}} {len(result.ids("pass"))}' in lines
        assert any(line.startswith('clgate_run_info{tier="smoke",filtered="true"') for line in lines)


def test_a_killed_run_leaves_no_approval_in_the_metrics(host, machine):
    out = shutil.copytree(host.good.out, machine.folder / "out")
    process = machine.start(machine.program, "run", "--out", out, fault="listing_hang")
    while process.poll() is None and not (list(out.glob("earlier/*/clgate.log.gz")) and (out / "clgate.log").exists()):
        time.sleep(0.05)
    process.kill()
    process.communicate()
    assert 'clgate_verdict{verdict="none"} 1' in (out / "metrics.prom").read_text()
    assert "1 unfinished" in machine.clgate("fleet", out).last_line


def test_promtool_accepts_the_metrics_and_the_rules(host):
    need(shutil.which("promtool"), "promtool")
    for result in (host.good, host.bad):
        subprocess.run(["promtool", "check", "metrics"], input=(result.out / "metrics.prom").read_bytes(), check=True)
    subprocess.run(["promtool", "test", "rules", PROJECT / "ci/prometheus/alerts_test.yml"], check=True)


def test_a_run_beside_a_file_named_run_json_counts(host, machine):
    folder = save(machine, "a", host.good).parent
    shutil.copy(host.bad.out / "run.json", folder / "b.json")
    (folder / "notes.json").write_text("{}")
    result = machine.clgate("fleet", folder)
    assert result.status == BLOCKED and "notes.json" not in result.stdout + result.stderr, result
    (folder / "b.json").write_text('{"format": 1, "verd')
    assert machine.clgate("fleet", folder).status == NO_VERDICT


def test_build_options_that_an_old_run_holds_are_not_published(host, machine):
    run, private = host.bad.run, 'clBuildProgram failed; options "-DSECRET"'
    [case] = [case for case in run["devices"][0]["cases"] if case["id"] == ONE_CASE]
    case.update(id="user/mine/source", message=private)
    run["findings"][0].update(cases=[case["id"]], detail=private)
    old = machine.write("old.json", json.dumps(run))
    assert machine.clgate("fleet", old, "--out", "merged").status == BLOCKED
    published = [file.read_text() for file in (machine.folder / "merged").iterdir()]
    assert "SECRET" not in "".join([*published, machine.clgate("waive", old).stdout])
