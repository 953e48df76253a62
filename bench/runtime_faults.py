"""Plants each fault of tests/faulty_driver/reported in a real driver, and shows what the gate then finds.

Usage: runtime_faults.py BUILD DRIVER_LIBRARY [--filter GLOB] [FAULT...]
It needs the tests' faulty driver in BUILD. Whether a finding is about its fault is for the reader to say.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from faulty_gate import parse_options, run_gate

REPORTED = Path(__file__).resolve().parents[1] / "tests/faulty_driver/reported"


def blocking_findings(options: argparse.Namespace, folder: Path, fault: str) -> list[str]:
    """There is no baseline, as a planted fault does not change the driver's version."""
    findings = run_gate(options, folder / (fault or "clean"), "--fail-fast", CLGATE_FAULT=fault)["findings"]
    return [f"{it.get('cases', [''])[0]}: {it['cause']}" for it in findings if it["effect"] == "blocked"]


def main() -> None:
    options = parse_options(__doc__, "*")
    sources = "".join(file.read_text() for file in sorted(REPORTED.glob("*.cpp")))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if clean := blocking_findings(options, folder, ""):
            sys.exit(f"the driver is blocked without a planted fault: {clean[0]}")
        for fault in options.faults or re.findall(r"^FAULT\((\w+)\)", sources, re.MULTILINE):
            print(f"{fault:52}{'; '.join(blocking_findings(options, folder, fault)[:2]) or 'MISSED'}", flush=True)


if __name__ == "__main__":
    main()
