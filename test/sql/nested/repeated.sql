# Where the name of a list stands for its elements, and where a path stands for a list.
--- statement
CREATE TABLE t (id INTEGER, nums INTEGER[], tags VARCHAR[], grid INTEGER[][], items STRUCT(sku VARCHAR, parts STRUCT(n INTEGER)[])[]);
INSERT INTO t VALUES
  (1, [1, 5, 7], ['red', 'green'], [[1, 2], [], [3]], [{sku: 'a', parts: [{n: 1}, {n: 2}]}, {sku: 'ab', parts: [{n: 4}]}]),
  (2, [9], ['red', NULL, 'blue'], [[4]], [{sku: 'ab', parts: []}]),
  (3, NULL, [], NULL, NULL)

# A path that has gone through one list goes on into the next.
--- query
SELECT items.parts, COUNT(*) FROM t GROUP BY items.parts HAVING items.parts IS NOT NULL ORDER BY items.parts
=== duckdb
SELECT p, count(*) FROM t, unnest(items) a(i), unnest(i.parts) b(p) GROUP BY p
===
STRUCT(n INTEGER) | BIGINT
{'n': 1} | 1
{'n': 2} | 1
{'n': 4} | 1

--- query
SELECT items.sku, rank() OVER (ORDER BY SUM(items.parts.n)), COUNT(items.sku) FROM t GROUP BY ALL
=== duckdb
VALUES ('a', 1::BIGINT, 1::BIGINT), ('ab', 2, 2), (NULL, 3, 0)
===
VARCHAR | BIGINT | BIGINT
NULL | 3 | 0
a | 1 | 1
ab | 2 | 2

# Within WITHIN, at any depth of the argument.
--- query
SELECT id, SUM(CASE WHEN nums > 2 THEN nums ELSE 0 END) WITHIN RECORD, MAX(length(tags)) WITHIN RECORD, SOME(tags IS NULL) WITHIN RECORD, MAX(len(items.parts)) WITHIN RECORD FROM t
=== duckdb
SELECT id, list_sum([if(x > 2, x, 0) FOR x IN nums]), list_max([length(x) FOR x IN tags]), list_bool_or([x IS NULL FOR x IN tags]), list_max([len(i.parts) FOR i IN items]) FROM t
===
INTEGER | HUGEINT | BIGINT | BOOLEAN | BIGINT
1 | 12 | 5 | false | 2
2 | 9 | 4 | true | 0
3 | NULL | NULL | NULL | NULL

--- query
SELECT id, SUM(grid) WITHIN grid FROM t
=== duckdb
SELECT id, [list_sum(r) FOR r IN coalesce(grid, [])] FROM t
===
INTEGER | HUGEINT[]
1 | [3, NULL, 3]
2 | [4]
3 | []

--- query
SELECT id, COUNT(nums) WITHIN RECORD AS n FROM t HAVING n > 1
=== duckdb
SELECT 1, 3::BIGINT
===
INTEGER | BIGINT
1 | 3

# Where a list makes no sense.
--- query
SELECT tags || '!', CASE WHEN nums > 2 THEN nums ELSE 0 END FROM t
=== duckdb
SELECT [x || '!' FOR x IN coalesce(tags, [])], [if(x > 2, x, 0) FOR x IN coalesce(nums, [])] FROM t
===
VARCHAR[] | INTEGER[]
[] | []
[red!, NULL, blue!] | [9]
[red!, green!] | [0, 5, 7]

--- query
SELECT id, tags FROM t WHERE tags CONTAINS 'ee'
=== duckdb
SELECT 1, ['green']
===
INTEGER | VARCHAR[]
1 | [green]

# Where only a list does.
--- query
SELECT list_contains(items.sku, 'a'), 'a' = ANY (items.sku), list_sum(items.parts.n), [upper(s) FOR s IN items.sku] FROM t
=== duckdb
VALUES (true, true, 7::HUGEINT, ['A', 'AB']), (false, false, NULL, ['AB']), (false, false, NULL, [])
===
BOOLEAN | BOOLEAN | HUGEINT | VARCHAR[]
false | false | NULL | [AB]
false | false | NULL | []
true | true | 7 | [A, AB]

# Two FLATTENs give every pair.
--- query
SELECT FLATTEN(nums), FLATTEN(tags), FLATTEN(nums) FROM t
=== duckdb
SELECT n, x, n FROM t, unnest(nums) a(n), unnest(tags) b(x)
===
INTEGER | VARCHAR | INTEGER
1 | green | 1
1 | red | 1
5 | green | 5
5 | red | 5
7 | green | 7
7 | red | 7
9 | NULL | 9
9 | blue | 9
9 | red | 9

