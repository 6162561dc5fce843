import { groupBy } from '../../core/lists';
import type { Token } from '../../sql/lexer';
import type { JobRecord } from './record';
import { readablePart } from './secrets';

const CONSTANTS: readonly Token['kind'][] = ['string', 'number', 'parameter'];

/** A statement with `?` for its constants and lists of them, in lower case, without comments and evenly spaced. */
function spell(sql: string): string {
  const { text, tokens } = readablePart(sql);
  const words = tokens.map((token, i) => {
    // A URL after FROM names a table, and a number after BY a column.
    const isName = token.text.includes('://') || tokens[i - 1]?.key === 'by';
    return CONSTANTS.includes(token.kind) && !isName ? '?' : token.key || text.slice(token.start, token.end);
  });
  return words
    .join(' ')
    .replace(/([(.]) | (?=[),.;])/g, '$1')
    .replace(/(?<=\w)(?<!\b(?:in|as|and|or|not|from|join|on|over|where|exists|values|using)) \(/g, '(')
    .replace(/\(\?(?:, \?)+\)/g, '(?)')
    .replace(/[ ;]+$/, '');
}

const known = new WeakMap<JobRecord, string>();

/** What the jobs that differ only in their constants have in common. */
export function patternOf(record: JobRecord): string {
  const pattern = known.get(record) ?? (record.type === 'QUERY' ? spell(record.text) : record.text);
  known.set(record, pattern);
  return pattern;
}

export const isAccelerated = ({ reflections }: JobRecord): boolean =>
  reflections.some(({ outcome }) => outcome === 'used');

/**
 * By reflection, how much less time its queries took than the median of those with the same pattern that no reflection
 * answered. Nothing is guessed for a pattern that has never run without one.
 */
export function timeSaved(records: readonly JobRecord[]): Map<string | undefined, number> {
  const queries = records.filter(
    ({ type, status, partial }) => type === 'QUERY' && status === 'COMPLETED' && !partial?.includes('sampled'),
  );
  const saved = new Map<string | undefined, number>();
  for (const alike of groupBy(queries, (job) => `${job.partial} ${patternOf(job)}`).values()) {
    const plain = alike.flatMap((job) => (isAccelerated(job) ? [] : job.totalMillis)).sort((a, b) => a - b);
    const usual = plain.at((plain.length - 1) >> 1);
    if (usual === undefined) continue;
    for (const { reflections, totalMillis } of alike) {
      const used = reflections.filter(({ outcome }) => outcome === 'used');
      for (const { id } of used) saved.set(id, (saved.get(id) ?? 0) + (usual - totalMillis) / used.length);
    }
  }
  return saved;
}
