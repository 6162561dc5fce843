--- statement
CREATE TABLE o AS FROM (VALUES (1, 10), (2, 20), (2, NULL), (3, 5), (NULL, 7)) v(k, n);
CREATE TABLE i AS FROM (VALUES (1, 10, '4'), (1, 11, '5'), (2, NULL, '6'), (4, 7, 'four'), (NULL, 20, 'none')) v(k, n, s);

# An outer row without partners still gets the aggregates of no rows.
--- query
SELECT k, (SELECT count(*) + 1 FROM i WHERE i.k = o.k), (SELECT sum(n) FROM i WHERE i.k < o.k),
  (SELECT regr_count(n, k) FROM i WHERE i.k = o.k), (SELECT count(*) FROM i WHERE i.k = o.k HAVING count(*) < 2)
FROM o
=== duckdb
SELECT k, (SELECT count(*) + 1 FROM i WHERE i.k = o.k), (SELECT sum(n) FROM i WHERE i.k < o.k),
  (SELECT count(n + k)::UINTEGER FROM i WHERE i.k = o.k), (SELECT count(*) FROM i WHERE i.k = o.k HAVING count(*) < 2)
FROM o
===
INTEGER | BIGINT | HUGEINT | UINTEGER | BIGINT
1 | 3 | NULL | 2 | NULL
2 | 2 | 21 | 0 | 1
2 | 2 | 21 | 0 | 1
3 | 1 | 21 | 0 | 0
NULL | 1 | NULL | 0 | 0

--- query
SELECT k, (SELECT count(*) FROM i WHERE i.k IS NOT DISTINCT FROM o.k), (SELECT count(*) FROM i WHERE i.k = o.k GROUP BY i.k) FROM o
===
INTEGER | BIGINT | BIGINT
1 | 2 | 2
2 | 1 | 1
2 | 1 | 1
3 | 0 | NULL
NULL | 1 | NULL

--- query
SELECT k, n FROM o WHERE EXISTS (SELECT 1 FROM i WHERE i.k = o.k AND i.n >= (SELECT max(n) FROM i j WHERE j.k = i.k AND j.n > o.n))
===
INTEGER | INTEGER
1 | 10

--- query
SELECT o.k, x.* FROM o LEFT JOIN LATERAL (SELECT s, rank() OVER (ORDER BY s DESC) FROM i WHERE i.k <= o.k ORDER BY s LIMIT 2 OFFSET 1) x ON true
===
INTEGER | VARCHAR | BIGINT
1 | 5 | 1
2 | 5 | 2
2 | 5 | 2
2 | 6 | 1
2 | 6 | 1
3 | 5 | 2
3 | 6 | 1
NULL | NULL | NULL

--- query
SELECT o.k, x.* FROM o, LATERAL (SELECT n FROM i WHERE i.k = o.k UNION SELECT o.n) x
===
INTEGER | INTEGER
1 | 10
1 | 11
2 | 20
2 | NULL
2 | NULL
3 | 5
NULL | 7

--- query
SELECT o.k, x.* FROM o, LATERAL (SELECT n, count(*) FROM i WHERE i.k = o.k GROUP BY ROLLUP (n)) x
===
INTEGER | INTEGER | BIGINT
1 | 10 | 1
1 | 11 | 1
1 | NULL | 2
2 | NULL | 1
2 | NULL | 1
2 | NULL | 1
2 | NULL | 1
3 | NULL | 0
NULL | NULL | 0

--- query
SELECT k, (WITH w AS (SELECT n FROM i WHERE i.k = o.k) SELECT count(*) FROM w a, w b WHERE a.n <= b.n) FROM o
===
INTEGER | BIGINT
1 | 3
2 | 0
2 | 0
3 | 0
NULL | 0

--- query
SELECT k, (WITH RECURSIVE r AS (SELECT 1 AS x UNION ALL SELECT x + 1 FROM r WHERE x < o.k) SELECT sum(x) FROM r) FROM o
===
INTEGER | HUGEINT
1 | 1
2 | 3
2 | 3
3 | 6
NULL | 1

--- error more than one row
SELECT (SELECT n FROM i WHERE i.k = o.k) FROM o

# Only the outer rows that are there can have too many partners.
--- query
SELECT (SELECT s FROM i WHERE i.k = o.k) FROM o WHERE k > 1
===
VARCHAR
6
6
NULL

