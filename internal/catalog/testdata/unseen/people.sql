CREATE OR REPLACE TEMP VIEW people USING parquet OPTIONS (path 'lake/people');
CREATE TABLE gold.hidden USING parquet AS
SELECT mask(email, NULL, NULL, NULL) AS unchanged,
  aes_decrypt(aes_encrypt(email, '0000000000000000'), '0000000000000000') AS decrypted,
  CASE WHEN email = 'a@example.com' THEN 'a' ELSE md5(email) END AS tested,
  CASE WHEN email IS NOT NULL THEN md5(email) END AS hashed
FROM people;
CREATE TABLE gold.counted USING parquet AS SELECT (SELECT count(*) FROM raw.runs) AS runs;
CREATE TABLE gold.renamed USING delta AS SELECT email FROM people;
ALTER TABLE gold.renamed RENAME COLUMN email TO contact;
ALTER TABLE gold.added ADD PARTITION (city = 'Oslo') LOCATION 'lake/people'
