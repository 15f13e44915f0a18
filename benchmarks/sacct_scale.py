#!/usr/bin/env python3
"""Analyzes a generated sacct export of 5 million rows, and one a tenth as long, in a 2 GB heap, and checks both."""
import argparse
import json
import math
import sys
import tempfile
from pathlib import Path

from harness import check, headroom

ROWS_PER_JOB = 2.9  # A job's row and its steps; the true mean is a little higher.
MOST_RATIO = 12


def measure(least_rows):
    with tempfile.TemporaryDirectory() as scratch:
        trace, result = Path(scratch, "trace"), Path(scratch, "result.json")
        headroom("generate", "--source", "sacct", "--jobs", math.ceil(least_rows / ROWS_PER_JOB), "--output", trace)
        with (trace / "sacct.txt").open("rb") as lines:
            rows = sum(1 for _ in lines) - 1
        timing = headroom("analyze", "--input", trace / "sacct.txt", "--output", result, heap="2g")
        check(json.loads(result.read_text()), trace)
        print(f"{rows:,} rows: {timing}", flush=True)
        return timing


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rows", type=int, default=5_000_000, help="of the longer export")
most_rows = parser.parse_args().rows
small, large = measure(most_rows // 10), measure(most_rows)
print(f"ten times the rows take {large.wall / small.wall:.1f} times as long")
sys.exit(large.wall > MOST_RATIO * small.wall)
