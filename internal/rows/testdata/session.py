"""Starts a local Spark, and runs the SQL scripts of a JSON list on standard input."""

import json
import sys
from collections.abc import Iterator

from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.master("local[1]")
    .config("spark.ui.enabled", "false")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.sql.shuffle.partitions", "1")
    .getOrCreate()
)


def each_run() -> Iterator[None]:
    """Pauses after each script, which runs with ANSI off and then on."""
    for script in json.load(sys.stdin):
        for ansi in ("false", "true"):
            spark.conf.set("spark.sql.ansi.enabled", ansi)
            for statement in script.split(";\n")[:-1]:
                spark.sql(statement)
            yield
