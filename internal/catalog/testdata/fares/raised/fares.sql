INSERT OVERWRITE gold.fares
SELECT route, price * 1.2D AS fare FROM raw.sales;
