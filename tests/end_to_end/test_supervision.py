"""Whatever a driver does, and however a run ends, the result is true and nothing is left behind."""

import json
import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import APPROVED, BLOCKED, BUILD, NO_VERDICT, ONE_CASE, Result, earlier_runs


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def hanging_run(machine):
    """Starts a run, and gives it with its worker's id once it has saved the cases before the one that hangs."""
    out = machine.folder / "out"
    process = machine.start(machine.program, "run", "--filter", ONE_CASE, "--out", out, fault="hang")
    saved = Result(None, "", "", out)
    wait_until(lambda: (out / "run.json").exists() and saved.run["devices"] and len(saved.ids("not_run")) == 2)
    wait_until(lambda: (out / "clgate.log").read_text().count("--clgate-worker") == 2)
    worker = [line for line in (out / "clgate.log").read_text().splitlines() if "--clgate-worker" in line][-1]
    return process, saved, int(worker.split()[2])


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_a_valid_run_and_no_worker(machine, number):
    process, saved, worker = hanging_run(machine)
    second = machine.run(only=ONE_CASE, out=saved.out)
    assert second.status == NO_VERDICT and "another clgate is writing" in second.last_line

    process.send_signal(number)
    stdout, _ = process.communicate()
    assert process.returncode == NO_VERDICT
    assert stdout.splitlines()[-1].startswith("NO VERDICT: the run was interrupted")
    assert saved.run["verdict"] == "none" and saved.ids("not_run") == {ONE_CASE, "process/exit"}
    assert not is_running(worker)
    assert not list((machine.folder / "cache").glob("clgate-*"))
    assert machine.clgate("accept", saved.out, "--out", "baseline").status == NO_VERDICT


def test_results_outlive_a_killed_supervisor(machine):
    process, saved, worker = hanging_run(machine)
    process.kill()
    process.communicate()
    assert saved.run["verdict"] == "none" and "health/queue/alone" in saved.ids("pass")
    wait_until(lambda: not is_running(worker))
    assert list((machine.folder / "cache").glob("clgate-*"))
    assert machine.run(only="health/*").status == APPROVED
    assert not list((machine.folder / "cache").glob("clgate-*"))


def test_a_run_leaves_the_caches_of_one_that_is_under_way(machine):
    process, _, _ = hanging_run(machine)
    machine.run(only="health/*")
    caches = list((machine.folder / "cache").glob("clgate-*"))
    process.terminate()
    process.communicate()
    assert caches


@pytest.mark.parametrize("kills, status", [("x", APPROVED), ("xxx", NO_VERDICT)])
def test_a_worker_that_is_killed_from_outside_is_not_the_drivers_fault(machine, kills, status):
    machine.schedule(kills)
    result = machine.run(only=ONE_CASE, fault="killed")
    assert result.status == status and "killed from outside" in result.stdout, result


def test_a_users_broken_cache_is_not_the_drivers_fault(machine):
    result = machine.run(only=ONE_CASE, fault=f"unusable_cache={machine.variables['XDG_CACHE_HOME']}")
    assert result.status == NO_VERDICT and "not with this user's" in result.last_line, result
    assert result.cases[ONE_CASE]["outcome"] == "pass"


def test_caches_stay_out_of_the_home_folder(machine):
    del machine.variables["XDG_CACHE_HOME"]
    machine.variables.update(HOME=str(machine.folder / "home"), TMPDIR=str(machine.folder / "tmp"))
    process, _, worker = hanging_run(machine)
    variables = Path(f"/proc/{worker}/environ").read_text()
    process.terminate()
    process.communicate()
    assert "POCL_CACHE_DIR=" in variables and f"POCL_CACHE_DIR={machine.folder}/home" not in variables


def test_a_crash_in_a_second_process_blocks(machine):
    result = machine.run(only=ONE_CASE, fault=f"second_process_crash={machine.write('lock', '')}")
    assert result.status == BLOCKED and result.ids("crash") == {"process/second"}, result


def test_a_rerun_that_fails_takes_the_approval_back(machine):
    out = machine.run(only="health/*").out
    assert machine.run("--baseline", "unmounted", out=out).status == NO_VERDICT
    status = machine.clgate("status", out)
    assert status.status == NO_VERDICT and "unmounted" in status.last_line, status
    assert 'clgate_verdict{verdict="none"} 1' in (out / "metrics.prom").read_text()
    [earlier] = earlier_runs(out)
    assert json.loads(earlier)["verdict"] == "approved"


def test_output_that_is_lost_is_no_success(machine):
    out = machine.run(only="health/*").out
    with open("/dev/full", "w") as full:
        for command in ["fleet", out, "--json"], ["devices", "--json"], ["coverage", out, "--json"], ["cases"]:
            result = machine.clgate(*command, stdout=full)
            assert result.status == NO_VERDICT and "cannot write to standard output" in result.stderr, command


