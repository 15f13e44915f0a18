#!/usr/bin/env python3
"""Runs hourly rounds of the routine for 16 nodes in one JVM, and checks that nothing grows and nothing is lost."""

import argparse
import os
import subprocess
import sys
import tempfile

from harness import ROOT, headroom, timed

SOURCES = ROOT / "spark-app/src/test/java/dev/headroom/routine"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500, help="besides the missed day (default: 500)")
    rounds = parser.parse_args().rounds
    if rounds < 8:
        parser.error("give at least 8 rounds")
    headroom("--version")  # This builds the jar if it is missing or stale.
    target = ROOT / "spark-app" / "target"
    with tempfile.TemporaryDirectory() as work:
        classpath = f"{work}/classes:{target}/headroom.jar:{target}/spark/*"
        sources = [SOURCES / f"{name}.java" for name in ("Soak", "SimulatedSite", "Kill")]
        timed("javac", "-proc:none", "-cp", classpath, "-d", f"{work}/classes", *sources)
        options = [f"@{ROOT}/bin/jvm.options", f"@{ROOT}/bin/compiler.options", "-Xmx3g", "-XX:+UseParallelGC"]
        options += ["-Djava.security.manager=allow", "-Dlog4j2.configurationFile=headroom/log4j2-quiet.properties"]
        command = ["java", *options, "-cp", classpath, "dev.headroom.routine.Soak", work, str(rounds)]
        done = subprocess.run(command, cwd=work, env={**os.environ, "SPARK_LOCAL_IP": "127.0.0.1"}, check=False)
    sys.exit(done.returncode)


if __name__ == "__main__":
    main()
