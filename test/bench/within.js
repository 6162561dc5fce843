// The paper's fourth query: two sums within each record, at different depths, compared across records.
const SESSIONS = `
  CREATE TABLE sessions AS SELECT i AS session_id, [{
    page: '/page/' || (i * 31 + v) % 500,
    seconds: ((i * 7919 + v * 104729) % 300)::INTEGER,
    clicks: [{target: 'link ' || (i + c) % 40, worth: ((i * 6007 + v * 389 + c * 97) % 200)::INTEGER}
      FOR c IN [1, 2, 3, 4][:(i * 13 + v * 7) % 11 % 5]]
  } FOR v IN [1, 2, 3, 4, 5, 6][:i * 2654435761 % 1009 % 7]] AS visits FROM range(500000) t(i)`;

const compared = (sums) => `SELECT count(*) FILTER (WHERE worth > seconds) AS n, max(worth) AS most FROM (${sums})`;

const WITHIN = compared(`
  SELECT SUM(visits.clicks.worth) WITHIN RECORD AS worth, SUM(visits.seconds) WITHIN RECORD AS seconds FROM sessions`);

const SPELLINGS = [
  `SELECT list_sum([list_sum([c.worth FOR c IN v.clicks]) FOR v IN visits]) AS worth,
     list_sum([v.seconds FOR v IN visits]) AS seconds FROM sessions`,
  `SELECT list_sum([c.worth FOR c IN flatten([v.clicks FOR v IN visits])]) AS worth,
     list_sum([v.seconds FOR v IN visits]) AS seconds FROM sessions`,
  `SELECT list_sum(flatten([[c.worth FOR c IN v.clicks] FOR v IN visits])) AS worth,
     list_sum([v.seconds FOR v IN visits]) AS seconds FROM sessions`,
  `SELECT sum(list_sum([c.worth FOR c IN v.clicks])) AS worth, sum(v.seconds) AS seconds
   FROM (SELECT session_id, unnest(visits) AS v FROM sessions) GROUP BY session_id`,
].map(compared);

let fastest;

/** DuckDB-Wasm has no WITHIN, so it runs whichever of its spellings proves the fastest. */
export const within = {
  name: 'nested-within',
  async setUp(engine) {
    await engine.sql(SESSIONS);
    if (engine.accelerated) return;
    const times = [];
    for (const sql of [...SPELLINGS, ...SPELLINGS]) {
      const begun = performance.now();
      await engine.sql(sql);
      times.push({ sql, time: performance.now() - begun });
    }
    fastest = times.sort((a, b) => a.time - b.time)[0].sql;
  },
  run: (engine) => engine.sql(engine.accelerated ? WITHIN : fastest),
  tearDown: (engine) => engine.sql('DROP TABLE sessions'),
};
