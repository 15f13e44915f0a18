#!/usr/bin/env python3
"""Times a store of 128 GPUs' telemetry: an append or idle on a long and a short one, or SQL on one host and day."""

import argparse
import json
import math
import random
import shutil
import sys
import tempfile
import time
from operator import add
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness import ROOT, Timing, headroom, timed

HOUR, DAY = 3600, 86400
LAST_MIDNIGHT = 1_798_761_600  # 2027-01-01
HOSTS = [f"g{number:02}" for number in range(16)]
LANES = [range(4), range(4, 6), range(6, 7), range(7, 8)]  # The GPUs of a host that jobs take together.
MOST_APPEND_RATIO = 1.3
MOST_IDLE_RATIO = 1.3


class Job(NamedTuple):
    id: int
    host: str
    gpus: range
    start: int
    end: int
    percent: int


def schedule(days: int) -> list[Job]:
    """About 100 jobs a day, back to back. The last days are the same whatever the length."""
    jobs = []
    for lane, (host, gpus) in enumerate((host, gpus) for host in HOSTS for gpus in LANES):
        draw, end, first = random.Random(lane), LAST_MIDNIGHT, LAST_MIDNIGHT - days * DAY
        while end > first:
            start = max(first, end - HOUR * math.ceil(draw.expovariate(1 / 14.5)))
            jobs.append(Job(end // HOUR * 100 + lane, host, gpus, start, end, draw.randint(20, 80)))
            end = start
    return jobs


def stamp(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))


def export(folder: Path, jobs: list[Job], since: int, until: int, step: int) -> None:
    """What sacct and Prometheus would give for the period at its end. A job's values average its percent each hour."""
    folder.mkdir()
    jobs = [job for job in jobs if job.start < until and job.end > since]
    with (folder / "sacct.txt").open("w") as out:
        out.write("JobID|JobIDRaw|User|State|Submit|Start|End|ElapsedRaw|NodeList|AllocTRES\n")
        for job in jobs:
            state, end = ("COMPLETED", stamp(job.end)) if job.end <= until else ("RUNNING", "Unknown")
            out.write(
                f"{job.id}|{job.id}|u{job.id % 37}|{state}|{stamp(job.start)}|{stamp(job.start)}|{end}|"
                f"{min(job.end, until) - job.start}|{job.host}|gres/gpu={len(job.gpus)},node=1\n"
            )
    draw = random.Random(1)
    noise = [sign * size for size in draw.choices(range(20), k=DAY // step // 2) for sign in (1, -1)]
    values = {percent: [f'{percent + offset}"]' for offset in noise] for percent in range(20, 81)}
    values[0] = ['0"]'] * len(noise)
    for midnight in range(since, until, DAY):
        times = [f'[{moment},"' for moment in range(midnight, midnight + DAY, step)]
        series = []
        for job in (job for job in jobs if job.start < midnight + DAY and job.end > midnight):
            part = slice(max(0, job.start - midnight) // step, (job.end - midnight) // step)
            pairs = ",".join(map(add, times[part], values[job.percent][part]))
            for gpu in job.gpus:
                labels = {
                    "__name__": "DCGM_FI_DEV_GPU_UTIL",
                    "Hostname": job.host,
                    "gpu": str(gpu),
                    "hpc_job": str(job.id),
                }
                series.append(f'{{"metric":{json.dumps(labels)},"values":[{pairs}]}}')
        (folder / f"dcgm-{midnight}.json").write_text(
            f'{{"status":"success","data":{{"resultType":"matrix","result":[{",".join(series)}]}}}}'
        )


def ingest(folder: Path, store: Path, *flags: str) -> Timing:
    return headroom("ingest", "--input", folder, "--output", store, "--zone", "UTC", *flags)


def build(work: Path, days: int, until: int, step: int) -> Path:
    export(work / "raw", schedule(days), LAST_MIDNIGHT - days * DAY, until, step)
    ingest(work / "raw", work / f"store-{days}")
    shutil.rmtree(work / "raw")
    return work / f"store-{days}"


def append(work: Path, days: int, step: int, pairs: int) -> bool:
    stores = [build(work, length + 1, LAST_MIDNIGHT - DAY, step) for length in (10, days)]
    export(work / "day", schedule(days + 1), LAST_MIDNIGHT - DAY, LAST_MIDNIGHT, step)
    ratios = []
    for _ in range(pairs):
        timings = []
        for store in stores:
            shutil.rmtree(work / "copy", ignore_errors=True)
            timings.append(ingest(work / "day", shutil.copytree(store, work / "copy"), "--append"))
        print(f"a day appended to 10 days: {timings[0]}; to {days} days: {timings[1]}", flush=True)
        ratios.append(timings[1].cpu / timings[0].cpu)

    headroom("analyze", "--input", work / "copy", "--output", work / "result.json")
    found = json.loads((work / "result.json").read_text())["gpu_hours_used"]
    jobs = schedule(days + 1)
    true = sum(len(job.gpus) * (job.end - job.start) / HOUR * job.percent / 100 for job in jobs)
    if not math.isclose(found, true, rel_tol=1e-7):
        sys.exit(f"gpu_hours_used is {found} after the append, but the true answer is {true}")
    print(f"{len(jobs):,} jobs, a sample every {step} s: {median(ratios):.2f} times the CPU")
    return median(ratios) <= MOST_APPEND_RATIO


def idle(work: Path, days: int, step: int, pairs: int) -> bool:
    """The jobs that run on the first four hosts at the end have never worked."""
    until = LAST_MIDNIGHT - DAY
    stores = [work / f"store-{length}" for length in (10, days)]
    for length, store in zip((10, days), stores):
        jobs = [
            job._replace(percent=0) if job.host in HOSTS[:4] and job.start < until < job.end else job
            for job in schedule(length + 1)
        ]
        export(work / "raw", jobs, until - length * DAY, until, step)
        ingest(work / "raw", store)
        shutil.rmtree(work / "raw")
    true = {
        str(job.id): (until - job.start) / HOUR for job in jobs if job.percent == 0 and until - job.start >= 2 * HOUR
    }
    ratios = []
    for _ in range(pairs):
        timings = [headroom("idle", "--input", store, "--output", "-") for store in stores]
        for timing in timings:
            found = {job["job_id"]: job["idle_hours"] for job in json.loads(timing.output)["jobs"]}
            if found != true or not true:
                sys.exit(f"the idle jobs are {found}, but the true answer is {true}")
        print(f"idle on 10 days: {timings[0]}; on {days} days: {timings[1]}", flush=True)
        ratios.append(timings[1].cpu / timings[0].cpu)
    print(f"{len(jobs):,} jobs, {len(true)} idle, a sample every {step} s: {median(ratios):.2f} times the CPU")
    return median(ratios) <= MOST_IDLE_RATIO


def sql(work: Path, days: int, step: int, pairs: int) -> bool:
    store = build(work, days, LAST_MIDNIGHT, step)
    everything = "select count(*), avg(value) from samples"
    since, until = (f"timestamp'{stamp(LAST_MIDNIGHT - back * DAY)}Z'" for back in (2, 1))
    one_day = f"{everything} where host = 'g07' and time >= {since} and time < {until}"
    queries = [everything, one_day]
    target = ROOT / "spark-app" / "target"
    classpath = f"{work}:{target}/headroom.jar:{target}/spark/*"
    timed("javac", "-proc:none", "-cp", classpath, "-d", work, ROOT / "benchmarks" / "TimedSql.java")
    # The first turn warms Spark up.
    output = timed(
        "java", f"@{ROOT}/bin/jvm.options", "-cp", classpath, "TimedSql", store, *queries * (pairs + 1), folder=work
    ).output
    rows = [line.split() for line in output.splitlines()]
    counts = [int(count) for _, count in rows[:2]]
    if counts != [128 * days * DAY // step, 8 * DAY // step]:
        sys.exit(f"the queries found {counts} samples")
    full, filtered = (median(float(seconds) for seconds, _ in rows[2 + i :: 2]) for i in range(2))
    print(f"all {counts[0]:,} samples: {full:.2f} s; by host and time: {filtered:.2f} s")
    return filtered <= max(full / 10, 0.5)


def main() -> None:
    cases = {"append": (append, 365, 300, 3), "idle": (idle, 200, 300, 3), "sql": (sql, 100, 60, 7)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=cases)
    parser.add_argument("--days", type=int, help="in the store: 365 for append, 200 for idle, 100 for sql")
    parser.add_argument("--step", type=int, help="seconds between samples: 300 for append and idle, 60 for sql")
    parser.add_argument("--pairs", type=int, help="how often the two take turns: 3 for append and idle, 7 for sql")
    options = parser.parse_args()
    run, days, step, pairs = cases[options.case]
    with tempfile.TemporaryDirectory() as work:
        sys.exit(not run(Path(work), options.days or days, options.step or step, options.pairs or pairs))


if __name__ == "__main__":
    main()
