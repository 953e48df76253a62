"""Plants each fault of tests/compiler_faults in a real driver, and says whether the gate blocks it.

Usage: compiler_faults.py BUILD DRIVER_LIBRARY [--filter GLOB] [FAULT...]
It needs the tests' faulty driver in BUILD, and the package python3-clang-15.
"""

import collections
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from faulty_gate import parse_options, run_gate

PLANT = ["/usr/bin/python3", "-B", str(Path(__file__).resolve().parents[1] / "tests/compiler_faults/plant.py")]


def catching_cases(run: Any, changed_functions: str) -> list[str]:
    """Those that passed without the fault. A random kernel counts only where the fault changed its own text."""
    found = [finding for finding in run["findings"] if finding["kind"] == "regressed"]
    ids = [case for finding in found for case in finding["cases"] if not case.startswith("random/kernel/1/program/")]
    seeds = {"".join(filter(str.isdigit, name)) for name in changed_functions.split()[1::2]}
    return [case for case in ids if not case.startswith("random/") or case.split("/")[-2] in seeds]


def main() -> None:
    # The time that it takes to plant a fault would count as a slower build.
    options = parse_options(__doc__, "!(speed/*|leak/*)")
    faults = options.faults or subprocess.check_output([*PLANT, "--list"], text=True).split()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run_gate(options, folder / "clean")
        blocked = 0
        for fault in faults:
            log = folder / f"{fault}.log"
            log.touch()
            planting = {"CLGATE_FAULT": f"source_filter={' '.join(PLANT)} {fault}", "PLANT_LOG": str(log)}
            run = run_gate(options, folder / fault, "--baseline", folder / "clean", **planting)
            cases = catching_cases(run, log.read_text())
            blocked += run["verdict"] == "blocked" and bool(cases)
            by_area = collections.Counter(case.split("/")[0] for case in cases)
            changed = len(set(log.read_text().splitlines()))
            print(f"{fault:48}{run['verdict']:10}{changed:4} functions changed; caught by {dict(by_area)}", flush=True)
        print(f"{blocked} of {len(faults)} faults are blocked")


if __name__ == "__main__":
    main()
