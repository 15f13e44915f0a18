"""Headroom for PySpark: GPU efficiency and grid flexibility from a cluster's job records.

    pyspark --jars headroom.jar --py-files headroom.jar

This module only passes calls to the jar; docs/api.md describes it.
"""

from headroom.api import Headroom, Trace
from headroom.bridge import InputError
from headroom.results import Html, Record, Result

__all__ = ["Headroom", "Html", "InputError", "Record", "Result", "Trace"]
