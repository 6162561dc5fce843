import { loadField } from '../../codegen/slots';
import { asI32, boolean, integer, nullWhere } from '../../codegen/value';
import { LochanError, present } from '../../core/errors';
import { INTEGER } from '../../core/types';
import { layoutOf } from '../../core/values';
import { columnsIn } from '../../plan/expression';
import type { OperatorOf, Verdict } from '../../plan/physical/operators';
import { i32, type I32 } from '../../wasm/expressions';
import type { Label, Variable } from '../../wasm/function';
import { Expressions } from '../pipeline/expressions';
import { canMemoize, memoize } from '../pipeline/memo';
import type { Downstream, Stage, Step } from '../pipeline/pipeline';
import type { Origin, Scope } from '../pipeline/scope';
import { bindFields, idsOf } from '../rows/source';
import { MATCHED, NEXT } from './sweeps';
import type { JoinTable } from './table';

type Join = OperatorOf<'join'>;

/** The rows of a table up to this size count as codes, so what depends only on them is computed once for each. */
const MOST_CODED_ROWS = 1 << 18;

const tooManyRows = (): LochanError =>
  new LochanError(
    'invalid_query',
    'More than one row was returned by a subquery used as an expression. Add an aggregate or a LIMIT 1 to it.',
  );

/** Drops or marks the current row of a semi, anti or mark join. */
export function emitVerdict(scope: Scope, join: Join, verdict: Verdict, isMatched: I32, next: Label): void {
  if (verdict === 'marked')
    scope.bindValue(present(join.mark, 'a mark column'), boolean(scope.emitter.f.let(isMatched)));
  else scope.emitter.f.jumpIf(verdict === 'matched' ? isMatched.isZero() : isMatched, next);
}

/** The code that joins one probe row with a table. */
class Probe {
  constructor(
    private readonly stage: Stage,
    private readonly join: Join,
    private readonly table: JoinTable,
  ) {}