@pytest.mark.parametrize(
    "fault, reason",
    [
        ("listing_crash", "crashed with SIGABRT in clGet"),
        ("listing_hang", "hung in clGet"),
    ],
)
def test_a_fault_while_listing_blocks(machine, fault, reason):
    result = machine.run("--case-timeout", 1, fault=fault)
    assert result.status == BLOCKED and reason in result.last_line and "while listing devices" in result.last_line


def test_a_platform_that_cannot_list_blocks(machine):
    assert machine.run(fault="listing_error").status == BLOCKED


@pytest.mark.parametrize("fault, outcome", [("exit_crash", "crash"), ("exit_hang", "timeout")])
def test_a_fault_at_exit_is_a_case_of_its_own(machine, fault, outcome):
    result = machine.run("--case-timeout", 3, only="health/*", fault=fault)
    assert result.status == BLOCKED and "at process exit" in result.last_line, result
    assert set(result.cases) - result.ids("pass") == result.ids(outcome) == {"process/exit"}


def test_a_failed_last_release_fails_the_exit_case(machine):
    assert "process/exit" in machine.run(only=ONE_CASE, fault="release_refused").ids("fail")


# Each worker can add three timeouts before it probes.
@pytest.mark.parametrize("jobs, too_many", [(1, 10), (2, 10), (4, 16)])
def test_a_device_that_always_hangs_is_given_up(machine, jobs, too_many):
    result = machine.run("--case-timeout", 1, "--jobs", jobs, fault="hang=*")
    assert result.status == BLOCKED, result
    assert len(result.ids("timeout")) < too_many
    for case in ("sync/rotate/source", "app/sha256/source"):
        assert result.cases[case]["message"] == "the device was lost"


def test_cases_that_launch_nothing_do_not_hide_a_hung_device(machine):
    alternating = "@(event/wait_list/@(ndrange_kernel|marker)/*)"
    result = machine.run("--case-timeout", 1, only=alternating, fault="hang=*")
    assert result.cases["event/wait_list/marker/in_order"]["outcome"] == "pass"
    assert result.cases["event/wait_list/ndrange_kernel/across_queues"]["message"] == "the device was lost"


def test_what_a_driver_prints_goes_to_the_log(machine):
    result = machine.run(only=ONE_CASE, fault="chatter")
    assert result.status == APPROVED and "\033" not in result.stdout + result.stderr
    assert "\\x1b[2J" in (result.out / "clgate.log").read_text()


def test_a_busy_machine_is_no_timeout(machine):
    """The case needs two seconds of a core that it shares with three others, so it takes longer than its limit."""
    core = {min(os.sched_getaffinity(0))}

    def pin():
        os.sched_setaffinity(0, core)

    spinners = [subprocess.Popen(["sh", "-c", "while :; do :; done"], preexec_fn=pin) for _ in range(3)]
    try:
        result = machine.run("--case-timeout", 5, only=ONE_CASE, fault="slow", preexec_fn=pin)
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    assert result.status == APPROVED, result
    assert result.cases[ONE_CASE]["seconds"] > 5 and "tries" not in result.cases[ONE_CASE]


def test_jobs_do_not_change_the_results(machine):
    one, three = (machine.run("--tier", "smoke", "--jobs", jobs, fault="wrong_value") for jobs in (1, 3))
    assert one.ids("fail") == three.ids("fail") != set() and one.ids("pass") == three.ids("pass")


def test_a_mishandled_bad_call_does_not_fail_the_next_case(machine):
    result = machine.run(only="api/clCreateBuffer/size_*", fault="corrupted_by_bad_call")
    assert result.ids("fail", "crash") == {"api/clCreateBuffer/size_zero"}


def test_a_device_in_exclusive_mode_gets_one_worker(machine):
    result = machine.run("--tier", "smoke", "--jobs", 3, fault=f"one_process_at_a_time={machine.write('lock', '')}")
    assert result.status == APPROVED, result
    assert "one worker runs all cases" in result.stdout


def test_no_device_blocks(machine):
    (machine.vendors / "faulty.icd").unlink()
    result = machine.run()
    assert result.status == BLOCKED and "no OpenCL device" in result.last_line
    assert result.run["verdict"] == "blocked"
    assert machine.clgate("devices").status == BLOCKED
    assert machine.execute(BUILD / "bin/clgate-suite").status != 0


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["--filter", "nothing/*"], "matches no case"),
        (["--tier", "smoke", "--filter", "sync/*"], "matches no case of the smoke tier"),
        (["--device", "nothing"], 'no device matches "nothing"'),
        (["--tier", "weekly"], "--tier"),
        (["--baseline", ""], "--baseline"),
        (["--jobs", "0"], "--jobs"),
    ],
)
def test_bad_usage_gives_no_verdict(machine, arguments, cause):
    result = machine.run(*arguments)
    assert result.status == NO_VERDICT and cause in result.last_line, result


def test_the_verdict_says_how_narrow_the_run_was(machine):
    result = machine.run(only=ONE_CASE)
    assert f'narrowed by the filter "{ONE_CASE}"' in result.last_line
    assert {case.split("/")[0] for case in result.cases} == {"health", "kernel", "process"}


