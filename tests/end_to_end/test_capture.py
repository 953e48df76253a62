"""`clgate capture` on an application of our own, and the gate on what it writes."""

import os
import shutil
import signal
import struct
import tomllib

import pytest
from conftest import APPROVED, BLOCKED, NO_VERDICT, SAMPLE, Result


def capture(machine, *command, options=("--no-command",), **how):
    return machine.clgate("capture", "--out", "cases", "--name", "app", *options, "--", *command, **how)


def cases_in(machine):
    return {file.stem: tomllib.loads(file.read_text()) for file in (machine.folder / "cases/app").glob("*.toml")}


def arguments_of(case):
    return {argument["name"]: argument for argument in case["arg"]}


def record(machine):
    return machine.accepted("--cases", "cases", "--record", only="user/*")


def gate(machine, **how):
    return machine.run("--cases", "cases", "--baseline", "baseline", only="user/*", **how)


def recorded_words(machine, case, argument):
    kept = Result(0, "", "", machine.folder / "baseline").cases[f"user/app/{case}"]["kept"]
    data = (machine.folder / f"baseline/recorded-outputs/{kept[f'user/app/{case}:output:{argument}']}.bin").read_bytes()
    return [word for (word,) in struct.iter_unpack("<I", data)]


@pytest.mark.parametrize("loader", ["system", "khronos"])
def test_every_kind_of_argument_and_program_replays_without_the_application(machine, loader):
    if loader == "khronos":
        machine.use_khronos_loader()
    (machine.folder / "headers").mkdir()
    machine.write("headers/stride.h", "#define STEP 10\n")
    command = shutil.copy(SAMPLE, machine.folder), "buffers", "images", "macros", "link"
    result = capture(machine, *command, options=())
    assert (result.status, result.stdout) == (0, machine.execute(*command).stdout), result
    assert "sample exited with status 0" in result.stderr and "6 kernels seen, 6 kept" in result.stderr, result
    cases = cases_in(machine)
    odd = arguments_of(cases["odd_arguments"])
    assert odd["absent"]["null"] and odd["unset"]["null"] and odd["zero"]["value"] == 0 and odd["pair"]["count"] == 2
    assert cases["twice"]["launch"][0]["args"] == ["to", "to"]
    assert [argument.get("origin") for argument in cases["twice-2"]["arg"]] == [None, 4096, 8192]
    assert cases["linked"]["paths"] == ["link"] and cases["application"]["optional"]

    os.remove(command[0])
    shutil.rmtree(machine.folder / "headers")
    record(machine)
    shown = {line.split()[0]: int(line.split()[1]) for line in result.stdout.splitlines()}
    for case, argument, label in [
        ("twice-3/source", "to", "buffers"),
        ("from_row/source", "out", "row"),
        ("stepped/source", "data", "stepped"),
        ("linked/link", cases["linked"]["arg"][0]["name"], "linked"),  # PoCL names no argument of a linked kernel.
    ]:
        assert sum(recorded_words(machine, case, argument)) == shown[label]
    again = gate(machine)
    assert again.status == APPROVED and again.user_outcomes["app/application/command"] == "unsupported", again
    broken = gate(machine, fault="source_misread=at + 1=>at")
    assert broken.status == BLOCKED and broken.ids("fail") == {"user/app/shift/source"}, broken


def test_svm_is_kept_unless_it_holds_pointers(machine):
    result = capture(machine, SAMPLE, "svm")
    assert "2 kernels seen, 1 kept" in result.stderr and "follow: it reaches SVM through" in result.stderr, result
    record(machine)
    assert recorded_words(machine, "add/source", "memory of data")[:7] == [1, 2, 13, 14, 15, 16, 0]


def test_spirv_is_kept(machine):
    machine.need_il()
    machine.write("add.cl", "kernel void add(global int* data, int more) { data[get_global_id(0)] += more; }")
    compile_it = "clang-15 -c -emit-llvm -target spir64 -cl-std=CL1.2 add.cl && llvm-spirv-15 add.bc -o add.spv"
    assert machine.execute("sh", "-c", compile_it).status == 0
    assert capture(machine, SAMPLE, "spirv").status == 0
    record(machine)
    assert recorded_words(machine, "add/il", "argument 0") == list(range(4, 12))


