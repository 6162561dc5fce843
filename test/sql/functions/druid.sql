--- statement
CREATE TABLE e AS SELECT CAST(i AS INTEGER) AS i, t AS __time FROM (VALUES
  (1, TIMESTAMP '2024-03-10 06:59:59.999'), (2, '2024-03-10 07:00:00'), (3, '2024-11-03 05:30:00'), (4, '2024-11-03 06:30:00'),
  (5, '2024-01-31 23:45:10.123456'), (6, '1969-12-31 23:59:59.5'), (7, '2024-01-01 00:00:00'), (8, NULL)) v(i, t)

--- query
SELECT i, floor(__time TO DAY), floor(__time TO WEEK), time_floor(__time, 'P3M'), time_floor(__time, 'PT15M'), time_floor(__time, 'PT0.25S') FROM e
=== duckdb
SELECT i, date_trunc('day', __time), date_trunc('week', __time), date_trunc('quarter', __time), time_bucket(INTERVAL 15 MINUTE, __time), time_bucket(INTERVAL 250 MILLISECOND, __time) FROM e
===
INTEGER | TIMESTAMP | TIMESTAMP | TIMESTAMP | TIMESTAMP | TIMESTAMP
1 | 2024-03-10 00:00:00 | 2024-03-04 00:00:00 | 2024-01-01 00:00:00 | 2024-03-10 06:45:00 | 2024-03-10 06:59:59.75
2 | 2024-03-10 00:00:00 | 2024-03-04 00:00:00 | 2024-01-01 00:00:00 | 2024-03-10 07:00:00 | 2024-03-10 07:00:00
3 | 2024-11-03 00:00:00 | 2024-10-28 00:00:00 | 2024-10-01 00:00:00 | 2024-11-03 05:30:00 | 2024-11-03 05:30:00
4 | 2024-11-03 00:00:00 | 2024-10-28 00:00:00 | 2024-10-01 00:00:00 | 2024-11-03 06:30:00 | 2024-11-03 06:30:00
5 | 2024-01-31 00:00:00 | 2024-01-29 00:00:00 | 2024-01-01 00:00:00 | 2024-01-31 23:45:00 | 2024-01-31 23:45:10
6 | 1969-12-31 00:00:00 | 1969-12-29 00:00:00 | 1969-10-01 00:00:00 | 1969-12-31 23:45:00 | 1969-12-31 23:59:59.5
7 | 2024-01-01 00:00:00 | 2024-01-01 00:00:00 | 2024-01-01 00:00:00 | 2024-01-01 00:00:00 | 2024-01-01 00:00:00
8 | NULL | NULL | NULL | NULL | NULL

# Other buckets count from 1970-01-01, which was a Thursday.
--- query
SELECT i, time_floor(__time, 'P2W'), time_floor(__time, 'PT7H'), time_floor(__time, 'P5M'), time_floor(__time, 'P1DT12H'), time_floor(__time, 'PT1H', TIMESTAMP '2020-01-01 00:20') FROM e
=== duckdb
SELECT i, time_bucket(INTERVAL 14 DAY, __time, o), time_bucket(INTERVAL 7 HOUR, __time, o), time_bucket(INTERVAL 5 MONTH, __time, o), time_bucket(INTERVAL 36 HOUR, __time, o), time_bucket(INTERVAL 1 HOUR, __time, INTERVAL 20 MINUTE)
FROM e, (SELECT TIMESTAMP '1970-01-01' AS o)
===
INTEGER | TIMESTAMP | TIMESTAMP | TIMESTAMP | TIMESTAMP | TIMESTAMP
1 | 2024-02-29 00:00:00 | 2024-03-10 05:00:00 | 2024-03-01 00:00:00 | 2024-03-09 00:00:00 | 2024-03-10 06:20:00
2 | 2024-02-29 00:00:00 | 2024-03-10 05:00:00 | 2024-03-01 00:00:00 | 2024-03-09 00:00:00 | 2024-03-10 06:20:00
3 | 2024-10-24 00:00:00 | 2024-11-03 05:00:00 | 2024-08-01 00:00:00 | 2024-11-02 12:00:00 | 2024-11-03 05:20:00
4 | 2024-10-24 00:00:00 | 2024-11-03 05:00:00 | 2024-08-01 00:00:00 | 2024-11-02 12:00:00 | 2024-11-03 06:20:00
5 | 2024-01-18 00:00:00 | 2024-01-31 17:00:00 | 2023-10-01 00:00:00 | 2024-01-31 12:00:00 | 2024-01-31 23:20:00
6 | 1969-12-18 00:00:00 | 1969-12-31 17:00:00 | 1969-08-01 00:00:00 | 1969-12-30 12:00:00 | 1969-12-31 23:20:00
7 | 2023-12-21 00:00:00 | 2023-12-31 19:00:00 | 2023-10-01 00:00:00 | 2023-12-31 00:00:00 | 2023-12-31 23:20:00
8 | NULL | NULL | NULL | NULL | NULL