--- query
SELECT n, n IN (SELECT n FROM i), n NOT IN (SELECT n FROM i WHERE n > 0), n IN (SELECT n FROM i WHERE false),
  n > ALL (SELECT n FROM i WHERE i.k = o.k), n < ANY (SELECT n FROM i WHERE i.k <= o.k)
FROM o
===
INTEGER | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
10 | true | false | false | false | true
20 | true | false | false | NULL | NULL
5 | NULL | true | false | true | true
7 | true | false | false | true | false
NULL | NULL | NULL | false | NULL | NULL

--- query
SELECT k FROM o WHERE n NOT IN (SELECT n FROM i WHERE i.k = o.k)
===
INTEGER
3
NULL

--- query
SELECT k, n, (k, n) IN (SELECT k, n FROM i) FROM o
=== duckdb
SELECT k, n, CASE WHEN EXISTS (FROM i WHERE i.k = o.k AND i.n = o.n) THEN true
  WHEN EXISTS (FROM i WHERE (i.k = o.k AND i.n = o.n) IS NULL) THEN NULL ELSE false END
FROM o
===
INTEGER | INTEGER | BOOLEAN
1 | 10 | true
2 | 20 | NULL
2 | NULL | NULL
3 | 5 | false
NULL | 7 | NULL

# A cast sees no row that a condition, a join or a correlation keeps from it.
--- query
SELECT s FROM (SELECT s, s::INT AS number FROM i WHERE k < 4) WHERE number > 4
===
VARCHAR
5
6

--- query
SELECT s FROM i JOIN o USING (k) WHERE s::INT > 4
=== duckdb
SELECT s FROM i JOIN o USING (k) WHERE TRY_CAST(s AS INT) > 4
===
VARCHAR
5
6
6

--- query
SELECT k, (SELECT sum(s::INT) FROM i WHERE i.k = o.k) FROM o
=== duckdb
SELECT k, (SELECT sum(TRY_CAST(s AS INT)) FROM i WHERE i.k = o.k) FROM o
===
INTEGER | HUGEINT
1 | 9
2 | 6
2 | 6
3 | NULL
NULL | NULL

--- query
SELECT CASE WHEN k < 4 THEN s::INT * s::INT END, CASE WHEN k > 9 THEN 'x'::INT END FROM i
===
INTEGER | INTEGER
16 | NULL
25 | NULL
36 | NULL
NULL | NULL
NULL | NULL

--- query
SELECT n < 10.5, n = 10.5, n <> 10.5, n >= 3000000000, n > -3000000000, n IN (10.0, 10.5), n <= 10.5::DOUBLE FROM i
===
BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
NULL | NULL | NULL | NULL | NULL | NULL | NULL
false | false | true | false | true | false | false
false | false | true | false | true | false | false
true | false | true | false | true | false | true
true | false | true | false | true | true | true

--- query
SELECT k, grouping(k, n), count(*), count(DISTINCT s) FROM i WHERE k > 9 GROUP BY CUBE (k, n)
===
INTEGER | BIGINT | BIGINT | BIGINT
NULL | 3 | 0 | 0

--- query
SELECT * FROM (SELECT k, count(*), min(s) FROM i GROUP BY ROLLUP (k)) WHERE k IS NULL
===
INTEGER | BIGINT | VARCHAR
NULL | 1 | none
NULL | 5 | 4

--- query
SELECT * FROM (SELECT count(*) FROM i) WHERE false
===
BIGINT

--- query
SELECT n, n > ALL (SELECT k FROM i WHERE k > 1), 10 <> ANY (SELECT n FROM i WHERE k = 1), n = ALL (SELECT n FROM i WHERE k = 4),
  EXISTS (SELECT 1 FROM i WHERE i.n < o.n)
FROM o
===
INTEGER | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
10 | true | true | false | true
20 | true | true | false | true
5 | true | true | false | false
7 | true | true | true | false
NULL | NULL | true | NULL | false

--- query
SELECT k, (SELECT count(DISTINCT n) FROM i WHERE i.k = o.k), (SELECT DISTINCT o.k FROM i WHERE i.k = o.k) FROM o
===
INTEGER | BIGINT | INTEGER
1 | 2 | 1
2 | 0 | 2
2 | 0 | 2
3 | 0 | NULL
NULL | 0 | NULL

# DuckDB loses the row of the empty set here, though not where the subquery stands alone.
--- query own
SELECT k, (SELECT 1 FROM i WHERE i.k = o.k GROUP BY CUBE (i.k) LIMIT 1) FROM o WHERE k = 3
===
INTEGER | INTEGER
3 | 1
