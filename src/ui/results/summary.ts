import { binsFor, commonest, placeable, roleOf, survey, type Frequent, type Survey } from './distribution';
import type { Whole } from './whole';

const MOST_BINS = 40;
const MOST_LISTED = 5;

interface Bin {
  /** Where it lies, from 0 to 1. */
  readonly from: number;
  readonly to: number;
  readonly label: string;
  readonly count: number;
}

/** A column has a histogram, or else its commonest values. */
export interface Summary extends Survey {
  readonly bins: readonly Bin[];
  readonly top: readonly Frequent[];
}

export async function summarize(whole: Whole, column: number, signal: AbortSignal): Promise<Summary> {
  const { type } = whole.fields[column];
  const found = await survey(whole, column, signal);
  if (found.low === null || found.distinct_count <= MOST_LISTED) {
    return { ...found, bins: [], top: await commonest(whole, column, MOST_LISTED, signal, 'x IS NOT NULL') };
  }
  const { start, end } = binsFor(type, found, MOST_BINS);
  const isTime = roleOf(type) === 'time';
  const place = (sql: string): string => (isTime ? `epoch_ms(${sql})` : sql);
  const bins = await whole.rows<Bin>(
    `SELECT ${place('start')} AS "from", ${place(end('start'))} AS "to", CAST(start AS VARCHAR) AS label, count FROM (
       SELECT ${start('x')} AS start, count(*) AS count FROM ${whole.table({ x: column })} WHERE ${placeable('x', type)} GROUP BY 1
     ) ORDER BY 1`,
    signal,
  );
  const [first, last] = [bins.at(0)?.from ?? 0, bins.at(-1)?.to ?? 0];
  const share = (at: number): number => (at - first) / (last - first);
  const labelOf = ({ from, to, label }: Bin): string =>
    isTime
      ? `From ${label.replace(/ 00:00:00$/, '')}`
      : [from, to].map((at) => Number(at.toPrecision(15))).join(' to ');
  return {
    ...found,
    top: [],
    bins: bins.map((bin) => ({ ...bin, from: share(bin.from), to: share(bin.to), label: labelOf(bin) })),
  };
}
