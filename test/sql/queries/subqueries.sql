--- statement
CREATE TABLE emp (id INTEGER, name VARCHAR, dept INTEGER, pay DECIMAL(8, 2), hired DATE);
INSERT INTO emp VALUES
  (1, 'Ada', 10, 120.5, '2020-01-15'), (2, 'Bo', 10, 90, '2021-06-01'), (3, 'Cy', 20, 90, '2021-06-03'),
  (4, 'Di', 20, NULL, '2023-02-28'), (5, 'Ed', NULL, 60, NULL), (6, 'Flo', 40, 75.25, '2020-01-15');
CREATE TABLE dept (dept BIGINT, title VARCHAR, budget INTEGER);
INSERT INTO dept VALUES (10, 'tools', 300), (20, 'sales', 80), (30, 'legal', NULL), (NULL, 'none', 5)

--- query
SELECT id, (SELECT title FROM dept WHERE dept.dept = emp.dept), (SELECT count(*) FROM emp o WHERE o.pay > emp.pay) FROM emp
===
INTEGER | VARCHAR | BIGINT
1 | tools | 0
2 | tools | 1
3 | sales | 1
4 | sales | 0
5 | NULL | 4
6 | NULL | 3

--- query
SELECT id, dept IN (SELECT dept FROM dept), dept NOT IN (SELECT dept FROM dept WHERE budget > 50), dept IN (SELECT 1 WHERE false) FROM emp
===
INTEGER | BOOLEAN | BOOLEAN | BOOLEAN
1 | true | false | false
2 | true | false | false
3 | true | false | false
4 | true | false | false
5 | NULL | NULL | false
6 | NULL | true | false

--- query
SELECT id, pay > ALL (SELECT budget FROM dept WHERE budget < 100), pay < ANY (SELECT budget FROM dept), pay >= ALL (SELECT pay FROM emp o WHERE o.dept = emp.dept) FROM emp
===
INTEGER | BOOLEAN | BOOLEAN | BOOLEAN
1 | true | true | true
2 | true | true | false
3 | true | true | NULL
4 | NULL | NULL | NULL
5 | false | true | true
6 | false | true | true

--- query
SELECT title FROM dept WHERE NOT EXISTS (SELECT * FROM emp WHERE emp.dept = dept.dept) OR budget > 100
===
VARCHAR
legal
none
tools

--- query
SELECT id FROM emp WHERE (dept, pay) IN (SELECT dept, max(pay) FROM emp GROUP BY dept)
===
INTEGER
1
3
6

--- query
SELECT id, (SELECT max(id) FROM emp) IN (SELECT id + e.id FROM emp) FROM emp e
===
INTEGER | BOOLEAN
1 | true
2 | true
3 | true
4 | true
5 | true
6 | false

--- query
SELECT id, (SELECT (SELECT count(*) FROM emp i WHERE i.id < e.id AND i.dept = d.dept) FROM dept d WHERE d.dept = 10) FROM emp e
===
INTEGER | BIGINT
1 | 0
2 | 1
3 | 2
4 | 2
5 | 2
6 | 2

--- query
SELECT id * 10 AS tens, (SELECT title FROM dept WHERE dept = tens) FROM emp
===
INTEGER | VARCHAR
10 | tools
20 | sales
30 | legal
40 | NULL
50 | NULL
60 | NULL

--- query
SELECT dept, (SELECT title FROM dept d WHERE d.dept = e.dept), sum((SELECT budget FROM dept d WHERE d.dept = e.dept)) FROM emp e GROUP BY dept
===
INTEGER | VARCHAR | HUGEINT
10 | tools | 600
20 | sales | 160
40 | NULL | NULL
NULL | NULL | NULL

--- query
SELECT (SELECT title FROM dept d WHERE d.dept = e.dept) AS t, count(*) FROM emp e GROUP BY t
===
VARCHAR | BIGINT
NULL | 2
sales | 2
tools | 2

--- query
SELECT dept IN (SELECT dept FROM dept WHERE budget > 50), count(*) FROM emp GROUP BY dept IN (SELECT dept FROM dept WHERE budget > 50)
===
BOOLEAN | BIGINT
NULL | 1
false | 1
true | 4

--- query
SELECT dept FROM emp GROUP BY dept HAVING sum(pay) > (SELECT avg(pay) FROM emp)
===
INTEGER
10
20

# An aggregate of only outer columns belongs to the outer query.
--- query
SELECT dept FROM emp e GROUP BY dept HAVING EXISTS (SELECT 1 FROM dept WHERE budget > 3 * sum(e.pay))
===
INTEGER
20
40
NULL

--- query
SELECT (SELECT max(e.id)) FROM emp e
===
INTEGER
6

--- query ordered
SELECT name FROM emp ORDER BY (SELECT budget FROM dept WHERE dept.dept = emp.dept), id
===
VARCHAR
Cy
Di
Ada
Bo
Ed
Flo

--- query
SELECT ((SELECT 1) + 2), ((SELECT 1) UNION SELECT 1), 1 IN ((SELECT 1), 2), (((SELECT 3)))
===
INTEGER | INTEGER | BOOLEAN | INTEGER
3 | 1 | true | 3

--- error more than one row
SELECT (SELECT id FROM emp)
