import { LochanError, type Field, type Lochan } from '../../../client';
import { isNumeric, typeName } from '../../../core/types';
import { isSameField, named, type Definition, type Dimension, type Measure, type Model } from './fields';
import { readFormula } from './formula';
import { inferDimensions, inferMeasures, toDimension, toMeasure } from './infer';

/** A dataset, in the words of the system tables. */
export interface Explorable {
  readonly path: string;
  readonly name: string;
  readonly columns: readonly { readonly name: string; readonly distinct_count: number | null }[];
}

/** The columns of a query's result. It reads no rows. */
async function fieldsOf(db: Lochan, query: string): Promise<readonly Field[]> {
  const job = db.submit(`${query} LIMIT 0`);
  try {
    return (await job.profile()).fields;
  } finally {
    job.release();
  }
}

/** Fails, with the reason, for a formula that is not a dimension of the dataset. */
export async function checkDimension(db: Lochan, path: string, definition: Definition): Promise<Dimension> {
  const { sql } = readFormula(definition.formula);
  const [{ type }] = await fieldsOf(db, `SELECT ${sql} FROM ${path} GROUP BY 1`);
  const dimension = toDimension(definition, type);
  if (dimension) return dimension;
  throw new LochanError('type_mismatch', `A dimension cannot be of type ${typeName(type)}.`);
}

export async function checkMeasure(db: Lochan, path: string, definition: Definition): Promise<Measure> {
  const measure = toMeasure(definition);
  const [{ type }] = await fieldsOf(db, `SELECT ${measure.sql}, count(*) FROM ${path}`);
  if (isNumeric(type)) return measure;
  throw new LochanError('type_mismatch', `A measure must be a number, and this is of type ${typeName(type)}.`);
}

/** What the columns suggest, with the definitions over it. Of two with one name, the first counts. */
export async function loadModel(db: Lochan, dataset: Explorable, given: readonly Definition[] = []): Promise<Model> {
  const { path, name, columns } = dataset;
  const definitions = given.filter((one, index) => given.findIndex((other) => isSameField(one, other)) === index);
  const faults: Model['faults'][number][] = [];

  async function overlay<Kind extends Dimension | Measure>(
    role: Definition['role'],
    inferred: readonly Kind[],
    check: (db: Lochan, path: string, definition: Definition) => Promise<Kind>,
  ): Promise<Kind[]> {
    const fields = new Map(inferred.map((field) => [field.name, field]));
    for (const definition of definitions.filter((one) => one.role === role)) {
      const known = named(inferred, definition.name);
      try {
        const isSame = known?.formula === definition.formula;
        fields.set(
          definition.name,
          isSame ? { ...known, hidden: false, ...definition } : await check(db, path, definition),
        );
      } catch (error) {
        if (!(error instanceof LochanError)) throw error;
        fields.delete(definition.name);
        faults.push({ definition, message: error.message });
      }
    }
    return [...fields.values()];
  }

  const counts = new Map(columns.map((column) => [column.name, column.distinct_count ?? Infinity]));
  const found = inferDimensions(await fieldsOf(db, `FROM ${path}`), counts);
  const dimensions = await overlay('dimension', found, checkDimension);
  const measures = await overlay('measure', inferMeasures(dimensions), checkMeasure);
  return { path, name, dimensions, measures, definitions, faults };
}
