/**
 * An ASOF join pairs each left row with the nearest right row. Both sides are merged and sorted, so that each right row
 * starts a run of the left rows that it is nearest to. The run's number then carries its columns to those rows.
 */
import type { Span } from '../../core/errors';
import { BOOLEAN } from '../../core/types';
import { unsupported } from '../../sql/cursor';
import { compose } from '../compose';
import { and, columnsIn, isNull, literal, not, or, substitute, TRUE, type Expr } from '../expression';
import type { Plan, PlanOf, SortKey } from '../logical';
import { outputOf } from '../traversal';
import { invalid, type Binder, type Source } from './binder';
import { bigint, filter, hasAny, numbered, project, refsOf, unionAll, windowed } from './operators';
import { Scope } from './scope';

interface Key {
  readonly op: string;
  readonly left: Expr;
  readonly right: Expr;
}

const mirror = (op: string): string => op.replace(/[<>]/, (sign) => (sign === '<' ? '>' : '<'));

function keyOf(condition: Expr, { left, right }: PlanOf<'join'>): Key | undefined {
  if (condition.kind !== 'compare' || condition.op === '<>' || condition.op === 'is not') return undefined;
  const [a, b] = condition.args;
  const isWithout = (side: Plan, expr: Expr): boolean => !hasAny(side, columnsIn([expr]));
  if (isWithout(left, condition) || isWithout(right, condition)) return undefined;
  if (isWithout(right, a) && isWithout(left, b)) return { op: condition.op, left: a, right: b };
  return isWithout(left, a) && isWithout(right, b) ? { op: mirror(condition.op), left: b, right: a } : undefined;
}

/** Tells the right rows that no left row picked: all but the first of a run, and all of a run without left rows. */
function unmatchedRight(binder: Binder, runs: PlanOf<'window'>, isRight: Expr): [Plan, Expr] {
  // In the operator that picks, so that both take the same row for the first.
  const [numbering, place] = numbered(binder, runs.input, runs);
  const both = { ...runs, calls: [...runs.calls, ...(numbering as PlanOf<'window'>).calls] };
  const [plan, rows, rightRows] = windowed(binder, both, 'count', [[], [isRight]], { partitionBy: runs.partitionBy });
  return [plan, and([isRight, or([compose.compare('>', place, bigint(1)), compose.compare('=', rows, rightRows)])])];
}

export function asofJoin(binder: Binder, join: Plan, scope: Scope, span: Span): Source {
  if (join.kind !== 'join' || join.dependent)
    throw unsupported('a subquery that reads both sides of an ASOF JOIN', span);
  const keepsRight = join.type === 'right' || join.type === 'full';
  const keys = join.conditions.flatMap((condition) => keyOf(condition, join) ?? []);
  const others = join.conditions.filter((condition) => !keyOf(condition, join));
  const equalities = keys.filter(({ op }) => op === '=' || op === 'is');
  const inequalities = keys.filter((key) => !equalities.includes(key));
  if (inequalities.length !== 1)
    throw invalid('An ASOF JOIN needs exactly one inequality between its sides, such as a.t >= b.t.');
  const onRight = others.filter((condition) => !hasAny(join.left, columnsIn([condition])));
  const onLeft = others.filter((condition) => !onRight.includes(condition));
  if (hasAny(join.right, columnsIn(onLeft)))
    throw unsupported('an ASOF JOIN on more than equalities and one inequality', span);

  // A row of the merged table is: whether it is a right row, the inequality's key, the other keys, and both sides' columns.
  // A left row that can match nothing has a NULL key, and so sorts before every right row.
  const [{ op }] = inequalities;
  const ordered = [...inequalities, ...equalities];
  const [leftColumns, rightColumns] = [refsOf(join.left), refsOf(join.right)];
  const nulls = (exprs: readonly Expr[]): Expr[] => exprs.map(({ type }) => literal(null, type));
  const leftKeys = ordered.map(({ left }, i) =>
    i === 0 && onLeft.length ? compose.when(and(onLeft), left, literal(null, left.type)) : left,
  );
  const isUsable = and([...onRight, ...keys.filter((key) => key.op !== 'is').map(({ right }) => not(isNull(right)))]);
  // Right rows that can match nothing are dropped, or else are kept apart by one more key.
  const [leftApart, rightApart] = keepsRight ? [[TRUE], [isUsable]] : [[], []];
  const names = [
    'right',
    ...[...ordered, ...leftApart].map(() => 'key'),
    ...[join.left, join.right].flatMap(outputOf).map(({ name }) => name),
  ];
  const merged = unionAll(binder, [
    project(
      binder,
      join.left,
      [literal(null, BOOLEAN), ...leftKeys, ...leftApart, ...leftColumns, ...nulls(rightColumns)],
      names,
    ),
    project(
      binder,
      keepsRight ? join.right : filter(join.right, isUsable),
      [TRUE, ...ordered.map(({ right }) => right), ...rightApart, ...nulls(leftColumns), ...rightColumns],
      names,
    ),
  ]);
  const [isRight, key, ...rest] = refsOf(merged);
  const partitionBy = rest.splice(0, equalities.length + leftApart.length);
  const kept = rest.splice(0, leftColumns.length);

  // Among equal keys, the right rows come first unless the inequality is strict. Right rows that tie share a run, so
  // the first of them is picked as a whole.
  const orderBy: SortKey[] = [
    { expr: key, descending: op.startsWith('<'), nullsFirst: true },
    { expr: isRight, descending: false, nullsFirst: !op.endsWith('=') },
  ];
  const [counted, run] = windowed(binder, merged, 'count', [[isRight]], { partitionBy, orderBy });
  const [carried, ...picked] = windowed(
    binder,
    counted,
    'first_value',
    rest.map((column) => [column]),
    {
      partitionBy: [...partitionBy, run],
      orderBy: [{ expr: isRight, descending: false, nullsFirst: false }],
    },
  );
  const matches =
    join.type === 'left' || join.type === 'full'
      ? []
      : [compose.compare(join.type === 'anti' ? '=' : '>', run, bigint(0))];
  const isLeftRow = and([isNull(isRight), ...matches]);
  const [plan, isUnmatched] = keepsRight ? unmatchedRight(binder, carried as PlanOf<'window'>, isRight) : [carried];

  const after = [...kept, ...picked.map((value, i) => (keepsRight ? compose.when(isRight, rest[i], value) : value))];
  const replacements = new Map([join.left, join.right].flatMap(outputOf).map(({ id }, i) => [id, after[i]]));
  return {
    plan: filter(plan, isUnmatched ? or([isLeftRow, isUnmatched]) : isLeftRow),
    scope: new Scope(scope.columns.map((column) => ({ ...column, expr: substitute(column.expr, replacements) }))),
  };
}
