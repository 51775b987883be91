INSERT OVERWRITE gold.fares
WITH sold AS (SELECT * FROM raw.sales)
select s.route, s.price * 1.1D as fare from sold s;
