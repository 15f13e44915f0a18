#!/usr/bin/env python3
"""Runs HiGHS on the programme that `flex-solve --export-lp` writes, beside Headroom's own solver.

HiGHS gets one thread, the baseline as its first solution, and 100 times the CPU time of a warm fast solve (at least
60 s). The limit is in CPU time, so a busy machine does not shorten it. The result is a Markdown table.
Exits 3 if either solver's schedule beats the other's bound, which would mean that one of them is wrong.
"""
import argparse
import gzip
import json
import math
import pathlib
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile

ROOT = pathlib.Path(__file__).resolve().parents[2]
TIME_FACTOR = 100
WARM_UP_SOLVES = 5
# Covers reading the file, and the kernel's coarse count of CPU time, by which a process is stopped a little early.
LIMIT_MARGIN = 1.12
# A row of the branch-and-bound log: ... explored%, best bound, best solution, gap ...
PROGRESS = re.compile(r"^.{0,4}\s+\d+\s+\d+\s+\d+\s+[\d.]+%\s+(\S+)\s+(\S+)\s", re.MULTILINE)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("instances", nargs="+", type=pathlib.Path, metavar="INSTANCE")
    parser.add_argument("--highs", default="highs", help="the HiGHS program (default: highs on the PATH)")
    parser.add_argument("--headroom", default=str(ROOT / "bin" / "headroom"), help="the Headroom launcher")
    parser.add_argument("--objective", choices=["sum", "firm"], default="sum")
    parser.add_argument("--effort", choices=["fast", "thorough"], default="fast", help="the effort to report")
    parser.add_argument("--min-seconds", type=int, default=60, help="the least CPU time for HiGHS (default: 60)")
    arguments = parser.parse_args()
    if not shutil.which(arguments.highs):
        parser.error(f"{arguments.highs} not found; install conda-forge's highs, or give --highs")
    for instance in arguments.instances:
        if not instance.is_file():
            parser.error(f"{instance} is not a file")
    return arguments


def flex_solve(arguments, output, *words):
    command = [arguments.headroom, "flex-solve", "--threads", "1", "--objective", arguments.objective]
    run = subprocess.run([*command, "--output", output, *words], capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stderr.strip())
    return [float(seconds) for seconds in re.findall(r"([\d.]+) s of CPU$", run.stdout, re.MULTILINE)]


def run_headroom(arguments, scratch):
    """Returns each instance's copy in scratch, with the CPU seconds of a fast solve in a warm JVM."""
    copies = [shutil.copyfile(file, scratch / f"{index}.json") for index, file in enumerate(arguments.instances)]
    warm_up = [shutil.copyfile(copies[i % len(copies)], scratch / f"warm-{i}.json") for i in range(WARM_UP_SOLVES)]
    seconds = flex_solve(arguments, scratch / "timed", *warm_up, *copies)[WARM_UP_SOLVES:]
    flex_solve(arguments, scratch / "out", "--export-lp", "--effort", arguments.effort, *copies)
    return zip(copies, seconds)


def write_baseline(instance_file, programme, start_file):
    """Gives every variable that is not zero in the baseline; HiGHS takes the others for zero."""
    content = instance_file.read_bytes()
    instance = json.loads(gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content)
    names = set(re.findall(r"\b[xr]_\d+_\d+", programme.read_text()))
    ones = []
    for index, job in enumerate(instance["jobs"]):
        start, duration = int(job["baseline_start"]), int(job["duration"])
        ones += [f"r_{index}_{start}", *(f"x_{index}_{step}" for step in range(start, start + duration))]
    start_file.write_text("=obj= 0\n" + "".join(f"{name} 1\n" for name in ones if name in names))


def run_highs(arguments, programme, start_file, limit):
    """Returns the best value, the bound, and the CPU seconds used."""
    options = programme.with_suffix(".options")
    options.write_text("threads = 1\nmip_rel_gap = 0\n")
    stop = math.ceil(limit * LIMIT_MARGIN)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run(
        [shutil.which(arguments.highs), "--options_file", options, "--read_solution_file", start_file, programme],
        capture_output=True,
        text=True,
        cwd=programme.parent,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (stop, stop)),
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    optimum = re.search(r"(?:Primal bound|Objective value\s*:)\s+(\S+)", run.stdout)
    if run.returncode == 0 and "Optimal" in run.stdout and optimum:
        return float(optimum[1]) + 0.0, float(optimum[1]) + 0.0, seconds
    if run.returncode != -signal.SIGKILL:
        sys.exit(f"HiGHS ended with {run.returncode} and no optimum:\n{run.stdout[-2000:]}{run.stderr}")
    if seconds < limit:
        print(f"warning: HiGHS was stopped after {seconds:.0f} of its {limit} s", file=sys.stderr)
    bound, value = ([("inf", "0")] + PROGRESS.findall(run.stdout))[-1]
    return max(0.0, float(value)), float(bound), seconds


def main():
    arguments = parse_arguments()
    prefix = "firm_" if arguments.objective == "firm" else ""
    contradictions = 0
    with tempfile.TemporaryDirectory() as folder:
        scratch = pathlib.Path(folder)
        timed = run_headroom(arguments, scratch)
        print(f"| Instance | Fast, CPU s | Headroom {arguments.effort} | Its bound | HiGHS, CPU s | HiGHS | Its bound |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        for original, (copy, fast_seconds) in zip(arguments.instances, timed):
            solution = json.loads((scratch / "out" / copy.name).read_text())
            ours, our_bound = solution[prefix + "flexibility"], solution[prefix + "upper_bound"]
            programme = (scratch / "out" / copy.name).with_suffix(".lp")
            write_baseline(copy, programme, scratch / "baseline.sol")
            limit = max(arguments.min_seconds, math.ceil(TIME_FACTOR * fast_seconds))
            theirs, their_bound, seconds = run_highs(arguments, programme, scratch / "baseline.sol", limit)
            name = re.sub(r"(\.json)?(\.gz)?$", "", original.name)
            print(
                f"| {name} | {fast_seconds:.2f} | {ours:,.0f} | {our_bound:,.0f} "
                f"| {seconds:.0f} | {theirs:,.0f} | {their_bound:,.0f} |",
                flush=True,
            )
            tolerance = 1e-5 * max(1.0, our_bound)
            if theirs > our_bound + tolerance or ours > their_bound + tolerance:
                print(f"{name}: a schedule beats a bound", file=sys.stderr)
                contradictions += 1
    return 3 if contradictions else 0


if __name__ == "__main__":
    sys.exit(main())
