import type { Emitter } from '../../codegen/emitter';
import { columnsIn, conjuncts, type ColumnId, type Expr } from '../../plan/expression';
import type { Query } from '../query';
import { ScannedColumn } from './column';
import { ColumnFilter } from './column-filter';
import { elementFilter } from './element-filter';
import type { Evaluate, Filter, Test } from './filter';
import { lookUpAll, lookUpAny, type Lookup } from './lookup';
import type { NestedColumn } from './nested-column';

type FindColumn = (id: ColumnId) => ScannedColumn | NestedColumn | undefined;

/** An AND. The conditions on each single column go together. */
export class AllOf implements Filter {
  readonly #byColumn = new Map<ScannedColumn, ColumnFilter>();
  readonly #filters: Filter[] = [];
  readonly #others: Expr[] = [];

  constructor(
    private readonly query: Query,
    find: FindColumn,
    conditions: readonly Expr[],
  ) {
    for (const condition of conditions) {
      const columns = [...columnsIn([condition])].map(find);
      const [column] = columns;
      if (columns.length === 1 && column instanceof ScannedColumn) this.filterOf(column).add(condition);
      else if (condition.kind === 'or') this.#filters.push(new AnyOf(query, find, condition));
      else {
        this.#others.push(condition);
        const elements = column && !(column instanceof ScannedColumn) && elementFilter(query, column, condition);
        if (elements && columns.length === 1) this.#filters.push(elements);
      }
    }
  }

  filterOf(column: ScannedColumn): ColumnFilter {
    let filter = this.#byColumn.get(column);
    if (!filter) {
      this.#byColumn.set(column, (filter = new ColumnFilter(this.query, column)));
      this.#filters.push(filter);
    }
    return filter;
  }

  enter(): boolean {
    return this.#filters.every((filter) => filter.enter());
  }

  strike(zones: boolean[]): void {
    for (const filter of this.#filters) filter.strike(zones);
  }

  tests(emitter: Emitter, evaluate: Evaluate): Test[] {
    return [...this.#filters.flatMap((filter) => filter.tests(emitter, evaluate)), ...this.#others.map(evaluate)];
  }

  lookUp(rowCount: number): Lookup | undefined {
    const lookups: Lookup[] = [];
    for (const filter of this.#filters) {
      const lookup = filter.lookUp(rowCount);
      if (lookup) lookups.push(lookup);
    }
    return lookups.length > 1 ? lookUpAll(this.query, lookups, rowCount) : lookups.at(0);
  }
}

/** Past this many branches, an OR is only evaluated: each choice of the live ones would take code of its own. */
const MOST_BRANCHES = 4;

/** An OR over several columns. Only the branches that a segment's rows may pass are tested in it. */
class AnyOf implements Filter {
  readonly #branches: readonly AllOf[];
  #live: readonly AllOf[] = [];
  #whichLive = '';

  constructor(
    query: Query,
    find: FindColumn,
    private readonly condition: Expr,
  ) {
    this.#branches = condition.args.map((branch) => new AllOf(query, find, conjuncts(branch)));
  }

  enter(): boolean {
    const areLive = this.#branches.map((branch) => branch.enter());
    this.#live = this.#branches.filter((_, i) => areLive[i]);
    this.#whichLive = areLive.join();
    return this.#live.length > 0;
  }

  strike(zones: boolean[]): void {
    const before = zones.slice();
    zones.fill(false);
    for (const branch of this.#live) {
      const own = before.slice();
      branch.strike(own);
      own.forEach((isWanted, zone) => (zones[zone] ||= isWanted));
    }
  }

  tests(emitter: Emitter, evaluate: Evaluate): Test[] {
    if (this.#branches.length > MOST_BRANCHES) return [evaluate(this.condition)];
    emitter.program.assume(() => this.#whichLive);
    const branches = this.#live.map((branch) => branch.tests(emitter, evaluate));
    if (branches.length === 1) return branches[0];
    if (branches.flat().some((test) => test.isCostly)) return [evaluate(this.condition)];
    return [branches.map((tests) => tests.reduce(joinedBy('and'))).reduce(joinedBy('or'))];
  }

  lookUp(rowCount: number): Lookup | undefined {
    const lookups = this.#live.map((branch) => branch.lookUp(rowCount));
    return lookups.every((lookup) => lookup !== undefined) ? lookUpAny(lookups) : undefined;
  }
}

const joinedBy =
  (operation: 'and' | 'or') =>
  ({ row: rowA, vector: vectorA }: Test, { row: rowB, vector: vectorB }: Test): Test => ({
    row: (row) => rowA(row)[operation](rowB(row)),
    vector: vectorA && vectorB && ((row) => vectorA(row)[operation](vectorB(row))),
  });
