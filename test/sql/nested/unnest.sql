# UNNEST in the FROM clause and in the select list.
--- statement
CREATE TABLE t (k INTEGER, l INTEGER[], w VARCHAR[], s STRUCT(a INTEGER, b STRUCT(c VARCHAR, d DOUBLE)), m MAP(VARCHAR, BIGINT), r STRUCT(x INTEGER, y VARCHAR[])[]);
INSERT INTO t VALUES
  (1, [3, 1, 2], ['b', 'a', 'b'], {a: 1, b: {c: 'one', d: 0.5}}, MAP {'p': 1, 'q': 2}, [{x: 1, y: ['u', 'v']}, {x: 2, y: []}]),
  (2, [], [], {a: NULL, b: NULL}, MAP {}, []),
  (3, NULL, NULL, NULL, NULL, NULL),
  (4, [NULL, 5], [NULL, 'é, ''q'' r', ''], {a: 4, b: {c: NULL, d: 'nan'}}, MAP {'p': NULL}, [NULL, {x: NULL, y: NULL}, {x: 7, y: [NULL, 'a text that is longer than the sixteen bytes of a vector']}]),
  (5, [3, 1, 2], ['b'], {a: 1, b: {c: 'one', d: 0.5}}, MAP {'z': 9}, [{x: 1, y: ['u']}]),
  (6, [3, 1], ['a', 'c'], {a: 1, b: {c: 'on', d: -1}}, MAP {'q': 3, 'p': 4}, [{x: 3, y: ['w']}, {x: 3, y: ['u']}]),
  (7, [NULL, 5], ['b'], {a: 4, b: {c: NULL, d: 'nan'}}, MAP {'z': 9}, [{x: 1, y: ['u']}])

--- query named
SELECT * FROM unnest([1, NULL, 3]) WITH ORDINALITY
===
unnest INTEGER | ordinality BIGINT
1 | 1
3 | 3
NULL | 2

--- query
SELECT k, x FROM t, unnest(l) AS u(x)
===
INTEGER | INTEGER
1 | 1
1 | 2
1 | 3
4 | 5
4 | NULL
5 | 1
5 | 2
5 | 3
6 | 1
6 | 3
7 | 5
7 | NULL

--- query
SELECT k, x, i FROM t CROSS JOIN LATERAL unnest(w) WITH ORDINALITY AS u(x, i) WHERE x <> 'a' AND k < 6
===
INTEGER | VARCHAR | BIGINT
1 | b | 1
1 | b | 3
4 | "" | 3
4 | é, 'q' r | 2
5 | b | 1

--- query
SELECT k, e.x, y FROM t, unnest(r) AS a(e), unnest(e.y) AS b(y)
===
INTEGER | INTEGER | VARCHAR
1 | 1 | u
1 | 1 | v
4 | 7 | NULL
4 | 7 | a text that is longer than the sixteen bytes of a vector
5 | 1 | u
6 | 3 | u
6 | 3 | w
7 | 1 | u

--- query
SELECT k, e FROM t, unnest(r) AS a(e)
===
INTEGER | STRUCT(x INTEGER, y VARCHAR[])
1 | {'x': 1, 'y': [u, v]}
1 | {'x': 2, 'y': []}
4 | NULL
4 | {'x': 7, 'y': [NULL, a text that is longer than the sixteen bytes of a vector]}
4 | {'x': NULL, 'y': NULL}
5 | {'x': 1, 'y': [u]}
6 | {'x': 3, 'y': [u]}
6 | {'x': 3, 'y': [w]}
7 | {'x': 1, 'y': [u]}

--- query
SELECT k, x, y FROM t, unnest(l) AS a(x), unnest(w) AS b(y)
===
INTEGER | INTEGER | VARCHAR
1 | 1 | a
1 | 1 | b
1 | 1 | b
1 | 2 | a
1 | 2 | b
1 | 2 | b
1 | 3 | a
1 | 3 | b
1 | 3 | b
4 | 5 | ""
4 | 5 | NULL
4 | 5 | é, 'q' r
4 | NULL | ""
4 | NULL | NULL
4 | NULL | é, 'q' r
5 | 1 | b
5 | 2 | b
5 | 3 | b
6 | 1 | a
6 | 1 | c
6 | 3 | a
6 | 3 | c
7 | 5 | b
7 | NULL | b

--- query
SELECT k, e.x, e.y, i FROM t LEFT JOIN unnest(r) WITH ORDINALITY AS u(e, i) ON true
===
INTEGER | INTEGER | VARCHAR[] | BIGINT
1 | 1 | [u, v] | 1
1 | 2 | [] | 2
2 | NULL | NULL | NULL
3 | NULL | NULL | NULL
4 | 7 | [NULL, a text that is longer than the sixteen bytes of a vector] | 3
4 | NULL | NULL | 1
4 | NULL | NULL | 2
5 | 1 | [u] | 1
6 | 3 | [u] | 2
6 | 3 | [w] | 1
7 | 1 | [u] | 1