  /** For a join that gives each probe row at most once. */
  emitTest(verdict: Verdict, next: Label, downstream: Downstream): void {
    const cursor = this.stage.emitter.f.variable(this.#first());
    this.#seek(cursor);
    emitVerdict(this.stage.scope, this.join, verdict, cursor.ne(0), next);
    downstream(next);
  }

  /** For a join that gives only build rows, later. */
  emitMarking(): void {
    const { f } = this.stage.emitter;
    const cursor = f.variable(this.#first());
    f.while(cursor, (end) => {
      // Without further conditions all rows of a key match together, so one that has matched speaks for the rest.
      const sweeps = this.join.residual.length === 0;
      this.#seek(cursor, !sweeps);
      f.jumpIf(cursor.isZero(), end);
      if (sweeps) f.jumpIf(cursor.loadI32(MATCHED), end);
      f.store(cursor, i32(1), MATCHED);
      f.set(cursor, this.table.unique ? i32(0) : cursor.loadI32(NEXT));
    });
  }

  /** For a join that gives a probe row with its one match. */
  emitPair(next: Label, downstream: Downstream): void {
    const { emitter } = this.stage;
    const cursor = emitter.f.variable(this.#first());
    this.#seek(cursor);
    if (this.join.probeGives === 'pairs') emitter.f.jumpIf(cursor.isZero(), next);
    else if (!this.table.unique) {
      const second = emitter.f.variable(cursor);
      emitter.f.if(second, () => emitter.f.set(second, second.loadI32(NEXT)));
      this.#seek(second);
      emitter.failIf(second, [], tooManyRows);
    }
    this.#take(cursor);
    downstream(next);
  }

  /**
   * For a join that gives a probe row with each of its matches. The cursor outlives the call: a call that runs out of
   * fuel starts the probe row again, and every join in the pipeline goes on from its cursor.
   */
  emitPairs(downstream: Downstream): void {
    const { stage, join } = this;
    const { f } = stage.emitter;
    const cursor = stage.bookmark();
    const hasMatched = f.variable(cursor);
    f.if(cursor.isZero(), () => f.set(cursor, this.#first()));
    const canSuspend = stage.scope.repeatable;
    f.block((end) =>
      f.loop((top) => {
        this.#seek(cursor);
        f.jumpIf(join.probeGives === 'pairs' ? cursor.isZero() : cursor.isZero().and(hasMatched.ne(0)), end);
        f.set(hasMatched, i32(1));
        this.#take(cursor);
        f.block(downstream);
        if (join.probeGives !== 'pairs') f.jumpIf(cursor.isZero(), end);
        f.set(cursor, cursor.loadI32(NEXT));
        f.jumpIf(cursor.isZero(), end);
        if (canSuspend) f.rarely(stage.fuel().lt(0), () => stage.suspend());
        f.jump(top);
      }),
    );
  }

  /** Text keys that codes decide are looked up once for each combination of codes. */
  #first(): I32 {
    const { emitter, scope } = this.stage;
    const keys = this.join.keys.map(({ probe }) => probe);
    const find = (): I32 =>
      this.table.emitFirst(
        emitter,
        keys.map((key) => new Expressions(scope).value(key)),
      );
    const origins = keys.some(({ type }) => layoutOf(type) === 'bytes') ? scope.originsOf(columnsIn(keys)) : undefined;
    return canMemoize(scope, origins) ? asI32(memoize(scope, origins, () => integer(INTEGER, find()))) : find();
  }

  /** Moves the cursor on to the first row that matches, or to 0. */
  #seek(cursor: Variable<I32>, skipsMatched = false): void {
    const { stage, table, join } = this;
    const { emitter, scope } = stage;
    const { f } = emitter;
    const spendFuel = (): void => (table.unique ? undefined : f.set(stage.fuel(), stage.fuel().sub(1)));
    if (join.residual.length === 0) return spendFuel();
    f.while(cursor, (found) => {
      spendFuel();
      f.block((miss) => {
        if (skipsMatched) f.jumpIf(cursor.loadI32(MATCHED), miss);
        bindFields(scope, idsOf(join.buildColumns), cursor, table);
        new Expressions(scope).require(join.residual, miss);
        f.jump(found);
      });
      f.set(cursor, cursor.loadI32(NEXT));
    });
  }

  /** Brings the cursor's row into scope; in an outer join, NULLs where the cursor is 0. */
  #take(cursor: I32): void {
    const { table, join } = this;
    const { emitter, scope } = this.stage;
    const { f, program } = emitter;
    const { fields, stride } = table.layout;
    const isPadded = join.probeGives === 'pairs' ? undefined : f.let(cursor.isZero());
    const row = f.let(isPadded?.select(emitter.parameter(program.arena.zeroed(stride)), cursor) ?? cursor);
    if (join.buildGives !== 'nothing') f.store(row, i32(1), MATCHED);

    // Dividing by the power of two below the stride keeps rows apart, and costs less than dividing by the stride.
    const shift = Math.floor(Math.log2(stride));
    const place = row.sub(emitter.parameter(table.address)).shrU(shift).add(1);
    const origin: Origin = {
      code: () => isPadded?.select(i32(0), place) ?? place,
      count: () => ((table.count * stride) >>> shift) + 1,
      perMorsel: false,
    };
    const origins = table.count <= MOST_CODED_ROWS ? [origin] : undefined;
    join.buildColumns.forEach(({ id }, i) =>
      scope.bind(id, { load: () => nullWhere(loadField(f, row, fields[i]), isPadded), origins }),
    );
  }
}

export const probeStep =
  (join: Join, table: JoinTable): Step =>
  (stage, next, downstream) => {
    const probe = new Probe(stage, join, table);
    const { probeGives } = join;
    if (probeGives === 'nothing') probe.emitMarking();
    else if (probeGives === 'matched' || probeGives === 'unmatched' || probeGives === 'marked')
      probe.emitTest(probeGives, next, downstream);
    else if (table.unique || probeGives === 'single') probe.emitPair(next, downstream);
    else probe.emitPairs(downstream);
  };
