#!/usr/bin/env python3
"""Checks that the flexibility study's time grows no faster than its number of horizons.

Runs the paper's study on generated Helios traces of several lengths and the same load. Options that this script does
not know go to `headroom flex`. Start-up would hide faster growth, so it compares the CPU time that each further horizon
adds: the exit code is 1 if that is over 1.25 times as much between the two longest traces as between the two shortest,
or if the runs allow no verdict.
"""
import argparse
import json
import sys
import tempfile
from pathlib import Path

from harness import headroom

ALLOWED_GROWTH = 1.25


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--days", type=int, nargs="+", default=[26, 130, 260])
    parser.add_argument("--scale", type=float, default=0.1, help="the share of the real Helios's jobs a day")
    parser.add_argument("--cluster", default="Saturn")
    options, flex_options = parser.parse_known_args()
    if len(set(options.days)) < 3:
        parser.error("--days needs three lengths or more")

    runs, added = [], []
    print("days     jobs  horizons  wall s  CPU s  CPU s a further horizon")
    for days in sorted(set(options.days)):
        with tempfile.TemporaryDirectory() as folder:
            trace, output = Path(folder, "trace"), Path(folder, "flex")
            headroom("generate", "--source", "helios", "--scale", options.scale, "--days", days, "--output", trace)
            wall, cpu, _ = headroom("flex", "--input", trace / options.cluster, "--preset", "paper",
                                    "--output", output, *flex_options)
            study = json.loads((output / "flex.json").read_text())["studies"][0]
        horizons = study["horizons"]
        if runs and horizons == runs[-1][0]:
            sys.exit(f"{days} days give no further horizon; choose lengths that are further apart")
        if runs:
            added.append((cpu - runs[-1][1]) / (horizons - runs[-1][0]))
        runs.append((horizons, cpu))
        print(f"{days:4} {study['jobs']['studied']:8} {horizons:9} {wall:7.0f} {cpu:6.0f}",
              f"{added[-1]:24.2f}" if added else "", flush=True)
    if added[0] <= 0:
        sys.exit("no verdict: the further horizons took less time than runs vary by; choose longer traces")
    return int(added[-1] > ALLOWED_GROWTH * added[0])


if __name__ == "__main__":
    sys.exit(main())
