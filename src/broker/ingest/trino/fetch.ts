/** Runs Trino's part of a plan. Its rows are stored like a table's for as long as the rest of the plan runs. */
import type { Table } from '../../../catalog/table';
import { BOOLEAN } from '../../../core/types';
import { vectorOf, type Batch } from '../../../core/vector';
import type { Plan } from '../../../plan/logical';
import { trinoTablesIn } from '../../../plan/traversal';
import { pagesOf, QueryFailure, type Connection } from '../../../sources/trino/client';
import { decoderOf } from '../../../sources/trino/columns';
import type { StatementContext } from '../../context';
import type { SentQuery } from '../../profile';
import { writeSegments } from '../../writes/writer';
import type { Hosts } from '../hosts';
import { Outdated } from '../outdated';
import { divide, withTables, type Piece } from './push-down';

type Account = { -readonly [Key in keyof SentQuery]: SentQuery[Key] };

/** A query of which only the number of rows matters selects `true`. */
const columnsOf = ({ table }: Piece): Table['columns'] =>
  table.columns.length ? table.columns : [{ field: 0, name: 'row', type: BOOLEAN }];

async function* batchesOf(piece: Piece, connection: Connection, context: StatementContext): AsyncGenerator<Batch> {
  const columns = columnsOf(piece).map(({ type }) => ({ type, decode: decoderOf(type) }));
  const start = performance.now();
  const account: Account = { name: piece.table.name, sql: piece.sql, rows: 0, bytes: 0, millis: 0 };
  context.job.sent.push(account);
  for await (const { id, data = [], byteCount } of pagesOf(connection, piece.sql)) {
    account.queryId = id;
    account.rows += data.length;
    account.bytes += byteCount;
    account.millis = Math.round(performance.now() - start);
    await context.sources.limit.admit(byteCount, context);
    context.report({ bytesFetched: byteCount });
    if (data.length === 0) continue;
    const vectors = columns.map(({ type, decode }, i) =>
      vectorOf(
        type,
        data.map((row) => decode(row[i])),
      ),
    );
    yield { rowCount: data.length, vectors };
  }
}

/** Gives `run` a plan that reads nothing from Trino any more. */
export async function* withFetched<T>(
  whole: Plan,
  hosts: Hosts,
  context: StatementContext,
  run: (plan: Plan) => AsyncIterable<T>,
): AsyncGenerator<T> {
  const { catalog, settings, job } = context;
  const trino = await hosts.named.trino();
  const remote = new Set(trinoTablesIn(whole));
  async function checkColumns(distrusts: boolean): Promise<void> {
    for (const table of remote) if (!(await trino.isCurrent(table, context, distrusts))) throw new Outdated(table.name);
  }

  job.state = 'METADATA_RETRIEVAL';
  await checkColumns(false);
  job.state = 'RUNNING';
  const { plan, pieces } = divide(whole, settings.trino_pushdown);
  const fetched = new Map<Table, Table>();
  const releases: (() => void)[] = [];
  const fetch = async (piece: Piece, connection: Connection): Promise<void> => {
    const segments = await writeSegments(columnsOf(piece), batchesOf(piece, connection, context), context);
    releases.push(await catalog.keep(segments));
    fetched.set(piece.table, { ...piece.table, segments, stored: true });
  };
  try {
    for (const piece of pieces) {
      const source = hosts.named.find(piece.source, context.snapshot);
      await trino
        .ask(source, context, (connection) => catalog.writing(() => fetch(piece, connection)))
        .catch(async (error: unknown) => {
          if (error instanceof QueryFailure && error.code === 'invalid_query') await checkColumns(true);
          throw error;
        });
    }
    yield* run(withTables(plan, fetched));
  } finally {
    for (const release of releases) release();
  }
}
