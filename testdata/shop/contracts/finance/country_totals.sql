MERGE INTO gold.country_totals t
USING (SELECT country, sum(revenue) AS total FROM gold.daily_revenue GROUP BY country) s
ON t.country = s.country
WHEN MATCHED THEN UPDATE SET total = s.total
WHEN NOT MATCHED THEN INSERT *;
