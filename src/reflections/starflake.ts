/** Which joins of a reflection a query may leave out: those that were proven to give each row exactly one match. */
import type { JoinProof } from '../catalog/reflection';
import { usesAny, usesOnly } from '../plan/analysis/scope';
import { columnRef, columnsIn, substitute, type ColumnId, type Expr } from '../plan/expression';
import { fingerprint } from '../plan/fingerprint';
import { nodesOf } from '../plan/traversal';
import { conditionsOf } from './assemble';
import { isSource, sourcesOf, type Block, type Source, type Step } from './block';
import { inlineCall, type Form } from './forms';
import { equalColumns, mapAll } from './terms';

/** A table that is joined many times can be left out in exponentially many ways. */
const MOST_VARIANTS = 32;

export const idsIn = (sources: readonly Source[]): Set<ColumnId> =>
  new Set(sources.flatMap(({ columns }) => columns.map(({ column }) => column.id)));

/** Proofs name sources by their place, so they hold only for a block that is spelled the same as theirs. */
export function shapeOf(block: Block): string {
  const places = sourcesOf(block).flatMap(({ columns }) => columns);
  const renumbered = new Map(places.map(({ column }, id) => [column.id, columnRef({ id, type: column.type })]));
  const spell = (step: Step): string =>
    isSource(step)
      ? `${step.plan.kind} ${step.attachment?.type ?? ''} ${step.columns.map(({ column }) => column.name).join()}(${step.columns.map(({ label }) => label).join()})`
      : fingerprint(substitute(step, renumbered));
  return block.steps.map(spell).join(';');
}

const knownTables = new WeakMap<Source, string>();

function tablesOf(source: Source): string {
  let tables = knownTables.get(source);
  if (tables === undefined) {
    const ids = nodesOf(source.plan).flatMap((node) => (node.kind === 'scan' ? [node.table.id] : []));
    knownTables.set(source, (tables = ids.sort().join()));
  }
  return tables;
}

/** A source that may be left out while those of `path` stay. */
export interface Removable extends Pick<JoinProof, 'fault'> {
  readonly source: Source;
  readonly path: readonly Source[];
}

/** The form without a source, if nothing but the proven join depends on that. */
function without(form: Form, removable: Removable): Form | undefined {
  const { steps } = form.block;
  // A form in which a left join became an inner one has sources of its own, over the same plans.
  const find = ({ plan, operator }: Source): Source | undefined =>
    sourcesOf(form.block).find((step) => step.plan === plan && step.operator === operator);
  const [source, path] = [find(removable.source), mapAll(removable.path, find)];
  if (removable.fault || !source || !path) return undefined;
  const [own, proven] = [idsIn([source]), idsIn([source, ...path])];
  const tied = steps.filter((step) => step !== source && conditionsOf(step).some((expr) => usesAny(expr, own)));
  const conditions = tied.filter(
    (step): step is Expr => !isSource(step) && !source.attachment && usesOnly(step, proven),
  );
  if (conditions.length < tied.length) return undefined;

  // A stored key of the dimension is also the fact's foreign key.
  const outputs = new Map<ColumnId, Expr>();
  for (const { args } of conditions.filter(equalColumns))
    for (const [key, foreign] of [args, args.toReversed()])
      if (!usesAny(foreign, own)) for (const id of columnsIn([key])) outputs.set(id, foreign);
  const { values, grouping, block } = form;
  return {
    ...form,
    block: { ...block, steps: steps.filter((step) => step !== source && !tied.includes(step)) },
    values: values.map(({ position, value }) => ({ position, value: substitute(value, outputs) })),
    grouping: grouping && {
      ...grouping,
      measures: grouping.measures.map(({ position, value }) => ({ position, value: inlineCall(value, { outputs }) })),
    },
    isReduced: true,
  };
}

const known = new WeakMap<Block, { readonly proofs: readonly JoinProof[]; readonly removables: Removable[] }>();

/** The proofs that were made for this very block, the outermost join first. */
export function removablesIn(block: Block, proofs: readonly JoinProof[]): Removable[] {
  if (proofs.length === 0) return [];
  if (known.get(block)?.proofs !== proofs) known.set(block, { proofs, removables: readProofs(block, proofs) });
  return known.get(block)?.removables ?? [];
}

function readProofs(block: Block, proofs: readonly JoinProof[]): Removable[] {
  const [sources, shape] = [sourcesOf(block), shapeOf(block)];
  return proofs
    .filter((proof) => proof.shape === shape)
    .map(({ source, path, fault }) => ({ source: sources[source], path: path.map((i) => sources[i]), fault }))
    .reverse();
}

/** The forms that are left after taking out the joins that a query has no tables for. */
export function reductions(form: Form, removables: readonly Removable[], query: Block): Form[] {
  if (removables.length === 0) return [form];
  const count = (block: Block, tables: string): number =>
    sourcesOf(block).filter((source) => tablesOf(source) === tables).length;
  const found: Form[] = [];
  const seen = new Set<string>();
  const sources = sourcesOf(form.block);
  const visit = (current: Form): void => {
    const key = sourcesOf(current.block)
      .map((source) => sources.indexOf(source))
      .join();
    if (seen.has(key) || found.length >= MOST_VARIANTS) return;
    seen.add(key);
    let isLeast = true;
    for (const removable of removables) {
      const tables = tablesOf(removable.source);
      const offered = count(query, tables);
      const smaller = count(current.block, tables) > offered && without(current, removable);
      if (!smaller) continue;
      isLeast = false;
      visit(smaller);
      if (offered === 0) break;
    }
    if (isLeast) found.push(current);
  };
  visit(form);
  return found;
}
