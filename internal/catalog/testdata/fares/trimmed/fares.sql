INSERT OVERWRITE gold.fares
SELECT trim(route) AS route, price * 1.1D AS fare FROM raw.sales;
