/** The records of a workspace file. One that the catalog could not read would keep the workspace from opening again. */
import * as v from 'valibot';
import { fromRecords } from '../../catalog/records';
import { Snapshot } from '../../catalog/snapshot';
import { newId } from '../../core/ids';
import type { Segment } from '../../segments/segment';
import type { FrameReader, Summary } from './frames';

const text = v.string();
const object = v.looseObject({});
const path = v.pipe(v.array(text), v.nonEmpty());
const column = v.object({ field: v.number(), name: text, type: v.object({ kind: text }) });
const segment = v.object({ id: text, rowCount: v.number(), statistics: object });
const table = v.object({ columns: v.array(column), segments: v.array(v.union([text, segment])) });
const dataset = { id: text, path, version: text };
const list = v.array(v.unknown());

const SHAPES: Readonly<Record<string, v.GenericSchema>> = {
  dataset: v.variant('kind', [
    v.object({ ...dataset, kind: v.literal('table'), table, keys: list, nextField: v.number() }),
    v.object({ ...dataset, kind: v.literal('file'), table, origin: v.object({ url: text, options: object }) }),
    v.object({ ...dataset, kind: v.literal('view'), sql: text, columnNames: v.array(text) }),
  ]),
  reflection: v.object({
    name: text,
    datasetId: text,
    layout: v.object({ display: list, dimensions: list, measures: list }),
    materialization: v.optional(v.object({ table })),
  }),
  segment,
  policy: object,
  folder: v.object({ path, source: v.optional(v.object({ id: text, url: text, host: object, entries: list })) }),
  notes: object,
  stream: v.object({ name: text, path, host: object, options: object, position: object }),
  document: v.object({ kind: text, name: text, json: v.pipe(text, v.parseJson()) }),
};

const summary: v.GenericSchema<Summary> = v.object({ recordCount: v.number(), hasRows: v.boolean() });

export interface Archive {
  readonly contents: Snapshot;
  readonly hasRows: boolean;
  /** In the order of their chunks in the file. */
  readonly segments: readonly Segment[];
}

/** Segments get new ids, since a stored one belongs to one table, and the workspace may have had these before. */
export async function readRecords(reader: FrameReader): Promise<Archive> {
  const first = await reader.value();
  const { recordCount, hasRows } = reader.understood(() => v.parse(summary, first));
  const records = new Map<string, unknown>();
  const segments: Segment[] = [];
  for (let read = 0; read < recordCount; read++) {
    const record = await reader.value();
    const [key, value] = reader.understood(() => v.parse(v.tuple([text, v.unknown()]), record));
    const [kind] = key.split('/');
    if (!Object.hasOwn(SHAPES, kind)) throw reader.tooNew();
    reader.understood(() => v.parse(SHAPES[kind], value));
    if (kind === 'segment') segments.push({ ...(value as Segment), id: newId() });
    records.set(key, kind === 'segment' ? segments.at(-1) : value);
  }
  const contents = reader.understood(() =>
    Snapshot.empty.after(0, fromRecords(Snapshot.empty, { commit: 0, records, whole: true })),
  );
  return { contents, hasRows, segments };
}
