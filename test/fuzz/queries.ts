import type { Choices } from './choices';
import { aggregate, direction, expression, link, operand, someFamily, windowCall, type Scope } from './expressions';
import type { Column, Family, Table } from './schema';

interface Source {
  sql: string;
  columns: Column[];
}

/** Where a query stands: what it can read, the columns of the queries around it, and how much deeper it may nest. */
interface Place {
  tables: Table[];
  outer: Column[];
  depth: number;
}

const FAMILIES: Family[] = ['integer', 'integer', 'integer', 'text', 'decimal', 'double', 'date', 'boolean'];
const JOINS = ['JOIN', 'JOIN', 'JOIN', 'LEFT JOIN', 'LEFT JOIN', 'RIGHT JOIN', 'FULL JOIN', 'SEMI JOIN', 'ANTI JOIN'];
const SET_OPERATIONS = ['UNION ALL', 'UNION ALL', 'UNION', 'INTERSECT', 'EXCEPT', 'INTERSECT ALL', 'EXCEPT ALL'];

const outputColumns = (families: Family[]) => families.map((family, i) => ({ sql: `c${i}`, family }));
const selectList = (exprs: string[]) => exprs.map((sql, i) => `${sql} AS c${i}`).join(', ');

/** Makes queries whose rows, taken in any order, are the same in every correct engine. */
class Generator {
  #names = 0;

  constructor(private readonly choices: Choices) {}

  families() {
    return this.choices.several(1, 3, () => this.choices.pick(FAMILIES));
  }

  query(place: Place, families: Family[]): string {
    const { choices } = this;
    const deeper = { ...place, depth: place.depth - 1 };
    const nests = Number(place.depth > 0);
    return choices.weighted(
      [10, () => this.#select(place, families)],
      [5, () => this.#grouped(place, families)],
      [2, () => this.#windowed(place, families)],
      [
        2 * nests,
        () => `(${this.query(deeper, families)}) ${choices.pick(SET_OPERATIONS)} (${this.query(deeper, families)})`,
      ],
      [2 * nests, () => this.#limited(deeper, families, choices.pick([2, 1, 5, 0]))],
      [2 * nests, () => this.#withRelation(deeper, families)],
    );
  }

  #scope(place: Place, columns: Column[]): Scope {
    const inner = { ...place, outer: [...columns, ...place.outer], depth: place.depth - 1 };
    const subquery = (families: Family[], oneRow: boolean) => {
      if (!oneRow) return this.query(inner, families);
      return this.choices.weighted(
        [3, () => this.#grouped(inner, families, 0)],
        [1, () => this.#limited(inner, families, 1)],
      );
    };
    return { choices: this.choices, columns, outer: place.outer, subquery: place.depth > 0 ? subquery : undefined };
  }

  #aliased(sql: string, columns: Column[]): Source {
    const alias = `x${this.#names++}`;
    return { sql: `${sql} ${alias}`, columns: columns.map((column) => ({ ...column, sql: `${alias}.${column.sql}` })) };
  }

  #derived(place: Place, lead = '') {
    const families = this.families();
    return this.#aliased(
      `${lead}(${this.query({ ...place, depth: place.depth - 1 }, families)})`,
      outputColumns(families),
    );
  }

  #source(place: Place): Source {
    const table = () => {
      const { name, columns } = this.choices.pick(place.tables);
      return this.#aliased(name, columns);
    };
    return this.choices.weighted([3, table], [Number(place.depth > 0), () => this.#derived(place)]);
  }

  #joined(place: Place, left: Source): Source {
    const { choices } = this;
    const both = (right: Source, sql: string) => ({
      sql: `${left.sql} ${sql}`,
      columns: [...left.columns, ...right.columns],
    });
    const onCondition = () => {
      const type = choices.pick(JOINS);
      // DuckDB takes outer columns only in inner joins.
      const sidePlace = type === 'JOIN' ? place : { ...place, outer: [] };
      const right = this.#source(sidePlace);
      const scope = { choices, columns: [...left.columns, ...right.columns], outer: sidePlace.outer };
      const key = () => link({ ...scope, columns: left.columns }, right.columns);
      const terms = Array.from({ length: choices.pick([1, 1, 1, 2]) }, (_, i) =>
        choices.weighted([i ? 1 : 8, key], [2, () => expression(scope, 'boolean', 1)]),
      );
      const joined = both(right, `${type} ${right.sql} ON ${terms.join(' AND ')}`);
      return /SEMI|ANTI/.test(type) ? { ...joined, columns: left.columns } : joined;
    };
    const crossed = () => {
      const right = this.#source(place);
      return both(right, `CROSS JOIN ${right.sql}`);
    };
    const lateral = () => {
      const right = this.#derived({ ...place, outer: [...left.columns, ...place.outer] }, 'LATERAL ');
      return both(right, `${choices.pick(['JOIN', 'LEFT JOIN'])} ${right.sql} ON true`);
    };
    return choices.weighted([10, onCondition], [1, crossed], [Number(place.depth > 0), lateral]);
  }

  /** The FROM and WHERE clauses. */
  #rows(place: Place) {
    const { choices } = this;
    let from = this.#source(place);
    for (let joins = choices.pick(place.outer.length ? [0, 0, 0, 1] : [0, 0, 1, 1, 1, 2, 3]); joins > 0; joins--)
      from = this.#joined(place, from);
    const scope = this.#scope(place, from.columns);
    const terms = Array.from({ length: choices.pick([0, 0, 1, 1, 1, 2]) }, () =>
      expression(scope, 'boolean', 1 + choices.below(2)),
    );
    if (place.outer.length && choices.chance(70)) terms.splice(choices.below(2), 0, link(scope, place.outer));
    return { scope, sql: `FROM ${from.sql}${terms.length ? ` WHERE ${terms.join(' AND ')}` : ''}` };
  }

  #select(place: Place, families: Family[]) {
    const { scope, sql } = this.#rows(place);
    const distinct = this.choices.chance(12) ? 'DISTINCT ' : '';
    return `SELECT ${distinct}${selectList(families.map((family) => expression(scope, family, this.choices.below(3))))} ${sql}`;
  }

  #grouped(place: Place, families: Family[], mostKeys = 2) {
    const { choices } = this;
    const { scope, sql } = this.#rows(place);
    const keys = [...new Set(choices.several(0, mostKeys, () => choices.pick(scope.columns)))];
    const names = keys.map((key) => key.sql).join(', ');
    // In a correlated subquery without aggregates, DuckDB loses the empty grouping set's row for an empty input.
    const form = place.outer.length
      ? '$'
      : choices.pick(['$', '$', '$', '$', 'ROLLUP ($)', 'CUBE ($)', 'GROUPING SETS (($), (), ($))']);
    const output = (family: Family) => {
      const summary = { sql: aggregate(scope, family), family };
      const above = { choices, columns: [summary, ...keys], outer: place.outer };
      return choices.weighted(
        [3, () => summary.sql],
        [3, () => expression(above, family, 1)],
        [Number(family === 'integer' && keys.length > 0), () => `grouping(${names})`],
      );
    };
    const outputs = families.map(output);
    // Without keys, only an aggregate makes the query give one row.
    if (keys.length === 0)
      outputs[0] = choices.chance(20)
        ? `coalesce(${aggregate(scope, families[0])}, ${outputs[0]})`
        : aggregate(scope, families[0]);
    const having = choices.chance(20) ? ` HAVING ${output('boolean')}` : '';
    return `SELECT ${selectList(outputs)} ${sql}${keys.length ? ` GROUP BY ${form.replaceAll('$', names)}` : ''}${having}`;
  }

