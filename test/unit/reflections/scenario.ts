/** Random tables, a view with reflections, and queries that are near enough to it that many are covered and many just not. */

const JOINS = [
  'f',
  'f',
  'f',
  'f JOIN d ON a = k',
  'f LEFT JOIN d ON a = k',
  'd RIGHT JOIN f ON k = a',
  'f LEFT JOIN d ON a = k AND w > 1',
  'f JOIN d ON b = k',
  'f FULL JOIN d ON a = k',
  'f SEMI JOIN d ON a = k',
  'f ANTI JOIN d ON a = k',
  'f JOIN d ON a = k JOIN e ON w = j',
  'f LEFT JOIN d ON a = k LEFT JOIN e ON w = j',
  'f JOIN d ON a = k JOIN e ON b = j',
  'f JOIN d ON a = k LEFT JOIN e ON b = j',
  'f JOIN e ON b = j',
  '(FROM f UNION ALL FROM g)',
  '(FROM f WHERE b > 0 UNION FROM g)',
];
const GRAINS = ['hour', 'day', 'week', 'month', 'quarter', 'year'];
const TIMES = [
  '2023-12-31',
  '2024-01-01',
  '2024-01-01 12:00',
  '2024-01-08',
  '2024-01-31 23:59:59.999999',
  '2024-02-01',
];
const COMPARISONS = ['=', '<>', '<', '<=', '>', '>=', 'IS DISTINCT FROM', 'IS NOT DISTINCT FROM'];
const STATEFUL = ['var_samp', 'var_pop', 'stddev_pop', 'approx_count_distinct', 'approx_count_distinct'];
const MEASURES = ['x', 'm', 'y'];

