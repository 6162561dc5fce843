--- statement
CREATE TABLE t (k INTEGER PRIMARY KEY, a VARCHAR, b INTEGER, UNIQUE (a, b));
INSERT INTO t SELECT i, 'x', i FROM range(8) AS r(i)

--- error "k: 7".*primary key
INSERT INTO t VALUES (20, 'y', 1), (7, 'y', 2)

--- error "k: 20".*primary key
INSERT INTO t VALUES (20, 'y', 1), (20, 'y', 2)

--- error "a: x, b: 3".*unique
INSERT INTO t VALUES (20, 'x', 3)

--- error NOT NULL
INSERT INTO t VALUES (NULL, 'y', 1)

# Keys with a NULL differ from all others.
--- query ordered
INSERT INTO t VALUES (8, 'x', NULL), (9, 'x', NULL)
===
BIGINT
2

--- error "k: 9"
UPDATE t SET k = 9 WHERE k = 0

--- error "k: 50"
UPDATE t SET k = 50 WHERE k < 2

# Keys must hold after the statement, and not after each row.
--- query ordered
UPDATE t SET k = k + 1
===
BIGINT
10

--- query ordered
INSERT OR IGNORE INTO t VALUES (1, 'q', 1), (30, 'q', 2), (30, 'q', 3), (31, 'x', 0), (32, 'x', NULL)
===
BIGINT
2

--- query ordered
INSERT INTO t VALUES (2, 'q', 9) ON CONFLICT DO NOTHING
===
BIGINT
0

--- error exactly one
INSERT OR REPLACE INTO t VALUES (1, 'q', 1)

--- query ordered
FROM t ORDER BY k
===
INTEGER | VARCHAR | INTEGER
1 | x | 0
2 | x | 1
3 | x | 2
4 | x | 3
5 | x | 4
6 | x | 5
7 | x | 6
8 | x | 7
9 | x | NULL
10 | x | NULL
30 | q | 2
32 | x | NULL

--- statement
DELETE FROM t WHERE k = 1;
INSERT INTO t VALUES (1, 'x', 0)

--- statement
CREATE TABLE u (k INTEGER PRIMARY KEY, kept INTEGER DEFAULT 7, v INTEGER NOT NULL);
INSERT INTO u SELECT i, i, i FROM range(7) AS r(i)

--- query ordered
INSERT OR REPLACE INTO u (k, v) VALUES (1, 10), (9, 90), (9, 91), (6, 60)
===
BIGINT
3

--- query ordered
INSERT OR REPLACE INTO u VALUES (11, 11, 11)
===
BIGINT
1

--- error NOT NULL
INSERT OR REPLACE INTO u VALUES (1, 1, 1), (12, 12, NULL)

--- error NOT NULL
INSERT OR REPLACE INTO u VALUES (1, 1, NULL), (12, 12, 12)

--- query ordered
FROM u ORDER BY k
===
INTEGER | INTEGER | INTEGER
0 | 0 | 0
1 | 1 | 10
2 | 2 | 2
3 | 3 | 3
4 | 4 | 4
5 | 5 | 5
6 | 6 | 60
9 | 7 | 90
11 | 11 | 11
