--- statement own
CREATE TABLE raw AS SELECT TIMESTAMP '2024-01-30' + to_hours(i * 7 % 72) AS ts, 'k' || i % 2 AS k, i AS v FROM range(72) t(i);
INSERT INTO d SELECT ts AS __time, k, v FROM raw PARTITIONED BY DAY;
CREATE VIEW timeline AS SELECT datasource, start_time::DATE AS day, sum(num_rows) AS n, count(DISTINCT version) AS versions
FROM sys.segments GROUP BY ALL

# Rows that come out of order land in their intervals, and an append keeps an interval's version.
--- query own ordered
INSERT INTO d VALUES ('2024-01-30 23:59:59.999999', 'late', 0);
SELECT day, n, versions FROM timeline WHERE datasource = 'd' ORDER BY day
===
DATE | HUGEINT | BIGINT
2024-01-30 | 25 | 1
2024-01-31 | 24 | 1
2024-02-01 | 24 | 1

# An overwrite gives a higher version, and its segment has a schema of its own.
--- query own ordered
REPLACE INTO d OVERWRITE WHERE __time >= TIMESTAMP '2024-01-31' AND __time < '2024-02-01'
SELECT TIMESTAMP '2024-01-31 05:00' AS __time, ['a', 'b'] AS tags PARTITIONED BY DAY;
SELECT DISTINCT start, dimensions, version > min(version) OVER () FROM sys.segments WHERE datasource = 'd' ORDER BY 1
===
VARCHAR | VARCHAR[] | BOOLEAN
2024-01-30T00:00:00.000Z | [k, v] | false
2024-01-31T00:00:00.000Z | [tags] | true
2024-02-01T00:00:00.000Z | [k, v] | false

# One value for a multi-value dimension is a list of one.
--- query own ordered
INSERT INTO d SELECT TIMESTAMP '2024-01-31 06:00' AS __time, 'c' AS tags PARTITIONED BY 'P1D';
SELECT k, tags FROM d WHERE __time BETWEEN '2024-01-31' AND '2024-02-01' ORDER BY __time
===
VARCHAR | VARCHAR[]
NULL | [a, b]
NULL | [c]
k0 | NULL

--- error own "k" is VARCHAR, and the new rows have VARCHAR\[\]
INSERT INTO d SELECT now()::TIMESTAMP AS __time, ['x'] AS k PARTITIONED BY DAY

--- error own "v" is BIGINT, and the new rows have DOUBLE
INSERT INTO d SELECT now()::TIMESTAMP AS __time, 0.5::DOUBLE AS v PARTITIONED BY DAY

--- error own 2024-03-01 00:00:00, which OVERWRITE WHERE does not cover
REPLACE INTO d OVERWRITE WHERE __time < '2024-03-01' SELECT TIMESTAMP '2024-03-01' AS __time

--- error own only bounds on "__time"
REPLACE INTO d OVERWRITE WHERE k = 'k0' FROM d

--- error own NULL for "__time"
INSERT INTO d (k) VALUES ('timeless')

--- error own infinity for "__time"
UPDATE d SET __time = 'infinity' WHERE k = 'late'

--- error own needs a column named "__time"
INSERT INTO d FROM raw PARTITIONED BY DAY

--- error own no column "__time" to partition by
INSERT INTO other FROM raw PARTITIONED BY DAY

--- error own not partitioned by time
INSERT INTO raw FROM d PARTITIONED BY DAY

--- error own Expected one of .*HOUR
INSERT INTO d FROM d PARTITIONED BY FORTNIGHT

--- error own more than 10,000 intervals
INSERT INTO sparse SELECT TIMESTAMP '2000-01-01' + to_hours(i * 7919 % 30000) AS __time FROM range(30000) t(i) PARTITIONED BY HOUR ROLLUP BY HOUR

--- error own partitioned by "__time", so that cannot be dropped
ALTER TABLE d DROP COLUMN __time

--- error own cannot change its type
ALTER TABLE d ALTER __time TYPE DATE

# Bounds within an interval leave its other rows. No rows at all is a way to delete.
--- query own ordered
REPLACE INTO d OVERWRITE WHERE __time <= '2024-01-30 03:00' OR __time BETWEEN '2024-01-31' AND '2024-02-01 20:00' FROM d WHERE false;
ALTER TABLE d ADD COLUMN unit VARCHAR DEFAULT 'kg';
SELECT day, n FROM timeline WHERE datasource = 'd' ORDER BY day
===
DATE | HUGEINT
2024-01-30 | 21
2024-02-01 | 3

