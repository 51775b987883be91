"""Runs each query that arrives as a line of JSON on real Spark, and answers with its rows as text, or with null if it fails."""

import json
import sys

from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.master("local[1]")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.ui.enabled", "false")
    .config("spark.sql.shuffle.partitions", "1")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.autoBroadcastJoinThreshold", "-1")
    .config("spark.sql.codegen.wholeStage", "false")
    .getOrCreate()
)
spark.sparkContext.setLogLevel("OFF")
for line in sys.stdin:
    request = json.loads(line)
    spark._jsparkSession.conf().set("spark.sql.ansi.enabled", str(request["ansi"]).lower())
    try:
        query = f"SELECT to_json(array(CAST(a AS STRING), CAST(b AS STRING))) FROM ({request['sql']})"
        rows = [json.loads(row.getString(0)) for row in spark._jsparkSession.sql(query).collectAsList()]
    except Exception:
        rows = None
    print(json.dumps(rows), flush=True)
