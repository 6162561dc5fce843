--- statement
CREATE TABLE events (id INTEGER, body JSON);
INSERT INTO events VALUES
  (1, '{"user": {"name": "Åsa", "id": 9007199254740993}, "tags": ["a", "b"], "n": 2}'),
  (2, '{"user": {"name": "Bo"}, "tags": [], "n": 10}'),
  (3, '{"user": null, "n": null}'),
  (4, NULL)

--- query
SELECT id, body -> 'user' -> 'id', body -> 'user' ->> 'name', body ->> '$.tags[#-1]', body.user.name, (body -> 'tags')[0] FROM events
===
INTEGER | VARCHAR | VARCHAR | VARCHAR | VARCHAR | VARCHAR
1 | 9007199254740993 | Åsa | b | "\"Åsa\"" | "\"a\""
2 | NULL | Bo | NULL | "\"Bo\"" | NULL
3 | NULL | NULL | NULL | NULL | NULL
4 | NULL | NULL | NULL | NULL | NULL

--- query
SELECT sum((body ->> 'n')::INTEGER), max((body -> '$.user.id')::BIGINT) FROM events
===
HUGEINT | BIGINT
12 | 9007199254740993

--- query
SELECT id FROM events WHERE (body -> 'n') = 10 OR (body ->> '$.user.name') = 'Åsa'
===
INTEGER
1
2

--- query
SELECT json_type(body, 'user') AS kind, count(*) FROM events GROUP BY kind
===
VARCHAR | BIGINT
"NULL" | 1
NULL | 1
OBJECT | 2

--- query
SELECT id, unnest(body ->> '$.tags[*]') FROM events
===
INTEGER | VARCHAR
1 | a
1 | b

--- query
SELECT id, unnest(from_json(body, '{"user": {"name": "VARCHAR"}, "n": "DECIMAL(4,1)"}')) FROM events
===
INTEGER | STRUCT(name VARCHAR) | DECIMAL(4,1)
1 | {'name': Åsa} | 2.0
2 | {'name': Bo} | 10.0
3 | NULL | NULL
4 | NULL | NULL

--- query
SELECT id, to_json(events), (body -> 'tags')::VARCHAR[], body::VARCHAR || '' FROM events
===
INTEGER | VARCHAR | VARCHAR[] | VARCHAR
1 | {"id":1,"body":{"user":{"name":"Åsa","id":9007199254740993},"tags":["a","b"],"n":2}} | [a, b] | {"user": {"name": "Åsa", "id": 9007199254740993}, "tags": ["a", "b"], "n": 2}
2 | {"id":2,"body":{"user":{"name":"Bo"},"tags":[],"n":10}} | [] | {"user": {"name": "Bo"}, "tags": [], "n": 10}
3 | {"id":3,"body":{"user":null,"n":null}} | NULL | {"user": null, "n": null}
4 | {"id":4,"body":null} | NULL | NULL

--- query
SELECT json_group_array(body -> 'n'), json_group_object(id, body ->> 'n') FROM (FROM events WHERE id = 2)
===
VARCHAR | VARCHAR
[10] | {"2":"10"}

--- query
SELECT {a: [1, NULL], m: MAP {1: DATE '2024-01-02'}}::JSON, [{a: '1'}]::STRUCT(a JSON)[], json_extract({a: 1}, 'a')
===
VARCHAR | STRUCT(a VARCHAR)[] | VARCHAR
{"a":[1,null],"m":{"1":"2024-01-02"}} | [{'a': 1}] | 1

--- query
SELECT json_array(), json_object(), map(), list_concat(NULL::INT[], [1]), [1] || [2.5], concat(NULL, NULL)
===
VARCHAR | VARCHAR | MAP(INTEGER, INTEGER) | INTEGER[] | DECIMAL(11,1)[] | VARCHAR
[] | {} | {} | [1] | [1.0, 2.5] | ""

