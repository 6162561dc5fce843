import type { Dataset } from '../../catalog/dataset';
import { pathName } from '../../catalog/path';
import type { Reflection } from '../../catalog/reflection';
import { LochanError } from '../../core/errors';
import type { Field } from '../../core/types';
import { definingPlan } from '../../reflections/definition';
import type { StatementContext } from '../context';
import { dependentsOf } from './dependencies';
import { Shapes } from './shapes';

interface Breakage {
  readonly kind: 'view' | 'reflection';
  readonly id: string;
  readonly name: string;
  readonly reason: string;
}

/** The views and reflections that work now, and that would not if a physical dataset had these columns. */
export function whatBreaks(
  dataset: Dataset,
  columns: readonly Field[],
  { snapshot, environment }: Pick<StatementContext, 'snapshot' | 'environment'>,
): Breakage[] {
  const before = new Shapes(snapshot, environment);
  const after = new Shapes(snapshot, environment, new Map([[dataset.id, columns]]));

  function faultIn(shapes: Shapes, anchor: Dataset, reflection?: Reflection): string | undefined {
    const shape = shapes.of(anchor);
    if (shape instanceof LochanError) return shape.message;
    const names = shape.columns.map(({ name }) => name);
    try {
      if (reflection) definingPlan(reflection.layout, { plan: shape.plan, names }, environment.context);
      return undefined;
    } catch (error) {
      if (error instanceof LochanError) return error.message;
      throw error;
    }
  }

  function check(anchor: Dataset, reflection?: Reflection): Breakage[] {
    const reason = faultIn(after, anchor, reflection);
    if (!reason || faultIn(before, anchor, reflection)) return [];
    const { id, name } = reflection ?? { id: anchor.id, name: pathName(anchor.path) };
    return [{ kind: reflection ? 'reflection' : 'view', id, name, reason }];
  }

  const views = dependentsOf([dataset], snapshot);
  const anchors = new Map([dataset, ...views].map((anchor) => [anchor.id, anchor]));
  return [
    ...views.flatMap((view) => check(view)),
    ...[...snapshot.reflections.values()].flatMap((reflection) => {
      const anchor = anchors.get(reflection.datasetId);
      return anchor && !reflection.automatic ? check(anchor, reflection) : [];
    }),
  ];
}
