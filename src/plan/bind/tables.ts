/** The tables of a FROM clause. */
import { LochanError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import { BIGINT } from '../../core/types';
import type { Join, Name, TableExpression, TableExpressionOf } from '../../sql/ast';
import { unsupported } from '../../sql/cursor';
import { parseQuery } from '../../sql/parser';
import { ROW_NUMBER_FIELD } from '../logical';
import { invalid, type Place, type Relation, type Source } from './binder';
import { inspectedBy, inspectors, referenceOf } from './datasets';
import { bindEditEvents } from './edit-events';
import type { Dataset, DatasetReference } from './environment';
import { bindInspection } from './inspection';
import { bindJoin } from './joins';
import { bindJsonTable, jsonTables } from './json-tables';
import { refsOf } from './operators';
import { bindPivot } from './pivots';
import { bindRelation } from './queries';
import { fileReaders } from './readers';
import { sampled } from './sampling';
import { Scope, uniqueNames, type ScopeColumn } from './scope';
import { bindSeries, seriesFunctions } from './series';
import { bindUnnestTable, unnestNames } from './unnests';
import { bindUnpivot } from './unpivots';

/** A name for `rowid` that no column of a table can hide. */
export const ROW_NUMBER_NAME = '\0rowid';

/** A column of the plan beyond those named is a scan's row number. */
export function sourceOf({ plan, names }: Relation, table?: readonly string[]): Source {
  const unique = uniqueNames(names);
  const columns = refsOf(plan).flatMap((expr, i): ScopeColumn[] =>
    i < unique.length
      ? [{ name: unique[i], table, expr }]
      : ['rowid', ROW_NUMBER_NAME].map((name) => ({ name, table, expr, visibility: 'implicit' })),
  );
  return { plan, scope: new Scope(columns) };
}

export function renamed(names: readonly string[], newNames: readonly Name[]): string[] {
  if (newNames.length > names.length)
    throw invalid(`There are ${newNames.length} names for only ${names.length} columns.`, newNames[names.length].span);
  return names.map((name, i) => newNames.at(i)?.text ?? name);
}

export function bindTable(place: Place, node: TableExpression): Source {
  return place.binder.at(node.span, 1, () => {
    if (node.kind === 'join') return bindJoin(place, node);
    const { alias, sample } = node;
    const relation = bindRows(place, node);
    const plan = sampled(place.binder, relation.plan, sample);
    const table = alias ? [alias.name.text] : defaultName(node);
    const source = sourceOf({ plan, names: renamed(relation.names, alias?.columns ?? []) }, table);
    if (node.kind !== 'function' || !alias || !seriesFunctions.has(node.name)) return source;
    // As in PostgreSQL, the alias of a series also names its column.
    const { columns } = source.scope;
    return { plan, scope: new Scope([...columns, { ...columns[0], name: alias.name.text, visibility: 'implicit' }]) };
  });
}

function defaultName(node: TableExpression): readonly string[] | undefined {
  if (node.kind === 'table') return node.name.path;
  if (node.kind === 'function') return [node.name];
  // A file goes by its name without the extensions.
  return node.kind === 'url' ? [node.url.split(/[?#]/)[0].split('/').slice(-1)[0].split('.')[0]] : undefined;
}

function bindRows(place: Place, node: Exclude<TableExpression, Join>): Relation {
  const reference = referenceOf(node);
  if (reference) return bindDataset(place, reference);
  switch (node.kind) {
    case 'derived':
      return bindRelation(place, node.query);
    case 'report': {
      const report = place.binder.environment.reports?.get(node.statement);
      if (!report) throw unsupported('DESCRIBE, SUMMARIZE or SHOW here', node.span);
      return bindGivenRows(place, report);
    }
    case 'pivot':
      return bindPivot(place, node);
    case 'unpivot':
      return bindUnpivot(place, node);
    default:
      if (node.kind === 'function' && seriesFunctions.has(node.name)) return bindSeries(place, node);
      if (node.kind === 'function' && inspectors.has(node.name)) {
        const inspected = inspectedBy(node);
        return bindInspection(place, node, inspected && bindDataset(place, inspected));
      }
      if (node.kind === 'function' && unnestNames.has(node.name)) return bindUnnestTable(place, node);
      if (node.kind === 'function' && node.name === 'edit_events') return bindEditEvents(place, node);
      if (node.kind === 'function' && jsonTables.has(node.name)) return bindJsonTable(place, node);
      throw unknownFunction(node as TableExpressionOf<'function'>);
  }
}

function unknownFunction({ name }: TableExpressionOf<'function'>): LochanError {
  const suggestion = didYouMean(name, ['edit_events', ...seriesFunctions, ...inspectors, ...fileReaders.keys()]);
  return new LochanError('not_found', `There is no table function named "${name}".${suggestion}`);
}

function bindDataset(place: Place, reference: DatasetReference): Relation {
  const { context, environment } = place.binder;
  const name = reference.kind === 'url' ? reference.url : reference.path.join('.');
  const readCommon =
    reference.kind === 'path' && reference.path.length === 1 && place.commonTables.get(name.toLowerCase());
  if (readCommon) return readCommon();
  const dataset = environment.lookup(reference);
  if (!dataset) {
    const suggestion = didYouMean(name, [...place.commonTables.keys(), ...environment.datasetNames()]);
    throw new LochanError('not_found', `There is no table or view named "${name}".${suggestion}`);
  }
  if (dataset.kind === 'view') return bindView(place, dataset);
  if (dataset.kind === 'rows') return bindGivenRows(place, dataset);
  const { table } = dataset;
  const columns = [...table.columns, { name: 'rowid', type: BIGINT, field: ROW_NUMBER_FIELD }].map((column) => ({
    ...context.newColumn(column.name, column.type),
    field: column.field,
  }));
  return { plan: { kind: 'scan', table, columns }, names: table.columns.map((column) => column.name) };
}

function bindGivenRows({ binder }: Place, dataset: Dataset & { kind: 'rows' }): Relation {
  const columns = dataset.columns.map((field) => binder.copyOf(field));
  return { plan: { kind: 'values', columns, rows: dataset.rows }, names: columns.map((column) => column.name) };
}

/** A view sees nothing of the query that reads it. */
function bindView({ binder, views }: Place, view: Dataset & { kind: 'view' }): Relation {
  if (views.includes(view.name)) throw invalid(`The view "${view.name}" is defined in terms of itself.`);
  binder.countExpansion();
  try {
    const { plan, names } = bindRelation({ ...binder.top, views: [...views, view.name] }, parseQuery(view.sql));
    return { plan, names: names.map((name, i) => view.columns?.at(i) ?? name) };
  } catch (error) {
    if (!(error instanceof LochanError)) throw error;
    // The error's span is in the view's text, and not in the statement's.
    const isPlaced = error.code === 'limit_exceeded' || error.message.startsWith('In the view');
    throw new LochanError(error.code, isPlaced ? error.message : `In the view "${view.name}": ${error.message}`);
  }
}
