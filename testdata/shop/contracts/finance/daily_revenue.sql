INSERT OVERWRITE gold.daily_revenue
SELECT v.order_day, coalesce(c.country, '??') AS country, sum(v.value) AS revenue, count(*) AS orders
FROM parquet.`s3://shop-lake/gold/order_values` v
LEFT JOIN silver.customers c ON v.customer_id = c.customer_id
GROUP BY 1, 2;
