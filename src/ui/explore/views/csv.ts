/** A view's numbers as a file, with a line for each cell. */
import type { OutputFile } from '../../../client';
import { quoteName } from '../../../sql/names';
import { freeName } from '../../names';
import type { Amount } from '../model/formats';
import type { Place } from '../queries/cells';
import { zoneFor } from '../queries/conditions';
import type { Level } from '../queries/levels';
import { clockAt } from '../state/calendar';
import type { Key } from '../state/view';
import type { Sheet } from './sheet';

type Column = readonly [label: string, values: readonly (Key | Amount)[], isNumber: boolean];

/** A bin goes by its start, and a time as the zone's clocks show it. */
function keyColumn(sheet: Sheet, level: Level, keys: readonly Key[]): Column {
  const { dimension, bins } = level.grouping;
  const zone = zoneFor(dimension, sheet.answer.inquiry.scope.zone);
  const length = /second|minute|hour/.test(bins?.size ?? '') ? -5 : -14;
  const clockOf = (key: Key): Key =>
    typeof key === 'number' ? new Date(clockAt(key, zone)).toISOString().slice(0, length).replace('T', ' ') : key;
  return [sheet.labelOf(level), dimension.kind === 'time' ? keys.map(clockOf) : keys, dimension.kind === 'number'];
}

/** The type in which all of these texts keep their digits. */
function numberType(texts: readonly (string | null)[]): string {
  if (texts.some((text) => text && /[a-z]/i.test(text))) return 'DOUBLE';
  const scale = Math.max(0, ...new Set(texts.map((text) => text?.split('.')[1]?.length ?? 0)));
  return scale === 0
    ? 'HUGEINT'
    : texts.every((text) => text === null || String(Number(text)) === text)
      ? 'DOUBLE'
      : `DECIMAL(38, ${scale})`;
}

export function toCsv(sheet: Sheet): Promise<OutputFile> {
  const { rows, columns, inquiry } = sheet.answer;
  const [lines, across] = [rows, columns].map(({ tiers }) => tiers[tiers.length - 1]);
  const places = lines
    .flatMap(({ path: row }) => across.map(({ path: column }): Place => ({ row, column })))
    .filter(({ row, column }) => sheet.answer.cell(row, column));
  const table: Column[] = [
    ...rows.levels.map((level, depth) =>
      keyColumn(
        sheet,
        level,
        places.map(({ row }) => row[depth]),
      ),
    ),
    ...columns.levels.map((level, depth) =>
      keyColumn(
        sheet,
        level,
        places.map(({ column }) => column[depth]),
      ),
    ),
  ];
  for (const figure of sheet.figures) {
    const add = (suffix: string, read: 'amount' | 'share' | 'earlier' | 'change'): unknown =>
      table.push([figure.label + suffix, places.map((place) => sheet[read](place, figure)), true]);
    add('', 'amount');
    if (figure.hasShare) add(', share', 'share');
    if (sheet.isCompared) add(', before', 'earlier');
    if (sheet.isCompared) add(', change', 'change');
  }
  const params = table.map(([, values]) => values.map((value) => (value === null ? null : String(value))));
  const names: string[] = [];
  const outputs = table.map(([label, , isNumber], index) => {
    names.push(freeName(label || 'value', names));
    return `CAST(unnest($${index + 1}) AS ${isNumber ? numberType(params[index]) : 'VARCHAR'}) AS ${quoteName(names[index])}`;
  });
  // The engine's writer keeps a spreadsheet from running text as a formula.
  return inquiry.source.db.export(`SELECT ${outputs.join(', ')}`, { format: 'csv', spreadsheet: true, params });
}
