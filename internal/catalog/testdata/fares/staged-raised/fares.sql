CREATE TABLE gold.staging USING parquet AS SELECT route, price * 1.2D AS charged FROM raw.sales;
INSERT OVERWRITE gold.fares SELECT route, charged AS fare FROM gold.staging;
