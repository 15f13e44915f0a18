"""What the benchmarks share: timing whole commands, and checking results against a generated trace's true answers."""
import json
import math
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
UNTUNED_JAVA = ["java", f"@{ROOT}/bin/jvm.options", "-Xmx3g"]
NOT_RESULT_FIELDS = {"format_version", "synthetic", "generated", "published_recipe"}


class Timing(NamedTuple):
    wall: float
    cpu: float
    output: str = ""

    def __add__(self, other):
        return Timing(self.wall + other.wall, self.cpu + other.cpu)

    def __str__(self):
        return f"{self.wall:.1f} s ({self.cpu:.1f} s CPU)"


def timed(*command, folder=None, timeout=None, **environment):
    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    wall_before, cpu_before = time.monotonic(), cpu()
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True, timeout=timeout,
                          env={**os.environ, "SPARK_LOCAL_IP": "127.0.0.1", **environment})
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
    return Timing(time.monotonic() - wall_before, cpu() - cpu_before, done.stdout)


def headroom(*arguments, heap="3g", timeout=None, java=""):
    return timed(ROOT / "bin" / "headroom", *arguments, timeout=timeout, HEADROOM_JAVA_OPTS=f"-Xmx{heap} {java}")


def untuned_headroom(*arguments: object) -> Timing:
    """Runs Headroom with the Java options that plain_spark has, and none of the launcher's."""
    target = ROOT / "spark-app" / "target"
    return timed(*UNTUNED_JAVA, "-cp", f"{target}/headroom.jar:{target}/spark/*", "dev.headroom.cli.Main", *arguments)


def ingest_and_analyze(source, trace, work, run=headroom):
    """Gives the time of the two commands, and the result."""
    store, result = work / "store", work / "result.json"
    timing = run("ingest", "--source", source, "--input", trace, "--output", store, "--overwrite")
    timing += run("analyze", "--input", store, "--output", result)
    return timing, json.loads(result.read_text())


def plain_spark(script, work, folder=None):
    """Runs a file of SQL on the Spark that bin/headroom embeds, with Spark's and Java's defaults and a heap of 3 GB."""
    classpath = f"{work}:{ROOT}/spark-app/target/spark/*"
    if not (work / "PlainSpark.class").exists():
        timed("javac", "-proc:none", "-cp", classpath, "-d", work, ROOT / "benchmarks" / "PlainSpark.java")
    return timed(*UNTUNED_JAVA, f"-Dspark.sql.warehouse.dir={work}/warehouse",
                 "-cp", classpath, "PlainSpark", script, folder=folder or work)


def check(result, trace, fields=None):
    """Exits unless the result has the trace's true answers. Stored samples are rounded to 0.000001."""
    truth = json.loads((trace / "truth.json").read_text())
    for field in fields or sorted(truth.keys() - NOT_RESULT_FIELDS):
        true, found = truth[field], result.get(field, "missing")
        close = isinstance(true, float) and isinstance(found, (int, float)) and math.isclose(true, found, rel_tol=1e-7)
        if not close and true != found:
            sys.exit(f"{trace}: {field} is {found}, but the true answer is {true}")
