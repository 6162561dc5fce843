import { isNested } from '../../core/nested';
import { isNumeric, typeName } from '../../core/types';
import { between, type Pages, type Windows } from './pages.svelte';

/** Cells are in a monospaced font of 12 pixels. */
const CHARACTER_WIDTH = 7.3;
const PADDING = 22;
const MOST_CHARACTERS = 48;
const SAMPLED_ROWS = 100;
/** For a column whose rows have not come yet. */
const USUAL_CHARACTERS = 12;
const LEAST_WIDTH = 48;

export interface GridColumn {
  readonly index: number;
  readonly name: string;
  readonly type: string;
  readonly numeric: boolean;
  /** In pixels from the start of the first column. */
  readonly left: number;
  readonly width: number;
}

export const widthOf = (characters: number): number => Math.ceil(characters * CHARACTER_WIDTH) + PADDING;

/** The width that a column's name and some of its rows need, leaving numbers room to grow. */
export function fittingWidth(pages: Pages<Windows>, index: number, rows: readonly number[]): number {
  const { name, type } = pages.fields[index];
  const lengths = rows
    .map((row) => pages.text(row, index))
    .map((text) => (text === null ? 0 : (text?.length ?? USUAL_CHARACTERS)));
  const room = isNumeric(type) && pages.rowCount > SAMPLED_ROWS ? String(pages.rowCount).length - 2 : 0;
  // The header also has a mark of sorting and a menu.
  const header = Math.max(name.length + 3, isNested(type) ? 0 : typeName(type).length + 2);
  return widthOf(Math.min(Math.max(header, Math.max(4, ...lengths) + room), 4 * MOST_CHARACTERS));
}

/** Sizes the columns to their first rows. A lone column of text takes what it needs. */
export function layOutColumns(pages: Pages<Windows>): GridColumn[] {
  const { fields, rowCount } = pages;
  const rows = between(0, Math.min(rowCount, SAMPLED_ROWS));
  const limit = fields.length === 1 ? Infinity : widthOf(MOST_CHARACTERS);
  let left = 0;
  return fields.map(({ name, type }, index) => {
    const width = Math.min(fittingWidth(pages, index, pages.cell(0, index) ? rows : rows.slice(0, 1)), limit);
    left += width;
    return { index, name, type: typeName(type), numeric: isNumeric(type), left: left - width, width };
  });
}

export function resized(columns: readonly GridColumn[], index: number, wanted: number): GridColumn[] {
  const width = Math.max(LEAST_WIDTH, Math.round(wanted));
  const change = width - columns[index].width;
  return columns.map((column, at) =>
    at < index ? column : at === index ? { ...column, width } : { ...column, left: column.left + change },
  );
}
