--- statement
CREATE TABLE emp (id INTEGER, name VARCHAR, dept INTEGER, pay DECIMAL(8, 2), hired DATE);
INSERT INTO emp VALUES
  (1, 'Ada', 10, 120.5, '2020-01-15'), (2, 'Bo', 10, 90, '2021-06-01'), (3, 'Cy', 20, 90, '2021-06-03'),
  (4, 'Di', 20, NULL, '2023-02-28'), (5, 'Ed', NULL, 60, NULL), (6, 'Flo', 40, 75.25, '2020-01-15')

--- query
SELECT dept + 1, count(*), avg(pay) FROM emp GROUP BY emp.dept + 1
===
INTEGER | BIGINT | DOUBLE
11 | 2 | 105.25
21 | 2 | 90.0
41 | 1 | 75.25
NULL | 1 | 60.0

--- query
SELECT year(hired) AS y, y + 1, count(*) AS n, n * 2 FROM emp GROUP BY y HAVING n > 1
===
BIGINT | BIGINT | BIGINT | BIGINT
2020 | 2021 | 2 | 4
2021 | 2022 | 2 | 4

--- query
SELECT dept, 'all' AS label, pay IS NULL, max(id) FROM emp GROUP BY ALL
===
INTEGER | VARCHAR | BOOLEAN | INTEGER
10 | all | false | 2
20 | all | false | 3
20 | all | true | 4
40 | all | false | 6
NULL | all | false | 5

--- query
SELECT count(*), sum(pay) FROM emp WHERE false GROUP BY ALL
===
BIGINT | DECIMAL(38,2)
0 | NULL

--- query
SELECT dept, count(*) FROM emp GROUP BY 1 HAVING min(id) > 1
===
INTEGER | BIGINT
20 | 2
40 | 1
NULL | 1

--- query
SELECT 1 FROM emp HAVING count(*) > 1
===
INTEGER
1

# HAVING means the alias where the column of that name is not a group.
--- query
SELECT dept, sum(pay) AS pay FROM emp GROUP BY dept HAVING pay > 80 AND min(pay) < 100
===
INTEGER | DECIMAL(38,2)
10 | 210.50
20 | 90.00

--- query
SELECT id % 2 AS id, count(*) FROM emp GROUP BY id % 2 HAVING id % 2 = 1
===
INTEGER | BIGINT
1 | 3

--- query
SELECT dept, pay, grouping(dept, pay), count(*) FROM emp GROUP BY ROLLUP (dept, pay)
===
INTEGER | DECIMAL(8,2) | BIGINT | BIGINT
10 | 120.50 | 0 | 1
10 | 90.00 | 0 | 1
10 | NULL | 1 | 2
20 | 90.00 | 0 | 1
20 | NULL | 0 | 1
20 | NULL | 1 | 2
40 | 75.25 | 0 | 1
40 | NULL | 1 | 1
NULL | 60.00 | 0 | 1
NULL | NULL | 1 | 1
NULL | NULL | 3 | 6

--- query
SELECT dept, pay > 80 AS high, grouping(high), sum(id) FROM emp GROUP BY CUBE (dept, high)
===
INTEGER | BOOLEAN | BIGINT | HUGEINT
10 | NULL | 1 | 3
10 | true | 0 | 3
20 | NULL | 0 | 4
20 | NULL | 1 | 7
20 | true | 0 | 3
40 | NULL | 1 | 6
40 | false | 0 | 6
NULL | NULL | 0 | 4
NULL | NULL | 1 | 21
NULL | NULL | 1 | 5
NULL | false | 0 | 11
NULL | false | 0 | 5
NULL | true | 0 | 6

--- query
SELECT dept, hired, id > 3, count(*) FROM emp GROUP BY id > 3, GROUPING SETS ((dept, hired), dept, ())
===
INTEGER | DATE | BOOLEAN | BIGINT
10 | 2020-01-15 | false | 1
10 | 2021-06-01 | false | 1
10 | NULL | false | 2
20 | 2021-06-03 | false | 1
20 | 2023-02-28 | true | 1
20 | NULL | false | 1
20 | NULL | true | 1
40 | 2020-01-15 | true | 1
40 | NULL | true | 1
NULL | NULL | false | 3
NULL | NULL | true | 1
NULL | NULL | true | 1
NULL | NULL | true | 3

