import type { Emitter } from '../../codegen/emitter';
import { viewed, type View } from '../../codegen/views';
import { assert, present } from '../../core/errors';
import { factsOfType } from '../../core/facts';
import { childrenOf, isNested } from '../../core/nested';
import type { SqlType } from '../../core/types';
import type { ColumnId } from '../../plan/expression';
import type { Nesting } from '../../segments/stripe';
import { i32, type I32 } from '../../wasm/expressions';
import type { Binding, Scope } from '../pipeline/scope';
import type { LoadedStripe } from './cache';
import { ScannedColumn } from './column';

/** One node of a nested column's type, and where the current segment has it. */
interface Reader {
  enter(nesting: Nesting, address: number): void;
  at(emitter: Emitter, slot: I32): Binding;
  readonly children?: readonly Reader[];
  readonly column?: ScannedColumn;
}

function leafReader(id: ColumnId, type: SqlType): Reader {
  const column = new ScannedColumn({ id, ...factsOfType(type) });
  return {
    column,
    enter(nesting, address) {
      assert(nesting.kind === 'leaf', 'the stripe of a leaf field');
      column.stripe = { ...nesting.stripe, address: address + nesting.at };
    },
    at: (emitter, slot) => column.at(emitter, slot),
  };
}

/** `reads` is the part of `type` that is loaded. */
function readerOf(newId: () => ColumnId, type: SqlType, reads: SqlType | undefined): Reader {
  if (!reads || reads.kind === 'null')
    return { enter: () => undefined, at: (emitter) => ({ load: () => emitter.null(type), unread: true }) };
  if (!isNested(type)) return leafReader(newId(), type);
  const [all, loaded] = [childrenOf(type), childrenOf(reads)];
  const places = all.map(({ name }, i) =>
    all.length === loaded.length ? i : loaded.findIndex((other) => other.name === name),
  );
  const children = all.map((child, i) =>
    readerOf(newId, child.type, places[i] < 0 ? undefined : loaded[places[i]].type),
  );
  let [nulls, offsets] = [0, 0];

  const view = (emitter: Emitter, at: I32): View => {
    const { f, program } = emitter;
    const slot = f.let(at);
    const isNull = program.assume(() => nulls > 0) ? emitter.parameter(() => nulls).element(slot, 1) : undefined;
    if (type.kind === 'struct') return { isNull, count: i32(0), part: (i) => children[i as number].at(emitter, slot) };
    const ends = f.let(emitter.parameter(() => offsets).add(slot.shl(2)));
    const first = f.let(ends.loadI32());
    return { isNull, count: f.let(ends.loadI32(4).sub(first)), part: (i) => children[0].at(emitter, first.add(i)) };
  };
  return {
    children,
    enter(nesting, address) {
      assert(nesting.kind !== 'leaf', 'the nesting of a group');
      nulls = nesting.nullsAt === undefined ? 0 : address + nesting.nullsAt;
      if (nesting.kind === 'list') offsets = address + nesting.offsetsAt;
      const parts = nesting.kind === 'list' ? [nesting.child] : nesting.children;
      children.forEach((child, i) => child.enter(parts[places[i]], address));
    },
    at: (emitter, slot) => ({
      ...viewed(emitter, type, () => view(emitter, slot)),
      field: (index) => children[index].at(emitter, slot),
    }),
  };
}

/** A list, struct or map of a scan. Compiled code walks its offsets in step with its leaves, and assembles nothing. */
export class NestedColumn {
  readonly #root: Reader;
  #stripe?: LoadedStripe;

  /** `newId` gives the leaves ids of their own. */
  constructor(
    private readonly id: ColumnId,
    private readonly type: SqlType,
    reads: SqlType,
    newId: () => ColumnId,
  ) {
    this.#root = readerOf(newId, type, reads);
  }

  get stripe(): LoadedStripe {
    return present(this.#stripe, 'a segment to be current');
  }

  set stripe(stripe: LoadedStripe) {
    const { encoding, address } = (this.#stripe = stripe);
    assert(encoding.kind === 'nested', 'a nested stripe');
    this.#root.enter(encoding.root, address);
  }

  /** Of a list of flat values. */
  get elements(): ScannedColumn | undefined {
    return this.type.kind === 'list' ? this.#root.children?.[0].column : undefined;
  }

  /** A leaf that only structs lie above has a row for each record, and so can be filtered as any column is. */
  leafAt(fields: readonly number[]): ScannedColumn | undefined {
    return fields.reduce<Reader | undefined>((reader, index) => reader?.children?.[index], this.#root)?.column;
  }

  bind(scope: Scope, row: I32): void {
    scope.bind(this.id, this.#root.at(scope.emitter, row));
  }
}
