# Making nested values, looking into them, casting and comparing them.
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

--- query
SELECT * FROM t
===
INTEGER | INTEGER[] | VARCHAR[] | STRUCT(a INTEGER, b STRUCT(c VARCHAR, d DOUBLE)) | MAP(VARCHAR, BIGINT) | STRUCT(x INTEGER, y VARCHAR[])[]
1 | [3, 1, 2] | [b, a, b] | {'a': 1, 'b': {'c': one, 'd': 0.5}} | {p=1, q=2} | [{'x': 1, 'y': [u, v]}, {'x': 2, 'y': []}]
2 | [] | [] | {'a': NULL, 'b': NULL} | {} | []
3 | NULL | NULL | NULL | NULL | NULL
4 | [NULL, 5] | [NULL, 'é, \'q\' r', ''] | {'a': 4, 'b': {'c': NULL, 'd': nan}} | {p=NULL} | [NULL, {'x': NULL, 'y': NULL}, {'x': 7, 'y': [NULL, a text that is longer than the sixteen bytes of a vector]}]
5 | [3, 1, 2] | [b] | {'a': 1, 'b': {'c': one, 'd': 0.5}} | {z=9} | [{'x': 1, 'y': [u]}]
6 | [3, 1] | [a, c] | {'a': 1, 'b': {'c': on, 'd': -1.0}} | {q=3, p=4} | [{'x': 3, 'y': [w]}, {'x': 3, 'y': [u]}]
7 | [NULL, 5] | [b] | {'a': 4, 'b': {'c': NULL, 'd': nan}} | {z=9} | [{'x': 1, 'y': [u]}]

--- query named
SELECT [1, 2], {a: 1, 'b c': 2}, MAP {'a': 1}, struct_pack(k), s.a, t.s.b.c, s['a'], (s).a, l[1], l[2:], l[:-:2], [k]::BIGINT[] FROM t WHERE k = 1
===
main.list_value(1, 2) INTEGER[] | main.struct_pack(a := 1, "b c" := 2) STRUCT(a INTEGER, "b c" INTEGER) | main."map"(main.list_value('a'), main.list_value(1)) MAP(VARCHAR, INTEGER) | struct_pack(k) STRUCT(k INTEGER) | a INTEGER | c VARCHAR | s['a'] INTEGER | (s).a INTEGER | l[1] INTEGER | l[2:] INTEGER[] | l[:-:2] INTEGER[] | CAST(main.list_value(k) AS BIGINT[]) BIGINT[]
[1, 2] | {'a': 1, 'b c': 2} | {a=1} | {'k': 1} | 1 | one | 1 | 1 | 3 | [1, 2] | [3, 2] | [1]

--- query
SELECT [], [NULL], [[], [1], NULL], [1, 2.5], [1, '2'], [{a: 1}, {b: 'x'}], {a: NULL}, ARRAY['a', 'b',]
===
INTEGER[] | INTEGER[] | INTEGER[][] | DECIMAL(11,1)[] | INTEGER[] | STRUCT(a INTEGER, b VARCHAR)[] | STRUCT(a INTEGER) | VARCHAR[]
[] | [NULL] | [[], [1], NULL] | [1.0, 2.5] | [1, 2] | [{'a': 1, 'b': NULL}, {'a': NULL, 'b': x}] | {'a': NULL} | [a, b]

--- query
SELECT [k, NULL, k + 1], {k: k, l: l, t: s.b.c}, [l, NULL, [k]], [s], MAP {k: w}, struct_insert({a: k}, b := l) FROM t
===
INTEGER[] | STRUCT(k INTEGER, l INTEGER[], t VARCHAR) | INTEGER[][] | STRUCT(a INTEGER, b STRUCT(c VARCHAR, d DOUBLE))[] | MAP(INTEGER, VARCHAR[]) | STRUCT(a INTEGER, b INTEGER[])
[1, NULL, 2] | {'k': 1, 'l': [3, 1, 2], 't': one} | [[3, 1, 2], NULL, [1]] | [{'a': 1, 'b': {'c': one, 'd': 0.5}}] | {1=[b, a, b]} | {'a': 1, 'b': [3, 1, 2]}
[2, NULL, 3] | {'k': 2, 'l': [], 't': NULL} | [[], NULL, [2]] | [{'a': NULL, 'b': NULL}] | {2=[]} | {'a': 2, 'b': []}
[3, NULL, 4] | {'k': 3, 'l': NULL, 't': NULL} | [NULL, NULL, [3]] | [NULL] | {3=NULL} | {'a': 3, 'b': NULL}
[4, NULL, 5] | {'k': 4, 'l': [NULL, 5], 't': NULL} | [[NULL, 5], NULL, [4]] | [{'a': 4, 'b': {'c': NULL, 'd': nan}}] | {4=[NULL, 'é, \'q\' r', '']} | {'a': 4, 'b': [NULL, 5]}
[5, NULL, 6] | {'k': 5, 'l': [3, 1, 2], 't': one} | [[3, 1, 2], NULL, [5]] | [{'a': 1, 'b': {'c': one, 'd': 0.5}}] | {5=[b]} | {'a': 5, 'b': [3, 1, 2]}
[6, NULL, 7] | {'k': 6, 'l': [3, 1], 't': on} | [[3, 1], NULL, [6]] | [{'a': 1, 'b': {'c': on, 'd': -1.0}}] | {6=[a, c]} | {'a': 6, 'b': [3, 1]}
[7, NULL, 8] | {'k': 7, 'l': [NULL, 5], 't': NULL} | [[NULL, 5], NULL, [7]] | [{'a': 4, 'b': {'c': NULL, 'd': nan}}] | {7=[b]} | {'a': 7, 'b': [NULL, 5]}

