import type { Dataset } from '../../catalog/dataset';
import { LochanError } from '../../core/errors';
import { INTEGER, VARCHAR } from '../../core/types';
import { describeUrl } from '../../sources/http/url';
import type { StatementContext } from '../context';
import { traceColumns, type ScannedColumn } from '../lineage/columns';
import { ancestorsOf, referencesOf } from '../lineage/dependencies';
import { Shapes } from '../lineage/shapes';
import { identity, spelledPath } from './listings';
import { tableOf, type Columns } from './table';

interface Edge {
  readonly dataset: Dataset;
  /** A dataset, or the URL of a file that a view names. */
  readonly upstream: Dataset | string;
  readonly depth: number;
}

interface ColumnEdge extends Edge {
  readonly upstreamColumn: string;
  /** Absent where the upstream column decides on rows. */
  readonly column?: string;
}

const urlsIn = (dataset: Dataset): string[] =>
  dataset.kind === 'view'
    ? referencesOf(dataset).flatMap((reference) => (reference.kind === 'url' ? describeUrl(reference.url) : []))
    : [];

const edges = ({ snapshot }: StatementContext): Edge[] =>
  [...snapshot.datasets.values()].flatMap((dataset) => {
    const ancestors = ancestorsOf(dataset, snapshot);
    const depths = new Map<Dataset | string, number>(ancestors);
    for (const [reader, depth] of [[dataset, 0] as const, ...ancestors]) {
      for (const url of urlsIn(reader)) if (!depths.has(url)) depths.set(url, depth + 1);
    }
    return Array.from(depths, ([upstream, depth]) => ({ dataset, upstream, depth }));
  });

function columnEdges({ snapshot, environment }: StatementContext): ColumnEdge[] {
  const shapes = new Shapes(snapshot, environment);
  const known = new Map<Dataset | string, ColumnEdge[]>();

  /** A view's own edges, and those that go on from them through the views that it names. */
  function edgesOf(dataset: Dataset | string): ColumnEdge[] {
    if (typeof dataset === 'string' || dataset.kind !== 'view') return [];
    const [before, shape] = [known.get(dataset), shapes.of(dataset)];
    if (before || shape instanceof LochanError) return before ?? [];
    const { values, rows } = traceColumns(shape.plan);
    const edge = ({ table, name }: ScannedColumn, column?: string): ColumnEdge => ({
      dataset,
      column,
      upstream: snapshot.datasets.get(table.id) ?? table.name,
      upstreamColumn: name,
      depth: 1,
    });
    const own = [
      ...values.flatMap((from, i) => from.map((scanned) => edge(scanned, shape.columns[i].name))),
      ...rows.map((scanned) => edge(scanned)),
    ];
    const further = own.flatMap(({ column, upstream, upstreamColumn }) =>
      edgesOf(upstream).flatMap((next) => (next.column === upstreamColumn ? { ...next, column } : [])),
    );
    const inherited = [...ancestorsOf(dataset, snapshot)].flatMap(([parent, depth]) =>
      depth === 1 ? edgesOf(parent).filter(({ column }) => column === undefined) : [],
    );
    const all = [...own, ...[...further, ...inherited].map((next) => ({ ...next, dataset, depth: next.depth + 1 }))];
    const nearest = new Map<string, ColumnEdge>();
    for (const found of all.sort((a, b) => a.depth - b.depth)) {
      const key = JSON.stringify([found.column, upstreamId(found) ?? found.upstream, found.upstreamColumn]);
      if (!nearest.has(key)) nearest.set(key, found);
    }
    known.set(dataset, [...nearest.values()]);
    return edgesOf(dataset);
  }
  return [...snapshot.datasets.values()].flatMap(edgesOf);
}

const upstreamId = ({ upstream }: Edge): string | undefined => (typeof upstream === 'string' ? undefined : upstream.id);

const upstreamIdentity: Columns<Edge> = {
  upstream_id: [VARCHAR, upstreamId],
  upstream_path: [VARCHAR, ({ upstream }) => (typeof upstream === 'string' ? upstream : spelledPath(upstream))],
};

export const lineageTables = {
  'sys.lineage': tableOf<Edge>(edges, { ...identity, ...upstreamIdentity, depth: [INTEGER, ({ depth }) => depth] }),
  'sys.column_lineage': tableOf<ColumnEdge>(columnEdges, {
    ...identity,
    column_name: [VARCHAR, ({ column }) => column],
    ...upstreamIdentity,
    upstream_column: [VARCHAR, ({ upstreamColumn }) => upstreamColumn],
    depth: [INTEGER, ({ depth }) => depth],
  }),
};
