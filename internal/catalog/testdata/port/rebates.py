from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
ledger = spark.read.schema("vessel string, paid double, crew long").csv("abfss://books@port.dfs.core.windows.net/ledger")
tenth = F.udf(lambda paid: paid / 10, "double")
ledger.select("vessel", tenth("paid")).write.insertInto("port.rebates")