--- query
SELECT [1::HUGEINT << 100], [1.5::DECIMAL(30, 2)], [DATE '2024-02-29'], [INTERVAL 3 DAY], ['\x00'::BLOB], [true, NULL], [k::TINYINT], [TIMESTAMP '2020-01-01 10:00'], [k::UBIGINT] FROM t WHERE k < 3
===
HUGEINT[] | DECIMAL(30,2)[] | DATE[] | INTERVAL[] | BLOB[] | BOOLEAN[] | TINYINT[] | TIMESTAMP[] | UBIGINT[]
[1267650600228229401496703205376] | [1.50] | [2024-02-29] | [3 days] | [\x00] | [true, NULL] | [1] | ['2020-01-01 10:00:00'] | [1]
[1267650600228229401496703205376] | [1.50] | [2024-02-29] | [3 days] | [\x00] | [true, NULL] | [2] | ['2020-01-01 10:00:00'] | [2]

--- query
SELECT {b: -1.5, c: [-k * 0.5], d: [-1::DECIMAL(19, 0)], e: [4000000000::UINTEGER], f: [TIME '23:00']} FROM t WHERE k = 1
===
STRUCT(b DECIMAL(2,1), c DECIMAL(12,1)[], d DECIMAL(19,0)[], e UINTEGER[], f TIME[])
{'b': -1.5, 'c': [-0.5], 'd': [-1], 'e': [4000000000], 'f': ['23:00:00']}

# A column without the field does not hide a table of its name.
--- query
SELECT (SELECT count(*) FROM t u WHERE u.k < k.k AND s.a = k.s.a) FROM t k
===
BIGINT
0
0
0
0
1
1
2

--- query
SELECT (k, w)[2], row(k)[1], (k, l)::VARCHAR FROM t
===
VARCHAR[] | INTEGER | VARCHAR
NULL | 3 | (3, NULL)
[NULL, 'é, \'q\' r', ''] | 4 | (4, [NULL, 5])
[] | 2 | (2, [])
[a, c] | 6 | (6, [3, 1])
[b, a, b] | 1 | (1, [3, 1, 2])
[b] | 5 | (5, [3, 1, 2])
[b] | 7 | (7, [NULL, 5])

--- query
SELECT k, s.a, s.b.c, s.b.d, s.b IS NULL, s IS NULL, r[1].y[2], r[-1].x, r[9].y, r[2] FROM t
===
INTEGER | INTEGER | VARCHAR | DOUBLE | BOOLEAN | BOOLEAN | VARCHAR | INTEGER | VARCHAR[] | STRUCT(x INTEGER, y VARCHAR[])
1 | 1 | one | 0.5 | false | false | v | 2 | NULL | {'x': 2, 'y': []}
2 | NULL | NULL | NULL | true | false | NULL | NULL | NULL | NULL
3 | NULL | NULL | NULL | true | true | NULL | NULL | NULL | NULL
4 | 4 | NULL | nan | false | false | NULL | 7 | NULL | {'x': NULL, 'y': NULL}
5 | 1 | one | 0.5 | false | false | NULL | 1 | NULL | NULL
6 | 1 | on | -1.0 | false | false | NULL | 3 | NULL | {'x': 3, 'y': [u]}
7 | 4 | NULL | nan | false | false | NULL | 1 | NULL | NULL

--- query
SELECT k FROM t WHERE s.a > 1 AND s.b.c IS NULL OR s.a IS NULL
===
INTEGER
2
3
4
7

--- query
SELECT k, s FROM t WHERE s.a = 1 AND s.b.c LIKE 'on_' AND s.b.d < s.a
===
INTEGER | STRUCT(a INTEGER, b STRUCT(c VARCHAR, d DOUBLE))
1 | {'a': 1, 'b': {'c': one, 'd': 0.5}}
5 | {'a': 1, 'b': {'c': one, 'd': 0.5}}

--- query
SELECT k FROM t WHERE s.b.d > 1e300
===
INTEGER
4
7

--- query
SELECT k FROM t WHERE s.b.c IS NULL AND s.b IS NOT NULL
===
INTEGER
4
7

