"""Runs the built clgate on the faulty driver, which wraps a real CPU driver.

CLGATE_BUILD is the build folder. CLGATE_TEST_DRIVER is the real driver's library, PoCL by default.
With CLGATE_NO_SKIPS set, a test that the machine cannot run fails.
"""

import gzip
import itertools
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLGATE_BUILD", PROJECT / "build"))
REAL_DRIVER = os.environ.get("CLGATE_TEST_DRIVER", "libpocl.so.2")
# Intel's runtime does not load beside Debian 12's libstdc++, and brings its own.
OWN_CXX_RUNTIME = [str(file) for file in Path(REAL_DRIVER).parent.parent.glob("libstdc++.so.6")]
# An OpenCL application, whose arguments name jobs (tests/application).
SAMPLE = BUILD / "tests/sample"
APPROVED, BLOCKED, NO_VERDICT = 0, 1, 2
ONE_CASE = "kernel/index3d/fp32/source"


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",\n".join(map(toml, value)) + "]"
    return repr(value) if isinstance(value, float) else json.dumps(value)


def write_case(file, **keys):
    file.parent.mkdir(exist_ok=True)
    file.write_text("".join(f"{key.rstrip('_')} = {toml(value)}\n" for key, value in keys.items()))


def earlier_runs(out):
    return [gzip.decompress(file.read_bytes()) for file in out.glob("earlier/*/run.json.gz")]


def need(present, what):
    if not present:
        (pytest.fail if os.environ.get("CLGATE_NO_SKIPS") else pytest.skip)(f"needs {what}")


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str
    out: Path = None

    def __repr__(self):
        return f"exit {self.status}\n{self.stderr}{self.stdout}"

    @property
    def last_line(self):
        return (self.stdout or self.stderr).splitlines()[-1]

    @property
    def run(self):
        return json.loads((self.out / "run.json").read_text())

    @property
    def cases(self):
        return {case["id"]: case for case in self.run["devices"][0]["cases"]}

    def ids(self, *outcomes):
        return {case_id for case_id, case in self.cases.items() if case["outcome"] in outcomes}

    @property
    def failures_by_device(self):
        failing = ("fail", "crash", "timeout")
        return [{case["id"] for case in each["cases"] if case["outcome"] in failing} for each in self.run["devices"]]

    @property
    def user_outcomes(self):
        return {key[5:]: case["outcome"] for key, case in self.cases.items() if key.startswith("user/")}

    def findings(self, effect="blocked"):
        return [finding for finding in self.run["findings"] if finding["effect"] == effect]


class Machine:
    """A machine whose only driver is the faulty one."""

    def __init__(self, folder):
        self.folder = folder
        self.program = BUILD / "bin/clgate"
        self.numbers = itertools.count()
        self.vendors = folder / "vendors"
        self.vendors.mkdir()
        (self.vendors / "faulty.icd").write_text(f"{BUILD}/tests/libfaulty_driver.so\n")
        self.variables = {
            "OCL_ICD_VENDORS": f"{self.vendors}/",
            "CLGATE_REAL_DRIVER": REAL_DRIVER,
            "XDG_CACHE_HOME": str(folder / "cache"),
            "LD_PRELOAD": ":".join(OWN_CXX_RUNTIME),
            # A GPU of the machine that runs the tests is not this machine's.
            "CLGATE_SYSTEM_ROOT": str(folder / "root"),
        }

    def environment(self, fault=""):
        inherited = {name: value for name, value in os.environ.items() if name != "OCL_ICD_FILENAMES"}
        return {**inherited, **self.variables, "CLGATE_FAULT": fault}

    def start(self, *command, fault="", **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen(
            [str(word) for word in command], env=self.environment(fault), cwd=self.folder, text=True, **options
        )

    def execute(self, *command, **options):
        process = self.start(*command, **options)
        stdout, stderr = process.communicate()
        return Result(process.returncode, stdout, stderr)

    def clgate(self, *arguments, **options):
        return self.execute(self.program, *arguments, **options)

    def run(self, *arguments, only=None, out=None, **options):
        out = out or self.folder / f"run{next(self.numbers)}"
        result = self.clgate("run", "--out", out, *(["--filter", only] if only else []), *arguments, **options)
        result.out = out
        return result

    def accepted(self, *arguments, only=ONE_CASE, **options):
        """Makes a run, and gives the baseline's folder."""
        result = self.clgate("accept", self.run(*arguments, only=only, **options).out, "--out", "baseline")
        assert result.status == 0, result
        return self.folder / "baseline"

    def schedule(self, letters):
        """Makes a launch fault strike on the launches marked x."""
        self.variables["CLGATE_FAULT_SCHEDULE"] = str(self.write("schedule", letters))

    def write(self, name, text):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.folder / name

    def devices(self):
        return json.loads(self.clgate("devices", "--json").stdout)["devices"]

    def device(self):
        return self.devices()[0]

    def use_khronos_loader(self):
        folder = os.environ.get("CLGATE_TEST_KHRONOS_LOADER")
        need(folder, "Khronos' loader in CLGATE_TEST_KHRONOS_LOADER")
        self.variables["LD_LIBRARY_PATH"] = ":".join(filter(None, [self.variables.get("LD_LIBRARY_PATH"), folder]))

    def need_il(self):
        need(self.device()["capabilities"]["offers"]["il_versions"], "a driver with SPIR-V in CLGATE_TEST_DRIVER")


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)
