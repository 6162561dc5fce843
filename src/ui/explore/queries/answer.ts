/** A view's numbers. Totals and subtotals are asked of the rows. Only a count of rows is ever added up from others. */
import { fieldIn, type Measure } from '../model/fields';
import type { Amount } from '../model/formats';
import { ROW_COUNT } from '../model/infer';
import type { Key } from '../state/view';
import type { Grouping } from './grouping';
import { growTree, idOf, isWhole, within, type Path, type Tree } from './groups';
import { Inquiry } from './inquiry';
import { levelOf, type Level } from './levels';
import type { Question } from './question';
import type { Source } from './source';
import type { Sql } from './statement';

/** One for each measure. Undefined where no row is in a cell. */
type Cell = readonly Amount[] | undefined;

export interface Answer {
  readonly inquiry: Inquiry;
  readonly rows: Tree;
  readonly columns: Tree;
  /** How many rows pass the filters. A leaderboard does not ask. */
  readonly rowCount?: number;
  /** Those of this period, in no order. */
  readonly cells: readonly Cell[];
  cell(row: Path, column?: Path): Cell;
  /** In the period that is compared with. Null where that has no time to match the cell's. */
  earlier(row: Path, column?: Path): Cell | null;
}

const cellId = (row: Path, column: Path): string => idOf(row) + idOf(column);

/** A tree's levels as one period groups them. */
interface Side {
  readonly tree: Tree;
  readonly groupings: readonly (Grouping & { counterpart?(key: Key): Key | undefined })[];
}

/** The cells where the groups at one depth of the rows cross those at one depth of the columns. */
async function crossing(
  sides: readonly Side[],
  depths: readonly number[],
  measures: readonly Measure[],
  inquiry: Inquiry,
  earlier?: readonly Sql[],
): Promise<[string, Cell][]> {
  const where = [...(earlier ?? inquiry.scope.where)];
  const groupings: Grouping[] = [];
  for (const [index, { tree, groupings: all }] of sides.entries()) {
    const depth = depths[index];
    const [own, paths] = [all.slice(0, depth), tree.tiers[depth].map(({ path }) => path)];
    if (paths.length === 0) return [];
    // Another period has other values, which may be very many.
    const isOpen = isWhole(tree, depth) && (!earlier || own.every(({ bins }) => bins));
    if (!isOpen) where.push((bind) => within(own, paths, bind));
    groupings.push(...own);
  }
  const found = await inquiry.find({ groupings, measures, where }, !!earlier);
  return found.map(({ keys, amounts }) => [cellId(keys.slice(0, depths[0]), keys.slice(depths[0])), amounts]);
}

/** With the buckets that have no rows now, which may have had some then. */
function keysAt({ tiers }: Tree, { grouping: { bins }, ranking }: Level, depth: number): Key[] {
  const keys = new Set(tiers[depth + 1].map(({ path }) => path[depth]));
  if (bins?.extent && bins.count <= ranking.limit)
    for (let at = bins.extent[0]; at < bins.extent[1]; at = bins.end(at)) keys.add(at);
  return [...keys];
}

/** Whether the total is likely to be the sum of the outermost groups, which spares a query: rows counted over time. */
function mayAddUp({ rows, filters }: Question, measures: readonly Measure[], { model }: Source): boolean {
  const [split] = rows.at(0) ?? [];
  if (!split || split.limit || split.sort || split.grain || filters.some(({ kind }) => kind === 'measure'))
    return false;
  const { kind, isList } = fieldIn(model.dimensions, split.dimension);
  return kind === 'time' && !isList && measures.every(({ sql }) => sql === ROW_COUNT.sql);
}

export async function ask(question: Question, source: Source, signal?: AbortSignal): Promise<Answer> {
  const inquiry = await Inquiry.open(source, question, signal);
  const measures = question.measures.map(({ name }) => fieldIn(source.model.measures, name));
  const [cells, earlierCells] = [new Map<string, Cell>(), new Map<string, Cell>()];

  async function grow(side: 'rows' | 'columns'): Promise<Tree> {
    const levels = await Promise.all(question[side].map(([split, room]) => levelOf(split, room, question, inquiry)));
    return growTree(levels, measures, inquiry, ({ keys, amounts }) =>
      cells.set(side === 'rows' ? cellId(keys, []) : cellId([], keys), amounts),
    );
  }

  const counted = measures.some(({ sql }) => sql === ROW_COUNT.sql) ? measures : [...measures, ROW_COUNT];
  const growing = grow('rows');

  async function findTotal(): Promise<Cell> {
    if (question.withoutTotal) return undefined;
    const tree = mayAddUp(question, measures, source) ? await growing : undefined;
    if (!tree || !isWhole(tree, 1))
      return (await inquiry.find({ groupings: [], measures: counted, where: inquiry.scope.where }))[0].amounts;
    const count = tree.tiers[1].reduce((sum, { path }) => sum + Number(cells.get(cellId(path, []))?.[0]), 0);
    return measures.map(() => count);
  }

  const [total, rows, columns] = await Promise.all([findTotal(), growing, grow('columns')]);
  cells.set(cellId([], []), total?.slice(0, measures.length));

  const { comparison } = inquiry.scope;
  const now = [rows, columns].map((tree): Side => ({ tree, groupings: tree.levels.map(({ grouping }) => grouping) }));
  const then = [rows, columns].map((tree): Side => ({
    tree,
    groupings: tree.levels.map((level, depth) =>
      'earlier' in level.grouping && comparison?.dimension === level.grouping.dimension
        ? level.grouping.earlier(comparison, keysAt(tree, level, depth))
        : level.grouping,
    ),
  }));
  const fill = async (into: Map<string, Cell>, ...args: Parameters<typeof crossing>): Promise<void> => {
    for (const [id, cell] of await crossing(...args)) into.set(id, cell);
  };
  const pairs = rows.tiers.flatMap((_, row) => columns.tiers.map((_, column) => [row, column]));
  await Promise.all(
    pairs.flatMap((depths) => [
      depths.every(Boolean) && fill(cells, now, depths, measures, inquiry),
      comparison &&
        (depths.some(Boolean) || total) &&
        fill(earlierCells, then, depths, measures, inquiry, comparison.where),
    ]),
  );

  return {
    inquiry,
    rows,
    columns,
    rowCount: total && Number(total[counted.findIndex(({ sql }) => sql === ROW_COUNT.sql)]),
    cells: [...cells.values()],
    cell: (row, column = []) => cells.get(cellId(row, column)),
    earlier(row, column = []) {
      const paths = [row, column].map((path, side) =>
        path.map((key, depth) => {
          const { counterpart } = then[side].groupings[depth];
          return counterpart ? counterpart(key) : key;
        }),
      );
      const isMatched = (path: (Key | undefined)[]): path is Key[] => !path.includes(undefined);
      const [first, second] = paths;
      return isMatched(first) && isMatched(second) ? earlierCells.get(cellId(first, second)) : null;
    },
  };
}
