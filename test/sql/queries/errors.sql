--- statement
CREATE TABLE emp (id INTEGER, name VARCHAR, dept INTEGER, pay DECIMAL(8, 2), hired DATE);
INSERT INTO emp VALUES
  (1, 'Ada', 10, 120.5, '2020-01-15'), (2, 'Bo', 10, 90, '2021-06-01'), (3, 'Cy', 20, 90, '2021-06-03'),
  (4, 'Di', 20, NULL, '2023-02-28'), (5, 'Ed', NULL, 60, NULL), (6, 'Flo', 40, 75.25, '2020-01-15');
CREATE TABLE dept (dept BIGINT, title VARCHAR, budget INTEGER);
INSERT INTO dept VALUES (10, 'tools', 300), (20, 'sales', 80), (30, 'legal', NULL), (NULL, 'none', 5)

--- error "FORM".*FROM
SELECT id FORM emp

--- error "SELEC".*SELECT
SELEC 1

--- error "WERE".*WHERE
SELECT id FROM emp WERE id = 1

--- error at the end.*expression
SELECT 1 +

--- error string is never closed
SELECT 'abc

--- error "nmae".*"name"
SELECT nmae FROM emp

--- error "titel" in "d".*"title"
SELECT d.titel FROM dept d

--- error "epm".*"emp"
SELECT * FROM epm

--- error table named "emp" in the FROM
SELECT emp.id FROM emp e

--- error "uper".*"upper"
SELECT uper(name) FROM emp

--- error "integr".*"integer"
SELECT 1::integr

--- error emp.dept or dept.dept
SELECT dept FROM emp, dept

--- error defined later
SELECT later + 1, 1 AS later

--- error right side.*"id"
SELECT * FROM emp JOIN dept USING (id)

--- error "hird".*"hired"
SELECT * EXCLUDE (hird) FROM emp

--- error "name" must be in the GROUP BY
SELECT name, count(*) FROM emp GROUP BY dept

--- error "id" must be in the GROUP BY
SELECT (SELECT e.id) FROM emp e GROUP BY dept

--- error WHERE.*HAVING
SELECT 1 FROM emp WHERE count(*) > 1

--- error aggregate.*GROUP BY
SELECT count(*) FROM emp GROUP BY 1

--- error within another
SELECT sum(max(id)) FROM emp

--- error WHERE.*QUALIFY
SELECT 1 FROM emp WHERE rank() OVER () = 1

--- error needs an OVER
SELECT rank() FROM emp

--- error window named "w"
SELECT rank() OVER w FROM emp

--- error frame cannot run
SELECT sum(id) OVER (ROWS BETWEEN 1 FOLLOWING AND CURRENT ROW) FROM emp

--- error ORDER BY 2 is out of range
SELECT id FROM emp ORDER BY 2

--- error negative
SELECT id FROM emp LIMIT -1

--- error one column, not 3
SELECT (SELECT * FROM dept)

--- error one value with a row of 3
SELECT 1 IN (SELECT * FROM dept)

--- error 3 columns, and the first 5
FROM emp UNION FROM dept

--- error one length
VALUES (1), (2, 3)

--- error Cannot compare VARCHAR and INTEGER
SELECT name < id FROM emp

--- error Cannot mix .* in CASE
SELECT CASE WHEN true THEN name ELSE id END FROM emp

--- error operator \+ does not take VARCHAR and INTEGER
SELECT name + 1 FROM emp

--- error length does not take \(INTEGER\)
SELECT length(id) FROM emp

--- error no cast from DATE to INTEGER
SELECT hired::INTEGER FROM emp

--- error another value each time
SELECT random() AS r, r + 1

--- error exactly one inequality
SELECT 1 FROM emp ASOF JOIN dept ON id = budget

--- error boom
SELECT CASE WHEN id = 1 THEN error('boom') ELSE 1 END FROM emp

--- error zero
FROM range(1, 2, 0)

--- error parameter \$1
SELECT ?

--- error own not support.*UNION
SELECT NULL::UNION(a INTEGER)

--- error own not support COLLATE
SELECT name COLLATE NOCASE FROM emp

--- error own not support transactions
BEGIN