def test_a_binary_that_another_process_cached_gives_its_source(machine):
    (machine.folder / "cache").mkdir()
    twice = "sh", "-c", f"{SAMPLE} cache && {SAMPLE} cache"
    assert machine.execute(*twice).stdout == "add 60\n"
    assert capture(machine, *twice).stdout == "add 60\n"
    assert cases_in(machine)["add"]["paths"] == ["source", "binary"]

    shutil.rmtree(machine.folder / "cases")
    result = capture(machine, "env", f"XDG_CACHE_HOME={machine.folder}/cache", SAMPLE, "cache")
    assert result.status == NO_VERDICT and "clear that cache" in result.stderr, result
    assert not (machine.folder / "cases").exists()


def test_many_launches_from_threads_and_processes_give_few_cases(machine):
    result = capture(machine, "sh", "-c", f"{SAMPLE} often & {SAMPLE} often; wait")
    assert "1 kernel seen, 1 kept" in result.stderr, result
    assert sorted(arguments_of(case)["more"]["value"] for case in cases_in(machine).values()) == [0, 1023, 4095]
    assert len(list((machine.folder / "cases/app").rglob("*.*"))) == 7

    shutil.rmtree(machine.folder / "cases")
    assert capture(machine, SAMPLE, "threads", options=("--no-command", "--launches", 5)).status == 0
    assert len({case["launch"][0]["global"][0] for case in cases_in(machine).values()}) == 5


def test_a_launch_behind_a_user_event_gets_the_input_that_it_waited_for(machine):
    assert capture(machine, SAMPLE, "gated").stdout == "gated 312\n"
    record(machine)
    assert recorded_words(machine, "add/source", "data") == [78] * 4


def test_a_crash_leaves_the_complete_cases(machine):
    result = capture(machine, SAMPLE, "add", "crash", options=())
    assert result.status == 0 and "sample was ended by SIGSEGV" in result.stderr, result
    assert set(cases_in(machine)) == {"add"}


def test_an_interrupt_goes_to_the_program_and_leaves_the_complete_cases(machine):
    process = machine.start(machine.program, "capture", "--out", "cases", "--name", "app", "--", SAMPLE, "add", "wait")
    assert process.stdout.readline() == "add 60\n"
    process.send_signal(signal.SIGTERM)
    assert "sample was ended by SIGTERM" in process.communicate()[1]
    assert process.returncode == 0 and set(cases_in(machine)) == {"add"}


def test_rounding_may_change_and_results_may_not(machine):
    assert capture(machine, SAMPLE, "reals").status == 0
    record(machine)
    for formula, status in ("x * (1 / 3.0f + x)", APPROVED), ("x / 3.0f + x * x + (x < 0.1f) / 1e3f", BLOCKED):
        result = gate(machine, fault=f"source_misread=x / 3.0f + x * x=>{formula}")
        assert result.status == status and len(result.ids("fail")) == 2 * status, result


def test_built_in_functions_may_round_differently(machine):
    result = capture(machine, SAMPLE, "ring")
    assert "ring: noise is not checked: it changes too much with the rounding" in result.stderr, result
    record(machine)
    assert gate(machine, fault="source_misread=sin(=>1.0000003f * sin(").status == APPROVED
    assert len(gate(machine, fault="source_misread=sin(=>1.001f * sin(").ids("fail")) == 2


def test_the_command_is_run_again_without_harm_and_with_its_variables(machine):
    (machine.folder / "logs").mkdir()
    machine.write("logs/settings", "add")
    script = f'[ "$MODEL" = m ] && echo x >> logs/ledger && {SAMPLE} $(cat ../{machine.folder.name}/logs/settings)'
    machine.variables |= {"MODEL": "m", "MY_TOKEN": "t0p"}
    assert "and the command" in capture(machine, "sh", "-c", script, options=()).stderr
    assert "t0p" not in (machine.folder / "cases/app/application.toml").read_text()
    del machine.variables["MODEL"]
    assert machine.run("--cases", "cases", only="user/*/command").user_outcomes == {"app/application/command": "pass"}
    assert (machine.folder / "logs/ledger").read_text() == "x\n"

    shutil.rmtree(machine.folder / "cases")
    result = capture(machine, "sh", "-c", f"{SAMPLE} add >> {machine.folder}/logs/ledger", options=())
    assert "the command itself: it writes to" in result.stderr and set(cases_in(machine)) == {"add"}, result


