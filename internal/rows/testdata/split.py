"""Runs the SQL on stdin, prints the rows of each side, and copies the good ones to Parquet."""

import json
import sys

from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.master("local[1]")
    .config("spark.ui.enabled", "false")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.sql.shuffle.partitions", "1")
    .getOrCreate()
)
statements = sys.stdin.read().split(";\n")[:-1]
results = []
for ansi in ("false", "true"):
    spark.conf.set("spark.sql.ansi.enabled", ansi)
    for statement in statements:
        spark.sql(statement)
    sides = {side: spark.table(f"orders_{side}").collect() for side in ("good", "bad")}
    results.append({side: sorted(each["row"] for each in rows) for side, rows in sides.items()})
spark.table("orders_good").coalesce(1).write.parquet(sys.argv[1])
print(json.dumps(results))
