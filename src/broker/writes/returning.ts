import type { StoredTable } from '../../catalog/dataset';
import type { Field } from '../../core/types';
import type { Batch } from '../../core/vector';
import { columnRef } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import { outputOf } from '../../plan/traversal';
import type { Segment } from '../../segments/segment';
import type { StatementOf } from '../../sql/ast';
import { selectAll } from '../../sql/grammar/queries';
import type { Rows, StatementContext } from '../context';
import { bindOver, GivenRows } from './over';
import { project, runDirectly, scan } from './plans';
import { aliasOf, refuseAggregates } from './target';

type Modification = StatementOf<'insert' | 'update' | 'delete'>;

/** The result of a RETURNING clause. It is whole before the commit, so an error in it undoes the statement. */
export class Returned implements Rows {
  readonly fields: readonly Field[];
  readonly batches: Batch[] = [];

  static of(statement: Modification, table: StoredTable, context: StatementContext): Returned | undefined {
    return statement.returning && new Returned(statement, table, context);
  }

  private constructor(
    private readonly statement: Modification,
    private readonly table: StoredTable,
    private readonly context: StatementContext,
  ) {
    refuseAggregates('RETURNING', statement.returning);
    const { plan, names } = this.#bind(this.#rowsIn([]));
    this.fields = outputOf(plan).map(({ type }, i) => ({ name: names[i], type }));
  }

  /** Takes in rows that have the table's columns. */
  async add(rows: Plan): Promise<void> {
    for await (const batch of runDirectly(this.#bind(rows).plan, this.context)) this.batches.push(batch);
  }

  addSegments(segments: readonly Segment[]): Promise<void> {
    return this.add(this.#rowsIn(segments));
  }

  #rowsIn(segments: readonly Segment[]): Plan {
    const { plan, columns } = scan(this.table.table.columns, segments, this.context);
    return project(plan, columns.map(columnRef), this.context);
  }

  #bind(plan: Plan): ReturnType<typeof bindOver> {
    const { statement, table } = this;
    const names = table.table.columns.map(({ name }) => name);
    const rows = new GivenRows(aliasOf(statement, table), plan, names);
    const body = { ...selectAll(rows.table), items: statement.returning ?? [] };
    return bindOver({ kind: 'query', with: statement.with, body, span: statement.span }, [rows], this.context);
  }
}
