"""Results, whose JSON fields are attributes, and their charts."""

from __future__ import annotations

import json
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import ArrayType, DataType, MapType, StructType

from headroom.bridge import JavaObject, call, java_class


class Html(str):
    """Markup that Jupyter draws when it ends a cell."""

    def _repr_html_(self) -> str:
        return str(self)

    def show(self) -> None:
        """Draws it in Zeppelin's %pyspark."""
        print(f"%html {self}")


class Record:
    """A JSON object. Its fields are attributes and items, and None is unknown."""

    def __init__(self, fields: dict[str, Any], schema: DataType | None = None) -> None:
        self._fields = fields
        self._schema = schema

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(f"there is no field {name!r}")
        return self[name]

    def __getitem__(self, name: str) -> Any:
        value = self._fields[name]
        if isinstance(self._schema, StructType):
            return _wrapped(value, self._schema[name].dataType)
        return _wrapped(value, self._schema.valueType if isinstance(self._schema, MapType) else None)

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._fields == other._fields

    def __repr__(self) -> str:
        shown = (
            f"{name}={'...' if isinstance(value, (dict, list)) else repr(value)}"
            for name, value in self._fields.items()
        )
        return f"{type(self).__name__}({', '.join(shown)})"

    def keys(self) -> list[str]:
        return list(self._fields)

    def to_dict(self) -> dict[str, Any]:
        """Plain dictionaries and lists all the way down."""
        return dict(json.loads(json.dumps(self._fields)))


class Rows(list[Any]):
    """A list that knows the type of its items, also when it is empty."""

    schema: DataType | None = None


def _wrapped(value: Any, schema: DataType | None) -> Any:
    if isinstance(value, list):
        item_schema = schema.elementType if isinstance(schema, ArrayType) else None
        rows = Rows(_wrapped(item, item_schema) for item in value)
        rows.schema = item_schema
        return rows
    return Record(value, schema) if isinstance(value, dict) else value


class Result(Record):
    """An answer of Headroom's, with the fields of its result file."""

    def __init__(self, spark: SparkSession, result: JavaObject, origin: str) -> None:
        self._json: str = result.toJson()
        schema = java_class(spark, "distributed.JsonTypes").of(result).json()
        super().__init__(json.loads(self._json), StructType.fromJson(json.loads(schema)))
        self._display = java_class(spark, "Display").of(result, origin)

    def to_json(self) -> str:
        return self._json

    def html(self) -> Html:
        """The page with its charts where the result has one, else its summary."""
        return Html(call(self._display.html))

    def _repr_html_(self) -> str:
        return str(self.html())

    def show(self) -> None:
        """Draws html() in Zeppelin's %pyspark."""
        self.html().show()

    def bars(self, title: str, rows: DataFrame) -> Html:
        """The first column names the categories, and each other one is a series."""
        return Html(call(self._display.bars, title, rows))

    def lines(self, title: str, rows: DataFrame) -> Html:
        """The first column holds times, numbers or categories, and each other one is a series."""
        return Html(call(self._display.lines, title, rows))

    def table(self, title: str, rows: DataFrame) -> Html:
        return Html(call(self._display.table, title, rows))
