import type { Emitter } from '../../codegen/emitter';
import type { RowField, RowLayout } from '../../codegen/layout';
import { loadField } from '../../codegen/slots';
import type { Compiled } from '../../codegen/value';
import type { ColumnId } from '../../plan/expression';
import type { I32 } from '../../wasm/expressions';
import type { Label } from '../../wasm/function';
import { placeIn, type Pipeline, type Source, type Stored } from '../pipeline/pipeline';
import type { Scope } from '../pipeline/scope';
import type { Query } from '../query';
import type { Run } from './rows';

/** Stored rows that a pipeline can read. They may be made as they are asked for. */
export interface Relation {
  readonly layout: RowLayout;
  readonly runs: Iterable<Run> | AsyncIterable<Run>;
  /** The text of a run is gone once the next is asked for. */
  readonly isFleeting?: boolean;
}

/** A field of one of the relation's rows. */
export function readField(
  { f }: Emitter,
  { isFleeting }: Pick<Relation, 'isFleeting'>,
  row: I32,
  field: RowField,
): Compiled {
  const value = loadField(f, row, field);
  return isFleeting && value.form === 'bytes' ? { ...value, lasting: false } : value;
}

/** Binds the first fields of a stored row to columns. */
export function bindFields(scope: Scope, ids: readonly ColumnId[], row: I32, relation: Omit<Relation, 'runs'>): void {
  ids.forEach((id, i) =>
    scope.bind(id, { load: () => readField(scope.emitter, relation, row, relation.layout.fields[i]) }),
  );
}

/** `visit` emits whatever else is done with each row's address before the row flows on. */
export function rowSource(
  query: Query,
  relation: Relation,
  ids: readonly ColumnId[],
  visit?: (scope: Scope, row: I32, next: Label) => void,
): Source & Pick<Stored, 'runs'> & { emitAddress(emitter: Emitter, index: I32): I32 } {
  const sequence = query.nextSequence();
  const { layout } = relation;
  let address = 0;
  const emitAddress = (emitter: Emitter, index: I32): I32 =>
    emitter.f.let(emitter.parameter(() => address).add(index.mul(layout.stride)));
  // The runs were numbered by an earlier source, so this keeps their order and stays below the next source's.
  const sequenceOf = (run: Run): number => sequence + run.sequence / sequence;
  return {
    sequence,
    emitAddress,
    async *runs() {
      for await (const run of relation.runs) yield { ...run, sequence: sequenceOf(run) };
    },
    async *morsels() {
      for await (const run of relation.runs) {
        address = run.address;
        yield { sequence: sequenceOf(run), rowCount: run.count };
      }
    },
    loop(scope, from, to, body) {
      scope.emitter.f.for(from, to, 1, (index, next) => {
        const row = emitAddress(scope.emitter, index);
        bindFields(scope, ids, row, relation);
        visit?.(scope, row, next);
        body(index, next, visit ? undefined : placeIn(from, to, index));
      });
    },
  };
}

export const readRows = (...args: Parameters<typeof rowSource>): Pipeline[] => [
  { source: rowSource(...args), steps: [] },
];

/** For rows in few and long runs, which may become a result as they are. */
export function readStored(query: Query, relation: Relation, ids: readonly ColumnId[]): Pipeline[] {
  const source = rowSource(query, relation, ids);
  const { stride, fields } = relation.layout;
  const stored = { stride, fields: new Map(ids.map((id, i) => [id, fields[i]])), counts: [], runs: source.runs };
  return [{ source, steps: [], stored }];
}

export const idsOf = (columns: readonly { readonly id: ColumnId }[]): ColumnId[] => columns.map(({ id }) => id);
