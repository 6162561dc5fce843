--- statement
CREATE TABLE emp (id INTEGER, name VARCHAR, dept INTEGER, pay DECIMAL(8, 2), hired DATE);
INSERT INTO emp VALUES
  (1, 'Ada', 10, 120.5, '2020-01-15'), (2, 'Bo', 10, 90, '2021-06-01'), (3, 'Cy', 20, 90, '2021-06-03'),
  (4, 'Di', 20, NULL, '2023-02-28'), (5, 'Ed', NULL, 60, NULL), (6, 'Flo', 40, 75.25, '2020-01-15')

--- query
SELECT 2147483647, 2147483648, -2147483648, 9223372036854775808, 1.50, .5, 5., 1e3, 1_000, NULL
===
INTEGER | BIGINT | BIGINT | HUGEINT | DECIMAL(3,2) | DECIMAL(1,1) | DECIMAL(1,0) | DOUBLE | INTEGER | INTEGER
2147483647 | 2147483648 | -2147483648 | 9223372036854775808 | 1.50 | .5 | 5 | 1000.0 | 1000 | NULL

--- query
SELECT 'it''s', E'a\tb\x41', $$a'b$$, $x$ $$ $x$, 1 /* a /* nested */ comment */ + 1 -- and a line
===
VARCHAR | VARCHAR | VARCHAR | VARCHAR | INTEGER
it's | "a\tbA" | a'b | " $$ " | 2

--- query
SELECT 1 + 2 * 3, -2 ^ 2, 2 ** 3 ** 2, 7 // 2 * 2, 1 << 2 + 1, ~1 + 1, 'a' || 1 + 2, NOT 1 = 2, 1 = 1 IS TRUE, 1<-1, @ -3
===
INTEGER | DOUBLE | DOUBLE | INTEGER | INTEGER | INTEGER | VARCHAR | BOOLEAN | BOOLEAN | BOOLEAN | INTEGER
7 | 4.0 | 64.0 | 6 | 8 | -3 | a3 | true | true | false | 3

--- query
SELECT true OR false AND false, NULL AND false, NULL OR true, NULL IS NOT TRUE, 1 ISNULL, 1 NOTNULL, NULL IS DISTINCT FROM NULL
===
BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
true | false | true | true | false | true | false

# A literal takes the type of its place, unless it was cast.
--- query
SELECT 1::TINYINT + 1, 1::TINYINT + 1000, 1::TINYINT + 1::INTEGER, 1::UBIGINT + 1, 1::UINTEGER + id, 1::FLOAT + 1.5 FROM emp WHERE id = 1
===
TINYINT | INTEGER | INTEGER | UBIGINT | BIGINT | FLOAT
2 | 1001 | 2 | 2 | 2 | 2.5

--- query
SELECT coalesce(NULL, 1::TINYINT, 1), coalesce(id, '7'), coalesce(pay, id), CASE WHEN id = 1 THEN hired ELSE TIMESTAMP '2020-01-01 10:00:00' END FROM emp
===
TINYINT | INTEGER | DECIMAL(12,2) | TIMESTAMP
1 | 1 | 120.50 | 2020-01-15 00:00:00
1 | 2 | 90.00 | 2020-01-01 10:00:00
1 | 3 | 90.00 | 2020-01-01 10:00:00
1 | 4 | 4.00 | 2020-01-01 10:00:00
1 | 5 | 60.00 | 2020-01-01 10:00:00
1 | 6 | 75.25 | 2020-01-01 10:00:00

--- query
SELECT id, hired > '2021-06-01', pay = 90, pay < 90.001, id = '2', id::VARCHAR = id, id < 2.5, id < 3000000000 FROM emp
===
INTEGER | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
1 | false | false | false | false | true | true | true
2 | false | true | true | true | true | true | true
3 | true | true | true | false | true | false | true
4 | true | NULL | NULL | false | true | false | true
5 | NULL | false | true | false | true | false | true
6 | false | false | true | false | true | false | true