--- query
SELECT l || [k], w || w FROM t
===
INTEGER[] | VARCHAR[]
NULL | NULL
[2] | []
[3, 1, 2, 1] | [b, a, b, b, a, b]
[3, 1, 2, 5] | [b, b]
[3, 1, 6] | [a, c, a, c]
[NULL, 5, 4] | [NULL, 'é, \'q\' r', '', NULL, 'é, \'q\' r', '']
[NULL, 5, 7] | [b, b]

--- query
SELECT k, l[0], l[1], l[-1], l[4], l[-4], l[k], l[NULL], l[9223372036854775807], len(l), array_length(w), length(r) FROM t
===
INTEGER | INTEGER | INTEGER | INTEGER | INTEGER | INTEGER | INTEGER | INTEGER | INTEGER | BIGINT | BIGINT | BIGINT
1 | NULL | 3 | 2 | NULL | NULL | 3 | NULL | NULL | 3 | 3 | 2
2 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | 0 | 0 | 0
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
4 | NULL | NULL | 5 | NULL | NULL | NULL | NULL | NULL | 2 | 3 | 3
5 | NULL | 3 | 2 | NULL | NULL | NULL | NULL | NULL | 3 | 1 | 1
6 | NULL | 3 | 1 | NULL | NULL | NULL | NULL | NULL | 2 | 2 | 2
7 | NULL | NULL | 5 | NULL | NULL | NULL | NULL | NULL | 2 | 1 | 1

--- query
SELECT k, l[2:], l[:2], l[0:1], l[-2:-1], l[3:1], l[-9:9], l[k:], l[NULL:2], w[2:3], r[2:][1], l[1:3:2], l[3:1:-1], l[:-:-2], l[:0] FROM t
===
INTEGER | INTEGER[] | INTEGER[] | INTEGER[] | INTEGER[] | INTEGER[] | INTEGER[] | INTEGER[] | INTEGER[] | VARCHAR[] | STRUCT(x INTEGER, y VARCHAR[]) | INTEGER[] | INTEGER[] | INTEGER[] | INTEGER[]
1 | [1, 2] | [3, 1] | [3] | [1, 2] | [] | [3, 1, 2] | [3, 1, 2] | NULL | [a, b] | {'x': 2, 'y': []} | [3, 2] | [2, 1, 3] | [2, 3] | []
2 | [] | [] | [] | [] | [] | [] | [] | NULL | [] | NULL | [] | [] | [] | []
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
4 | [5] | [NULL, 5] | [NULL] | [NULL, 5] | [] | [NULL, 5] | [] | NULL | ['é, \'q\' r', ''] | {'x': NULL, 'y': NULL} | [NULL] | [5, NULL] | [5] | []
5 | [1, 2] | [3, 1] | [3] | [1, 2] | [] | [3, 1, 2] | [] | NULL | [] | NULL | [3, 2] | [2, 1, 3] | [2, 3] | []
6 | [1] | [3, 1] | [3] | [3, 1] | [] | [3, 1] | [] | NULL | [c] | {'x': 3, 'y': [u]} | [3] | [1, 3] | [1] | []
7 | [5] | [NULL, 5] | [NULL] | [NULL, 5] | [] | [NULL, 5] | [] | NULL | [] | NULL | [NULL] | [5, NULL] | [5] | []

--- query
SELECT k, m['p'], m.q, m[w[1]], cardinality(m), map_keys(m), map_values(m), map_entries(m), map_contains(m, 'p'), contains(m, 'z') FROM t
===
INTEGER | BIGINT | BIGINT | BIGINT | UBIGINT | VARCHAR[] | BIGINT[] | STRUCT(key VARCHAR, value BIGINT)[] | BOOLEAN | BOOLEAN
1 | 1 | 2 | NULL | 2 | [p, q] | [1, 2] | [{'key': p, 'value': 1}, {'key': q, 'value': 2}] | true | false
2 | NULL | NULL | NULL | 0 | [] | [] | [] | false | false
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
4 | NULL | NULL | NULL | 1 | [p] | [NULL] | [{'key': p, 'value': NULL}] | true | false
5 | NULL | NULL | NULL | 1 | [z] | [9] | [{'key': z, 'value': 9}] | false | true
6 | 4 | 3 | NULL | 2 | [q, p] | [3, 4] | [{'key': q, 'value': 3}, {'key': p, 'value': 4}] | true | false
7 | NULL | NULL | NULL | 1 | [z] | [9] | [{'key': z, 'value': 9}] | false | true

--- query named
SELECT s.*, k FROM t
===
a INTEGER | b STRUCT(c VARCHAR, d DOUBLE) | k INTEGER
1 | {'c': on, 'd': -1.0} | 6
1 | {'c': one, 'd': 0.5} | 1
1 | {'c': one, 'd': 0.5} | 5
4 | {'c': NULL, 'd': nan} | 4
4 | {'c': NULL, 'd': nan} | 7
NULL | NULL | 2
NULL | NULL | 3

