import { isNested } from '../../core/nested';
import { isNumeric, typeName } from '../../core/types';
import type { Pages } from './pages.svelte';

/** Cells are in a monospaced font of 12 pixels. */
const CHARACTER_WIDTH = 7.3;
const PADDING = 22;
const MOST_CHARACTERS = 48;
const SAMPLED_CELLS = 4000;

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

/** Sizes the columns to their first rows, leaving numbers room to grow. A lone column of text takes what it needs. */
export function layOutColumns(pages: Pages): GridColumn[] {
  const { fields, rowCount } = pages;
  const sampled = Math.min(rowCount, 100, Math.ceil(SAMPLED_CELLS / fields.length));
  const limit = fields.length === 1 ? 4 * MOST_CHARACTERS : MOST_CHARACTERS;
  let left = 0;
  return fields.map((field, index) => {
    const [type, numeric] = [typeName(field.type), isNumeric(field.type)];
    const lengths = Array.from({ length: sampled }, (_, row) => (pages.text(row, index) ?? 'NULL').length);
    const room = numeric && rowCount > sampled ? String(rowCount).length - 2 : 0;
    const characters = Math.max(
      field.name.length + 1,
      isNested(field.type) ? 0 : type.length,
      Math.max(4, ...lengths) + room,
    );
    const column = { index, name: field.name, type, numeric, left, width: widthOf(Math.min(characters, limit)) };
    left += column.width;
    return column;
  });
}
