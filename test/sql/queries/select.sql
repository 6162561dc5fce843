--- statement
CREATE TABLE emp (id INTEGER, name VARCHAR, dept INTEGER, pay DECIMAL(8, 2), hired DATE);
INSERT INTO emp VALUES
  (1, 'Ada', 10, 120.5, '2020-01-15'), (2, 'Bo', 10, 90, '2021-06-01'), (3, 'Cy', 20, 90, '2021-06-03'),
  (4, 'Di', 20, NULL, '2023-02-28'), (5, 'Ed', NULL, 60, NULL), (6, 'Flo', 40, 75.25, '2020-01-15')

--- query named
SELECT ID, emp.name, id + 1, -id, pay * 2 AS "Double pay", upper(name), id IN (1, 2), name LIKE 'A%' FROM emp WHERE id = 1
===
id INTEGER | name VARCHAR | (id + 1) INTEGER | -(id) INTEGER | Double pay DECIMAL(18,2) | upper("name") VARCHAR | (id IN (1, 2)) BOOLEAN | ("name" ~~ 'A%') BOOLEAN
1 | Ada | 2 | -1 | 241.00 | ADA | true | true

--- query named
SELECT count(*), sum(DISTINCT id), max(id) FILTER (WHERE dept = 10), CAST(min(pay) AS INT), extract(year FROM min(hired)) FROM emp
===
count_star() BIGINT | sum(DISTINCT id) HUGEINT | max(id) FILTER (WHERE (dept = 10)) INTEGER | CAST(min(pay) AS INTEGER) INTEGER | main.date_part('year', min(hired)) BIGINT
6 | 21 | 2 | 60 | 2020

--- query named
SELECT CASE dept WHEN 10 THEN 'a' END, coalesce(dept, 0), id BETWEEN 1 AND 2, pay IS NULL, (SELECT 1) FROM emp WHERE id = 1
===
CASE  WHEN ((dept = 10)) THEN ('a') ELSE NULL END VARCHAR | COALESCE(dept, 0) INTEGER | (id BETWEEN 1 AND 2) BOOLEAN | (pay IS NULL) BOOLEAN | (SELECT 1) INTEGER
a | 10 | true | false | 1

--- query named
FROM emp SELECT name, total: pay + 1, WHERE id < 3
===
name VARCHAR | total DECIMAL(13,2)
Ada | 121.50
Bo | 91.00

--- query named
FROM emp WHERE id = 5
===
id INTEGER | name VARCHAR | dept INTEGER | pay DECIMAL(8,2) | hired DATE
5 | Ed | NULL | 60.00 | NULL

--- query named
SELECT * EXCLUDE (hired, pay) REPLACE (id * 2 AS id) RENAME (name AS who) FROM emp WHERE id = 2
===
id INTEGER | who VARCHAR | dept INTEGER
4 | Bo | 10

--- query named
SELECT * LIKE '%d' FROM emp WHERE id = 2
===
id INTEGER | hired DATE
2 | 2021-06-01

--- query named
SELECT min(COLUMNS(* EXCLUDE name)), max(COLUMNS('^(p)ay')) AS "top_\1" FROM emp
===
id INTEGER | dept INTEGER | pay DECIMAL(8,2) | hired DATE | top_p DECIMAL(8,2)
1 | 10 | 60.00 | 2020-01-15 | 120.50

--- query named
SELECT COLUMNS(['pay', 'id']) + 1 FROM emp WHERE COLUMNS(*) IS NOT NULL
===
id INTEGER | pay DECIMAL(13,2)
2 | 121.50
3 | 91.00
4 | 91.00
7 | 76.25

--- query named
SELECT * FROM (SELECT 1 AS a, 2 AS a, 3 AS "A") AS s
===
a INTEGER | a_1 INTEGER | A_2 INTEGER
1 | 2 | 3

--- query named
SELECT x, name, #3 FROM emp AS e(x) WHERE x = 1
===
x INTEGER | name VARCHAR | dept INTEGER
1 | Ada | 10

# An alias can be reused, but a column of that name comes first.
--- query
SELECT id * 2 AS twice, twice + 1 AS more, id + 100 AS id, id + 0 FROM emp WHERE more > 7
===
INTEGER | INTEGER | INTEGER | INTEGER
10 | 11 | 105 | 5
12 | 13 | 106 | 6
8 | 9 | 104 | 4

--- query
SELECT name.upper().concat('!'), name[1], name[2:], name[:-2] FROM emp
===
VARCHAR | VARCHAR | VARCHAR | VARCHAR
ADA! | A | da | Ad
BO! | B | o | B
CY! | C | y | C
DI! | D | i | D
ED! | E | d | E
FLO! | F | lo | Fl

