CREATE TABLE gold.letters USING parquet AS SELECT contact FROM gold.renamed;
CREATE TABLE gold.crews USING parquet AS
SELECT max(concat(sha2(master.name, 256), master.rank)) AS badge, max_by(filter(hands, hand -> aboard), since) AS latest
FROM raw.crews
