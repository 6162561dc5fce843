import { formatValue } from '../../core/format';
import { INTEGER, sameType, VARCHAR } from '../../core/types';
import { explainExpr } from '../../plan/explain';
import { columnsIn, literal, transform, type ColumnId, type Expr } from '../../plan/expression';
import type { PlanOf } from '../../plan/logical';
import { quoteName, quotePath } from '../../sql/names';
import { predicatesOf, sourcesOf, type Block, type Source } from '../block';

/** Gives the path of a dataset by the id of its table. */
export type PathOf = (tableId: string) => readonly string[] | undefined;

/** A table of a block, under a name that no other has. */
interface Member {
  readonly source: Source;
  readonly scan: PlanOf<'scan'>;
  readonly path: readonly string[];
  readonly alias: string;
}

/** A constant as text that binds to the same type again. */
function typed(node: Expr): Expr {
  if (node.kind !== 'literal' || [INTEGER, VARCHAR].some((type) => sameType(type, node.type) && node.value !== null))
    return node;
  const text = node.value === null ? null : formatValue(node.value, node.type, 'UTC');
  return { kind: 'cast', type: node.type, orNull: false, args: [literal(text, VARCHAR)] };
}

/** Says a block's joins and expressions in SQL. Matching goes by what that binds to, so a slip changes no answer. */
export class Spelling {
  /** What follows the first table in a FROM clause. */
  readonly joins?: string;
  /** The block's predicates that `joins` leaves out. */
  readonly filters: readonly Expr[];
  readonly #names = new Map<ColumnId, string>();

  constructor(block: Block, members: readonly Member[]) {
    for (const { source, scan, alias } of members) {
      for (const { id, field } of scan.columns) {
        const name = scan.table.columns.find((column) => column.field === field)?.name ?? '';
        this.#names.set(id, quotePath(members.length > 1 ? [alias, name] : [name]));
      }
      if (source.attachment)
        for (const { column, exprs } of source.columns) this.#names.set(column.id, this.spell(exprs[0]));
    }
    const ownersOf = (expr: Expr): Member[] =>
      members.filter(({ source }) => source.columns.some(({ column }) => columnsIn([expr]).has(column.id)));
    const isJoin = (expr: Expr): boolean => expr.kind === 'compare' && expr.op === '=' && ownersOf(expr).length > 1;
    const predicates = predicatesOf(block.steps);
    this.filters = predicates.filter((expr) => !isJoin(expr));
    if (members.length === 1) return;

    const [first, ...others] = members;
    const joined = others.map(({ source, path, alias }) => {
      const table = `${quotePath(path)} AS ${quoteName(alias)}`;
      if (!source.attachment) return `CROSS JOIN ${table}`;
      return `LEFT JOIN ${table} ON ${this.#all([...source.conditions, ...predicatesOf(source.inputs[0].steps)])}`;
    });
    this.joins = `AS ${quoteName(first.alias)} ${joined.join(' ')} WHERE ${this.#all(predicates.filter(isJoin))}`;
  }

  spell(expr: Expr): string {
    return explainExpr(transform(expr, typed), (id) => this.#names.get(id) ?? '');
  }

  /** The same text, however a query ordered the conditions and the sides of its equalities. */
  #all(conditions: readonly Expr[]): string {
    const texts = conditions.map((expr) =>
      expr.kind === 'compare' && expr.op === '='
        ? [expr, { ...expr, args: expr.args.toReversed() }].map((either) => this.spell(either)).sort()[0]
        : `(${this.spell(expr)})`,
    );
    return texts.sort().join(' AND ') || 'true';
  }
}

/** Gives nothing unless the block is inner and left joins of datasets. `first` is the one that its FROM starts with. */
export function spellingOf(block: Block, first: PlanOf<'scan'>, pathOf: PathOf): Spelling | undefined {
  const tables: Omit<Member, 'alias'>[] = [];
  for (const source of sourcesOf(block)) {
    const [{ plan: scan }, ...more] = source.attachment?.type === 'left' ? sourcesOf(source.inputs[0]) : [source];
    const path = scan.kind === 'scan' && pathOf(scan.table.id);
    if (!path || more.length || (source.attachment && source.attachment.type !== 'left')) return undefined;
    tables.push({ source, scan, path });
  }
  const inner = tables.filter(({ source, scan }) => !source.attachment && scan !== first);
  const ordered = [
    ...tables.filter(({ scan }) => scan === first),
    ...inner.sort((a, b) => a.scan.table.id.localeCompare(b.scan.table.id)),
    ...tables.filter(({ source }) => source.attachment),
  ];
  const names = ordered.map(({ path }) => path[path.length - 1].toLowerCase());
  const aliasAt = (i: number): string => (names.indexOf(names[i]) < i ? `${names[i]}_${i + 1}` : names[i]);
  return new Spelling(
    block,
    ordered.map((table, i) => ({ ...table, alias: aliasAt(i) })),
  );
}
