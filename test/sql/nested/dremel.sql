# Dremel's SQL, on the paper's two records and a third without any repeated field.
--- statement
CREATE TABLE t (
  DocId BIGINT,
  Links STRUCT(Backward BIGINT[], Forward BIGINT[]),
  Name STRUCT(Language STRUCT(Code VARCHAR, Country VARCHAR)[], Url VARCHAR)[]
);
INSERT INTO t VALUES
  (10, {Backward: [], Forward: [20, 40, 60]}, [
    {Language: [{Code: 'en-us', Country: 'us'}, {Code: 'en', Country: NULL}], Url: 'http://A'},
    {Language: [], Url: 'http://B'},
    {Language: [{Code: 'en-gb', Country: 'gb'}], Url: NULL}]),
  (20, {Backward: [10, 30], Forward: [80]}, [{Language: NULL, Url: 'http://C'}]),
  (30, NULL, NULL)

# Figure 6.
--- query named
SELECT DocId AS Id, COUNT(Name.Language.Code) WITHIN Name AS Cnt, Name.Url + ',' + Name.Language.Code AS Str FROM t WHERE REGEXP(Name.Url, '^http') AND DocId < 20
=== duckdb
SELECT 10::BIGINT AS Id, [{Cnt: 2::BIGINT, Language: [{Str: 'http://A,en-us'}, {Str: 'http://A,en'}]}, {Cnt: 0, Language: []}] AS Name
===
Id BIGINT | Name STRUCT(Cnt BIGINT, Language STRUCT(Str VARCHAR)[])[]
10 | [{'Cnt': 2, 'Language': [{'Str': 'http://A,en-us'}, {'Str': 'http://A,en'}]}, {'Cnt': 0, 'Language': []}]

# An expression lands at the level of its most repeated input.
--- query
SELECT DocId, Name.Language.Country FROM t
=== duckdb
SELECT DocId, [{Language: [{Country: l.Country} FOR l IN coalesce(n.Language, [])]} FOR n IN coalesce(Name, [])] FROM t
===
BIGINT | STRUCT(Language STRUCT(Country VARCHAR)[])[]
10 | [{'Language': [{'Country': us}, {'Country': NULL}]}, {'Language': []}, {'Language': [{'Country': gb}]}]
20 | [{'Language': []}]
30 | []

--- query
SELECT upper(t.Name.Url) AS u, DocId, len(Name.Language) + DocId AS n FROM t
=== duckdb
SELECT [{u: upper(n.Url), n: len(n.Language) + DocId} FOR n IN coalesce(Name, [])], DocId FROM t
===
STRUCT(u VARCHAR, n BIGINT)[] | BIGINT
[] | 30
[{'u': 'HTTP://A', 'n': 12}, {'u': 'HTTP://B', 'n': 10}, {'u': NULL, 'n': 11}] | 10
[{'u': 'HTTP://C', 'n': NULL}] | 20

--- query
SELECT Name.* FROM t
=== duckdb
SELECT coalesce(Name, []) FROM t
===
STRUCT(Language STRUCT(Code VARCHAR, Country VARCHAR)[], Url VARCHAR)[]
[]
[{'Language': NULL, 'Url': 'http://C'}]
[{'Language': [{'Code': en-us, 'Country': us}, {'Code': en, 'Country': NULL}], 'Url': 'http://A'}, {'Language': [], 'Url': 'http://B'}, {'Language': [{'Code': en-gb, 'Country': gb}], 'Url': NULL}]

--- query
SELECT Links.Forward + DocId AS f, Name.Url, Links.Backward FROM t
=== duckdb
SELECT [x + DocId FOR x IN coalesce(Links.Forward, [])], [{Url: n.Url} FOR n IN coalesce(Name, [])], Links.Backward FROM t
===
BIGINT[] | STRUCT(Url VARCHAR)[] | BIGINT[]
[100] | [{'Url': 'http://C'}] | [10, 30]
[30, 50, 70] | [{'Url': 'http://A'}, {'Url': 'http://B'}, {'Url': NULL}] | []
[] | [] | NULL

--- query
SELECT p.q.r.x, p.q.z FROM (VALUES ({q: [{r: {x: 1, y: 2}, z: 3}, {r: NULL, z: 4}]}), (NULL)) v(p)
=== duckdb
VALUES ({q: [{r: {x: 1}, z: 3}, {r: NULL, z: 4}]}), (NULL)
===
STRUCT(q STRUCT(r STRUCT(x INTEGER), z INTEGER)[])
NULL
{'q': [{'r': {'x': 1}, 'z': 3}, {'r': NULL, 'z': 4}]}

