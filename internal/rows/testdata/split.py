"""Prints the rows of each side for each SQL script, and copies the last good ones to Parquet."""

import json
import sys

from session import each_run, spark

both = "SELECT 'good' AS side, row FROM orders_good UNION ALL SELECT 'bad', row FROM orders_bad"
results = []
for _ in each_run():
    rows = spark.sql(both).collect()
    results.append({side: sorted(row for found, row in rows if found == side) for side in ("good", "bad")})
spark.table("orders_good").coalesce(1).write.parquet(sys.argv[1])
print(json.dumps(results))
