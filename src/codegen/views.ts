/** Nested values in compiled code. They are looked into where they lie, and packed only when they must be kept. */
import { childrenOf } from '../core/nested';
import type { SqlType } from '../core/types';
import { i32, i64, type I32 } from '../wasm/expressions';
import { copyBytes } from './bytes';
import type { Emitter } from './emitter';
import { COUNT_SIZE, packedLayout, type RowField } from './layout';
import { loadField, storeField } from './slots';
import { asBytes, bytes, notNull, nullFlag, nullWhere, type Compiled } from './value';

/** A value for which no code is emitted until it is asked for. */
export interface Lazy {
  /** Emits the code that gets the value, which packs a nested one. */
  readonly load: () => Compiled;
  /** Emits the code that looks into a nested value, where that needs no packing. */
  readonly view?: () => View;
  /** The query never reads it, so it is NULL. */
  readonly unread?: boolean;
}

/** A view of NULL is safe to use: it has no elements, and its fields are NULL. */
export interface View {
  readonly isNull?: I32;
  /** Of a list's or a map's elements. A struct does not use it. */
  readonly count: I32;
  /** A struct's field, by a number; or an element, by an index from 0 that is below `count` and does not change. */
  part(which: number | I32): Lazy;
}

export const ready = (value: Compiled): Lazy => ({ load: () => value });

export const viewed = (emitter: Emitter, type: SqlType, view: () => View): Lazy => ({
  load: () => pack(emitter, type, view()),
  view,
});

export const viewOf = (emitter: Emitter, value: Lazy): View => value.view?.() ?? packedView(emitter, value.load());

/** A value that is NULL, and whose code does not run, unless `condition` holds. */
export function onlyIf(emitter: Emitter, condition: I32, type: SqlType, value: Lazy): Lazy {
  const { f } = emitter;
  const load = (): Compiled =>
    emitter.choose(type, (give) => {
      f.if(condition, () => give(value.load()));
      give(emitter.null(type));
    });
  const view = (): View => {
    const [isNull, count] = [f.variable(i32(1)), f.variable(i32(0))];
    let inner: View;
    f.if(condition, () => {
      inner = viewOf(emitter, value);
      f.set(isNull, inner.isNull ?? i32(0));
      f.set(count, inner.count);
    });
    const part = (which: number | I32): Lazy =>
      typeof which === 'number'
        ? onlyIf(emitter, condition, childrenOf(type)[which].type, inner.part(which))
        : inner.part(which);
    return { isNull: f.let(isNull), count: f.let(count), part };
  };
  return value.unread ? value : { load, view };
}

/** Past this many fields and elements, the code for each shares its locals with the rest. */
const WIDE = 32;

const partCount = (type: SqlType): number =>
  childrenOf(type).reduce((count, child) => count + partCount(child.type), 1);

function forEachField<T>(
  { f }: Emitter,
  type: SqlType,
  fields: readonly T[],
  body: (field: T, index: number) => void,
): void {
  const isWide = f.isApart || partCount(type) > WIDE;
  fields.forEach((field, i) => (isWide ? f.apart(() => body(field, i)) : body(field, i)));
}

export function packedView({ f }: Emitter, value: Compiled): View {
  const { type, isNull } = value;
  const { fields, stride } = packedLayout(type);
  // What lies under a NULL may be no address at all.
  const start = f.let(isNull?.select(i32(0), asBytes(value).start) ?? asBytes(value).start);
  const read = (at: I32, field: RowField): Compiled => {
    const row = f.let(at);
    const part = loadField(f, row, field);
    if (part.form !== 'bytes') return part;
    return { ...part, start: f.let(row.add(part.start)), lasting: value.form === 'bytes' && value.lasting };
  };
  const count = type.kind === 'struct' ? i32(0) : f.let(isNull?.select(i32(0), start.loadI32()) ?? start.loadI32());
  const part = (which: number | I32): Lazy => ({
    load: () =>
      typeof which === 'number'
        ? nullWhere(read(start, fields[which]), isNull)
        : read(start.add(which.mul(stride)).add(COUNT_SIZE), fields[0]),
  });
  return { isNull, count, part };
}

/** Writes the rows first, pointing at their text where it is, and then copies them and the text into one block. */
function pack(emitter: Emitter, type: SqlType, view: View): Compiled {
  const { f } = emitter;
  const { fields, stride } = packedLayout(type);
  const isStruct = type.kind === 'struct';
  const size = f.let(isStruct ? i32(stride) : view.count.mul(stride).add(COUNT_SIZE));
  const forEachRow = (start: I32, body: (row: I32, index?: I32) => void): void =>
    isStruct ? body(start) : f.for(0, view.count, 1, (i) => body(f.let(start.add(i.mul(stride)).add(COUNT_SIZE)), i));

  const [rows, total] = [emitter.allocate(size), f.variable(size)];
  const texts: RowField[] = [];
  // This may run a few bytes past the newest allocation, as copying may.
  f.for(0, size, 8, (at) => f.store(rows.add(at), i64(0)));
  if (!isStruct) f.store(rows, view.count);
  forEachRow(rows, (row, index) =>
    forEachField(emitter, type, fields, (field, i) => {
      const part = view.part(index ?? i);
      if (part.unread) return;
      const value = emitter.settle(part.load());
      f.if(nullFlag(value).isZero(), () => {
        storeField(f, row, field, notNull(value));
        if (value.form === 'bytes') f.set(total, total.add(value.length));
      });
      if (value.form === 'bytes') texts.push(field);
    }),
  );
  if (texts.length === 0) return nullWhere(bytes(type, rows, size), view.isNull);

  const start = emitter.allocate(total);
  const end = f.variable(start.add(size));
  copyBytes(f, start, rows, size);
  forEachRow(start, (row) =>
    forEachField(emitter, type, texts, ({ offset, presentAt }) =>
      f.if(row.loadU8(presentAt), () => {
        const length = f.let(row.loadI32(offset + 4));
        copyBytes(f, end, row.loadI32(offset), length);
        f.store(row, end.sub(row), offset);
        f.set(end, end.add(length));
      }),
    ),
  );
  return nullWhere(bytes(type, start, f.let(total)), view.isNull);
}

/** Whether two packed values of this type can be equal though their bytes differ, as 0 and -0 are. */
export const hasManyPackings = (type: SqlType): boolean =>
  childrenOf(type).some(
    ({ type: child }) => ['float', 'double', 'interval'].includes(child.kind) || hasManyPackings(child),
  );

/** Emits `body` for the fields, or in a loop for the elements, that some packed values of one type all have. */
export function forEachPart(emitter: Emitter, values: readonly Compiled[], body: (parts: Compiled[]) => void): I32[] {
  const { f } = emitter;
  const { type } = values[0];
  // A state that was never set has no bytes, and a comparison may be asked about it.
  const views = values.map((value) => packedView(emitter, nullWhere(value, asBytes(value).length.isZero())));
  const visit = (which: number | I32): void => body(views.map((view) => emitter.settle(view.part(which).load())));
  const counts = views.map(({ count }) => count);
  if (type.kind === 'struct') forEachField(emitter, type, type.fields, (_, i) => visit(i));
  else
    f.for(
      0,
      counts.reduce((a, b) => a.ltU(b).select(a, b)),
      1,
      visit,
    );
  return counts;
}
