"""Plants each fault of tests/faulty_driver/reported in a real driver, and shows what the gate then finds.

Usage: runtime_faults.py BUILD DRIVER_LIBRARY [--filter GLOB] [FAULT...]
It needs the tests' faulty driver in BUILD. Whether a finding is about its fault is for the reader to say.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

REPORTED = Path(__file__).resolve().parents[1] / "tests/faulty_driver/reported"


def blocking_findings(options: argparse.Namespace, folder: Path, fault: str) -> list[str]:
    """There is no baseline, as a planted fault does not change the driver's version."""
    environment = {name: value for name, value in os.environ.items() if name != "OCL_ICD_FILENAMES"}
    environment |= {"OCL_ICD_VENDORS": f"{folder}/", "CLGATE_REAL_DRIVER": options.driver, "CLGATE_FAULT": fault}
    out = folder / (fault or "clean")
    command = [options.build / "bin/clgate", "run", "--fail-fast", "--filter", options.filter, "--out", out]
    subprocess.run(command, env=environment, capture_output=True, check=False)
    findings = json.loads((out / "run.json").read_text())["findings"]
    return [f"{it.get('cases', [''])[0]}: {it['cause']}" for it in findings if it["effect"] == "blocked"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda path: Path(path).resolve())
    parser.add_argument("driver")
    parser.add_argument("faults", nargs="*")
    parser.add_argument("--filter", default="*")
    options = parser.parse_intermixed_args()
    sources = "".join(file.read_text() for file in sorted(REPORTED.glob("*.cpp")))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "faulty.icd").write_text(f"{options.build}/tests/libfaulty_driver.so\n")
        if clean := blocking_findings(options, folder, ""):
            parser.exit(2, f"the driver is blocked without a planted fault: {clean[0]}\n")
        for fault in options.faults or re.findall(r"^FAULT\((\w+)\)", sources, re.MULTILINE):
            print(f"{fault:52}{'; '.join(blocking_findings(options, folder, fault)[:2]) or 'MISSED'}", flush=True)


if __name__ == "__main__":
    main()