--- query
SELECT rowid, id FROM emp WHERE rowid < 2
===
BIGINT | INTEGER
0 | 1
1 | 2

--- query ordered
SELECT name FROM emp ORDER BY pay DESC, id DESC
===
VARCHAR
Ada
Cy
Bo
Flo
Ed
Di

--- query ordered
SELECT dept, name FROM emp ORDER BY 1 NULLS FIRST, name DESC
===
INTEGER | VARCHAR
NULL | Ed
10 | Bo
10 | Ada
20 | Di
20 | Cy
40 | Flo

--- query ordered
SELECT dept, name FROM emp ORDER BY ALL DESC
===
INTEGER | VARCHAR
40 | Flo
20 | Di
20 | Cy
10 | Bo
10 | Ada
NULL | Ed

# Within a row value, NULL is the greatest.
--- query ordered
SELECT id FROM emp ORDER BY (dept, pay) DESC
===
INTEGER
5
6
4
3
1
2

# A bare name in ORDER BY is the alias; within an expression it is the column.
--- query ordered
SELECT -id AS id FROM emp ORDER BY id
===
INTEGER
-6
-5
-4
-3
-2
-1

--- query ordered
SELECT -id AS id FROM emp ORDER BY id + 0
===
INTEGER
-1
-2
-3
-4
-5
-6

--- query ordered
SELECT id FROM emp ORDER BY id LIMIT 2 OFFSET 1
===
INTEGER
2
3

--- query ordered
SELECT id FROM emp ORDER BY id OFFSET 4 ROWS FETCH FIRST 1 ROW ONLY
===
INTEGER
5

--- query ordered
SELECT id FROM emp ORDER BY id DESC LIMIT NULL OFFSET 4
===
INTEGER
2
1

--- query ordered
SELECT id FROM emp ORDER BY id DESC LIMIT 40%
===
INTEGER
6
5

--- query ordered
SELECT id FROM emp ORDER BY id LIMIT (SELECT count(*) FROM emp WHERE dept = 10) OFFSET (SELECT 1)
===
INTEGER
2
3

--- query ordered
(SELECT name FROM emp ORDER BY id LIMIT 3) ORDER BY name DESC
=== duckdb
FROM (SELECT name FROM emp ORDER BY id LIMIT 3) ORDER BY name DESC
===
VARCHAR
Cy
Bo
Ada

--- query ordered
(SELECT name FROM emp) ORDER BY id DESC LIMIT 2
===
VARCHAR
Flo
Ed

--- query
SELECT DISTINCT dept, pay IS NULL FROM emp
===
INTEGER | BOOLEAN
10 | false
20 | false
20 | true
40 | false
NULL | false

--- query ordered
SELECT DISTINCT ON (dept) dept, name FROM emp ORDER BY dept, pay DESC
===
INTEGER | VARCHAR
10 | Ada
20 | Cy
40 | Flo
NULL | Ed

--- query ordered
SELECT DISTINCT dept FROM emp WHERE dept > 10 ORDER BY id DESC
===
INTEGER
40
20

--- query named
VALUES (1, 'a', NULL), (2.5, NULL, NULL)
===
col0 DECIMAL(11,1) | col1 VARCHAR | col2 INTEGER
1.0 | a | NULL
2.5 | NULL | NULL

--- query
SELECT * FROM (VALUES (DATE '2024-01-01', 1 + 1), ('2024-02-03', 7), (NULL, (SELECT max(id) FROM emp)), (DATE '2024-01-01' + 1, -(3)::TINYINT))
===
DATE | INTEGER
2024-01-01 | 2
2024-01-02 | -3
2024-02-03 | 7
NULL | 6

--- query
SELECT count(*), count(DISTINCT r) FROM (VALUES (random()), (random()), (random())) AS v(r)
===
BIGINT | BIGINT
3 | 3

--- query
SELECT count(*) FROM emp TABLESAMPLE 4 ROWS
===
BIGINT
4

--- query
SELECT count(*), count(DISTINCT id) FROM emp USING SAMPLE 100 PERCENT (bernoulli, 7)
===
BIGINT | BIGINT
6 | 6

--- query
SELECT count(*) BETWEEN 1800 AND 2200 FROM range(20000) USING SAMPLE 10% (bernoulli)
===
BOOLEAN
true

--- query
SELECT count(*) BETWEEN 1800 AND 2200 FROM range(20000) TABLESAMPLE bernoulli(10%) REPEATABLE (3)
===
BOOLEAN
true