--- query named
SELECT s.* EXCLUDE (a) FROM t
===
b STRUCT(c VARCHAR, d DOUBLE)
NULL
NULL
{'c': NULL, 'd': nan}
{'c': NULL, 'd': nan}
{'c': on, 'd': -1.0}
{'c': one, 'd': 0.5}
{'c': one, 'd': 0.5}

--- query
SELECT u FROM (SELECT k, l FROM t) u
===
STRUCT(k INTEGER, l INTEGER[])
{'k': 1, 'l': [3, 1, 2]}
{'k': 2, 'l': []}
{'k': 3, 'l': NULL}
{'k': 4, 'l': [NULL, 5]}
{'k': 5, 'l': [3, 1, 2]}
{'k': 6, 'l': [3, 1]}
{'k': 7, 'l': [NULL, 5]}

--- query named
SELECT COLUMNS(c -> c < 'm'), COLUMNS(lambda c: c = 'w') FROM t
===
k INTEGER | l INTEGER[] | w VARCHAR[]
1 | [3, 1, 2] | [b, a, b]
2 | [] | []
3 | NULL | NULL
4 | [NULL, 5] | [NULL, 'é, \'q\' r', '']
5 | [3, 1, 2] | [b]
6 | [3, 1] | [a, c]
7 | [NULL, 5] | [b]

--- query
SELECT {a: k} AS made, made.a + 1 FROM t
=== duckdb
SELECT {a: k}, k + 1 FROM t
===
STRUCT(a INTEGER) | INTEGER
{'a': 1} | 2
{'a': 2} | 3
{'a': 3} | 4
{'a': 4} | 5
{'a': 5} | 6
{'a': 6} | 7
{'a': 7} | 8

--- query
SELECT k, list_contains(l, 5), 3 IN l, 'b' NOT IN w, list_has(l, NULL), k = ANY (l), k > ALL (l), k <> ALL (l), 2.5 < ANY (l), list_contains(r, {x: 2, y: []}) FROM t
===
INTEGER | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
1 | false | true | false | NULL | true | false | false | true | true
2 | false | false | true | NULL | false | true | true | false | false
3 | NULL | NULL | NULL | NULL | false | true | true | false | NULL
4 | true | false | true | NULL | NULL | false | NULL | true | false
5 | false | true | false | NULL | false | true | true | true | false
6 | false | true | true | NULL | false | true | true | true | false
7 | true | false | false | NULL | NULL | NULL | NULL | true | false

--- query
SELECT k, CASE WHEN k < 3 THEN l ELSE [k] END, coalesce(l, [0])[1], (CASE WHEN k > 3 THEN s END).b.c, nullif(l, []) FROM t
===
INTEGER | INTEGER[] | INTEGER | VARCHAR | INTEGER[]
1 | [3, 1, 2] | 3 | NULL | [3, 1, 2]
2 | [] | NULL | NULL | NULL
3 | [3] | 0 | NULL | NULL
4 | [4] | NULL | NULL | [NULL, 5]
5 | [5] | 3 | one | [3, 1, 2]
6 | [6] | 3 | on | [3, 1]
7 | [7] | NULL | NULL | [NULL, 5]

# Lambdas.
--- query
SELECT k, list_transform(l, x -> x + k), list_transform(w, lambda x, i: x || i), list_filter(l, (x, i) -> x > i), l.list_filter(x -> x IS NULL), apply(r, lambda e: e.y[1]) FROM t
===
INTEGER | INTEGER[] | VARCHAR[] | INTEGER[] | INTEGER[] | VARCHAR[]
1 | [4, 2, 3] | [b1, a2, b3] | [3] | [] | [u, NULL]
2 | [] | [] | [] | [] | []
3 | NULL | NULL | NULL | NULL | NULL
4 | [NULL, 9] | [NULL, 'é, \'q\' r2', 3] | [5] | [NULL] | [NULL, NULL, NULL]
5 | [8, 6, 7] | [b1] | [3] | [] | [u]
6 | [9, 7] | [a1, c2] | [3] | [] | [w, u]
7 | [NULL, 12] | [b1] | [5] | [NULL] | [u]

--- query
SELECT k, list_transform(r, lambda e: list_transform(e.y, lambda y: {x: e.x, y: upper(y), k: k})) FROM t
===
INTEGER | STRUCT(x INTEGER, y VARCHAR, k INTEGER)[][]
1 | [[{'x': 1, 'y': U, 'k': 1}, {'x': 1, 'y': V, 'k': 1}], []]
2 | []
3 | NULL
4 | [NULL, NULL, [{'x': 7, 'y': NULL, 'k': 4}, {'x': 7, 'y': A TEXT THAT IS LONGER THAN THE SIXTEEN BYTES OF A VECTOR, 'k': 4}]]
5 | [[{'x': 1, 'y': U, 'k': 5}]]
6 | [[{'x': 3, 'y': W, 'k': 6}], [{'x': 3, 'y': U, 'k': 6}]]
7 | [[{'x': 1, 'y': U, 'k': 7}]]

