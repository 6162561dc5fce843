/**
 * SQL data files. A block starts with a line `--- kind` and reaches to the next; `#` lines before it are its comment.
 *
 *     --- statement             must succeed
 *     --- query [ordered] [named] then a line `===`, the column types, and the rows, with ` | ` between cells
 *     --- error PATTERN         must fail, with a message that matches
 *
 * DuckDB writes what follows `===` (with SQL_UPDATE=1), from the block's `=== duckdb` spelling if it has one. A block with the
 * word `own` is never shown to DuckDB. Without `ordered`, rows are compared as sorted text.
 */
export interface Block {
  kind: 'statement' | 'query' | 'error';
  line: number;
  /** The comment and the line of the kind, as they were written. */
  head: string;
  own: boolean;
  ordered: boolean;
  /** The answer has the column names too. */
  named: boolean;
  pattern: string;
  sql: string;
  duckdb?: string;
  expected?: string[];
}

const BLOCK = /((?:^#.*\n+)*^--- (.*))\n([^]*?)(?=(?:^#.*\n+)*^--- |(?![^]))/gm;

export function readBlocks(text: string): Block[] {
  return [...text.matchAll(BLOCK)].map(({ 1: head, 2: title, 3: body, index }) => {
    const line = text.slice(0, index + head.length).split('\n').length;
    const [, kind, flags, pattern] = /^(statement|query|error)((?: (?:own|ordered|named)\b)*) ?(.*)$/.exec(title) ?? [];
    if (!kind || (kind === 'error') !== Boolean(pattern)) throw new Error(`Line ${line} starts no block: --- ${title}`);
    const [source, answer] = body.trimEnd().split(/\n===(?:\n|$)/);
    const [sql, duckdb] = source.split('\n=== duckdb\n');
    const [own, ordered, named] = ['own', 'ordered', 'named'].map((flag) => flags.includes(flag));
    return { kind, line, head, own, ordered, named, pattern, sql, duckdb, expected: answer?.split('\n') } as Block;
  });
}

export const writeBlocks = (blocks: Block[]) =>
  blocks
    .map(({ head, sql, duckdb, expected }) =>
      [head, sql, ...(duckdb ? ['=== duckdb', duckdb] : []), ...(expected ? ['===', ...expected] : []), ''].join('\n'),
    )
    .join('\n');

export interface Answer {
  names: string[];
  types: string[];
  rows: (string | null)[][];
}

const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text that could be taken for something else, or lost, is written as JSON. */
const showCell = (cell: string | null) =>
  cell === null
    ? 'NULL'
    : /^$|^NULL$|^[\s"#]|^(---|===)|\s$|[|\p{C}\u2028\u2029]/u.test(cell)
      ? JSON.stringify(cell).replace(/[|\x7f-\x9f\u2028\u2029\ufeff]/g, escaped)
      : cell;

export function showAnswer({ names, types, rows }: Answer, { named, ordered }: Block) {
  const lines = rows.map((row) => row.map(showCell).join(' | '));
  const heading = types.map((type, index) => (named ? `${names[index]} ${type}` : type)).join(' | ');
  return [heading, ...(ordered ? lines : lines.sort())];
}

const TOLERANCES = { DOUBLE: 1e-11, FLOAT: 1e-6 };

/** `actual`, with each floating-point cell that is only a rounding away from the expected one spelled as that is. */
export function withoutRounding(actual: string[], expected: string[], types: string[]) {
  return actual.map((line, row) => {
    const wanted = expected[row]?.split(' | ') ?? [];
    const settle = (cell, column) => {
      const [a, b] = [Number(cell), Number(wanted[column])];
      const slack = (TOLERANCES[types[column]] ?? 0) * Math.max(Math.abs(a), Math.abs(b));
      return a !== b && Math.abs(a - b) < slack ? wanted[column] : cell;
    };
    return line.split(' | ').map(settle).join(' | ');
  });
}
