/** What adding a file would give. Its start is stored for a moment, so that the very same readers decide. */
import type { Dataset } from '../../catalog/dataset';
import { LochanError } from '../../core/errors';
import { copyRows } from '../../core/slice';
import type { Batch } from '../../core/vector';
import { checkOptions, checkRules, COUNT } from '../../sources/check-options';
import type { SourceOptions } from '../../sources/options';
import type { Changes, Findings, PreviewOptions } from '../../sources/preview';
import type { StatementContext } from '../context';
import { whatBreaks } from '../lineage/breakage';
import { findColumn, requireDataset, requireTable } from '../writes/target';
import { pathNamed } from './add';
import { queryOf } from './convert';
import { formats } from './formats';
import { splitOptions } from './hosts/access';
import type { Loaded } from './load';
import {
  compare,
  discard,
  importsOf,
  optionsFor,
  readAddition,
  readReplacement,
  repeatOf,
  type Load,
} from './next-file';
import { samplerOf } from './sampling';

const DEFAULT_ROWS = 100;

/** `own` is the file read by itself, and `next` is what it would be in the dataset, unless it would be refused. */
async function tryOn(
  dataset: Dataset,
  own: Loaded,
  options: SourceOptions,
  load: Load,
  context: StatementContext,
): Promise<{ next?: Loaded; changes: Changes }> {
  let next: Loaded | undefined;
  let refusal: string | undefined;
  try {
    next = options.append
      ? await readAddition(requireTable(context.snapshot, dataset), options, load, context)
      : await readReplacement(dataset, options, load, context);
  } catch (error) {
    if (!(error instanceof LochanError) || context.signal.aborted) throw error;
    refusal = error.message;
  }
  const before = dataset.kind === 'view' ? [] : dataset.table.columns;
  // A file without names goes into the table's columns by position.
  const after = (next ?? own).columns.map((column) => ({
    ...column,
    name: (next && options.append && before.find(({ field }) => field === column.field)?.name) || column.name,
  }));
  const outcome = options.append ? [...before, ...after.filter(({ name }) => !findColumn(before, name))] : after;
  const broken = whatBreaks(dataset, outcome, context).map(({ kind, name, reason }) => ({ kind, name, reason }));
  const repeat = dataset.kind === 'table' ? repeatOf(dataset, own) : undefined;
  const repeats = repeat && { name: repeat.name, addedAt: repeat.addedAt };
  return { next, changes: { ...compare(before, after), broken, repeats, refusal } };
}

export async function preview(
  source: Blob | string,
  { limit = DEFAULT_ROWS, dataset: name, ...given }: PreviewOptions,
  context: StatementContext,
): Promise<Findings & { batches: Batch[] }> {
  checkRules({ limit }, { limit: COUNT });
  const [hostOptions, options] = splitOptions(given);
  checkOptions(options, Object.keys(formats));
  const dataset = name === undefined ? undefined : requireDataset(context.snapshot, { path: pathNamed(name) });
  const used = optionsFor(importsOf(dataset, options), options);
  const sample = await samplerOf(source, { ...used, ...hostOptions }, Math.max(limit, 1), context);
  const loads: Loaded[] = [];
  const load: Load = async (options, into) => {
    const loaded = await sample(options, into);
    loads.push(loaded);
    return loaded;
  };

  return context.catalog.writing(async () => {
    try {
      const own = await load(used);
      const { next = own, changes } = dataset ? await tryOn(dataset, own, options, load, context) : {};
      const batches: Batch[] = [];
      for await (const batch of queryOf(next, `FROM t LIMIT ${limit}`, context)) batches.push(batch);
      return {
        options: { ...own.settled, ...used },
        columns: next.columns.map(({ name, type }) => ({ name, type })),
        notes: next.notes,
        sheets: own.sheets,
        sampled: Boolean(own.sampled),
        changes,
        batches: copyRows(batches, 0, limit),
      };
    } finally {
      for (const loaded of loads) discard(loaded, context);
    }
  });
}
