# Groups that are found by codes and by periods of time, and repeated rows that are dropped by their codes.
--- statement
CREATE TABLE moments AS
SELECT i, CASE WHEN i % 11 <> 5 THEN TIMESTAMP '1969-12-31 22:00:00' + to_microseconds(i * 1800000000 - i % 2) END AS fine,
  TIMESTAMP '2024-03-30 22:00:00' + to_seconds(i * 1799) AS packed,
  CASE WHEN i = 1 THEN TIMESTAMP 'infinity' ELSE TIMESTAMP '294247-01-10 04:00:54' - to_microseconds(i) END AS late,
  TIMESTAMPTZ '2024-03-30 22:00:00+00' + to_milliseconds(i * 899999) AS instant,
  TIMESTAMPTZ '1971-05-01 00:44:00+00' + to_milliseconds(i * 7001) AS early
FROM range(24) AS r(i)

--- query
SELECT date_trunc('hour', fine), count(*), sum(i) FROM moments GROUP BY 1
===
TIMESTAMP | BIGINT | HUGEINT
1969-12-31 22:00:00 | 2 | 1
1969-12-31 23:00:00 | 2 | 5
1970-01-01 00:00:00 | 1 | 4
1970-01-01 01:00:00 | 2 | 13
1970-01-01 02:00:00 | 2 | 17
1970-01-01 03:00:00 | 2 | 21
1970-01-01 04:00:00 | 2 | 25
1970-01-01 05:00:00 | 2 | 29
1970-01-01 06:00:00 | 1 | 17
1970-01-01 07:00:00 | 2 | 37
1970-01-01 08:00:00 | 2 | 41
1970-01-01 09:00:00 | 2 | 45
NULL | 2 | 21

--- query
SELECT fine::DATE, hour(fine), dayofweek(fine), minute(fine), count(*) FROM moments GROUP BY ALL
===
DATE | BIGINT | BIGINT | BIGINT | BIGINT
1969-12-31 | 22 | 3 | 0 | 1
1969-12-31 | 22 | 3 | 29 | 1
1969-12-31 | 23 | 3 | 0 | 1
1969-12-31 | 23 | 3 | 29 | 1
1970-01-01 | 0 | 4 | 0 | 1
1970-01-01 | 1 | 4 | 0 | 1
1970-01-01 | 1 | 4 | 29 | 1
1970-01-01 | 2 | 4 | 0 | 1
1970-01-01 | 2 | 4 | 29 | 1
1970-01-01 | 3 | 4 | 0 | 1
1970-01-01 | 3 | 4 | 29 | 1
1970-01-01 | 4 | 4 | 0 | 1
1970-01-01 | 4 | 4 | 29 | 1
1970-01-01 | 5 | 4 | 0 | 1
1970-01-01 | 5 | 4 | 29 | 1
1970-01-01 | 6 | 4 | 29 | 1
1970-01-01 | 7 | 4 | 0 | 1
1970-01-01 | 7 | 4 | 29 | 1
1970-01-01 | 8 | 4 | 0 | 1
1970-01-01 | 8 | 4 | 29 | 1
1970-01-01 | 9 | 4 | 0 | 1
1970-01-01 | 9 | 4 | 29 | 1
NULL | NULL | NULL | NULL | 2

--- query
SELECT second(packed), millisecond(fine), count(*) FROM moments WHERE i < 6 GROUP BY ALL
===
BIGINT | BIGINT | BIGINT
0 | 0 | 1
55 | NULL | 1
56 | 0 | 1
57 | 59999 | 1
58 | 0 | 1
59 | 59999 | 1

