#!/usr/bin/env python3
"""Runs one tier several times, and says where its time and memory go. Other arguments go to `clgate run`."""

import argparse
import json
import os
import re
import statistics
import struct
import subprocess
import tempfile
import threading
import time
from collections import Counter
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


def watch(gate: int, ended: threading.Event) -> Counter[int]:
    """Gives the peak kilobytes of clgate and of each of its children."""
    peaks: Counter[int] = Counter()
    while not ended.wait(WATCH_SECONDS):
        peaks |= Counter({pid: peak_kilobytes(pid) for pid in [gate, *workers_of(gate)]})
    return peaks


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
        peaks = ThreadPoolExecutor().submit(watch, gate, ended)
        try:
            os.waitid(os.P_PID, gate, os.WEXITED | os.WNOWAIT)
        finally:
            ended.set()
        seconds = time.monotonic() - begun
        parts = {part: count / 1e9 for part, count in zip(PARTS, COUNTERS.unpack(profile.read()), strict=True)}
        parts["supervision and reports"] = own_cpu_seconds(gate)
        _, _, usage = os.wait4(gate, 0)
        printed.seek(0)
        print(printed.read().decode(errors="replace").splitlines()[-1])

    cases = sum(len(device["cases"]) for device in json.loads((out / "run.json").read_text())["devices"])
    log = (out / "clgate.log").read_text()
    large = {int(pid) for pid in re.findall(r"Z worker (\d+) runs .*, (?:with much memory|alone)$", log, re.MULTILINE)}
    gate_memory = peaks.result().pop(gate, 0)
    worker_memory = max((peak for pid, peak in peaks.result().items() if pid not in large), default=0)
    cpu = usage.ru_utime + usage.ru_stime
    ours = parts[PARTS[0]] + parts[PARTS[1]] + parts["supervision and reports"]
    print(f"{cases} cases in {seconds:.1f} s on {len(os.sched_getaffinity(0))} cores; seconds, summed over workers:")
    for part, spent in parts.items():
        print(f"  {part:30}{spent:8.1f}{spent / sum(parts.values()):6.0%}")
    print(f"workers started: {log.count('started: --clgate-worker')}")
    print(f"CPU time outside the driver: {ours:.1f} of {cpu:.1f} s, {ours / cpu:.0%}")
    print(f"peak memory: clgate {gate_memory // MIB} MiB; a worker {worker_memory // MIB} MiB, large cases aside")
    return seconds


def seconds_of(command: list[str | Path]) -> float:
    begun = time.monotonic()
    status = subprocess.run(command, check=False, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode
    if status != 0:
        print(f"{command[0]} ended with the status {status}, so its time may not be that of a whole run")
    return time.monotonic() - begun


def summary(name: str, seconds: list[float]) -> str:
    return f"{name}: median {statistics.median(seconds):.1f} s of {', '.join(f'{each:.1f}' for each in seconds)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--clgate", default="build/bin/clgate")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--out", type=Path, help="keep the runs in this new folder")
    rival = parser.add_mutually_exclusive_group()
    rival.add_argument("--piglit", action="store_true", help="time piglit's cl profile after each run")
    rival.add_argument("--against", metavar="CLGATE", help="time another release after each run")
    options, arguments = parser.parse_known_args()
    ours: list[float] = []
    theirs: list[float] = []
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(options.runs):
            ours.append(measure(options.clgate, arguments, (options.out or Path(scratch)) / f"run{number}"))
            out = Path(scratch, f"other{number}")
            if options.piglit:
                theirs.append(seconds_of(["piglit", "run", "-c", "--timeout", "60", "cl", out]))
            elif options.against:
                theirs.append(seconds_of([options.against, "run", "--out", out, *arguments]))
    print(summary("clgate", ours))
    if theirs:
        print(summary(options.against or "piglit", theirs))
        print(f"ratio of the medians: {statistics.median(ours) / statistics.median(theirs):.2f}")


if __name__ == "__main__":
    main()
