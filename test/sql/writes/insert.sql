--- statement
CREATE TABLE t (k INTEGER NOT NULL, s VARCHAR DEFAULT 'a' || 'b', price DECIMAL(5, 2) DEFAULT 1)

--- query ordered named
INSERT INTO t VALUES (1, 'x', 1.005), ('2', 3, '4.5'), (3, DEFAULT, NULL)
===
Count BIGINT
3

--- query ordered
INSERT INTO t (price, k) VALUES (DEFAULT, 4), (2, 5)
===
BIGINT
2

--- query ordered
INSERT INTO t BY NAME SELECT 'y' AS S, 6 AS k
===
BIGINT
1

--- query ordered
WITH more AS (SELECT k + 10 AS k FROM t) INSERT INTO t (k) SELECT k FROM more WHERE k < 13 ORDER BY k DESC
===
BIGINT
2

--- query ordered
INSERT INTO t SELECT * FROM t WHERE false
===
BIGINT
0

--- query ordered
FROM t
===
INTEGER | VARCHAR | DECIMAL(5,2)
1 | x | 1.01
2 | 3 | 4.50
3 | ab | NULL
4 | ab | 1.00
5 | ab | 2.00
6 | y | 1.00
12 | ab | 1.00
11 | ab | 1.00

--- error NOT NULL.*t\.k
INSERT INTO t SELECT nullif(i, 19), 'z', 0 FROM range(20) AS r(i)

--- error NOT NULL.*t\.k
INSERT INTO t DEFAULT VALUES

--- error 1000
INSERT INTO t VALUES (7, 'z', 1), (8, 'z', 1000)

--- error 3 columns.*2 values
INSERT INTO t VALUES (1, 'x')

--- error 1 column.*2 values
INSERT INTO t (k) SELECT 1, 2

--- error Did you mean "price"
INSERT INTO t (k, prize) VALUES (1, 2)

--- error named twice
INSERT INTO t (k, K) VALUES (1, 2)

--- query ordered
INSERT INTO t SELECT * FROM t
===
BIGINT
8

--- query ordered
SELECT count(*), sum(k) FROM t
===
BIGINT | HUGEINT
16 | 88

# A default is computed for each row.
--- statement
CREATE TABLE drawn (k INTEGER, x DOUBLE DEFAULT random());
INSERT INTO drawn (k) FROM range(20);
INSERT INTO drawn DEFAULT VALUES

--- query ordered
SELECT count(DISTINCT x), count(k) FROM drawn
===
BIGINT | BIGINT
21 | 20

# Compaction keeps the order of rows.
--- statement
CREATE TABLE log (n INTEGER);
INSERT INTO log VALUES (9);
INSERT INTO log VALUES (1);
INSERT INTO log VALUES (8);
INSERT INTO log VALUES (NULL);
INSERT INTO log VALUES (7);
INSERT INTO log VALUES (3);
INSERT INTO log VALUES (6);
INSERT INTO log VALUES (4);
INSERT INTO log VALUES (5)

--- query ordered
FROM log
===
INTEGER
9
1
8
NULL
7
3
6
4
5
