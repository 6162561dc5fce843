import { integer, isTrue } from '../../codegen/value';
import { isNested } from '../../core/nested';
import { columnRef, columnsIn, pathOf, transform, type ColumnId, type Expr } from '../../plan/expression';
import { ROW_NUMBER_FIELD } from '../../plan/logical';
import type { OperatorOf, ScanSegment } from '../../plan/physical/operators';
import { canFail, isVolatile } from '../../plan/properties';
import { ZONE_ROWS } from '../../segments/stripe';
import type { I32 } from '../../wasm/expressions';
import type { Label } from '../../wasm/function';
import { Expressions } from '../pipeline/expressions';
import type { Morsel, Source } from '../pipeline/pipeline';
import { Scope } from '../pipeline/scope';
import type { Query } from '../query';
import type { Lease } from './cache';
import { ScannedColumn } from './column';
import { ColumnFilter } from './column-filter';
import type { Hint } from './hints';
import { NestedColumn } from './nested-column';
import { Selection } from './selection';

/** Segments that are being read while the current one is scanned. */
const READ_AHEAD = 2;

/** Reads this leaf's segments of a table, and filters them before any other column is touched. */
export class Scan implements Source {
  readonly sequence: number;
  readonly #columns = new Map<ColumnId, ScannedColumn | NestedColumn>();
  /** The leaves of nested columns that conditions test. */
  readonly #leaves = new Map<ColumnId, ScannedColumn>();
  readonly #filters = new Map<ColumnId, ColumnFilter>();
  /** Conditions on several columns that may run on any row, and those that must run in order on the rows left. */
  readonly #free: Expr[] = [];
  readonly #guarded: Expr[] = [];
  readonly #hints: readonly Hint[];
  #firstRow = 0;

