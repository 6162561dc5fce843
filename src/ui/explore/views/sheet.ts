import { fieldIn, type Measure, type Model } from '../model/fields';
import { changeOf, ratio, type Amount, type Format } from '../model/formats';
import type { Answer } from '../queries/answer';
import { keysOf, type Place } from '../queries/cells';
import { zoneFor } from '../queries/conditions';
import type { Level } from '../queries/levels';
import type { Grain } from '../state/calendar';
import type { Key, View } from '../state/view';
import { bucketText, keyText, numberText } from '../state/wording';

export const TOTAL: Place = { row: [], column: [] };

/** A measure as a view shows it. */
export interface Figure extends Pick<Measure, 'name' | 'label' | 'isAmount' | 'addsUp'> {
  readonly index: number;
  readonly format: Format;
  /** It is also shown as a percentage. */
  readonly hasShare: boolean;
}

/** Where some amounts have a fraction, all get two decimals so that they line up, unless that would hide small ones. */
function formatFor({ cells }: Answer, index: number): Format {
  const sizes = cells.map((cell) => Math.abs(Number(cell?.[index]))).filter((size) => size > 0);
  return sizes.some((size) => size % 1 > 0) && sizes.every((size) => size >= 1) ? 'decimals' : 'number';
}

/** An answer, read as the view that asked for it says. */
export class Sheet {
  readonly model: Model;
  readonly figures: readonly Figure[];
  readonly isCompared: boolean;

  constructor(
    readonly view: View,
    readonly answer: Answer,
  ) {
    this.model = answer.inquiry.source.model;
    this.isCompared = !!answer.inquiry.scope.comparison;
    this.figures = view.measures.map((shown, index) => {
      const measure = fieldIn(this.model.measures, shown.name);
      const [label, format] = [
        shown.label ?? measure.label,
        shown.format ?? measure.format ?? formatFor(answer, index),
      ];
      return { ...measure, index, label, format, hasShare: !!view.percent && measure.isAmount };
    });
  }

  /** Where there are no rows, there is none of an amount, and no average. */
  amount({ row, column }: Place, { index, isAmount }: Figure): Amount {
    const cell = this.answer.cell(row, column);
    return cell ? cell[index] : isAmount ? 0 : null;
  }

  earlier({ row, column }: Place, { index, isAmount }: Figure): Amount {
    const cell = this.answer.earlier(row, column);
    return cell ? cell[index] : isAmount && cell !== null ? 0 : null;
  }

  change(place: Place, figure: Figure): number | null {
    return changeOf(this.amount(place, figure), this.earlier(place, figure));
  }

  /** A cell's parent is the one around it in its row, and a row's is the row above. */
  share(place: Place, figure: Figure, period: 'amount' | 'earlier' = 'amount'): number | null {
    const { row, column } = place;
    const parent = column.length > 0 ? { row, column: column.slice(0, -1) } : { row: row.slice(0, -1), column };
    return ratio(this[period](place, figure), this[period](this.view.percent === 'parent' ? parent : TOTAL, figure));
  }

  labelOf({ grouping: { dimension } }: Level): string {
    return this.view.splits.find((split) => split.dimension === dimension.name)?.label ?? dimension.label;
  }

  keyText({ grouping: { bins, dimension } }: Level, key: Key): string {
    if (!bins || typeof key !== 'number') return keyText(key);
    if (dimension.kind === 'time')
      return bucketText(key, bins.size as Grain, zoneFor(dimension, this.answer.inquiry.scope.zone));
    const isWhole = dimension.type.kind === 'integer' && Number.isInteger(Number(bins.size));
    const last = bins.end(key) - Number(isWhole);
    return last === key ? numberText(key) : `${numberText(key)} to ${numberText(last)}`;
  }

  placeText(place: Place): string {
    return (
      keysOf(this.answer, place)
        .map(([level, key]) => this.keyText(level, key))
        .join(' · ') || 'Total'
    );
  }
}