--- query
SELECT id, dept IN (10, 40), dept NOT IN (10, NULL), dept IN (id * 10, 20), hired IN ('2020-01-15', DATE '2021-06-01' + 2), id IN (1.0, 2.5), id = ANY ([1, 2]), 'd' IN name FROM emp
===
INTEGER | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
1 | true | false | true | true | true | true | true
2 | true | false | false | false | false | true | false
3 | false | NULL | true | true | false | false | false
4 | false | NULL | true | false | false | false | false
5 | NULL | NULL | NULL | NULL | false | false | true
6 | true | NULL | false | true | false | false | false

--- query
SELECT id, pay BETWEEN 60 AND 90, hired NOT BETWEEN '2021-01-01' AND '2021-12-31', id BETWEEN dept - 9 AND NULL FROM emp
===
INTEGER | BOOLEAN | BOOLEAN | BOOLEAN
1 | false | true | NULL
2 | true | false | NULL
3 | true | false | false
4 | NULL | true | false
5 | true | NULL | NULL
6 | true | true | false

# The subject is computed once.
--- query
SELECT count(*) FROM range(2000) WHERE random() BETWEEN 0.6 AND 0.4
===
BIGINT
0

--- query
SELECT id, name LIKE '_d%', name NOT ILIKE 'a%', name SIMILAR TO '[A-C].', name !~ 'B.', name GLOB '?d*', name || '%' LIKE '%o$%' ESCAPE '$', name ^@ 'F' FROM emp
===
INTEGER | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
1 | true | false | false | true | true | false | false
2 | false | true | true | false | false | true | false
3 | false | true | true | true | false | false | false
4 | false | true | false | true | false | false | false
5 | true | true | false | true | true | false | false
6 | false | true | false | true | false | true | true

--- query
SELECT id, (dept, pay) = (20, NULL), (dept, pay) < (20, 100), (dept, id) >= (20, 4), (dept, id) IN ((10, 1), (NULL, 5)), (dept, id) <> (10, 1) FROM emp
===
INTEGER | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
1 | false | true | false | true | false
2 | false | true | false | false | true
3 | false | true | false | false | true
4 | true | false | true | false | true
5 | false | false | true | true | true
6 | false | false | true | false | true

--- query
SELECT INTERVAL 2 DAY, INTERVAL '1.5' SECOND, INTERVAL '3 months', INTERVAL (id + 1) HOURS, hired + INTERVAL '1' MONTH FROM emp WHERE id = 1
===
INTERVAL | INTERVAL | INTERVAL | INTERVAL | TIMESTAMP
2 days | 00:00:01.5 | 3 months | 02:00:00 | 2020-02-15 00:00:00

--- query
SELECT substring('abcdef' FROM 2 FOR 3), substring('abcdef' FOR 2), position('c' IN 'abc'), trim(LEADING 'x' FROM 'xax'), trim(' a '), TIMESTAMP '2024-06-01 12:00:00' AT TIME ZONE 'Asia/Tokyo'
===
VARCHAR | VARCHAR | BIGINT | VARCHAR | VARCHAR | TIMESTAMP WITH TIME ZONE
bcd | ab | 3 | ax | a | 2024-06-01 03:00:00+00

--- query
SELECT 1::NUMERIC, 1::DECIMAL(5), 1::FLOAT(30), 'abcd'::CHAR(3), 1::DOUBLE PRECISION, TIMESTAMP WITH TIME ZONE '2020-01-01 00:00:00+02', TRY_CAST('x' AS INT8)
===
DECIMAL(18,3) | DECIMAL(5,0) | DOUBLE | VARCHAR | DOUBLE | TIMESTAMP WITH TIME ZONE | BIGINT
1.000 | 1 | 1.0 | abcd | 1.0 | 2019-12-31 22:00:00+00 | NULL

--- query
SELECT round(pay, 0 + 1), CASE WHEN id > 100 THEN 'x'::INTEGER ELSE id END FROM emp
===
DECIMAL(8,1) | INTEGER
120.5 | 1
60.0 | 5
75.3 | 6
90.0 | 2
90.0 | 3
NULL | 4
