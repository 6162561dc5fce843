import { equal, less, same } from '../../codegen/comparison';
import type { Emitter } from '../../codegen/emitter';
import { anyNull, asI32, boolean, isTrue, notNull, nullFlag, nullWhere, type Compiled } from '../../codegen/value';
import { viewOf, type Lazy, type View } from '../../codegen/views';
import { present } from '../../core/errors';
import { isNested } from '../../core/nested';
import { BOOLEAN } from '../../core/types';
import { layoutOf } from '../../core/values';
import { conjuncts, someNode, type Comparison, type Expr, type ExprOf } from '../../plan/expression';
import { fingerprint } from '../../plan/fingerprint';
import { isVolatile, overloadOf } from '../../plan/properties';
import { i32, type I32 } from '../../wasm/expressions';
import type { Label } from '../../wasm/function';
import { emitOperation } from '../nested/operations';
import { emitHosted } from './hosted';
import { emitMembership } from './membership';
import { canMemoize, memoize } from './memo';
import { periodOrigin } from './periods';
import { Scope, type Binding, type Origin } from './scope';

const isText = (expr: Expr): boolean => layoutOf(expr.type) === 'bytes';

/** Whether this node costs much more than looking up its result would. */
function isCostly(expr: Expr): boolean {
  if (expr.kind === 'compare' || expr.kind === 'in') return isText(expr.args[0]);
  return (
    (expr.kind === 'call' || expr.kind === 'cast') &&
    ('prepare' in overloadOf(expr) || isText(expr) || expr.args.some(isText))
  );
}

/** Whether evaluating it needlessly costs less than a branch that is guessed wrong, and cannot fail. */
const isTrivial = (expr: Expr): boolean =>
  !someNode(expr, (node) => node.kind === 'call' || node.kind === 'cast' || looksInside(node) || isCostly(node));

const looksInside = ({ kind }: Expr): boolean => kind === 'nested' || kind === 'parameter';

/** Compiling takes time for each local at each branch, so the branches of a longer CASE share theirs. */
const MOST_BRANCHES_WITH_LOCALS = 32;

/** Turns bound expressions into code for the current row. */
export class Expressions {
  readonly emitter: Emitter;
  /** Holds what was computed. Each call of a lambda has its own, since its parameters differ. */
  readonly #known: Scope;

  /**
   * Inside an expression that is already computed once per code, `memoizes` is off. `parameters` are those of the
   * lambdas around the expressions.
   */
  constructor(
    private readonly scope: Scope,
    private readonly memoizes = true,
    private readonly parameters?: ReadonlyMap<number, readonly Binding[]>,
  ) {
    this.emitter = scope.emitter;
    this.#known = parameters ? new Scope(scope.emitter) : scope;
  }

  value(expr: Expr): Compiled {
    if (expr.kind === 'column') return this.scope.column(expr.id);
    if (expr.kind === 'literal') return this.emitter.constant(expr.value, expr.type);
    if (isVolatile(expr)) {
      this.scope.repeatable = false;
      return this.emitter.settle(this.#compute(expr));
    }
    return this.#known.once(fingerprint(expr), () => {
      const origins =
        this.memoizes && !this.scope.isMemoized && someNode(expr, isCostly) ? this.originsIn(expr) : undefined;
      if (origins?.length !== 1 || !canMemoize(this.scope, origins)) return this.emitter.settle(this.#compute(expr));
      return memoize(this.scope, origins, () => new Expressions(this.scope, false, this.parameters).#compute(expr));
    });
  }

  /** Looks into a nested value. One that could differ each time is packed first, so that its parts agree. */
  view(expr: Expr): View {
    if (isVolatile(expr)) return viewOf(this.emitter, { load: () => this.value(expr) });
    return this.#known.once(`view ${fingerprint(expr)}`, () => viewOf(this.emitter, this.#unpacked(expr)));
  }

  lazy(expr: Expr): Lazy {
    return { load: () => this.value(expr), view: isNested(expr.type) ? () => this.view(expr) : undefined };
  }

  apply(lambda: Expr, ...parameters: Lazy[]): Lazy {
    const all = new Map(this.parameters).set((lambda as ExprOf<'lambda'>).id, parameters);
    return new Expressions(this.scope, this.memoizes, all).lazy(lambda.args[0]);
  }

  /** The codes that together decide an expression, if some do. A leaf of a nested column has codes of its own. */
  originsIn(expr: Expr): readonly Origin[] | undefined {
    if (expr.kind === 'column' || looksInside(expr)) return this.#stored(expr)?.origins;
    const period = periodOrigin(this.scope, expr);
    if (period) return [period];
    const parts = expr.args.map((arg) => this.originsIn(arg));
    return parts.includes(undefined) ? undefined : [...new Set(parts.flatMap((origins) => origins ?? []))];
  }

  /** The end of a path that leads through stripes. Finding it emits no code that could fail. */
  #stored(expr: Expr): Binding | undefined {
    if (expr.kind === 'column') return this.scope.binding(expr.id);
    if (expr.kind === 'parameter') return present(this.parameters?.get(expr.lambda), 'a lambda')[expr.position];
    if (expr.kind !== 'nested' || expr.op !== 'field') return undefined;
    return this.#known.once(`path ${fingerprint(expr)}`, () => this.#stored(expr.args[0])?.field?.(expr.index));
  }