--- query
SELECT struct_concat({a: id}, {b: 'x'}), struct_keys({a: id, b: 2}), struct_values({a: id, b: 2})::VARCHAR FROM events
===
STRUCT(a INTEGER, b VARCHAR) | VARCHAR[] | VARCHAR
{'a': 1, 'b': x} | [a, b] | (1, 2)
{'a': 2, 'b': x} | [a, b] | (2, 2)
{'a': 3, 'b': x} | [a, b] | (3, 2)
{'a': 4, 'b': x} | [a, b] | (4, 2)

--- query
SELECT id, list_zip([id], ['a', 'b'], true)::VARCHAR, list_resize([id], 3, 0), list_prepend(0.5, [id]) FROM events
===
INTEGER | VARCHAR | INTEGER[] | DECIMAL(11,1)[]
1 | [(1, a)] | [1, 0, 0] | [0.5, 1.0]
2 | [(2, a)] | [2, 0, 0] | [0.5, 2.0]
3 | [(3, a)] | [3, 0, 0] | [0.5, 3.0]
4 | [(4, a)] | [4, 0, 0] | [0.5, 4.0]

--- query named
SELECT events.id AS event, e.* FROM events, json_each(body) e
===
event INTEGER | key VARCHAR | value VARCHAR | type VARCHAR | atom VARCHAR | id UBIGINT | parent UBIGINT | fullkey VARCHAR | path VARCHAR
1 | n | 2 | UBIGINT | 2 | 12 | NULL | $.n | $
1 | tags | ["a","b"] | ARRAY | NULL | 8 | NULL | $.tags | $
1 | user | {"name":"Åsa","id":9007199254740993} | OBJECT | NULL | 2 | NULL | $.user | $
2 | n | 10 | UBIGINT | 10 | 8 | NULL | $.n | $
2 | tags | [] | ARRAY | NULL | 6 | NULL | $.tags | $
2 | user | {"name":"Bo"} | OBJECT | NULL | 2 | NULL | $.user | $
3 | n | null | "NULL" | NULL | 4 | NULL | $.n | $
3 | user | null | "NULL" | NULL | 2 | NULL | $.user | $

--- query
SELECT events.id, t.* FROM events, json_tree(body, '$.user') t
===
INTEGER | VARCHAR | VARCHAR | VARCHAR | VARCHAR | UBIGINT | UBIGINT | VARCHAR | VARCHAR
1 | NULL | {"name":"Åsa","id":9007199254740993} | OBJECT | NULL | 2 | NULL | $.user | $.user
1 | id | 9007199254740993 | UBIGINT | 9007199254740993 | 6 | 2 | $.user.id | $.user
1 | name | "\"Åsa\"" | VARCHAR | "\"Åsa\"" | 4 | 2 | $.user.name | $.user
2 | NULL | {"name":"Bo"} | OBJECT | NULL | 2 | NULL | $.user | $.user
2 | name | "\"Bo\"" | VARCHAR | "\"Bo\"" | 4 | 2 | $.user.name | $.user
3 | NULL | null | "NULL" | NULL | 2 | NULL | $.user | $.user

--- query
SELECT key, value, fullkey, parent FROM json_tree('[1, {"a": [null]}]')
===
VARCHAR | VARCHAR | VARCHAR | UBIGINT
0 | 1 | $[0] | 0
0 | null | $[1].a[0] | 4
1 | {"a":[null]} | $[1] | 0
NULL | [1,{"a":[null]}] | $ | NULL
a | [null] | $[1].a | 2

--- error malformed JSON at position 7
INSERT INTO events VALUES (5, '{"a": x}')

--- error path.*not valid from position 4
SELECT body -> '$.a[' FROM events

--- error has the key "n"
SELECT '{"a": 1, "n": 2}'::JSON::STRUCT(a INTEGER)

--- error 1 repeats
SELECT map([id, 1], ['a', 'b']) FROM events

--- error own more than 16,777,216 elements
SELECT range(id * 1000000000::BIGINT) FROM events

--- error own 500 levels
SELECT json_valid(repeat('[', 100000))