--- query
SELECT k, x FROM t LEFT JOIN unnest(l) AS u(x) ON x > 2
=== duckdb
SELECT k, x FROM t LEFT JOIN (SELECT k AS j, unnest(l) AS x FROM t) ON j = k AND x > 2
===
INTEGER | INTEGER
1 | 3
2 | NULL
3 | NULL
4 | 5
5 | 3
6 | 3
7 | 5

--- query
SELECT t.k, x, u.s.a FROM t JOIN unnest(l) AS a(x) ON x > 1 JOIN t u ON u.l[1] = x
===
INTEGER | INTEGER | INTEGER
1 | 3 | 1
1 | 3 | 1
1 | 3 | 1
5 | 3 | 1
5 | 3 | 1
5 | 3 | 1
6 | 3 | 1
6 | 3 | 1
6 | 3 | 1

--- query
SELECT y, count(*), sum(e.x) FROM t, unnest(r) AS a(e), unnest(e.y) AS b(y) GROUP BY y
===
VARCHAR | BIGINT | HUGEINT
NULL | 1 | 7
a text that is longer than the sixteen bytes of a vector | 1 | 7
u | 4 | 6
v | 1 | 1
w | 1 | 3

--- query
SELECT k, x FROM t, unnest(list_filter(l, lambda v: v > 1) || [k]) AS u(x)
===
INTEGER | INTEGER
1 | 1
1 | 2
1 | 3
2 | 2
4 | 4
4 | 5
5 | 2
5 | 3
5 | 5
6 | 3
6 | 6
7 | 5
7 | 7

--- query
SELECT k, (SELECT sum(x) FROM unnest(l) AS u(x)), EXISTS (FROM unnest(w) AS u(x) WHERE x = 'a'), k IN (SELECT unnest(l)) FROM t
===
INTEGER | HUGEINT | BOOLEAN | BOOLEAN
1 | 6 | true | true
2 | NULL | false | false
3 | NULL | false | false
4 | 5 | false | NULL
5 | 6 | false | false
6 | 4 | true | false
7 | 5 | false | NULL

--- query
SELECT k, x FROM t, LATERAL (SELECT unnest(l) AS x ORDER BY x LIMIT 1)
===
INTEGER | INTEGER
1 | 1
4 | 5
5 | 1
6 | 1
7 | 5

--- query
SELECT x FROM unnest((SELECT list(k) FROM t)) AS u(x)
===
INTEGER
1
2
3
4
5
6
7

--- query
SELECT count(*) FROM t, unnest(r)
===
BIGINT
9

--- query
SELECT k, e.key FROM t, unnest(map_entries(m)) AS u(e)
===
INTEGER | VARCHAR
1 | p
1 | q
4 | p
5 | z
6 | p
6 | q
7 | z

# A condition that can fail sees only the rows that have an element.
--- query
SELECT x FROM (VALUES ('1', [1]), ('x', [])) v(n, l), unnest(l) AS u(x) WHERE n::INTEGER + x = 2
===
INTEGER
1

--- query
SELECT k, unnest(l), unnest(w), unnest(l) + 1 FROM t
===
INTEGER | INTEGER | VARCHAR | INTEGER
1 | 1 | a | 2
1 | 2 | b | 3
1 | 3 | b | 4
4 | 5 | é, 'q' r | 6
4 | NULL | "" | NULL
4 | NULL | NULL | NULL
5 | 1 | NULL | 2
5 | 2 | NULL | 3
5 | 3 | b | 4
6 | 1 | c | 2
6 | 3 | a | 4
7 | 5 | NULL | 6
7 | NULL | b | NULL

--- query
SELECT k, unnest(r).x, unnest(l) FROM t
===
INTEGER | INTEGER | INTEGER
1 | 1 | 3
1 | 2 | 1
1 | NULL | 2
4 | 7 | NULL
4 | NULL | 5
4 | NULL | NULL
5 | 1 | 3
5 | NULL | 1
5 | NULL | 2
6 | 3 | 1
6 | 3 | 3
7 | 1 | NULL
7 | NULL | 5

--- query
SELECT k, unnest(unnest(r).y) FROM t
=== duckdb
SELECT k, y FROM t, unnest(r) AS a(e), unnest(e.y) AS b(y)
===
INTEGER | VARCHAR
1 | u
1 | v
4 | NULL
4 | a text that is longer than the sixteen bytes of a vector
5 | u
6 | u
6 | w
7 | u

