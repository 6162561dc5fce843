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
