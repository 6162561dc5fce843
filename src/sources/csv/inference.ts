import type { SqlType } from '../../core/types';
import { readingsOf, type Reading, type ReadingOptions } from './readings';
import type { Finding, ScanPlan } from './scan';

/** Narrows each column's readings by what the chunks find, until the first that is left holds for all of them. */
export class Inference {
  readonly #columns: { given?: SqlType; readings: readonly Reading[]; open: readonly number[] }[];

  constructor(givenTypes: readonly (SqlType | undefined)[], options: ReadingOptions) {
    const inferred = readingsOf(undefined, options);
    this.#columns = givenTypes.map((given) => {
      const readings = given ? readingsOf(given, options) : inferred;
      return { given, readings, open: [...readings.keys()] };
    });
  }

  get columns(): ScanPlan['columns'] {
    return this.#columns.map(({ given, open }) => ({ given, open }));
  }

  /** The best reading of each column so far. */
  get readings(): Reading[] {
    return this.#columns.map(({ readings, open }) => readings[open[0]]);
  }

  learn(findings: readonly Finding[]): void {
    for (const [i, column] of this.#columns.entries()) {
      column.open = column.open.filter((reading) => reading >= findings[i].reading);
    }
  }

  agreesWith(findings: readonly Finding[]): boolean {
    return this.#columns.every(({ open }, i) => open[0] === findings[i].reading);
  }

  /** Lets the columns that show a convention decide for those that could follow either. Tells whether any changed. */
  settle(): boolean {
    const shown = new Set(this.readings.map(({ shows }) => shows));
    let hasChanged = false;
    for (const column of this.#columns) {
      const { between, assumes } = column.readings[column.open[0]];
      if (!between || shown.has(between[0]) === shown.has(between[1]) || (assumes && shown.has(assumes))) continue;
      const rival = between.find((convention) => !shown.has(convention));
      column.open = column.open.filter((i) => !column.readings[i].between && column.readings[i].shows !== rival);
      hasChanged = true;
    }
    return hasChanged;
  }
}