--- query
SELECT list_transform(l, lambda x: list_transform(l, lambda x: x * 2)[1] + x), list_transform(l, lambda k: k + t.k) FROM t
===
INTEGER[] | INTEGER[]
NULL | NULL
[9, 7, 8] | [4, 2, 3]
[9, 7, 8] | [8, 6, 7]
[9, 7] | [9, 7]
[NULL, NULL] | [NULL, 12]
[NULL, NULL] | [NULL, 9]
[] | []

--- query
SELECT v[1] + v[2], len(v), list_transform(v, lambda x: v[1] - x) FROM (SELECT list_transform(l, lambda x: x * k) AS v FROM t)
===
INTEGER | BIGINT | INTEGER[]
20 | 3 | [0, 10, 5]
24 | 2 | [0, 12]
4 | 3 | [0, 2, 1]
NULL | 0 | []
NULL | 2 | [NULL, NULL]
NULL | 2 | [NULL, NULL]
NULL | NULL | NULL

--- query
SELECT [x * 2 FOR x IN l], [x || i FOR x, i IN w IF x <> 'a'], [e.x FOR e IN r IF len(e.y) > 0] FROM t
===
INTEGER[] | VARCHAR[] | INTEGER[]
NULL | NULL | NULL
[6, 2, 4] | [b1, b3] | [1]
[6, 2, 4] | [b1] | [1]
[6, 2] | [c2] | [3, 3]
[NULL, 10] | ['é, \'q\' r2', 3] | [7]
[NULL, 10] | [b1] | [1]
[] | [] | []

--- query
SELECT list_reduce(l, lambda a, x: a * 10 + x), list_reduce(w, (a, x, i) -> a || i || x), list_reduce(l, lambda a, x: a + x, 0.5) FROM t WHERE k <> 2
===
INTEGER | VARCHAR | DECIMAL(11,1)
31 | a2c | 4.5
312 | b | 6.5
312 | b2a3b | 6.5
NULL | NULL | NULL
NULL | NULL | NULL
NULL | b | NULL

--- query
SELECT list_reduce(l, lambda a, x, i: a + i, 100) FROM t
===
INTEGER
100
103
103
103
106
106
NULL

--- query
SELECT list_transform(l, x -> x + 1), count(*) FROM t GROUP BY list_transform(l, x -> x + 1)
===
INTEGER[] | BIGINT
NULL | 1
[4, 2, 3] | 2
[4, 2] | 1
[NULL, 6] | 2
[] | 1

--- query
SELECT list_transform([1, 2], x -> x + sum(k)), list_transform(NULL, x -> x) IS NULL FROM t
===
HUGEINT[] | BOOLEAN
[29, 30] | true

--- query
SELECT bool_and(v[1] = v[1]), bool_and(v[1] <> v[2]) FROM (SELECT list_transform([1, 2], x -> random()) AS v FROM t)
===
BOOLEAN | BOOLEAN
true | true

--- query
SELECT k, list_sum(l), list_min(w), list_max(l), list_avg(l), list_count(l), list_median(l), list_first(w), list_last(l), list_aggregate(w, 'string_agg', '-'), list_max(r) FROM t
===
INTEGER | HUGEINT | VARCHAR | INTEGER | DOUBLE | BIGINT | DOUBLE | VARCHAR | INTEGER | VARCHAR | STRUCT(x INTEGER, y VARCHAR[])
1 | 6 | a | 3 | 2.0 | 3 | 2.0 | b | 2 | b-a-b | {'x': 2, 'y': []}
2 | NULL | NULL | NULL | NULL | 0 | NULL | NULL | NULL | NULL | NULL
3 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
4 | 5 | "" | 5 | 5.0 | 1 | 5.0 | NULL | 5 | é, 'q' r- | {'x': NULL, 'y': NULL}
5 | 6 | b | 3 | 2.0 | 3 | 2.0 | b | 2 | b | {'x': 1, 'y': [u]}
6 | 4 | a | 3 | 2.0 | 2 | 2.0 | a | 1 | a-c | {'x': 3, 'y': [w]}
7 | 5 | b | 5 | 5.0 | 1 | 5.0 | b | 5 | b | {'x': 1, 'y': [u]}

--- error empty list
SELECT list_reduce(l, (a, x) -> a + x) FROM t

--- error lambda
SELECT list_transform(l, x -> (SELECT x)) FROM t

