#!/usr/bin/env python3
"""Measures a user's case with 256 MB of data, and with a tenth of that, on the first device listed.

    bench/user_case_size.py build/bin/clgate

The data is one buffer's input and its expected output, in two .npy files. Memory is the worker's peak resident
size, less that of a tiny case. A CPU driver keeps its copy of the buffer in the worker, so that is taken off too.
Exits with 1 where memory reaches four times the data, or time grows half again as fast as the data.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

MEGABYTE = 1 << 20
KERNEL = "kernel void twice(global float* data) { data[get_global_id(0)] *= 2; }\n"
CASE = """source = "twice.cl"
kernel = "twice"
global = [{count}]
[[arg]]
buffer = "float"
file = "in.npy"
expect_file = "out.npy"
ulp = 1
"""
# In a process of its own, since a child's peak starts at its parent's.
WRITE_DATA = """import sys, numpy
values = numpy.random.default_rng(1).random(int(sys.argv[1]), dtype="f4")
numpy.save("in.npy", values)
# One step off, so that every value takes the slow comparison.
numpy.save("out.npy", numpy.nextafter(2 * values, numpy.float32(9)))
"""


class Cost(NamedTuple):
    peak_bytes: int
    seconds: float


def measure(clgate: Path, device: str, data_bytes: int) -> Cost:
    count = data_bytes // 8 // 256 * 256
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "twice.cl").write_text(KERNEL)
        (folder / "twice.toml").write_text(CASE.format(count=count))
        subprocess.run([sys.executable, "-c", WRITE_DATA, str(count)], cwd=folder, check=True)
        command = [str(clgate), "run", "--cases", name, "--filter", "user/twice/source", "--device", device]
        process = subprocess.Popen([*command, "--case-timeout", "600", "--out", folder / "run"], stdout=sys.stderr)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit("the run was not approved")
        cases = json.loads((folder / "run/run.json").read_text())["devices"][0]["cases"]
    return Cost(usage.ru_maxrss * 1024, next(case["seconds"] for case in cases if case["id"].startswith("user/")))


def main() -> int:
    clgate = Path(sys.argv[1]).resolve()
    device = json.loads(subprocess.check_output([clgate, "devices", "--json"]))["devices"][0]
    size = 256 * MEGABYTE
    tiny, tenth, whole = (measure(clgate, device["key"], data) for data in (2048, size // 10, size))

    extra = whole.peak_bytes - tiny.peak_bytes
    outside = extra - (size // 2 if device["type"] == "cpu" else 0)
    growth = (whole.seconds - tiny.seconds) / (tenth.seconds - tiny.seconds)
    print(f"{device['name']}, driver {device['driver_version']}")
    print(f"memory: {outside / size:.2f} times the data outside the driver, {extra / size:.2f} with it")
    print(f"time: {tiny.seconds:.2f} s tiny, {tenth.seconds:.2f} s at a tenth, {whole.seconds:.2f} s whole")
    print(f"growth: {growth:.1f} times for 10 times the data")
    return int(outside >= 4 * size or growth >= 15)


if __name__ == "__main__":
    sys.exit(main())
