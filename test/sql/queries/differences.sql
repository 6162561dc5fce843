# Where Lochan departs from DuckDB on purpose, as docs/sql.md says. DuckDB answers a spelling that means the same.
--- query
SELECT (1, NULL) IN (SELECT 2, 2), (1, NULL) IN (SELECT 1, 2)
=== duckdb
SELECT 1 = 2 AND NULL = 2, 1 = 1 AND NULL = 2
===
BOOLEAN | BOOLEAN
false | NULL

--- query
SELECT year('2024-01-01'), 1 + '1'
=== duckdb
SELECT year(DATE '2024-01-01'), 1 + 1
===
BIGINT | INTEGER
2024 | 2

--- query
SELECT n FROM range(2) AS n
=== duckdb
FROM range(2)
===
BIGINT
0
1

--- query
SELECT 1 AS a, 1 FROM range(2) GROUP BY ROLLUP (a)
=== duckdb
VALUES (1, 1), (NULL, 1)
===
INTEGER | INTEGER
1 | 1
NULL | 1

--- query
SELECT range % 2 AS odd, sum(odd + 1) AS "range" FROM range(5) GROUP BY odd
=== duckdb
SELECT range % 2, sum(range % 2 + 1) FROM range(5) GROUP BY 1
===
BIGINT | HUGEINT
0 | 3
1 | 4

--- query
SELECT TIMESTAMPADD(DAY, 1, TIMESTAMP '2024-02-28 10:00:00')
=== duckdb
SELECT TIMESTAMP '2024-02-29 10:00:00'
===
TIMESTAMP
2024-02-29 10:00:00
