/** What running some SQL may change. */
import type { Statement } from '../sql/ast';
import { parse } from '../sql/parser';

const reads = (statement: Statement): boolean =>
  statement.kind === 'explain'
    ? reads(statement.statement)
    : ['query', 'describe', 'summarize', 'show'].includes(statement.kind);

/** SQL that cannot be parsed changes nothing. Running it tells why. */
export function onlyReads(sql: string): boolean {
  try {
    return parse(sql).every(reads);
  } catch {
    return true;
  }
}

function leavesData(statement: Statement): boolean {
  switch (statement.kind) {
    case 'alter':
      return /Reflection/.test(statement.action.kind);
    case 'createTable':
    case 'createTableAs':
    case 'createView':
      return !statement.orReplace;
    case 'set':
    case 'copy':
    case 'suggestReflections':
    case 'optimizeReflections':
      return true;
    default:
      return reads(statement);
  }
}

/** Whether SQL that parses may change what the tables and views that are already there hold. */
export const altersData = (sql: string): boolean => !parse(sql).every(leavesData);
