#!/usr/bin/env python3
"""Measures what `clgate capture` costs for a program, beside the program's own time with empty caches.

    bench/capture_cost.py build/bin/clgate [--repeats N] -- COMMAND...

The program's time under capture ends where clgate reports its exit. The whole capture also has the replays.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    alone: float
    watched: float
    whole: float
    megabytes: float


def measure(clgate: Path, command: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        begun = time.monotonic()
        environment = os.environ | {"XDG_CACHE_HOME": name}
        subprocess.run(command, env=environment, check=True, capture_output=True)
        alone = time.monotonic() - begun

        cases = Path(name) / "cases"
        begun = time.monotonic()
        capture = [str(clgate), "capture", "--out", str(cases), "--", *command]
        with subprocess.Popen(capture, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            reports = [time.monotonic() - begun for line in process.stderr or () if line.startswith("clgate: ")]
        whole = time.monotonic() - begun
        if process.returncode != 0:
            sys.exit("the capture failed")
        size = sum(file.stat().st_size for file in cases.rglob("*") if file.is_file())
    return Cost(alone, reports[0], whole, size / (1 << 20))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clgate", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("command", nargs="+")
    options = parser.parse_args()
    costs = [measure(options.clgate.resolve(), options.command) for _ in range(options.repeats)]
    cost = Cost(*(statistics.median(column) for column in zip(*costs, strict=True)))
    print(f"alone: {cost.alone:.1f} s")
    print(f"under capture: {cost.watched / cost.alone:.2f} times as long")
    print(f"with the replays: {cost.whole / cost.alone:.1f} times as long")
    print(f"folder: {cost.megabytes:.1f} MB")


if __name__ == "__main__":
    main()
