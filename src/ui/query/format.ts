import { duckdb, formatDialect } from 'sql-formatter';
import { LochanError } from '../../core/errors';
import { tokenize } from '../../sql/lexer';

const meaningOf = (sql: string): string =>
  JSON.stringify(tokenize(sql).map(({ kind, text, hint }) => [kind, text, hint?.replace(/\s+/g, ' ')]));

const refusal = (): LochanError =>
  new LochanError('unsupported', 'The formatter cannot lay out this SQL without changing it, so it is left as it is.');

/** Changes only the space between words. The library knows another dialect than ours, so that is verified. */
export function formatSql(sql: string): string {
  const meaning = meaningOf(sql);
  let formatted: string;
  try {
    formatted = formatDialect(sql, { dialect: duckdb, expressionWidth: 70 });
  } catch {
    throw refusal();
  }
  if (meaningOf(formatted) !== meaning) throw refusal();
  return formatted;
}