  #windowed(place: Place, [first, ...others]: Family[]) {
    const { scope, sql } = this.#rows(place);
    const outputs = [windowCall(scope, first), ...others.map((family) => operand(scope, family))];
    const family = someFamily(scope);
    const qualify = this.choices.chance(20) ? ` QUALIFY c0 IS NOT NULL OR ${operand(scope, family)} IS NULL` : '';
    return `SELECT ${selectList(outputs)} ${sql}${qualify}`;
  }

  #limited(place: Place, families: Family[], count: number) {
    const { choices } = this;
    const source = this.#aliased(`(${this.query(place, families)})`, outputColumns(families));
    const order = source.columns.map(({ sql }) => sql + direction(choices));
    return `SELECT * FROM ${source.sql} ORDER BY ${order.join(', ')} LIMIT ${count}${choices.chance(25) ? ' OFFSET 1' : ''}`;
  }

  #withRelation(place: Place, families: Family[]) {
    const { choices } = this;
    const name = `w${this.#names++}`;
    const recursive = choices.chance(20);
    const own: Family[] = recursive ? ['integer'] : this.families();
    const definition = recursive
      ? `SELECT CAST(c0 % 4 AS INTEGER) AS c0 FROM (${this.query(place, own)}) ${choices.pick(['UNION ALL', 'UNION'])} SELECT c0 + 1 FROM ${name} WHERE c0 < 3`
      : this.query(place, own);
    const table = { name, columns: outputColumns(own) };
    const body = this.query(
      { ...place, tables: [table, table, table, table, ...place.tables], depth: place.depth + choices.below(2) },
      families,
    );
    return `WITH ${recursive ? 'RECURSIVE ' : ''}${name} AS (${definition}) SELECT * FROM (${body})`;
  }
}

export function generateQuery(choices: Choices, tables: Table[]) {
  const generator = new Generator(choices);
  return generator.query({ tables, outer: [], depth: choices.pick([0, 1, 1, 1, 2, 2]) }, generator.families());
}
