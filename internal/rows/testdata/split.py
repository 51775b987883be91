"""Runs each SQL script of a JSON list, prints the rows of each side, and copies the last good ones to Parquet."""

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
both = "SELECT 'good' AS side, row FROM orders_good UNION ALL SELECT 'bad', row FROM orders_bad"
results = []
for script in json.load(sys.stdin):
    for ansi in ("false", "true"):
        spark.conf.set("spark.sql.ansi.enabled", ansi)
        for statement in script.split(";\n")[:-1]:
            spark.sql(statement)
        rows = spark.sql(both).collect()
        results.append({side: sorted(row for found, row in rows if found == side) for side in ("good", "bad")})
spark.table("orders_good").coalesce(1).write.parquet(sys.argv[1])
print(json.dumps(results))