--- query
SELECT g.x FROM (SELECT [[{x: 1, y: 2}], []] AS g)
=== duckdb
SELECT [[{x: 1}], []]
===
STRUCT(x INTEGER)[][]
[[{'x': 1}], []]

--- query
SELECT DocId, Name[1].u FROM (SELECT DocId, lower(Name.Url) AS u FROM t)
=== duckdb
SELECT DocId, lower(Name[1].Url) FROM t
===
BIGINT | VARCHAR
10 | http://a
20 | http://c
30 | NULL

# WITHIN.
--- query
SELECT DocId, SUM(Links.Forward) WITHIN RECORD, COUNT(Name.Language.Country) WITHIN RECORD, COUNT(Name) WITHIN RECORD, MAX(Name.Url) WITHIN RECORD, AVG(Links.Backward) WITHIN RECORD FROM t
=== duckdb
VALUES (10::BIGINT, 120::HUGEINT, 2::BIGINT, 3::BIGINT, 'http://B', NULL::DOUBLE), (20, 80, 0, 1, 'http://C', 20), (30, NULL, 0, 0, NULL, NULL)
===
BIGINT | HUGEINT | BIGINT | BIGINT | VARCHAR | DOUBLE
10 | 120 | 2 | 3 | http://B | NULL
20 | 80 | 0 | 1 | http://C | 20.0
30 | NULL | 0 | 0 | NULL | NULL

--- query
SELECT string_agg(Name.Language.Code, '+') WITHIN RECORD, COUNT(DISTINCT left(Name.Language.Code, 2)) WITHIN RECORD, SUM(Links.Forward * 2) FILTER (WHERE Links.Forward > 20) WITHIN RECORD, COUNT(DocId) WITHIN RECORD FROM t
=== duckdb
VALUES ('en-us+en+en-gb', 1::BIGINT, 200::HUGEINT, 1::BIGINT), (NULL, 0, 160, 1), (NULL, 0, NULL, 1)
===
VARCHAR | BIGINT | HUGEINT | BIGINT
NULL | 0 | 160 | 1
NULL | 0 | NULL | 1
en-us+en+en-gb | 1 | 200 | 1

--- query
SELECT Name.Url, MIN(Name.Language.Code) WITHIN Name AS least FROM t WHERE DocId = 10
=== duckdb
SELECT [{Url: 'http://A', least: 'en'}, {Url: 'http://B', least: NULL}, {Url: NULL, least: 'en-gb'}]
===
STRUCT(Url VARCHAR, least VARCHAR)[]
[{'Url': 'http://A', 'least': en}, {'Url': 'http://B', 'least': NULL}, {'Url': NULL, 'least': en-gb}]

--- query
SELECT COUNT(c > 1), SUM(c) FROM (SELECT COUNT(Name.Url) WITHIN RECORD AS c FROM t)
=== duckdb
SELECT 3::BIGINT, 3::HUGEINT
===
BIGINT | HUGEINT
3 | 3

--- query
SELECT MAX(COUNT(Name.Language.Code) WITHIN Name), SUM(SUM(Links.Forward) WITHIN Links) FROM t
=== duckdb
SELECT 2::BIGINT, 200::HUGEINT
===
BIGINT | HUGEINT
2 | 200

--- query
SELECT DocId FROM t WHERE SUM(Links.Forward) WITHIN RECORD > 100
=== duckdb
SELECT 10::BIGINT
===
BIGINT
10

# WHERE prunes branches, and drops what is left without any.
--- query
SELECT DocId, Name, Links FROM t WHERE Name.Language.Country = 'gb'
=== duckdb
SELECT DocId, Name[3:], Links FROM t WHERE DocId = 10
===
BIGINT | STRUCT(Language STRUCT(Code VARCHAR, Country VARCHAR)[], Url VARCHAR)[] | STRUCT(Backward BIGINT[], Forward BIGINT[])
10 | [{'Language': [{'Code': en-gb, 'Country': gb}], 'Url': NULL}] | {'Backward': [], 'Forward': [20, 40, 60]}

