#!/usr/bin/env python3
"""Times ingest followed by analyze on a large job table, beside DuckDB and plain Spark SQL, and checks all three."""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from harness import ROOT, Timing, check, headroom, ingest_and_analyze, plain_spark, timed

SHARED_FIELDS = ["jobs_analyzed", "gpu_efficiency_score"]


def submitted(spark_submit: str, trace: Path, work: Path) -> Timing:
    """The same two commands, with the options that docs/performance.md advises."""
    jar = ROOT / "spark-app" / "target" / "headroom.jar"
    java = f"@{ROOT}/bin/compiler.options -XX:+UseParallelGC"
    submit = [spark_submit, "--master", "local[*]", "--driver-memory", "3g", "--driver-java-options", java, jar]
    store, result = work / "store", work / "result.json"
    timing = timed(*submit, "ingest", "--source", "job-table", "--input", trace, "--output", store, "--overwrite")
    timing += timed(*submit, "analyze", "--input", store, "--output", result)
    check(json.loads(result.read_text()), trace)
    return timing


def compare(trace: Path, duckdb_program: str, spark_submit: str | None, work: Path) -> None:
    ours, result = ingest_and_analyze("job-table", trace, work)
    check(result, trace)
    print(f"Headroom {ours}", flush=True)
    duckdb = timed(duckdb_program, "-json", "-f", ROOT / "benchmarks" / "job-table-duckdb.sql", folder=trace)
    check(json.loads(duckdb.output)[0], trace, SHARED_FIELDS)
    (trace / "duckdb.parquet").unlink()
    print(f"DuckDB {duckdb}; Headroom takes {ours.wall / duckdb.wall:.1f} times as long", flush=True)
    spark = plain_spark(ROOT / "benchmarks" / "job-table-spark.sql", work, trace)
    check(json.loads(spark.output), trace, SHARED_FIELDS)
    shutil.rmtree(work / "warehouse")
    print(f"Spark SQL {spark}; Headroom takes {ours.wall / spark.wall:.2f} times as long", flush=True)
    if spark_submit:
        ours = submitted(spark_submit, trace, work)
        print(f"Headroom by spark-submit {ours}: {ours.wall / spark.wall:.2f} times Spark SQL's time", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--duckdb", default="duckdb", help="the program, such as conda-forge's duckdb-cli")
    parser.add_argument("--spark-submit", help="the program, to time Headroom under it as well")
    parser.add_argument("--rounds", type=int, default=3, help="how often the three take turns")
    parser.add_argument("--trace", type=Path, help="a job table that was generated before, in place of a new one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        trace = (options.trace or work / "trace").resolve()
        if not options.trace:
            headroom("generate", "--source", "job-table", "--jobs", options.rows, "--output", trace)
        for _ in range(options.rounds):
            compare(trace, options.duckdb, options.spark_submit, work)


if __name__ == "__main__":
    main()
