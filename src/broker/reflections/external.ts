/** Reflections whose rows someone else built: a table, a view or a remote file. */
import type { Snapshot } from '../../catalog/catalog';
import type { Dataset } from '../../catalog/dataset';
import { pathName } from '../../catalog/path';
import type { ExternalTarget, Reflection, ReflectionLayout } from '../../catalog/reflection';
import type { Table } from '../../catalog/table';
import { LochanError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import { BLOB, sameType, typeName, type SqlType } from '../../core/types';
import type { Column } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import { passThrough, project } from '../../plan/rewriting/builders';
import { nodesOf, outputOf, transformPlan } from '../../plan/traversal';
import type { Candidate } from '../../reflections/candidate';
import { definingPlan, sameName } from '../../reflections/definition';
import { keepsValue } from '../../reflections/measures';
import type { ReflectionOutcome } from '../../reflections/outcome';
import { describeUrl } from '../../sources/http/url';
import type { Query, ReflectionDefinition } from '../../sql/ast';
import { quoteString } from '../../sql/names';
import { parseQuery } from '../../sql/parser';
import type { StatementContext } from '../context';
import { allRowsOf, bindAnchor, bindRows, type Anchor } from './binding';
import { define, definitionOf } from './definition';
import { outOfSync } from './external-status';
import { mismatchOf, type ExportRecord } from './fingerprints';
import { sameVersions } from './freshness';

const RAW = { type: 'raw', dimensions: [], measures: [], distributeBy: [], partitionBy: [], sortBy: [] } as const;

function queryOf(
  { target, url, datasetId = '' }: Pick<ExternalTarget, 'target' | 'url' | 'datasetId'>,
  snapshot: Snapshot,
): Query {
  if (url) return parseQuery(`SELECT * FROM ${quoteString(url)}`);
  const dataset = snapshot.datasets.get(datasetId);
  if (!dataset) throw new LochanError('not_found', `Its target ${target} has been dropped.`);
  return allRowsOf(dataset);
}

const tablesIn = (plan: Plan): Table[] => nodesOf(plan).flatMap((node) => (node.kind === 'scan' ? [node.table] : []));

/** What the footer says, where the target is an exported reflection itself and no query on one. */
function recordIn({ plan, inputs }: Anchor, name: string): ExportRecord | undefined {
  const segments = inputs.length === 1 ? (tablesIn(plan).at(0)?.segments ?? []) : [];
  const provenance = segments.find((segment) => segment.provenance?.reflection)?.provenance;
  if (!provenance?.reflection) return undefined;
  if (segments.reduce((count, { rowCount }) => count + rowCount, 0) !== provenance.rowCount)
    throw new LochanError('bad_file', `${name} has other rows than were exported to it. Add the file again.`);
  let record: Partial<ExportRecord> | null;
  try {
    record = JSON.parse(provenance.reflection) as typeof record;
  } catch {
    record = null;
  }
  const lists = Object.keys({ ...RAW, display: [] }).filter((key) => key !== 'type');
  if (
    record?.format === 1 &&
    Array.isArray(record.bases) &&
    lists.every((key) => Array.isArray(record.layout?.[key as 'display']))
  )
    return record as ExportRecord;
  throw new LochanError('bad_file', `The definition in ${name} is damaged, or from a later release. Export it again.`);
}

const isWhole = (type: SqlType): boolean => type.kind === 'decimal' && type.scale === 0;

/** Parquet has no 128-bit integers, so a DECIMAL may stand for one. */
const holds = (stored: SqlType, wanted: SqlType): boolean =>
  sameType(stored, wanted) ||
  (wanted.sketch !== undefined && sameType(stored, BLOB)) ||
  keepsValue(stored, wanted) ||
  (isWhole(stored) && wanted.kind === 'integer');

/** The target's column for each of the definition's: by position in an export, and otherwise by name. */
function columnsFor(wanted: readonly Column[], { plan, names }: Anchor, byPosition: boolean, name: string): Column[] {
  return wanted.map(({ name: column, type }, position) => {
    const index = byPosition ? position : names.findIndex((candidate) => sameName(candidate, column));
    const found = index < 0 ? undefined : outputOf(plan).at(index);
    const problem = `The schema of ${name} does not match:`;
    if (!found)
      throw new LochanError('type_mismatch', `${problem} it lacks column "${column}".${didYouMean(column, names)}`);
    if (holds(found.type, type)) return found;
    throw new LochanError(
      'type_mismatch',
      `${problem} column "${column}" is ${typeName(found.type)} and not ${typeName(type)}. Cast it in a view.`,
    );
  });
}

/** Checks a target against a dataset, and gives what the reflection's record needs. */
export async function externalReflection(
  { target }: Extract<ReflectionDefinition, { kind: 'external' }>,
  dataset: Dataset,
  statement: StatementContext,
): Promise<Required<Pick<Reflection, 'layout' | 'external'>>> {
  const { planContext, environment } = statement;
  const found = 'url' in target ? undefined : statement.snapshot.find(target.path);
  if ('path' in target && !found) {
    const text = target.path.join('.');
    throw new LochanError(
      'not_found',
      `There is no dataset "${text}".${didYouMean(text, environment.datasetNames())}`,
      target.span,
    );
  }
  const place =
    'url' in target
      ? { target: describeUrl(target.url), url: target.url }
      : { target: pathName(found?.path ?? []), datasetId: found?.id };
  const query = queryOf(place, statement.snapshot);
  await Promise.all([statement.resolve(query), statement.resolve(allRowsOf(dataset))]);
  const [anchor, rows] = [bindAnchor(dataset, statement, planContext), bindRows(query, statement, planContext)];
  if (found?.id === dataset.id || tablesIn(rows.plan).length === 0)
    throw new LochanError(
      'invalid_query',
      'An external reflection needs another dataset that stores its rows.',
      target.span,
    );
  const record = recordIn(rows, place.target);
  const layout: ReflectionLayout = record?.layout ?? { ...RAW, display: anchor.names };
  columnsFor(outputOf(definingPlan(layout, anchor, planContext)), rows, record !== undefined, place.target);
  const { inputs } = define({ name: '', datasetId: dataset.id, layout }, statement);
  return { layout, external: { ...place, vouched: record ? undefined : { inputs, targets: rows.inputs } } };
}

async function candidateOf(
  reflection: Reflection,
  external: ExternalTarget,
  statement: StatementContext,
): Promise<Candidate | string> {
  const { id, name, timeZone } = reflection;
  const { target, vouched } = external;
  const query = queryOf(external, statement.snapshot);
  await statement.resolve(query);
  const definition = definitionOf(reflection, statement);
  const bind = (): Anchor => bindRows(query, statement, statement.planContext);
  const bound = bind();
  const record = recordIn(bound, target);
  if (record) {
    const mismatch = await mismatchOf(record, definition, statement);
    if (mismatch) return mismatch;
  } else if (!vouched) return `${target} is no longer an exported reflection. Create the reflection again.`;
  else if (definition.timeZone && definition.timeZone !== timeZone)
    return `Its values depend on the time zone, and it was registered in ${timeZone}. SET TimeZone to that.`;
  else if (!sameVersions(vouched.inputs, definition.inputs) && sameVersions(vouched.targets, bound.inputs))
    return `What it stands for has changed, and ${target} has not. Rebuild that, or create the reflection again.`;

  // Under other ids, so that no reflection is matched against the target.
  const tables = new Map(tablesIn(bound.plan).map((table) => [table.id, { ...table, id: `${id} ${table.id}` }]));
  const read = (anchor: Anchor): Plan => {
    const columns = columnsFor(outputOf(definition.forms.plan), anchor, record !== undefined, target);
    return transformPlan(project(anchor.plan, columns.map(passThrough)), (node) =>
      node.kind === 'scan' ? { ...node, table: tables.get(node.table.id) ?? node.table } : node,
    );
  };
  const table = tablesIn(await statement.normalize(read(bound))).at(0);
  if (!table) return `${target} no longer reads a table.`;
  const remark = record
    ? `${target} was exported from just this content.`
    : `${target} records no fingerprints, so it is used on the word of the user who registered it.`;
  return {
    id,
    name,
    forms: definition.forms,
    table,
    reorders: true,
    prunesBy: [],
    proofs: record?.proofs ?? [],
    remark,
    rows: () => read(bind()),
  };
}

/** An external reflection as it can answer now, or why it cannot. A target that cannot be read fails no query. */
export async function externalCandidate(
  reflection: Reflection,
  external: ExternalTarget,
  statement: StatementContext,
): Promise<Candidate | ReflectionOutcome> {
  const found = await candidateOf(reflection, external, statement).catch((error: unknown) => {
    statement.signal.throwIfAborted();
    if (error instanceof LochanError && error.code !== 'internal') return error.message;
    throw error;
  });
  outOfSync.delete(external);
  if (typeof found !== 'string') return found;
  outOfSync.add(external);
  return { id: reflection.id, name: reflection.name, outcome: 'unavailable', reason: found };
}
