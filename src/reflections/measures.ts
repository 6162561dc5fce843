import { rangeOfType, within } from '../core/facts';
import { BIGINT, DOUBLE, isExact, isNumeric, type SqlType } from '../core/types';
import { asDecimal } from '../functions/coercion';
import type { AggregateFunction } from '../functions/definition';
import { findFunction } from '../functions/registry';
import { aggregateCall, call, cast, choose, coalesce, compose } from '../plan/compose';
import type { PlanContext } from '../plan/context';
import { columnRef, isNull, literal, type Expr } from '../plan/expression';
import type { AggregateCall } from '../plan/logical';
import { canFail } from '../plan/properties';
import type { Cover } from './cover';
import type { StoredValues } from './stored';
import { mapAll } from './terms';

export const ZERO = literal(0n, BIGINT);

export function aggregateNamed(name: string): AggregateFunction | undefined {
  const entry = findFunction(name);
  return entry?.kind === 'aggregate' ? entry : undefined;
}

export function keepsValue(from: SqlType, to: SqlType): boolean {
  const [inner, outer] = [rangeOfType(from), rangeOfType(to)];
  if (!isExact(from) || !isExact(to) || !inner || !outer || asDecimal(to).scale < asDecimal(from).scale) return false;
  const factor = 10n ** BigInt(asDecimal(to).scale - asDecimal(from).scale);
  return within([inner[0] * factor, inner[1] * factor], outer);
}

/** A cast of a CASE as a CASE of casts. */
function intoBranches(arg: Expr): Expr {
  const [inner] = arg.args;
  if (arg.kind !== 'cast' || inner.kind !== 'case') return arg;
  const args = inner.args.map((branch, i) =>
    isCondition(i, inner.args) ? branch : cast(branch, arg.type, arg.orNull),
  );
  return { ...inner, type: arg.type, args };
}

const isCondition = (index: number, branches: readonly Expr[]): boolean =>
  index % 2 === 0 && index < branches.length - 1;

/** An aggregate's argument without the casts that make no difference to it. */
function bare(name: string, arg: Expr): Expr {
  if (arg.kind !== 'cast') return arg;
  const [inner] = arg.args;
  const isIdle =
    (['sum', 'count', 'min', 'max'].includes(name) && keepsValue(inner.type, arg.type)) ||
    (name === 'count' && !arg.orNull && !canFail(arg));
  return isIdle ? bare(name, inner) : arg;
}

interface Derived {
  readonly call: AggregateCall;
  readonly result: Expr;
}

/** The statistics that the second moment decides, and how each gives a population variance from itself and the count. */
const SPREADS = new Map<string, (value: Expr, count: Expr) => Expr>([
  ['var_pop', (value) => value],
  ['stddev_pop', (value) => call('*', [value, value])],
  ['var_samp', (value, count) => unbiased(value, count)],
  ['stddev_samp', (value, count) => unbiased(call('*', [value, value]), count)],
]);

/** A sample of one value has no variance. */
const unbiased = (variance: Expr, count: Expr): Expr =>
  call('*', [coalesce([variance, ZERO]), call('/', [call('-', [count, literal(1n, BIGINT)]), count])]);

/** Computes a query's aggregates from a materialization in which each row stands for a group of the query's rows. */
export class Measures {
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
  derive(wanted: AggregateCall, needsShape = true): Derived | undefined {
    const entry = aggregateNamed(wanted.name);
    if (!entry || (entry.ordered && wanted.orderBy.length === 0)) return undefined;
    const ignoresDuplicates = wanted.distinct || entry.ignoresDuplicates;
    const same = ignoresDuplicates ? this.#overStored(wanted) : undefined;
    if (same) return { call: same, result: columnRef(same.column) };
    if (entry.state) return this.#fromState(wanted, entry.state);
    if (!entry.rollUp || entry.ordered || (wanted.distinct && !entry.ignoresDuplicates)) return undefined;

    const { name, args, column } = wanted;
    const filtered = wanted.filter && this.#measures.get(this.#key(name, args, wanted.filter));
    const filter = wanted.filter && !filtered ? this.#stored.express(wanted.filter) : undefined;
    const part =
      filtered ?? this.#part(entry, args, column.type) ?? (needsShape ? undefined : this.#momentsOfSpread(args[0]));
    if (!part || (wanted.filter && !filtered && !filter)) return undefined;
    const total = { ...aggregateCall(this.context, entry.rollUp.name, [part]), filter };
    const result = cast(columnRef(total.column), column.type);
    const { empty = null } = entry.rollUp;
    return { call: total, result: empty === null ? result : coalesce([result, literal(empty, column.type)]) };
  }

  #fromState(wanted: AggregateCall, state: NonNullable<AggregateFunction['state']>): Derived | undefined {
    const { distinct, filter, args, name } = wanted;
    const needsShape = !SPREADS.has(name) && name !== 'sem';
    const merged = this.derive({ ...aggregateCall(this.context, state.name, args), distinct, filter }, needsShape);
    return merged && { call: merged.call, result: state.finish(compose, merged.result) };
  }

  /** Moments from a view's own variance, sum and count. Sums of squares would lose all digits far from zero. */
  #momentsOfSpread(arg: Expr): Expr | undefined {
    const find = (name: string): Expr | undefined =>
      this.#measures.get(this.#key(name, [arg])) ??
      (arg.kind === 'cast' && isNumeric(arg.args[0].type) ? this.#measures.get(this.#key(name, arg.args)) : undefined);
    const [count, sum] = [find('count'), find('sum')];
    for (const [name, varianceOf] of SPREADS) {
      const spread = find(name);
      if (spread && count && sum)
        return call('make_moments', [count, call('/', [cast(sum, DOUBLE), count]), varianceOf(spread, count)]);
    }
    return undefined;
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
    const arg = intoBranches(bare(entry.name, args[0]));
    const isWidened = entry.name === 'sum' && arg.kind === 'cast' && arg.type.kind === 'double';
    const exact = isWidened && isExact(arg.args[0].type) && this.#measures.get(this.#key('sum', arg.args));
    if (exact) return cast(exact, type);
    return (
      this.#partOfConstant(entry, arg, type) ??
      (arg.kind === 'case' ? this.#partOfCase(entry, arg.args, type) : undefined)
    );
  }

  /** Where the argument is the same in all of those rows. */
  #partOfConstant({ name, ignoresDuplicates, rollUp }: AggregateFunction, arg: Expr, type: SqlType): Expr | undefined {
    const { weight } = this;
    if (name === 'count') {
      const isAbsent = this.#stored.express(isNull(arg));
      return isAbsent && weight && choose([isAbsent], [ZERO], weight);
    }
    const value = this.#stored.express(arg);
    if (value?.kind === 'literal' && value.value === null) return literal(null, type);
    if (value && ignoresDuplicates && rollUp?.name === name) return cast(value, type);
    if (value && weight && name === 'moments') return call('make_moments', [weight, value, ZERO]);
    return value && weight && name === 'sum' && isNumeric(type)
      ? cast(call('*', [cast(value, type), weight]), type)
      : undefined;
  }

  /** Where all of those rows take one branch. */
  #partOfCase(entry: AggregateFunction, branches: readonly Expr[], type: SqlType): Expr | undefined {
    const args = mapAll([...branches.entries()], ([i, branch]) =>
      isCondition(i, branches) ? this.#stored.express(branch) : this.#part(entry, [branch], type),
    );
    return args && { kind: 'case', type, args };
  }
}