def test_outputs_that_do_not_repeat_never_block(machine):
    result = capture(machine, SAMPLE, "unsteady")
    assert "address: place is not checked: it differs from replay to replay" in result.stderr, result
    record(machine)
    assert (
        gate(machine, fault="source_misread=value = get_global_id(0)=>value = 11 - get_global_id(0)").status == APPROVED
    )
    for fault in "] = value=>] = value + 1", "= 42=>= 43", "placed[value]=>placed[11 - value]":
        assert gate(machine, fault=f"source_misread={fault}").status == BLOCKED


def test_an_output_that_depends_on_luck_in_local_memory_is_not_checked(machine):
    machine.variables["CLGATE_REAL_DRIVER"] = "libpocl.so.2"
    result = capture(machine, SAMPLE, "stale")
    assert "stale: out is not checked" in result.stderr and "race: out is not checked" in result.stderr, result


def test_source_and_data_stay_with_their_owner(machine):
    assert capture(machine, SAMPLE, "add", options=(), umask=0o022).status == 0
    assert not [file for file in (machine.folder / "cases").glob("**/*") if file.stat().st_mode & 0o077]
    assert (machine.folder / "cases").stat().st_mode & 0o777 == 0o700
    baseline = machine.accepted("--cases", "cases", "--record", only="user/*", umask=0o022)
    assert {file.stat().st_mode & 0o777 for file in (baseline / "recorded-outputs").iterdir()} == {0o600}
    for fault, secret in ("+= more=>= 987654", "98765"), ("+= more=>+= undeclared_rate", "undeclared_rate"):
        result = gate(machine, fault=f"source_misread={fault}")
        assert result.status == BLOCKED and secret not in result.stdout + result.stderr, result
        holders = [file.name for file in result.out.iterdir() if file.is_file() and secret in file.read_text()]
        assert holders == [".private.log"]


def test_bad_usage_loses_nothing(machine):
    for command, cause in [([], "no program follows"), (["./gone"], "cannot start ./gone"), (["true"], "launched no")]:
        result = capture(machine, *command)
        assert result.status == NO_VERDICT and cause in result.stderr, result
        assert not (machine.folder / "cases").exists()
    (machine.folder / "cases/app").mkdir(parents=True)
    result = capture(machine, "touch", "ran")
    assert "is there already" in result.stderr and not (machine.folder / "ran").exists(), result


def test_the_program_gets_its_arguments_and_input_as_they_are(machine):
    words = "[a,b]", "{}", "", "--", "--out"
    script = f'printf "%s|" "$@"; cat; {SAMPLE} add'
    with open(machine.write("input", "text\n")) as given:
        result = capture(machine, "sh", "-c", script, "sh", *words, options=(), stdin=given)
    assert result.stdout == "|".join(words) + "|text\nadd 60\n", result
    assert "the command itself: it read its standard input" in result.stderr and set(cases_in(machine)) == {"add"}


def test_a_number_that_was_once_a_buffers_handle_is_a_number(machine):
    result = capture(machine, SAMPLE, "released")
    assert result.status == 0 and "1 kept" in result.stderr, result
    assert arguments_of(cases_in(machine)["rebase"])["base"]["scalar"] == "ulong"


def test_results_behind_a_link_are_not_written_again(machine):
    (machine.folder / "disk").mkdir()
    (machine.folder / "job").mkdir()
    (machine.folder / "job/results").symlink_to("../disk")
    job = "sh", "-c", f"{SAMPLE} add >> results/out"
    assert machine.execute("env", "-C", "job", machine.program, "capture", "--out", "../cases", "--", *job).status == 0
    assert machine.run("--cases", "cases", "--record", only="user/*").status == APPROVED
    assert len((machine.folder / "disk/out").read_text().splitlines()) == 1
