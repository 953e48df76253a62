#!/usr/bin/env python3
"""Times `clgate fleet` on N and on 10 N copies of a real run, and `clgate status` on that run.

    bench/fleet.py build/bin/clgate RUN [--runs 1000]

One machine in 50 is blocked. To spare the disk, the runs are hard links to 50 files. clgate parses each link in
full and keeps a machine for each, but reads them from the page cache. Needs GNU time, for the peak memory.
"""

import argparse
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

DISTINCT_FILES = 50


@dataclass
class Cost:
    seconds: float
    core_seconds: float
    megabytes: float


def measure(command: list[str | Path], folder: Path) -> Cost:
    """Through GNU time, as a child of this process would count our memory as its own."""
    figures = folder / "time"
    subprocess.run(["time", "-f", "%e %U %S %M", "-o", figures, *command], stdout=subprocess.DEVNULL, check=False)
    seconds, user, system, kilobytes = map(float, figures.read_text().splitlines()[-1].split())
    return Cost(seconds, user + system, kilobytes / 1024)


def write_originals(source: Path, folder: Path) -> list[Path]:
    run = json.loads(source.read_text())
    if run["verdict"] != "approved":
        raise SystemExit(f"{source} must be an approved run")
    files = [folder / f"{number}.json" for number in range(DISTINCT_FILES)]
    for number, file in enumerate(files):
        run["host"]["name"] = f"node{number:05}"
        if file == files[-1]:
            finding = {"kind": "regressed", "effect": "blocked", "device": run["devices"][0]["key"], "cause": "planted"}
            run.update(verdict="blocked", findings=[finding, *run["findings"]])
        file.write_text(json.dumps(run, indent=1))
    return files


def merge(program: Path, originals: list[Path], count: int, folder: Path) -> Cost:
    runs, out = folder / f"runs{count}", folder / f"out{count}"
    for number in range(count):
        (runs / f"node{number:05}").mkdir(parents=True)
        os.link(originals[number % DISTINCT_FILES], runs / f"node{number:05}/run.json")
    cost = measure([program, "fleet", runs, "--out", out], folder)
    states = json.loads((out / "fleet.json").read_text())["states"]
    blocked = count // DISTINCT_FILES
    if (states["approved"], states["blocked"]) != (count - blocked, blocked):
        raise SystemExit(f"the merge of {count} runs is wrong: {states}")
    print(
        f"fleet, {count} runs: {cost.seconds:.1f} s, {cost.core_seconds:.1f} core-seconds, {cost.megabytes:.0f} MB",
        flush=True,
    )
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("run", type=Path, help="an approved run of the gate tier")
    parser.add_argument("--runs", type=int, default=1000)
    options = parser.parse_args()
    source = options.run / "run.json" if options.run.is_dir() else options.run

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        originals = write_originals(source, folder)
        print(f"a run: {originals[0].stat().st_size / 2**20:.1f} MB; {os.cpu_count()} cores")
        print(f"status: {measure([options.program, 'status', source], folder).seconds:.2f} s")
        few, many = (merge(options.program, originals, count, folder) for count in (options.runs, 10 * options.runs))
    print(
        f"ten times the runs: {many.core_seconds / max(few.core_seconds, 0.01):.1f} times the CPU time, "
        f"{many.megabytes / few.megabytes:.1f} times the memory"
    )


if __name__ == "__main__":
    main()