# Comparing, grouping, sorting and joining.
--- query
SELECT a.k, b.k, a.l = b.l, a.l < b.l, a.w >= b.w, a.s = b.s, a.s < b.s, a.r > b.r, a.m IS DISTINCT FROM b.m FROM t a, t b WHERE a.k IN (1, 2, 4)
===
INTEGER | INTEGER | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
1 | 1 | true | false | true | true | false | false | false
1 | 2 | false | false | true | false | true | true | true
1 | 3 | NULL | NULL | NULL | NULL | NULL | NULL | true
1 | 4 | false | true | false | false | true | false | true
1 | 5 | true | false | true | true | false | true | true
1 | 6 | false | false | true | false | false | false | true
1 | 7 | false | true | true | false | true | true | true
2 | 1 | false | true | false | false | false | false | true
2 | 2 | true | false | true | true | false | false | false
2 | 3 | NULL | NULL | NULL | NULL | NULL | NULL | true
2 | 4 | false | true | false | false | false | false | true
2 | 5 | false | true | false | false | false | false | true
2 | 6 | false | true | false | false | false | false | true
2 | 7 | false | true | false | false | false | false | true
4 | 1 | false | false | true | false | false | true | true
4 | 2 | false | false | true | false | true | true | true
4 | 3 | NULL | NULL | NULL | NULL | NULL | NULL | true
4 | 4 | true | false | true | true | false | false | false
4 | 5 | false | false | true | false | false | true | true
4 | 6 | false | false | true | false | false | true | true
4 | 7 | true | false | true | true | false | true | true

--- query
SELECT l, count(*) FROM t GROUP BY l
===
INTEGER[] | BIGINT
NULL | 1
[3, 1, 2] | 2
[3, 1] | 1
[NULL, 5] | 2
[] | 1

--- query
SELECT s, r, count(*) FROM t GROUP BY ALL
===
STRUCT(a INTEGER, b STRUCT(c VARCHAR, d DOUBLE)) | STRUCT(x INTEGER, y VARCHAR[])[] | BIGINT
NULL | NULL | 1
{'a': 1, 'b': {'c': on, 'd': -1.0}} | [{'x': 3, 'y': [w]}, {'x': 3, 'y': [u]}] | 1
{'a': 1, 'b': {'c': one, 'd': 0.5}} | [{'x': 1, 'y': [u, v]}, {'x': 2, 'y': []}] | 1
{'a': 1, 'b': {'c': one, 'd': 0.5}} | [{'x': 1, 'y': [u]}] | 1
{'a': 4, 'b': {'c': NULL, 'd': nan}} | [NULL, {'x': NULL, 'y': NULL}, {'x': 7, 'y': [NULL, a text that is longer than the sixteen bytes of a vector]}] | 1
{'a': 4, 'b': {'c': NULL, 'd': nan}} | [{'x': 1, 'y': [u]}] | 1
{'a': NULL, 'b': NULL} | [] | 1

--- query
SELECT count(DISTINCT l), count(DISTINCT s), count(DISTINCT m), count(s), min(l), max(w), max(s), arg_max(r, k), mode(w) FROM t
===
BIGINT | BIGINT | BIGINT | BIGINT | INTEGER[] | VARCHAR[] | STRUCT(a INTEGER, b STRUCT(c VARCHAR, d DOUBLE)) | STRUCT(x INTEGER, y VARCHAR[])[] | VARCHAR[]
4 | 4 | 5 | 6 | [] | [NULL, 'é, \'q\' r', ''] | {'a': NULL, 'b': NULL} | [{'x': 1, 'y': [u]}] | [b]

--- query ordered
SELECT k FROM t ORDER BY l, k
===
INTEGER
2
6
1
5
4
7
3

--- query ordered
SELECT k, s FROM t ORDER BY s DESC, k LIMIT 4
===
INTEGER | STRUCT(a INTEGER, b STRUCT(c VARCHAR, d DOUBLE))
2 | {'a': NULL, 'b': NULL}
4 | {'a': 4, 'b': {'c': NULL, 'd': nan}}
7 | {'a': 4, 'b': {'c': NULL, 'd': nan}}
1 | {'a': 1, 'b': {'c': one, 'd': 0.5}}

--- query
SELECT a.k, b.k, b.r[1].y FROM t a JOIN t b ON a.s = b.s
===
INTEGER | INTEGER | VARCHAR[]
1 | 1 | [u, v]
1 | 5 | [u]
2 | 2 | NULL
4 | 4 | NULL
4 | 7 | [u]
5 | 1 | [u, v]
5 | 5 | [u]
6 | 6 | [w]
7 | 4 | NULL
7 | 7 | [u]

--- query
SELECT a.k, b.s.b.c, len(b.l), b.r FROM t a LEFT JOIN t b ON a.k = b.k + 3
===
INTEGER | VARCHAR | BIGINT | STRUCT(x INTEGER, y VARCHAR[])[]
1 | NULL | NULL | NULL
2 | NULL | NULL | NULL
3 | NULL | NULL | NULL
4 | one | 3 | [{'x': 1, 'y': [u, v]}, {'x': 2, 'y': []}]
5 | NULL | 0 | []
6 | NULL | NULL | NULL
7 | NULL | 2 | [NULL, {'x': NULL, 'y': NULL}, {'x': 7, 'y': [NULL, a text that is longer than the sixteen bytes of a vector]}]

--- query
SELECT count(*) FROM (SELECT DISTINCT v FROM (VALUES ([0.0::DOUBLE]), ([-0.0::DOUBLE]), (['nan'::DOUBLE]), ([-('nan'::DOUBLE)])) v(v))
===
BIGINT
2

