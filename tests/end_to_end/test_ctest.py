"""The ways in beside `clgate run`: ctest, and the GoogleTest program alone."""

import json

from conftest import BUILD, PROJECT


def ctest(machine, *arguments, fault=""):
    machine.write(
        "CTestTestfile.cmake",
        f'set(clgate "{machine.program}")\nset(runs runs)\ninclude("{PROJECT}/cmake/AddDeviceTests.cmake")\n',
    )
    return machine.execute("ctest", *arguments, fault=fault)


def test_each_area_is_an_entry(machine):
    result = ctest(machine, "-L", "smoke", fault="wrong_value")
    verdicts = {
        line.split()[3].split("/")[-1]: "Passed" in line
        for line in result.stdout.splitlines()
        if "Test " in line and "#" in line
    }
    assert result.status != 0 and verdicts == {"health": True, "image": True, "kernel": False}


def test_entries_follow_the_devices_that_are_there_now(machine):
    assert "/health" in ctest(machine, "-N").stdout
    (machine.vendors / "faulty.icd").unlink()
    for label in ("smoke", "gate", "nightly"):
        assert ctest(machine, "-L", label).status != 0


def test_a_baseline_a_policy_and_cases_give_the_verdict_of_run(machine):
    (machine.folder / "my cases; 1").symlink_to(PROJECT / "examples/pipeline")
    machine.accepted("--tier", "smoke", "--cases", "my cases; 1", only=None)
    machine.write("site.toml", '[[waiver]]\ncases = ["kernel/*"]\nreason = "Not used"\n')
    machine.variables.update(PWD=str(machine.folder), CLGATE_BASELINE="baseline", CLGATE_CASES="my cases; 1")
    options = ["--tier", "smoke", "--baseline", "baseline", "--cases", "my cases; 1"]
    verdicts = []
    for fault in ("without_extension=cl_khr_fp64", "wrong_value"):
        passed = ctest(machine, "-L", "smoke", fault=fault).status == 0
        saved = json.loads((machine.folder / "runs/smoke/verdict/run.json").read_text())
        assert saved["reason"] == machine.run(*options, fault=fault).run["reason"]
        verdicts.append((passed, saved["verdict"], "policy" in saved))
        machine.variables["CLGATE_POLICY"] = "site.toml"
        options += ["--policy", "site.toml"]
    assert verdicts == [(False, "blocked", False), (True, "approved", True)]
    machine.variables["CLGATE_BASELINE"] = ""
    assert "CLGATE_BASELINE is set, and empty" in ctest(machine, "-L", "smoke").stderr


def test_the_suite_runs_alone(machine):
    command = BUILD / "bin/clgate-suite", "--gtest_filter=Index3d.*fp32_source*"
    assert "[  PASSED  ] 1 test" in machine.execute(*command).stdout
    failed = machine.execute(*command, fault="wrong_value")
    assert failed.status == 1 and "1 of 8 values wrong" in failed.stdout


def test_gtest_variables_do_not_reach_workers(machine):
    machine.variables.update(GTEST_FILTER="none", GTEST_TOTAL_SHARDS="9", GTEST_SHARD_INDEX="1", GTEST_SHUFFLE="1")
    assert machine.run(only="health/*").ids("not_run", "timeout", "crash") == set()
