--- statement
CREATE TABLE s (t VARCHAR);
INSERT INTO s VALUES ('Hello, World'), (''), (NULL), ('héllo, wörld 😀'), ('a,b,,c'), ('a much longer text, which spans vectors: é')

--- query
SELECT length(t), upper(t), substring(t, 2, 4), right(t, 3), t[-2:], split_part(t, ',', -1), replace(t, 'l', 'LL'), strpos(t, 'é') FROM s
===
BIGINT | VARCHAR | VARCHAR | VARCHAR | VARCHAR | VARCHAR | VARCHAR | BIGINT
0 | "" | "" | "" | "" | "" | "" | 0
12 | HELLO, WORLD | ello | rld | ld | " World" | HeLLLLo, WorLLd | 0
14 | HÉLLO, WÖRLD 😀 | éllo | d 😀 | " 😀" | " wörld 😀" | héLLLLo, wörLLd 😀 | 2
42 | A MUCH LONGER TEXT, WHICH SPANS VECTORS: É | " muc" | : é | " é" | " which spans vectors: é" | a much LLonger text, which spans vectors: é | 42
6 | A,B,,C | ,b,, | ,,c | ,c | c | a,b,,c | 0
NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

--- query
SELECT t LIKE '%l%o%', t LIKE 'h_llo%', t ILIKE 'HÉ%', t LIKE '%,,%' ESCAPE ',', 'a,b,,c' LIKE t FROM s
===
BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
NULL | NULL | NULL | NULL | NULL
false | false | false | false | false
false | false | false | true | true
true | false | false | true | false
true | false | false | true | false
true | true | true | true | false

--- query
SELECT concat(t, 1, NULL, DATE '2024-02-29'), t || 1.50, concat_ws('-', NULL, t, t), md5(t) FROM s
===
VARCHAR | VARCHAR | VARCHAR | VARCHAR
12024-02-29 | 1.50 | - | d41d8cd98f00b204e9800998ecf8427e
12024-02-29 | NULL | "" | NULL
Hello, World12024-02-29 | Hello, World1.50 | Hello, World-Hello, World | 82bb413746aee42f89dea2b59614f9ef
a much longer text, which spans vectors: é12024-02-29 | a much longer text, which spans vectors: é1.50 | a much longer text, which spans vectors: é-a much longer text, which spans vectors: é | 6ccdec23c5201e20d1d78bc8f72ae39b
a,b,,c12024-02-29 | a,b,,c1.50 | a,b,,c-a,b,,c | e25525e3d41f57be29ab0ecf3365ba14
héllo, wörld 😀12024-02-29 | héllo, wörld 😀1.50 | héllo, wörld 😀-héllo, wörld 😀 | 49772a1833786a62a1b4ec05f4378da5

--- query
SELECT regexp_extract(t, '(\w+), (\w+)', 2), regexp_replace(t, '[lö]', '<\0>', 'g') FROM s
===
VARCHAR | VARCHAR
"" | ""
"" | a,b,,c
NULL | NULL
World | He<l><l>o, Wor<l>d
w | hé<l><l>o, w<ö>r<l>d 😀
which | a much <l>onger text, which spans vectors: é

# Backtracking would take 2^60 steps.
--- query
SELECT regexp_matches(repeat('a', 60) || '!', '^(a+)+$'), repeat('a', 60) || '!' ~ '(a|aa)*'
===
BOOLEAN | BOOLEAN
false | false

--- query own
SELECT repeat('a', 200) LIKE repeat('%a_', 40) || 'b', overlay('abcdef', 'XY', 2), overlay('abcdef', 'XY', 2, 4)
===
BOOLEAN | VARCHAR | VARCHAR
false | aXYdef | aXYf

--- error regular expression '\(' is not valid
SELECT regexp_matches(t, '(') FROM s

--- error Could not convert 'Hello, World' to INTEGER
SELECT CAST(t AS INTEGER) FROM s WHERE t LIKE 'H%'

--- error own repeat would give a value of more than
SELECT repeat(t, 1000000000) FROM s

--- error more fields than there are values
SELECT format('{} {}', t) FROM s
