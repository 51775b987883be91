"""Prints, for each SQL script, whether each service level is met."""

import json

from session import each_run, spark

# No verdict may depend on the session's zone.
spark.conf.set("spark.sql.session.timeZone", "Pacific/Auckland")
print(json.dumps([{row.service_level: row.met for row in spark.table("orders_service_levels").collect()} for _ in each_run()]))
