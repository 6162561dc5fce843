--- statement
CREATE TABLE e (id INTEGER PRIMARY KEY, name VARCHAR, dept VARCHAR, sal DECIMAL(10,2), hired DATE, boss INTEGER, ts TIMESTAMP, x DOUBLE);
INSERT INTO e VALUES (1,'Ann Lee','eng',100.50,'2020-01-31',NULL,'2024-03-10 01:30:00',1.5),(2,'Bob','eng',80,'2021-02-28',1,'2024-03-10 07:30:00.25',-2),(3,'Çéline ß','ops',NULL,'2020-02-29',1,NULL,NULL),(4,NULL,NULL,55.25,NULL,2,'2024-11-03 06:15:00',0),(5,'dan_o%','ops',80,'2023-12-31',3,'2023-12-31 23:59:59',1e10);
CREATE TABLE o (oid BIGINT, id INTEGER, amt INTEGER, d DATE, st TEXT);
INSERT INTO o VALUES (1,1,10,'2024-01-01','a'),(2,1,20,'2024-01-03','b'),(3,2,NULL,'2024-01-03','a'),(4,NULL,5,'2024-02-10',NULL),(5,9,7,NULL,'c'),(6,2,20,'2024-02-11','a')

--- query
SELECT id, TRY(ln(x)), TRY(2147483646 + id), TRY(sal::TINYINT * 2::TINYINT), TRY(strptime(name, '%Y')) FROM e
===
INTEGER | DOUBLE | INTEGER | TINYINT | TIMESTAMP
1 | 0.4054651081081644 | 2147483647 | NULL | NULL
2 | NULL | NULL | NULL | NULL
3 | NULL | NULL | NULL | NULL
4 | NULL | NULL | 110 | NULL
5 | 23.025850929940457 | NULL | NULL | NULL

--- query
SELECT TRY(coalesce(s::INTEGER, 0)), TRY(s || TRY(s::INTEGER + 1)) FROM (VALUES ('1'), ('x'), (NULL)) t(s)
=== duckdb
SELECT if(s = 'x', NULL, coalesce(TRY_CAST(s AS INTEGER), 0)), s || (TRY_CAST(s AS INTEGER) + 1) FROM (VALUES ('1'), ('x'), (NULL)) t(s)
===
INTEGER | VARCHAR
0 | NULL
1 | 12
NULL | NULL

--- query
SELECT id, TRY('abc'::INTEGER), TRY(make_date(2024, 13, 1)) FROM e WHERE TRY(x::INTEGER) IS NULL
===
INTEGER | INTEGER | DATE
3 | NULL | NULL
5 | NULL | NULL

--- error 10000000000
SELECT TRY(x::INTEGER), x::INTEGER FROM e

--- query named
SELECT column_name, column_type FROM (DESCRIBE e) WHERE key IS NULL
===
column_name VARCHAR | column_type VARCHAR
boss | INTEGER
dept | VARCHAR
hired | DATE
name | VARCHAR
sal | DECIMAL(10,2)
ts | TIMESTAMP
x | DOUBLE

--- query named
SELECT column_name, min, max, null_percentage, approx_unique FROM (SUMMARIZE o) s
===
column_name VARCHAR | min VARCHAR | max VARCHAR | null_percentage DECIMAL(9,2) | approx_unique BIGINT
amt | 5 | 20 | 16.67 | 4
d | 2024-01-01 | 2024-02-11 | 16.67 | 4
id | 1 | 9 | 16.67 | 3
oid | 1 | 6 | 0.00 | 6
st | a | c | 16.67 | 3

--- query
SELECT min, max, avg FROM (SUMMARIZE SELECT ts::TIME, ts::TIMESTAMPTZ FROM e)
===
VARCHAR | VARCHAR | VARCHAR
01:30:00 | 23:59:59 | 09:48:44.8125
2023-12-31 23:59:59+00 | 2024-11-03 06:15:00+00 | 2024-04-21 09:48:44.8125+00

--- query
FROM (SHOW TABLES) WHERE name <> 'o'
===
VARCHAR
e

--- error own in a view
CREATE VIEW v AS FROM (DESCRIBE o)

