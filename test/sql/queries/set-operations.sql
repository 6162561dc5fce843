--- statement
CREATE TABLE emp (id INTEGER, name VARCHAR, dept INTEGER, pay DECIMAL(8, 2), hired DATE);
INSERT INTO emp VALUES
  (1, 'Ada', 10, 120.5, '2020-01-15'), (2, 'Bo', 10, 90, '2021-06-01'), (3, 'Cy', 20, 90, '2021-06-03'),
  (4, 'Di', 20, NULL, '2023-02-28'), (5, 'Ed', NULL, 60, NULL), (6, 'Flo', 40, 75.25, '2020-01-15');
CREATE TABLE dept (dept BIGINT, title VARCHAR, budget INTEGER);
INSERT INTO dept VALUES (10, 'tools', 300), (20, 'sales', 80), (30, 'legal', NULL), (NULL, 'none', 5)

--- query named
SELECT dept AS d FROM emp UNION SELECT dept FROM dept
===
d BIGINT
10
20
30
40
NULL

--- query
SELECT id, pay FROM emp WHERE id < 3 UNION ALL SELECT title, 0.001 FROM dept UNION ALL SELECT NULL, NULL
===
VARCHAR | DECIMAL(9,3)
1 | 120.500
2 | 90.000
NULL | NULL
legal | 0.001
none | 0.001
sales | 0.001
tools | 0.001

--- query
SELECT dept FROM emp INTERSECT SELECT dept FROM dept
===
BIGINT
10
20
NULL

--- query
SELECT dept FROM emp EXCEPT SELECT 10 EXCEPT SELECT NULL
===
INTEGER
20
40

--- query
SELECT dept FROM emp EXCEPT ALL SELECT dept FROM dept
===
BIGINT
10
20
40

--- query
SELECT dept FROM emp INTERSECT ALL VALUES (10), (10), (10), (20), (NULL)
===
INTEGER
10
10
20
NULL

--- query
SELECT 1 UNION ALL SELECT 2 INTERSECT SELECT 2 UNION SELECT 1 UNION ALL SELECT 1
===
INTEGER
1
1
2

--- query named
SELECT id, dept FROM emp WHERE id = 1 UNION ALL BY NAME SELECT title, DEPT FROM dept
===
id INTEGER | dept BIGINT | title VARCHAR
1 | 10 | NULL
NULL | 10 | tools
NULL | 20 | sales
NULL | 30 | legal
NULL | NULL | none

--- query ordered
SELECT e.id FROM emp e UNION SELECT budget FROM dept ORDER BY budget DESC LIMIT 3
===
INTEGER
300
80
6

--- query ordered
SELECT id + 1 FROM emp UNION ALL SELECT 0 ORDER BY id + 1 OFFSET 4
===
INTEGER
5
6
7

--- query
(SELECT id FROM emp ORDER BY id LIMIT 1) UNION ALL (FROM dept SELECT budget ORDER BY 1 LIMIT 1)
===
INTEGER
1
5

--- query
WITH a(x) AS (SELECT dept FROM emp), b AS (SELECT x, count(*) AS n FROM a GROUP BY x) SELECT * FROM a JOIN b USING (x)
===
INTEGER | BIGINT
10 | 2
10 | 2
20 | 2
20 | 2
40 | 1

--- query
WITH emp AS (SELECT id FROM emp WHERE id < 3) SELECT * FROM emp, (WITH emp AS (SELECT 9) FROM emp)
===
INTEGER | INTEGER
1 | 9
2 | 9

--- query
WITH r AS MATERIALIZED (SELECT random() AS x) SELECT a.x = b.x FROM r a, r b
===
BOOLEAN
true

--- query
WITH unused AS (SELECT nothing FROM nowhere) SELECT 1
===
INTEGER
1

--- query
SELECT id, (WITH peers AS (FROM emp o WHERE o.dept = e.dept) SELECT count(*) FROM peers a, peers b) FROM emp e
===
INTEGER | BIGINT
1 | 4
2 | 4
3 | 4
4 | 4
5 | 0
6 | 1

--- query
WITH RECURSIVE up(n, path) AS (SELECT 1, 'a' UNION ALL SELECT n + 1, path || name FROM up JOIN emp ON id = n WHERE n < 4) FROM up
===
INTEGER | VARCHAR
1 | a
2 | aAda
3 | aAdaBo
4 | aAdaBoCy

--- query
WITH RECURSIVE ring(n) AS (VALUES (0) UNION SELECT (n + 2) % 5 FROM ring), plain AS (SELECT 1 UNION SELECT 2) FROM ring, plain
===
INTEGER | INTEGER
0 | 1
0 | 2
1 | 1
1 | 2
2 | 1
2 | 2
3 | 1
3 | 2
4 | 1
4 | 2