--- query own named
REPLACE INTO d OVERWRITE ALL SELECT __time::DATE AS __time, v / 2 AS v FROM d WHERE v = 41 PARTITIONED BY ALL TIME;
SELECT d.*, s."end" FROM d, sys.segments s WHERE datasource = 'd'
===
__time TIMESTAMP | v DOUBLE | end VARCHAR
2024-02-01 00:00:00 | 20.5 | 146140482-04-24T15:36:27.903Z

# Intervals before 1970 and far ahead, to the microsecond. Weeks begin on Monday.
--- query own ordered
CREATE TABLE edges (seen TIMESTAMP PRIMARY KEY, n INTEGER) PARTITIONED BY FLOOR(seen TO WEEK);
INSERT INTO edges VALUES ('1969-12-28 23:59:59.999999', 1), ('1969-12-29', 1), ('9999-12-26 23:59:59.999999', 1);
INSERT OR REPLACE INTO edges VALUES ('1969-12-29', 2), ('0001-01-01', 1);
SELECT day, n FROM timeline WHERE datasource = 'edges' ORDER BY day
===
DATE | HUGEINT
0001-01-01 | 1
1969-12-22 | 1
1969-12-29 | 1
9999-12-20 | 1

--- error own Duplicate key
REPLACE INTO edges OVERWRITE TOUCHED SELECT TIMESTAMP '2024-01-01' AS seen FROM range(2)

--- error own no PRIMARY KEY
ALTER TABLE edges SET PARTITIONED BY YEAR ROLLUP BY DAY (sum(n))

--- query own ordered
CREATE TABLE clustered AS SELECT ts AS __time, k FROM raw WHERE hour(ts) < 2 PARTITIONED BY MONTH CLUSTERED BY 2;
FROM clustered
===
TIMESTAMP | VARCHAR
2024-01-30 00:00:00 | k0
2024-01-31 00:00:00 | k0
2024-01-30 01:00:00 | k1
2024-01-31 01:00:00 | k1
2024-02-01 00:00:00 | k0
2024-02-01 01:00:00 | k1

# Nested values and NULLs stay with their rows as those are regrouped.
--- query own
CREATE TABLE mixed AS SELECT ts AS __time, v::HUGEINT AS v, CASE WHEN v % 5 > 0 THEN [{k: nullif(k, 'k0'), v: range(v % 3)}] END AS items FROM raw;
INSERT INTO regrouped FROM mixed PARTITIONED BY SIX_HOUR;
SELECT count(*), (SELECT count(*) FROM (FROM regrouped EXCEPT ALL FROM mixed)) FROM regrouped
===
BIGINT | BIGINT
72 | 0

# A GROUP BY asks for rollup.
--- query own named
INSERT INTO r SELECT FLOOR(ts TO DAY) AS __time, k, count(*) AS n, sum(v) AS v, DS_HLL(v % 6) AS users, DS_THETA(v) AS ids,
  DS_QUANTILES_SKETCH(v) AS spread
FROM raw GROUP BY 1, 2 PARTITIONED BY MONTH
===
Count BIGINT | Events BIGINT | Reduction DOUBLE
6 | 72 | 12.0

--- query own
INSERT INTO r SELECT ts AS __time, k, count(*) AS n, sum(v) AS v, DS_HLL(v % 12) AS users, min(v) AS least FROM raw GROUP BY ALL PARTITIONED BY MONTH;
ALTER TABLE r COMPACT;
SELECT count(*), sum(n), sum(v), APPROX_COUNT_DISTINCT_DS_HLL(users), APPROX_COUNT_DISTINCT_DS_THETA(ids), APPROX_QUANTILE_DS(spread, 1), min(least) FROM r
===
BIGINT | HUGEINT | HUGEINT | BIGINT | BIGINT | DOUBLE | BIGINT
6 | 144 | 5112 | 12 | 72 | 71.0 | 0

--- error own "mean" is new, and it is not clear
INSERT INTO r SELECT ts AS __time, avg(v) AS mean FROM raw GROUP BY 1 PARTITIONED BY MONTH

--- error own rolled up in another way
INSERT INTO r SELECT ts AS __time, max(v) AS v FROM raw GROUP BY 1 PARTITIONED BY MONTH

