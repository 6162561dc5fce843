import { LochanError } from '../../../core/errors';
import type { Mistake, Passage } from './lesson';

/** Thrown for a mistake in a lesson's file. */
export class MistakeAt extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

/** Places the failure of a passage's SQL or data on its line in the file. The SQL may have been run after a `prefix`. */
export function blame(error: unknown, { text, line }: Passage, prefix = ''): MistakeAt {
  if (error instanceof MistakeAt) return error;
  if (!(error instanceof LochanError)) throw error;
  const { span, message } = error;
  const within = span
    ? text.slice(0, Math.max(0, span.start - prefix.length)).split('\n').length
    : Number(/\bline (\d+)/i.exec(message)?.[1] ?? 1);
  return new MistakeAt(line + Math.min(within, text.split('\n').length) - 1, message);
}

export const mistakeText = ({ line, message }: Mistake): string => `Line ${line} of the lesson: ${message}`;

export const oneOf = (words: readonly string[]): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(words);
