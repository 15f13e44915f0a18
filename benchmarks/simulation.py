#!/usr/bin/env python3
"""Times the replay engine on a million jobs in ten pools and, given a trace, the offer against the flexibility study.

The exit code is 1 if a million jobs take over 5 s, if ten times the jobs take over twelve times as long, or if the
offer takes longer than the study. Options that this script does not know go to both commands.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT, headroom, timed

MOST_SECONDS, MOST_GROWTH = 5, 12


def engine_is_fast() -> bool:
    # The serial collector keeps the whole replay on one core.
    lines = timed(
        "java",
        "-XX:+UseSerialGC",
        "-Xms2g",
        "-cp",
        ROOT / "spark-app/target/headroom.jar",
        ROOT / "benchmarks/ReplaySpeed.java",
    ).output.splitlines()
    print("scheduler  load  100,000 jobs  1,000,000 jobs  ratio")
    fast = bool(lines)
    for scheduler, load, *times in map(str.split, lines):
        tenth, whole = map(float, times)
        print(f"{scheduler:9} {load:>5} {tenth:11.3f} s {whole:13.3f} s {whole / tenth:6.1f}", flush=True)
        fast &= whole <= MOST_SECONDS and whole / tenth <= MOST_GROWTH
    return fast


def offer_is_faster(trace: Path, given: list[str]) -> bool:
    """The study is stopped once it has taken longer than the offer."""
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "store")
        headroom("ingest", "--input", trace, "--output", store)
        options = ["--input", str(store), *given, "--output"]
        offer = headroom("simulate", *options, Path(folder, "offer"))
        print(f"{offer.output}\nsimulate took {offer}", flush=True)
        try:
            study = headroom("flex", *options, Path(folder, "study"), timeout=offer.wall)
        except subprocess.TimeoutExpired as stopped:
            progress = re.findall(r"\d+/\d+", (stopped.stderr or b"").decode(errors="replace"))
            print(f"flex was still running by then; solves done: {progress[-1] if progress else 'unknown'}")
            return True
    print(f"flex took {study}")
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--trace", type=Path)
    options, others = parser.parse_known_args()
    fast = engine_is_fast()
    faster = options.trace is None or offer_is_faster(options.trace, others)
    return int(not (fast and faster))


if __name__ == "__main__":
    sys.exit(main())