--- query
SELECT i, time_floor(__time, 'P1M', TIMESTAMP '2020-01-15'), time_floor(__time, 'P1M', '2020-01-15') FROM e
=== duckdb
SELECT i, x, x FROM (SELECT i, date_trunc('month', __time - INTERVAL 14 DAY) + INTERVAL 14 DAY AS x FROM e)
===
INTEGER | TIMESTAMP | TIMESTAMP
1 | 2024-02-15 00:00:00 | 2024-02-15 00:00:00
2 | 2024-02-15 00:00:00 | 2024-02-15 00:00:00
3 | 2024-10-15 00:00:00 | 2024-10-15 00:00:00
4 | 2024-10-15 00:00:00 | 2024-10-15 00:00:00
5 | 2024-01-15 00:00:00 | 2024-01-15 00:00:00
6 | 1969-12-15 00:00:00 | 1969-12-15 00:00:00
7 | 2023-12-15 00:00:00 | 2023-12-15 00:00:00
8 | NULL | NULL

--- query
SELECT i, z, time_floor(__time, 'P1D', NULL, z), time_floor(__time, 'P1W', NULL, z), time_floor(__time, 'P1M', NULL, z), time_extract(__time, 'HOUR', z)
FROM e, (VALUES ('America/New_York'), ('Asia/Kathmandu')) v(z)
=== duckdb
SELECT i, z, timezone('UTC', timezone(z, date_trunc('day', l))), timezone('UTC', timezone(z, date_trunc('week', l))), timezone('UTC', timezone(z, date_trunc('month', l))), hour(l)
FROM (SELECT *, timezone(z, timezone('UTC', __time)) AS l FROM e, (VALUES ('America/New_York'), ('Asia/Kathmandu')) v(z))
===
INTEGER | VARCHAR | TIMESTAMP | TIMESTAMP | TIMESTAMP | BIGINT
1 | America/New_York | 2024-03-10 05:00:00 | 2024-03-04 05:00:00 | 2024-03-01 05:00:00 | 1
1 | Asia/Kathmandu | 2024-03-09 18:15:00 | 2024-03-03 18:15:00 | 2024-02-29 18:15:00 | 12
2 | America/New_York | 2024-03-10 05:00:00 | 2024-03-04 05:00:00 | 2024-03-01 05:00:00 | 3
2 | Asia/Kathmandu | 2024-03-09 18:15:00 | 2024-03-03 18:15:00 | 2024-02-29 18:15:00 | 12
3 | America/New_York | 2024-11-03 04:00:00 | 2024-10-28 04:00:00 | 2024-11-01 04:00:00 | 1
3 | Asia/Kathmandu | 2024-11-02 18:15:00 | 2024-10-27 18:15:00 | 2024-10-31 18:15:00 | 11
4 | America/New_York | 2024-11-03 04:00:00 | 2024-10-28 04:00:00 | 2024-11-01 04:00:00 | 1
4 | Asia/Kathmandu | 2024-11-02 18:15:00 | 2024-10-27 18:15:00 | 2024-10-31 18:15:00 | 12
5 | America/New_York | 2024-01-31 05:00:00 | 2024-01-29 05:00:00 | 2024-01-01 05:00:00 | 18
5 | Asia/Kathmandu | 2024-01-31 18:15:00 | 2024-01-28 18:15:00 | 2024-01-31 18:15:00 | 5
6 | America/New_York | 1969-12-31 05:00:00 | 1969-12-29 05:00:00 | 1969-12-01 05:00:00 | 18
6 | Asia/Kathmandu | 1969-12-31 18:30:00 | 1969-12-28 18:30:00 | 1969-12-31 18:30:00 | 5
7 | America/New_York | 2023-12-31 05:00:00 | 2023-12-25 05:00:00 | 2023-12-01 05:00:00 | 19
7 | Asia/Kathmandu | 2023-12-31 18:15:00 | 2023-12-31 18:15:00 | 2023-12-31 18:15:00 | 5
8 | America/New_York | NULL | NULL | NULL | NULL
8 | Asia/Kathmandu | NULL | NULL | NULL | NULL

