--- statement
CREATE TABLE c (a INTEGER CHECK (c.a > 0), b INTEGER DEFAULT 2, s TEXT CHECK (length(s) < 3), CHECK (a < b))

--- statement
INSERT INTO c VALUES (1, 2, 'a'), (NULL, 1, NULL)

--- error CHECK constraint failed.*a is 0
INSERT INTO c VALUES (1, 2, 'a'), (0, 2, 'a')

--- error a is 1, b is 0
UPDATE c SET b = 0

--- query
FROM c
===
INTEGER | INTEGER | VARCHAR
1 | 2 | a
NULL | 1 | NULL

--- statement
CREATE TABLE d (a INTEGER, b INTEGER, s TEXT CHECK (s <> ''), CHECK (a < b)); ALTER TABLE d RENAME a TO low; ALTER TABLE d DROP s

--- error CHECK constraint failed
INSERT INTO d VALUES (5, 2)

--- error needs "b"
ALTER TABLE d DROP b

--- error no column
CREATE TABLE wrong (a INTEGER CHECK (q > 0))

--- error subquery
CREATE TABLE wrong (a INTEGER CHECK (a > (SELECT 1)))

--- statement
CREATE TABLE k (a INTEGER PRIMARY KEY, b INTEGER DEFAULT 7 CHECK (b < 100), c TEXT UNIQUE)

--- query named
INSERT INTO k VALUES (1, 1, 'a'), (2, DEFAULT, 'b') RETURNING a + b AS total, *
===
total INTEGER | a INTEGER | b INTEGER | c VARCHAR
2 | 1 | 1 | a
9 | 2 | 7 | b

--- query
INSERT INTO k VALUES (1, 5, 'z'), (3, 3, 'c') ON CONFLICT (a) DO UPDATE SET b = excluded.b + b RETURNING *
===
INTEGER | INTEGER | VARCHAR
1 | 6 | a
3 | 3 | c

--- statement
INSERT INTO k AS t VALUES (1, 5, 'z'), (2, 50, 'y') ON CONFLICT (a) DO UPDATE SET b = excluded.b, c = excluded.c WHERE t.b < excluded.b

--- error CHECK
INSERT INTO k VALUES (1, 5, 'z') ON CONFLICT (a) DO UPDATE SET b = 500

--- error Duplicate key "c: c"
INSERT INTO k VALUES (1, 5, 'z'), (9, 9, 'c') ON CONFLICT (a) DO UPDATE SET b = 0

--- error Duplicate key "c: c"
INSERT INTO k VALUES (9, 9, 'c') ON CONFLICT (a) DO NOTHING

--- error must name the columns
INSERT INTO k VALUES (9, 9, 'c') ON CONFLICT (b) DO NOTHING

--- query
INSERT INTO k VALUES (9, 9, 'c'), (10, 9, 'd') ON CONFLICT DO NOTHING RETURNING a
===
INTEGER
10

--- query
UPDATE k SET b = b + 1 WHERE a < 3 RETURNING a, k.b * 2
===
INTEGER | INTEGER
1 | 14
2 | 102

--- query
DELETE FROM k WHERE a = 1 RETURNING *
===
INTEGER | INTEGER | VARCHAR
1 | 7 | a

--- error convert
DELETE FROM k RETURNING c::INTEGER

--- query
FROM k
===
INTEGER | INTEGER | VARCHAR
10 | 9 | d
2 | 51 | y
3 | 3 | c

--- query
DELETE FROM k RETURNING c
===
VARCHAR
c
d
y

--- statement
CREATE TEMP TABLE brief AS SELECT 1 AS a; CREATE OR REPLACE TEMP TABLE brief AS SELECT 2 AS a; CREATE TEMP VIEW seen AS FROM brief

--- query
FROM seen
===
INTEGER
2

--- error own is not temporary
CREATE OR REPLACE TEMP TABLE k (a INTEGER)

--- statement
CREATE TABLE shape AS FROM c WITH NO DATA

--- query named
FROM shape
===
a INTEGER | b INTEGER | s VARCHAR
