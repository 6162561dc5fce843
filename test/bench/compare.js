// The engines bring different versions of Arrow, so types are told apart by the format's own numbers.
const FLOAT = 3;
const DECIMAL = 7;

const TOLERANCE = 1e-9;

/** Floating-point values as numbers, and all others as exact text. */
function cellsOf(vector) {
  const { typeId, scale } = vector.type;
  return Array.from(vector, (value) => {
    if (value === null || typeId === FLOAT) return value;
    if (typeId !== DECIMAL) return String(value);
    const words = Array.from(value).reduceRight((high, word) => (high << 32n) | BigInt(word), 0n);
    return `${BigInt.asIntN(128, words)}${scale ? `e-${scale}` : ''}`;
  });
}

function rowsOf(table, ordered) {
  const columns = table.schema.fields.map((_, index) => cellsOf(table.getChildAt(index)));
  const rows = Array.from({ length: table.numRows }, (_, row) => columns.map((cells) => cells[row]));
  if (ordered) return rows;
  return rows
    .map((row) => ({ row, key: row.filter((cell) => typeof cell === 'string').join('\0') }))
    .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)))
    .map(({ row }) => row);
}

const sameCell = (a, b) =>
  a === b ||
  Object.is(a, b) ||
  (typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) <= TOLERANCE * Math.abs(b));

/** Says how two Arrow tables differ, if they do. */
export function difference(actual, expected, ordered) {
  const shape = (table) => `${table.numRows} rows of ${table.numCols} columns`;
  if (shape(actual) !== shape(expected)) return `${shape(actual)}, not ${shape(expected)}`;
  const [ours, theirs] = [rowsOf(actual, ordered), rowsOf(expected, ordered)];
  const at = ours.findIndex((row, index) => !row.every((cell, column) => sameCell(cell, theirs[index][column])));
  return at < 0 ? undefined : `row ${at + 1} is ${JSON.stringify(ours[at])}, not ${JSON.stringify(theirs[at])}`;
}
