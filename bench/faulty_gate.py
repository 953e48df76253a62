"""What the benchmarks of planted faults share: their options, and a run on the tests' faulty driver."""

import argparse
import json
import os
import subprocess
from pathlib import Path
from typing import Any


def parse_options(description: str, default_filter: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("build", type=lambda path: Path(path).resolve())
    parser.add_argument("driver")
    parser.add_argument("faults", nargs="*")
    parser.add_argument("--filter", default=default_filter)
    return parser.parse_intermixed_args()


def run_gate(options: argparse.Namespace, out: Path, *arguments: str | Path, **variables: str) -> Any:
    """Gives the run. The vendor file goes beside `out`."""
    (out.parent / "faulty.icd").write_text(f"{options.build}/tests/libfaulty_driver.so\n")
    environment = {name: value for name, value in os.environ.items() if name != "OCL_ICD_FILENAMES"}
    environment |= {"OCL_ICD_VENDORS": f"{out.parent}/", "CLGATE_REAL_DRIVER": options.driver, **variables}
    command = [options.build / "bin/clgate", "run", "--filter", options.filter, "--out", out, *arguments]
    subprocess.run(command, env=environment, capture_output=True, check=False)
    return json.loads((out / "run.json").read_text())
