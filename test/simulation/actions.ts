/** Random statements, each with what it does to the model. They depend on the seed alone, and never on an outcome. */
import type { Choices } from '../fuzz/choices';
import { Refusal, sorted, totalsOf, type Action, type Row, type State, type Table } from './model';

const FIRST_DAY = Date.UTC(2026, 0, 1);
const dayOf = ({ id }: Row) => new Date(FIRST_DAY + (id % 3) * 86_400_000).toISOString().slice(0, 19);
const COLUMNS = 'id, g, n, day';
const TYPED = 'id BIGINT, g BIGINT, n BIGINT, day TIMESTAMP';

export const valuesOf = (rows: readonly Row[]) =>
  `SELECT id::BIGINT AS id, g::BIGINT AS g, n::BIGINT AS n, day::TIMESTAMP AS day FROM (VALUES ${rows
    .map((row) => `(${row.id}, ${row.g}, ${row.n}, '${dayOf(row)}')`)
    .join(', ')}) AS v(${COLUMNS})`;

export const csvOf = (rows: readonly Row[]) =>
  `id,g,n,day\n${rows.map((row) => `${row.id},${row.g},${row.n},${dayOf(row)}\n`).join('')}`;

export const totalsQuery = (name: string) =>
  `SELECT g, count(*)::INTEGER AS count, sum(n)::INTEGER AS total FROM ${name} GROUP BY g ORDER BY g`;
export const rowsQuery = (name: string, filter = 'true') =>
  `SELECT id, g, n FROM ${name} WHERE ${filter} ORDER BY id, g, n`;

/** `plain`, `keyed` and `events` are always there. `one` and `two` come and go, and `remote` and `text` are files on a host. */
export const setUp = (origin: string) => [
  `CREATE TABLE plain (${TYPED})`,
  `CREATE TABLE keyed (${TYPED}, PRIMARY KEY (id))`,
  `CREATE TABLE events (${TYPED}) PARTITIONED BY FLOOR(day TO DAY)`,
  'CREATE VIEW odd AS SELECT id, g, n FROM plain WHERE id % 2 = 1',
  (db) => db.addUrl('remote', `${origin}/remote.parquet`),
  (db) => db.addUrl('text', `${origin}/text.csv`),
];

/** It polls a file that gains a few events in every round, and must store each once. */
export const streamFrom = (origin: string) =>
  `CREATE TABLE fed (id BIGINT); CREATE STREAM feed INTO fed FROM POLL '${origin}/feed.json' (offset 'id', seconds 1)`;

function tableIn(state: State, name: string): Table {
  if (!state[name]) throw new Refusal('not_found');
  return state[name];
}

function add(state: State, name: string, rows: readonly Row[]) {
  const table = tableIn(state, name);
  table.rows.push(...structuredClone(rows));
  if (name === 'keyed' && new Set(table.rows.map(({ id }) => id)).size < table.rows.length)
    throw new Refusal('constraint');
  return [{ Count: rows.length }];
}

function remove(table: Table, isGone: (row: Row) => boolean) {
  const before = table.rows.length;
  table.rows = table.rows.filter((row) => !isGone(row));
  return [{ Count: before - table.rows.length }];
}

function replace(state: State, name: string, rows: readonly Row[]) {
  state[name] = { rows: structuredClone([...rows]), reflections: state[name]?.reflections };
}

const sql = (text: string, apply: Action['apply'] = () => undefined): Action => ({
  text,
  run: (db, signal) => db.rows(text, { signal }),
  apply,
});

const LAYOUTS = {
  totals: 'AGGREGATE REFLECTION totals USING DIMENSIONS (g) MEASURES (n (SUM, COUNT))',
  copy: 'RAW REFLECTION copy USING DISPLAY (id, g, n)',
  ordered: 'RAW REFLECTION ordered USING DISPLAY (id, g, n) PARTITION BY (g) LOCALSORT BY (id)',
};

