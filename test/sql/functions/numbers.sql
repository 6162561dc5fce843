--- statement
CREATE TABLE n (k INTEGER, big BIGINT, price DECIMAL(15, 2), wide DECIMAL(38, 10), x DOUBLE);
INSERT INTO n VALUES
  (7, 9223372036854775807, 19.95, 9999999999999999999999999999.9999999999, 2.5),
  (-7, -9223372036854775808, -0.05, -0.0000000005, -0.5),
  (0, 3, 0, 1.5, 1000000003),
  (NULL, NULL, NULL, NULL, NULL),
  (120, -1, 9999999999999.99, 12345678901234567890.5, 0.125)

--- query
SELECT k // 2, k % 4, 100 // k, 100 % k, big // 10, big % k, price % 0.3 FROM n
===
INTEGER | INTEGER | INTEGER | INTEGER | BIGINT | BIGINT | DECIMAL(15,2)
-3 | -3 | -14 | 2 | -922337203685477580 | -1 | -0.05
0 | 0 | NULL | NULL | 0 | NULL | 0.00
3 | 3 | 14 | 2 | 922337203685477580 | 0 | 0.15
60 | 0 | 0 | 100 | 0 | -1 | 0.09
NULL | NULL | NULL | NULL | NULL | NULL | NULL

--- query
SELECT price + k, 1 - price, price * 1.07, wide - 1, round(price, 1), round(wide, -2), floor(wide), ceil(price) FROM n WHERE k <> 7
===
DECIMAL(16,2) | DECIMAL(16,2) | DECIMAL(18,4) | DECIMAL(38,10) | DECIMAL(15,1) | DECIMAL(38,0) | DECIMAL(38,0) | DECIMAL(15,0)
-7.05 | 1.05 | -0.0535 | -1.0000000005 | -0.1 | 0 | -1 | 0
0.00 | 1.00 | 0.0000 | 0.5000000000 | 0.0 | 0 | 1 | 0
10000000000119.99 | -9999999999998.99 | 10699999999999.9893 | 12345678901234567889.5000000000 | 10000000000000.0 | 12345678901234567900 | 12345678901234567890 | 10000000000000

--- query
SELECT CAST(x AS INTEGER), CAST(price AS BIGINT), TRY_CAST(big AS INTEGER), TRY_CAST(wide AS DECIMAL(5, 2)), CAST(wide AS DOUBLE) FROM n
===
INTEGER | BIGINT | INTEGER | DECIMAL(5,2) | DOUBLE
0 | 0 | NULL | 0.00 | -5e-10
0 | 10000000000000 | -1 | NULL | 1.2345678901234567e+19
1000000003 | 0 | 3 | 1.50 | 1.5
2 | 20 | NULL | NULL | 1e+28
NULL | NULL | NULL | NULL | NULL

# Groups are indexed by the ranges of these expressions.
--- query
SELECT k % 3, k // 50, sign(x), k & 6, abs(k), count(*) FROM n GROUP BY ALL
===
INTEGER | INTEGER | TINYINT | INTEGER | INTEGER | BIGINT
-1 | 0 | -1 | 0 | 7 | 1
0 | 0 | 1 | 0 | 0 | 1
0 | 2 | 1 | 0 | 120 | 1
1 | 0 | 1 | 6 | 7 | 1
NULL | NULL | NULL | NULL | NULL | 1

--- error 9223372036854775807 \+ 1 is out of range for BIGINT
SELECT big + 1 FROM n

--- error -9223372036854775808 // -1 is out of range
SELECT big // (-1) FROM n

--- error 9999999999999.99 to INTEGER.*out of range
SELECT CAST(price AS INTEGER) FROM n

--- error sqrt needs.*-0\.5
SELECT sqrt(x) FROM n

# DuckDB wraps around in these.
--- error own round\(127, -1\) is out of range
SELECT round(CAST(127 AS TINYINT), -1)

--- error own out of range for UTINYINT
SELECT -CAST(1 AS UTINYINT)

# A mean far from zero costs no digits, however the rows are split.
--- query own
SELECT round(var_pop(1e9 + i), 6), round(skewness(1e9 + i), 6) = 0, round(corr(1e9 + i, 1e9 - i), 9) FROM range(5) AS r(i)
===
DOUBLE | BOOLEAN | DOUBLE
2.0 | true | -1.0

--- query
SELECT median(k), quantile_disc(price, 0.5), quantile_cont(x, 0.25), mad(k), bit_or(k), count_if(k > 0), approx_count_distinct(k) BETWEEN 3 AND 5 FROM n
===
DOUBLE | DECIMAL(15,2) | DOUBLE | DOUBLE | INTEGER | HUGEINT | BOOLEAN
3.5 | 0.00 | -0.03125 | 7.0 | -1 | 2 | true

--- query
SELECT approx_quantile(k, 0.5) BETWEEN 0 AND 7, count(DISTINCT hash(k, x)), bool_and(random() < 1), count(DISTINCT uuid()) FROM n
===
BOOLEAN | BIGINT | BOOLEAN | BIGINT
true | 5 | true | 5

--- error quantile must be from -1 to 1
SELECT quantile_cont(k, 2) FROM n