def test_a_new_run_keeps_all_that_was_there(machine):
    first = machine.run(only="health/*")
    earlier = (first.out / "run.json").read_bytes()
    (first.out / "notes.txt").write_text("mine")
    assert machine.run(only=ONE_CASE, out=first.out).run["filter"] == ONE_CASE
    assert earlier_runs(first.out) == [earlier]
    assert (first.out / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["run.json", "report.html", "recorded-outputs"])
def test_a_foreign_file_is_never_replaced(machine, name):
    mine = machine.write(name, "{}")
    result = machine.run(out=machine.folder)
    assert result.status == NO_VERDICT and name in result.last_line and mine.read_text() == "{}"


def test_an_unwritable_folder_is_an_error(machine):
    result = machine.run(out=machine.write("file", "") / "out")
    assert result.status == NO_VERDICT and "cannot write the output folder" in result.last_line


def test_a_full_folder_is_an_error(machine):
    result = machine.run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)))
    assert result.status == NO_VERDICT and "cannot write" in result.last_line and "run.json" in result.last_line
    assert result.run["verdict"] == "none"


def test_only_a_terminal_gets_a_redrawn_line(machine):
    ours, theirs = pty.openpty()
    machine.run(only="health/*", stderr=theirs)
    assert b"\r\033[K[" in os.read(ours, 4096)
    assert "\r" not in machine.run(only="health/*").stderr


def test_the_installed_tree_runs_anywhere(machine):
    assert machine.execute("cmake", "--install", BUILD, "--prefix", "a b").status == 0
    machine.program = machine.folder / "a b/bin/clgate"
    assert machine.clgate("run", "--filter", "kernel/index3d/fp32/*").status == APPROVED
    [run] = machine.folder.glob("clgate-runs/*/run.json")
    assert json.loads(run.read_text())["verdict"] == "approved"


def test_the_supervisor_loads_no_driver(machine):
    process, _, _ = hanging_run(machine)
    mapped = Path(f"/proc/{process.pid}/maps").read_text()
    process.terminate()
    process.communicate()
    assert "OpenCL" not in mapped and "faulty" not in mapped


def foretold_hang(machine, signature):
    issue = f"""[[issue]]
        title = "Planted"
        spec = "Executing Kernels"
        drivers = [{{ platform = "*", from = "1", to = "9999" }}]
        cases = ["{ONE_CASE}"]
        outcomes = ["timeout"]
        never_ends = true
        signatures = ["{signature}"]"""
    return "--known-issues", machine.write("issues.toml", issue)


def test_a_hang_that_is_foretold_is_not_waited_for_in_full(machine):
    result = machine.run(*foretold_hang(machine, "timeout*"), "--case-timeout", 600, only=ONE_CASE, fault="hang")
    assert result.status == APPROVED and result.ids("timeout") == {ONE_CASE}, result
    assert "no answer in 600 s" not in result.cases[ONE_CASE]["message"]


def test_another_hang_than_the_one_foretold_gets_its_whole_time(machine):
    options = *foretold_hang(machine, "timeout in clBuildProgram"), "--case-timeout", 8
    result = machine.run(*options, only=ONE_CASE, fault="hang")
    assert result.status == BLOCKED and "no answer in 8 s" in result.cases[ONE_CASE]["message"], result


def test_a_known_timeout_that_may_be_a_slow_call_gets_its_whole_time(machine):
    option, file = foretold_hang(machine, "timeout*")
    file.write_text(file.read_text().replace("never_ends = true", ""))
    result = machine.run(option, file, "--case-timeout", 8, only=ONE_CASE, fault="hang")
    assert "no answer in 8 s" in result.cases[ONE_CASE]["message"], result


def test_a_limit_on_cpu_time_or_addresses_is_not_the_drivers_fault(machine):
    soft = (1, resource.RLIM_INFINITY)
    brief = machine.run(only=ONE_CASE, fault="slow", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, soft))
    assert brief.status == NO_VERDICT and "ulimit" in brief.stdout, brief
    narrow = machine.run(only=ONE_CASE, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 29,) * 2))
    assert narrow.status == NO_VERDICT and "ulimit -v leaves a process 512 MiB" in narrow.last_line, narrow


def test_fewer_allowed_cores_are_no_loss_of_a_cpu_device(machine):
    baseline = machine.accepted()
    core = {min(os.sched_getaffinity(0))}
    result = machine.run("--baseline", baseline, only=ONE_CASE, preexec_fn=lambda: os.sched_setaffinity(0, core))
    assert result.status == APPROVED and result.run["host"]["allowed_cores"] == 1, result


def test_a_compressed_baseline_is_protected_and_archived(machine):
    baseline = machine.accepted()
    stored = (baseline / "run.json").read_bytes()
    subprocess.run(["gzip", baseline / "run.json"], check=True)
    assert "holds an accepted baseline" in machine.run(only=ONE_CASE, out=baseline).last_line
    assert machine.clgate("accept", machine.run(only=ONE_CASE).out, "--out", baseline, "--replace").status == 0
    assert earlier_runs(baseline) == [stored]
