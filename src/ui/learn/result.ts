import type { Field, Lochan, Profile, SubmitOptions } from '../../client';
import type { Value } from '../../core/values';
import { complete, type Controls } from '../activity.svelte';
import { shortText } from '../grid/nested-text';
import { between, shownIn } from '../grid/pages.svelte';

/** The first rows of a query, with their exact values. */
export interface Result {
  readonly fields: readonly Field[];
  readonly rows: readonly (readonly Value[])[];
  readonly timeZone: string;
  readonly profile: Profile;
}

export async function resultOf(
  db: Lochan,
  sql: string,
  { signal, onProgress = () => undefined }: Pick<Controls, 'signal'> & Partial<Controls>,
  { kept, ...options }: SubmitOptions & { rowLimit: number; kept?: number },
): Promise<Result> {
  const { job, profile } = await complete(db, sql, { signal, onProgress }, options);
  try {
    const { fields } = profile;
    const window = await job.window(0, kept ?? options.rowLimit);
    const cells = between(0, window.numRows).map((row) =>
      fields.map(({ type }, column) => shownIn(window, row, column, type)),
    );
    const rows = cells.map((row) => row.map(({ value }) => value));
    return { fields, rows, timeZone: cells.at(0)?.at(0)?.timeZone ?? 'UTC', profile };
  } finally {
    job.release();
  }
}

/** Null stands for NULL. */
export const textsOf = ({ fields, timeZone }: Result, row: readonly Value[]): (string | null)[] =>
  row.map((value, column) => (value === null ? null : shortText({ value, type: fields[column].type, timeZone })));
