import type { Table } from '../catalog/table';
import { present } from '../core/errors';
import { Recent } from '../core/recent';
import { copyRows } from '../core/slice';
import { TIMESTAMP, type Field } from '../core/types';
import type { Batch } from '../core/vector';
import type { Constant } from '../plan/bind';
import type { Query } from '../sql/ast';
import { parse } from '../sql/parser';
import { attempts } from './attempts';
import type { Rows } from './context';
import type { Leniency } from './dispatch/options';
import type { Engine } from './engine';
import type { Job } from './job';
import type { Heading, Request } from './protocol';
import { refuseChanges } from './sampling';
import type { Scope } from './scope';
import { execute } from './statements';

/** A heading starts a result, and takes the place of any that came before it. */
export type Output = Heading | Batch;

/** Dashboards send the same texts again and again. */
const parsed = new Recent<ReturnType<typeof parse>>(256);

/** Repeated names become `k`, `k_1`, and so on, clear of the names that the query gave. */
export function uniquelyNamed(fields: readonly Field[]): Field[] {
  const taken = new Set(fields.map(({ name }) => name));
  const suffixes = new Map<string, number>();
  return fields.map(({ name, type }) => {
    let [unique, suffix] = [name, suffixes.get(name) ?? 0];
    while (suffixes.has(name) && taken.has(unique)) unique = `${name}_${++suffix}`;
    suffixes.set(name, suffix);
    taken.add(unique);
    return { name: unique, type };
  });
}

function headingOf(fields: readonly Field[], { engine, job }: Pick<Scope, 'engine' | 'job'>): Heading {
  const metadata: Record<string, string> = { 'lochan.timeZone': engine.settings.TimeZone };
  if (job.checkedAt !== undefined) metadata['lochan.checkedAt'] = new Date(job.checkedAt).toISOString();
  return { fields: uniquelyNamed(fields), metadata };
}

/** In UTC an instant is its own wall-clock time, and as a TIMESTAMP it makes no TIMESTAMP column convert. */
export function inZone(parameters: Request['parameters'], zone: string): Request['parameters'] {
  if (!parameters || zone !== 'UTC') return parameters;
  const retyped = ({ value, type }: Constant): Constant => ({
    value,
    type: type.kind === 'timestamptz' ? TIMESTAMP : type,
  });
  if (Array.isArray(parameters)) return parameters.map(retyped);
  return Object.fromEntries(Object.entries(parameters).map(([name, constant]) => [name, retyped(constant)]));
}

/** A query's first rows. It asks for one more, to learn whether there are others. */
async function limited(query: Query, rowLimit: number, scope: Scope, leniency?: Leniency): Promise<Rows> {
  const { fields, batches } = await scope.query(query, rowLimit + 1, leniency);
  async function* first(room: number): AsyncGenerator<Batch> {
    for await (const batch of batches) {
      if (batch.rowCount > room) scope.job.partial.add('truncated');
      yield* batch.rowCount > room ? copyRows([batch], 0, room) : [batch];
      room = Math.max(0, room - batch.rowCount);
    }
  }
  return { fields, batches: first(rowLimit) };
}

function leniencyOf(
  { slowLeaf, wholeTree, minScanFraction, takesPartial }: Request,
  { job, settings }: Scope,
  heading: () => Heading,
): Leniency {
  return {
    minScanFraction: minScanFraction ?? settings.min_scan_fraction,
    slowLeaf,
    wholeTree,
    onPartial(fraction) {
      job.partial.add('early');
      job.scannedFraction = fraction;
    },
    onRunningResult: takesPartial === 'running' ? (batches) => job.report({ heading: heading(), batches }) : undefined,
  };
}

/**
 * Runs the statements of a text in turn, and gives the last one's result. All are parsed first, so none runs where one is
 * misspelled. With `streamed`, rows that were given cannot be taken back. `result` is what `sys.result` stands for.
 */
export async function* runScript(
  engine: Engine,
  job: Job,
  request: Request,
  streamed: boolean,
  result?: Table,
): AsyncGenerator<Output, void> {
  const start = performance.now();
  const statements = parsed.get(request.text, () => parse(request.text));
  job.planned(start);
  job.hasParameters = request.parameters !== undefined;
  job.isQuery = statements.length === 1 && statements[0].kind === 'query';
  if (result && statements.every(({ kind }) => kind === 'query')) job.isLookUp = true;
  if (request.output) (await import('./export')).checkExport(statements, request.output);
  const { rowLimit, sampleRows } = request;
  if (sampleRows) refuseChanges(statements);
  if (statements.length === 0) yield headingOf([], { engine, job });

  for (const statement of statements) {
    const isLast = statement === statements.at(-1);
    let gaveRows = false;
    /** A statement whose rows are all there has ended, and may have committed. Only their export can be repeated. */
    let ended: Rows | undefined;
    async function* outputs(scope: Scope): AsyncGenerator<Output> {
      let heading: Heading | undefined;
      const leniency =
        request.takesPartial && !streamed && !request.output
          ? leniencyOf(request, scope, () => present(heading, 'a heading'))
          : undefined;
      const rows =
        isLast && statement.kind === 'query'
          ? await (rowLimit
              ? limited(statement, rowLimit, scope, leniency)
              : scope.query(statement, undefined, leniency))
          : (ended ?? (await execute(statement, scope)) ?? { fields: [], batches: [] });
      if (Array.isArray(rows.batches)) ended = rows;
      const output = isLast && request.output;
      const { fields, batches } = output
        ? await (await import('./export')).exportRows(rows, undefined, output, scope)
        : rows;
      if (isLast) yield (heading = headingOf(fields, scope));
      for await (const batch of batches) {
        if (!isLast || batch.rowCount === 0) continue;
        gaveRows = true;
        job.rowsReturned += batch.rowCount;
        yield batch;
      }
    }
    const parameters = inZone(request.parameters, engine.settings.TimeZone);
    yield* attempts(engine, job, outputs, {
      parameters,
      result,
      sampleRows,
      reflections: request.reflections,
      mayRepeat: () => !job.isSending && !(streamed && gaveRows),
    });
  }
}
