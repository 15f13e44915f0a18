#!/usr/bin/env python3
"""Analyzes a generated sacct export of 5 million rows, and one a tenth as long, in a 2 GB heap, and checks both."""
import json
import math
import sys
import tempfile
from pathlib import Path

from harness import check, headroom

ROWS = 5_000_000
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


small, large = measure(ROWS // 10), measure(ROWS)
print(f"ten times the rows take {large.wall / small.wall:.1f} times as long")
sys.exit(large.wall > MOST_RATIO * small.wall)
