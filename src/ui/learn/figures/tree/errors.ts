/** An early answer beside the whole one. */
import type { Field } from '../../../../client';
import { isNumeric } from '../../../../core/types';
import { cellOf } from './wording';

type Row = Record<string, unknown>;

export interface Comparison {
  /** A row's group, and the column where there are several. */
  readonly label: string;
  readonly whole: ReturnType<typeof cellOf>;
  /** Absent where the early answer lacks the group. */
  readonly early?: ReturnType<typeof cellOf>;
  /** As a share of the whole value. */
  readonly error?: number;
}

/** The columns up to the last one that is no number tell a row's group. Of several rows, at least the first does. */
export function compareAnswers(fields: readonly Field[], whole: readonly Row[], early: readonly Row[]): Comparison[] {
  const keyCount = Math.max(fields.findLastIndex(({ type }) => !isNumeric(type)) + 1, Number(whole.length > 1));
  const measures = fields.slice(keyCount);
  const keyOf = (row: Row): string[] =>
    fields.slice(0, keyCount).map(({ name }) => String(cellOf(row[name]) ?? 'NULL'));
  const byKey = new Map(early.map((row) => [JSON.stringify(keyOf(row)), row]));
  return whole.flatMap((row) => {
    const other = byKey.get(JSON.stringify(keyOf(row)));
    return measures.map(({ name }): Comparison => {
      const label = [...keyOf(row), ...(measures.length > 1 || keyCount === 0 ? [name] : [])].join(' · ');
      if (!other) return { label, whole: cellOf(row[name]) };
      const error =
        other[name] === row[name] ? 0 : (Number(other[name] ?? NaN) - Number(row[name])) / Math.abs(Number(row[name]));
      return {
        label,
        whole: cellOf(row[name]),
        early: cellOf(other[name]),
        error: Number.isFinite(error) ? error : undefined,
      };
    });
  });
}
