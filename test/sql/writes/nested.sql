--- statement
CREATE TABLE t (k INTEGER PRIMARY KEY, l INTEGER[] DEFAULT [0], s STRUCT(a VARCHAR, b STRUCT(c DOUBLE[])[]), m MAP(VARCHAR, DATE));
INSERT INTO t VALUES
  (1, [1, NULL], {a: 'x', b: [{c: [1.5]}, NULL, {c: []}, {c: NULL}]}, MAP {'d': DATE '2020-01-02', 'e': NULL}),
  (2, [], {a: NULL, b: NULL}, MAP {}), (3, NULL, NULL, NULL), (4, [NULL], {a: '', b: []}, NULL);
INSERT INTO t (k) VALUES (5)

--- query
FROM t
===
INTEGER | INTEGER[] | STRUCT(a VARCHAR, b STRUCT(c DOUBLE[])[]) | MAP(VARCHAR, DATE)
1 | [1, NULL] | {'a': x, 'b': [{'c': [1.5]}, NULL, {'c': []}, {'c': NULL}]} | {d=2020-01-02, e=NULL}
2 | [] | {'a': NULL, 'b': NULL} | {}
3 | NULL | NULL | NULL
4 | [NULL] | {'a': '', 'b': []} | NULL
5 | [0] | NULL | NULL

--- statement
UPDATE t SET l = [k, k], s = {a: s.a || '!', b: s.b} WHERE k IN (1, 3);
DELETE FROM t WHERE l = [];
INSERT OR REPLACE INTO t VALUES (4, [4], NULL, MAP {'z': NULL});
INSERT INTO t SELECT k + 10, l, s, m FROM t

--- query
FROM t
===
INTEGER | INTEGER[] | STRUCT(a VARCHAR, b STRUCT(c DOUBLE[])[]) | MAP(VARCHAR, DATE)
1 | [1, 1] | {'a': x!, 'b': [{'c': [1.5]}, NULL, {'c': []}, {'c': NULL}]} | {d=2020-01-02, e=NULL}
11 | [1, 1] | {'a': x!, 'b': [{'c': [1.5]}, NULL, {'c': []}, {'c': NULL}]} | {d=2020-01-02, e=NULL}
13 | [3, 3] | {'a': NULL, 'b': NULL} | NULL
14 | [4] | NULL | {z=NULL}
15 | [0] | NULL | NULL
3 | [3, 3] | {'a': NULL, 'b': NULL} | NULL
4 | [4] | NULL | {z=NULL}
5 | [0] | NULL | NULL

--- statement
ALTER TABLE t ADD COLUMN late STRUCT(x INTEGER[]);
ALTER TABLE t ADD COLUMN filled VARCHAR[] DEFAULT ['a', NULL];
ALTER TABLE t ALTER l TYPE VARCHAR[];
ALTER TABLE t RENAME COLUMN s TO doc;
ALTER TABLE t DROP COLUMN m;
INSERT INTO t (k, late) VALUES (20, {x: [1]})

--- query
SELECT *, late.x, len(late.x), doc.b[1].c FROM t
===
INTEGER | VARCHAR[] | STRUCT(a VARCHAR, b STRUCT(c DOUBLE[])[]) | STRUCT(x INTEGER[]) | VARCHAR[] | INTEGER[] | BIGINT | DOUBLE[]
1 | [1, 1] | {'a': x!, 'b': [{'c': [1.5]}, NULL, {'c': []}, {'c': NULL}]} | NULL | [a, NULL] | NULL | NULL | [1.5]
11 | [1, 1] | {'a': x!, 'b': [{'c': [1.5]}, NULL, {'c': []}, {'c': NULL}]} | NULL | [a, NULL] | NULL | NULL | [1.5]
13 | [3, 3] | {'a': NULL, 'b': NULL} | NULL | [a, NULL] | NULL | NULL | NULL
14 | [4] | NULL | NULL | [a, NULL] | NULL | NULL | NULL
15 | [0] | NULL | NULL | [a, NULL] | NULL | NULL | NULL
20 | [0] | NULL | {'x': [1]} | [a, NULL] | [1] | 1 | NULL
3 | [3, 3] | {'a': NULL, 'b': NULL} | NULL | [a, NULL] | NULL | NULL | NULL
4 | [4] | NULL | NULL | [a, NULL] | NULL | NULL | NULL
5 | [0] | NULL | NULL | [a, NULL] | NULL | NULL | NULL

--- statement
CREATE TABLE keyed (l INTEGER[] NOT NULL); INSERT INTO keyed VALUES ([NULL]), ([])

--- error NULL
INSERT INTO keyed VALUES (NULL)

# Nested values print as in DuckDB, with quotes only where text could be misread.
--- query
SELECT ['a', '', 'a b', ' a', 'null', NULL, 'a,b', 'it''s', 'a\b', 'a\,b', 'x:y', '{', 'é']::VARCHAR,
  {'it''s': TIMESTAMP '2020-01-01 01:02:03', n: [INTERVAL 1 DAY]}::VARCHAR, row(1, 'a=')::VARCHAR, MAP {[1]: 'x)'}::VARCHAR
===
VARCHAR | VARCHAR | VARCHAR | VARCHAR
[a, '', a b, ' a', 'null', NULL, 'a,b', 'it\'s', a\b, 'a\\,b', 'x:y', '{', é] | {'it\'s': '2020-01-01 01:02:03', 'n': [1 day]} | (1, 'a=') | {[1]='x)'}
