/** Divides a finished plan into the queries that Trino runs, and what is left for the tab. */
import { trinoTableOf, type Table } from '../../../catalog/table';
import { present } from '../../../core/errors';
import { linkReferences } from '../../../plan/analysis/definitions';
import { estimateRows } from '../../../plan/cost';
import { columnsIn, type ColumnId } from '../../../plan/expression';
import { ROW_NUMBER_FIELD, type Plan, type PlanOf } from '../../../plan/logical';
import { filter } from '../../../plan/rewriting/builders';
import { expressionsOf, mapInputs, outputOf, transformPlan } from '../../../plan/traversal';
import { allOf, spell, spellSortKey } from './expressions';
import { opened, queryOf, selectOf, selectOfScan, type Select } from './selects';

export interface Piece {
  /** The id of the source that it is sent to. */
  readonly source: string;
  readonly sql: string;
  /** Stands for its rows in the plan, until they are fetched. */
  readonly table: Table;
}

export interface Division {
  readonly plan: Plan;
  readonly pieces: readonly Piece[];
}

const idsIn = (plan: Plan): Set<ColumnId> => new Set(outputOf(plan).map(({ id }) => id));

/** Without `pushes`, Trino only leaves out the columns that are not read. */
export function divide(whole: Plan, pushes: boolean): Division {
  const pieces: Piece[] = [];

  function send(plan: Plan, select: Select, needed: ReadonlySet<ColumnId>, tail = '', most = Infinity): PlanOf<'scan'> {
    const wanted = outputOf(plan).filter(({ id }) => needed.has(id) && select.columns.has(id));
    const [{ source }, sql] = [select, queryOf(opened(select), wanted) + tail];
    const columns = wanted.map(({ id, name, type }, field) => ({ id, name, type, field }));
    let piece = pieces.find((other) => other.source === source && other.sql === sql);
    if (!piece) {
      const name = `Trino query ${pieces.length + 1}`;
      const statistics = Object.fromEntries(columns.map(({ field }) => [field, { byteCount: 0 }]));
      const segments = [{ id: name, rowCount: Math.min(estimateRows(plan), most), statistics }];
      pieces.push((piece = { source, sql, table: { id: name, name, version: '', columns, segments, stored: false } }));
    }
    return { kind: 'scan', table: piece.table, columns };
  }

  /** Trino cuts off the rows beyond the limit. The tab still sorts the others, and skips those of the offset. */
  function sendFirst(plan: PlanOf<'limit'>, needed: ReadonlySet<ColumnId>): Plan | undefined {
    const sort = plan.input.kind === 'sort' ? plan.input : undefined;
    const [rows, count] = [sort?.input ?? plan.input, plan.count + plan.offset];
    const below = selectOf(rows);
    if (!below || count >= 2 ** 31) return undefined;
    const select = opened(below);
    const keys = allOf(sort?.keys.map((key) => spellSortKey(key, select.columns)) ?? []);
    if (!keys) return undefined;
    const tail = `${keys.length ? ` ORDER BY ${keys.join(', ')}` : ''} LIMIT ${count}`;
    const input = send(rows, select, columnsIn(sort ? expressionsOf(sort) : [], new Set(needed)), tail, count);
    return { ...plan, input: sort ? { ...sort, input } : input };
  }

  /** Where Trino can test only some of the conditions, it tests those. */
  function split(plan: PlanOf<'filter'>): PlanOf<'filter'> {
    const below = selectOf(plan.input);
    const sent = plan.conditions.filter((condition) => below && spell(condition, below.columns));
    const kept = plan.conditions.filter((condition) => !sent.includes(condition));
    return sent.length && kept.length ? { ...plan, input: filter(plan.input, sent), conditions: kept } : plan;
  }

  function place(given: Plan, needed: ReadonlySet<ColumnId>): Plan {
    if (given.kind === 'scan' && trinoTableOf(given.table)) {
      const scan = send(given, present(selectOfScan(given), 'a table in Trino'), needed);
      return {
        ...scan,
        columns: [...scan.columns, ...given.columns.filter(({ field }) => field === ROW_NUMBER_FIELD)],
      };
    }
    const select = pushes && selectOf(given);
    if (select) return send(given, select, needed);
    const first = pushes && given.kind === 'limit' && sendFirst(given, needed);
    if (first) return first;
    const plan = pushes && given.kind === 'filter' ? split(given) : given;
    const isPassing = ['filter', 'sort', 'limit', 'join'].includes(plan.kind);
    const used = columnsIn(expressionsOf(plan), new Set(isPassing ? needed : []));
    const takesSome = isPassing || plan.kind === 'project' || plan.kind === 'aggregate';
    return mapInputs(plan, (input) => place(input, takesSome ? used : idsIn(input)));
  }

  return { plan: withTables(place(whole, idsIn(whole)), new Map()), pieces };
}

/** What is proven of a reference is remembered with it, and must not outlast the rows that proved it. So it is copied. */
export function withTables(plan: Plan, tables: ReadonlyMap<Table, Table>): Plan {
  const changed = transformPlan(plan, (node) => {
    const table = node.kind === 'scan' && tables.get(node.table);
    return node.kind === 'scan' && table ? { ...node, table } : node.kind === 'reference' ? { ...node } : node;
  });
  linkReferences(changed);
  return changed;
}
