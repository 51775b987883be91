INSERT OVERWRITE gold.fares
SELECT route, price * 1.1D AS fare FROM raw.sales WHERE price > 0;