# An hour that the clocks show twice is two buckets. Singapore has moved by half an hour since 1970.
--- query
SELECT i, time_floor(__time, 'PT1H', NULL, 'America/New_York'), time_floor(__time, 'PT1H', NULL, '+05:30'), time_floor(__time, 'PT6H', NULL, 'Asia/Singapore') FROM e WHERE i <> 6
=== duckdb
SELECT i, date_trunc('hour', __time), time_bucket(INTERVAL 1 HOUR, __time, INTERVAL 30 MINUTE), time_bucket(INTERVAL 6 HOUR, __time, INTERVAL 4 HOUR) FROM e WHERE i <> 6
===
INTEGER | TIMESTAMP | TIMESTAMP | TIMESTAMP
1 | 2024-03-10 06:00:00 | 2024-03-10 06:30:00 | 2024-03-10 04:00:00
2 | 2024-03-10 07:00:00 | 2024-03-10 06:30:00 | 2024-03-10 04:00:00
3 | 2024-11-03 05:00:00 | 2024-11-03 05:30:00 | 2024-11-03 04:00:00
4 | 2024-11-03 06:00:00 | 2024-11-03 06:30:00 | 2024-11-03 04:00:00
5 | 2024-01-31 23:00:00 | 2024-01-31 23:30:00 | 2024-01-31 22:00:00
7 | 2024-01-01 00:00:00 | 2023-12-31 23:30:00 | 2023-12-31 22:00:00
8 | NULL | NULL | NULL

--- query
SELECT i, ceil(__time TO HOUR), time_ceil(__time, 'P1M'), time_ceil(__time, 'P1D', NULL, '-07:00') FROM e
=== duckdb
SELECT i, if(date_trunc('hour', __time) = __time, __time, date_trunc('hour', __time) + INTERVAL 1 HOUR),
  if(date_trunc('month', __time) = __time, __time, date_trunc('month', __time) + INTERVAL 1 MONTH),
  if(i = 2, __time, date_trunc('day', __time - INTERVAL 7 HOUR) + INTERVAL 31 HOUR) FROM e
===
INTEGER | TIMESTAMP | TIMESTAMP | TIMESTAMP
1 | 2024-03-10 07:00:00 | 2024-04-01 00:00:00 | 2024-03-10 07:00:00
2 | 2024-03-10 07:00:00 | 2024-04-01 00:00:00 | 2024-03-10 07:00:00
3 | 2024-11-03 06:00:00 | 2024-12-01 00:00:00 | 2024-11-03 07:00:00
4 | 2024-11-03 07:00:00 | 2024-12-01 00:00:00 | 2024-11-03 07:00:00
5 | 2024-02-01 00:00:00 | 2024-02-01 00:00:00 | 2024-02-01 07:00:00
6 | 1970-01-01 00:00:00 | 1970-01-01 00:00:00 | 1970-01-01 07:00:00
7 | 2024-01-01 00:00:00 | 2024-01-01 00:00:00 | 2024-01-01 07:00:00
8 | NULL | NULL | NULL

