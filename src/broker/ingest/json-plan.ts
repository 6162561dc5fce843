import { checkNesting, childrenOf, structType } from '../../core/nested';
import { sameType, type SqlType, type StructType } from '../../core/types';
import { SEGMENT_ROWS } from '../../segments/limits';
import { targetOf, type Shape } from '../../sources/json/shape';
import type { Plan } from '../../sources/json/store';
import type { Target } from '../../sources/json/vectors';
import { destinationsOf, type Import } from './import';

/** The column of records that are not objects, or whose keys are data. */
const ONLY_COLUMN = 'json';
/** A segment's vectors have a place for every field of every row, however rare the field is. */
const SEGMENT_CELLS = 16 * 1024 * 1024;

const leafCount = (type: SqlType): number => childrenOf(type).reduce((sum, { type }) => sum + leafCount(type), 0) || 1;

/** The plan for records of a shape, or of a schema. A type that the options or the table give comes before either. */
export function planOf(request: Import, shape: Shape, schema?: StructType): Plan {
  const { into, context } = request;
  const found: Target = schema ? { type: schema } : targetOf(shape);
  const isMissing = (name: string): boolean =>
    !childrenOf(found.type).some((field) => field.name.toLowerCase() === name.toLowerCase());
  // Records with no keys at all are rows of a table that has columns already.
  const isBare = into && into[0].name !== ONLY_COLUMN && (shape.count === 0 || shape.members?.size === 0);
  const isSpread = found.type.kind === 'struct' || Boolean(isBare);
  const own =
    found.type.kind === 'struct' ? found.type.fields : isSpread ? [] : [{ name: ONLY_COLUMN, type: found.type }];
  const fields = [...own, ...(isSpread && into ? into.filter(({ name }) => isMissing(name)) : [])];

  const destinations = destinationsOf(
    request,
    fields.map(({ name }) => name),
  );
  const columns = fields.map(({ name, type }, i) => ({
    name,
    field: destinations[i].field,
    type: destinations[i].type ?? type,
  }));
  const parts = columns.map(({ type }, i): Target => {
    const learnt = isSpread ? found.parts?.[i] : found;
    return learnt && !destinations[i].type ? learnt : { type };
  });
  const keys = found.keys && columns.map(({ name }, i) => found.keys?.[i] ?? name);
  const record = isSpread ? { type: structType(columns), keys, parts } : parts[0];
  checkNesting(record.type, `The JSON in ${request.name}`);
  // Chunks aim at the usual size, and one that is somewhat over it stays whole.
  const usualRows = context.options.segmentRows ?? 1.5 * SEGMENT_ROWS;
  const segmentRows = Math.min(usualRows, Math.ceil(SEGMENT_CELLS / leafCount(record.type)));
  return { record, isSpread, columns, segmentRows };
}

const sameTarget = (a: Target, b: Target): boolean =>
  sameType(a.type, b.type) &&
  JSON.stringify(a.keys) === JSON.stringify(b.keys) &&
  (a.parts ?? []).every((part, i) => b.parts && sameTarget(part, b.parts[i]));

/** Whether rows stored by one plan are as the other would store them. A column that a segment lacks reads as NULL. */
export function agrees(used: Plan, final: Plan): boolean {
  if (used === final) return true;
  if (!used.isSpread || !final.isSpread)
    return used.isSpread === final.isSpread && sameTarget(used.record, final.record);
  const places = new Map(final.columns.map(({ field }, i) => [field, i]));
  return used.columns.every(({ field }, i) => {
    const place = places.get(field) ?? -1;
    const [part, finalPart] = [used.record.parts?.[i], final.record.parts?.[place]];
    return part && finalPart && used.record.keys?.[i] === final.record.keys?.[place] && sameTarget(part, finalPart);
  });
}