--- query
SELECT count(DISTINCT v), [-(0::DOUBLE)]::VARCHAR FROM (VALUES ({i: INTERVAL 1 MONTH}), ({i: INTERVAL 30 DAY})) v(v)
===
BIGINT | VARCHAR
1 | [-0.0]

--- query
SELECT k FROM t WHERE l = [3, 1, 2] AND l = list_transform(l, x -> x) AND w IN (['b'], ['c']) AND s.b = ('one', 0.5)
===
INTEGER
5

--- query
SELECT k, l IN (SELECT l FROM t WHERE k > 5), (SELECT max(u.s.a) FROM t u WHERE u.l = t.l) FROM t
===
INTEGER | BOOLEAN | INTEGER
1 | false | 1
2 | false | NULL
3 | NULL | NULL
4 | true | 4
5 | false | 1
6 | true | 1
7 | true | 4

--- query
SELECT l FROM t UNION SELECT [k::BIGINT] FROM t EXCEPT SELECT [1]
===
BIGINT[]
NULL
[2]
[3, 1, 2]
[3, 1]
[3]
[4]
[5]
[6]
[7]
[NULL, 5]
[]

--- query
SELECT k, lag(l) OVER (ORDER BY k), count(*) OVER (PARTITION BY w), list(s.a) OVER (ORDER BY k ROWS 1 PRECEDING) FROM t
===
INTEGER | INTEGER[] | BIGINT | INTEGER[]
1 | NULL | 1 | [1]
2 | [3, 1, 2] | 1 | [1, NULL]
3 | [] | 1 | [NULL, NULL]
4 | NULL | 1 | [NULL, 4]
5 | [NULL, 5] | 2 | [4, 1]
6 | [3, 1, 2] | 1 | [1, 1]
7 | [3, 1] | 2 | [1, 4]

--- query
SELECT s.a, list(k ORDER BY k DESC), array_agg(l ORDER BY k), list(DISTINCT s.b.c ORDER BY s.b.c), list(k) FILTER (k > 9) FROM t GROUP BY s.a
===
INTEGER | INTEGER[] | INTEGER[][] | VARCHAR[] | INTEGER[]
1 | [6, 5, 1] | [[3, 1, 2], [3, 1, 2], [3, 1]] | [on, one] | NULL
4 | [7, 4] | [[NULL, 5], [NULL, 5]] | [NULL] | NULL
NULL | [3, 2] | [[], NULL] | [NULL] | NULL

--- query
SELECT k, ARRAY(SELECT u.k FROM t u WHERE u.k < t.k ORDER BY -u.k), ARRAY(SELECT 1 WHERE false) FROM t
===
INTEGER | INTEGER[] | INTEGER[]
1 | [] | []
2 | [1] | []
3 | [2, 1] | []
4 | [3, 2, 1] | []
5 | [4, 3, 2, 1] | []
6 | [5, 4, 3, 2, 1] | []
7 | [6, 5, 4, 3, 2, 1] | []

--- query
WITH c AS MATERIALIZED (SELECT k, s, r FROM t) SELECT a.s.a, b.s.b.d, b.r[1].x FROM c a JOIN c b USING (k)
===
INTEGER | DOUBLE | INTEGER
1 | -1.0 | 3
1 | 0.5 | 1
1 | 0.5 | 1
4 | nan | 1
4 | nan | NULL
NULL | NULL | NULL
NULL | NULL | NULL

--- query
SELECT v.b.c FROM (SELECT s AS v FROM t UNION ALL SELECT s FROM t WHERE s.a = 4)
===
VARCHAR
NULL
NULL
NULL
NULL
NULL
NULL
on
one
one

--- query
WITH RECURSIVE p(path) AS (SELECT [1] UNION ALL SELECT path || [len(path)::INTEGER + 1] FROM p WHERE len(path) < 4) FROM p
===
INTEGER[]
[1, 2, 3, 4]
[1, 2, 3]
[1, 2]
[1]

# Casts.
--- query
SELECT l::VARCHAR[], l::DOUBLE[], s::STRUCT(b STRUCT(d VARCHAR), z DATE), m::MAP(VARCHAR, DOUBLE), TRY_CAST(w AS INTEGER[]), (k, 'x')::STRUCT(a BIGINT, b TEXT) FROM t
===
VARCHAR[] | DOUBLE[] | STRUCT(b STRUCT(d VARCHAR), z DATE) | MAP(VARCHAR, DOUBLE) | INTEGER[] | STRUCT(a BIGINT, b VARCHAR)
NULL | NULL | NULL | NULL | NULL | {'a': 3, 'b': x}
[3, 1, 2] | [3.0, 1.0, 2.0] | {'b': {'d': 0.5}, 'z': NULL} | {p=1.0, q=2.0} | [NULL, NULL, NULL] | {'a': 1, 'b': x}
[3, 1, 2] | [3.0, 1.0, 2.0] | {'b': {'d': 0.5}, 'z': NULL} | {z=9.0} | [NULL] | {'a': 5, 'b': x}
[3, 1] | [3.0, 1.0] | {'b': {'d': -1.0}, 'z': NULL} | {q=3.0, p=4.0} | [NULL, NULL] | {'a': 6, 'b': x}
[NULL, 5] | [NULL, 5.0] | {'b': {'d': nan}, 'z': NULL} | {p=NULL} | [NULL, NULL, NULL] | {'a': 4, 'b': x}
[NULL, 5] | [NULL, 5.0] | {'b': {'d': nan}, 'z': NULL} | {z=9.0} | [NULL] | {'a': 7, 'b': x}
[] | [] | {'b': NULL, 'z': NULL} | {} | [] | {'a': 2, 'b': x}

