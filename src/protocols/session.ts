import { attempt } from '../broker/attempts';
import { resultBudget } from '../broker/budget';
import type { Rows } from '../broker/context';
import type { JobPurpose } from '../broker/history/record';
import { cancelled } from '../broker/link';
import { collectValues } from '../broker/rows';
import type { Scope, ScopeOptions } from '../broker/scope';
import { execute } from '../broker/statements';
import type { Draft } from '../catalog/draft';
import type { Table } from '../catalog/table';
import { LochanError } from '../core/errors';
import type { Field } from '../core/types';
import type { Value } from '../core/values';
import { outputOf } from '../plan/traversal';
import type { Query, Statement } from '../sql/ast';
import { parse } from '../sql/parser';
import { guarded, type Guard } from './guard';
import type { Call } from './http';
import { batchesOf, type Cells } from './json';

/** No JavaScript engine holds a much longer string. */
const LONGEST_RESPONSE = 2 ** 28;
/** About what a cell's string takes besides its characters. */
const CELL_BYTES = 24;

/** The statements that answer one request. They are one job, and see one snapshot. */
export class Session {
  readonly #texts: string[] = [];
  #room: number;

  constructor(
    readonly scope: Scope,
    private readonly describe: (text: string) => void,
  ) {
    this.#room = Math.min(resultBudget(scope.options), LONGEST_RESPONSE);
  }

  /** The job is listed with the SQL that it ran. */
  async run(sql: string, statement: Statement = parse(sql)[0], mostRows?: number): Promise<Rows> {
    this.#note(sql);
    this.scope.job.isQuery = this.#texts.length === 1 && statement.kind === 'query';
    if (statement.kind === 'query') return this.scope.query(statement, mostRows);
    return (await execute(statement, this.scope)) ?? { fields: [], batches: [] };
  }

  /** Gives the name by which this session's statements can read a table that no commit lists. */
  stage(table: Table): string {
    const name = `sys.input_${this.scope.staged.size + 1}`;
    this.scope.staged.set(name, table);
    return name;
  }

  /** The columns that a query would give. */
  async columns(sql: string): Promise<readonly Field[]> {
    return outputOf(await this.scope.bind(parse(sql)[0] as Query));
  }

  async values(sql: string): Promise<Value[][]> {
    return collectValues((await this.run(sql)).batches);
  }

  /** Runs statements in turn, each on what the one before has left, while a guard holds. */
  async change(statements: readonly string[], guard?: Guard, amend?: (draft: Draft) => void): Promise<void> {
    const { engine, job, staged, session } = this.scope;
    const catalog = guard || amend ? guarded(engine.catalog, guard, amend) : engine.catalog;
    for (const sql of statements) {
      this.#note(sql);
      const work = async (scope: Scope): Promise<unknown> => {
        for (const [name, table] of staged) scope.staged.set(name, table);
        return execute(parse(sql)[0], scope);
      };
      await attempt({ ...engine, catalog }, job, work, { timeZone: session.timeZone });
    }
  }

  #note(sql: string): void {
    this.#texts.push(sql);
    this.describe(this.#texts.join(';\n'));
  }

  /** What `write` makes of each row. */
  async written<T>(result: Rows, write: (cells: Cells) => T): Promise<T[]> {
    const rows: T[] = [];
    const keys = result.fields.reduce((size, { name }) => size + name.length + CELL_BYTES, 0);
    for await (const batch of batchesOf(result)) {
      for (const cells of batch) {
        this.#room -= cells.reduce((size, cell) => size + cell.length, keys);
        rows.push(write(cells));
      }
      this.scope.job.rowsReturned += batch.length;
      if (this.#room < 0)
        throw new LochanError('limit_exceeded', 'The response is too large. Add a limit, or use db.stream.');
    }
    return rows;
  }

  async cells(sql: string): Promise<Cells[]> {
    return this.written(await this.run(sql), (cells) => cells);
  }
}

/** Runs work as a job, which the call's signal cancels. As any statement may, it can be started more than once. */
export function inSession<T>(
  { id, host, signal }: Pick<Call, 'id' | 'host' | 'signal'>,
  given: JobPurpose,
  work: (session: Session) => Promise<T>,
  options?: ScopeOptions,
): Promise<T> {
  const purpose = { ...given };
  const describe = (text: string): void => void (given.type === 'QUERY' && (purpose.text = text));
  return host.jobs.run(id, purpose, (job) => {
    const cancel = (): void => job.cancel(signal.reason instanceof LochanError ? signal.reason : cancelled());
    if (signal.aborted) cancel();
    signal.addEventListener('abort', cancel);
    job.hasParameters = options?.parameters !== undefined;
    return attempt(host.engine, job, (scope) => work(new Session(scope, describe)), options);
  });
}
