import { readdirSync, readFileSync } from 'node:fs';
import { readBlocks } from '../harness/sql-file';
import { EDGE_NUMBERS, EDGE_TEXTS, mutatedList, mutatedText } from './mutations';
import { closedWorkspace, patience, tries } from './trials';

const tokensOf = (sql: string) => sql.match(/'(?:[^']|'')*'|"[^"]*"|\d[\w.]*|\w+|::|->>?|[<>!:=|/]{1,2}|\S/g) ?? [];
const quoted = (text: string) => `'${text.replaceAll("'", "''")}'`;

const OWN_SET_UP = `CREATE TABLE t (__time TIMESTAMP, k INTEGER, s VARCHAR) PARTITIONED BY DAY;
  INSERT INTO t VALUES ('2024-01-01', 1, 'a'), ('2024-01-03', 2, NULL); CREATE VIEW a.b.v AS FROM t`;
const OWN_STATEMENTS = [
  'ALTER TABLE t CREATE OR REPLACE RAW REFLECTION r USING DISPLAY (k, s) DISTRIBUTE BY (k) PARTITION BY (s) LOCALSORT BY (k)',
  'ALTER VIEW a.b.v CREATE OR REPLACE AGGREGATE REFLECTION g USING DIMENSIONS (s, __time BY DAY) MEASURES (k (SUM, APPROXIMATE COUNT DISTINCT))',
  'ALTER TABLE t REFRESH REFLECTIONS; OPTIMIZE REFLECTIONS; SUMMARIZE t; DESCRIBE t; SHOW TABLES',
  'EXPLAIN ANALYZE SELECT /*+ NO_REFLECTIONS */ s, sum(k) FROM t GROUP BY ALL',
  "COMMENT ON COLUMN t.k IS 'Count'; SET TimeZone = 'Asia/Tokyo'; SET min_scan_fraction = 1",
  "COPY (FROM t) TO 'a.csv' (FORMAT csv, DELIMITER ';', HEADER true, NULL 'none')",
];

const corpus = readdirSync('test/sql', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.sql'))
  .sort()
  .map((path) => readBlocks(readFileSync(`test/sql/${path}`, 'utf8')))
  .map((blocks) => ({
    setUp: blocks.filter(({ kind }) => kind === 'statement').map(({ sql }) => sql),
    statements: blocks.map(({ sql }) => sql),
  }))
  .concat({ setUp: [OWN_SET_UP], statements: OWN_STATEMENTS });

const everyStatement = corpus.flatMap(({ statements }) => statements);

/** A constant for a constant keeps the statement valid, so that it reaches the planner and the functions. */
function withOtherConstant(choices, tokens: string[]) {
  const at = choices.pick([0, ...[...tokens.keys()].filter((i) => /^['\d]/.test(tokens[i]))]);
  const text = () =>
    quoted(choices.chance(50) ? choices.pick(EDGE_TEXTS) : mutatedText(choices, tokens[at].slice(1, -1)));
  return tokens.with(at, choices.chance(10) ? 'NULL' : tokens[at][0] === "'" ? text() : choices.pick(EDGE_NUMBERS));
}

tries('SQL', 700, async () => {
  const workspaces = new Map();
  async function workspaceFor(file: number) {
    const db = await closedWorkspace();
    // Those that build on a query's side effects fail here, which only leaves a table out.
    for (const sql of corpus[file].setUp) await Promise.allSettled([db.sql(sql)]);
    return db;
  }
  return {
    make(choices) {
      const file = choices.below(corpus.length);
      const tokens = tokensOf(choices.pick(corpus[file].statements));
      const others = () => {
        const donor = choices.chance(50) ? tokens : tokensOf(choices.pick(everyStatement));
        return donor.slice(choices.below(donor.length)).slice(0, choices.pick([1, 1, 1, 3, 6]));
      };
      const sql = choices.weighted(
        [5, () => mutatedList(choices, tokens, others).join(' ')],
        [4, () => withOtherConstant(choices, tokens).join(' ')],
        [1, () => mutatedText(choices, tokens.join(' '))],
      );
      return { file, sql };
    },
    async run({ file, sql }) {
      if (!workspaces.has(file)) workspaces.set(file, await workspaceFor(file));
      const onFile = ({ stream }) => new Response(stream).arrayBuffer();
      await workspaces.get(file).rows(sql, { signal: patience(), onFile });
    },
  };
});
