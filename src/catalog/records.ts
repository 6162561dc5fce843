import { present } from '../core/errors';
import { isInStore, type Segment } from '../segments/segment';
import type { Changes, Records } from '../store/store';
import type { Dataset } from './dataset';
import type { Reflection } from './reflection';
import type { Edits, Snapshot } from './snapshot';
import type { Table } from './table';

/*
 * In the store, each dataset, each reflection and each stored segment is one record, under the key `kind/id`. A stored
 * table names its segments by id, so that a commit writes the statistics of new segments only. A stored segment belongs
 * to one table.
 */

type Entry = Dataset | Reflection;

function tableOf(entry: Entry | undefined): Table | undefined {
  if (entry && 'layout' in entry) return entry.materialization?.table;
  return entry?.kind === 'view' ? undefined : entry?.table;
}

/** Changes what an entry's stored table lists as its segments. */
function mapSegments<From, To>(entry: Entry, change: (segment: From) => To): unknown {
  const before = tableOf(entry);
  if (!before?.stored) return entry;
  const table = { ...before, segments: (before.segments as readonly From[]).map(change) };
  return 'layout' in entry ? { ...entry, materialization: { ...entry.materialization, table } } : { ...entry, table };
}

function segmentsIn(
  entries: Iterable<Entry | undefined>,
  { storedOnly }: { storedOnly: boolean },
): Map<string, Segment> {
  const segments = new Map<string, Segment>();
  for (const entry of entries) {
    const table = tableOf(entry);
    for (const segment of table?.segments ?? [])
      if (!storedOnly || isInStore(segment)) segments.set(segment.id, segment);
  }
  return segments;
}

const entriesOf = (edits: Edits): (Entry | undefined)[] => [...edits.datasets.values(), ...edits.reflections.values()];

const editedEntries = (snapshot: Snapshot, edits: Edits): (Entry | undefined)[] => [
  ...Array.from(edits.datasets.keys(), (id) => snapshot.datasets.get(id)),
  ...Array.from(edits.reflections.keys(), (id) => snapshot.reflections.get(id)),
];

export const storedSegments = (snapshot: Snapshot): ReadonlyMap<string, Segment> =>
  segmentsIn(entriesOf(snapshot), { storedOnly: true });

/** The segments and row groups that the edited entries had and no longer have. */
export function retiredSegments(snapshot: Snapshot, edits: Edits): Segment[] {
  const kept = segmentsIn(entriesOf(edits), { storedOnly: false });
  const before = segmentsIn(editedEntries(snapshot, edits), { storedOnly: false });
  return [...before.values()].filter(({ id }) => !kept.has(id));
}

export function toRecords(snapshot: Snapshot, edits: Edits): Map<string, unknown> {
  const records = new Map<string, unknown>();
  const record = (entry?: Entry): unknown => entry && mapSegments(entry, ({ id }: Segment) => id);
  for (const [id, dataset] of edits.datasets) records.set(`dataset/${id}`, record(dataset));
  for (const [id, reflection] of edits.reflections) records.set(`reflection/${id}`, record(reflection));
  for (const [key, policy] of edits.policies) records.set(`policy/${key}`, policy);
  for (const [key, folder] of edits.folders) records.set(`folder/${key}`, folder);
  for (const [key, notes] of edits.notes) records.set(`notes/${key}`, notes);
  for (const [key, document] of edits.documents) records.set(`document/${key}`, document);
  for (const [id, stream] of edits.streams) records.set(`stream/${id}`, stream);
  const before = segmentsIn(editedEntries(snapshot, edits), { storedOnly: true });
  const after = segmentsIn(entriesOf(edits), { storedOnly: true });
  for (const id of before.keys()) if (!after.has(id)) records.set(`segment/${id}`, undefined);
  for (const [id, segment] of after) if (!before.has(id)) records.set(`segment/${id}`, segment);
  return records;
}

/** The edits that bring a snapshot up to date with the store. */
export function fromRecords(snapshot: Snapshot, { records, whole }: Changes): Edits {
  const section = <T>(kind: string, known: ReadonlyMap<string, T>): Map<string, T | undefined> => {
    const entries = new Map<string, T | undefined>(whole ? Array.from(known.keys(), (id) => [id, undefined]) : []);
    for (const [key, value] of records) {
      if (key.startsWith(`${kind}/`)) entries.set(key.slice(kind.length + 1), value as T | undefined);
    }
    return entries;
  };
  const edits = {
    datasets: section('dataset', snapshot.datasets),
    reflections: section('reflection', snapshot.reflections),
    policies: section('policy', snapshot.policies),
    folders: section('folder', snapshot.folders),
    notes: section('notes', snapshot.notes),
    documents: section('document', snapshot.documents),
    streams: section('stream', snapshot.streams),
  };
  const known = segmentsIn(editedEntries(snapshot, edits), { storedOnly: true });
  const segment = (id: string): unknown => present(known.get(id) ?? records.get(`segment/${id}`), 'a listed segment');
  for (const entries of [edits.datasets, edits.reflections] as Map<string, Entry | undefined>[]) {
    for (const [id, entry] of entries) if (entry) entries.set(id, mapSegments(entry, segment) as Entry);
  }
  return edits;
}

/** The ids of the stored segments that a commit of these records leaves unlisted. */
export const segmentsRemovedBy = (records: Records): string[] =>
  [...records].flatMap(([key, value]) =>
    value === undefined && key.startsWith('segment/') ? [key.split('/')[1]] : [],
  );
