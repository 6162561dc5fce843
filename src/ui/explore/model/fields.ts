/** What a dataset can be split by and measured in. */
import * as v from 'valibot';
import type { SqlType } from '../../../client';
import { FORMAT_NAMES } from './formats';

export const words = v.pipe(v.string(), v.maxLength(2000));

export const definitionSchema = v.object({
  role: v.picklist(['dimension', 'measure']),
  /** What views call it. It stays when the label and the formula change. */
  name: words,
  label: words,
  /** SQL: of one row for a dimension, and an aggregate for a measure. */
  formula: words,
  format: v.optional(v.picklist(FORMAT_NAMES)),
  /** Left out of the list of fields. The views that have it keep it. */
  hidden: v.optional(v.boolean()),
});

export type Definition = v.InferOutput<typeof definitionSchema>;

export interface Dimension extends Definition {
  readonly sql: string;
  readonly kind: 'text' | 'boolean' | 'number' | 'time';
  /** For a list, that of its elements. */
  readonly type: SqlType;
  /** A row counts once under each different element. */
  readonly isList: boolean;
  /** Its values make ranges, and are not shown one by one unless the user asks. */
  readonly isContinuous: boolean;
}

export interface Measure extends Definition {
  readonly sql: string;
  /** A sum or a count, which is zero without rows and can be a share of its total. */
  readonly isAmount: boolean;
  /** The parts make the whole, which distinct counts do not. */
  readonly addsUp: boolean;
  /** The name of the dimension that an inferred measure summarizes. */
  readonly of?: string;
}

export interface Model {
  /** As the catalog spells it, and never as a link did. */
  readonly path: string;
  readonly name: string;
  readonly dimensions: readonly Dimension[];
  readonly measures: readonly Measure[];
  /** Those that were not inferred. */
  readonly definitions: readonly Definition[];
  /** The definitions that do not work on the dataset as it is now. */
  readonly faults: readonly { readonly definition: Definition; readonly message: string }[];
}

export const named = <Field extends Definition>(fields: readonly Field[], name: string): Field | undefined =>
  fields.find((field) => field.name === name);

/** For a name that is known to be there. */
export function fieldIn<Field extends Definition>(fields: readonly Field[], name: string): Field {
  const field = named(fields, name);
  if (!field) throw new Error(`The model has no field ${name}.`);
  return field;
}

export const isSameField = (a: Definition, b: Definition): boolean => a.role === b.role && a.name === b.name;

/** The dimension that a view's time filter is on unless the user chooses another. */
export const mainTime = ({ dimensions }: Model): Dimension | undefined =>
  dimensions.find(({ kind, hidden, isList }) => kind === 'time' && !hidden && !isList);
