INSERT INTO port.calls
SELECT ship, CASE WHEN flag = 'NO' THEN 0 ELSE tons * 2 END, lag(tons) OVER (PARTITION BY ship ORDER BY at), sha2(master.name, 256), master
FROM parquet.`s3://lake/raw/arrivals` WHERE at IS NOT NULL