  constructor(
    private readonly query: Query,
    private readonly operator: OperatorOf<'scan'>,
    hints: readonly Hint[],
  ) {
    this.sequence = query.nextSequence();
    let lastId = Number.MIN_SAFE_INTEGER;
    for (const column of operator.columns) {
      const { id, type, reads = type } = column;
      if (isNested(type)) this.#columns.set(id, new NestedColumn(id, type, reads, () => ++lastId));
      else if (column.field !== ROW_NUMBER_FIELD) this.#columns.set(column.id, new ScannedColumn(column));
    }
    for (const written of operator.conditions) {
      const condition = transform(written, (node) => this.#asLeaf(node) ?? node);
      const ids = [...columnsIn([condition])];
      if (canFail(condition) || isVolatile(condition)) this.#guarded.push(condition);
      else if (ids.length === 1 && this.#isFlat(ids[0])) this.#filterOf(ids[0]).add(condition);
      else this.#free.push(condition);
    }
    this.#hints = hints
      .filter(({ id }) => this.#isFlat(id))
      .sort((a, b) => (a.set?.density ?? 1) - (b.set?.density ?? 1));
    for (const hint of this.#hints) this.#filterOf(hint.id).hints.push(hint);
  }

  async *morsels(): AsyncGenerator<Morsel> {
    const { query, operator } = this;
    const mine = [...operator.segments.entries()].filter(([, segment]) => segment.leaf === query.leafIndex);
    const requests = operator.columns
      .filter(({ id }) => this.#columns.has(id))
      .map(({ field, type, reads }) => ({ field, type: reads ?? type }));
    const leases: Promise<Lease>[] = [];
    let leased = 0;
    try {
      for (const [position, [index, segment]] of mine.entries()) {
        // The first segment comes alone, since it may be all that a LIMIT needs.
        for (const end = Math.min(mine.length, position + 1 + Math.min(position, READ_AHEAD)); leased < end; leased++) {
          const lease = query.leaf.stripes.lease(mine[leased][1], requests, query.signal);
          // A failure is thrown when its segment's turn comes, if it ever does.
          lease.catch(() => undefined);
          leases.push(lease);
        }
        const lease = await leases[0];
        query.signal.throwIfAborted();
        if (this.#enter(segment, lease)) yield this.#morsel(segment, this.sequence + index / operator.segments.length);
        void leases.shift();
        lease.release();
      }
    } finally {
      for (const lease of leases) lease.then((unused) => unused.release()).catch(() => undefined);
    }
  }

  loop(scope: Scope, from: I32, to: I32, body: (row: I32, next: Label) => void): void {
    const { emitter } = scope;
    const visit = (row: I32, next: Label): void => {
      new Expressions(this.#bind(scope, row)).require(this.#guarded, next);
      body(row, next);
    };
    const plans = [...this.#filters.values()].map((filter) => filter.plan(emitter));
    const [vectors, lookUps] = [plans.flatMap((plan) => plan.vectors), plans.flatMap((plan) => plan.lookUps)];
    const conditions = [...plans.flatMap((plan) => plan.conditions), ...this.#free];
    const sets = this.#hints.flatMap(({ id, set }) => (set ? [{ id, set }] : []));
    if (vectors.length + lookUps.length + conditions.length + sets.length === 0)
      return emitter.f.for(from, to, 1, visit);

    const selection = new Selection(emitter, from, to);
    const scopeOf = (row: I32): Scope => this.#bind(new Scope(emitter), row);
    if (vectors.length > 0) selection.keepVectors(vectors);
    for (const lookUp of lookUps) selection.keep(lookUp);
    for (const { id, set } of sets)
      selection.keepIfWorthwhile((row) => set.emitContains(emitter, scopeOf(row).column(id)));
    for (const condition of conditions) selection.keep((row) => isTrue(new Expressions(scopeOf(row)).value(condition)));
    selection.forEach(visit);
  }

  #asLeaf(expr: Expr): Expr | undefined {
    const path = pathOf(expr);
    const nested = path && this.#columns.get(path.id);
    const leaf = path && nested instanceof NestedColumn ? nested.leafAt(path.fields) : undefined;
    if (leaf) this.#leaves.set(leaf.column.id, leaf);
    return leaf && columnRef(leaf.column);
  }

  #isFlat(id: ColumnId): boolean {
    return this.#leaves.has(id) || this.#columns.get(id) instanceof ScannedColumn;
  }

  #filterOf(id: ColumnId): ColumnFilter {
    const column = this.#leaves.get(id) ?? (this.#columns.get(id) as ScannedColumn);
    const filter = this.#filters.get(id) ?? new ColumnFilter(this.query, column);
    this.#filters.set(id, filter);
    return filter;
  }

  #enter(segment: ScanSegment, { stripes, bytesFetched, bytesRead = 0 }: Lease): boolean {
    this.query.progress.bytesFetched += bytesFetched;
    this.query.progress.bytesRead += bytesRead;
    this.query.progress.segmentsScanned++;
    this.#firstRow = segment.firstRow;
    let index = 0;
    for (const column of this.#columns.values()) column.stripe = stripes[index++];
    return [...this.#filters.values()].every((filter) => filter.enter());
  }

  #morsel({ rowCount }: ScanSegment, sequence: number): Morsel {
    const filters = [...this.#filters.values()];
    const wanted = (from: number, to: number): boolean => {
      const zone = Math.floor(from / ZONE_ROWS);
      if (!filters.every((filter) => filter.wants(zone))) return false;
      this.query.progress.rowsScanned += to - from;
      return true;
    };
    return { sequence, rowCount, wanted };
  }

  #bind(scope: Scope, row: I32): Scope {
    for (const leaf of this.#leaves.values()) leaf.bind(scope, row);
    for (const { id, type, range } of this.operator.columns) {
      const column = this.#columns.get(id);
      if (column) column.bind(scope, row);
      else
        scope.bind(id, {
          load: () => integer(type, scope.emitter.longParameter(() => BigInt(this.#firstRow)).add(row.toI64U()), range),
        });
    }
    return scope;
  }
}