export function actionsFrom(choices: Choices) {
  let [nextId, nextOffset] = [0, 0];
  const newRows = (): Row[] =>
    choices.several(1, choices.pick([2, 6, 30]), () => ({ id: nextId++, g: choices.below(4), n: choices.below(100) }));
  const lasting = () => choices.pick(['plain', 'keyed', 'events']);
  const passing = () => choices.pick(['one', 'two']);
  const stored = () => (choices.chance(75) ? lasting() : passing());
  const any = () => (choices.chance(25) ? choices.pick(['remote', 'text']) : stored());

  const insert = (name = stored(), rows = newRows()) =>
    sql(`INSERT INTO ${name} (${COLUMNS}) ${valuesOf(rows)}`, (state) => add(state, name, rows));

  const copy = (
    from = choices.pick(['plain', 'remote']),
    name = choices.pick(['keyed', 'events']),
    g = choices.below(4),
  ) =>
    sql(`INSERT INTO ${name} (${COLUMNS}) SELECT ${COLUMNS} FROM ${from} WHERE g = ${g}`, (state) =>
      add(
        state,
        name,
        state[from].rows.filter((row) => row.g === g),
      ),
    );

  function upsert() {
    const rows = newRows().map((row, i) => (i ? row : { ...row, id: choices.below(row.id + 1) }));
    return sql(`INSERT OR REPLACE INTO keyed (${COLUMNS}) ${valuesOf(rows)}`, (state) => {
      remove(state.keyed, ({ id }) => id === rows[0].id);
      add(state, 'keyed', rows);
    });
  }

  const update = (name = stored(), g = choices.below(4)) =>
    sql(`UPDATE ${name} SET n = n + 1 WHERE g = ${g}`, (state) => {
      const rows = tableIn(state, name).rows.filter((row) => row.g === g);
      for (const row of rows) row.n++;
      return [{ Count: rows.length }];
    });

  const deleteRows = (name = stored(), divisor = choices.pick([7, 4, 2, 1])) =>
    sql(`DELETE FROM ${name} WHERE n % ${divisor} = 0`, (state) =>
      remove(tableIn(state, name), ({ n }) => n % divisor === 0),
    );

  function overwrite() {
    const rows = newRows().map((row) => ({ ...row, id: row.id * 3 + 3e6 }));
    const bounds = "day >= '2026-01-01' AND day < '2026-01-02'";
    return sql(`REPLACE INTO events OVERWRITE WHERE ${bounds} ${valuesOf(rows)}`, (state) => {
      remove(state.events, ({ id }) => id % 3 === 0);
      add(state, 'events', rows);
    });
  }

  const append = (name = lasting(), rows = newRows(), offset = ++nextOffset - choices.below(3)): Action => ({
    text: `append ${rows.length} rows to ${name} at offset ${offset}`,
    run: (db) =>
      db.append(
        name,
        rows.map((row) => ({ ...row, day: dayOf(row) })),
        { producer: 'p', offset },
      ),
    apply(state) {
      if (offset <= (state[name].offset ?? -Infinity)) return { appended: 0, skipped: rows.length };
      add(state, name, rows);
      state[name].offset = offset;
      return { appended: rows.length, skipped: 0 };
    },
  });

  const importFile = (name = passing(), rows = newRows()): Action => ({
    text: `import ${rows.length} rows as ${name}`,
    run: (db, signal) => db.addFile(name, new Blob([csvOf(rows)]), { format: 'csv', replace: true, signal }),
    apply: (state) => replace(state, name, rows),
  });

  const create = (name = passing(), rows = newRows(), replaces = choices.chance(50)) =>
    sql(`CREATE ${replaces ? 'OR REPLACE ' : ''}TABLE ${name} AS ${valuesOf(rows)}`, (state) => {
      if (state[name] && !replaces) throw new Refusal('already_exists');
      replace(state, name, rows);
    });

  const drop = (name = passing()) =>
    sql(`DROP TABLE ${name}`, (state) => void (tableIn(state, name), delete state[name]));

  const rename = (name = passing(), to = name === 'one' ? 'two' : 'one') =>
    sql(`ALTER TABLE ${name} RENAME TO ${to}`, (state) => {
      const table = tableIn(state, name);
      if (state[to]) throw new Refusal('already_exists');
      state[to] = table;
      delete state[name];
    });

  const alter = (name = stored(), adds = choices.chance(50)) =>
    sql(`ALTER TABLE ${name} ${adds ? "ADD COLUMN note VARCHAR DEFAULT 'none'" : 'DROP COLUMN note'}`, (state) => {
      const table = tableIn(state, name);
      if (adds === !!table.hasNote) throw new Refusal(adds ? 'already_exists' : 'not_found');
      table.hasNote = adds;
    });

  const reflect = (name = any(), reflection = choices.pick(Object.keys(LAYOUTS))) =>
    sql(`ALTER TABLE ${name} CREATE ${LAYOUTS[reflection]}`, (state) => {
      const reflections = (tableIn(state, name).reflections ??= []);
      if (reflections.includes(reflection)) throw new Refusal('already_exists');
      reflections.push(reflection);
    });

  const unreflect = (name = any(), reflection = choices.pick(Object.keys(LAYOUTS))) =>
    sql(`ALTER TABLE ${name} DROP REFLECTION ${reflection}`, (state) => {
      const table = tableIn(state, name);
      if (!table.reflections?.includes(reflection)) throw new Refusal('not_found');
      table.reflections = table.reflections.filter((other) => other !== reflection);
    });

  const refresh = (name = any()) =>
    sql(`ALTER TABLE ${name} REFRESH REFLECTIONS`, (state) => void tableIn(state, name));
  const total = (name = any()) => sql(totalsQuery(name), (state) => totalsOf(tableIn(state, name).rows));
  const select = (name = any(), g = choices.below(4)) =>
    sql(rowsQuery(name, `g = ${g}`), (state) => sorted(tableIn(state, name).rows.filter((row) => row.g === g)));
  const throughView = () => sql(totalsQuery('odd'), ({ plain }) => totalsOf(plain.rows.filter(({ id }) => id % 2)));
  const clearCache = (): Action => ({ text: 'clear the cache', run: (db) => db.clearFetched(), apply() {} });

  return (): Action =>
    choices.weighted(
      [10, insert],
      [3, copy],
      [3, upsert],
      [6, update],
      [4, deleteRows],
      [2, overwrite],
      [10, append],
      [3, importFile],
      [3, create],
      [1, drop],
      [2, rename],
      [3, alter],
      [7, reflect],
      [2, unreflect],
      [4, refresh],
      [2, () => sql('ALTER TABLE events COMPACT')],
      [1, () => sql('OPTIMIZE REFLECTIONS')],
      [1, clearCache],
      [8, total],
      [5, select],
      [2, throughView],
    );
}