/** `draw(n)` is a whole number below n. */
export function* scenario(draw: (below: number) => number, queriesPerChange = 7): Generator<string> {
  const pick = <T>(items: readonly T[]): T => items[draw(items.length)];
  const chance = (percent: number) => draw(100) < percent;
  const some = <T>(items: readonly T[], percent: number) => items.filter(() => chance(percent));
  const times = (count: number, make: () => string) => Array.from({ length: count }, make);
  const orNull = (value: string) => `CASE WHEN i % ${2 + draw(12)} <> ${draw(4)} THEN ${value} END`;
  // Where keys are whole and unique, joins can be proven, until a change spoils that.
  const isStar = chance(60);
  const foreign = (value: string) => (isStar && chance(92) ? value : orNull(value));
  const spread = (range: number) => `(i * ${1 + draw(50)} // ${1 + draw(9)} % ${range})`;
  const columnsOf = (from: string) => [
    'a',
    'b',
    's',
    't',
    ...(/\bd\b/.test(from) && !/SEMI|ANTI/.test(from) ? ['k', 'w'] : []),
    ...(/\be\b/.test(from) ? ['u'] : []),
  ];

  const facts = (
    count: number,
  ) => `SELECT ${foreign(`CAST(${spread(4)} AS INTEGER)`)} AS a, ${foreign(`CAST(${spread(3)} AS INTEGER)`)} AS b,
    ${orNull(`'s' || ${spread(2)}`)} AS s, ${orNull(`TIMESTAMP '2023-12-31' + to_hours(${spread(4)} * ${pick([12, 192, 384])})`)} AS t,
    ${orNull(`CAST(${spread(41)} - 20 AS SMALLINT)`)} AS x, ${orNull(`CAST(${spread(99)} * 0.05 AS DECIMAL(6, 2))`)} AS m,
    ${orNull(`${spread(17)} / 8`)} AS y FROM range(${count}) r(i)`;
  const dimensions = (count: number) =>
    `SELECT ${orNull(`CAST(${spread(5)} AS INTEGER)`)} AS k, ${orNull(spread(4))} AS w FROM range(${count}) r(i)`;
  const keyed = (key: string, value: string) =>
    `SELECT CAST(i AS INTEGER) AS ${key}, ${foreign(spread(4))} AS ${value} FROM range(${pick([3, 4, 5, 5, 6])}) r(i)`;

  function predicate(columns: string[], depth = 0): string {
    if (depth < 2 && chance(25))
      return `${pick(['', '', 'NOT '])}(${times(2, () => predicate(columns, depth + 1)).join(pick([' OR ', ' AND ']))})`;
    const column = pick(columns);
    const constant = () => (column === 's' ? `'s${draw(3)}'` : column === 't' ? `'${pick(TIMES)}'` : String(draw(4)));
    return pick([
      `${column} ${pick(COMPARISONS)} ${constant()}`,
      `${constant()} ${pick(['<=', '>'])} ${column}`,
      `${column} IS ${pick(['', 'NOT '])}NULL`,
      `${column} ${pick(['', 'NOT '])}IN (${times(2, constant)})`,
      `${column} BETWEEN ${constant()} AND ${constant()}`,
      `a ${pick(COMPARISONS)} b`,
    ]);
  }

  function key(column: string): string {
    if (column === 't') return pick([`date_trunc('${pick(GRAINS)}', t)`, `${pick(GRAINS)}(t)`, 'CAST(t AS DATE)']);
    return chance(75) ? column : column === 's' ? 'upper(s)' : pick([`${column} % 2`, `coalesce(${column}, 1)`]);
  }

  function aggregate(columns: string[]): string {
    const numbers = columns.filter((column) => column !== 's' && column !== 't');
    const value = () => pick([...MEASURES, ...MEASURES, ...numbers, '1']);
    const argument = chance(20)
      ? `CASE WHEN ${predicate(columns)} THEN ${value()} ELSE ${pick([value(), '0', 'NULL'])} END`
      : value();
    const call = chance(20)
      ? 'count(*)'
      : `${pick(chance(25) ? STATEFUL : ['sum', 'count', 'avg', 'min', 'max'])}(${chance(8) ? 'DISTINCT ' : ''}${argument})`;
    return chance(15) ? `${call} FILTER (${predicate(columns)})` : call;
  }

  const where = (conditions: string[]) => (conditions.length ? ` WHERE ${conditions.join(' AND ')}` : '');
  const from = pick(JOINS);
  const filters = times(pick([0, 0, 1, 1, 2]), () => predicate([...columnsOf(from), 'x']));
  const kept = ['a', ...some(columnsOf(from).slice(1), 75)];
  const layout = () => {
    const [partition, sort] = [pick(kept), pick(kept)];
    const grain = partition === 't' ? ` BY ${pick(GRAINS)}` : '';
    const clauses = [` DISTRIBUTE BY (${pick(kept)})`, ` ${pick(['', 'STRIPED '])}PARTITION BY (${partition}${grain})`];
    return some(sort === partition ? clauses : [...clauses, ` LOCALSORT BY (${sort})`], 35).join('');
  };
  const hint = () =>
    chance(25) ? `/*+ ${pick(['CHOOSE', 'CHOOSE', 'EXCLUDE'])}_REFLECTIONS(${pick(['grouped', 'raw'])}) */ ` : '';
  const summary = `SELECT ${kept.map(key).map((expr, i) => `${expr} AS c${i}`)}, count(*) AS n, ${aggregate(kept)} AS z
    FROM ${from}${where(filters)} GROUP BY ALL${pick(['', ` HAVING count(*) > ${draw(9)}`])}`;

  const fewerJoins = () => (chance(50) ? from.replace(/ (LEFT )?JOIN e .*/, '') : from.replace(/^f .*/, 'f'));

  function query(): string {
    if (chance(10))
      return `SELECT ${pick(['*', 'c0, z', 'sum(n)'])} FROM summary${where(some([`c0 > ${draw(3)}`, `n > ${draw(20)}`], 40))}`;
    const source = chance(60) ? from : chance(70) ? fewerJoins() : pick(JOINS);
    const columns = columnsOf(source).filter((column) => kept.includes(column) || chance(25));
    const own = source === from || !filters.some((filter) => /\b[kwu]\b/.test(filter)) ? some(filters, 92) : [];
    const rows = `FROM ${source}${where([...own, ...times(draw(3), () => predicate(chance(10) ? ['x'] : columns))])}`;
    if (chance(15))
      return `SELECT ${pick(['', 'DISTINCT '])}${[...some(columns, 50).map(key), pick(['a', 'x'])]} ${rows}`;
    const keys = some(columns, 35).map(key);
    const groups = keys.length ? ` GROUP BY ${pick(['', '', '', 'ROLLUP ', 'CUBE '])}(${keys})` : '';
    const having = chance(15) ? ` HAVING ${pick(['count(*)', 'sum(x)'])} > ${draw(30)}` : '';
    return `SELECT ${hint()}${[...some(keys, 90), ...times(1 + draw(3), () => aggregate(columns))]} ${rows}${groups}${having}`;
  }

  yield `CREATE TABLE f AS ${facts(pick([0, 600, 1500, 1500, 1500, 3000]))}; CREATE TABLE g AS ${facts(draw(400))};
    CREATE TABLE d AS ${isStar ? keyed('k', 'w') : dimensions(draw(8))}; CREATE TABLE e AS ${keyed('j', 'u')}`;
  yield `CREATE VIEW v AS SELECT * FROM ${from}${where(filters)}; CREATE VIEW summary AS ${summary}`;
  yield `ALTER VIEW v CREATE AGGREGATE REFLECTION grouped
    USING DIMENSIONS (${kept.map((column) => (column === 't' ? `t BY ${pick(GRAINS)}` : column))})
    MEASURES (${MEASURES.map((column) => `${column} (${['COUNT', ...some(['SUM', 'MIN', 'MAX', 'VARIANCE', 'APPROXIMATE COUNT DISTINCT'], 90)]})`)})${layout()}`;
  if (chance(50))
    yield `ALTER VIEW v CREATE RAW REFLECTION raw USING DISPLAY (${[...kept, ...some(MEASURES, 80)]})${layout()}`;
  const isSummarized = chance(50);
  if (isSummarized) yield 'ALTER VIEW summary CREATE RAW REFLECTION summarized USING DISPLAY (c0, n, z)';
  else if (chance(50))
    yield `CREATE TABLE digest AS FROM summary; ALTER VIEW summary CREATE EXTERNAL REFLECTION outside USING digest`;
  // Enough of them that only the likely winners are costed.
  if (chance(10))
    for (let i = 0; i < 8; i++)
      yield `ALTER VIEW v CREATE AGGREGATE REFLECTION more${i} USING DIMENSIONS (${['a', ...some(kept.slice(1), 50)]}) MEASURES (${pick(MEASURES)})`;
  for (let round = 0; round < 4; round++) {
    yield* times(queriesPerChange, query);
    yield pick([
      `INSERT INTO f ${facts(1 + draw(40))}`,
      `INSERT INTO f ${facts(1 + draw(40))}`,
      `INSERT INTO d ${dimensions(2)}`,
      `DELETE FROM ${pick([`d WHERE k = ${draw(4)}`, `e WHERE j = ${draw(4)}`, 'g WHERE a = 1'])}`,
      `DELETE FROM f WHERE x = ${draw(20)}`,
      `UPDATE f SET b = ${draw(3)} WHERE x > ${draw(20)}`,
    ]);
    yield query();
    if (chance(85)) yield 'ALTER TABLE f REFRESH REFLECTIONS';
  }
}
