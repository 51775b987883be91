from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("order_values").getOrCreate()
values = spark.table("silver.orders").select("customer_id", (F.col("amount") * 1.2).alias("value"), "order_day")
values.write.mode("overwrite").partitionBy("order_day").parquet("s3a://shop-lake/gold/order_values")
