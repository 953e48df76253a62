#!/usr/bin/env python3
"""Says how much time some cases add to a tier, from runs with and without them in turn.

Other arguments go to `clgate run`.
"""

import argparse
import statistics
import subprocess
import tempfile
import time


def seconds_without(clgate: str, left_out: list[str], arguments: list[str]) -> float:
    only = f"!({'|'.join(left_out)})" if left_out else "*"
    with tempfile.TemporaryDirectory() as out:
        begun = time.monotonic()
        command = [clgate, "run", "--filter", only, "--out", out, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds = time.monotonic() - begun
    print(f"{seconds:6.1f} s  {(done.stdout or done.stderr).splitlines()[-1]}", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--clgate", default="build/bin/clgate")
    parser.add_argument("--added", action="append", required=True, metavar="GLOB", help="the cases; may be repeated")
    parser.add_argument("--never", action="append", default=[], metavar="GLOB", help="left out of every run")
    parser.add_argument("--pairs", type=int, default=3)
    options, arguments = parser.parse_known_args()
    without, including = [], []
    for _ in range(options.pairs):
        without.append(seconds_without(options.clgate, options.never + options.added, arguments))
        including.append(seconds_without(options.clgate, options.never, arguments))
    less, more = statistics.median(without), statistics.median(including)
    print(
        f"medians: {less:.1f} s without, {more:.1f} s with: {more - less:.1f} s more, {more / less:.3f} times as long"
    )


if __name__ == "__main__":
    main()
