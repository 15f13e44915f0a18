#!/usr/bin/env python3
"""Times ingest followed by analyze on a generated Philly, beside plain Spark SQL and DuckDB, and checks all three."""
import argparse
import json
import tempfile
from pathlib import Path
from statistics import median

from harness import ROOT, check, headroom, ingest_and_analyze, plain_spark, timed, untuned_headroom

SHARED_FIELDS = ["jobs_analyzed", "gpu_efficiency_score", "gpu_hours_requested", "gpu_hours_used"]


def compare(order, options, work):
    trace = options.trace.resolve() if options.trace else work / "trace"
    if not options.trace:
        headroom("generate", "--source", "philly", "--scale", options.scale, "--order", order, "--output", trace)
    ours, theirs = [], []
    for _ in range(options.pairs):
        timing, result = ingest_and_analyze("philly", trace, work)
        check(result, trace)
        duckdb = timed(options.duckdb, "-json", "-f", ROOT / "benchmarks" / "philly-duckdb.sql", folder=trace)
        check(json.loads(duckdb.output)[0], trace, SHARED_FIELDS)
        print(f"by {order}: Headroom {timing}, DuckDB {duckdb}", flush=True)
        ours.append(timing.wall)
        theirs.append(duckdb.wall)
    ratio = median(first / second for first, second in zip(ours, theirs))
    print(f"by {order}, medians: Headroom {median(ours):.1f} s, DuckDB {median(theirs):.1f} s, ratio {ratio:.2f}", flush=True)

    if not options.without_spark_sql:
        spark = plain_spark(ROOT / "benchmarks" / "philly-spark.sql", work, trace)
        check(json.loads(spark.output), trace, SHARED_FIELDS)
        untuned, result = ingest_and_analyze("philly", trace, work, untuned_headroom)
        check(result, trace)
        print(f"by {order}, with the same Java options: Spark SQL {spark}, Headroom {untuned}, "
              f"{spark.wall / untuned.wall:.2f} times as fast", flush=True)


def from_archive(options, work):
    packed = work / "packed"
    headroom("generate", "--source", "philly", "--scale", options.scale, "--archive", "--output", packed)
    ours, result = ingest_and_analyze("philly", packed / "trace-data.tar.gz", work)
    check(result, packed)
    print(f"from the archive: Headroom {ours}")


def rejoin(options, work: Path) -> None:
    """Times an append under another join setting, which reads every stored sample again."""
    trace, store = work / "trace", work / "store"
    headroom("generate", "--source", "philly", "--scale", options.scale, "--output", trace)
    first = headroom("ingest", "--input", trace, "--output", store)
    jobs = ROOT / "datasets" / "samples" / "jobs.csv"
    again = headroom("ingest", "--append", "--input", jobs, "--output", store, "--set", "input.idle-utilization=0.02")
    headroom("analyze", "--input", store, "--cluster", "philly", "--output", work / "result.json")
    check(json.loads((work / "result.json").read_text()), trace, SHARED_FIELDS)
    print(f"ingest {first}; joined again from the store {again}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=["machine", "time", "archive"], help="machine, time, archive or rejoin")
    parser.add_argument("--scale", default="1", help="1 is the real trace's size, and needs 8 GB of disk")
    parser.add_argument("--duckdb", default="duckdb", help="the program, such as conda-forge's duckdb-cli")
    parser.add_argument("--pairs", type=int, default=3, help="how often Headroom and DuckDB take turns")
    parser.add_argument("--without-spark-sql", action="store_true", help="leave out the slowest of the three")
    parser.add_argument("--trace", type=Path, help="a trace that was generated before, in the order of the one case")
    options = parser.parse_args()
    for case in options.cases:
        with tempfile.TemporaryDirectory() as work:
            if case == "rejoin":
                rejoin(options, Path(work))
            else:
                from_archive(options, Path(work)) if case == "archive" else compare(case, options, Path(work))


if __name__ == "__main__":
    main()
