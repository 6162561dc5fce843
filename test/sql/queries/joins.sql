--- statement
CREATE TABLE emp (id INTEGER, name VARCHAR, dept INTEGER, pay DECIMAL(8, 2), hired DATE);
INSERT INTO emp VALUES
  (1, 'Ada', 10, 120.5, '2020-01-15'), (2, 'Bo', 10, 90, '2021-06-01'), (3, 'Cy', 20, 90, '2021-06-03'),
  (4, 'Di', 20, NULL, '2023-02-28'), (5, 'Ed', NULL, 60, NULL), (6, 'Flo', 40, 75.25, '2020-01-15');
CREATE TABLE dept (dept BIGINT, title VARCHAR, budget INTEGER);
INSERT INTO dept VALUES (10, 'tools', 300), (20, 'sales', 80), (30, 'legal', NULL), (NULL, 'none', 5)

--- query named
SELECT * FROM emp JOIN dept USING (dept)
===
id INTEGER | name VARCHAR | dept INTEGER | pay DECIMAL(8,2) | hired DATE | title VARCHAR | budget INTEGER
1 | Ada | 10 | 120.50 | 2020-01-15 | tools | 300
2 | Bo | 10 | 90.00 | 2021-06-01 | tools | 300
3 | Cy | 20 | 90.00 | 2021-06-03 | sales | 80
4 | Di | 20 | NULL | 2023-02-28 | sales | 80

--- query
SELECT dept, emp.dept, dept.dept, id FROM emp RIGHT JOIN dept USING (dept)
===
BIGINT | INTEGER | BIGINT | INTEGER
10 | 10 | 10 | 1
10 | 10 | 10 | 2
20 | 20 | 20 | 3
20 | 20 | 20 | 4
30 | NULL | 30 | NULL
NULL | NULL | NULL | NULL

--- query named
SELECT * EXCLUDE (pay, hired) FROM emp FULL JOIN dept USING (dept)
===
id INTEGER | name VARCHAR | dept BIGINT | title VARCHAR | budget INTEGER
1 | Ada | 10 | tools | 300
2 | Bo | 10 | tools | 300
3 | Cy | 20 | sales | 80
4 | Di | 20 | sales | 80
5 | Ed | NULL | NULL | NULL
6 | Flo | 40 | NULL | NULL
NULL | NULL | 30 | legal | NULL
NULL | NULL | NULL | none | 5

--- query
SELECT dept, id, title, x FROM emp FULL JOIN dept USING (dept) FULL JOIN (VALUES (30, 'p'), (50, 'q')) AS v(dept, x) USING (dept)
===
BIGINT | INTEGER | VARCHAR | VARCHAR
10 | 1 | tools | NULL
10 | 2 | tools | NULL
20 | 3 | sales | NULL
20 | 4 | sales | NULL
30 | NULL | legal | p
40 | 6 | NULL | NULL
50 | NULL | NULL | q
NULL | 5 | NULL | NULL
NULL | NULL | none | NULL

--- query named
SELECT * EXCLUDE (dept.dept, emp.pay) FROM emp JOIN dept USING (dept)
===
id INTEGER | name VARCHAR | dept INTEGER | hired DATE | title VARCHAR | budget INTEGER
1 | Ada | 10 | 2020-01-15 | tools | 300
2 | Bo | 10 | 2021-06-01 | tools | 300
3 | Cy | 20 | 2021-06-03 | sales | 80
4 | Di | 20 | 2023-02-28 | sales | 80

--- query
SELECT dept.*, id FROM emp NATURAL LEFT JOIN dept
===
BIGINT | VARCHAR | INTEGER | INTEGER
10 | tools | 300 | 1
10 | tools | 300 | 2
20 | sales | 80 | 3
20 | sales | 80 | 4
NULL | NULL | NULL | 5
NULL | NULL | NULL | 6

--- query
SELECT id, title FROM emp LEFT JOIN dept ON emp.dept = dept.dept AND pay < budget
===
INTEGER | VARCHAR
1 | tools
2 | tools
3 | NULL
4 | NULL
5 | NULL
6 | NULL

--- query
SELECT id, title FROM emp JOIN dept ON pay > budget OR emp.dept = dept.dept
===
INTEGER | VARCHAR
1 | none
1 | sales
1 | tools
2 | none
2 | sales
2 | tools
3 | none
3 | sales
4 | sales
5 | none
6 | none

--- query
SELECT name FROM emp SEMI JOIN dept ON emp.dept = dept.dept AND budget > 100
===
VARCHAR
Ada
Bo

--- query named
SELECT * FROM dept ANTI JOIN emp USING (dept)
===
dept BIGINT | title VARCHAR | budget INTEGER
30 | legal | NULL
NULL | none | 5

--- query
SELECT count(*) FROM emp CROSS JOIN dept, emp AS other
===
BIGINT
144

