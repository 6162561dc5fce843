/** What a job does about a store that is full or damaged, before it runs again or fails. */
import type { Snapshot } from '../catalog/catalog';
import { pathName } from '../catalog/path';
import type { Reflection } from '../catalog/reflection';
import type { Table } from '../catalog/table';
import { LochanError } from '../core/errors';
import { newId } from '../core/ids';
import { pause } from '../core/pause';
import { isInStore } from '../segments/segment';
import { LOCAL_SCHEME } from '../sources/leaf';
import { faultOf } from '../store/faults';
import type { StatementContext } from './context';
import { countBytes } from './reflections/build';

/** Other tabs let go of what was dropped within about this time, and the browser counts it as free. */
const SETTLING_MILLIS = 200;
/** A job this short is run again although nothing gave way, since the room of a DROP just before it may be free by now. */
const CHEAP_MILLIS = 2000;
const LARGEST_NAMED = 3;
/** More suggest that whatever is stored gets damaged. */
const MOST_MENDED = 20;

const lists = (table: Table | undefined, segment: string): boolean =>
  !!table?.segments.some(({ id }) => id === segment);

/** Without rows, and of versions that no dataset has, it is built anew like any that is out of date. */
function emptied(reflection: Reflection): Reflection {
  if (!reflection.materialization) return reflection;
  const { table, inputs, builtAt, buildMillis } = reflection.materialization;
  const materialization = {
    table: { ...table, id: newId(), segments: [] },
    inputs: inputs.map((input) => ({ ...input, version: '' })),
    takesAppends: false,
    builtAt,
    buildMillis,
    damaged: true,
  };
  return { ...reflection, materialization };
}

async function fetchAgain(tableId: string, context: StatementContext): Promise<void> {
  const { forget } = await import('./ingest/hosts/statements');
  return forget(await context.sources.hosts(), tableId, context);
}

/** What was derived from other data is given up or read again. */
async function mendDamage(segment: string, error: LochanError, context: StatementContext): Promise<void> {
  const { catalog, snapshot } = context;
  const isDamaged = ({ materialization }: Reflection): boolean => lists(materialization?.table, segment);
  for (const seen of [snapshot, catalog.snapshot]) {
    if ([...seen.reflections.values()].some(isDamaged)) {
      return catalog.commit((draft) => {
        for (const reflection of draft.snapshot.reflections.values())
          if (isDamaged(reflection)) draft.putReflection(emptied(reflection));
      });
    }
    const dataset = [...seen.datasets.values()].find((each) => each.kind !== 'view' && lists(each.table, segment));
    if (!dataset || dataset.kind === 'view') continue;
    if (dataset.origin && !dataset.origin.url.startsWith(LOCAL_SCHEME)) return fetchAgain(dataset.id, context);
    const advice = 'Drop or replace it, and import its data again. Other tables are not affected.';
    throw new LochanError(
      'storage',
      `The table "${pathName(dataset.path)}" cannot be read. ${error.message} ${advice}`,
    );
  }
  const urlTable = (await context.sources.hosts()).urlTables.ownerOf(segment);
  if (urlTable) return fetchAgain(urlTable, context);
  throw new LochanError('storage', `${error.message} Reload the page, and run the statement again.`);
}

function largestIn({ datasets, reflections }: Snapshot): string {
  const tables = [
    ...[...datasets.values()].flatMap((dataset) => (dataset.kind === 'view' ? [] : dataset.table)),
    ...[...reflections.values()].flatMap(({ materialization }) => materialization?.table ?? []),
  ];
  const largest = tables
    .map(({ name, segments }) => ({ name, bytes: countBytes(segments.filter(isInStore)) }))
    .filter(({ bytes }) => bytes >= 1e5)
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, LARGEST_NAMED)
    .map(({ name, bytes }) => `${name} (${(bytes / 1e6).toFixed(1)} MB)`);
  return largest.length ? ` The largest here: ${largest.join(', ')}.` : '';
}

/** The cache of remote data and the automatic reflections give way. Tells whether there were any. */
async function makeRoom({ catalog, store }: StatementContext): Promise<boolean> {
  const cachedBytes = await store.fetched?.size();
  await store.fetched?.clear();
  const droppedCount = await catalog.commit((draft) => {
    // One that the user has disabled is their word that it is not to be made again.
    const automatic = [...draft.snapshot.reflections.values()].filter((each) => each.automatic && each.enabled);
    for (const { id } of automatic) draft.dropReflection(id);
    return automatic.length;
  });
  await catalog.sweep();
  if (store.kind !== 'memory') await pause(SETTLING_MILLIS).then(() => catalog.sweep());
  return !!cachedBytes || droppedCount > 0;
}

/**
 * Resolves if the job may succeed when it runs again, and otherwise throws the error in the words that the user needs.
 * `mended` has the faults that this job has met before.
 */
export async function recover(error: LochanError, mended: Set<string>, context: StatementContext): Promise<void> {
  const { job, catalog } = context;
  const fault = faultOf(error);
  const key = fault?.kind === 'damaged' ? fault.segment : 'full';
  const isFirst = !mended.has(key) && mended.size < MOST_MENDED;
  mended.add(key);
  if (fault?.kind === 'damaged') return isFirst ? mendDamage(fault.segment, error, context) : Promise.reject(error);
  // Nothing gives way to a reflection that nobody asked for.
  if (isFirst && job.purpose.type !== 'ACCELERATOR_ADVICE') {
    const isCheap = job.timings.total < CHEAP_MILLIS;
    if ((await makeRoom(context)) || isCheap) return;
  }
  throw new LochanError(error.code, error.message + largestIn(catalog.snapshot));
}
