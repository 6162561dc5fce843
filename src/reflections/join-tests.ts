/** The queries by which a build proves its joins. Equal row counts would prove nothing, so each looks for a culprit. */
import type { JoinProof } from '../catalog/reflection';
import { BIGINT } from '../core/types';
import { idsOf, usesAny, usesColumns, usesOnly } from '../plan/analysis/scope';
import { aggregateCall } from '../plan/compose';
import type { PlanContext } from '../plan/context';
import { estimateRows } from '../plan/cost';
import { columnRef, compare, isNull, literal, not, type ColumnId, type Expr } from '../plan/expression';
import type { Plan } from '../plan/logical';
import { canFail } from '../plan/properties';
import { filter, join } from '../plan/rewriting/builders';
import { assemble } from './assemble';
import { isSource, sourcesOf, type Block, type Source } from './block';
import { idsIn, shapeOf } from './starflake';
import { tablesIn } from './wording';

/** The expressions over some columns that conditions equate with expressions over only others. */
const keysIn = (conditions: readonly Expr[], own: ReadonlySet<ColumnId>): Expr[] =>
  conditions.flatMap((condition) =>
    condition.kind === 'compare' && condition.op === '='
      ? condition.args.filter(
          (side, i) => usesColumns(side) && usesOnly(side, own) && !usesAny(condition.args[1 - i], own),
        )
      : [],
  );

/** The keys that more than one row has. NULL matches nothing, so it may repeat. */
function repeatedKeys(rows: Plan, keys: readonly Expr[], context: PlanContext): Plan {
  const count = aggregateCall(context, 'count', []);
  const groups = keys.map((expr) => ({ column: context.newColumn('key', expr.type), expr }));
  const input = filter(
    rows,
    keys.map((key) => not(isNull(key))),
  );
  return filter({ kind: 'aggregate', input, groups, aggregates: [count] }, [
    compare('>', columnRef(count.column), literal(1n, BIGINT)),
  ]);
}

/**
 * Tests each join of a block, outwards from the fact table, which is taken to be the largest unless keys show
 * otherwise. A dimension is tested against only the joins that lead to it, so that no other join hides an unmatched row.
 */
export async function testJoins(
  block: Block,
  hasRows: (plan: Plan) => Promise<boolean>,
  context: PlanContext,
): Promise<JoinProof[]> {
  const [sources, shape] = [sourcesOf(block), shapeOf(block)];
  const predicates = block.steps.filter((step): step is Expr => !isSource(step));
  const within = (among: readonly Source[]): Expr[] => predicates.filter((expr) => usesOnly(expr, idsIn(among)));
  const finds = (plan: Plan): Promise<boolean> => hasRows(assemble(plan, [], block.shared));
  const proofs: JoinProof[] = [];
  const record = (source: Source, path: readonly Source[], fault: JoinProof['fault']): void => {
    const tables = [...path, source].map(({ plan }) => tablesIn(plan).join(', '));
    proofs.push({ shape, source: sources.indexOf(source), path: path.map((on) => sources.indexOf(on)), tables, fault });
  };

  async function faultOf(source: Source, path: readonly Source[], on: readonly Expr[]): Promise<JoinProof['fault']> {
    const own = idsIn([source]);
    const dimension = filter(source.plan, within([source]));
    if (await finds(repeatedKeys(dimension, keysIn(on, own), context))) return 'repeats';
    const facts = assemble(path[0].plan, [...path.slice(1), ...within(path)], []);
    return (await finds(join('anti', facts, dimension, on))) ? 'unmatched' : undefined;
  }

  const joined = sources.filter(({ attachment }) => !attachment);
  const size = ({ plan }: Source): number => estimateRows(plan);
  const roots = new Set([joined.reduce((a, b) => (size(b) > size(a) ? b : a))]);
  for (const root of roots) {
    const paths = new Map([[root, [root]]]);
    for (const path of paths.values()) {
      for (const source of joined.filter((other) => !paths.has(other))) {
        const [own, all] = [idsIn([source]), within([...path, source])];
        const on = all.filter((expr) => usesAny(expr, own) && !usesOnly(expr, own));
        // What can fail might do so on rows that the reflection's other joins keep from it.
        if (keysIn(on, own).length === 0 || all.some((expr) => canFail(expr))) continue;
        paths.set(source, [...path, source]);
        const fault = await faultOf(source, path, on);
        record(source, path, fault);
        if (path.length === 1 && (fault === 'repeats' || (!fault && size(source) === size(root)))) roots.add(source);
      }
    }
  }

  for (const source of sources) {
    if (source.attachment?.type !== 'left') continue;
    const keys = keysIn(source.attachment.conditions, idsOf(source.plan));
    if (keys.length && !keys.some((key) => canFail(key)))
      record(source, [], (await finds(repeatedKeys(source.plan, keys, context))) ? 'repeats' : undefined);
  }
  return proofs;
}
