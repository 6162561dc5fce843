import { numberColumns, type Dataset, type View } from '../../catalog/dataset';
import { pathName } from '../../catalog/path';
import type { Snapshot } from '../../catalog/snapshot';
import { LochanError } from '../../core/errors';
import type { Field } from '../../core/types';
import { bindQuery, type Environment } from '../../plan/bind';
import type { Plan } from '../../plan/logical';
import { outputOf } from '../../plan/traversal';
import { parseQuery } from '../../sql/parser';
import { quotePath } from '../../sql/printer';

/** A dataset's columns, and a plan of it in which each dataset that it names is a scan, views too. */
export interface Shape {
  readonly columns: readonly Field[];
  readonly plan: Plan;
}

/**
 * The shapes of a snapshot's datasets, or why they have none. Each view is bound once, to the columns of what it names.
 * The snapshot need not have been committed, and `supposed` gives datasets other columns, by id.
 */
export class Shapes {
  readonly #known = new Map<string, Shape | LochanError>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly environment: Environment,
    private readonly supposed: ReadonlyMap<string, readonly Field[]> = new Map(),
  ) {}

  of(dataset: Dataset): Shape | LochanError {
    let shape = this.#known.get(dataset.id);
    if (shape) return shape;
    const circular = `The view "${pathName(dataset.path)}" is defined in terms of itself.`;
    this.#known.set(dataset.id, new LochanError('invalid_query', circular));
    try {
      shape = this.#bind(
        dataset.kind === 'view' ? dataset : { sql: `FROM ${quotePath(dataset.path)}`, columnNames: [] },
      );
    } catch (error) {
      if (!(error instanceof LochanError)) throw error;
      shape = error;
    }
    this.#known.set(dataset.id, shape);
    return shape;
  }

  #columnsOf(dataset: Dataset): readonly Field[] {
    if (dataset.kind !== 'view') return this.supposed.get(dataset.id) ?? dataset.table.columns;
    const shape = this.of(dataset);
    if (!(shape instanceof LochanError)) return shape.columns;
    const place = shape.message.startsWith('In the view') ? '' : `In the view "${pathName(dataset.path)}": `;
    throw new LochanError(shape.code, place + shape.message);
  }

  #bind({ sql, columnNames }: Pick<View, 'sql' | 'columnNames'>): Shape {
    const { plan, names } = bindQuery(parseQuery(sql), {
      context: this.environment.context,
      datasetNames: () => [],
      lookup: (reference) => {
        const dataset = reference.kind === 'path' && this.snapshot.find(reference.path);
        if (!dataset) return this.environment.lookup(reference);
        const { id, path, version } = dataset;
        const columns = numberColumns(this.#columnsOf(dataset));
        return { kind: 'table', table: { id, name: pathName(path), version, columns, segments: [], stored: true } };
      },
    });
    return { plan, columns: outputOf(plan).map(({ type }, i) => ({ name: columnNames.at(i) ?? names[i], type })) };
  }
}