# The quick forms and the general ones agree.
--- query own
SELECT count(*) FROM (
  SELECT time_floor(__time, 'P1W') = timestamp_floor(__time, 'P1W') AND time_floor(__time, 'P7M') = timestamp_floor(__time, 'P7M')
    AND time_floor(__time, 'PT11M') = timestamp_floor(__time, 'PT11M') AND time_ceil(__time, 'P2Y') = timestamp_ceil(__time, 'P2Y')
    AND time_ceil(__time, 'P3D', TIMESTAMP '2024-03-10 07:00') = timestamp_ceil(__time, 'P3D', TIMESTAMP '2024-03-10 07:00')
    AND time_shift(__time, 'P1M2DT3H', i - 4) = timestamp_shift(__time, 'P1M2DT3H', i - 4) AS same FROM e) WHERE same
===
BIGINT
7

--- query
SELECT i, time_shift(__time, 'P1M', 1), time_shift(__time, 'PT1H30M', -i), time_shift(__time, 'P1D', -1, 'America/New_York') FROM e
=== duckdb
SELECT i, __time + INTERVAL 1 MONTH, __time - to_minutes(90 * i), timezone('UTC', timezone('America/New_York', timezone('America/New_York', timezone('UTC', __time)) - INTERVAL 1 DAY)) FROM e
===
INTEGER | TIMESTAMP | TIMESTAMP | TIMESTAMP
1 | 2024-04-10 06:59:59.999 | 2024-03-10 05:29:59.999 | 2024-03-09 06:59:59.999
2 | 2024-04-10 07:00:00 | 2024-03-10 04:00:00 | 2024-03-09 08:00:00
3 | 2024-12-03 05:30:00 | 2024-11-03 01:00:00 | 2024-11-02 05:30:00
4 | 2024-12-03 06:30:00 | 2024-11-03 00:30:00 | 2024-11-02 05:30:00
5 | 2024-02-29 23:45:10.123456 | 2024-01-31 16:15:10.123456 | 2024-01-30 23:45:10.123456
6 | 1970-01-31 23:59:59.5 | 1969-12-31 14:59:59.5 | 1969-12-30 23:59:59.5
7 | 2024-02-01 00:00:00 | 2023-12-31 13:30:00 | 2023-12-31 00:00:00
8 | NULL | NULL | NULL

--- query
SELECT i, time_extract(__time, 'DOW'), time_extract(__time, 'MILLISECOND'), time_extract(__time, 'EPOCH'), time_extract(__time, 'WEEK'), time_extract(__time, 'DOY', '+01:00') FROM e
=== duckdb
SELECT i, isodow(__time), millisecond(__time) % 1000, floor(epoch(__time))::BIGINT, week(__time), dayofyear(__time + INTERVAL 1 HOUR) FROM e
===
INTEGER | BIGINT | BIGINT | BIGINT | BIGINT | BIGINT
1 | 7 | 999 | 1710053999 | 10 | 70
2 | 7 | 0 | 1710054000 | 10 | 70
3 | 7 | 0 | 1730611800 | 44 | 308
4 | 7 | 0 | 1730615400 | 44 | 308
5 | 3 | 123 | 1706744710 | 5 | 32
6 | 3 | 500 | -1 | 1 | 1
7 | 1 | 0 | 1704067200 | 1 | 1
8 | NULL | NULL | NULL | NULL | NULL

--- query
SELECT i, time_in_interval(__time, '2024-03-10T07/P1Y'), time_in_interval(__time, 'P1M/2024-02'), time_in_interval(__time, '2024-03-10T02:00-05:00/2024-11-03T06:30Z'),
  time_in_interval(__time, '-146136543-09-08T08:23:32.096Z/146140482-04-24T15:36:27.903Z') FROM e
=== duckdb
SELECT i, __time >= '2024-03-10 07:00', __time >= '2024-01-01' AND __time < '2024-02-01', __time >= '2024-03-10 07:00' AND __time < '2024-11-03 06:30', __time = __time FROM e
===
INTEGER | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
1 | false | false | false | true
2 | true | false | true | true
3 | true | false | true | true
4 | true | false | false | true
5 | false | true | false | true
6 | false | false | false | true
7 | false | true | false | true
8 | NULL | NULL | NULL | NULL

