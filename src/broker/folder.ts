import { assert, LochanError } from '../core/errors';
import { Recent } from '../core/recent';
import type { Session } from '../core/session';
import type { Value } from '../core/values';
import { Executor } from '../exec/executor';
import type { Library } from '../functions/definition';
import type { Expr } from '../plan/expression';
import { fingerprint } from '../plan/fingerprint';
import type { Plan } from '../plan/logical';
import { overloadOf } from '../plan/properties';
import { expressionsOf, nodesOf } from '../plan/traversal';

const MEMORY_LIMIT = 64 << 20;

/** Computes constants for the planner on an executor of the broker's own, and downloads the code that they need. */
export class Folder {
  #executor?: Executor;
  readonly #loaded = new Set<Library>();
  /** Each takes a module of its own, and the queries of one picture all have the same times and intervals. */
  readonly #casts = new Recent<Value>(256);

  /** Planning does not wait, so an expression whose libraries are still to come fails, and adds them to `missing`. */
  evaluate(expr: Expr, session: Session, missing: Set<Library>): Value {
    const needed = this.#unloaded([expr]);
    for (const library of needed) missing.add(library);
    if (needed.size) throw new LochanError('internal', 'A function was called before its code was downloaded.');
    const executor = (this.#executor ??= new Executor({
      index: 0,
      memoryLimit: MEMORY_LIMIT,
      readStripes: readNothing,
    }));
    const compute = (): Value => executor.evaluate(expr, session);
    const isCastOfLiteral = expr.kind === 'cast' && expr.args[0].kind === 'literal';
    return isCastOfLiteral ? this.#casts.get(`${session.timeZone} ${fingerprint(expr)}`, compute) : compute();
  }

  librariesOf(plan: Plan): Set<Library> {
    return this.#unloaded(nodesOf(plan).flatMap(expressionsOf));
  }

  async load(libraries: ReadonlySet<Library>): Promise<void> {
    await Promise.all([...libraries].map((library) => library.load().then(() => this.#loaded.add(library))));
  }

  #unloaded(exprs: readonly Expr[], found = new Set<Library>()): Set<Library> {
    for (const expr of exprs) {
      const library = expr.kind === 'call' || expr.kind === 'cast' ? overloadOf(expr).library : undefined;
      if (library && !this.#loaded.has(library)) found.add(library);
      this.#unloaded(expr.args, found);
    }
    return found;
  }
}

function readNothing(): never {
  assert(false, 'that a constant reads no table');
}
