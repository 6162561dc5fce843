--- statement
CREATE TABLE t (k INTEGER NOT NULL, n INTEGER, s VARCHAR DEFAULT 'new');
INSERT INTO t SELECT i, 100 + i, 'row ' || i FROM range(16) AS r(i)

--- query ordered named
UPDATE t SET k = n, n = k WHERE k IN (1, 2, 3, 14)
===
Count BIGINT
4

--- query ordered
UPDATE t AS x SET s = DEFAULT, n = NULL WHERE x.k = 7
===
BIGINT
1

--- query ordered
UPDATE t SET n = '5' WHERE n > 1000
===
BIGINT
0

--- query ordered
UPDATE t SET n = (SELECT count(*) FROM t AS other WHERE other.k < t.k) WHERE k > 100
===
BIGINT
4

--- query ordered
UPDATE t SET s = c.s FROM (VALUES (0, 'zero'), (15, NULL), (99, 'none')) AS c(k, s) WHERE c.k = t.k
===
BIGINT
2

# The condition guards the new value.
--- query ordered
UPDATE t SET n = CAST(substr(s, 5) AS INTEGER) WHERE s LIKE 'row 1%'
===
BIGINT
6

--- query ordered
FROM t
===
INTEGER | INTEGER | VARCHAR
0 | 100 | zero
101 | 1 | row 1
102 | 13 | row 2
103 | 14 | row 3
4 | 104 | row 4
5 | 105 | row 5
6 | 106 | row 6
7 | NULL | new
8 | 108 | row 8
9 | 109 | row 9
10 | 10 | row 10
11 | 11 | row 11
12 | 12 | row 12
13 | 13 | row 13
114 | 14 | row 14
15 | 115 | NULL

--- error NOT NULL
UPDATE t SET k = n

--- error convert|cast
UPDATE t SET n = s

--- error named twice
UPDATE t SET n = 1, N = 2

--- error no column named "m"
UPDATE t SET m = 1

--- error SET cannot use an aggregate
UPDATE t SET n = sum(n)

--- error window function
UPDATE t SET n = row_number() OVER ()

--- error Give this one an alias
UPDATE t SET n = 1 FROM t

--- query ordered named
DELETE FROM t WHERE k BETWEEN 4 AND 10 OR n IS NULL
===
Count BIGINT
7

--- query ordered
DELETE FROM t WHERE n > NULL
===
BIGINT
0

--- query ordered
DELETE FROM t USING (VALUES (11), (12)) AS gone(k) WHERE gone.k = t.k
===
BIGINT
2

--- query ordered
WITH t AS (SELECT 13 AS k) DELETE FROM main.t WHERE k IN (SELECT k FROM t)
===
BIGINT
1

--- query ordered
FROM t
===
INTEGER | INTEGER | VARCHAR
0 | 100 | zero
101 | 1 | row 1
102 | 13 | row 2
103 | 14 | row 3
114 | 14 | row 14
15 | 115 | NULL

# A row that matches twice changes once.
--- statement
UPDATE t SET n = n + c.one FROM (VALUES (1), (1)) AS c(one)

--- query ordered
FROM t
===
INTEGER | INTEGER | VARCHAR
0 | 101 | zero
101 | 2 | row 1
102 | 14 | row 2
103 | 15 | row 3
114 | 15 | row 14
15 | 116 | NULL

--- query ordered
DELETE FROM t WHERE k >= 0
===
BIGINT
6

--- query ordered
SELECT count(*) FROM t
===
BIGINT
0

--- query ordered
UPDATE t SET n = 1
===
BIGINT
0

# A column named rowid is a column like any other.
--- statement
CREATE TABLE own AS SELECT 5 - i AS rowid FROM range(6) AS r(i);
DELETE FROM own WHERE rowid = 1;
UPDATE own SET rowid = 9 WHERE rowid = 0

--- query ordered
FROM own
===
BIGINT
5
4
3
2
9

--- query ordered named
TRUNCATE own
===
Count BIGINT
5

--- query ordered
FROM own
===
BIGINT
