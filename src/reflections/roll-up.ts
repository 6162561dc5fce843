import { rangeOfType, within } from '../core/facts';
import { BIGINT, isExact, isNumeric, type SqlType } from '../core/types';
import { asDecimal } from '../functions/coercion';
import type { AggregateFunction } from '../functions/definition';
import { findFunction } from '../functions/registry';
import { aggregateCall, call, cast, choose, coalesce } from '../plan/compose';
import type { PlanContext } from '../plan/context';
import { columnRef, compare, isNull, literal, type Expr } from '../plan/expression';
import type { AggregateCall, Plan, PlanOf } from '../plan/logical';
import { canFail } from '../plan/properties';
import { passThrough, project } from '../plan/rewriting/builders';
import type { Attempt, Cover } from './cover';
import { inline } from './describe';
import { inlineCall } from './forms';
import { Miss } from './outcome';
import type { StoredValues } from './stored';
import { mapAll } from './terms';

const ZERO = literal(0n, BIGINT);

export function aggregateNamed(name: string): AggregateFunction | undefined {
  const entry = findFunction(name);
  return entry?.kind === 'aggregate' ? entry : undefined;
}

function keepsValue(from: SqlType, to: SqlType): boolean {
  const [inner, outer] = [rangeOfType(from), rangeOfType(to)];
  if (!isExact(from) || !isExact(to) || !inner || !outer || asDecimal(to).scale < asDecimal(from).scale) return false;
  const factor = 10n ** BigInt(asDecimal(to).scale - asDecimal(from).scale);
  return within([inner[0] * factor, inner[1] * factor], outer);
}

/** An aggregate's argument without the casts that make no difference to it. */
function bare(name: string, arg: Expr): Expr {
  if (arg.kind !== 'cast') return arg;
  const [inner] = arg.args;
  const isIdle =
    (['sum', 'count', 'min', 'max'].includes(name) && keepsValue(inner.type, arg.type)) ||
    (name === 'count' && !arg.orNull && !canFail(arg));
  return isIdle ? bare(name, inner) : arg;
}

/** Computes a query's aggregates from a materialization in which each row stands for a group of the query's rows. */
class RollUp {
  readonly #measures = new Map<string, Expr>();
  readonly #stored: StoredValues;
  /** How many rows each stored one stands for. */
  readonly weight?: Expr;