  #unpacked(expr: Expr): Lazy {
    const found = this.#stored(expr) ?? (expr.kind === 'nested' ? emitOperation(this, expr) : undefined);
    return found && (found.view || expr.kind !== 'column') ? found : { load: () => this.value(expr) };
  }

  /** Jumps where any condition is FALSE or NULL, and evaluates none after it. */
  require(conditions: readonly Expr[], otherwise: Label): void {
    for (const condition of conditions.flatMap(conjuncts))
      this.emitter.f.jumpIf(isTrue(this.value(condition)).isZero(), otherwise);
  }

  #compute(expr: Expr): Compiled {
    const { emitter } = this;
    switch (expr.kind) {
      case 'column':
      case 'literal':
        return this.value(expr);
      case 'nested':
      case 'parameter':
        return this.#unpacked(expr).load();
      case 'lambda':
        throw new Error('A lambda has no value of its own.');
      case 'call':
      case 'cast':
        return this.#call(expr);
      case 'compare':
        return this.#compare(expr.op, this.value(expr.args[0]), this.value(expr.args[1]));
      case 'in':
        return emitter.unlessNull(BOOLEAN, [this.value(expr.args[0])], ([value]) =>
          boolean(emitMembership(emitter, value, expr.values)),
        );
      case 'and':
      case 'or':
        return this.#junction(expr.args, expr.kind === 'or');
      case 'not': {
        const input = this.value(expr.args[0]);
        return nullWhere(boolean(asI32(input).isZero()), input.isNull);
      }
      case 'isNull':
        return boolean(nullFlag(this.value(expr.args[0])));
      case 'case':
        return emitter.choose(expr.type, (give) => {
          const { args } = expr;
          const isLong = args.length > 2 * MOST_BRANCHES_WITH_LOCALS;
          const inner = isLong ? new Expressions(this.scope, false, this.parameters) : this;
          for (let i = 0; i + 1 < args.length; i += 2) {
            const branch = (): void => emitter.f.if(isTrue(inner.value(args[i])), () => give(inner.value(args[i + 1])));
            if (isLong) emitter.f.apart(branch);
            else branch();
          }
          give(this.value(args[args.length - 1]));
        });
      case 'try':
        return emitter.orNull(expr.type, () => this.value(expr.args[0]));
      case 'coalesce':
        return emitter.choose(expr.type, (give) => {
          for (const arg of expr.args) {
            const value = this.value(arg);
            if (!value.isNull) return give(value);
            emitter.f.if(value.isNull.isZero(), () => give(notNull(value)));
          }
          give(emitter.null(expr.type));
        });
    }
  }

  #call(expr: ExprOf<'call' | 'cast'>): Compiled {
    const { emitter } = this;
    const overload = overloadOf(expr);
    const site = {
      args: expr.args.map((arg) => ({
        type: arg.type,
        constant: arg.kind === 'literal' ? arg.value : undefined,
        inStripe: arg.kind === 'column' && this.scope.binding(arg.id).inStripe,
      })),
      returns: expr.type,
      session: emitter.program.environment.session,
    };
    if (!overload.takesNulls && site.args.some(({ constant }) => constant === null)) return emitter.null(expr.type);
    const apply = (args: readonly Compiled[]): Compiled =>
      'emit' in overload ? overload.emit(emitter, args, site) : emitHosted(emitter, overload, args, site);
    const args = expr.args.map((arg) => this.value(arg));
    return overload.takesNulls ? apply(args) : emitter.unlessNull(expr.type, args, apply);
  }

  #compare(op: Comparison, left: Compiled, right: Compiled): Compiled {
    const { emitter } = this;
    if (op === 'is') return boolean(same(emitter, left, right));
    if (op === 'is not') return boolean(same(emitter, left, right).isZero());
    const test = ([a, b]: readonly Compiled[]): Compiled => {
      const holds =
        op === '=' || op === '<>'
          ? equal(emitter, a, b)
          : op === '<' || op === '>='
            ? less(emitter, a, b)
            : less(emitter, b, a);
      return boolean(op === '<>' || op === '>=' || op === '<=' ? holds.isZero() : holds);
    };
    // Comparing the numbers under a NULL does no harm, and spares a branch.
    return left.form === 'bytes'
      ? emitter.unlessNull(BOOLEAN, [left, right], test)
      : nullWhere(test([left, right]), anyNull([left, right]));
  }

  /** One term that equals `decisive` settles the result; failing that, one NULL term makes it NULL. */
  #junction(terms: readonly Expr[], decisive: boolean): Compiled {
    const { f } = this.emitter;
    const [settled, sawNull] = [f.variable(i32(0)), f.variable(i32(0))];
    let nullable = false;
    const decides = (term: Compiled): I32 =>
      decisive ? isTrue(term) : asI32(term).isZero().and(nullFlag(term).isZero());
    f.block((end) =>
      terms.forEach((expr, index) => {
        if (index > 0 && !isTrivial(expr)) f.jumpIf(settled, end);
        const term = this.value(expr);
        f.set(settled, settled.or(decides(term)));
        if (term.isNull) f.set(sawNull, sawNull.or(term.isNull));
        nullable ||= term.isNull !== undefined;
      }),
    );
    return nullWhere(
      boolean(decisive ? settled : settled.isZero()),
      nullable ? sawNull.and(settled.isZero()) : undefined,
    );
  }
}
