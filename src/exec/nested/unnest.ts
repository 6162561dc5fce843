import { onlyIf, type Lazy } from '../../codegen/views';
import type { Column } from '../../plan/expression';
import type { OperatorOf } from '../../plan/physical/operators';
import { i32, type I32 } from '../../wasm/expressions';
import { Expressions } from '../pipeline/expressions';
import type { Step } from '../pipeline/pipeline';
import { placeOf } from './operations';

/** Runs the rest of the pipeline for each element, which stays where it lies. The index outlives the call. */
export const unnestStep =
  ({ lists, ordinality, outer }: OperatorOf<'unnest'>): Step =>
  (stage, _, downstream) => {
    const { emitter, scope } = stage;
    const { f } = emitter;
    const expressions = new Expressions(scope);
    const views = lists.map(({ expr }) => expressions.view(expr));
    const longest = views.map(({ count }) => count).reduce((a, b) => f.let(a.gtU(b).select(a, b)));
    const rounds = f.let(outer ? longest.or(longest.isZero()) : longest);
    const canSuspend = scope.repeatable;
    const cursor = stage.bookmark();
    // A row that is started again has had to find its lists again, so it gets the fuel to go through them once.
    f.rarely(cursor, () => f.set(stage.fuel(), stage.fuel().add(rounds)));
    f.while(cursor.ltU(rounds), () => {
      const index = f.let(cursor);
      const bind = ({ id, type }: Column, count: I32, value: Lazy): void =>
        scope.bind(id, count === longest && !outer ? value : onlyIf(emitter, index.ltU(count), type, value));
      f.block((next) => {
        lists.forEach(({ column }, i) => bind(column, views[i].count, views[i].part(index)));
        if (ordinality) bind(ordinality, longest, placeOf(index));
        downstream(next);
      });
      f.set(cursor, index.add(1));
      f.set(stage.fuel(), stage.fuel().sub(1));
      if (canSuspend) f.rarely(stage.fuel().lt(0).and(cursor.ltU(rounds)), () => stage.suspend());
    });
    f.set(cursor, i32(0));
  };