--- query
SELECT i, time_format(__time), time_format(__time, 'EEEE, d MMM yy ''at'' h:mm a'), timestamp_to_millis(__time), millis_to_timestamp(i * 1500) FROM e
=== duckdb
SELECT i, strftime(__time, '%Y-%m-%dT%H:%M:%S.%gZ'), strftime(__time, '%A, %-d %b %y at %-I:%M %p'), epoch_ms(__time), epoch_ms(i * 1500) FROM e
===
INTEGER | VARCHAR | VARCHAR | BIGINT | TIMESTAMP
1 | 2024-03-10T06:59:59.999Z | Sunday, 10 Mar 24 at 6:59 AM | 1710053999999 | 1970-01-01 00:00:01.5
2 | 2024-03-10T07:00:00.000Z | Sunday, 10 Mar 24 at 7:00 AM | 1710054000000 | 1970-01-01 00:00:03
3 | 2024-11-03T05:30:00.000Z | Sunday, 3 Nov 24 at 5:30 AM | 1730611800000 | 1970-01-01 00:00:04.5
4 | 2024-11-03T06:30:00.000Z | Sunday, 3 Nov 24 at 6:30 AM | 1730615400000 | 1970-01-01 00:00:06
5 | 2024-01-31T23:45:10.123Z | Wednesday, 31 Jan 24 at 11:45 PM | 1706744710123 | 1970-01-01 00:00:07.5
6 | 1969-12-31T23:59:59.500Z | Wednesday, 31 Dec 69 at 11:59 PM | -500 | 1970-01-01 00:00:09
7 | 2024-01-01T00:00:00.000Z | Monday, 1 Jan 24 at 12:00 AM | 1704067200000 | 1970-01-01 00:00:10.5
8 | NULL | NULL | NULL | 1970-01-01 00:00:12

--- query
SELECT time_format(TIMESTAMP '2024-07-01 00:00:00.25', NULL, 'America/New_York'), time_format(DATE '2024-07-01', 'kk DDD SS Z ZZ ZZZ ''o''''clock''', 'UTC')
=== duckdb
SELECT '2024-06-30T20:00:00.250-04:00', '24 183 00 +0000 +00:00 UTC o''clock'
===
VARCHAR | VARCHAR
2024-06-30T20:00:00.250-04:00 | 24 183 00 +0000 +00:00 UTC o'clock

--- query
SELECT time_parse('2024-02'), time_parse('2024-02-03T04:05:06.7+01:00'), time_parse('2024-11-03 01:30', NULL, 'America/New_York'), time_parse('2024-02-30'), time_parse('soon'),
  time_parse('3/Feb/2024:04:05 -0100', 'd/MMM/yyyy:HH:mm Z'), time_parse('2024-02-03T04Z', 'yyyy-MM-dd''T''HHZZ'), time_parse('7:30 PM', 'h:mm a', '+02:00'), time_parse('x', 'yyyy')
=== duckdb
SELECT TIMESTAMP '2024-02-01', TIMESTAMP '2024-02-03 03:05:06.7', TIMESTAMP '2024-11-03 05:30', NULL::TIMESTAMP, NULL::TIMESTAMP,
  TIMESTAMP '2024-02-03 05:05', TIMESTAMP '2024-02-03 04:00', TIMESTAMP '1970-01-01 17:30', NULL::TIMESTAMP
===
TIMESTAMP | TIMESTAMP | TIMESTAMP | TIMESTAMP | TIMESTAMP | TIMESTAMP | TIMESTAMP | TIMESTAMP | TIMESTAMP
2024-02-01 00:00:00 | 2024-02-03 03:05:06.7 | 2024-11-03 05:30:00 | NULL | NULL | 2024-02-03 05:05:00 | 2024-02-03 04:00:00 | 1970-01-01 17:30:00 | NULL

--- query
SELECT time_floor(TIMESTAMP 'infinity', 'P1D', NULL, 'Asia/Tokyo'), time_floor(NULL, 'P1D'), time_floor(DATE '2024-05-05', NULL), time_floor(DATE '2024-05-05', 'P1M')
=== duckdb
SELECT TIMESTAMP 'infinity', NULL::TIMESTAMP, NULL::TIMESTAMP, TIMESTAMP '2024-05-01'
===
TIMESTAMP | TIMESTAMP | TIMESTAMP | TIMESTAMP
infinity | NULL | NULL | 2024-05-01 00:00:00

