INSERT OVERWRITE silver.orders
SELECT order_id, customer_id, greatest(amount, 0) AS amount, upper(currency) AS currency, to_date(placed_at) AS order_day
FROM raw.checkouts
WHERE order_id IS NOT NULL AND customer_id IS NOT NULL AND upper(currency) IN ('EUR', 'GBP', 'USD');
