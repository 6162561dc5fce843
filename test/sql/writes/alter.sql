--- statement
CREATE TABLE t (k INTEGER PRIMARY KEY, s VARCHAR);
INSERT INTO t SELECT i, i * 11 FROM range(7) AS r(i);
ALTER TABLE t ADD COLUMN x DOUBLE;
ALTER TABLE t ADD day DATE DEFAULT '2024-01-01';
ALTER TABLE t ADD COLUMN IF NOT EXISTS x INTEGER;
ALTER TABLE t ADD COLUMN note VARCHAR;
INSERT INTO t (k, x, note) VALUES (7, 0.5, 'seven')

--- query ordered named
FROM t
===
k INTEGER | s VARCHAR | x DOUBLE | day DATE | note VARCHAR
0 | 0 | NULL | 2024-01-01 | NULL
1 | 11 | NULL | 2024-01-01 | NULL
2 | 22 | NULL | 2024-01-01 | NULL
3 | 33 | NULL | 2024-01-01 | NULL
4 | 44 | NULL | 2024-01-01 | NULL
5 | 55 | NULL | 2024-01-01 | NULL
6 | 66 | NULL | 2024-01-01 | NULL
7 | NULL | 0.5 | 2024-01-01 | seven

--- query ordered
SELECT count(x), count(note), count(*) FILTER (x IS NULL), max(note) FROM t
===
BIGINT | BIGINT | BIGINT | VARCHAR
1 | 1 | 7 | seven

--- error already has
ALTER TABLE t ADD COLUMN X INTEGER

--- error already has
ALTER TABLE t RENAME COLUMN s TO x

--- error part of a key
ALTER TABLE t DROP COLUMN k

--- error part of a key
ALTER TABLE t ALTER k TYPE BIGINT

--- error Did you mean "note"
ALTER TABLE t DROP COLUMN nope

# A new column does not get the values of a dropped one.
--- statement
ALTER TABLE t DROP COLUMN note;
ALTER TABLE t DROP COLUMN IF EXISTS note;
ALTER TABLE t ADD COLUMN note INTEGER;
ALTER TABLE t RENAME COLUMN k TO id;
ALTER TABLE t ALTER s TYPE INTEGER;
ALTER TABLE t ALTER x TYPE VARCHAR USING 'id ' || id;
ALTER TABLE t ALTER day DROP DEFAULT;
ALTER TABLE t ALTER note SET DEFAULT 3;
INSERT INTO t (id, x) VALUES (8, 'last');
UPDATE t SET note = 1 WHERE id = 1

--- query ordered named
FROM t
===
id INTEGER | s INTEGER | x VARCHAR | day DATE | note INTEGER
0 | 0 | id 0 | 2024-01-01 | NULL
1 | 11 | id 1 | 2024-01-01 | 1
2 | 22 | id 2 | 2024-01-01 | NULL
3 | 33 | id 3 | 2024-01-01 | NULL
4 | 44 | id 4 | 2024-01-01 | NULL
5 | 55 | id 5 | 2024-01-01 | NULL
6 | 66 | id 6 | 2024-01-01 | NULL
7 | NULL | id 7 | 2024-01-01 | NULL
8 | NULL | last | NULL | 3

--- error "id: 8"
INSERT INTO t (id) VALUES (8)

--- error convert|cast
ALTER TABLE t ALTER x TYPE INTEGER

--- error NOT NULL
ALTER TABLE t ALTER note SET NOT NULL

--- statement
ALTER TABLE t ALTER x SET NOT NULL

--- error NOT NULL.*t\.x
INSERT INTO t (id) VALUES (9)

--- statement
ALTER TABLE t ALTER x DROP NOT NULL;
INSERT INTO t (id) VALUES (9);
CREATE TABLE single (a INTEGER);
ALTER TABLE t RENAME TO renamed;
ALTER TABLE IF EXISTS t RENAME TO other

--- query ordered
SELECT count(*) FROM renamed
===
BIGINT
10

--- error "t"
FROM t

--- error already exists
ALTER TABLE renamed RENAME TO single

--- error at least one column
ALTER TABLE single DROP COLUMN a

--- statement
CREATE VIEW v AS SELECT 1 AS one;
ALTER VIEW v RENAME TO w

--- query ordered
FROM w
===
INTEGER
1

--- error Use ALTER VIEW
ALTER TABLE w RENAME TO v