--- error own 1 day.*no period
SELECT time_floor(__time, '1 day') FROM e

--- error own longer than zero
SELECT time_floor(__time, 'PT0S') FROM e

--- error own Unknown time zone
SELECT time_floor(__time, 'P1D', NULL, 'Mars/Olympus') FROM e

--- error own ends before it starts
SELECT time_in_interval(__time, '2024/2023') FROM e

--- error own field q
SELECT time_format(__time, 'yyyy q') FROM e

--- error own Overflow
SELECT time_shift(__time, 'P1000Y', 2000000000, 'Asia/Tokyo') FROM e

--- query
SELECT earliest(i), latest(i, 1024), earliest_by(i, -i), latest(nullif(i, 4)), latest(i) FILTER (WHERE i > 4) FROM e
=== duckdb
SELECT 6, 4, 8, NULL::INTEGER, 5
===
INTEGER | INTEGER | INTEGER | INTEGER | INTEGER
6 | 4 | 8 | NULL | 5

--- error own __time
SELECT latest(i) FROM range(3) r(i)

--- statement
CREATE TABLE visits AS SELECT who, TIMESTAMP '2024-01-01' + to_minutes(m) AS t, m, step FROM (VALUES
  ('all', 0, 1), ('all', 5, 2), ('all', 10, 3), ('late', 0, 1), ('late', 5, 2), ('late', 11, 3), ('reversed', 5, 1), ('reversed', 0, 2),
  ('again', 0, 1), ('again', 1, 2), ('again', 20, 1), ('again', 21, 3), ('again', 22, 2), ('again', 30, 3), ('none', 0, 2),
  ('at once', 3, 3), ('at once', 3, 2), ('at once', 3, 1), ('gap', 0, 1), ('gap', 1, 3), ('untimed', NULL, 1), ('unknown', 1, NULL)) v(who, m, step)

--- query
SELECT who, window_funnel(INTERVAL 10 MINUTE, t, step = 1, step = 2, step = 3), window_funnel(600, t, step = 1, step = 2, step = 3), window_funnel(10, m, step = 1, step = 2, step = 3) FROM visits GROUP BY who
=== duckdb
SELECT who, n, n, n FROM (
  SELECT a.who, max(CASE WHEN a.step = 1 AND a.m IS NOT NULL THEN 1 + (b.m IS NOT NULL)::INT + (c.m IS NOT NULL)::INT ELSE 0 END) AS n FROM visits a
  LEFT JOIN visits b ON b.who = a.who AND b.step = 2 AND b.m BETWEEN a.m AND a.m + 10
  LEFT JOIN visits c ON c.who = a.who AND c.step = 3 AND c.m BETWEEN b.m AND a.m + 10 GROUP BY a.who)
===
VARCHAR | INTEGER | INTEGER | INTEGER
again | 3 | 3 | 3
all | 3 | 3 | 3
at once | 3 | 3 | 3
gap | 1 | 1 | 1
late | 2 | 2 | 2
none | 0 | 0 | 0
reversed | 1 | 1 | 1
unknown | 0 | 0 | 0
untimed | 0 | 0 | 0

--- error own cannot be in months
SELECT window_funnel(INTERVAL 1 MONTH, t, step = 1) FROM visits

--- statement
CREATE TABLE posts AS FROM (VALUES (1, ['a', 'bc', 'a']), (2, ['bd']), (3, NULL)) v(id, tags)

