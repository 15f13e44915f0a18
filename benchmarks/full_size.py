#!/usr/bin/env python3
"""Checks that generated traces of the public releases' size give their true answers, and exits 1 if one does not."""
import argparse
import json
import tempfile
from pathlib import Path

from harness import check, headroom, ingest_and_analyze


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", default=["mit-supercloud", "helios", "alibaba-pai"])
    parser.add_argument("--work", help="a folder with 4 GB free (default: the temporary folder)")
    options = parser.parse_args()
    for source in options.sources:
        with tempfile.TemporaryDirectory(dir=options.work) as folder:
            trace = Path(folder) / "trace"
            generating = headroom("generate", "--source", source, "--scale", 1, "--output", trace)
            timing, result = ingest_and_analyze(source, trace, Path(folder))
            check(result, trace)
            generated = json.loads((trace / "truth.json").read_text())["generated"]
            megabytes = sum((trace / name).stat().st_size for name in generated["files"]) / 1e6
            print(f"{source}: {generated['jobs']:,} jobs, {megabytes:,.0f} MB; generate {generating}; "
                  f"ingest and analyze {timing}; every field is true", flush=True)


if __name__ == "__main__":
    main()
