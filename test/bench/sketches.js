// Estimates differ between engines, so a case's answer is whether each lies near the exact figure.
const near = (estimate, exact, share) => `abs(${estimate} / ${exact} - 1) < ${share}`;

/** DuckDB's HyperLogLog has 64 registers, and errs by about 13%. */
const counting = (value, ours = `approx_count_distinct(${value})`) => ({
  ours,
  peer: `approx_count_distinct(${value})`,
  holds: (estimate, isOurs) => near(estimate, `count(DISTINCT ${value})`, isOurs ? 0.03 : 0.6),
});

const quantile = {
  ours: 'approx_quantile_ds(latency, 0.9)',
  peer: 'approx_quantile(latency, 0.9)',
  holds: (estimate) => `${estimate} BETWEEN quantile_disc(latency, 0.88) AND quantile_disc(latency, 0.92)`,
};

function sketching(name, { peer, ours = peer, holds }, key) {
  const isOurs = (engine) => Boolean(engine.accelerated);
  const select = (engine, item) =>
    engine.sql(`SELECT ${item(isOurs(engine) ? ours : peer)} FROM events ${key ? `GROUP BY ${key}` : ''}`);
  return {
    name: `sketch-${name}`,
    run: (engine) => select(engine, (estimate) => estimate),
    answer: (engine) => select(engine, (estimate) => holds(estimate, isOurs(engine))),
  };
}

export const sketchCases = [
  sketching('hll-numbers', counting('user_id')),
  sketching('hll-text', counting('message')),
  sketching('hll-few', counting('path')),
  sketching('hll-by-group', counting('user_id'), 'country'),
  sketching('theta', counting('user_id', 'approx_count_distinct_ds_theta(user_id)')),
  sketching('quantile', quantile),
  sketching('quantile-by-group', quantile, 'country'),
];