--- query
SELECT dept, 1 AS one, count(*) FROM emp GROUP BY ROLLUP (dept, one)
===
INTEGER | INTEGER | BIGINT
10 | 1 | 2
10 | NULL | 2
20 | 1 | 2
20 | NULL | 2
40 | 1 | 1
40 | NULL | 1
NULL | 1 | 1
NULL | NULL | 1
NULL | NULL | 6

--- query
SELECT count(*) FROM emp WHERE false GROUP BY GROUPING SETS ((), (), dept)
===
BIGINT
0
0

--- query
SELECT count(DISTINCT dept), avg(DISTINCT pay), avg(id) FILTER (dept = 20), string_agg(name, '' ORDER BY pay DESC, id), count() FROM emp
===
BIGINT | DOUBLE | DOUBLE | VARCHAR | BIGINT
3 | 86.4375 | 3.5 | AdaBoCyFloEdDi | 6

--- query
SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY id), percentile_disc(0.25) WITHIN GROUP (ORDER BY id DESC), percentile_cont(0.25) WITHIN GROUP (ORDER BY id DESC), mode() WITHIN GROUP (ORDER BY pay) FROM emp
===
DOUBLE | INTEGER | DOUBLE | DECIMAL(8,2)
2.25 | 5 | 4.75 | 90.00

--- query
SELECT id > 1, count(DISTINCT (dept, pay > 80)) FROM emp GROUP BY ALL
===
BOOLEAN | BIGINT
false | 1
true | 5

--- query ordered
SELECT dept FROM emp GROUP BY dept ORDER BY sum(id) DESC, dept
===
INTEGER
20
40
NULL
10

# Each DISTINCT argument gets an aggregation of its own, and NULL is a key like any other.
--- statement
CREATE TABLE visits AS SELECT nullif(i % 3, 2) AS site, nullif(i % 5, 0) AS visitor, 'p' || (i % 4) AS page, i AS id FROM range(17) r(i)

--- query
SELECT site, count(DISTINCT visitor), count(*), count(DISTINCT page), sum(DISTINCT visitor), sum(DISTINCT id % 6) FILTER (WHERE id > 3) FROM visits GROUP BY site
===
BIGINT | BIGINT | BIGINT | BIGINT | HUGEINT | HUGEINT
0 | 4 | 6 | 4 | 10 | 3
1 | 4 | 6 | 4 | 10 | 5
NULL | 4 | 5 | 4 | 10 | 7

--- query
SELECT count(DISTINCT visitor), count(DISTINCT page), max(id) FROM visits WHERE id > 99
===
BIGINT | BIGINT | BIGINT
0 | 0 | NULL

# A unique key decides the text beside it; one that repeats does not.
--- query
SELECT id, page, count(*) FROM visits WHERE id < 4 GROUP BY id, page
===
BIGINT | VARCHAR | BIGINT
0 | p0 | 1
1 | p1 | 1
2 | p2 | 1
3 | p3 | 1

--- query
SELECT a.id, b.page, count(*) FROM visits a JOIN visits b ON a.visitor = b.visitor WHERE a.id < 4 GROUP BY ALL
===
BIGINT | VARCHAR | BIGINT
1 | p0 | 1
1 | p1 | 1
1 | p2 | 1
1 | p3 | 1
2 | p0 | 1
2 | p2 | 1
2 | p3 | 1
3 | p0 | 1
3 | p1 | 1
3 | p3 | 1

--- query
SELECT a.id, b.page, count(*) FROM visits a JOIN visits b ON a.visitor = b.id WHERE a.id < 7 GROUP BY ALL
===
BIGINT | VARCHAR | BIGINT
1 | p1 | 1
2 | p2 | 1
3 | p3 | 1
4 | p0 | 1
6 | p1 | 1

# NULL text that TypeScript wrote is sorted and hashed like any other.
--- query
SELECT DISTINCT s FROM (SELECT string_agg(page, '|' ORDER BY page) FILTER (WHERE site = 1) AS s FROM visits GROUP BY site ORDER BY s LIMIT 3)
===
VARCHAR
"p0\u007cp0\u007cp1\u007cp1\u007cp2\u007cp3"
NULL
