/** Queries by name. One that ends in ORDER BY orders its rows totally, and is compared in that order. */
export const queries = {
  'scan-sum': `SELECT count(*), sum(quantity), sum(price * quantity), max(sold_on) FROM sales`,
  'scan-range': `
    SELECT sum(price * discount) FROM sales
    WHERE sold_on BETWEEN DATE '2022-03-01' AND DATE '2022-11-30' AND quantity < 8 AND price > 120`,
  'scan-or': `
    SELECT count(*), avg(latency) FROM events
    WHERE (kind = 'error' AND country IN ('DE', 'FR', 'PL')) OR latency > 4500 OR latency IS NULL`,
  // Each of these keeps about 0.1% of the rows.
  'scan-rare-text': `SELECT count(*), avg(latency) FROM events WHERE country = 'IS' AND kind = 'error'`,
  'scan-rare-mixed': `SELECT count(*), sum(price) FROM sales WHERE store_id = 7 AND channel = 'phone'`,
  'scan-rare-number': `SELECT count(*), sum(price) FROM sales WHERE price BETWEEN 100 AND 100.29`,
  'scan-needle': `SELECT * FROM events WHERE user_id = 1000003::BIGINT * 777`,
  'scan-page': `SELECT count(*), max(message) FROM (FROM events LIMIT 100 OFFSET 150000)`,
  'scan-case': `
    SELECT sum(CASE WHEN channel = 'web' THEN price ELSE 0 END), count(*) FILTER (WHERE discount > 0.2),
      sum(price * quantity * (1 - coalesce(discount, 0)))
    FROM sales`,

  'group-few': `
    SELECT channel, count(*), sum(quantity), avg(price), min(discount), max(sold_on) FROM sales GROUP BY channel`,
  'group-two-keys': `SELECT country, kind, count(*), avg(latency), stddev(latency) FROM events GROUP BY country, kind`,
  'group-many-dense': `
    SELECT customer_id, sum(price) AS spent FROM sales GROUP BY customer_id ORDER BY spent DESC, customer_id LIMIT 20`,
  'group-many-sparse': `SELECT user_id, count(*) AS n FROM events GROUP BY user_id ORDER BY n DESC, user_id LIMIT 20`,
  'group-many-pairs': `
    SELECT customer_id, product_id, sum(quantity) AS n FROM sales GROUP BY ALL
    ORDER BY n DESC, customer_id, product_id LIMIT 20`,
  'group-many-text': `SELECT message, count(*) AS n FROM events GROUP BY message ORDER BY n DESC, message LIMIT 20`,
  'group-each-row': `SELECT count(*), max(n) FROM (SELECT sale_id * 7919, count(*) AS n FROM sales GROUP BY 1)`,
  'group-rollup': `SELECT channel, store_id, sum(price), count(*) FROM sales GROUP BY ROLLUP (channel, store_id)`,
  'group-median': `SELECT kind, median(latency), quantile_cont(latency, 0.99) FROM events GROUP BY kind`,
  'group-median-many': `SELECT count(*), sum(m) FROM (SELECT median(latency) AS m FROM events GROUP BY user_id)`,
  'group-mode': `SELECT kind, mode(country), round(entropy(path), 6) FROM events GROUP BY kind`,
  'group-lists': `SELECT count(*), max(len(l)) FROM (SELECT list(path) AS l FROM events GROUP BY user_id)`,
  'group-ordered-text': `
    SELECT max(trail) FROM (SELECT string_agg(kind, '>' ORDER BY event_id) AS trail FROM events GROUP BY user_id)`,

  'distinct-count': `SELECT count(DISTINCT user_id) FROM events`,
  'distinct-by-group': `SELECT country, count(DISTINCT user_id), count(DISTINCT path) FROM events GROUP BY country`,
  'distinct-rows': `SELECT DISTINCT store_id, channel, quantity FROM sales`,

  'join-one': `
    SELECT category, sum(quantity * (price - cost)) FROM sales JOIN products USING (product_id) GROUP BY category`,
  'join-star': `
    SELECT region, brand, year(sold_on) AS y, sum(price * quantity)
    FROM sales s, products p, customers c, stores t, regions r
    WHERE s.product_id = p.product_id AND s.customer_id = c.customer_id AND s.store_id = t.store_id
      AND t.region_id = r.region_id AND c.tier = 'trade' AND p.category IN ('glen', 'peat', 'fjord')
    GROUP BY region, brand, y`,
  'join-left': `
    SELECT tier, count(*), count(sale_id) FROM customers c
    LEFT JOIN sales s ON s.customer_id = c.customer_id AND s.channel = 'phone' GROUP BY tier`,
  'join-large': `
    SELECT kind, count(*), sum(price) FROM sales JOIN events ON event_id = sale_id WHERE quantity > 5 GROUP BY kind`,

  'join-text-keys': `
    SELECT count(*) FROM events WHERE kind = 'view' AND message IN (SELECT message FROM events WHERE kind = 'click')`,
  'join-many-to-many': `
    WITH keyed AS (SELECT sale_id // 500000 * 36000 + store_id * 300 + floor(price)::INTEGER AS k, sold_on FROM sales)
    SELECT count(*) FROM keyed a JOIN keyed b ON a.k = b.k AND a.sold_on < b.sold_on`,
  'join-skewed-keys': `
    SELECT count(*), sum(n) FROM events JOIN (SELECT user_id, count(*) AS n FROM events GROUP BY 1) USING (user_id)`,

  'sort-top': `SELECT * FROM sales ORDER BY price DESC, sale_id LIMIT 100`,
  'sort-top-text': `SELECT message, event_id FROM events ORDER BY message, event_id LIMIT 100`,
  'sort-whole': `SELECT price, sale_id FROM sales ORDER BY price, sale_id`,
  'sort-whole-text': `SELECT message FROM events WHERE kind <> 'view' ORDER BY message`,
  'sort-text-and-time': `SELECT event_id FROM events ORDER BY path, happened_at, event_id`,
  'sort-deep': `SELECT sale_id, price FROM sales ORDER BY price, sale_id LIMIT 10 OFFSET 150000`,

  'window-rank': `
    SELECT store_id, sale_id, price FROM sales
    QUALIFY row_number() OVER (PARTITION BY store_id ORDER BY price DESC, sale_id) <= 3`,
  'window-lag': `
    SELECT count(*) FROM (
      SELECT happened_at, lag(happened_at) OVER (PARTITION BY user_id ORDER BY happened_at) AS previous FROM events
    ) WHERE happened_at > previous + INTERVAL 30 MINUTE`,
  'window-moving': `
    SELECT store_id, sold_on, avg(sum(price)) OVER (PARTITION BY store_id ORDER BY sold_on ROWS 6 PRECEDING)
    FROM sales WHERE store_id < 30 GROUP BY store_id, sold_on`,
  'window-running': `
    SELECT max(total) FROM (SELECT sum(price) OVER (PARTITION BY store_id ORDER BY sale_id) AS total FROM sales)`,
  'window-wide': `SELECT sum(most) FROM (SELECT max(price) OVER (ORDER BY sale_id ROWS 500 PRECEDING) AS most FROM sales)`,
  'window-share': `SELECT max(share) FROM (SELECT price / sum(price) OVER () AS share FROM sales)`,
  'window-previous': `SELECT sum(change) FROM (SELECT price - lag(price) OVER (ORDER BY sale_id) AS change FROM sales)`,
  'window-median': `
    SELECT sum(m) FROM (
      SELECT median(latency) OVER (PARTITION BY country ORDER BY event_id ROWS 99 PRECEDING) AS m FROM events)`,

  'subquery-in': `
    SELECT channel, count(*) FROM sales
    WHERE customer_id IN (SELECT customer_id FROM customers WHERE joined_on < DATE '2016-01-01') GROUP BY channel`,
  'subquery-not-exists': `
    SELECT tier, count(*) FROM customers c
    WHERE NOT EXISTS (SELECT 1 FROM sales s WHERE s.customer_id = c.customer_id AND quantity = 20) GROUP BY tier`,
  'subquery-correlated': `
    SELECT count(*), sum(price) FROM sales s
    WHERE price > 1.9 * (SELECT avg(price) FROM sales o WHERE o.product_id = s.product_id)`,
  'subquery-shared': `
    WITH monthly AS (SELECT store_id, date_trunc('month', sold_on) AS m, sum(price) AS total FROM sales GROUP BY ALL)
    SELECT a.store_id, count(*) FROM monthly a JOIN monthly b ON a.store_id = b.store_id AND a.m = b.m + INTERVAL 1 MONTH
    WHERE a.total > b.total GROUP BY a.store_id`,

  'text-like': `SELECT count(*) FROM events WHERE message LIKE '%glen%took 12%'`,
  'text-functions': `
    SELECT upper(substring(message, 1, 3)) AS start, max(length(message)), count(*) FROM events GROUP BY start`,
  'text-split': `SELECT split_part(path, '/', 2) AS section, count(*) FROM events GROUP BY section`,
  'text-regexp': `
    SELECT regexp_extract(message, 'took (\\d\\d)', 1) AS digits, count(*) FROM events WHERE kind = 'error' GROUP BY 1`,
  'text-digest': `SELECT max(md5(message)) FROM events`,
  'text-format': `SELECT max(printf('%s-%08d: %.1f', kind, event_id, latency)), max(lpad(message, 50, '.')) FROM events`,
  'text-casts': `SELECT max(happened_at::VARCHAR::TIMESTAMP), max((latency / 7)::VARCHAR) FROM events`,
  'text-of-intervals': `SELECT max((happened_at - TIMESTAMP '2024-01-01')::VARCHAR) FROM events`,
  'text-of-lists': `SELECT max([event_id, user_id]::VARCHAR) FROM events`,
  'text-similarity': `SELECT sum(jaro_winkler_similarity(message, 'glen peat took 123')) FROM events`,

  'list-position': `SELECT sum(list_position(range(0, 3000, 3), customer_id)) FROM sales`,
  'list-unnest': `SELECT part, count(*) FROM (SELECT unnest(string_split(path, '/')) AS part FROM events) GROUP BY part`,

  'date-trunc': `SELECT date_trunc('hour', happened_at) AS h, count(*), max(latency) FROM events GROUP BY h ORDER BY h`,
  'date-parts': `SELECT year(sold_on), month(sold_on), dayofweek(sold_on), sum(quantity) FROM sales GROUP BY ALL`,
  'date-parse': `SELECT max(strptime(strftime(happened_at, '%d %b %Y %H:%M'), '%d %b %Y %H:%M')) FROM events`,
  'date-format': `SELECT strftime(sold_on, '%Y-%m') AS m, count(*) FROM sales GROUP BY m ORDER BY m`,

  'result-numbers': `SELECT sale_id, sold_on, quantity, price, discount FROM sales WHERE quantity <= 4`,
  'result-text': `SELECT event_id, happened_at, path, message FROM events WHERE kind = 'click'`,
  'result-sorted': `SELECT sale_id, price FROM sales WHERE quantity <= 4 ORDER BY price, sale_id`,

  'tiny-table': `SELECT region FROM regions WHERE region_id = 3`,
};
