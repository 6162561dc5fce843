--- statement
CREATE TABLE sales (city VARCHAR, yr INTEGER, kind VARCHAR, amount INTEGER);
INSERT INTO sales VALUES ('Oslo', 9, 'a', 1), ('Oslo', 10, 'a', 2), ('Oslo', 10, 'b', 4), ('Rome', 10, 'a', 8), ('Rome', NULL, 'b', NULL)

--- query named
PIVOT sales ON yr USING sum(amount)
===
city VARCHAR | kind VARCHAR | 10 HUGEINT | 9 HUGEINT
Oslo | a | 2 | 1
Oslo | b | 4 | NULL
Rome | a | 8 | NULL
Rome | b | NULL | NULL

--- query named
PIVOT sales ON yr, kind USING sum(amount) AS total, count(*) GROUP BY city
===
city VARCHAR | 10_a_total HUGEINT | 10_a_count_star() BIGINT | 10_b_total HUGEINT | 10_b_count_star() BIGINT | 9_a_total HUGEINT | 9_a_count_star() BIGINT | 9_b_total HUGEINT | 9_b_count_star() BIGINT
Oslo | 2 | 1 | 4 | 1 | 1 | 1 | NULL | 0
Rome | 8 | 1 | NULL | 0 | NULL | 0 | NULL | 0

--- query named
PIVOT sales ON yr IN (9, NULL AS unknown) USING max(amount) + 1 GROUP BY city ORDER BY city LIMIT 1
===
city VARCHAR | 9 INTEGER | unknown INTEGER
Oslo | 2 | NULL

--- query named
PIVOT (SELECT city, kind FROM sales) ON kind
===
city VARCHAR | a BIGINT | b BIGINT
Oslo | 2 | 1
Rome | 1 | 1

--- query named
WITH big AS (FROM sales WHERE amount > 1) SELECT b FROM (PIVOT big ON kind USING avg(amount) GROUP BY city)
===
b DOUBLE
4.0
NULL

--- query named
FROM sales PIVOT (sum(amount) FOR kind IN (a, 'b') yr IN (9, 10)) AS p
===
city VARCHAR | a_9 HUGEINT | a_10 HUGEINT | b_9 HUGEINT | b_10 HUGEINT
Oslo | 1 | 2 | NULL | 4
Rome | NULL | 8 | NULL | NULL

--- query named
FROM sales PIVOT (sum(amount) FOR (kind, yr) IN (('a', 10), ('b', 10) AS other))
===
city VARCHAR | a_10 HUGEINT | other HUGEINT
Oslo | 2 | 4
Rome | 8 | NULL

--- query named
UNPIVOT sales ON yr, amount
===
city VARCHAR | kind VARCHAR | name VARCHAR | value INTEGER
Oslo | a | amount | 1
Oslo | a | amount | 2
Oslo | a | yr | 10
Oslo | a | yr | 9
Oslo | b | amount | 4
Oslo | b | yr | 10
Rome | a | amount | 8
Rome | a | yr | 10

--- query named
UNPIVOT sales ON COLUMNS(* EXCLUDE (city, kind)) INTO NAME measure VALUE n
===
city VARCHAR | kind VARCHAR | measure VARCHAR | n INTEGER
Oslo | a | amount | 1
Oslo | a | amount | 2
Oslo | a | yr | 10
Oslo | a | yr | 9
Oslo | b | amount | 4
Oslo | b | yr | 10
Rome | a | amount | 8
Rome | a | yr | 10

--- query named
FROM sales UNPIVOT INCLUDE NULLS (v FOR n IN (yr AS 'Year', amount)) WHERE city = 'Rome'
===
city VARCHAR | kind VARCHAR | n VARCHAR | v INTEGER
Rome | a | Year | 10
Rome | a | amount | 8
Rome | b | Year | NULL
Rome | b | amount | NULL

--- query named
FROM sales UNPIVOT ((v, w) FOR n IN ((yr, city), (amount, kind) AS second))
===
n VARCHAR | v INTEGER | w VARCHAR
second | 1 | a
second | 2 | a
second | 4 | b
second | 8 | a
yr_city | 10 | Oslo
yr_city | 10 | Oslo
yr_city | 10 | Rome
yr_city | 9 | Oslo

--- error aggregate
PIVOT sales ON yr USING amount

--- error Cannot mix INTEGER and VARCHAR
UNPIVOT sales ON yr, city