--- query
SELECT nums && [5, 6], nums @> [1, 7], nums <@ [9, 10], array_length(nums, 1), struct_update(items[1], sku := id, more := 2) FROM t
===
BOOLEAN | BOOLEAN | BOOLEAN | BIGINT | STRUCT(sku INTEGER, parts STRUCT(n INTEGER)[], more INTEGER)
NULL | NULL | NULL | NULL | {'sku': 3, 'parts': NULL, 'more': 2}
false | false | true | 1 | {'sku': 2, 'parts': [], 'more': 2}
true | true | false | 3 | {'sku': 1, 'parts': [{'n': 1}, {'n': 2}], 'more': 2}

--- error repeat independently
SELECT items.sku || tags FROM t

--- error Did you mean the field items.total
SELECT max(total) FROM (SELECT SUM(items.parts.n) WITHIN items AS total FROM t)

# Joins beside an UNNEST, and what is the same for all elements of a record.
--- query
SELECT t.id, x, b.id, t.items[1].sku, len(t.tags) FROM t, unnest(t.nums) u(x) JOIN t b ON b.id = x
===
INTEGER | INTEGER | INTEGER | VARCHAR | BIGINT
1 | 1 | 1 | a | 2

--- query
SELECT t.id, x, b.id, list_count(b.nums) FROM t, unnest(t.nums) u(x) LEFT JOIN t b ON b.id = x AND b.id >= t.id
=== duckdb
SELECT t.id, x, b.id, list_count(b.nums) FROM t CROSS JOIN unnest(t.nums) u(x) LEFT JOIN t b ON b.id = x AND b.id >= t.id
===
INTEGER | INTEGER | INTEGER | BIGINT
1 | 1 | 1 | 3
1 | 5 | NULL | NULL
1 | 7 | NULL | NULL
2 | 9 | NULL | NULL

--- query
SELECT t.id, x FROM t, unnest(t.nums) u(x) ANTI JOIN t b ON b.id = x
=== duckdb
SELECT id, x FROM t, unnest(nums) u(x) WHERE x NOT IN (SELECT id FROM t)
===
INTEGER | INTEGER
1 | 5
1 | 7
2 | 9

--- query
SELECT t.id, x, b.id FROM t, unnest(t.nums) u(x) JOIN t b ON b.id < x JOIN unnest(b.nums) v(y) ON y = x
===
INTEGER | INTEGER | INTEGER
1 | 5 | 1
1 | 7 | 1
2 | 9 | 2

--- query
SELECT id, x, y FROM t, unnest(nums) u(x) JOIN unnest(grid[1]) v(y) ON x > y
===
INTEGER | INTEGER | INTEGER
1 | 5 | 1
1 | 5 | 2
1 | 7 | 1
1 | 7 | 2
2 | 9 | 4

--- query
SELECT id, x FROM t JOIN unnest(nums) u(x) ON x > id AND x IN (SELECT id + 4 FROM t)
=== duckdb
SELECT id, x FROM t, unnest(nums) u(x) WHERE x > id AND x IN (SELECT id + 4 FROM t)
===
INTEGER | INTEGER
1 | 5
1 | 7

--- query
SELECT id, x FROM t LEFT JOIN unnest(nums) u(x) ON x BETWEEN 2 AND 8
=== duckdb
SELECT id, x FROM t LEFT JOIN unnest(list_filter(nums, lambda x: x BETWEEN 2 AND 8)) u(x) ON true
===
INTEGER | INTEGER
1 | 5
1 | 7
2 | NULL
3 | NULL

--- query
SELECT b.id, x, list_count(a.nums), a.tags[1], rank() OVER (ORDER BY x) FROM (FROM t, unnest(nums) u(x)) a RIGHT JOIN t b ON b.id = x
===
INTEGER | INTEGER | BIGINT | VARCHAR | BIGINT
1 | 1 | 3 | red | 1
2 | NULL | NULL | NULL | 2
3 | NULL | NULL | NULL | 2

--- query
SELECT id, x / list_sum(nums), count(*) OVER (PARTITION BY tags[1]) FROM t, unnest(nums) u(x)
===
INTEGER | DOUBLE | BIGINT
1 | 0.07692307692307693 | 4
1 | 0.38461538461538464 | 4
1 | 0.5384615384615384 | 4
2 | 1.0 | 4

--- query
SELECT id, nums / SUM(nums) WITHIN RECORD FROM t WHERE nums >= AVG(nums) WITHIN RECORD
=== duckdb
VALUES (1, [5 / 12, 7 / 12]), (2, [1.0::DOUBLE])
===
INTEGER | DOUBLE[]
1 | [0.4166666666666667, 0.5833333333333334]
2 | [1.0]

# A subquery is compared with each element.
--- query
SELECT id, nums FROM t WHERE nums IN (SELECT id + 4 FROM t)
=== duckdb
SELECT 1, [5, 7]
===
INTEGER | INTEGER[]
1 | [5, 7]

--- query
SELECT id, items.sku FROM t WHERE items.sku NOT IN (SELECT 'a') AND items.parts.n > ALL (SELECT id FROM t)
=== duckdb
SELECT 1, [{sku: 'ab'}]
===
INTEGER | STRUCT(sku VARCHAR)[]
1 | [{'sku': ab}]
