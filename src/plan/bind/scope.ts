import { LochanError } from '../../core/errors';
import { quotePath } from '../../sql/names';
import type { Expr } from '../expression';

export interface ScopeColumn {
  readonly name: string;
  /** The path or alias of its table. The column that USING makes of two has none. */
  readonly table?: readonly string[];
  readonly expr: Expr;
  /**
   * - `qualified`: only with its table's name, as for the two columns behind a USING.
   * - `implicit`: in no star, and only where no other column has the name, as for `rowid`.
   */
  readonly visibility?: 'qualified' | 'implicit';
}

export const sameName = (a: string, b: string): boolean => a === b || a.toLowerCase() === b.toLowerCase();

/** Either may leave out the spaces and folders that the other has. */
export function isOfTable({ table }: ScopeColumn, qualifier: readonly string[]): boolean {
  if (!table) return false;
  const length = Math.min(table.length, qualifier.length);
  return table.slice(-length).every((part, i) => sameName(part, qualifier[qualifier.length - length + i]));
}

/** The columns of a FROM clause, by name. */
export class Scope {
  static readonly empty = new Scope([]);
  #byName?: Map<string, ScopeColumn[]>;

  constructor(readonly columns: readonly ScopeColumn[]) {}

  /** What `*` or `table.*` stands for. */
  star(table?: readonly string[]): ScopeColumn[] {
    return this.columns.filter((column) =>
      table ? column.visibility !== 'implicit' && isOfTable(column, table) : !column.visibility,
    );
  }

  find(path: readonly string[]): ScopeColumn | undefined {
    const qualifier = path.slice(0, -1);
    const matches = this.#named(path[qualifier.length]).filter((column) =>
      qualifier.length ? isOfTable(column, qualifier) : column.visibility !== 'qualified',
    );
    const explicit = matches.filter((column) => column.visibility !== 'implicit');
    const found = explicit.length ? explicit : matches;
    if (found.length < 2) return found.at(0);
    const choices = new Set(found.map(({ table = [], name }) => quotePath([...table, name])));
    const advice = choices.size > 1 ? `Write ${[...choices].join(' or ')}.` : 'Give each table its own alias.';
    throw new LochanError('ambiguous', `The column "${path.join('.')}" is in more than one table. ${advice}`);
  }

  #named(name: string): readonly ScopeColumn[] {
    if (!this.#byName) {
      this.#byName = new Map();
      for (const column of this.columns) {
        const key = column.name.toLowerCase();
        this.#byName.set(key, [...(this.#byName.get(key) ?? []), column]);
      }
    }
    return this.#byName.get(name.toLowerCase()) ?? [];
  }
}

/** `k, k` becomes `k, k_1`, so that every column of a subquery can be named. */
export function uniqueNames(names: readonly string[]): string[] {
  const counts = new Map<string, number>();
  return names.map((name) => {
    const key = name.toLowerCase();
    let unique = name;
    let count = counts.get(key) ?? 0;
    while (counts.has(unique.toLowerCase())) unique = `${name}_${++count}`;
    counts.set(unique.toLowerCase(), 0).set(key, count);
    return unique;
  });
}