  constructor(
    { form, stored }: Cover,
    private readonly context: PlanContext,
  ) {
    this.#stored = stored;
    for (const { position, value } of form.grouping?.measures ?? []) {
      if (value.distinct && !aggregateNamed(value.name)?.ignoresDuplicates) continue;
      const args = value.args.map((arg) => stored.inQuery(arg));
      this.#measures.set(
        this.#key(value.name, args, value.filter && stored.inQuery(value.filter)),
        stored.at(position),
      );
    }
    this.weight = this.#measures.get(this.#key('count', []));
  }

  /** The call to run on the stored rows, and the query's result from that call's. */
  derive(wanted: AggregateCall): { readonly call: AggregateCall; readonly result: Expr } | undefined {
    const entry = aggregateNamed(wanted.name);
    if (!entry || (entry.ordered && wanted.orderBy.length === 0)) return undefined;
    const ignoresDuplicates = wanted.distinct || entry.ignoresDuplicates;
    const same = ignoresDuplicates ? this.#overStored(wanted) : undefined;
    if (same) return { call: same, result: columnRef(same.column) };
    if (!entry.rollUp || entry.ordered || (wanted.distinct && !entry.ignoresDuplicates)) return undefined;

    const { name, args, column } = wanted;
    const filtered = wanted.filter && this.#measures.get(this.#key(name, args, wanted.filter));
    const filter = wanted.filter && !filtered ? this.#stored.express(wanted.filter) : undefined;
    const part = filtered ?? this.#part(entry, args, column.type);
    if (!part || (wanted.filter && !filtered && !filter)) return undefined;
    const total = { ...aggregateCall(this.context, entry.rollUp.name, [part]), filter };
    const result = cast(columnRef(total.column), column.type);
    const { empty = null } = entry.rollUp;
    return { call: total, result: empty === null ? result : coalesce([result, literal(empty, column.type)]) };
  }

  #key(name: string, args: readonly Expr[], filter?: Expr): string {
    const { terms } = this.#stored;
    return JSON.stringify([name, args.map((arg) => terms.key(bare(name, arg))), filter && terms.key(filter)]);
  }

  /** The same call on the stored rows, which repeat each value fewer times. */
  #overStored(wanted: AggregateCall): AggregateCall | undefined {
    const args = mapAll(wanted.args, (arg) => this.#stored.express(arg));
    const filter = wanted.filter && this.#stored.express(wanted.filter);
    const orderBy = mapAll(wanted.orderBy, (key) => {
      const expr = this.#stored.express(key.expr);
      return expr && { ...key, expr };
    });
    if (!args || !orderBy || (wanted.filter && !filter)) return undefined;
    return { ...wanted, args, filter, orderBy, column: this.context.newColumn(wanted.column.name, wanted.column.type) };
  }

  /** What an aggregate gives for just the rows that one stored row stands for. */
  #part(entry: AggregateFunction, args: readonly Expr[], type: SqlType): Expr | undefined {
    const measure = this.#measures.get(this.#key(entry.name, args));
    if (measure || args.length !== 1) return measure && cast(measure, type);
    const arg = bare(entry.name, args[0]);
    return (
      this.#partOfConstant(entry, arg, type) ??
      (arg.kind === 'case' ? this.#partOfCase(entry, arg.args, type) : undefined)
    );
  }

  /** Where the argument is the same in all of those rows. */
  #partOfConstant({ name, ignoresDuplicates }: AggregateFunction, arg: Expr, type: SqlType): Expr | undefined {
    const { weight } = this;
    if (name === 'count') {
      const isAbsent = this.#stored.express(isNull(arg));
      return isAbsent && weight && choose([isAbsent], [ZERO], weight);
    }
    const value = this.#stored.express(arg);
    if (value && ignoresDuplicates) return cast(value, type);
    return value && weight && name === 'sum' && isNumeric(type)
      ? cast(call('*', [cast(value, type), weight]), type)
      : undefined;
  }

  /** Where all of those rows take one branch. */
  #partOfCase(entry: AggregateFunction, branches: readonly Expr[], type: SqlType): Expr | undefined {
    const args = mapAll([...branches.entries()], ([i, branch]) =>
      i % 2 === 0 && i < branches.length - 1 ? this.#stored.express(branch) : this.#part(entry, [branch], type),
    );
    return args && { kind: 'case', type, args };
  }
}

/** An aggregate of the covered block, computed from the materialization's groups. */
export function rollUp(plan: PlanOf<'aggregate'>, cover: Cover, { query, wording, context }: Attempt): Plan | Miss {
  const { form, stored } = cover;
  const keys = plan.groups.map(({ expr }) => inline(expr, query));
  const groups = mapAll(keys, (key) => stored.express(key))?.map((expr, i) => ({ ...plan.groups[i], expr }));
  if (!groups) return new Miss('columns', () => wording.lacks(keys, stored, form));

  const measures = new RollUp(cover, context);
  const [aggregates, results] = [new Array<AggregateCall>(), plan.groups.map(({ column }) => passThrough(column))];
  for (const wanted of plan.aggregates.map((aggregate) => inlineCall(aggregate, query))) {
    const derived = measures.derive(wanted);
    if (!derived) return new Miss('aggregates', () => wording.lacksMeasure(wanted, stored, form));
    aggregates.push(derived.call);
    results.push({ column: wanted.column, expr: derived.result });
  }
  if (plan.grouping) results.push(passThrough(plan.grouping.column));

  const { weight } = measures;
  if (form.grouping?.isTotal && !weight) return new Miss('aggregates', () => 'It lacks the measure count(*).');
  const input = cover.plan(form.grouping?.isTotal && weight ? [compare('>', weight, ZERO)] : []);
  return project({ ...plan, input, groups, aggregates }, results);
}
