/** Runs a query the usual way, and keeps what each stage made of it. */
import { LochanError, present } from '../../core/errors';
import { toRows } from '../../core/rows';
import type { Batch } from '../../core/vector';
import type { LinkedModule } from '../../exec/protocol';
import { describeNodes } from '../../plan/explain';
import type { Plan } from '../../plan/logical';
import { planPhysical } from '../../plan/physical';
import { inputsOf, nodesOf, outputOf, transformPlan } from '../../plan/traversal';
import type { Query } from '../../sql/ast';
import { parse } from '../../sql/parser';
import { MOST_SPANS } from '../history/profiles';
import { profileQuery } from '../history/query-profile';
import type { Scope } from '../scope';
import { uniquelyNamed } from '../script';
import { disassemble } from './disassemble';
import { fragmentsOf } from './fragments';
import { segmentAt, storedTableAt } from './segment';
import { outline } from './syntax';
import type { CompiledModule, QueryInspection, Rewrite } from './types';

function queryIn(text: string): Query {
  const [first, second] = parse(text);
  if (first?.kind === 'query' && !second) return first;
  throw new LochanError('invalid_query', 'Only one query can be inspected, such as a SELECT.', (second ?? first)?.span);
}

/** As EXPLAIN has it, but without the estimates, which change with operators that a rule never touched. */
function spell(plan: Plan): string {
  const descriptions = describeNodes(plan).values();
  const lines = (node: Plan, indent: string): string[] => [
    indent + descriptions.next().value,
    ...inputsOf(node).flatMap((input) => lines(input, `${indent}  `)),
  ];
  return lines(plan, '').join('\n');
}

function distinctModules(linked: readonly LinkedModule[]): CompiledModule[] {
  const byCode = new Map(linked.map((module) => [`${module.node}:${module.bytes.join()}`, module]));
  return Array.from(byCode.values(), ({ node, bytes }) => ({
    operator: node < 0 ? undefined : node,
    bytes,
    ...disassemble(bytes),
  }));
}

/** The scope's leaves must keep their modules. */
export async function inspectQuery(text: string, scope: Scope): Promise<QueryInspection> {
  const query = queryIn(text);
  const first = await scope.bind(query);
  const stages: [rule: string, plan: Plan][] = [];
  const plan = await scope.optimize(first, { trace: (...stage) => stages.push(stage) });
  for await (const batch of scope.dispatch(plan)) void batch;

  const { job, engine, options } = scope;
  const execution = present(job.executions.at(-1), 'a plan that ran');
  const physical =
    execution.physical ?? planPhysical(execution.plan, engine.leaves.runners.length, options.tuning?.spread);
  const fragments = fragmentsOf(physical, describeNodes(execution.plan));
  const profile = profileQuery(execution, { origin: job.began, mostSpans: MOST_SPANS });
  const bound = spell(first);
  const rewrites: Rewrite[] = [];
  for (const [rule, after] of stages) {
    const spelled = spell(after);
    if (spelled !== (rewrites.at(-1)?.plan ?? bound)) rewrites.push({ rule, plan: spelled });
  }
  const [syntax] = outline('statement', query, query.span);
  return { syntax, bound, rewrites, fragments, modules: distinctModules(execution.modules), profile };
}

/** A query's rows as they would be if a table had only some of its segments. */
export async function inspectPart(
  text: string,
  path: readonly string[],
  numbers: readonly number[],
  scope: Scope,
): Promise<Record<string, unknown>[]> {
  const bound = await scope.bind(queryIn(text));
  const whole = storedTableAt(path, scope);
  const chosen = [...new Set(numbers)].sort((a, b) => a - b);
  const segments = chosen.map((number) => segmentAt(whole, number));
  const table = { ...whole, id: `${whole.id}/part/${chosen.join()}`, partOf: whole.id, segments };
  const readsIt = (node: Plan): boolean => node.kind === 'scan' && node.table.id === whole.id;
  if (!nodesOf(bound).some(readsIt))
    throw new LochanError('invalid_argument', `The query does not read the table "${path.join('.')}".`);
  const plan = transformPlan(bound, (node) => (node.kind === 'scan' && readsIt(node) ? { ...node, table } : node));
  const batches: Batch[] = [];
  for await (const batch of scope.run(plan, { reflections: false })) batches.push(batch);
  return toRows(uniquelyNamed(outputOf(plan)), batches);
}
