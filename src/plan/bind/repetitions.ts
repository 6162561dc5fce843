/**
 * Dremel's paths. One through a repeated field means one element of it, which is a column that no plan has yet. By the
 * end of the SELECT, each such column has become the parameter of a lambda, or the output of an UNNEST.
 */
import { columnRef, columnsIn, type Column, type Expr } from '../expression';
import { fingerprint } from '../fingerprint';
import type { Plan } from '../logical';
import { childrenOf } from '../../core/nested';
import { elementType, filtered, operation, transformed, type Variable } from '../nesting';
import { invalid, type Binder } from './binder';
import { attach, columnsBehind } from './deferred';
import type { Scope } from './scope';

/** A repeated field. */
export interface Level {
  readonly column: Column;
  readonly element: Variable;
  /** Over the parent's element, or else over the record. */
  readonly list: Expr;
  /** The repeated fields that it lies in, outermost first, and then itself. */
  readonly chain: readonly Level[];
}

/** A field on the way to a value. */
export interface PathStep {
  readonly name: string;
  readonly expr: Expr;
}

export class Repetitions {
  readonly #levels = new Map<string, Level>();
  /** Those that are rows of the plan. */
  readonly #flattened = new Set<Level>();

  constructor(
    private readonly binder: Binder,
    private readonly scope: Scope,
  ) {}

  get isUsed(): boolean {
    return this.#levels.size > 0;
  }

  /** Gives the list's element. */
  enter(list: Expr): Expr {
    let level = this.#levels.get(fingerprint(list));
    if (!level) {
      const above = this.chainOf([list]);
      const path = [...above.slice(-1).map(({ column }) => column.name), ...this.stepsTo(list).map(({ name }) => name)];
      const column = this.binder.context.newColumn(path.join('.') || 'list', elementType(list));
      const chain = [...above];
      chain.push((level = { column, element: columnRef(column) as Variable, list, chain }));
      this.#levels.set(fingerprint(list), level);
    }
    return { ...level.element };
  }

  /** Whether a path that is already Dremel's ends at a list, and so goes on into it. */
  isRepeated(value: Expr): boolean {
    return value.type.kind === 'list' && this.unflattened([value]).length > 0;
  }

  /** The fields that lead to a value from the nearest repeated field, or from the record. */
  stepsTo(expr: Expr): PathStep[] {
    const column = this.scope.columns.find((candidate) => fingerprint(candidate.expr) === fingerprint(expr));
    if (column) return [{ name: column.name, expr }];
    if (expr.kind !== 'nested' || expr.op !== 'field') return [];
    const [struct] = expr.args;
    return [...this.stepsTo(struct), { name: childrenOf(struct.type)[expr.index].name, expr }];
  }

  /** The repeated fields down to the most repeated input of some expressions, which must all lie on one path. */
  chainOf(exprs: readonly Expr[]): readonly Level[] {
    const used = this.#usedBy(exprs).sort((a, b) => b.chain.length - a.chain.length);
    const stray = used.find((level) => !used[0].chain.includes(level) && !this.#flattened.has(level));
    if (!stray) return used.at(0)?.chain ?? [];
    const [name, other] = [stray.column.name, used[0].column.name];
    throw invalid(
      `"${other}" and "${name}" repeat independently, so one expression cannot use both. ` +
        `Unnest one first: add UNNEST(${name}) AS u(x) to the FROM clause, and write x in its place.`,
    );
  }

  /** As `chainOf`, without those that are rows already. */
  unflattened(exprs: readonly Expr[]): Level[] {
    return this.chainOf(exprs).filter((level) => !this.#flattened.has(level));
  }

  /** Makes a row of each element that the expressions use, and one with NULL of a list that has none. */
  flatten(input: Plan, exprs: readonly Expr[]): Plan {
    if (!this.isUsed) return input;
    for (const level of exprs.flatMap((expr) => this.unflattened([expr]))) {
      if (this.#flattened.has(level)) continue;
      this.#flattened.add(level);
      const lists = [{ column: level.column, expr: level.list }];
      input = { kind: 'unnest', input: attach(this.binder, input, [level.list]), lists, outer: true };
    }
    return input;
  }

  /** The value for each element along a chain, as lists within lists. Missing lists are empty. */
  nest(chain: readonly Level[], value: Expr, condition?: Expr): Expr {
    return chain.reduceRight((inner, level) => {
      const isFiltered = condition && level === chain.at(-1);
      const list = isFiltered ? filtered(level.list, [level.element], this.closed(condition)) : level.list;
      return transformed(operation('orEmpty', list), [level.element], this.closed(inner));
    }, value);
  }

  /** Checks that an expression can become the body of a lambda. */
  closed(expr: Expr): Expr {
    const deferred = [...columnsIn([expr])].flatMap((id) => this.binder.deferred.get(id)?.column ?? []);
    const level = this.#usedBy(deferred.map(columnRef)).find((used) => !this.#flattened.has(used));
    if (!level) return expr;
    const { name } = level.column;
    throw invalid(
      `A subquery cannot use the repeated field "${name}". Add UNNEST(${name}) AS u(x) to the FROM clause, and use x.`,
    );
  }

  #usedBy(exprs: readonly Expr[]): Level[] {
    if (!this.isUsed) return [];
    const ids = columnsBehind(this.binder, exprs);
    return [...this.#levels.values()].filter(({ column }) => ids.has(column.id));
  }
}
