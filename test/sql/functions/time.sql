--- statement
CREATE TABLE d (day DATE, ts TIMESTAMP);
INSERT INTO d VALUES
  ('2024-01-31', '2023-03-12 02:30:00'),
  ('1969-12-31', '1969-12-31 23:59:59.999999'),
  ('2021-01-03', '2023-11-05 01:30:00'),
  ('0044-03-15 (BC)', '2024-02-29 12:00:00'),
  ('infinity', '-infinity'),
  (NULL, NULL)

--- query
SELECT day + INTERVAL 1 MONTH, day - 1, date_trunc('quarter', day), last_day(day), strftime(day, '%a %-d %B %Y') FROM d
===
TIMESTAMP | DATE | TIMESTAMP | DATE | VARCHAR
0044-04-15 (BC) 00:00:00 | 0044-03-14 (BC) | 0044-01-01 (BC) 00:00:00 | 0044-03-31 (BC) | Fri 15 March -43
1970-01-31 00:00:00 | 1969-12-30 | 1969-10-01 00:00:00 | 1969-12-31 | Wed 31 December 1969
2021-02-03 00:00:00 | 2021-01-02 | 2021-01-01 00:00:00 | 2021-01-31 | Sun 3 January 2021
2024-02-29 00:00:00 | 2024-01-30 | 2024-01-01 00:00:00 | 2024-01-31 | Wed 31 January 2024
NULL | NULL | NULL | NULL | NULL
infinity | infinity | infinity | NULL | infinity

--- query
SELECT year(day), week(day), isodow(day), century(day), hour(ts), count(*) FROM d GROUP BY ALL
===
BIGINT | BIGINT | BIGINT | BIGINT | BIGINT | BIGINT
-43 | 11 | 5 | -1 | 12 | 1
1969 | 1 | 3 | 20 | 23 | 1
2021 | 53 | 7 | 21 | 1 | 1
2024 | 5 | 3 | 21 | 2 | 1
NULL | NULL | NULL | NULL | NULL | 2

--- query
SELECT time_bucket(INTERVAL 15 MINUTE, ts), date_diff('month', day, ts), date_sub('month', day, ts), epoch_ms(ts) FROM d
===
TIMESTAMP | BIGINT | BIGINT | BIGINT
-infinity | NULL | NULL | NULL
1969-12-31 23:45:00 | 0 | 0 | 0
2023-03-12 02:30:00 | -10 | -10 | 1678588200000
2023-11-05 01:30:00 | 34 | 34 | 1699147800000
2024-02-29 12:00:00 | 24803 | 24803 | 1709208000000
NULL | NULL | NULL | NULL

# 02:30 is skipped on the one day, and 01:30 comes twice on the other.
--- query
SELECT ts AT TIME ZONE 'America/New_York' FROM d
===
TIMESTAMP WITH TIME ZONE
-infinity
1970-01-01 04:59:59.999999+00
2023-03-12 07:30:00+00
2023-11-05 06:30:00+00
2024-02-29 17:00:00+00
NULL

--- query own
SELECT timestampadd('month', 1, DATE '2024-01-31'), timestampdiff('day', TIMESTAMP '2024-01-01 12:00:00', TIMESTAMP '2024-01-03 11:00:00')
===
TIMESTAMP | BIGINT
2024-02-29 00:00:00 | 1

--- query
SELECT now() > TIMESTAMPTZ '2020-01-01', today() = CAST(now() AS DATE), ago(INTERVAL 1 HOUR) < now(), uuid_extract_version(uuidv7())
===
BOOLEAN | BOOLEAN | BOOLEAN | UINTEGER
true | true | true | 7

--- error part 'mnth'.*month
SELECT date_part('mnth', day) FROM d

--- error Unknown time zone 'Mars/Olympus'
SELECT ts AT TIME ZONE 'Mars/Olympus' FROM d

--- error '2023-02-29' to DATE: expected YYYY-MM-DD
SELECT CAST('2023-02-29' AS DATE)

--- error Could not parse '31/13/2024' in the format '%d/%m/%Y'
SELECT strptime('31/13/2024', '%d/%m/%Y')

--- statement
SET TimeZone = 'America/New_York'

# A day is 23 hours long here.
--- query
SELECT CAST(t + INTERVAL 1 DAY AS VARCHAR), CAST(t + INTERVAL 23 HOUR AS VARCHAR), CAST(date_trunc('day', t) AS VARCHAR), hour(t)
FROM (VALUES (TIMESTAMPTZ '2023-03-11 12:00:00')) AS v(t)
===
VARCHAR | VARCHAR | VARCHAR | BIGINT
2023-03-12 12:00:00-04 | 2023-03-12 12:00:00-04 | 2023-03-11 00:00:00-05 | 12

# DuckDB gives the second 01:00, which is later than the value.
--- query own
SELECT CAST(date_trunc('hour', TIMESTAMPTZ '2023-11-05 01:30:00-04') AS VARCHAR)
===
VARCHAR
2023-11-05 01:00:00-04
