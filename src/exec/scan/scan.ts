import type { Emitter } from '../../codegen/emitter';
import { integer, isTrue } from '../../codegen/value';
import { isNested } from '../../core/nested';
import { columnRef, pathOf, transform, type ColumnId, type Expr } from '../../plan/expression';
import { ROW_NUMBER_FIELD } from '../../plan/logical';
import type { OperatorOf, ScanSegment } from '../../plan/physical/operators';
import { canFail, isVolatile } from '../../plan/properties';
import { ZONE_ROWS } from '../../segments/stripe';
import type { I32 } from '../../wasm/expressions';
import { Expressions } from '../pipeline/expressions';
import { placeIn, type LoopBody, type Morsel, type Source } from '../pipeline/pipeline';
import { Scope } from '../pipeline/scope';
import type { Query } from '../query';
import { markBytes } from './bitmap-index';
import type { Lease } from './cache';
import { ScannedColumn } from './column';
import type { Test } from './filter';
import type { Hint } from './hints';
import { AllOf } from './junctions';
import { Leases } from './leases';
import { beatsScanning } from './lookup';
import { windowTest } from './members';
import { NestedColumn } from './nested-column';
import { Selection } from './selection';

/** Where the zone maps leave fewer rows of a segment to scan, no index is looked at. */
const FEWEST_ROWS_INDEXED = 3 * ZONE_ROWS;