--- query
SELECT w::VARCHAR, s::VARCHAR, m::VARCHAR, r::VARCHAR, w::VARCHAR::VARCHAR[] = w, r::VARCHAR::STRUCT(x INTEGER, y VARCHAR[])[] = r FROM t
===
VARCHAR | VARCHAR | VARCHAR | VARCHAR | BOOLEAN | BOOLEAN
NULL | NULL | NULL | NULL | NULL | NULL
[NULL, 'é, \'q\' r', ''] | {'a': 4, 'b': {'c': NULL, 'd': nan}} | {p=NULL} | [NULL, {'x': NULL, 'y': NULL}, {'x': 7, 'y': [NULL, a text that is longer than the sixteen bytes of a vector]}] | true | true
[] | {'a': NULL, 'b': NULL} | {} | [] | true | true
[a, c] | {'a': 1, 'b': {'c': on, 'd': -1.0}} | {q=3, p=4} | [{'x': 3, 'y': [w]}, {'x': 3, 'y': [u]}] | true | true
[b, a, b] | {'a': 1, 'b': {'c': one, 'd': 0.5}} | {p=1, q=2} | [{'x': 1, 'y': [u, v]}, {'x': 2, 'y': []}] | true | true
[b] | {'a': 1, 'b': {'c': one, 'd': 0.5}} | {z=9} | [{'x': 1, 'y': [u]}] | true | true
[b] | {'a': 4, 'b': {'c': NULL, 'd': nan}} | {z=9} | [{'x': 1, 'y': [u]}] | true | true

--- query
SELECT ' [1, NULL , 3] '::INTEGER[], '[[1], []]'::INTEGER[][], '{a: 1, ''b'': [x, "y, z"]}'::STRUCT(a INTEGER, b TEXT[], c DATE), '{a=1, b=2}'::MAP(TEXT, INTEGER), TRY_CAST('[1, x]' AS INTEGER[]), TRY_CAST('[1' AS INTEGER[])
===
INTEGER[] | INTEGER[][] | STRUCT(a INTEGER, b VARCHAR[], c DATE) | MAP(VARCHAR, INTEGER) | INTEGER[] | INTEGER[]
[1, NULL, 3] | [[1], []] | {'a': 1, 'b': [x, 'y, z'], 'c': NULL} | {a=1, b=2} | [1, NULL] | NULL

--- error convert
SELECT w::INTEGER[] FROM t

--- error convert
SELECT '[1'::INTEGER[]

--- error fields do not match
SELECT s::STRUCT(z INTEGER) FROM t

--- error no cast
SELECT k::INTEGER[] FROM t

--- error no field named "cc".*Did you mean
SELECT s.b.cc FROM t

--- error two fields
SELECT {a: 1, A: 2}

--- error has no field
SELECT k.a FROM t

--- error Cannot mix
SELECT [k, l] FROM t

# Writes.
--- statement
UPDATE t SET l = l[2:], s = {a: s.a + 1, b: s.b} WHERE len(l) > 2; DELETE FROM t WHERE r[1].x = 3

--- query
SELECT * FROM t
===
INTEGER | INTEGER[] | VARCHAR[] | STRUCT(a INTEGER, b STRUCT(c VARCHAR, d DOUBLE)) | MAP(VARCHAR, BIGINT) | STRUCT(x INTEGER, y VARCHAR[])[]
1 | [1, 2] | [b, a, b] | {'a': 2, 'b': {'c': one, 'd': 0.5}} | {p=1, q=2} | [{'x': 1, 'y': [u, v]}, {'x': 2, 'y': []}]
2 | [] | [] | {'a': NULL, 'b': NULL} | {} | []
3 | NULL | NULL | NULL | NULL | NULL
4 | [NULL, 5] | [NULL, 'é, \'q\' r', ''] | {'a': 4, 'b': {'c': NULL, 'd': nan}} | {p=NULL} | [NULL, {'x': NULL, 'y': NULL}, {'x': 7, 'y': [NULL, a text that is longer than the sixteen bytes of a vector]}]
5 | [1, 2] | [b] | {'a': 2, 'b': {'c': one, 'd': 0.5}} | {z=9} | [{'x': 1, 'y': [u]}]
7 | [NULL, 5] | [b] | {'a': 4, 'b': {'c': NULL, 'd': nan}} | {z=9} | [{'x': 1, 'y': [u]}]