--- query named
SELECT k, unnest(s) FROM t
===
k INTEGER | a INTEGER | b STRUCT(c VARCHAR, d DOUBLE)
1 | 1 | {'c': one, 'd': 0.5}
2 | NULL | NULL
3 | NULL | NULL
4 | 4 | {'c': NULL, 'd': nan}
5 | 1 | {'c': one, 'd': 0.5}
6 | 1 | {'c': on, 'd': -1.0}
7 | 4 | {'c': NULL, 'd': nan}

--- query named
SELECT unnest(s, recursive := true), unnest(r, max_depth := 2) FROM t
===
a INTEGER | c VARCHAR | d DOUBLE | x INTEGER | y VARCHAR[]
1 | on | -1.0 | 3 | [u]
1 | on | -1.0 | 3 | [w]
1 | one | 0.5 | 1 | [u, v]
1 | one | 0.5 | 1 | [u]
1 | one | 0.5 | 2 | []
4 | NULL | nan | 1 | [u]
4 | NULL | nan | 7 | [NULL, a text that is longer than the sixteen bytes of a vector]
4 | NULL | nan | NULL | NULL
4 | NULL | nan | NULL | NULL

--- query
SELECT unnest([[1, 2], NULL, [3]], recursive := true)
===
INTEGER
1
2
3

--- query
SELECT unnest(NULL)
===
INTEGER

--- query
SELECT s.a, unnest(list(k)) FROM t GROUP BY s.a
===
INTEGER | INTEGER
1 | 1
1 | 5
1 | 6
4 | 4
4 | 7
NULL | 2
NULL | 3

--- query
SELECT DISTINCT unnest(w) FROM t
===
VARCHAR
""
NULL
a
b
c
é, 'q' r

--- query ordered
SELECT k, unnest(l) AS x FROM t ORDER BY x DESC, k LIMIT 5
===
INTEGER | INTEGER
4 | 5
7 | 5
1 | 3
5 | 3
6 | 3

--- query ordered
SELECT unnest(w) FROM (FROM t ORDER BY k DESC)
===
VARCHAR
b
a
c
b
NULL
é, 'q' r
""
b
a
b

--- query
SELECT count(*), sum(x), sum(y) FROM (SELECT range(100) AS l FROM range(3)), unnest(l) a(x), unnest(l[:9]) b(y)
===
BIGINT | HUGEINT | HUGEINT
2700 | 133650 | 10800

--- statement
CREATE TABLE long AS SELECT range(70) AS l FROM range(2)

--- query
SELECT count(*), sum(x * y), sum(t.k) FROM long, unnest(l) a(x), unnest(l) b(y), t WHERE t.s.a = y % 5
===
BIGINT | HUGEINT | HUGEINT
9800 | 11732070 | 45080

# Dremio's FLATTEN, and BigQuery's way to name an element.
--- query
SELECT k, flatten(l), flatten([l, [k]]) FROM t
=== duckdb
SELECT k, unnest(l), flatten([l, [k]]) FROM t
===
INTEGER | INTEGER | INTEGER[]
1 | 1 | [3, 1, 2, 1]
1 | 2 | [3, 1, 2, 1]
1 | 3 | [3, 1, 2, 1]
4 | 5 | [NULL, 5, 4]
4 | NULL | [NULL, 5, 4]
5 | 1 | [3, 1, 2, 5]
5 | 2 | [3, 1, 2, 5]
5 | 3 | [3, 1, 2, 5]
6 | 1 | [3, 1, 6]
6 | 3 | [3, 1, 6]
7 | 5 | [NULL, 5, 7]
7 | NULL | [NULL, 5, 7]

--- query
SELECT k, e.x FROM t, UNNEST(r) AS e
=== duckdb
SELECT k, e.x FROM t, UNNEST(r) AS u(e)
===
INTEGER | INTEGER
1 | 1
1 | 2
4 | 7
4 | NULL
4 | NULL
5 | 1
6 | 3
6 | 3
7 | 1

--- query
SELECT k, y FROM t, UNNEST(r.y) AS u(y)
=== duckdb
SELECT k, y FROM t, unnest(r) AS a(e), unnest(e.y) AS b(y)
===
INTEGER | VARCHAR
1 | u
1 | v
4 | NULL
4 | a text that is longer than the sixteen bytes of a vector
5 | u
6 | u
6 | w
7 | u

--- query
SELECT k, flatten(r.x) FROM t
=== duckdb
SELECT k, unnest(r).x FROM t
===
INTEGER | INTEGER
1 | 1
1 | 2
4 | 7
4 | NULL
4 | NULL
5 | 1
6 | 3
6 | 3
7 | 1

--- error FROM clause
SELECT k FROM t WHERE unnest(l) = 1

--- error FROM clause
SELECT sum(unnest(l)) FROM t

--- error takes a list
SELECT unnest(k) FROM t