/** Reads this leaf's segments of a table, and filters them before any other column is touched. */
export class Scan implements Source {
  readonly sequence: number;
  readonly #columns = new Map<ColumnId, ScannedColumn | NestedColumn>();
  /** The leaves of nested columns that conditions test. */
  readonly #leaves = new Map<ColumnId, ScannedColumn>();
  readonly #filter: AllOf;
  /** Conditions that must run in order, on the rows that the filter leaves. */
  readonly #guarded: Expr[] = [];
  readonly #hints: readonly Hint[];
  #firstRow = 0;
  /** A bitmap of the current segment's rows that may pass, where indexes were used. */
  #marks = 0;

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
    const free: Expr[] = [];
    for (const written of operator.conditions) {
      const condition = transform(written, (node) => this.#asLeaf(node) ?? node);
      (canFail(condition) || isVolatile(condition) ? this.#guarded : free).push(condition);
    }
    this.#filter = new AllOf(query, (id) => this.#leaves.get(id) ?? this.#columns.get(id), free);
    this.#hints = hints
      .filter(({ id }) => this.#columns.get(id) instanceof ScannedColumn)
      .sort((a, b) => (a.set?.density ?? 1) - (b.set?.density ?? 1));
    for (const hint of this.#hints) this.#filter.filterOf(this.#columns.get(hint.id) as ScannedColumn).hints.push(hint);
  }

  async *morsels(): AsyncGenerator<Morsel> {
    const { query, operator } = this;
    const { meter } = query;
    const mine = operator.segments.filter((segment) => segment.leaf === query.leafIndex);
    const requests = operator.columns
      .filter(({ id }) => this.#columns.has(id))
      .map(({ field, type, reads }) => ({ field, type: reads ?? type }));
    const leases = new Leases(query, mine, requests);
    let index = 0;
    try {
      for (const segment of mine) {
        let lease = leases.current();
        meter.beginSegment(segment.firstRow, lease instanceof Promise);
        if (lease instanceof Promise) {
          lease = await lease;
          meter.segmentLoaded();
          query.signal.throwIfAborted();
        }
        index = operator.segments.indexOf(segment, index);
        if (this.#enter(segment, lease)) yield this.#morsel(segment, this.sequence + index / operator.segments.length);
        leases.pass(lease);
      }
    } finally {
      leases.close();
    }
  }

  loop(scope: Scope, batchStart: I32, to: I32, body: LoopBody): void {
    const { emitter } = scope;
    const from = this.operator.page ? this.#withinPage(emitter, batchStart, to) : batchStart;
    const visit: LoopBody = (row, next, place) => {
      new Expressions(this.#bind(scope, row)).require(this.#guarded, next);
      body(row, next, this.#guarded.length === 0 ? place : undefined);
    };
    const scopeOf = (row: I32): Scope => this.#bind(new Scope(emitter), row);
    const tests = this.#filter.tests(emitter, (condition): Test => ({
      row: (row) => isTrue(new Expressions(scopeOf(row)).value(condition)),
      isCostly: true,
    }));
    const sets = this.#hints.flatMap(({ id, set }) =>
      set ? [{ id, set, members: (this.#columns.get(id) as ScannedColumn).membership(emitter, set) }] : [],
    );
    if (tests.length + sets.length === 0)
      return emitter.f.for(from, to, 1, (row, next) => visit(row, next, placeIn(from, to, row)));

    const selection = new Selection(emitter, from, to);
    const isMarked = emitter.program.assume(() => this.#marks > 0);
    const isWindowed = ({ members }: (typeof sets)[number]): boolean => !isMarked && !!members?.ascends;
    const vectors = [
      ...(isMarked ? [] : tests.flatMap(({ vector }) => vector ?? [])),
      ...sets.filter(isWindowed).flatMap(({ members }) => (members ? windowTest(emitter.f, members) : [])),
    ];
    if (isMarked) selection.keepMarked(emitter.parameter(() => this.#marks));
    if (vectors.length > 0) selection.keepVectors(vectors);
    for (const { row, vector, isCostly } of tests) if (!isCostly && (isMarked || !vector)) selection.keep(row);
    for (const { id, set, members } of sets.filter((set) => !isWindowed(set))) {
      selection.ifWorthwhile(() =>
        members
          ? selection.keepMembers(members)
          : selection.keep((row) => set.emitContains(emitter, scopeOf(row).column(id))),
      );
    }
    for (const { row, isCostly } of tests) if (isCostly) selection.keep(row);
    selection.forEach(visit);
  }

  /** How many rows of the current segment come before the page. */
  get #skippedRows(): number {
    return Math.max(0, (this.operator.page?.start ?? 0) - this.#firstRow);
  }

  /** The first row of a batch that the page has, or else the batch's end. */
  #withinPage(emitter: Emitter, from: I32, to: I32): I32 {
    const start = emitter.parameter(() => this.#skippedRows);
    return emitter.f.let(start.gtU(to).select(to, start.gtU(from).select(start, from)));
  }

  #asLeaf(expr: Expr): Expr | undefined {
    const path = pathOf(expr);
    const nested = path && this.#columns.get(path.id);
    const leaf = path && nested instanceof NestedColumn ? nested.leafAt(path.fields) : undefined;
    if (leaf) this.#leaves.set(leaf.column.id, leaf);
    return leaf && columnRef(leaf.column);
  }

  #enter(segment: ScanSegment, { stripes, bytesFetched, bytesRead }: Lease): boolean {
    this.query.progress.bytesFetched += bytesFetched;
    this.query.progress.bytesRead += bytesRead;
    this.query.progress.segmentsScanned++;
    this.#firstRow = segment.firstRow;
    let index = 0;
    for (const column of this.#columns.values()) column.stripe = stripes[index++];
    return this.#filter.enter();
  }

  #morsel(segment: ScanSegment, sequence: number): Morsel {
    const rowCount = Math.min(segment.rowCount, (this.operator.page?.end ?? Infinity) - segment.firstRow);
    const zones = new Array<boolean>(Math.ceil(rowCount / ZONE_ROWS)).fill(true);
    zones.fill(false, 0, Math.floor(this.#skippedRows / ZONE_ROWS));
    this.#filter.strike(zones);
    let rowsToScan = 0;
    for (let zone = 0; zone < zones.length; zone++)
      if (zones[zone]) rowsToScan += Math.min(ZONE_ROWS, rowCount - zone * ZONE_ROWS);
    this.#mark(segment.rowCount, rowsToScan);
    return { sequence, rowCount, zones };
  }

  #mark(rowCount: number, rowsToScan: number): void {
    const { arena, tuning } = this.query;
    arena.free(this.#marks);
    this.#marks = 0;
    const lookup = rowsToScan >= FEWEST_ROWS_INDEXED || tuning.indexAlways ? this.#filter.lookUp(rowCount) : undefined;
    if (!lookup || !(tuning.indexAlways || beatsScanning(lookup, rowsToScan))) return;
    this.#marks = arena.zeroed(markBytes(rowCount));
    lookup.mark(this.#marks);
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
