--- statement
CREATE TABLE emp (id INTEGER, name VARCHAR, dept INTEGER, pay DECIMAL(8, 2), hired DATE);
INSERT INTO emp VALUES
  (1, 'Ada', 10, 120.5, '2020-01-15'), (2, 'Bo', 10, 90, '2021-06-01'), (3, 'Cy', 20, 90, '2021-06-03'),
  (4, 'Di', 20, NULL, '2023-02-28'), (5, 'Ed', NULL, 60, NULL), (6, 'Flo', 40, 75.25, '2020-01-15')

--- query
SELECT id, row_number() OVER (PARTITION BY dept ORDER BY id DESC), rank() OVER (ORDER BY pay), sum(id) OVER (ORDER BY pay), count(*) OVER () FROM emp
===
INTEGER | BIGINT | BIGINT | HUGEINT | BIGINT
1 | 2 | 5 | 17 | 6
2 | 1 | 3 | 16 | 6
3 | 2 | 3 | 16 | 6
4 | 1 | 6 | 21 | 6
5 | 1 | 1 | 5 | 6
6 | 1 | 2 | 11 | 6

--- query
SELECT id, avg(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING), sum(id) OVER (ORDER BY pay GROUPS 1 PRECEDING EXCLUDE TIES) FROM emp
===
INTEGER | DOUBLE | HUGEINT
1 | 2.0 | 6
2 | 2.5 | 8
3 | 3.5 | 9
4 | 4.5 | 5
5 | 5.0 | 5
6 | 5.5 | 11

--- query
SELECT id, count(*) OVER (ORDER BY hired RANGE INTERVAL 2 DAY PRECEDING), sum(id) OVER (ORDER BY id DESC RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING), sum(id) OVER (ORDER BY id RANGE 1.5 PRECEDING) FROM emp
===
INTEGER | BIGINT | HUGEINT | HUGEINT
1 | 2 | 3 | 1
2 | 1 | 6 | 3
3 | 2 | 10 | 5
4 | 1 | 14 | 7
5 | 1 | 18 | 9
6 | 2 | 15 | 11

--- query named
SELECT id, sum(id) OVER w, max(id) OVER (p ORDER BY id DESC) FROM emp WINDOW p AS (PARTITION BY dept), w AS (p ORDER BY id)
===
id INTEGER | sum(id) OVER (PARTITION BY dept ORDER BY id) HUGEINT | max(id) OVER (PARTITION BY dept ORDER BY id DESC) INTEGER
1 | 1 | 2
2 | 3 | 2
3 | 3 | 4
4 | 7 | 4
5 | 5 | 5
6 | 6 | 6

--- query
SELECT id, lag(pay IGNORE NULLS) OVER w, lead(name, 2, '?') OVER w, last(pay) OVER w, count(DISTINCT dept) OVER w, sum(id) FILTER (id > 2) OVER w FROM emp WINDOW w AS (ORDER BY id)
===
INTEGER | DECIMAL(8,2) | VARCHAR | DECIMAL(8,2) | BIGINT | HUGEINT
1 | NULL | Cy | 120.50 | 1 | NULL
2 | 120.50 | Di | 90.00 | 1 | NULL
3 | 90.00 | Ed | 90.00 | 2 | 3
4 | 90.00 | Flo | NULL | 2 | 7
5 | 90.00 | ? | 60.00 | 2 | 12
6 | 60.00 | ? | 75.25 | 3 | 18

--- query
SELECT dept, sum(pay) / sum(sum(pay)) OVER (), rank() OVER (ORDER BY count(*)) FROM emp GROUP BY dept
===
INTEGER | DOUBLE | BIGINT
10 | 0.48307515777395293 | 3
20 | 0.20654044750430292 | 3
40 | 0.17269076305220885 | 1
NULL | 0.13769363166953527 | 1

--- query
SELECT name, row_number() OVER (PARTITION BY dept ORDER BY id) AS n FROM emp QUALIFY n = 1
===
VARCHAR | BIGINT
Ada | 1
Cy | 1
Ed | 1
Flo | 1

--- query
SELECT name, count(*) OVER () FROM emp WHERE id > 1 QUALIFY rank() OVER (ORDER BY pay DESC) <= (SELECT 1)
===
VARCHAR | BIGINT
Bo | 5
Cy | 5

--- query ordered
SELECT name FROM emp ORDER BY sum(id) OVER (PARTITION BY dept) DESC, id
===
VARCHAR
Cy
Di
Flo
Ed
Ada
Bo

# The rows cross between leaves before the call's text is written.
--- query
SELECT i, min('text ' || i) OVER (PARTITION BY i % 3), lag('t' || i) OVER (PARTITION BY i % 2 ORDER BY i) FROM range(7) r(i)
===
BIGINT | VARCHAR | VARCHAR
0 | text 0 | NULL
1 | text 1 | NULL
2 | text 2 | t0
3 | text 0 | t1
4 | text 1 | t2
5 | text 2 | t3
6 | text 0 | t4
