#!/usr/bin/env python3
"""Shows that analyzing a sacct export takes time in proportion to its rows, within a 2 GB heap.

It generates an export of at least --rows rows and one a tenth as long, runs `analyze` on each, checks the figures
against the generator's true answers, and fails if the large one takes more than 12 times as long as the small one.
"""
import argparse
import json
import math
import os
import pathlib
import resource
import subprocess
import sys
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parent.parent
ROWS_PER_JOB = 3.0  # A job's row and its steps; the true mean is a little higher.
MOST_RATIO = 12
CHECKED = ["jobs_submitted", "jobs_analyzed", "gpu_hours_allocated", "gpu_efficiency_score"]


def run(launcher, *arguments):
    """Gives the wall and CPU seconds of one command."""
    cpu = lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    wall_before, cpu_before = time.monotonic(), cpu()
    done = subprocess.run([launcher, *map(str, arguments)], capture_output=True, text=True,
                          env={**os.environ, "HEADROOM_JAVA_OPTS": "-Xmx2g"})
    if done.returncode != 0:
        sys.exit(f"{arguments[0]} failed:\n{done.stderr[-2000:]}")
    return time.monotonic() - wall_before, cpu() - cpu_before


def measure(launcher, folder, least_rows):
    run(launcher, "generate", "--source", "sacct", "--jobs", math.ceil(least_rows / ROWS_PER_JOB), "--output", folder)
    export, result = folder / "sacct.txt", folder / "result.json"
    with export.open("rb") as lines:
        rows = sum(1 for _ in lines) - 1
    if rows < least_rows:
        sys.exit(f"the export has only {rows:,} rows")
    wall, cpu = run(launcher, "analyze", "--input", export, "--output", result)
    found, truth = json.loads(result.read_text()), json.loads((folder / "truth.json").read_text())
    for field in CHECKED:
        if not math.isclose(found[field], truth[field], rel_tol=1e-9):
            sys.exit(f"{field} is {found[field]}, but the true answer is {truth[field]}")
    print(f"{rows:>10,} rows {export.stat().st_size / 1e6:>7,.0f} MB {wall:>7.1f} s wall {cpu:>7.1f} s CPU", flush=True)
    return wall, cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--launcher", default=str(ROOT / "bin" / "headroom"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        small = measure(options.launcher, pathlib.Path(scratch, "small"), options.rows // 10)
        large = measure(options.launcher, pathlib.Path(scratch, "large"), options.rows)
    print(f"ten times the rows: {large[0] / small[0]:.1f} times the wall time, {large[1] / small[1]:.1f} times the CPU time")
    sys.exit(0 if large[0] <= MOST_RATIO * small[0] else 1)


if __name__ == "__main__":
    main()
