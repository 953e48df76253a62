"""Cases that run a command, and `clgate doctor -- COMMAND`."""

import json
import os
import shutil
import time

import pytest
from conftest import APPROVED, BLOCKED, NO_VERDICT, SAMPLE, write_case

ADD = [str(SAMPLE), "add"]


def shell(script):
    return ["sh", "-c", script.replace("SAMPLE", str(SAMPLE))]


def run_cases(machine, *arguments, fault="", **cases):
    for name, keys in cases.items():
        write_case(machine.folder / f"cases/{name}.toml", **keys)
    return machine.run("--cases", "cases", *arguments, only="user/*", fault=fault)


def test_each_way_to_fail_is_named(machine):
    expected = {
        "good": ({"command": ADD, "expect_output": r"^add \d+$"}, "pass", ""),
        "cold": (
            {"command": shell('[ -z "$(ls -A $XDG_CACHE_HOME $POCL_CACHE_DIR | grep -v :)" ] && SAMPLE add')},
            "pass",
            "",
        ),
        "status": ({"command": shell("SAMPLE add; exit 7")}, "fail", "ends with exit(7)"),
        "output": ({"command": ADD, "expect_output": "add 61"}, "fail", "does not print"),
        "idle": ({"command": [str(SAMPLE)]}, "fail", "launches no kernel on the device, although"),
        "gone": ({"command": ["./gone"]}, "not_run", "cannot be started"),
        "optional": ({"command": shell("./gone"), "optional": True}, "unsupported", "the host lacks"),
        "crash": ({"command": shell("kill -SEGV $$"), "optional": True}, "fail", "ends with SIGSEGV"),
        "elsewhere": ({"command": [*ADD, "crash"], "optional": True, "folder": "/no/such"}, "fail", "SIGSEGV"),
        "gpu": ({"command": ADD, "environment": ["APPLICATION_OPENCL_TYPE=gpu"]}, "unsupported", "gpu"),
    }
    result = run_cases(machine, **{name: keys for name, (keys, _, _) in expected.items()})
    assert result.status == BLOCKED, result
    for name, (_, outcome, said) in expected.items():
        case = result.cases[f"user/{name}/command"]
        assert case["outcome"] == outcome and said in case["message"], case


def test_a_recorded_output_is_compared_and_never_shown(machine):
    first = run_cases(machine, "--record", a={"command": ADD, "expect_output": "baseline"})
    assert run_cases(machine, "--baseline", first.out).status == first.status == APPROVED, first
    fault = "source_misread=+= more=>= 111111"
    gated = run_cases(machine, "--baseline", first.out, fault=fault)
    for result in gated, machine.clgate("compare", first.out, run_cases(machine, "--record", fault=fault).out):
        assert result.status == BLOCKED and "differs from line 1 on" in result.stdout, result
    assert [file.name for file in gated.out.glob("*.*") if "888888" in file.read_text()] == [".private.log"]
    unsteady = run_cases(machine, "--record", a={"command": shell("SAMPLE add; echo $$"), "expect_output": "baseline"})
    assert unsteady.status == NO_VERDICT and "not repeatable" in unsteady.stdout, unsteady


@pytest.mark.parametrize("ending, outcome", [("SAMPLE add", "pass"), ("sleep 1000", "timeout")])
def test_no_child_outlives_the_case(machine, ending, outcome):
    script = f"(setsid sleep 1000 & echo $! >> children); {ending}"
    result = run_cases(machine, a={"command": shell(script), "timeout": 1 if outcome == "timeout" else 60})
    assert result.user_outcomes == {"a/command": outcome}, result
    children = (machine.folder / "cases/children").read_text().split()
    for _ in range(100):
        if any(os.path.exists(f"/proc/{child}") for child in children):
            time.sleep(0.05)
    assert children and not [child for child in children if os.path.exists(f"/proc/{child}")]


@pytest.mark.parametrize("loader", ["system", "khronos"])
def test_a_command_gets_only_the_device_under_test(machine, loader):
    if loader == "khronos":
        machine.use_khronos_loader()
    machine.variables |= {"CLGATE_REAL_DRIVER": "libpocl.so.2", "POCL_DEVICES": "basic pthread"}
    result = run_cases(machine, a={"command": shell("SAMPLE name add | head -n 9 >> printed")})
    names = [device["name"] for device in result.run["devices"]]
    assert result.status == APPROVED and len(set(names)) == 2, result
    assert (machine.folder / "cases/printed").read_text().splitlines()[::2] == names


def test_an_application_that_has_gone_withholds_the_approval_of_a_new_driver(machine):
    program = shutil.copy(SAMPLE, machine.folder)
    before = run_cases(machine, a={"command": [program, "add"], "optional": True}, b={"command": ADD})
    os.remove(program)
    assert run_cases(machine, "--baseline", before.out).status == APPROVED
    result = run_cases(machine, "--baseline", before.out, fault="driver_version=99")
    assert result.status == NO_VERDICT and "the host lacks an application" in result.last_line, result


@pytest.mark.parametrize("loader", ["system", "khronos"])
def test_the_doctor_says_what_a_program_gets(machine, loader):
    if loader == "khronos":
        machine.use_khronos_loader()

    def examine(*command):
        result = machine.clgate("doctor", "--json", "--", *command)
        answer = json.loads(result.stdout)
        assert result.status == (0 if answer["healthy"] else 1), result
        return answer

    working = examine(*ADD)
    (device,) = working["devices"]
    assert (device["name"], device["use"]) == (machine.device()["name"], "launches")
    assert device["library"].endswith("libfaulty_driver.so") and "libOpenCL" in working["loaders"][0]
    assert "HEALTHY: the program launches kernels on" in machine.clgate("doctor", "--", *ADD).last_line
    assert "never loads" in examine("true")["reason"]
    assert "of the type gpu" in examine("env", "APPLICATION_OPENCL_TYPE=gpu", *ADD)["reason"]

    machine.write("driver.c", "extern int too_new; int* use = &too_new;")
    assert machine.execute("cc", "-shared", "-o", "libnew.so", "driver.c").status == 0
    machine.write("vendors/faulty.icd", f"{machine.folder}/libnew.so\n")
    (finding,) = examine(*ADD)["findings"]
    assert finding["link"] == "library" and "undefined symbol: too_new" in finding["observed"][0]
    (machine.vendors / "faulty.icd").unlink()
    assert "vendor file" in examine(*ADD)["reason"]