--- query
SELECT id, mv_length(tags), mv_contains(tags, 'a'), mv_contains(tags, ARRAY['a', 'bd']), mv_overlap(tags, ARRAY['a', 'x']), mv_offset(tags, 1), mv_offset(tags, -2), mv_ordinal(tags, 1), mv_offset_of(tags, 'bc'), mv_ordinal_of(tags, 'a') FROM posts
=== duckdb
SELECT id, len(tags), 'a' IN tags, list_has_all(tags, ['a', 'bd']), 'a' IN tags, tags[2], NULL::VARCHAR, tags[1], list_position(tags, 'bc')::BIGINT - 1, list_position(tags, 'a')::BIGINT FROM posts
===
INTEGER | BIGINT | BOOLEAN | BOOLEAN | BOOLEAN | VARCHAR | VARCHAR | VARCHAR | BIGINT | BIGINT
1 | 3 | true | false | true | bc | NULL | a | 1 | 1
2 | 1 | false | false | false | NULL | NULL | bd | NULL | NULL
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

--- query
SELECT id, mv_filter_only(tags, ARRAY['a']), mv_filter_none(tags, ARRAY['a', 'bd']), mv_filter_prefix(tags, 'b'), mv_filter_regex(tags, '.d') FROM posts
=== duckdb
VALUES (1, ['a', 'a'], ['bc'], ['bc'], NULL), (2, NULL, NULL, ['bd'], ['bd']), (3, NULL, NULL, NULL, NULL)
===
INTEGER | VARCHAR[] | VARCHAR[] | VARCHAR[] | VARCHAR[]
1 | [a, a] | [bc] | [bc] | NULL
2 | NULL | NULL | [bd] | [bd]
3 | NULL | NULL | NULL | NULL

--- query
SELECT id, mv_slice(tags, 1, 2), mv_append(tags, 'z'), mv_prepend('z', tags), mv_concat(tags, 'y'), mv_to_string(tags, '+'), string_to_mv('p,q', ','), mv_to_array('one') FROM posts
=== duckdb
SELECT id, tags[2:2], if(id < 3, tags || ['z'], NULL), if(id < 3, ['z'] || tags, NULL), if(id < 3, tags || ['y'], NULL), array_to_string(tags, '+'), ['p', 'q'], ['one'] FROM posts
===
INTEGER | VARCHAR[] | VARCHAR[] | VARCHAR[] | VARCHAR[] | VARCHAR | VARCHAR[] | VARCHAR[]
1 | [bc] | [a, bc, a, z] | [z, a, bc, a] | [a, bc, a, y] | a+bc+a | [p, q] | [one]
2 | [] | [bd, z] | [z, bd] | [bd, y] | bd | [p, q] | [one]
3 | NULL | NULL | NULL | NULL | NULL | [p, q] | [one]

--- query
SELECT approx_count_distinct_ds_hll(tags), approx_count_distinct_ds_theta(tags), approx_count_distinct(tags) FROM posts
=== duckdb
SELECT 3::BIGINT, 3::BIGINT, 2::BIGINT
===
BIGINT | BIGINT | BIGINT
3 | 3 | 2

# Sketches of few values are exact.
--- query
SELECT who, approx_count_distinct_ds_hll(m, 12, 'HLL_4'), approx_count_distinct_ds_theta(step, 16), approx_quantile(m, 0.5), approx_quantile(m, [0.1, 1]), quantile_count(ds_quantiles_sketch(m)) FROM visits GROUP BY who
=== duckdb
SELECT who, count(DISTINCT m), count(DISTINCT step), quantile_disc(m, 0.5), quantile_disc(m, [0.1, 1]), count(m) FROM visits GROUP BY who
===
VARCHAR | BIGINT | BIGINT | INTEGER | INTEGER[] | BIGINT
again | 6 | 3 | 20 | [0, 30] | 6
all | 3 | 3 | 5 | [0, 10] | 3
at once | 1 | 3 | 3 | [3, 3] | 3
gap | 2 | 2 | 0 | [0, 1] | 2
late | 3 | 3 | 5 | [0, 11] | 3
none | 1 | 1 | 0 | [0, 0] | 1
reversed | 2 | 2 | 0 | [0, 5] | 2
unknown | 1 | 0 | 1 | [1, 1] | 1
untimed | 0 | 1 | NULL | NULL | 0