--- query
SELECT avg(ts - hired), avg(DISTINCT to_days(id % 2 + 1) + to_hours(id)), avg(to_months(id)) FILTER (id > 9) FROM e
===
INTERVAL | INTERVAL | INTERVAL
868 days 26:59:59.75 | 1 day 17:24:00 | NULL

--- query
SELECT id, avg(to_months(id * id) + to_hours(id)) OVER (ORDER BY id) FROM e
===
INTEGER | INTERVAL
1 | 1 month 01:00:00
2 | 2 months 15 days 01:30:00
3 | 4 months 20 days 02:00:00
4 | 7 months 15 days 02:30:00
5 | 11 months 03:00:00

--- query
SELECT sum(to_months(id) - to_hours(id)), INTERVAL 1.5 HOUR FROM e
=== duckdb
SELECT to_months(15) - to_hours(15), INTERVAL 90 MINUTE
===
INTERVAL | INTERVAL
1 year 3 months -15:00:00 | 01:30:00

--- query
SELECT min(id, 2), arg_min(id, hired, 2), max(sal, 3), arg_max_null(name, -sal), approx_top_k(id // 2, 1)[1] > 0 FROM e
===
INTEGER[] | INTEGER[] | DECIMAL(10,2)[] | VARCHAR | BOOLEAN
[1, 2] | [1, 3] | [100.50, 80.00, 80.00] | NULL | true

--- error above zero
SELECT min(id, 0) FROM e

--- query
SELECT id, lag(id, 1, 0.5) OVER w, lead(name, 1, 5) OVER w, lag(hired, 1, ts) OVER w FROM e WINDOW w AS (ORDER BY id)
===
INTEGER | INTEGER | VARCHAR | DATE
1 | 1 | Bob | 2024-03-10
2 | 1 | Çéline ß | 2020-01-31
3 | 2 | NULL | 2021-02-28
4 | 3 | dan_o% | 2020-02-29
5 | 4 | 5 | NULL

--- query
SELECT ts::TIMESTAMP(0)::TEXT, '2020-01-01 00:00:00.1236'::TIMESTAMP(3)::TEXT, 'infinity'::TIMESTAMP(0)::TEXT FROM e
===
VARCHAR | VARCHAR | VARCHAR
2023-12-31 23:59:59 | 2020-01-01 00:00:00.124 | infinity
2024-03-10 01:30:00 | 2020-01-01 00:00:00.124 | infinity
2024-03-10 07:30:00 | 2020-01-01 00:00:00.124 | infinity
2024-11-03 06:15:00 | 2020-01-01 00:00:00.124 | infinity
NULL | 2020-01-01 00:00:00.124 | infinity

--- query
SELECT date_part(['year', 'month'], hired), date(ts), pg_typeof(id) FROM e
===
STRUCT(year BIGINT, month BIGINT) | DATE | VARCHAR
NULL | 2024-11-03 | integer
{'year': 2020, 'month': 1} | 2024-03-10 | integer
{'year': 2020, 'month': 2} | NULL | integer
{'year': 2021, 'month': 2} | 2024-03-10 | integer
{'year': 2023, 'month': 12} | 2023-12-31 | integer

--- query
SELECT regexp_split_to_table('a b', ' '), generate_subscripts([4, 5, 6], 1)
===
VARCHAR | BIGINT
NULL | 3
a | 1
b | 2

--- query
SELECT try_strptime(s, ['%Y-%m-%d', '%d/%m/%Y']) FROM (VALUES ('2024-01-02'), ('03/04/2024'), ('x')) t(s)
===
TIMESTAMP
2024-01-02 00:00:00
2024-04-03 00:00:00
NULL

--- query
SELECT coalesce(*COLUMNS(['id', 'amt'])), concat_ws('-', *COLUMNS(*)), [*COLUMNS('id')] FROM o
===
INTEGER | VARCHAR | BIGINT[]
1 | 1-1-10-2024-01-01-a | [1, 1]
1 | 2-1-20-2024-01-03-b | [2, 1]
2 | 3-2-2024-01-03-a | [3, 2]
2 | 6-2-20-2024-02-11-a | [6, 2]
5 | 4-5-2024-02-10 | [4, NULL]
9 | 5-9-7-c | [5, 9]

--- query
SELECT id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1+id-1, length(st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st||st) FROM o
=== duckdb
SELECT 300 * id - 100, 400 * length(st) FROM o
===
INTEGER | BIGINT
200 | 400
200 | 400
2600 | 400
500 | 400
500 | 400
NULL | NULL

--- query
SELECT e.id, oid, amt FROM e ASOF RIGHT JOIN o ON e.id >= o.oid * 2 - 3
===
INTEGER | BIGINT | INTEGER
1 | 2 | 20
2 | 2 | 20
3 | 3 | NULL
4 | 3 | NULL
5 | 4 | 5
NULL | 1 | 10
NULL | 5 | 7
NULL | 6 | 20

--- query
SELECT e.id, oid FROM e ASOF FULL JOIN o ON e.id = o.id AND e.ts >= o.d
===
INTEGER | BIGINT
1 | 2
2 | 6
3 | NULL
4 | NULL
5 | NULL
NULL | 1
NULL | 3
NULL | 4
NULL | 5

--- query
SELECT id, name, oid FROM e ASOF FULL JOIN (SELECT oid, amt // 4 AS id FROM o WHERE oid < 5) USING (id)
===
INTEGER | VARCHAR | BIGINT
1 | Ann Lee | 4
2 | Bob | 1
3 | Çéline ß | 1
4 | NULL | 1
5 | dan_o% | 2
NULL | NULL | 3

--- query
SELECT count(*), count(e.id), count(oid) FROM e ASOF FULL JOIN o ON e.id < o.id
===
BIGINT | BIGINT | BIGINT
9 | 5 | 9

--- query
SELECT id, first_value(name ORDER BY hired DESC) OVER (PARTITION BY dept), last_value(id ORDER BY x) OVER (ORDER BY id ROWS 1 PRECEDING) FROM e
===
INTEGER | VARCHAR | INTEGER
1 | Bob | 1
2 | Bob | 1
3 | dan_o% | 3
4 | NULL | 3
5 | dan_o% | 5

--- query own
SELECT to_char(t, 'YYYY-MM-DD"T"HH24:MI:SS.MS'), to_char(t, 'Month/FMMonth FMDD/DY/mon/"Q"Q/HH12 am/100%'), to_char(NULL::DATE, 'YY') FROM (SELECT TIMESTAMP '2024-03-05 14:07:09.25' AS t)
===
VARCHAR | VARCHAR | VARCHAR
2024-03-05T14:07:09.250 | March    /March 5/TUE/mar/Q1/02 pm/100% | NULL

--- query
SELECT to_date('05 Mar 2024', 'DD Mon YYYY'), to_timestamp('20240305 14:07', 'YYYYMMDD HH24:MI'), date_bin('15 minutes', TIMESTAMP '2024-01-01 10:40', TIMESTAMP '2001-01-01 00:05'), initcap('éLAN o''neil 2nd'), btrim('xax', 'x'), regexp_like('ab', 'b')
=== duckdb
SELECT DATE '2024-03-05', TIMESTAMPTZ '2024-03-05 14:07:00', TIMESTAMP '2024-01-01 10:35:00', 'Élan O''Neil 2nd', 'a', true
===
DATE | TIMESTAMP WITH TIME ZONE | TIMESTAMP | VARCHAR | VARCHAR | BOOLEAN
2024-03-05 | 2024-03-05 14:07:00+00 | 2024-01-01 10:35:00 | Élan O'Neil 2nd | a | true

--- error own "WW" is not a known field
SELECT to_char(hired, 'YYYY-WW') FROM e

--- error own to_char does not take
SELECT to_char(sal, '999') FROM e

# A column with many values is sampled, and a sparse one beside it is not.
--- query
SELECT column_name, abs(q50::INTEGER - 150000) < 5000 FROM (SUMMARIZE SELECT i, if(i = 150000, i, NULL) AS rare FROM range(300000) r(i))
===
VARCHAR | BOOLEAN
i | true
rare | true

# An aggregate without groups gives a row for each outer row, though DuckDB can lose it here.
--- query own
SELECT count(*) FROM e LEFT JOIN LATERAL (SELECT oid FROM o WHERE o.id = e.id UNION ALL SELECT min(oid) FROM o WHERE o.id = e.id AND e.x < 0) ON true
===
BIGINT
9
