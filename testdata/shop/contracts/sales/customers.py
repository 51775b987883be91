import os

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.appName("customers").getOrCreate()
crm = spark.read.csv("s3a://shop-landing/crm/customers", header=True, sep=";")
customers = crm.select(
    F.expr("try_cast(customer_no AS BIGINT)").alias("customer_id"),
    F.sha2(F.concat(F.lit(os.environ["EMAIL_SALT"]), F.lower("email")), 256).alias("email_token"),
    F.substring(F.upper("country"), 1, 2).alias("country"),
).where(F.col("customer_id").isNotNull())
customers.write.format("delta").mode("overwrite").saveAsTable("silver.customers")