--- query
SELECT Links, len(Name) FROM t WHERE Links.Forward > 30 AND Name.Url LIKE '%A'
=== duckdb
SELECT {Backward: []::BIGINT[], Forward: [40, 60]::BIGINT[]}, 1::BIGINT
===
STRUCT(Backward BIGINT[], Forward BIGINT[]) | BIGINT
{'Backward': [], 'Forward': [40, 60]} | 1

--- query
SELECT DocId, COUNT(Name) WITHIN RECORD FROM t WHERE Name.Language.Code IS NULL
=== duckdb
VALUES (10::BIGINT, 1::BIGINT), (20, 1), (30, 0)
===
BIGINT | BIGINT
10 | 1
20 | 1
30 | 0

--- query
SELECT Name.Language.Code FROM t WHERE Name.Language.Country IS NULL AND Name.Language.Code = 'en' OR Name.Url CONTAINS 'C'
=== duckdb
VALUES ([{Language: [{Code: 'en'}]}]), ([{Language: []}])
===
STRUCT(Language STRUCT(Code VARCHAR)[])[]
[{'Language': []}]
[{'Language': [{'Code': en}]}]

--- query
SELECT tags FROM (VALUES (['a', 'b']), (['c'])) v(tags) WHERE tags = 'b'
=== duckdb
SELECT ['b']
===
VARCHAR[]
[b]

--- query
SELECT Links.Forward FROM t WHERE Links.Forward IN (20, 80) AND DocId IN (SELECT DocId FROM t)
=== duckdb
VALUES ([20::BIGINT]), ([80])
===
BIGINT[]
[20]
[80]

# Across records, each aggregate follows its own path.
--- query
SELECT COUNT(Name.Url), SUM(Links.Backward), AVG(Links.Forward), COUNT(*), COUNT(Links.Forward), COUNT(Name.Language), MIN(Name.Language.Code) FROM t
=== duckdb
SELECT 3::BIGINT, 40::HUGEINT, 50::DOUBLE, 3::BIGINT, 2::BIGINT, 3::BIGINT, 'en'
===
BIGINT | HUGEINT | DOUBLE | BIGINT | BIGINT | BIGINT | VARCHAR
3 | 40 | 50.0 | 3 | 2 | 3 | en

--- query
SELECT COUNT(DISTINCT left(Name.Url, 4)), median(len(Name.Url)), var_pop(Links.Backward) FROM t
=== duckdb
SELECT 1::BIGINT, 8::DOUBLE, 100::DOUBLE
===
BIGINT | DOUBLE | DOUBLE
1 | 8.0 | 100.0

--- query
SELECT COUNT(Name.Url), COUNT(DISTINCT Name.Url), SUM(Links.Forward) FROM t WHERE DocId > 99
=== duckdb
SELECT 0::BIGINT, 0::BIGINT, NULL::HUGEINT
===
BIGINT | BIGINT | HUGEINT
0 | 0 | NULL

--- query
SELECT string_agg(Name.Language.Code, '+' ORDER BY Name.Language.Code DESC), list(Name.Language.Country ORDER BY Name.Language.Code), COUNT(*), SUM(DocId), SUM(Links.Forward), COUNT(DISTINCT Name.Url) FROM t
=== duckdb
SELECT 'en-us+en-gb+en', [NULL, 'gb', 'us'], 3::BIGINT, 60::HUGEINT, 200::HUGEINT, 3::BIGINT
===
VARCHAR | VARCHAR[] | BIGINT | HUGEINT | HUGEINT | BIGINT
en-us+en-gb+en | [NULL, gb, us] | 3 | 60 | 200 | 3

--- query
SELECT Name.Url, COUNT(DISTINCT Name.Language.Code), COUNT(*) FROM t GROUP BY ALL
=== duckdb
VALUES ('http://A', 2::BIGINT, 1::BIGINT), ('http://B', 0, 1), ('http://C', 0, 1), (NULL, 1, 2)
===
VARCHAR | BIGINT | BIGINT
NULL | 1 | 2
http://A | 2 | 1
http://B | 0 | 1
http://C | 0 | 1

--- query
SELECT DocId > 10, COUNT(Name.Url) FROM t GROUP BY 1
=== duckdb
VALUES (false, 2::BIGINT), (true, 1)
===
BOOLEAN | BIGINT
false | 2
true | 1

