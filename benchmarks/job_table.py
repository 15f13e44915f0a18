#!/usr/bin/env python3
"""Times ingest, analyze and assess on a large job table, beside DuckDB and plain Spark SQL, and checks each result."""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from harness import ROOT, check, headroom, ingest_and_analyze, plain_spark, timed, untuned_headroom

SHARED_FIELDS = ["jobs_analyzed", "gpu_efficiency_score"]
MOST_ANALYZE_RATIO = 10
MOST_ASSESS_RATIO = 15
LONGEST_SINGLE_TASK_SECONDS = 1


def longest_single_task_stage(events: Path) -> float:
    """Returns the seconds of the longest stage that had one task, from a folder with Spark's event log."""
    lines = [line for log in events.iterdir() for line in log.read_text().splitlines()]
    stages = [json.loads(line)["Stage Info"] for line in lines if '"SparkListenerStageCompleted"' in line]
    if not stages:
        sys.exit(f"{events} shows no stage")
    single = [stage["Completion Time"] - stage["Submission Time"] for stage in stages if stage["Number of Tasks"] == 1]
    return max(single, default=0) / 1000


def against_duckdb(trace: Path, program: str, work: Path) -> bool:
    """Runs one round, and returns whether it met the aims."""
    ours, result = ingest_and_analyze("job-table", trace, work)
    check(result, trace)
    duckdb = timed(program, "-json", "-f", ROOT / "benchmarks" / "job-table-duckdb.sql", folder=trace)
    check(json.loads(duckdb.output)[0], trace, SHARED_FIELDS)
    (trace / "duckdb.parquet").unlink()
    print(f"DuckDB {duckdb}\ningest + analyze {ours}: {ours.wall / duckdb.wall:.1f} times", flush=True)

    events, report = Path(tempfile.mkdtemp(dir=work)), work / "report"
    logging = f"-Dspark.eventLog.enabled=true -Dspark.eventLog.dir={events}"
    assess = headroom("assess", "--input", work / "store", "--output", report, java=logging)
    check(json.loads((report / "assessment.json").read_text())["ace"], trace)
    with (report / "job-scores.csv").open("rb") as table:
        if (rows := sum(1 for _ in table) - 1) != result["jobs_submitted"]:
            sys.exit(f"job-scores.csv has {rows} rows for {result['jobs_submitted']} jobs")
    shutil.rmtree(report)
    single = longest_single_task_stage(events)
    print(f"assess {assess}: {assess.wall / duckdb.wall:.1f} times; longest one-task stage {single:.2f} s", flush=True)
    return (
        ours.wall < MOST_ANALYZE_RATIO * duckdb.wall
        and assess.wall <= MOST_ASSESS_RATIO * duckdb.wall
        and single <= LONGEST_SINGLE_TASK_SECONDS
    )


def against_spark_sql(trace: Path, work: Path) -> None:
    ours, result = ingest_and_analyze("job-table", trace, work, untuned_headroom)
    check(result, trace)
    spark = plain_spark(ROOT / "benchmarks" / "job-table-spark.sql", work, trace)
    check(json.loads(spark.output), trace, SHARED_FIELDS)
    shutil.rmtree(work / "warehouse")
    print(f"with the same Java options: Spark SQL {spark}, Headroom {ours}: {ours.wall / spark.wall:.2f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["duckdb", "spark-sql"])
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--duckdb", default="duckdb", help="the program, such as conda-forge's duckdb-cli")
    parser.add_argument("--rounds", type=int, default=3, help="how often the two take turns")
    parser.add_argument("--trace", type=Path, help="a job table that was generated before, in place of a new one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        trace = (options.trace or work / "trace").resolve()
        if not options.trace:
            headroom("generate", "--source", "job-table", "--jobs", options.rows, "--output", trace)
        if options.peer == "duckdb":
            met = [against_duckdb(trace, options.duckdb, work) for _ in range(options.rounds)]
            sys.exit(None if 2 * sum(met) > len(met) else "most rounds missed an aim")
        for _ in range(options.rounds):
            against_spark_sql(trace, work)


if __name__ == "__main__":
    main()
