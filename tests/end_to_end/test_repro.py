"""A reproducer fails while its fault is there, and passes on a correct driver."""

import shlex
import shutil

import pytest
from conftest import APPROVED, BLOCKED, NO_VERDICT, ONE_CASE, PROJECT, Machine

FIXED, FAULT, CANNOT_TELL, SEGFAULT = 0, 1, 2, -11
HYPOT = "math/hypot/float/source"
MODF = "math/modf/float/source"
THREADED = "lifetime/threads/own_queues"
# By case: its fault, the reproducer's exit status, and a part of its output.
FAULTS = {
    ONE_CASE: ("wrong_value", FAULT, "[6] is 6.0000004768371582, expected 6"),
    "kernel/blend/source": ("crash=blend", SEGFAULT, ""),
    "kernel/compact/source": ("exit_zero=compact", FAULT, "the driver ended the process"),
    "kernel/search/binary": ("write_past_end=search", FAULT, "[0] is 91, expected 90"),
    "api/clCreateBuffer/size_zero": ("empty_buffer_wrong_code", FAULT, "expected CL_INVALID_BUFFER_SIZE"),
    HYPOT: ("hypot_float4_overflows", FAULT, "expected: is >= "),
    MODF: ("modf_float3_stores_floor_in_local_memory", FAULT, "for the stored result expected"),
    "launch/clone/has_arguments_of_its_own": ("clone_is_the_original", FAULT, "FAULT: 1 wrong"),
    "atomic/atom_inc/long/source": ("atom_inc_of_long_returns_the_new_value", FAULT, "FAULT"),
    "printf/type/uchar/source": ("printf_of_uchar8_is_hexadecimal", FAULT, "no line is 4<128,255,127,"),
    "image/query/3d/read_only/source": ("image_depth_is_the_height", FAULT, "expected: is == "),
}
ALL_FAULTS = ",".join(fault for fault, _, _ in FAULTS.values())


class Reproducer:
    def __init__(self, machine, run, case_id, *arguments, fault):
        self.machine = machine
        self.folder = machine.folder / f"repro {next(machine.numbers)}"
        self.made = machine.clgate("repro", run.out, case_id, "--out", self.folder, *arguments, fault=fault)
        assert self.made.status == 0, self.made
        self.source = (self.folder / "repro.c").read_text()
        self.report = (self.folder / "report.md").read_text()

    def run(self, fault="", old="", new=""):
        """Builds it as a vendor would, perhaps with a change to its text."""
        assert old in self.source
        (self.folder / "repro.c").write_text(self.source.replace(old, new))
        script = 'cd "$0" && cc -Werror repro.c -lOpenCL -lm && exec ./a.out'
        return self.machine.execute("sh", "-c", script, self.folder, fault=fault)


@pytest.fixture(scope="module")
def blocked(tmp_path_factory):
    result = Machine(tmp_path_factory.mktemp("blocked")).run(only=f"@({'|'.join(FAULTS)})", fault=ALL_FAULTS)
    assert result.status == BLOCKED and result.ids("fail", "crash") == set(FAULTS), result
    return result


@pytest.mark.parametrize("case_id", [case_id for case_id in FAULTS if case_id not in (HYPOT, MODF)])
def test_it_fails_only_while_the_fault_is_there(machine, blocked, case_id):
    fault, status, words = FAULTS[case_id]
    repro = Reproducer(machine, blocked, case_id, fault=fault)
    how = "Segmentation fault" if status == SEGFAULT else f"exit status {status}"
    assert repro.made.last_line == f"The fault reproduced ({how})." and words in repro.made.stdout, repro.made
    assert repro.run().status == FIXED and repro.source.count("clEnqueueNDRangeKernel(") <= 1


def test_a_built_in_is_cut_down_and_held_to_its_bound(machine, blocked):
    repro = Reproducer(machine, blocked, HYPOT, fault=FAULTS[HYPOT][0])
    assert FAULTS[HYPOT][2] in repro.made.stdout
    assert repro.source.count("= hypot(a, b);") == 1 and len(repro.source.splitlines()) < 100
    for scale, status in [("(1 + 0x1p-23f)", FIXED), ("(1 + 0x1p-19f)", FAULT)]:
        assert repro.run(old="= hypot(a, b);", new=f"= hypot(a, b) * {scale};").status == status
    device = blocked.run["devices"][0]
    for part in (device["name"], device["driver_version"], "Linux", "Relative Error as ULPs", "## Expected", "hypot("):
        assert part in repro.report


def test_a_module_goes_with_it(machine):
    machine.need_il()
    case_id = "spirv/signed_arithmetic/il"
    repro = Reproducer(machine, machine.run(only=case_id, fault="smod_is_srem"), case_id, fault="smod_is_srem")
    assert "The fault reproduced" in repro.made.last_line and repro.run().status == FIXED
    assert repro.source.count("clEnqueueNDRangeKernel(") == 1
    (repro.folder / "module1.spv").unlink()
    assert repro.run().status == CANNOT_TELL


def test_a_hang_ends_by_itself(machine, blocked):
    """The case is traced anew, so it may fail in another way than it did in the run."""
    repro = Reproducer(machine, blocked, ONE_CASE, "--case-timeout", 3, fault="hang")
    assert "the driver hangs" in repro.made.stdout and "The fault reproduced" in repro.made.last_line
    assert repro.run().status == FIXED


