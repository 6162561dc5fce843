import { LochanError } from '../../client';
import { parse } from '../../sql/parser';

const READING = new Set(['query', 'describe', 'summarize', 'show']);

/** The statement that gave a text's result. An export runs it again, so it must be one that changes nothing. */
export function lastReadingStatement(text: string): string {
  const last = parse(text).at(-1);
  if (last && (READING.has(last.kind) || (last.kind === 'explain' && last.statement.kind === 'query')))
    return text.slice(last.span.start, last.span.end);
  throw new LochanError('invalid_query', 'Only the result of a query can be exported.');
}
