/** What an exported reflection records, so that any workspace can tell whether it holds the rows of a definition. */
import type { JoinProof, ReflectionLayout } from '../../catalog/reflection';
import type { Table } from '../../catalog/table';
import { encodeText } from '../../core/utf8';
import { aggregateCall, call } from '../../plan/compose';
import { columnRef } from '../../plan/expression';
import type { Plan, PlanOf } from '../../plan/logical';
import { nodesOf } from '../../plan/traversal';
import { countRows } from '../../segments/statistics';
import { contentHash } from '../../sources/parquet/provenance';
import type { StatementContext } from '../context';
import { collectValues } from '../rows';
import type { Definition } from './definition';
import { proveJoins } from './proofs';

/** The content of a table, whatever its name or address. Two are the same if any part is. */
interface Fingerprint {
  /** The size and the footer's hash of each Parquet file that it consists of. */
  readonly files?: string;
  /** For files that a host lists: a hash of their addresses and versions, which is known before any is opened. */
  readonly listing?: string;
  /** For a stored table: the count of its rows and the sum of their hashes, in the columns that were read. */
  readonly rows?: string;
}

export interface ExportRecord {
  readonly format: 1;
  readonly layout: ReflectionLayout;
  /** A hash of the defining plan, without the names of its tables. */
  readonly plan: string;
  readonly timeZone?: string;
  /** One for each scan in that plan. */
  readonly bases: readonly Fingerprint[];
  readonly proofs?: readonly JoinProof[];
}

const scansIn = ({ forms }: Definition): PlanOf<'scan'>[] => nodesOf(forms.plan).filter((node) => node.kind === 'scan');

const planHashes = new WeakMap<Plan, string>();

function hashOf({ forms: { plan } }: Definition): string {
  const ids = new Map<unknown, number>();
  function spell(this: object, key: string, value: unknown): unknown {
    if (key === 'table' || key === 'pliable' || (key === 'name' && 'id' in this && !('field' in this)))
      return undefined;
    if (key === 'id' || key === 'relation') return ids.get(value) ?? ids.set(value, ids.size).size - 1;
    return typeof value === 'bigint' || typeof value === 'number' ? String(value) : value;
  }
  let hash = planHashes.get(plan);
  if (hash === undefined) planHashes.set(plan, (hash = contentHash(encodeText(JSON.stringify(plan, spell)))));
  return hash;
}

/** Absent unless the table has all the rows of some Parquet files, and no others. */
function filesOf({ segments }: Table): string | undefined {
  const files = new Map<string, number>();
  for (const { provenance } of segments) {
    if (!provenance) return undefined;
    if (provenance.rowCount > 0) files.set(`${provenance.size}:${provenance.footerHash}`, provenance.rowCount);
  }
  const isWhole = [...files.values()].reduce((sum, count) => sum + count, 0) === countRows(segments);
  return isWhole ? [...files.keys()].join() : undefined;
}

async function listingOf({ id, stored }: Table, { sources }: StatementContext): Promise<string | undefined> {
  const origin = stored ? undefined : (await sources.hosts()).holderOf(id)?.origin;
  return origin?.set?.files.every(({ tag }) => tag) ? origin.signature : undefined;
}

/** Whether a table consists of the files that were recorded. Where no name or listing tells, they are opened. */
async function hasFiles(table: Table, { files, listing }: Fingerprint, statement: StatementContext): Promise<boolean> {
  if (files === undefined) return false;
  if (!table.segments.some(({ unopened, provenance }) => unopened && !provenance)) return files === filesOf(table);
  const listed = await listingOf(table, statement);
  if (listed !== undefined && listed === listing) return true;
  const opened = await (await statement.sources.hosts()).openAll(table, files.split(',').length, statement);
  return opened !== undefined && files === filesOf(opened);
}

const rowHashes = new WeakMap<Plan, string>();

async function rowsOf(input: PlanOf<'scan'>, statement: StatementContext): Promise<string | undefined> {
  if (!input.table.stored || rowHashes.has(input)) return rowHashes.get(input);
  const { planContext } = statement;
  const aggregates = [aggregateCall(planContext, 'count', [])];
  if (input.columns.length)
    aggregates.push(aggregateCall(planContext, 'sum', [call('stable_hash', input.columns.map(columnRef))]));
  const [totals] = await collectValues(statement.runNormalized({ kind: 'aggregate', input, groups: [], aggregates }));
  rowHashes.set(input, totals.map(String).join(':'));
  return rowHashes.get(input);
}

export async function recordOf(
  layout: ReflectionLayout,
  definition: Definition,
  statement: StatementContext,
): Promise<ExportRecord> {
  const bases: Fingerprint[] = [];
  for (const scan of scansIn(definition))
    bases.push({
      files: filesOf(scan.table),
      listing: await listingOf(scan.table, statement),
      rows: await rowsOf(scan, statement),
    });
  return {
    format: 1,
    layout,
    plan: hashOf(definition),
    timeZone: definition.timeZone,
    bases,
    proofs: await proveJoins(definition, statement),
  };
}

/** Why an export does not hold the rows of a definition as it is now, if it does not. */
export async function mismatchOf(
  record: ExportRecord,
  definition: Definition,
  statement: StatementContext,
): Promise<string | undefined> {
  const scans = scansIn(definition);
  if (record.timeZone !== definition.timeZone && record.timeZone && definition.timeZone)
    return `It was exported in the time zone ${record.timeZone}. SET TimeZone to that.`;
  if (record.plan !== hashOf(definition) || record.bases.length !== scans.length)
    return 'It was exported from another definition, or from tables with other columns. Export it again.';
  for (const [i, scan] of scans.entries()) {
    const { rows } = record.bases[i];
    if (await hasFiles(scan.table, record.bases[i], statement)) continue;
    if (rows === undefined || rows !== (await rowsOf(scan, statement)))
      return `The content of ${scan.table.name} is not what it was exported from. Export it again.`;
  }
  return undefined;
}
