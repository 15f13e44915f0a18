"""The Java API's two classes, with their methods in snake case."""

from __future__ import annotations

import copy
import json
from collections.abc import Sequence
from typing import Literal

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from headroom.bridge import InputError, JavaObject, Path, call, java_class
from headroom.results import Record, Result

_MODES = ("create", "append", "overwrite")


class Headroom:
    """The entry point. It is immutable: each option gives a new one."""

    def __init__(self, spark: SparkSession) -> None:
        self._spark = spark
        self._java = java_class(spark, "Headroom").on(spark._jsparkSession)

    def _with(self, java: JavaObject) -> Headroom:
        changed = copy.copy(self)
        changed._java = java
        return changed

    def set(self, key: str, value: object) -> Headroom:
        """Sets a key of docs/settings.md to text, a number, a flag, a date, a path or a list."""
        return self._with(call(self._java.set, key, _given(key, value)))

    def preset(self, name: str) -> Headroom:
        return self._with(call(self._java.preset, name))

    def config(self, file: Path) -> Headroom:
        return self._with(call(self._java.config, file))

    def read(self, source: Path | Sequence[Path] | DataFrame, telemetry: DataFrame | None = None) -> Trace:
        """Opens a store, or reads raw files, or DataFrames of jobs and of telemetry."""
        return Trace(self._spark, call(self._java.read, *_sources(source, telemetry)), _name(source))

    def ingest(
        self,
        source: Path | Sequence[Path] | DataFrame,
        store: Path,
        mode: Literal["create", "append", "overwrite"] = "create",
        telemetry: DataFrame | None = None,
    ) -> Result:
        if mode.lower() not in _MODES:
            raise InputError(f"the mode must be one of {', '.join(_MODES)}, not {mode!r}")
        write_mode = java_class(self._spark, "result.WriteMode").valueOf(mode.upper())
        written = call(self._java.ingest, *_sources(source, telemetry), store, write_mode)
        return Result(self._spark, written, _name(source))

    def generate(self, source: str, jobs: int, days: int, seed: int, folder: Path) -> str:
        """Writes a synthetic trace, and gives its folder."""
        return str(call(self._java.generate, source, jobs, days, seed, folder))

    def validate(self, dataset: str, source: Path, result_file: Path | None = None) -> Result:
        return Result(self._spark, call(self._java.validate, dataset, source, result_file), _name(source))

    def frame(self, rows: Sequence[Record]) -> DataFrame:
        """A list from a result as a DataFrame, with the result's own columns and types."""
        schema = rows[0]._schema if rows else getattr(rows, "schema", StructType())
        if not isinstance(schema, StructType):
            raise InputError("a frame needs a list of objects from a result, such as ace.coverage_by_size")
        jvm: JavaObject = self._spark._jvm
        session = self._spark._jsparkSession
        lines = session.createDataset(
            [json.dumps(row.to_dict()) for row in rows], jvm.org.apache.spark.sql.Encoders.STRING()
        )
        columns = jvm.org.apache.spark.sql.types.DataType.fromJson(schema.json())
        return DataFrame(session.read().schema(columns).json(lines), self._spark)


class Trace:
    """A cluster's jobs and measurements. Close it, or use it in a with block, to free what it cached."""

    def __init__(self, spark: SparkSession, java: JavaObject, origin: str) -> None:
        self._spark = spark
        self._java = java
        self._origin = origin

    def __enter__(self) -> Trace:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._java.close()

    def set(self, key: str, value: object) -> Trace:
        """The same data, without reading it again, under one changed setting."""
        return Trace(self._spark, call(self._java.set, key, _given(key, value)), self._origin)

    def preset(self, name: str) -> Trace:
        return Trace(self._spark, call(self._java.preset, name), self._origin)

    def _result(self, method: JavaObject, *arguments: object) -> Result:
        return Result(self._spark, call(method, *arguments), self._origin)

    def analyze(self, result_file: Path | None = None, jobs_file: Path | None = None) -> Result:
        return self._result(self._java.analyze, result_file, jobs_file)

    def explain(self, job_id: str | int, result_file: Path | None = None) -> Result:
        return self._result(self._java.explain, str(job_id), result_file)

    def flex(self, output_folder: Path | None = None) -> Result:
        return self._result(self._java.flex, *([] if output_folder is None else [output_folder]))

    def simulate(self, output_folder: Path | None = None) -> Result:
        return self._result(self._java.simulate, output_folder)

    def assess(
        self,
        output_folder: Path | None = None,
        site_file: Path | None = None,
        flex_folder: Path | None = None,
        simulation_folder: Path | None = None,
    ) -> Result:
        return self._result(self._java.assess, output_folder, site_file, flex_folder, simulation_folder)

    def compare(self, baseline: Trace | None = None, result_file: Path | None = None) -> Result:
        return self._result(self._java.compare, None if baseline is None else baseline._java, result_file)

    def _frame(self, method: JavaObject) -> DataFrame:
        return DataFrame(call(method), self._spark)

    def scores(self) -> DataFrame:
        return self._frame(self._java.scores)

    def jobs(self) -> DataFrame:
        return self._frame(self._java.jobs)

    def attempts(self) -> DataFrame:
        return self._frame(self._java.attempts)

    def samples(self) -> DataFrame:
        return self._frame(self._java.samples)

    def job_samples(self) -> DataFrame:
        return self._frame(self._java.jobSamples)

    def capacity(self) -> DataFrame:
        return self._frame(self._java.capacity)

    def rejects(self) -> DataFrame:
        return self._frame(self._java.rejects)

    def create_views(self, prefix: str = "") -> None:
        call(self._java.createViews, prefix)


def _given(key: str, value: object) -> object:
    if value is None:
        raise InputError(f"cannot set {key} to None; leave the setting out")
    return value


def _sources(source: object, telemetry: DataFrame | None) -> list[object]:
    if telemetry is not None and not isinstance(source, DataFrame):
        raise InputError("a DataFrame of telemetry goes with a DataFrame of jobs; for files, set input.telemetry")
    return [source] if telemetry is None else [source, telemetry]


def _name(source: object) -> str:
    if isinstance(source, DataFrame):
        return "a DataFrame"
    return ", ".join(map(str, source)) if isinstance(source, (list, tuple)) else str(source)
