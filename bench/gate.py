#!/usr/bin/env python3
"""Runs one tier, and says where its time and memory go. Other arguments go to `clgate run`."""

import argparse
import json
import os
import struct
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# In the order of fixtures/api/profile.cpp.
PARTS = [
    "process start, ours",
    "host references and checks",
    "process start, in the driver",
    "contexts",
    "builds",
    "kernels",
    "other calls",
]
COUNTERS = struct.Struct(f"{len(PARTS)}q")
MIB = 1024
# Looking more often takes the cores from the run.
WATCH_SECONDS = 0.25


def status_field(pid: int, field: str) -> int:
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:
        return 0
    return next((int(line.split()[1]) for line in lines if line.startswith(field + ":")), 0)


def peak_kilobytes(pid: int) -> int:
    return max(status_field(pid, "VmHWM"), status_field(pid, "VmRSS"))


def workers_of(gate: int) -> list[int]:
    later = (int(name) for name in os.listdir("/proc") if name.isdigit() and int(name) > gate)
    return [pid for pid in later if status_field(pid, "PPid") == gate]


def watch(gate: int, log: Path, ended: threading.Event) -> tuple[int, int]:
    """Gives the peak kilobytes of clgate, and of a worker before the large-buffer cases."""
    own = worker = 0
    large = False
    seen = 0
    while not ended.wait(WATCH_SECONDS):
        own = max(own, peak_kilobytes(gate))
        if log.exists() and not large:
            with log.open("rb") as file:
                file.seek(seen)
                large = b" memory/large/" in file.read()
                seen = file.tell()
        if not large:
            worker = max([worker, *map(peak_kilobytes, workers_of(gate))])
    return own, worker


def own_cpu_seconds(ended: int) -> float:
    user, system = Path(f"/proc/{ended}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure(clgate: str, arguments: list[str], out: Path) -> float:
    with tempfile.NamedTemporaryFile() as profile, tempfile.TemporaryFile() as printed:
        profile.truncate(COUNTERS.size)
        begun = time.monotonic()
        command = [clgate, "run", "--out", str(out), *arguments]
        gate = subprocess.Popen(
            command, env={**os.environ, "CLGATE_PROFILE": profile.name}, stdout=printed, stderr=printed
        ).pid
        ended = threading.Event()
        peaks = ThreadPoolExecutor().submit(watch, gate, out / "clgate.log", ended)
        try:
            os.waitid(os.P_PID, gate, os.WEXITED | os.WNOWAIT)
        finally:
            ended.set()
        seconds = time.monotonic() - begun
        gate_memory, worker_memory = peaks.result()
        parts = {part: count / 1e9 for part, count in zip(PARTS, COUNTERS.unpack(profile.read()), strict=True)}
        parts["supervision and reports"] = own_cpu_seconds(gate)
        _, _, usage = os.wait4(gate, 0)
        printed.seek(0)
        print(printed.read().decode(errors="replace").splitlines()[-1])

    cases = sum(len(device["cases"]) for device in json.loads((out / "run.json").read_text())["devices"])
    cpu = usage.ru_utime + usage.ru_stime
    ours = parts[PARTS[0]] + parts[PARTS[1]] + parts["supervision and reports"]
    print(f"{cases} cases in {seconds:.1f} s on {len(os.sched_getaffinity(0))} cores; seconds, summed over workers:")
    for part, spent in parts.items():
        print(f"  {part:30}{spent:8.1f}{spent / sum(parts.values()):6.0%}")
    print(f"CPU time outside the driver: {ours:.1f} of {cpu:.1f} s, {ours / cpu:.0%}")
    print(f"peak memory: clgate {gate_memory // MIB} MiB; a worker {worker_memory // MIB} MiB, large buffers aside")
    return seconds


def piglit_seconds(out: Path) -> float:
    begun = time.monotonic()
    subprocess.run(["piglit", "run", "-c", "--timeout", "60", "cl", out], check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - begun


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--clgate", default="build/bin/clgate")
    parser.add_argument("--out", type=Path, help="keep the run in this new folder")
    parser.add_argument("--piglit", action="store_true", help="also time piglit's cl profile, and give the ratio")
    options, arguments = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        seconds = measure(options.clgate, arguments, options.out or Path(scratch, "run"))
        if options.piglit:
            theirs = piglit_seconds(Path(scratch, "piglit"))
            print(f"piglit: {theirs:.1f} s; clgate takes {seconds / theirs:.2f} of that")


if __name__ == "__main__":
    main()