--- query
SELECT who, m, step, theta_sketch_estimate(ds_theta(step) OVER w), ds_get_quantile(quantile_sketch(step) OVER w, 0.5), hll_estimate(ds_hll(step, 10) OVER w) FROM visits WHERE who IN ('again', 'all')
WINDOW w AS (PARTITION BY who ORDER BY m ROWS 2 PRECEDING)
=== duckdb
SELECT who, m, step, (count(DISTINCT step) OVER w)::DOUBLE, quantile_disc(step::DOUBLE, 0.5) OVER w, count(DISTINCT step) OVER w FROM visits WHERE who IN ('again', 'all')
WINDOW w AS (PARTITION BY who ORDER BY m ROWS 2 PRECEDING)
===
VARCHAR | INTEGER | INTEGER | DOUBLE | DOUBLE | BIGINT
again | 0 | 1 | 1.0 | 1.0 | 1
again | 1 | 2 | 2.0 | 1.0 | 2
again | 20 | 1 | 2.0 | 1.0 | 2
again | 21 | 3 | 3.0 | 2.0 | 3
again | 22 | 2 | 3.0 | 2.0 | 3
again | 30 | 3 | 2.0 | 3.0 | 2
all | 0 | 1 | 1.0 | 1.0 | 1
all | 10 | 3 | 3.0 | 2.0 | 3
all | 5 | 2 | 2.0 | 1.0 | 2

--- query
SELECT step, (SELECT approx_count_distinct_ds_theta(m) FROM visits o WHERE o.step = v.step + 1), approx_quantile_ds(DISTINCT m, 0.5) FROM visits v GROUP BY step
=== duckdb
SELECT step, (SELECT count(DISTINCT m) FROM visits o WHERE o.step = v.step + 1), quantile_disc(DISTINCT m::DOUBLE, 0.5) FROM visits v GROUP BY step
===
INTEGER | BIGINT | DOUBLE
1 | 5 | 3.0
2 | 6 | 3.0
3 | 0 | 10.0
NULL | 0 | 1.0

--- query
SELECT approx_quantile_ds(m, 0.5), approx_quantile(m, 0.5), approx_count_distinct_ds_hll(m), theta_sketch_estimate(ds_theta(m)), histogram_buckets(histogram_sketch(m, 0, 1, 1)) = [] FROM visits WHERE m < 0
=== duckdb
SELECT 'nan'::DOUBLE, NULL::INTEGER, 0::BIGINT, 0::DOUBLE, true
===
DOUBLE | INTEGER | BIGINT | DOUBLE | BOOLEAN
nan | NULL | 0 | 0.0 | true

--- query
SELECT ds_rank(s, 5), ds_cdf(s, 0, 5), ds_histogram(s, 0, 5), ds_get_quantiles(s, 0, 0.5, 1) FROM (SELECT ds_quantiles_sketch(m) AS s FROM visits WHERE who IN ('all', 'gap'))
=== duckdb
SELECT 0.8::DOUBLE, [0.4, 0.8, 1]::DOUBLE[], [2, 2, 1]::DOUBLE[], [0, 1, 10]::DOUBLE[]
===
DOUBLE | DOUBLE[] | DOUBLE[] | DOUBLE[]
0.8 | [0.4, 0.8, 1.0] | [2.0, 2.0, 1.0] | [0.0, 1.0, 10.0]

--- query
SELECT b.low, b.high, b.count FROM (SELECT unnest(histogram_buckets(histogram_merge(h))) AS b FROM (SELECT histogram_sketch(m, 1, 21, 2) AS h FROM visits GROUP BY who))
=== duckdb
SELECT low, high, count(*) FROM visits JOIN (VALUES ('-inf'::DOUBLE, 1::DOUBLE), (1, 11), (11, 21), (21, 'inf')) v(low, high) ON m >= low AND m < high GROUP BY ALL
===
DOUBLE | DOUBLE | BIGINT
-inf | 1.0 | 6
1.0 | 11.0 | 10
11.0 | 21.0 | 2
21.0 | inf | 3

--- query
SELECT approx_quantile_fixed_buckets(i, 0.25, 10, 0, 100), approx_quantile(9223372036854775807 - i, 1) > 9e18 FROM range(100) r(i)
=== duckdb
SELECT 25::DOUBLE, true
===
DOUBLE | BOOLEAN
25.0 | true
