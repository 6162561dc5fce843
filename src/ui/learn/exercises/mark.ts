/** Checks an answer against an exercise's reference query, on the data as it is now. */
import type { Lochan } from '../../../client';
import { LochanError } from '../../../core/errors';
import type { Controls } from '../../activity.svelte';
import { formatCount } from '../../figures';
import { isOneQuery } from '../format/blocks';
import type { ExerciseBlock } from '../format/lesson';
import { blame, MistakeAt, mistakeText } from '../format/mistakes';
import { resultOf, type Result } from '../result';
import { compare, hasColumnsSwapped, type Difference } from './compare';
import { sortKeysOf } from './sort-keys';

const MOST_ROWS = 10_000;

export interface Marking extends Difference {
  /** Why the answer is not right yet. */
  readonly fault?: string;
  readonly answer: Result;
  readonly reference: Result;
}

const isCut = ({ profile }: Result): boolean => profile.partial.length > 0;

function faultOf(
  exercise: ExerciseBlock,
  { answer, reference, missing, extra, misplaced }: Marking,
): string | undefined {
  const { fields } = reference;
  if (answer.fields.length !== fields.length) {
    const names = fields.map(({ name }) => name).join(', ');
    return `The answer has ${formatCount(fields.length, 'column')} (${names}), and yours has ${answer.fields.length}.`;
  }
  if (isCut(answer)) return `The answer has ${formatCount(reference.rows.length, 'row')}, and yours has far more.`;
  if (missing.length + extra.length > 0) {
    if (hasColumnsSwapped(answer, reference))
      return `These are the right values, but the columns are in the wrong order.`;
    const counts = [missing.length && `lacks ${formatCount(missing.length, 'row')}`];
    if (extra.length > 0) counts.push(`has ${formatCount(extra.length, 'row')} too many`);
    const isText = ({ fields }: Result, column: number): boolean => fields[column].type.kind === 'varchar';
    const odd = fields.findIndex((_, column) => isText(answer, column) !== isText(reference, column));
    const type = odd < 0 ? '' : ` Column ${odd + 1} should ${isText(reference, odd) ? '' : 'not '}be text.`;
    return `Your result ${counts.filter(Boolean).join(' and ')}.${type}`;
  }
  if (exercise.isOrdered && misplaced !== undefined)
    return `These are the right rows in the wrong order, from row ${misplaced + 1}.`;
  const { reflections } = answer.profile;
  if (exercise.mustAccelerate && !reflections.some(({ outcome }) => outcome === 'used'))
    return 'These are the right rows, but no reflection answered the query.';
  return undefined;
}

/** `isAltered` tells that the learner has changed the data, and so may be why the reference fails. */
export async function mark(
  { db, isAltered }: { db: Lochan; isAltered: boolean },
  exercise: ExerciseBlock,
  sql: string,
  controls: Controls,
): Promise<Marking> {
  if (!isOneQuery(sql)) throw new LochanError('invalid_query', 'Answer with one query, such as a SELECT.');
  const run = (text: string): Promise<Result> =>
    resultOf(db, text, controls, { rowLimit: MOST_ROWS, minScanFraction: 1 });
  const answer = await run(sql);
  const reference = await run(exercise.reference.text)
    .then((result) => {
      if (!isCut(result)) return result;
      throw new MistakeAt(exercise.reference.line, `An answer may have at most ${formatCount(MOST_ROWS, 'row')}.`);
    })
    .catch((error) => {
      controls.signal.throwIfAborted();
      const mistake = blame(error, exercise.reference);
      const cause = isAltered
        ? `This cannot be checked on the data as you have changed it: ${mistake.message}`
        : mistakeText(mistake);
      throw new LochanError('invalid_query', cause);
    });
  const sortKeys = sortKeysOf(exercise.reference.text, reference.fields);
  const marking = { answer, reference, ...compare(answer, reference, sortKeys) };
  return { ...marking, fault: faultOf(exercise, marking) };
}