--- query
SELECT Name.Url, COUNT(Name.Language.Code), COUNT(*), SUM(DocId) FROM t GROUP BY Name.Url
=== duckdb
VALUES ('http://A', 2::BIGINT, 1::BIGINT, 10::HUGEINT), ('http://B', 0, 1, 10), ('http://C', 0, 1, 20), (NULL, 1, 2, 40)
===
VARCHAR | BIGINT | BIGINT | HUGEINT
NULL | 1 | 2 | 40
http://A | 2 | 1 | 10
http://B | 0 | 1 | 10
http://C | 0 | 1 | 20

--- query
SELECT Name.Language.Code, COUNT(Name.Language.Country) FROM t WHERE Name.Language.Code <> 'en-gb' GROUP BY ALL
=== duckdb
VALUES ('en-us', 1::BIGINT), ('en', 0)
===
VARCHAR | BIGINT
en | 0
en-us | 1

--- query
SELECT DISTINCT Name.Language.Country FROM t
=== duckdb
VALUES ('us'), ('gb'), (NULL)
===
VARCHAR
NULL
gb
us

--- query ordered
SELECT DocId, Name.Url FROM t ORDER BY Name.Url DESC LIMIT 2
=== duckdb
VALUES (20::BIGINT, 'http://C'), (10, 'http://B')
===
BIGINT | VARCHAR
20 | http://C
10 | http://B

--- query ordered
SELECT Name.Url, DocId FROM t WHERE DocId > 10 ORDER BY -DocId
=== duckdb
VALUES ([], 30::BIGINT), ([{Url: 'http://C'}], 20)
===
STRUCT(Url VARCHAR)[] | BIGINT
[] | 30
[{'Url': 'http://C'}] | 20

# OMIT keeps a record whole, also where its condition is NULL.
--- query
SELECT DocId, Links.Forward FROM t OMIT RECORD IF SUM(Links.Forward) < 100
=== duckdb
SELECT DocId, Links.Forward FROM t WHERE DocId <> 20
===
BIGINT | BIGINT[]
10 | [20, 40, 60]
30 | NULL

--- query
SELECT DocId FROM t AS d OMIT RECORD IF SOME(d.Name.Language.Country = 'gb') OR COUNT(Name) = 0
=== duckdb
SELECT 20::BIGINT
===
BIGINT
20

--- query
SELECT DocId FROM t OMIT RECORD IF EVERY(Links.Forward > 30) WHERE DocId < 30
=== duckdb
SELECT 10::BIGINT
===
BIGINT
10

# TOP.
--- query ordered
SELECT TOP(left(Name.Url, 4), 1), COUNT(*) FROM t
=== duckdb
SELECT 'http', 3::BIGINT
===
VARCHAR | BIGINT
http | 3

--- query ordered
SELECT TOP(Links.Forward, 3) AS f, COUNT(*) AS n FROM t ORDER BY f DESC LIMIT 2
=== duckdb
VALUES (60::BIGINT, 1::BIGINT), (40, 1)
===
BIGINT | BIGINT
60 | 1
40 | 1

--- error "Name" and "Links.Forward" repeat independently.*UNNEST\(Links.Forward\)|"Links.Forward" and "Name" repeat independently.*UNNEST\(Name\)
SELECT Name.Url || (Links.Forward + 1) FROM t

--- error repeat independently
SELECT DocId FROM t WHERE Links.Forward + 0 > Links.Backward + 0

--- error does not lie within "Name"
SELECT SUM(Links.Forward) WITHIN Name FROM t

--- error one answer for each record
SELECT DocId FROM t OMIT RECORD IF Name.Url = 'x'

--- error subquery cannot use the repeated field
SELECT DocId FROM t WHERE (Name.Url, DocId) IN (SELECT 'x', 1)

--- error cannot go through a list here
SELECT 1 FROM t a JOIN t b ON a.Name.Url = 'x'

--- error cannot go through a list here
SELECT (SELECT Name.Url) FROM t

--- error GROUP BY
SELECT Name.Url, COUNT(*) FROM t

--- error only to an aggregate
SELECT upper(Name.Url) WITHIN RECORD FROM t

--- error takes no GROUP BY
SELECT TOP(DocId, 1), COUNT(*) FROM t GROUP BY DocId

# A write finds records by their branches, and prunes none.
--- statement own
UPDATE t SET Name = Name, DocId = 11 WHERE Name.Url = 'http://B'

--- query own
SELECT DocId, len(Name) FROM t WHERE DocId < 20
===
BIGINT | BIGINT
11 | 3
