--- statement
CREATE TABLE t AS SELECT i::INTEGER AS id, (i % 2)::INTEGER AS g, 'c' || (i % 4) AS c FROM range(8) r(i)

# A time halfway between two microseconds is rounded away from 1970.
--- query
SELECT id, median(ts), quantile_cont(ts, -0.5), quantile_cont(ts, 0.25)
FROM (SELECT id, make_timestamp(3 * (id - 4) + unnest([0, 1])) AS ts FROM t) GROUP BY id
===
INTEGER | TIMESTAMP | TIMESTAMP | TIMESTAMP
0 | 1969-12-31 23:59:59.999988 | 1969-12-31 23:59:59.999988 | 1969-12-31 23:59:59.999988
1 | 1969-12-31 23:59:59.999991 | 1969-12-31 23:59:59.999991 | 1969-12-31 23:59:59.999991
2 | 1969-12-31 23:59:59.999994 | 1969-12-31 23:59:59.999994 | 1969-12-31 23:59:59.999994
3 | 1969-12-31 23:59:59.999997 | 1969-12-31 23:59:59.999997 | 1969-12-31 23:59:59.999997
4 | 1970-01-01 00:00:00.000001 | 1970-01-01 00:00:00.000001 | 1970-01-01 00:00:00
5 | 1970-01-01 00:00:00.000004 | 1970-01-01 00:00:00.000004 | 1970-01-01 00:00:00.000003
6 | 1970-01-01 00:00:00.000007 | 1970-01-01 00:00:00.000007 | 1970-01-01 00:00:00.000006
7 | 1970-01-01 00:00:00.00001 | 1970-01-01 00:00:00.00001 | 1970-01-01 00:00:00.000009

# Constant arguments take no room in a group's rows.
--- query
SELECT g, list(1), median(5), string_agg('a', 'b'), mode('x') FROM t GROUP BY g
===
INTEGER | INTEGER[] | DOUBLE | VARCHAR | VARCHAR
0 | [1, 1, 1, 1] | 5.0 | abababa | x
1 | [1, 1, 1, 1] | 5.0 | abababa | x

# A collected list equals a written one, whatever text lay behind its NULLs.
--- query
SELECT count(*) FROM (SELECT list(nullif(c, 'c1') ORDER BY id) AS l FROM t GROUP BY id // 2) WHERE l = ['c0', NULL]
===
BIGINT
2

# Integers that round to one double are still distinct.
--- query
SELECT median(DISTINCT v), quantile_cont(DISTINCT v::HUGEINT, [0.25, 0.5]), median(v), max(m)
FROM (SELECT v, median(DISTINCT v) OVER () AS m
  FROM (VALUES (9223372036854775807), (9223372036854775806), (9223372036854775805), (0), (1), (1), (1)) u(v))
===
DOUBLE | DOUBLE[] | DOUBLE | DOUBLE
9.223372036854776e+18 | [1.0, 9.223372036854776e+18] | 1.0 | 9.223372036854776e+18
