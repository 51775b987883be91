from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
calls = spark.table("port.calls").join(spark.table("port.rebates"), "ship")
ledger = calls.groupBy("ship").agg(F.sum(F.col("fee") - F.col("rebate")).alias("due"), F.count("master.name").alias("masters"))
ledger.write.csv("abfss://books@port.dfs.core.windows.net/ledger")
