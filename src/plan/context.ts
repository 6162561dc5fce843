import type { SqlType } from '../core/types';
import type { Value } from '../core/values';
import type { Column, Expr } from './expression';

/** What the binder and the rules share while one statement is planned. */
export class PlanContext {
  /** `evaluate` runs an expression without columns on the executor, and throws what a query would. */
  constructor(
    readonly evaluate: (expr: Expr) => Value,
    public nextId = 0,
  ) {}

  newColumn(name: string, type: SqlType): Column {
    return { id: this.nextId++, name, type };
  }

  newRelation(): number {
    return this.nextId++;
  }
}
