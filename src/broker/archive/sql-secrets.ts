/** Takes the secrets out of a view or a saved query, and leaves the rest of its text as it was written. */
import { LochanError, type Span } from '../../core/errors';
import { quoteString } from '../../sql/names';
import { parse } from '../../sql/parser';
import { walk } from '../../sql/traversal';
import { readablePart } from '../history/secrets';
import { bare, isSecret } from './addresses';

/** Stands in SQL before a URL that has lost its secrets, and in the place of any other secret. */
export const REMOVED = 'secret removed';

const REACHING_KINDS = ['url', 'table', 'function', 'createStream', 'alter', 'copy'];
const SECRET_OPTIONS = ['headers', 'subscribe'];
const URL_IN_COMMENT = /(?:http|ws)s?:\/\/(?:(?!\*\/)[^\s'"])+/gi;

/** The parts that name a file, or say how a stream is reached. A string elsewhere is only a value. */
function reachingParts(sql: string): (Span & { readonly kind: string })[] {
  const parts: (Span & { kind: string })[] = [];
  try {
    walk(parse(sql), ({ kind, span }) => {
      if (REACHING_KINDS.includes(kind)) parts.push({ ...span, kind });
    });
  } catch (error) {
    if (!(error instanceof LochanError)) throw error;
    parts.push({ start: 0, end: sql.length, kind: 'unparsed' });
  }
  return parts;
}

export function sqlWithoutSecrets(sql: string): string {
  const parts = reachingParts(sql);
  const { tokens } = readablePart(sql);
  const between = (start: number, end?: number): string => sql.slice(start, end).replace(URL_IN_COMMENT, bare);
  let [kept, at, hiddenUntil] = ['', 0, 0];
  for (const [i, { kind, key, text, start, end }] of tokens.entries()) {
    const part = parts.findLast((each) => each.start <= start && end <= each.end);
    // Elsewhere, such a word is the name of a column or a table.
    const isOption =
      ['(', ','].includes(tokens[i - 1]?.key) &&
      (part?.kind === 'function'
        ? ['=', ':=', '=>'].includes(tokens[i + 1]?.key)
        : part?.kind === 'createStream' || part?.kind === 'unparsed');
    let shown = sql.slice(start, end);
    if (part && isSecret(text)) shown = quoteString(`${REMOVED}: ${bare(text)}`);
    else if (kind === 'string' && start < hiddenUntil) shown = quoteString(REMOVED);
    if (part && isOption && SECRET_OPTIONS.includes(text.toLowerCase())) hiddenUntil = part.end;
    if (key === ';' || key === 'create') hiddenUntil = 0;
    kept += between(at, start) + shown;
    at = end;
  }
  return kept + between(at);
}
