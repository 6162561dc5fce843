--- query ordered named
CREATE TABLE t AS SELECT i AS k, 'row ' || i AS s FROM range(12) AS r(i) ORDER BY i DESC
===
Count BIGINT
12

--- query ordered named
FROM T
===
k BIGINT | s VARCHAR
11 | row 11
10 | row 10
9 | row 9
8 | row 8
7 | row 7
6 | row 6
5 | row 5
4 | row 4
3 | row 3
2 | row 2
1 | row 1
0 | row 0

--- error already exists
CREATE TABLE "T" (k INTEGER)

--- statement
CREATE TABLE IF NOT EXISTS t AS SELECT 1

--- query ordered
CREATE OR REPLACE TABLE t (k) AS SELECT k * 2 FROM t WHERE k < 3
===
BIGINT
3

--- query ordered named
FROM t
===
k BIGINT
4
2
0

# A failed replacement leaves the old table.
--- error row 0
CREATE OR REPLACE TABLE t AS SELECT CAST('row ' || k AS INTEGER) FROM t WHERE k = 0

--- query ordered
FROM t
===
BIGINT
4
2
0

--- statement
CREATE TABLE names AS SELECT 1 AS one, NULL AS a, 2 AS a, 3 AS A

--- query ordered named
FROM names
===
one INTEGER | a INTEGER | a_1 INTEGER | A_2 INTEGER
1 | NULL | 2 | 3

--- error only 1
CREATE TABLE too_many (a, b) AS SELECT 1

--- query ordered
CREATE TABLE nothing AS SELECT * FROM t WHERE false
===
BIGINT
0

--- query ordered named
FROM nothing
===
k BIGINT

--- error named twice
CREATE TABLE twice (a INTEGER, A INTEGER)

--- error no column named "b"
CREATE TABLE bad_key (a INTEGER, PRIMARY KEY (b))

--- error one primary key
CREATE TABLE two_keys (a INTEGER PRIMARY KEY, b INTEGER PRIMARY KEY)

--- error subquery
CREATE TABLE bad_default (a INTEGER DEFAULT (SELECT max(k) FROM t))


--- statement
CREATE VIEW v (twice) AS SELECT k * 2, k FROM t

--- query ordered named
FROM v ORDER BY k
===
twice BIGINT | k BIGINT
0 | 0
4 | 2
8 | 4

--- error is a view
INSERT INTO v VALUES (1, 2)

--- error is a view
CREATE OR REPLACE TABLE v (a INTEGER)

--- error is a table
CREATE OR REPLACE VIEW t AS SELECT 1

--- error missing
CREATE VIEW broken AS SELECT missing FROM t

--- error Use DROP VIEW
DROP TABLE v

--- error Use DROP TABLE
DROP VIEW t

--- statement
DROP VIEW v;
DROP VIEW IF EXISTS v;
DROP TABLE t

--- error "t"
FROM t

--- error Did you mean "names"
DROP TABLE nmaes

--- statement
CREATE SCHEMA work;
CREATE TABLE work.names AS SELECT 5 AS n

--- query ordered
SELECT n, one FROM work.names AS w, main.names AS m
===
INTEGER | INTEGER
5 | 1

--- error CASCADE
DROP SCHEMA work

--- statement
DROP SCHEMA work CASCADE

--- error work.names
FROM work.names

# Every type is stored, with its extremes and NULL.
--- statement
CREATE TABLE types (b BOOLEAN, i TINYINT, u UBIGINT, h HUGEINT, d DECIMAL(38, 10), f FLOAT, x DOUBLE, s VARCHAR, y BLOB, id UUID, day DATE, tm TIME, ts TIMESTAMP, span INTERVAL)

--- query ordered
INSERT INTO types VALUES (true, -128, 18446744073709551615, '-170141183460469231731687303715884105727', '1234567890123456789012345678.0123456789', 1.1, 'nan', 'é😀', '\xFF\x00', 'ffffffff-0000-0000-0000-000000000001', '0001-01-01', '23:59:59.999999', '9999-12-31 23:59:59.999999', '1 month -2 days'), (false, 127, 0, 1, -0.5, -2, '-inf', '', '', '00000000-0000-0000-0000-000000000000', '2024-02-29', '00:00:00', '1969-12-31', '3 seconds'), (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
===
BIGINT
3

--- query ordered
FROM types
===
BOOLEAN | TINYINT | UBIGINT | HUGEINT | DECIMAL(38,10) | FLOAT | DOUBLE | VARCHAR | BLOB | UUID | DATE | TIME | TIMESTAMP | INTERVAL
true | -128 | 18446744073709551615 | -170141183460469231731687303715884105727 | 1234567890123456789012345678.0123456789 | 1.1 | nan | é😀 | \xFF\x00 | ffffffff-0000-0000-0000-000000000001 | 0001-01-01 | 23:59:59.999999 | 9999-12-31 23:59:59.999999 | 1 month -2 days
false | 127 | 0 | 1 | -0.5000000000 | -2.0 | -inf | "" | "" | 00000000-0000-0000-0000-000000000000 | 2024-02-29 | 00:00:00 | 1969-12-31 00:00:00 | 00:00:03
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

--- query ordered
UPDATE types SET b = NOT b, span = span * 2, h = h + 1 WHERE i IS NOT NULL
===
BIGINT
2

--- query ordered
FROM types
===
BOOLEAN | TINYINT | UBIGINT | HUGEINT | DECIMAL(38,10) | FLOAT | DOUBLE | VARCHAR | BLOB | UUID | DATE | TIME | TIMESTAMP | INTERVAL
false | -128 | 18446744073709551615 | -170141183460469231731687303715884105726 | 1234567890123456789012345678.0123456789 | 1.1 | nan | é😀 | \xFF\x00 | ffffffff-0000-0000-0000-000000000001 | 0001-01-01 | 23:59:59.999999 | 9999-12-31 23:59:59.999999 | 2 months -4 days
true | 127 | 0 | 2 | -0.5000000000 | -2.0 | -inf | "" | "" | 00000000-0000-0000-0000-000000000000 | 2024-02-29 | 00:00:00 | 1969-12-31 00:00:00 | 00:00:06
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