def test_a_fault_that_strikes_once(machine, blocked):
    """A program that knows only the wrong value would pass with any other, so none is written."""
    machine.schedule("x")
    repro = Reproducer(machine, blocked, ONE_CASE, fault="kernel_never_runs")
    assert "The fault did not reproduce (exit status 0)." in repro.made.stdout
    machine.schedule("x")
    result = machine.clgate("repro", blocked.out, MODF, "--out", "r", fault="kernel_never_runs=test_modf_float")
    assert result.status == NO_VERDICT and "did not get the same wrong one again" in result.stdout, result


def test_it_takes_the_only_other_device_and_needs_no_compiler_to_be_written(machine, blocked):
    machine.variables["PATH"] = "/nowhere"
    repro = Reproducer(machine, blocked, "api/clCreateBuffer/size_zero", fault="empty_buffer_wrong_code")
    assert repro.made.last_line == "It was not run: there is no C compiler."
    del machine.variables["PATH"]
    other = repro.run("device_name=Other,empty_buffer_wrong_code")
    assert other.status == FAULT and 'using the only device, "Other"' in other.stdout
    (machine.vendors / "faulty.icd").unlink()
    assert repro.run().status == CANNOT_TELL


def test_bad_input_writes_nothing(machine, blocked):
    assert f"clgate repro {blocked.out} " in blocked.stdout
    (machine.folder / "taken").mkdir()
    mine = machine.write("taken/repro.c", "mine")
    for case_id, out, words in [
        ("math/hypto/float/source", "new", f"the nearest are {HYPOT}"),
        ("process/exit", "new", "did not fail in this run"),
        (HYPOT, "taken", "exists already"),
    ]:
        result = machine.clgate("repro", blocked.out, case_id, "--out", out)
        assert result.status == NO_VERDICT and words in result.stderr, result
    assert mine.read_text() == "mine" and not (machine.folder / "new").exists()


def test_a_threaded_case_gives_the_command_that_reruns_it(machine):
    fault = "kernel_never_runs=stir"
    result = machine.clgate("repro", machine.run(only=THREADED, fault=fault).out, THREADED, "--out", "r", fault=fault)
    assert result.status == NO_VERDICT and "several threads" in result.stdout, result
    assert not (machine.folder / "r/repro.c").exists()
    assert shlex.split(result.last_line) == ["clgate", "run", "--strict", "--filter", THREADED]


# Nothing in it may end a C string or comment, or become a trigraph or a format.
KERNEL = r"""// "quotes" */ ??/ %s%n ünïcode ``` \x
kernel void own(global float3* out, global half* small, float step) {
  const size_t i = get_global_id(0);
  out[i] = (float3)(i + step, NAN, 100);
  vstore_half(step, i, small);
}
"""
CASE = """source = "own.cl"
kernel = "own"
global = [4]
[[arg]]
buffer = "float3"
count = 4
expect = {expect}
ulp = {ulp}
[[arg]]
buffer = "half"
count = 4
expect = [1, 1, 1, 1]
relative = 0.01
[[arg]]
scalar = "float"
value = 1
"""


def own_case(machine, **keys):
    (machine.folder / "my cases").mkdir()
    machine.write("my cases/own.cl", KERNEL)
    machine.write("my cases/it's *.toml", CASE.format(**keys))
    return "user/it's */source"


def test_a_users_case_keeps_its_text_and_tolerances(machine):
    case_id = own_case(machine, expect="[1, nan, 100, 2, nan, 100, 3, nan, 100, 4, nan, 100]", ulp=2)
    fault = "kernel_never_runs=own"
    run = machine.run("--cases", "my cases", only="user/*/source", fault=fault)
    repro = Reproducer(machine, run, case_id, fault=fault)
    assert "The fault reproduced" in repro.made.last_line and repro.source.isascii()
    assert shlex.split(repro.report.splitlines()[-2])[-2:] == ["--cases", str(machine.folder / "my cases")]
    for value, status in [("NAN, 100 + 0x2p-17f", FIXED), ("NAN, 100 + 0x3p-17f", FAULT), ("0, 100", FAULT)]:
        assert repro.run(old="NAN, 100);", new=f"{value});").status == status

    fault = "source_kernel_renamed=own"
    own = machine.run("--cases", "my cases", only="user/*/source")
    run = machine.run("--cases", "my cases", "--baseline", own.out, only="user/*/source", fault=fault)
    repro = Reproducer(machine, run, case_id, fault=fault)
    assert "clCreateKernel returned -46, expected CL_SUCCESS" in repro.made.stdout and repro.run().status == FIXED


def test_a_recorded_case_is_served_after_its_folders_have_moved(machine):
    case_id = own_case(machine, expect='"baseline"', ulp=0)
    old = machine.run("--cases", "my cases", "--record", only="user/*/source")
    assert old.status == APPROVED, old
    fault = "wrong_value=own"
    new = machine.run("--cases", "my cases", "--baseline", old.out, only="user/*/source", fault=fault)
    shutil.rmtree(old.out)
    moved = (machine.folder / "my cases").rename(machine.folder / "moved")
    assert "give their folder to --cases" in machine.clgate("repro", new.out, case_id, "--out", "r").stderr
    assert (
        "has no case" in machine.clgate("repro", new.out, case_id, "--cases", PROJECT / "examples", "--out", "r").stderr
    )
    repro = Reproducer(machine, new, case_id, "--cases", moved, fault=fault)
    assert "[6] is 100.00000762939453, expected 100" in repro.made.stdout and repro.run().status == FIXED
