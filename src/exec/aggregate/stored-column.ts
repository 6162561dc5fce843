import { copyField, fieldReader, type FieldReader } from '../../codegen/fields';
import { COUNT_SIZE, packedLayout, type RowField, type RowLayout } from '../../codegen/layout';
import type { Memory } from '../../codegen/memory';
import { listType } from '../../core/nested';
import { zeros } from '../../core/sketch';
import { encodeText } from '../../core/utf8';
import { fromInteger, type Value } from '../../core/values';
import { inSteps, type Work } from '../../core/work';
import { Column, type Numbers, type Tallies } from '../../functions/aggregates/column';
import { rememberLast } from '../../functions/entries';
import { checkLength } from '../../functions/text/length-limit';
import type { Query } from '../query';
import { Tallier } from './tallier';

/** Fewer rows than this are not worth a table of groups. */
const LEAST_TALLIED = 64;
const separatorOf = rememberLast(encodeText);

/** A field of stored rows, with what all groups share for reading it. */
export class StoredField {
  readonly read: FieldReader;
  readonly memory: Memory;
  #tallier?: Tallier;
  #packed?: RowLayout;

  constructor(
    private readonly query: Query,
    readonly field: RowField,
  ) {
    this.memory = query.runtime.memory;
    this.read = fieldReader(this.memory, field);
  }

  get tallier(): Tallier {
    return (this.#tallier ??= new Tallier(this.query, this.field));
  }

  get packed(): RowLayout {
    return (this.#packed ??= packedLayout(listType(this.field.facts.type)));
  }
}

/** Gives the end of the copy. A loop is quicker than a view for short text. */
function copyText(target: Uint8Array, at: number, source: Uint8Array, start: number, length: number): number {
  if (length > 48) target.set(source.subarray(start, start + length), at);
  else for (let i = 0; i < length; i++) target[at + i] = source[start + i];
  return at + length;
}

/** Tells whether all of them fit a double exactly. */
function readNumbers(
  view: DataView,
  { form, offset }: RowField,
  rows: Uint32Array,
  numbers: Float64Array,
  from: number,
  to: number,
): boolean {
  if (form === 'f64') for (let i = from; i < to; i++) numbers[i] = view.getFloat64(rows[i] + offset, true);
  else if (form === 'i32') for (let i = from; i < to; i++) numbers[i] = view.getInt32(rows[i] + offset, true);
  else {
    for (let i = from; i < to; i++) {
      numbers[i] = view.getInt32(rows[i] + offset + 4, true) * 2 ** 32 + view.getUint32(rows[i] + offset, true);
      if (Math.abs(numbers[i]) > Number.MAX_SAFE_INTEGER) return false;
    }
  }
  return true;
}

/**
 * A field of the rows at some addresses. It answers without making a JavaScript value of each, and gives lists and
 * text as the bytes that a row's field takes.
 */
export class StoredColumn extends Column {
  constructor(
    private readonly stored: StoredField,
    private readonly rows: Uint32Array,
  ) {
    super(rows.length, (row) => stored.read(rows[row]));
  }

  override tallies(): Work<Tallies<Value>> {
    return this.length < LEAST_TALLIED ? super.tallies() : this.stored.tallier.count(this.rows);
  }

  override *listed(): Work<Value> {
    const { rows, length } = this;
    if (length === 0) return null;
    const { memory, field, packed } = this.stored;
    const [{ stride }, [element]] = [packed, packed.fields];
    let end = COUNT_SIZE + length * stride;
    const bytes = zeros(Uint8Array, end + (field.form === 'bytes' ? yield* this.#textLength() : 0));
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    view.setUint32(0, length, true);
    yield* inSteps(length, (from, to) => {
      for (let i = from; i < to; i++) {
        if (field.presentAt !== undefined && !memory.bytes[rows[i] + field.presentAt]) continue;
        const at = COUNT_SIZE + i * stride;
        copyField(memory.view, rows[i], field, view, at, element);
        if (field.form !== 'bytes') continue;
        view.setUint32(at + element.offset, end - at, true);
        end = this.#copyText(i, bytes, end);
      }
    });
    return bytes;
  }

  override *joined(separators?: Column): Work<Value> {
    const { length } = this;
    if (length === 0 || (separators && !separators.isConstant)) return yield* super.joined(separators);
    const separator = separatorOf((separators?.at(0) as string | undefined) ?? ',');
    const size = (yield* this.#textLength()) + (length - 1) * separator.length;
    checkLength('string_agg', size);
    const bytes = zeros(Uint8Array, size);
    let end = 0;
    yield* inSteps(length, (from, to) => {
      for (let i = from; i < to; i++)
        end = this.#copyText(i, bytes, i > 0 ? copyText(bytes, end, separator, 0, separator.length) : 0);
    });
    return bytes;
  }

  protected override *numbers(): Work<Numbers<Value> | undefined> {
    const { memory, field } = this.stored;
    const { type } = field.facts;
    if (field.form === 'bytes' || field.form === 'i128' || type.kind === 'interval') return undefined;
    const numbers = zeros(Float64Array, this.length);
    let fit = true;
    yield* inSteps(this.length, (from, to) => (fit &&= readNumbers(memory.view, field, this.rows, numbers, from, to)));
    const revive = (number: number): Value => (field.form === 'f64' ? number : fromInteger(BigInt(number), type));
    return fit ? { numbers, revive } : undefined;
  }

  *#textLength(): Work<number> {
    const { memory, field } = this.stored;
    let sum = 0;
    yield* inSteps(this.length, (from, to) => {
      for (let i = from; i < to; i++) sum += memory.view.getUint32(this.rows[i] + field.offset + 4, true);
    });
    return sum;
  }

  #copyText(row: number, target: Uint8Array, at: number): number {
    const { view, bytes } = this.stored.memory;
    const place = this.rows[row] + this.stored.field.offset;
    return copyText(target, at, bytes, view.getUint32(place, true), view.getUint32(place + 4, true));
  }
}
