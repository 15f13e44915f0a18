#!/usr/bin/env python3
"""Times the three-job example beside a trivial job on a default Spark, in turn, and gives the median ratio."""
import statistics
import tempfile
from pathlib import Path

from harness import ROOT, headroom, plain_spark

PAIRS = 3

with tempfile.TemporaryDirectory() as scratch:
    work = Path(scratch)
    trivial = work / "trivial.sql"
    trivial.write_text("SELECT count(*) FROM range(10)")
    headroom("--version")
    ratios = []
    for _ in range(PAIRS):
        ours = headroom("analyze", "--input", ROOT / "datasets/samples/jobs.csv", "--output", work / "result.json")
        spark = plain_spark(trivial, work)
        ratios.append(ours.wall / spark.wall)
        print(f"Headroom {ours}, trivial Spark job {spark}", flush=True)
    print(f"Headroom takes {statistics.median(ratios):.2f} times as long")
