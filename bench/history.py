#!/usr/bin/env python3
"""Times `clgate history` on a year of copies of a real run, beside `gzip --test` on the same files.

    bench/history.py build/bin/clgate RUN [--runs 365]

The copies are compressed, as under earlier/. Each has a date of its own, and the driver's version changes every 90
days. Needs GNU time, for the peak memory.
"""

import argparse
import datetime
import gzip
import json
import os
import tempfile
from pathlib import Path

from fleet import measure

FIRST_NIGHT = datetime.datetime(2026, 1, 1)


def write_nights(source: Path, count: int, folder: Path) -> list[Path]:
    run = json.loads(source.read_text())
    run["started"] = "STARTED"
    for device in run["devices"]:
        device["driver_version"] = "VERSION_OF_DRIVER"
    text = json.dumps(run, indent=1)
    files = [folder / f"{number}.json.gz" for number in range(count)]
    for number, file in enumerate(files):
        started = f"{FIRST_NIGHT + datetime.timedelta(days=number):%FT%TZ}"
        night = text.replace("STARTED", started, 1).replace("VERSION_OF_DRIVER", str(1 + number // 90))
        file.write_bytes(gzip.compress(night.encode(), compresslevel=4))
    packed = files[0].stat().st_size
    print(f"a run: {len(text) / 2**20:.1f} MB, {packed / 2**20:.2f} MB compressed; {os.cpu_count()} cores")
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("run", type=Path)
    parser.add_argument("--runs", type=int, default=365)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = write_nights(options.run / "run.json" if options.run.is_dir() else options.run, options.runs, folder)
        unpacking = measure(["gzip", "--test", *files], folder)
        cost = measure([options.program, "history", *files, "--out", folder / "out"], folder)
        if len(json.loads((folder / "out/history.json").read_text())["runs"]) != options.runs:
            raise SystemExit("the history lacks runs")
    print(
        f"history, {options.runs} runs: {cost.seconds:.1f} s, {cost.core_seconds:.1f} core-seconds, "
        f"{cost.megabytes:.0f} MB; {cost.seconds / unpacking.seconds:.1f} times as long as gzip --test"
    )


if __name__ == "__main__":
    main()