--- query
SELECT d.title, a.id, b.id FROM dept d LEFT JOIN (emp a JOIN emp b ON a.pay = b.pay AND a.id < b.id) ON d.dept = a.dept
===
VARCHAR | INTEGER | INTEGER
legal | NULL | NULL
none | NULL | NULL
sales | NULL | NULL
tools | 2 | 3

--- query
SELECT d.title, a.id, b.id FROM dept d LEFT JOIN emp a JOIN emp b ON a.id + 1 = b.id ON d.dept = b.dept
===
VARCHAR | INTEGER | INTEGER
legal | NULL | NULL
none | NULL | NULL
sales | 2 | 3
sales | 3 | 4
tools | 1 | 2

--- query
SELECT j.title, j.id FROM (emp JOIN dept USING (dept)) AS j
=== duckdb
SELECT title, id FROM emp JOIN dept USING (dept)
===
VARCHAR | INTEGER
sales | 3
sales | 4
tools | 1
tools | 2

--- query
SELECT * FROM range(3) POSITIONAL JOIN (VALUES ('a'), ('b')) AS v(x)
===
BIGINT | VARCHAR
0 | a
1 | b
2 | NULL

--- query
SELECT title, name FROM dept, LATERAL (SELECT name FROM emp WHERE emp.dept = dept.dept ORDER BY id DESC LIMIT 1)
===
VARCHAR | VARCHAR
sales | Di
tools | Bo

--- query
SELECT title, n, next FROM dept LEFT JOIN LATERAL (SELECT count(*) AS n FROM emp WHERE pay < budget) ON true, (SELECT n + 1 AS next)
===
VARCHAR | BIGINT | BIGINT
legal | 0 | 1
none | 0 | 1
sales | 2 | 3
tools | 5 | 6

--- query
SELECT id, title FROM emp JOIN dept ON emp.dept = dept.dept AND budget = (SELECT max(budget) FROM dept)
===
INTEGER | VARCHAR
1 | tools
2 | tools

--- query
SELECT id, title FROM emp LEFT JOIN dept ON emp.dept = dept.dept AND budget IN (SELECT id * 20 FROM emp)
===
INTEGER | VARCHAR
1 | NULL
2 | NULL
3 | sales
4 | sales
5 | NULL
6 | NULL

--- query
SELECT id, title FROM emp JOIN dept ON EXISTS (SELECT 1 FROM emp o WHERE o.id = emp.id + 1 AND o.dept = dept.dept)
===
INTEGER | VARCHAR
1 | tools
2 | sales
3 | sales

--- query
SELECT id, title FROM emp LEFT JOIN dept ON EXISTS (SELECT 1 FROM emp o WHERE o.id = emp.id + 1 AND o.dept = dept.dept)
=== duckdb
SELECT emp.id, title FROM emp LEFT JOIN emp o ON o.id = emp.id + 1 LEFT JOIN dept ON o.dept = dept.dept
===
INTEGER | VARCHAR
1 | tools
2 | sales
3 | sales
4 | NULL
5 | NULL
6 | NULL

--- statement
CREATE TABLE rates (dept INTEGER, hired DATE, rate INTEGER);
INSERT INTO rates VALUES (10, '2020-01-15', 1), (10, '2021-01-01', NULL), (20, '2021-06-04', 3), (20, NULL, 4), (NULL, '2019-01-01', 5), (40, '2022-01-01', 6)

--- query
SELECT id, r.* FROM emp e ASOF JOIN rates r ON e.dept = r.dept AND e.hired >= r.hired
===
INTEGER | INTEGER | DATE | INTEGER
1 | 10 | 2020-01-15 | 1
2 | 10 | 2021-01-01 | NULL
4 | 20 | 2021-06-04 | 3

--- query
SELECT id, r.* FROM emp e ASOF LEFT JOIN rates r ON e.dept = r.dept AND r.hired < e.hired
===
INTEGER | INTEGER | DATE | INTEGER
1 | NULL | NULL | NULL
2 | 10 | 2021-01-01 | NULL
3 | NULL | NULL | NULL
4 | 20 | 2021-06-04 | 3
5 | NULL | NULL | NULL
6 | NULL | NULL | NULL

--- query
SELECT id, rate FROM emp e ASOF JOIN rates r ON e.hired <= r.hired
===
INTEGER | INTEGER
1 | 1
2 | 3
3 | 3
6 | 1

--- query
SELECT id, rate FROM emp e ASOF LEFT JOIN rates r ON e.hired < r.hired
===
INTEGER | INTEGER
1 | NULL
2 | 3
3 | 3
4 | NULL
5 | NULL
6 | NULL

--- query named
SELECT * FROM emp ASOF JOIN rates USING (dept, hired)
===
id INTEGER | name VARCHAR | dept INTEGER | pay DECIMAL(8,2) | hired DATE | rate INTEGER
1 | Ada | 10 | 120.50 | 2020-01-15 | 1
2 | Bo | 10 | 90.00 | 2021-06-01 | NULL
4 | Di | 20 | NULL | 2023-02-28 | 3