--- query
SELECT time_bucket(INTERVAL '100 minutes', packed), time_bucket(INTERVAL '7 days', packed), count(*) FROM moments GROUP BY ALL
===
TIMESTAMP | TIMESTAMP | BIGINT
2024-03-30 21:20:00 | 2024-03-25 00:00:00 | 3
2024-03-30 23:00:00 | 2024-03-25 00:00:00 | 3
2024-03-31 00:40:00 | 2024-03-25 00:00:00 | 3
2024-03-31 02:20:00 | 2024-03-25 00:00:00 | 4
2024-03-31 04:00:00 | 2024-03-25 00:00:00 | 3
2024-03-31 05:40:00 | 2024-03-25 00:00:00 | 3
2024-03-31 07:20:00 | 2024-03-25 00:00:00 | 4
2024-03-31 09:00:00 | 2024-03-25 00:00:00 | 1

--- query
SELECT strftime(date_trunc('month', packed), '%b'), i % 2, max(packed) FROM moments GROUP BY ALL
===
VARCHAR | BIGINT | TIMESTAMP
Mar | 0 | 2024-03-31 08:59:38
Mar | 1 | 2024-03-31 09:29:37

--- query
SELECT year(late), count(*) FROM moments GROUP BY 1
===
BIGINT | BIGINT
294247 | 23
NULL | 1

--- statement
SET TimeZone = 'Asia/Kathmandu'

--- query
SELECT hour(instant), instant::DATE, count(*) FROM moments GROUP BY ALL
===
BIGINT | DATE | BIGINT
3 | 2024-03-31 | 2
4 | 2024-03-31 | 4
5 | 2024-03-31 | 4
6 | 2024-03-31 | 4
7 | 2024-03-31 | 4
8 | 2024-03-31 | 4
9 | 2024-03-31 | 2

--- statement
SET TimeZone = 'Europe/Berlin'

--- query
SELECT epoch(date_trunc('day', instant)), hour(instant), count(*) FROM moments GROUP BY ALL
===
DOUBLE | BIGINT | BIGINT
1711753200.0 | 23 | 5
1711839600.0 | 0 | 4
1711839600.0 | 1 | 4
1711839600.0 | 3 | 4
1711839600.0 | 4 | 4
1711839600.0 | 5 | 3

# Monrovia was 44 minutes and 30 seconds behind UTC.
--- statement
SET TimeZone = 'Africa/Monrovia'

--- query
SELECT day(early), minute(early), count(*) FROM moments GROUP BY ALL
===
BIGINT | BIGINT | BIGINT
1 | 0 | 8
1 | 1 | 9
1 | 2 | 2
30 | 59 | 5

--- statement
CREATE TABLE visits AS
SELECT i, 'page ' || i % 4 AS page, CASE WHEN i % 7 > 0 THEN 'reader ' || i % 3 END AS reader, i % 2 * 70000 AS site
FROM range(30) AS r(i)

--- query
SELECT DISTINCT page, reader, site FROM visits
===
VARCHAR | VARCHAR | BIGINT
page 0 | NULL | 0
page 0 | reader 0 | 0
page 0 | reader 1 | 0
page 0 | reader 2 | 0
page 1 | NULL | 70000
page 1 | reader 0 | 70000
page 1 | reader 1 | 70000
page 1 | reader 2 | 70000
page 2 | NULL | 0
page 2 | reader 0 | 0
page 2 | reader 1 | 0
page 2 | reader 2 | 0
page 3 | NULL | 70000
page 3 | reader 0 | 70000
page 3 | reader 1 | 70000
page 3 | reader 2 | 70000

--- query
SELECT page, count(DISTINCT reader) FROM visits GROUP BY page
===
VARCHAR | BIGINT
page 0 | 3
page 1 | 3
page 2 | 3
page 3 | 3

--- query
SELECT i, reader IN (SELECT reader FROM visits WHERE i % 3 = 1), page NOT IN (SELECT page FROM visits WHERE site = 0)
FROM visits WHERE i < 8
===
BIGINT | BOOLEAN | BOOLEAN
0 | NULL | false
1 | true | true
2 | NULL | false
3 | NULL | true
4 | true | false
5 | NULL | true
6 | NULL | false
7 | NULL | true

--- query
SELECT count(*) FROM visits AS a WHERE EXISTS (SELECT 1 FROM visits AS b WHERE b.page = a.page AND b.i > a.i + 10)
===
BIGINT
18