# Without a dimension more rows are equal. Metrics follow their columns.
--- query own
ALTER TABLE r DROP COLUMN k; ALTER TABLE r DROP COLUMN users; ALTER TABLE r DROP COLUMN ids; ALTER TABLE r DROP COLUMN spread;
ALTER TABLE r RENAME COLUMN n TO events; ALTER TABLE r ALTER v TYPE DOUBLE; ALTER TABLE r COMPACT;
SELECT rollup_by, metrics, num_rows, num_events, reduction FROM sys.datasources WHERE datasource = 'r'
===
VARCHAR | VARCHAR[] | BIGINT | BIGINT | DOUBLE
DAY | ['sum(events)', 'sum(v)', 'min(least)'] | 3 | 144 | 48.0

--- error own sum
ALTER TABLE r ALTER v TYPE VARCHAR

--- error own must divide
ALTER TABLE r SET PARTITIONED BY HOUR

# Averages cannot be merged, so these rows stay as the query gave them.
--- query own
INSERT INTO means SELECT FLOOR(ts TO DAY) AS __time, avg(v) AS mean FROM raw GROUP BY 1 PARTITIONED BY DAY;
SELECT rollup_by, num_rows FROM sys.datasources WHERE datasource = 'means'
===
VARCHAR | BIGINT
NULL | 3

--- error own avg cannot be merged
ALTER TABLE means SET PARTITIONED BY DAY ROLLUP BY DAY (avg(mean))

--- query own ordered
CREATE TABLE flows FROM EVENTS (ts TIMESTAMP, ip VARCHAR, bytes INTEGER) AS
SELECT TIME_FLOOR(ts, 'PT1H') AS __time, lower(ip) AS ip, count(*) AS n, sum(bytes) AS bytes FROM events WHERE bytes > 0 GROUP BY 1, 2
PARTITIONED BY DAY DISCOVER DIMENSIONS;
INSERT INTO flows EVENTS FROM (VALUES ('2024-01-01 00:10', 'A', 1), ('2024-01-01 00:20', 'a', 2), ('2024-01-01 00:30', 'b', 0)) v(ts, ip, bytes);
INSERT INTO flows EVENTS FROM (VALUES (4, '2024-01-01 00:40', 'a', NULL), (8, '2024-01-01 00:50', 'a', 80)) v(bytes, ts, ip, port);
ALTER TABLE flows COMPACT;
FROM flows
===
TIMESTAMP | VARCHAR | BIGINT | BIGINT | INTEGER
2024-01-01 00:00:00 | a | 1 | 8 | 80
2024-01-01 00:00:00 | a | 3 | 7 | NULL

--- query own
CREATE TABLE kept FROM EVENTS (ms BIGINT, level VARCHAR) AS
SELECT epoch_ms(ms) AS __time, * EXCLUDE (ms) FROM events WHERE level <> 'debug' PARTITIONED BY HOUR;
ALTER TABLE kept ADD COLUMN host VARCHAR;
INSERT INTO kept EVENTS FROM (VALUES (1000, 'warn', 'x'), (1000, 'warn', 'x'), (2000, 'debug', 'y')) v(ms, level, host);
FROM kept
===
TIMESTAMP | VARCHAR | VARCHAR
1970-01-01 00:00:01 | warn | x
1970-01-01 00:00:01 | warn | x

--- error own no field "levl".*level
INSERT INTO kept EVENTS SELECT 1 AS ms, 'warn' AS levl

--- error own plain calls that merge
CREATE TABLE bad FROM EVENTS (ts TIMESTAMP, v INTEGER) AS SELECT ts AS __time, avg(v) FROM events GROUP BY 1 PARTITIONED BY DAY

--- error own no clause but WHERE and GROUP BY
CREATE TABLE bad FROM EVENTS (ts TIMESTAMP) AS SELECT DISTINCT ts AS __time FROM events PARTITIONED BY DAY

# The first rule that matches decides. One that drops must hold an interval whole.
--- query own ordered
ALTER TABLE raw SET PARTITIONED BY FLOOR(ts TO DAY);
INSERT INTO raw VALUES (now(), 'new', 0), ('2023-01-01', 'old', 0);
ALTER TABLE raw SET RETENTION (DROP FROM '2024-01-30' TO '2024-01-31 12:00', KEEP FROM '2024-01-01' TO '2024-02-01', DROP OLDER THAN INTERVAL 1 MONTH);
SELECT k, count(*), min(ts::DATE) FILTER (k <> 'new') FROM raw GROUP BY k ORDER BY k
===
VARCHAR | BIGINT | DATE
k0 | 12 | 2024-01-31
k1 | 12 | 2024-01-31
new | 1 | NULL

--- error own drop nothing
ALTER TABLE raw SET RETENTION (KEEP LAST INTERVAL 1 DAY)

--- error own would drop every row
ALTER TABLE raw SET RETENTION (DROP ALL, KEEP LAST INTERVAL 1 DAY)
