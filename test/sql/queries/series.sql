--- statement
CREATE TABLE emp (id INTEGER, name VARCHAR, dept INTEGER, pay DECIMAL(8, 2), hired DATE);
INSERT INTO emp VALUES
  (1, 'Ada', 10, 120.5, '2020-01-15'), (2, 'Bo', 10, 90, '2021-06-01'), (3, 'Cy', 20, 90, '2021-06-03'),
  (4, 'Di', 20, NULL, '2023-02-28'), (5, 'Ed', NULL, 60, NULL), (6, 'Flo', 40, 75.25, '2020-01-15')

--- query named
SELECT * FROM range(3), generate_series(1, 2)
===
range BIGINT | generate_series BIGINT
0 | 1
0 | 2
1 | 1
1 | 2
2 | 1
2 | 2

--- query
SELECT * FROM range(10, 1, -3) WITH ORDINALITY
===
BIGINT | BIGINT
10 | 1
4 | 3
7 | 2

--- query
SELECT i FROM generate_series(10, 1, -3) AS s(i)
===
BIGINT
1
10
4
7

--- query
SELECT (SELECT count(*) FROM range(0)), (SELECT count(*) FROM range(5, 1)), (SELECT count(*) FROM range(NULL)), (SELECT count(*) FROM generate_series(0))
===
BIGINT | BIGINT | BIGINT | BIGINT
0 | 0 | 0 | 1

--- query
FROM generate_series(9223372036854775806, 9223372036854775807)
===
BIGINT
9223372036854775806
9223372036854775807

--- query
FROM range(DATE '2024-02-27', DATE '2024-03-01', INTERVAL 36 HOUR)
===
TIMESTAMP
2024-02-27 00:00:00
2024-02-28 12:00:00

# Each month is added to the value before, so a short month shortens all that follow.
--- query
FROM generate_series(DATE '2024-01-31', DATE '2024-04-29', INTERVAL 1 MONTH)
===
TIMESTAMP
2024-01-31 00:00:00
2024-02-29 00:00:00
2024-03-29 00:00:00
2024-04-29 00:00:00

--- query
SELECT id, n FROM emp, range(id - 4) AS r(n)
===
INTEGER | BIGINT
5 | 0
6 | 0
6 | 1

--- query
SELECT id, month FROM emp, generate_series(hired, DATE '2020-03-15', INTERVAL 1 MONTH) AS m(month)
===
INTEGER | TIMESTAMP
1 | 2020-01-15 00:00:00
1 | 2020-02-15 00:00:00
1 | 2020-03-15 00:00:00
6 | 2020-01-15 00:00:00
6 | 2020-02-15 00:00:00
6 | 2020-03-15 00:00:00

--- query
FROM range((SELECT min(id) + 1 FROM emp))
===
BIGINT
0
1

--- statement
SET TimeZone = 'Europe/Paris'

--- query
FROM generate_series(TIMESTAMPTZ '2024-03-30 12:00:00', TIMESTAMPTZ '2024-04-01 12:00:00', INTERVAL 1 DAY)
===
TIMESTAMP WITH TIME ZONE
2024-03-30 12:00:00+01
2024-03-31 12:00:00+02
2024-04-01 12:00:00+02
