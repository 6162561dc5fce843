import { Arena, Heap } from '../codegen/arena';
import { fieldReader } from '../codegen/fields';
import { rowLayout } from '../codegen/layout';
import { Program } from '../codegen/program';
import type { Runtime } from '../codegen/runtime';
import { storeField } from '../codegen/slots';
import { factsOfType } from '../core/facts';
import type { Session } from '../core/session';
import type { Value } from '../core/values';
import type { Expr } from '../plan/expression';
import { Expressions } from './pipeline/expressions';
import { Scope } from './pipeline/scope';

/** The value of an expression without columns, from the same code that a query would run. */
export function evaluate(runtime: Runtime, expr: Expr, session: Session): Value {
  const arena = new Arena(runtime.memory);
  try {
    const {
      fields: [field],
      stride,
    } = rowLayout([factsOfType(expr.type)]);
    const row = arena.allocate(stride);
    const program = new Program({ runtime, arena, heap: new Heap(arena), session });
    program.define('evaluate', (emitter, target) =>
      storeField(emitter.f, target, field, new Expressions(new Scope(emitter)).value(expr)),
    )(row);
    return fieldReader(runtime.memory, field)(row);
  } finally {
    arena.release();
  }
}
