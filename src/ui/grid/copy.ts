/** Cells for the clipboard: as tab-separated text, and as a table, which spreadsheets prefer. */
import { LochanError } from '../../core/errors';
import { formatValue } from '../../core/format';
import { FORMULA } from '../../core/spreadsheet';
import { isNumeric } from '../../core/types';
import { formatCount } from '../figures';
import { between, shownIn, type Pages, type Windows } from './pages.svelte';
import type { Area } from './selection.svelte';

const MOST_CELLS = 1_000_000;
/** So many are formatted in one task. */
const CELLS_AT_ONCE = 4000;
/** A spreadsheet rounds a number with more. */
const SPREADSHEET_DIGITS = 15;

interface Copied {
  readonly text: string;
  /** A spreadsheet must not take it for a number or a date. */
  readonly isText: boolean;
}

const asText = (text: string): Copied => ({ text: FORMULA.test(text) ? `'${text}` : text, isText: true });

const plainCell = ({ text }: Copied): string => (/[\t\r\n]|^"/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** The styles are Excel's, for a cell of text and for a break within a cell. */
function tableCell({ text, isText }: Copied): string {
  const escaped = text
    .replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)
    .replace(/\r\n?|\n/g, '<br style="mso-data-placement:same-cell">');
  return `<td${isText ? ` style="mso-number-format:'\\@';white-space:pre-wrap"` : ''}>${escaped}</td>`;
}

async function format(
  pages: Pages<Windows>,
  area: Area,
  withHeader: boolean,
  signal: AbortSignal,
): Promise<{ plain: Blob; table: Blob }> {
  const columns = between(area.left, area.right + 1);
  const fields = columns.map((column) => pages.fields[column]);
  const [plain, table]: Blob[][] = [[], []];
  function add(rows: readonly (readonly Copied[])[]): void {
    plain.push(new Blob([plain.length > 0 ? '\n' : '', rows.map((row) => row.map(plainCell).join('\t')).join('\n')]));
    table.push(new Blob([rows.map((row) => `<tr>${row.map(tableCell).join('')}</tr>`).join('')]));
  }
  if (withHeader) add([fields.map(({ name }) => asText(name))]);
  const step = Math.ceil(CELLS_AT_ONCE / columns.length);
  for (let first = area.top; first <= area.bottom; first += step) {
    const window = await pages.job.window(first, Math.min(step, area.bottom + 1 - first), columns);
    signal.throwIfAborted();
    const cellAt = (row: number, column: number): Copied => {
      const { value, type, timeZone } = shownIn(window, row, column, fields[column].type);
      if (value === null) return { text: '', isText: false };
      const text = formatValue(value, type, timeZone);
      if (isNumeric(type) && /\d/.test(text)) {
        return {
          text,
          isText: typeof value === 'bigint' && String(value).replace(/^-|0+$/g, '').length > SPREADSHEET_DIGITS,
        };
      }
      return { ...asText(text), isText: !['boolean', 'date', 'time', 'timestamp'].includes(type.kind) };
    };
    add(between(0, window.numRows).map((row) => fields.map((_, column) => cellAt(row, column))));
  }
  return {
    plain: new Blob(plain, { type: 'text/plain' }),
    table: new Blob(['<meta charset="utf-8"><table>', ...table, '</table>'], { type: 'text/html' }),
  };
}

/** Call it within the user's gesture. The clipboard then waits for the rows. */
export async function copyArea(
  pages: Pages<Windows>,
  area: Area,
  withHeader: boolean,
  signal: AbortSignal,
): Promise<void> {
  if ((area.bottom - area.top + 1) * (area.right - area.left + 1) > MOST_CELLS) {
    throw new LochanError(
      'limit_exceeded',
      `At most ${formatCount(MOST_CELLS, 'cell')} can be copied. Select fewer, or use Export.`,
    );
  }
  if (!navigator.clipboard)
    throw new LochanError('unsupported', 'Browsers let only pages on HTTPS or localhost copy. Use Export.');
  const formatted = format(pages, area, withHeader, signal);
  const item = new ClipboardItem({
    'text/plain': formatted.then(({ plain }) => plain),
    'text/html': formatted.then(({ table }) => table),
  });
  await Promise.all([formatted, navigator.clipboard.write([item])]);
}
