import type { Dataset } from '../../catalog/dataset';
import type { DatasetVersion, Reflection } from '../../catalog/reflection';
import { LochanError } from '../../core/errors';
import { childrenOf } from '../../core/nested';
import type { SqlType } from '../../core/types';
import { findFunction } from '../../functions/registry';
import { bindQuery, type DatasetReference } from '../../plan/bind';
import type { PlanContext } from '../../plan/context';
import { someNode, type Expr } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import { expressionsOf, nodesOf } from '../../plan/traversal';
import type { Fields } from '../../reflections/advice/pattern';
import type { BoundDataset } from '../../reflections/definition';
import type { Query } from '../../sql/ast';
import { phrase, quoteName, quotePath } from '../../sql/names';
import { parseQuery } from '../../sql/parser';
import type { StatementContext } from '../context';

/** A dataset with its views expanded, and all that its rows depend on. */
export interface Anchor extends BoundDataset {
  /** The names that binding looked up. While they stand for the same versions, binding gives the same plan. */
  readonly references: readonly DatasetReference[];
  readonly inputs: readonly DatasetVersion[];
}

export function datasetOf(
  { name, datasetId }: Pick<Reflection, 'name' | 'datasetId'>,
  { snapshot }: Pick<StatementContext, 'snapshot'>,
): Dataset {
  const dataset = snapshot.datasets.get(datasetId);
  if (!dataset) throw new LochanError('not_found', `The dataset of reflection "${name}" has been dropped.`);
  return dataset;
}

/** The query for the rows that some fields are taken from. */
export function anchorText({ path }: Dataset, fields?: Fields): string {
  if (!fields?.computed) return `SELECT * FROM ${quotePath(path)}`;
  const { dimensions, measures, computed, joins } = fields;
  const names = new Set([...dimensions, ...measures].map(({ column }) => column));
  const list = [...names].map((name) => phrase(computed.includes(name) && `${name} AS`, quoteName(name)));
  return phrase('SELECT', list.join(', ') || '1', 'FROM', quotePath(path), joins);
}

export const allRowsOf = (dataset: Dataset, fields?: Fields): Query => parseQuery(anchorText(dataset, fields));

export function versionOf(
  reference: DatasetReference,
  { snapshot, environment }: StatementContext,
): DatasetVersion | undefined {
  if (reference.kind === 'path') {
    const dataset = snapshot.find(reference.path);
    return dataset && { id: dataset.id, version: dataset.version };
  }
  const file = environment.lookup(reference);
  return file?.kind === 'table' ? { id: file.table.id, version: file.table.version, url: reference.url } : undefined;
}

export const bindAnchor = (
  dataset: Dataset,
  statement: StatementContext,
  context: PlanContext,
  fields?: Fields,
): Anchor => bindRows(allRowsOf(dataset, fields), statement, context);

export function bindRows(query: Query, statement: StatementContext, context: PlanContext): Anchor {
  const references: DatasetReference[] = [];
  const inputs: DatasetVersion[] = [];
  const { plan, names } = bindQuery(query, {
    context,
    datasetNames: () => statement.environment.datasetNames(),
    lookup(reference) {
      const [found, input] = [statement.environment.lookup(reference), versionOf(reference, statement)];
      if (found && !input)
        throw new LochanError(
          'invalid_query',
          'A reflection cannot read a system table, whose rows change without notice.',
        );
      if (input && !inputs.some(({ id }) => id === input.id)) {
        references.push(reference);
        inputs.push(input);
      }
      return found;
    },
  });
  return { plan, names, references, inputs };
}

export const allExpressions = (plan: Plan): Expr[] => nodesOf(plan).flatMap(expressionsOf);

/** Refuses what would be frozen at the time of the build. */
export function requireSteady(expr: Expr): void {
  const entry = expr.kind === 'call' ? findFunction(expr.name) : undefined;
  if (entry?.kind === 'scalar' && entry.changes)
    throw new LochanError(
      'invalid_query',
      entry.module
        ? `A reflection cannot depend on ${entry.name.split(' ')[0]}(), whose code is the application's and is not stored. Define it on a view without that.`
        : `A reflection cannot depend on ${entry.name}(), whose value changes while the data does not. Define it on a view without that.`,
    );
  expr.args.forEach(requireSteady);
}

const holdsInstants = (type: SqlType): boolean =>
  type.kind === 'timestamptz' || childrenOf(type).some((child) => holdsInstants(child.type));

/** Whether another time zone could give another value. The binder may already have read a constant in the zone. */
export const dependsOnZone = (expr: Expr): boolean =>
  someNode(
    expr,
    (node) =>
      (node.kind === 'call' || node.kind === 'cast' || node.kind === 'literal') &&
      [node, ...node.args].some(({ type }) => holdsInstants(type)),
  );
