--- statement
CREATE TABLE t (k INTEGER PRIMARY KEY, s VARCHAR NOT NULL DEFAULT 'x', price DECIMAL(5, 2), day DATE);
INSERT INTO t VALUES (1, 'a', 1.5, '2020-01-01'), (2, 'b | c', NULL, '2020-01-05'), (3, '', 2.5, NULL);
CREATE VIEW v (key) AS SELECT k + 1, upper(s) AS loud FROM t

--- query ordered named
DESCRIBE t
===
column_name VARCHAR | column_type VARCHAR | null VARCHAR | key VARCHAR | default VARCHAR | extra VARCHAR
k | INTEGER | NO | PRI | NULL | NULL
s | VARCHAR | NO | NULL | 'x' | NULL
price | DECIMAL(5,2) | YES | NULL | NULL | NULL
day | DATE | YES | NULL | NULL | NULL

--- query ordered named
DESCRIBE SELECT k + 1 AS next, price * 2 AS twice FROM t
===
column_name VARCHAR | column_type VARCHAR | null VARCHAR | key VARCHAR | default VARCHAR | extra VARCHAR
next | INTEGER | YES | NULL | NULL | NULL
twice | DECIMAL(15,2) | YES | NULL | NULL | NULL

--- query ordered named
DESCRIBE v
===
column_name VARCHAR | column_type VARCHAR | null VARCHAR | key VARCHAR | default VARCHAR | extra VARCHAR
key | INTEGER | YES | NULL | NULL | NULL
loud | VARCHAR | YES | NULL | NULL | NULL

--- query ordered named
SHOW TABLES
===
name VARCHAR
t
v

--- query
SELECT table_name, table_type FROM information_schema.tables
===
VARCHAR | VARCHAR
t | BASE TABLE
v | VIEW

--- query
SELECT table_name, column_name, ordinal_position, column_default, is_nullable, data_type FROM INFORMATION_SCHEMA.COLUMNS
===
VARCHAR | VARCHAR | INTEGER | VARCHAR | VARCHAR | VARCHAR
t | day | 4 | NULL | YES | DATE
t | k | 1 | NULL | NO | INTEGER
t | price | 3 | NULL | YES | DECIMAL(5,2)
t | s | 2 | 'x' | NO | VARCHAR
v | key | 1 | NULL | YES | INTEGER
v | loud | 2 | NULL | YES | VARCHAR

--- query own
SELECT table_schema, table_name, view_definition LIKE '%upper%' FROM information_schema.views
===
VARCHAR | VARCHAR | BOOLEAN
@home | v | true

--- query own
SELECT name, kind, row_count FROM sys.datasets
===
VARCHAR | VARCHAR | BIGINT
t | table | 3
v | view | NULL

# A view of the table that lists the columns of views.
--- statement
CREATE VIEW widths AS SELECT table_name, count(*) AS width FROM information_schema.columns GROUP BY ALL

--- query
FROM widths
===
VARCHAR | BIGINT
t | 4
v | 2
widths | 2

--- query ordered named
SUMMARIZE SELECT 7 AS k, s, k > 1 AS big, CAST(nullif(k, 2) * 0 AS DOUBLE) AS zero, DATE '2020-01-01' AS day FROM t
===
column_name VARCHAR | column_type VARCHAR | min VARCHAR | max VARCHAR | approx_unique BIGINT | avg VARCHAR | std VARCHAR | q25 VARCHAR | q50 VARCHAR | q75 VARCHAR | count BIGINT | null_percentage DECIMAL(9,2)
k | INTEGER | 7 | 7 | 1 | 7.0 | 0.0 | 7 | 7 | 7 | 3 | 0.00
s | VARCHAR | "" | "b \u007c c" | 3 | NULL | NULL | NULL | NULL | NULL | 3 | 0.00
big | BOOLEAN | false | true | 2 | NULL | NULL | NULL | NULL | NULL | 3 | 0.00
zero | DOUBLE | 0.0 | 0.0 | 1 | 0.0 | 0.0 | 0.0 | 0.0 | 0.0 | 3 | 33.33
day | DATE | 2020-01-01 | 2020-01-01 | 1 | 2020-01-01 00:00:00 | NULL | 2020-01-01 | 2020-01-01 | 2020-01-01 | 3 | 0.00

--- query ordered named
SUMMARIZE SELECT k FROM t WHERE false
===
column_name VARCHAR | column_type VARCHAR | min VARCHAR | max VARCHAR | approx_unique BIGINT | avg VARCHAR | std VARCHAR | q25 VARCHAR | q50 VARCHAR | q75 VARCHAR | count BIGINT | null_percentage DECIMAL(9,2)
k | INTEGER | NULL | NULL | 0 | NULL | NULL | NULL | NULL | NULL | 0 | NULL

--- query ordered named
PIVOT (SELECT k % 2 AS odd, day, k FROM t) ON day USING sum(k) ORDER BY odd
===
odd INTEGER | 2020-01-01 HUGEINT | 2020-01-05 HUGEINT
0 | NULL | 2
1 | 1 | NULL

# DuckDB's Node client drops a leading U+FEFF.
--- query own
SELECT chr(65279) || 'a', '', 'NULL', 'a | b', chr(10)
===
VARCHAR | VARCHAR | VARCHAR | VARCHAR | VARCHAR
"\ufeffa" | "" | "NULL" | "a \u007c b" | "\n"

# The result of several statements is the last one's.
--- query own
SELECT 1; INSERT INTO t (k) VALUES (4); SELECT count(*) FROM t;
===
BIGINT
4

# No statement runs where one of them is misspelled.
--- error own SELEC
DELETE FROM t; SELEC 1

--- query own
SELECT count(*) FROM t
===
BIGINT
4

--- query own named
SELECT 1 AS k, 2 AS k, 3 AS k_1, 4 AS k
===
k INTEGER | k_2 INTEGER | k_1 INTEGER | k_3 INTEGER
1 | 2 | 3 | 4

--- statement
SET timezone = 'america/new_york'

--- query
SELECT CAST(TIMESTAMPTZ '2024-07-01 12:00:00+00' AS VARCHAR)
===
VARCHAR
2024-07-01 08:00:00-04

--- error Unknown time zone "Europe/Berln".*Europe/Berlin
SET TimeZone = 'Europe/Berln'

--- error own cannot be NULL
SET TimeZone = NULL

--- error own no setting "use_reflection".*use_reflections
SET use_reflection = false

--- error own maybe
SET use_reflections = 'maybe'

--- statement
RESET TimeZone
=== duckdb
SET TimeZone = 'UTC'

--- query
SELECT CAST(TIMESTAMPTZ '2024-07-01 12:00:00+00' AS VARCHAR)
===
VARCHAR
2024-07-01 12:00:00+00

--- error own only a query
EXPLAIN DROP TABLE t
