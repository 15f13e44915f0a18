#!/usr/bin/env python3
"""Times ingest and analyze on generated traces of full size and of a tenth, and checks their true answers."""
import argparse
import tempfile
from pathlib import Path

from harness import check, headroom, ingest_and_analyze


def measure(source, scale):
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        headroom("generate", "--source", source, "--scale", scale, "--output", work / "trace")
        timing, result = ingest_and_analyze(source, work / "trace", work)
        check(result, work / "trace")
        print(f"{source} at scale {scale}: {timing}, every field true", flush=True)
        return timing


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sources", nargs="*", default=["philly", "alibaba-pai", "mit-supercloud", "helios"])
for name in parser.parse_args().sources:
    small, large = measure(name, 0.1), measure(name, 1)
    print(f"{name}: ten times the data takes {large.wall / small.wall:.1f} times as long", flush=True)
